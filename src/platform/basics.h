/* The standard library, GLib, and hints for the compiler.
 *
 * The headers of platform/ declare all that differs between systems, and each system's folder defines it. */
#pragma once

#include <assert.h>
#include <errno.h>
#include <glib.h>
#include <inttypes.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MUST_CHECK __attribute__((warn_unused_result))
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define NEVER_INLINE __attribute__((noinline))

#define KB ((size_t)1024)
#define MB (1024 * KB)
#define GB (UINT64_C(1024) * MB) /* a size_t may have 32 bits, and hold no more than three */

/* A view of bytes that someone else owns. */
typedef struct {
    const uint8_t *data;
    size_t size;
} Bytes;
