/* Finds the JDK whose class library the VM runs, and whose javac compiles. */
#pragma once

#include "base/error.h"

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
