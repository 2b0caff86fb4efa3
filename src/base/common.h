/* What nearly every file needs: the standard types, GLib, and hints for the compiler. */
#pragma once

#include "base/language.h"

#include <assert.h>
#include <glib.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define MUST_CHECK __attribute__((warn_unused_result))
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define NEVER_INLINE __attribute__((noinline))

#define KB ((size_t)1024)
#define MB (1024 * KB)
#define GB (1024 * MB)

/* A view of bytes that someone else owns. */
typedef struct {
    const uint8_t *data;
    size_t size;
} Bytes;

static inline size_t align_down(size_t value, size_t unit) {
    return value - value % unit;
}

static inline size_t align_up(size_t value, size_t unit) {
    return align_down(value + unit - 1, unit);
}
