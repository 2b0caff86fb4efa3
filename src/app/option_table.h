/* The commands and jvmscope's own options, defined once for the parser and for --help. The text is not yet
 * translated. */
#pragma once

#include "app/options.h"

typedef struct {
    const char *name;     /* empty for the window */
    const char *operands; /* all that follows the name */
    const char *summary, *details;
} CommandInfo;

/* For those before COMMAND_HELP. */
const CommandInfo *command_info(Command command);

typedef enum {
    OPTION_CLASS_PATH,
    OPTION_JAR,
    OPTION_JDK,
    OPTION_ENCODING,
    OPTION_OUTPUT,
    OPTION_AT,
    OPTION_FROM,
    OPTION_TO,
    OPTION_VIEW,
    OPTION_THEME,
    OPTION_STATICS,
    OPTION_LIVE,
    OPTION_LANGUAGE,
    OPTION_SIZE,
    OPTION_ZOOM,
    OPTION_SPEED,
    OPTION_FPS,
    OPTION_ONLY,
    OPTION_PANEL,
    OPTION_MAX_STEPS,
    OPTION_SEED,
    OPTION_INTO_LIBRARY,
    OPTION_GC_STRESS,
    OPTION_MAX_OBJECTS,
    OPTION_MODULES,
    OPTION_SOURCE,
    OPTION_OBJECT,
    OPTION_HISTORY,
    OPTION_VERSUS,
    OPTION_LIST,
    OPTION_CHECK,
    OPTION_STOP,
    OPTION_FULL_SCREEN,
    OPTION_HELP,
    OPTION_VERSION,
} OptionKey;

typedef struct {
    const char *name;
    OptionKey key;
    unsigned commands; /* a bit for each that takes it */
    const char *value; /* what stands for it in the help; NULL if it takes none */
    const char *help;  /* NULL for one that the help leaves out */
} Option;

/* It ends with an option that has no name. */
const Option *option_table(void);

static inline bool option_is_for(const Option *option, Command command) {
    return option->commands & 1U << command;
}
