#include "base/error.h"

static bool replace(Error *error, char *message, bool is_usage) {
    g_free(error->message);
    *error = (Error){message, is_usage};
    return false;
}

bool error_set(Error *error, const char *format, ...) {
    va_list values;
    va_start(values, format);
    char *message = g_strdup_vprintf(format, values);
    va_end(values);
    return replace(error, message, false);
}

bool error_set_usage(Error *error, const char *format, ...) {
    va_list values;
    va_start(values, format);
    char *message = g_strdup_vprintf(format, values);
    va_end(values);
    return replace(error, message, true);
}

void error_clear(Error *error) {
    replace(error, NULL, false);
}
