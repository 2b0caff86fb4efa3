/* What the benchmark's C programs share. */
#pragma once

#include "replay/session.h"

#include <stdlib.h>

static inline void require(bool has_worked, const Error *error) {
    if (has_worked) return;
    g_printerr("%s\n", error->message);
    exit(1);
}

static inline int compare_times(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}
