/* Tells a thread that only waits for more work from one that is stuck. */
#pragma once

#include "base/common.h"

typedef enum { IDLE_NOT, IDLE_IN_POOL, IDLE_IN_TIMER } Idleness;

/* What it means for a thread that this method is on its stack. The class is named as by Class.getName(). */
static inline Idleness idleness_in(const char *class_name, const char *method) {
    if (g_str_equal(class_name, "java.util.concurrent.ThreadPoolExecutor") && g_str_equal(method, "getTask"))
        return IDLE_IN_POOL;
    return g_str_equal(class_name, "java.util.TimerThread") && g_str_equal(method, "mainLoop") ? IDLE_IN_TIMER
                                                                                               : IDLE_NOT;
}
