/* HotSpot's unified logging, -Xlog:SELECTORS[:OUTPUT[:DECORATIONS]], for the tags that this VM has lines for.
 */
#pragma once

#include "base/error.h"
#include "vm/types.h"

typedef enum { LOG_TRACE, LOG_DEBUG, LOG_INFO, LOG_WARNING, LOG_ERROR, LOG_OFF } LogLevel;

typedef struct {
    GPtrArray *outputs;
} Log;

/* Reads the options' `logs`. No file is changed before its first line. */
MUST_CHECK bool log_open(Vm *vm, Error *error);
void log_close(Log *log);

/* `tags` are separated by commas, as in "gc,heap". */
bool log_is_on(const Log *log, const char *tags, LogLevel level);
void log_line(Vm *vm, const char *tags, LogLevel level, const char *format, ...) G_GNUC_PRINTF(4, 5);
