/* The first 8 bytes of an object as HotSpot would have them, put together from the object's age, identity
 * hash and monitor. Where HotSpot would store an address, this only says to what. */
#pragma once

#include "model/model.h"

typedef struct {
    LockBits lock;
    bool is_displaced; /* the other bits are an address or the collector's, and age and hash lie elsewhere */
    uint64_t bits;     /* only the lowest two count if it is displaced */
    uint32_t hash_shift;
    ThreadId owner; /* of the lock, or 0 */
} MarkWord;

MarkWord mark_word_of(const Model *model, const ModelObject *object);
