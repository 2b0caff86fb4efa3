/* Runs tests with the user's own JUnit, through the small main classes in assets/junit. */
#pragma once

#include "replay/program/libraries.h"
#include "replay/program/program.h"

typedef enum { JUNIT_NONE, JUNIT_4, JUNIT_5 } Junit; /* 6 is used as 5 is */

/* The one that a source imports, or that a class file names. */
Junit junit_of_source(const SourceFile *source);
Junit junit_of_class(Bytes class_file);

/* Adds what the class path lacks of it. Fails if some part is nowhere. */
MUST_CHECK bool junit_complete(Junit junit, Libraries *libraries, Error *error);

/* Compiles the runner, and makes it the program's main class. Its class path must have JUnit, and its
 * `arguments` be the names of ProgramEntries. */
MUST_CHECK bool junit_prepare(Junit junit, Program *program, Cancellable cancellable, Error *error);
