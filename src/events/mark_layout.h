/* The mark word: the first 8 bytes of an object in HotSpot. */
#pragma once

#include "base/common.h"

enum { LOCK_BITS = 2, AGE_SHIFT = 3, AGE_BITS = 4, HASH_BITS = 31 };

/* The lowest two bits. */
typedef enum { LOCK_THIN, LOCK_NONE, LOCK_INFLATED, LOCK_COLLECTOR } LockBits;

/* What differs between JDKs. */
typedef struct {
    uint8_t hash_shift;
    bool locks_in_place; /* a thin lock changes only the lock bits, and does not put an address there */
} MarkLayout;
