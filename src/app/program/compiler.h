/* Compiles source files with the JDK's javac, unless the result is in the cache already. */
#pragma once

#include "app/program/child.h"
#include "app/program/jdk.h"

/* `sources` holds SourceFiles: the one to compile, then those that javac may draw on. `class_path` may be
 * NULL. Gives the folder of the classes, to be freed with g_free. */
MUST_CHECK char *compiler_compile(const Jdk *jdk, const GPtrArray *sources, const char *class_path,
                                  Interest interest, Error *error);
