/* The command line, checked and sorted. docs/commands.md describes it. */
#pragma once

#include "base/language.h"
#include "model/debugger/point.h"
#include "ui/state/file_format.h"
#include "ui/state/view.h"
#include "vm/vm.h"

typedef enum {
    COMMAND_WINDOW,
    COMMAND_RUN,
    COMMAND_TRACE,
    COMMAND_STATE,
    COMMAND_RECORD,
    COMMAND_CHECK,
    COMMAND_LESSON,
    COMMAND_HELP,
    COMMAND_VERSION,
} Command;

typedef enum {
    PROGRAM_SOURCE,
    PROGRAM_CLASS_FILE,
    PROGRAM_CLASS_NAME,
    PROGRAM_JAR,
    PROGRAM_RECORDING
} ProgramKind;

#define LEAST_WINDOW_ZOOM 0.5F
#define MOST_WINDOW_ZOOM 4.0F

typedef struct {
    ViewKind view;
    const char *theme;   /* "light" or "dark" */
    const char *statics; /* "hotspot" or "specification" */
    const char *live;    /* "class" or "site", if the table of live objects is open; otherwise NULL */
    int width, height;   /* 1600x900 unless `has_size` */
    bool has_size, has_view, has_theme, has_zoom;
    bool is_full_screen;
    double zoom;
    double speed; /* steps a second; 0 if not given */
} PictureOptions;

typedef struct LonePanel LonePanel;

typedef struct {
    FileFormat format;
    int fps; /* 0 if not given */
    bool only_collections;
    const LonePanel *panel; /* NULL for the whole window */
} RecordOptions;

typedef struct {
    bool lists, checks;
    const char *stop; /* NULL if not given */
    char **names;     /* of lessons or their files; NULL if there are none */
} LessonOptions;

typedef struct {
    Command command;
    Command help_topic; /* the command that --help came with */
    bool has_language;
    LessonOptions lesson;
    ProgramKind program_kind;
    const char *program;    /* the file or the class */
    const char *class_path; /* NULL if not given, like the next two */
    const char *jdk;
    const char *output; /* for `record`, it is there and ends as its format does */
    const char *encoding;
    char **argument_files;   /* the paths of those that were read; NULL if none was */
    uint64_t source_version; /* --source; 0 if not given */
    Point at, from, to;      /* POINT_NONE if not given */
    bool has_object;
    int64_t object; /* as JSON numbers it: negative for a runtime object */
    size_t history_size;
    const char *versus; /* the flags that a second run, beside the first, has in addition; or NULL */
    PictureOptions picture;
    RecordOptions record;
    VmOptions vm;       /* all but the JDK, the class path and the main class: see program.h */
    GString *vm_flags;  /* the flags that shape the run, as they were written, for a title */
    GStringChunk *text; /* owns the strings above */
} Options;

/* `arguments` ends with NULL, and does not hold the name of the executable. Clear the options even after a
 * failure. */
MUST_CHECK bool options_parse(Options *options, char *const *arguments, Error *error);

/* The same for the process's own command line. Only here are @argfiles read, and the variables that add to
 * java's options, so that neither reaches a lesson or a demo. */
MUST_CHECK bool options_parse_command_line(Options *options, char *const *arguments, Error *error);

/* The same for what is opened from a window that was started with `first`. It keeps the JDK, the encoding,
 * the seed and the history's size, and java's flags if those came without a program. */
MUST_CHECK bool options_parse_after(Options *options, char *const *arguments, const Options *first,
                                    Error *error);

/* It has no points, and borrows nothing. */
void options_copy(Options *options, const Options *base);

/* The options of a run like `base`, but with these flags of java's after its own.
 * Clear them even after a failure. */
MUST_CHECK bool options_vary(Options *options, const Options *base, const char *flags, Error *error);

void options_clear(Options *options);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)
