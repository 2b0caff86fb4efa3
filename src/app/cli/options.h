/* The command line, checked and sorted. docs/commands.md describes it. */
#pragma once

#include "export/record.h"
#include "inspector/inspector.h"
#include "lessons/exercises/worksheet.h"
#include "lessons/presenter.h"

typedef enum {
    COMMAND_WINDOW,
    COMMAND_RUN,
    COMMAND_TRACE,
    COMMAND_STATE,
    COMMAND_RECORD,
    COMMAND_CHECK,
    COMMAND_OUTCOMES,
    COMMAND_CLASS,
    COMMAND_EXERCISES,
    COMMAND_LESSON,
    COMMAND_HELP,
    COMMAND_VERSION,
} Command;

typedef struct {
    Command command;
    Command help_topic; /* the command that --help came with */
    bool lists, checks; /* lessons */
    bool prints_json;
    double search_seconds; /* 0 if not given */
    RunOptions run;
    PictureOptions picture;
    RecordOptions record;
    LessonOptions lesson;
    InspectorOptions inspector;
    WorksheetOptions worksheet;
} Options;

/* `arguments` ends with NULL, and lacks the executable's name. Clear the options even after a failure. */
MUST_CHECK bool options_parse(Options *options, char *const *arguments, Error *error);

/* The same for the process's own command line. Only here are @argfiles read, and the variables that add to
 * java's options. */
MUST_CHECK bool options_parse_command_line(Options *options, char *const *arguments, Error *error);

void options_clear(Options *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

/* ---- The tables, which serve the parser and --help. Their text is not yet translated. ---- */

typedef struct {
    const char *name;     /* empty for the window */
    const char *operands; /* all that follows the name */
    const char *summary, *details;
} CommandInfo;

extern const CommandInfo command_table[COMMAND_HELP];

/* They end with NULL. */
extern const Option *const option_tables[];

static inline bool option_is_for(const Option *option, Command command) {
    return option->commands == FOR_PROGRAMS ? command != COMMAND_LESSON : option->commands & 1U << command;
}
