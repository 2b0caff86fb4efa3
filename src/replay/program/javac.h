/* Compiles source files with the JDK's javac, unless the result is in the cache already. */
#pragma once

#include "base/error.h"
#include "platform/process.h"

/* ---- Finding the JDK ---- */

/* Finds the JDK whose class library the VM runs, and whose javac compiles. */

typedef struct {
    char *home;
    char *version; /* "17.0.15" */
} Jdk;

/* Takes `given` unless that is NULL, else JAVA_HOME, else the one that `java` on PATH belongs to. */
MUST_CHECK bool jdk_find(const char *given, Jdk *jdk, Error *error);

/* 17 for 17.0.15. */
int jdk_feature(const Jdk *jdk);

void jdk_clear(Jdk *jdk);

/* Our environment, without the variables that add options to every JVM. Free it with g_strfreev. */
char **jdk_plain_environment(void);

/* ---- Compiling ---- */

typedef struct {
    const Jdk *jdk;
    const GPtrArray *sources; /* SourceFiles: the one to compile, then those that javac may draw on */
    const char *class_path;   /* may be NULL, like the next */
    char **options;           /* for javac */
    Cancellable cancellable;
    uint32_t extra_roots; /* so many sources after the first are compiled whether or not it needs them */
} Compilation;

/* Gives the folder of the classes, to be freed with g_free. */
MUST_CHECK char *compiler_compile(Compilation compilation, Error *error);
