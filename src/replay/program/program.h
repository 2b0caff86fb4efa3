/* Turns PROGRAM of the command line into what the VM runs: a JDK, a class path and a main class. */
#pragma once

#include "replay/program/files.h"
#include "replay/program/javac.h"
#include "replay/program/run_options.h"

typedef struct {
    Jdk jdk;
    char *class_path;
    char *main_class;   /* NULL for a jar */
    GPtrArray *sources; /* the SourceFiles as they were compiled, the main one first; NULL if none was */
    GPtrArray *stamps;  /* of the files that it was made from */
} Program;

/* Compiles if need be. Clear the program even after a failure. */
MUST_CHECK bool program_prepare(const RunOptions *options, Program *program, Error *error);

/* The same, but it fails as soon as it is cancelled. */
MUST_CHECK bool program_prepare_while(Cancellable cancellable, const RunOptions *options, Program *program,
                                      Error *error);

void program_clear(Program *program);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Program, program_clear)

/* The options' VmOptions, completed. They borrow from both. */
VmOptions program_vm_options(const Program *program, const RunOptions *options);

/* Those of java's options that javac needs too, or NULL. Free them with g_strfreev. */
char **program_javac_options(const Program *program, const RunOptions *options);

/* The lines of the source of one of the program's classes, or NULL. Free them with g_strfreev. */
char **program_source_lines(const Program *program, const RunOptions *options, const ClassFile *class);
