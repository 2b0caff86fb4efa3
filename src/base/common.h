/* What nearly every file needs. */
#pragma once

#include "base/language.h"
#include "platform/basics.h"

static inline uint64_t align_down(uint64_t value, uint64_t unit) {
    return value - value % unit;
}

static inline uint64_t align_up(uint64_t value, uint64_t unit) {
    return align_down(value + unit - 1, unit);
}

/* For a size from a program. With 32 bits, one that no memory could have stays one, with room to add. */
static inline size_t size_saturated(uint64_t size) {
    return (size_t)(sizeof(size_t) < sizeof size ? MIN(size, (uint64_t)PTRDIFF_MAX + 1) : size);
}
