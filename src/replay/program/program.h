/* Turns PROGRAM of the command line into what the VM runs: a JDK, a class path and a main class. */
#pragma once

#include "replay/program/entries.h"
#include "replay/program/files.h"
#include "replay/program/javac.h"
#include "replay/program/run_options.h"

typedef struct {
    Jdk jdk;
    char *class_path;
    char *main_class; /* NULL for a jar */
    char *test_class; /* see VmOptions */
    char **arguments;
    char *libraries,
        *resources;     /* the parts of the class path that go with its sources; either may be NULL */
    GPtrArray *entries; /* the ProgramEntries to choose from, even after a failure; NULL without sources */
    GString *notes;     /* a line for each thing that is not quite as the user has asked */
    GPtrArray *sources; /* the SourceFiles as they were compiled, the main one first; NULL if none was */
    GPtrArray *stamps;  /* of the files that it was made from */
} Program;

/* Compiles if need be, and prints the notes. Clear the program even after a failure. */
MUST_CHECK bool program_prepare(const RunOptions *options, Program *program, Error *error);

/* The same without the notes, but it fails as soon as it is cancelled. */
MUST_CHECK bool program_prepare_while(Cancellable cancellable, const RunOptions *options, Program *program,
                                      Error *error);

void program_clear(Program *program);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Program, program_clear)

/* The options' VmOptions, completed. They borrow from both. */
VmOptions program_vm_options(const Program *program, const RunOptions *options);

/* Those of java's options that javac needs too, or NULL. Free them with g_strfreev. */
char **program_javac_options(const Program *program, const RunOptions *options);

void program_print_notes(const Program *program);
