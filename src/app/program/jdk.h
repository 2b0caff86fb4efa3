/* Finds the JDK whose class library the VM runs, and whose javac compiles. */
#pragma once

#include "base/error.h"

typedef struct {
    char *home;
    char *version; /* "17.0.15" */
} Jdk;

/* Takes `given` unless that is NULL, else JAVA_HOME, else the one that `java` on PATH belongs to. */
MUST_CHECK bool jdk_find(const char *given, Jdk *jdk, Error *error);
void jdk_clear(Jdk *jdk);
