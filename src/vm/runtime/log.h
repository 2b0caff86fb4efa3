/* HotSpot's unified logging, -Xlog:SELECTORS[:OUTPUT[:DECORATIONS]], for the tags that this VM logs. */
#pragma once

#include "base/error.h"
#include "vm/types.h"

typedef enum { LOG_TRACE, LOG_DEBUG, LOG_INFO, LOG_WARNING, LOG_ERROR, LOG_OFF } LogLevel;

typedef struct {
    GPtrArray *outputs;
    GString *unmatched;               /* the selections that no line here can match, each after a space */
    uint32_t invocations, full_count; /* as HotSpot counts collections */
    int64_t last_safepoint;           /* the uptime at which it ended */
    int64_t safepoint_time;           /* how long the present one has lasted */
} Log;

/* Reads the options' flags. No file is changed before its first line. */
MUST_CHECK bool log_open(Vm *vm, Error *error);

/* As -Xlog:SELECTOR would from now on, for standard output. It must be a valid one, such as "gc=off". */
void log_select(Vm *vm, const char *selector);

void log_disable(Log *log);
void log_close(Log *log);

/* `tags` are separated by commas, as in "gc,heap". */
bool log_is_on(const Log *log, const char *tags, LogLevel level);
void log_line(Vm *vm, const char *tags, LogLevel level, const char *format, ...) G_GNUC_PRINTF(4, 5);
