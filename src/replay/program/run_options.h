/* What decides a run: its program, its JDK, and the flags that it shares with `java`. Those are gathered as
 * words in `vm.flags`, and then read by the table in vm/flags. A command line, a lesson and a demo all spell
 * them alike. */
#pragma once

#include "replay/program/redirected_input.h"
#include "vm/vm.h"

typedef enum {
    PROGRAM_SOURCE,
    PROGRAM_CLASS_FILE,
    PROGRAM_CLASS_NAME,
    PROGRAM_JAR,
    PROGRAM_PROJECT, /* a folder, or its build file */
    PROGRAM_RECORDING
} ProgramKind;

typedef struct {
    ProgramKind program_kind;
    const char *program; /* the file or the class; NULL if not given, like the next three */
    const char *class_path;
    const char *jdk;
    const char *versus; /* the flags that a second run, beside the first, has in addition */
    const char *encoding;
    const char *test, *main_class; /* --test and --main, or NULL */
    RedirectedInput *input;        /* borrowed; NULL unless a window's stdin is a file or a pipe */
    char **argument_files;         /* the paths of those that were read; NULL if none was */
    uint64_t source_version;       /* --source; 0 if not given */
    size_t history_size;
    VmOptions vm;       /* all but the JDK, the class path and the main class: see program.h */
    GString *vm_flags;  /* the flags that shape the run, as they were written, for a title */
    GStringChunk *text; /* owns the strings above */
} RunOptions;

RunOptions run_options_default(void);
void run_options_clear(RunOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RunOptions, run_options_clear)

/* `words` are the options, program and arguments, then NULL. Clear the options even after a failure. */
MUST_CHECK bool run_options_parse(RunOptions *options, char *const *words, Error *error);

/* It borrows nothing but the input. */
void run_options_copy(RunOptions *options, const RunOptions *base);

/* A run like `base`, but with these flags of java's after its own. Clear it even after a failure. */
MUST_CHECK bool run_options_vary(RunOptions *options, const RunOptions *base, const char *flags,
                                 Error *error);

/* Reads `vm.flags`, and sets all that follows from them. */
MUST_CHECK bool run_options_settle(RunOptions *options, Error *error);

/* The same for a shallow copy of the options: it changes only plain values and `vm_flags`. */
MUST_CHECK bool run_options_apply(RunOptions *options, Error *error);

/* Adds a word to `vm.flags`, and settles them. */
MUST_CHECK bool run_options_add_flag(RunOptions *options, const char *word, Error *error);

/* Several, with spaces between them. --collector may be among them. */
MUST_CHECK bool run_options_add_flags(RunOptions *options, const char *flags, Error *error);

/* It must be one that a search has given, and brings its memory model. NULL leaves the threads to the seed.
 */
void run_options_set_schedule(RunOptions *options, const char *text);

/* The program's file or class, without its folder. Free it with g_free. */
char *run_options_title(const RunOptions *options);

/* ---- For a command line, which has more options than these ---- */

#define FOR_PROGRAMS 0U /* each command that names one */
#define FOR_ALL (~0U)

/* It serves the parser and --help. A table of them ends with one that has no name. */
typedef struct {
    const char *name;
    int key;
    unsigned commands; /* a bit for each that takes it, or one of the above */
    const char *value; /* what stands for it in the help; NULL if it takes none */
    const char *help;  /* not yet translated; NULL for one that the help leaves out */
} Option;

extern const Option run_option_table[];

/* Looks in each of `tables`, which end with NULL. */
const Option *option_find(const Option *const *tables, const char *word);

/* Whether it is one of the table's that the real launcher knows too. */
bool option_is_javas(const char *word);

/* Moves `words` past the option, and gives its value, or "" if it takes none. */
MUST_CHECK const char *option_take_value(const Option *option, char *const **words, Error *error);

/* Reads one option, a run's or java's, and moves `words` past it. `tables` are for telling a misspelling. */
MUST_CHECK bool run_options_take(RunOptions *options, char *const **words, const Option *const *tables,
                                 Error *error);
MUST_CHECK bool run_options_set_program(RunOptions *options, const char *word, Error *error);

/* Each says why the command cannot take it, and returns false. */
bool option_refuse(const char *name, const char *command, Error *error);
bool run_options_refuse_recording(const RunOptions *options, const char *command, Error *error);

MUST_CHECK bool option_read_number(const char *name, const char *text, uint64_t least, uint64_t most,
                                   uint64_t *number, Error *error);

/* Adds a copy of `item` to a list that ends with NULL, or is NULL. */
void option_list_add(char ***list, const char *item);
void option_list_extend(char ***list, char *const *items);
