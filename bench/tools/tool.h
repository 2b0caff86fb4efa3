/* What the benchmark's C programs share. */
#pragma once

#include "replay/session.h"

#include <stdlib.h>
#include <time.h>

static inline void require(bool has_worked, const Error *error) {
    if (has_worked) return;
    g_printerr("%s\n", error->message);
    exit(1);
}

static inline int compare_times(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* The VM runs ahead on a thread of its own, and is not to count. */
static inline double thread_milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static inline double milliseconds_since(int64_t start) {
    return (double)(g_get_monotonic_time() - start) / G_TIME_SPAN_MILLISECOND;
}

static inline void print_median_and_longest(double *times, size_t count) {
    qsort(times, count, sizeof *times, compare_times);
    printf("%f %f ", times[count / 2], times[count - 1]);
}
