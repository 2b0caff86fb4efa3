/* Numbers that look random, but are a function of their input. */
#pragma once

#include "base/common.h"

static inline uint64_t scramble(uint64_t number) {
    uint64_t mixed = number * UINT64_C(0x9E3779B97F4A7C15);
    mixed = (mixed ^ mixed >> 32) * UINT64_C(0xD6E8FEB86659FD93);
    return mixed ^ mixed >> 32;
}
