/* Bad input is reported as `false` plus an Error that says what is wrong and where. */
#pragma once

#include "base/common.h"

typedef struct {
    char *message; /* NULL until something has failed */
    bool is_usage; /* a mistake in the call, rather than a failure while carrying it out */
} Error;

/* Both replace the message and return false, so that a caller can write `return error_set(...)`. */
bool error_set(Error *error, const char *format, ...) G_GNUC_PRINTF(2, 3);
bool error_set_usage(Error *error, const char *format, ...) G_GNUC_PRINTF(2, 3);

void error_clear(Error *error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Error, error_clear)
