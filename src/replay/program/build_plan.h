/* What is to be compiled and run for a source file or a folder, and with which libraries. */
#pragma once

#include "replay/program/junit.h"

typedef struct {
    uint32_t extra_roots; /* see Compilation */
    char *resources;      /* a class path, or NULL */
    Junit junit;          /* JUNIT_NONE unless tests are run */
    Error unreadable;     /* the first source that may be needed, and could not be read */
} BuildPlan;

/* Sets the program's sources, entries, libraries and notes. It sets `main_class` if --main or a folder has
 * decided that, and `arguments` for tests. `class_path` is the user's, or NULL. Clear it even after a
 * failure. */
MUST_CHECK bool build_plan_make(BuildPlan *plan, const RunOptions *options, const char *class_path,
                                Program *program, Error *error);

/* The same for --test on a class that is compiled already, and on the program's class path. */
MUST_CHECK bool build_plan_for_class(BuildPlan *plan, const RunOptions *options, Program *program,
                                     Error *error);

void build_plan_clear(BuildPlan *plan);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BuildPlan, build_plan_clear)
