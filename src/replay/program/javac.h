/* Compiles source files with the JDK's javac, unless the result is in the cache already. */
#pragma once

#include "platform/process.h"
#include "replay/program/jdk.h"

typedef struct {
    const Jdk *jdk;
    const GPtrArray *sources; /* SourceFiles: the one to compile, then those that javac may draw on */
    const char *class_path;   /* may be NULL, like the next */
    char **options;           /* for javac */
    Cancellable cancellable;
} Compilation;

/* Gives the folder of the classes, to be freed with g_free. */
MUST_CHECK char *compiler_compile(Compilation compilation, Error *error);
