/* The rule of a free list, which the VM follows and the model explains. */
#pragma once

#include "events/events.h"

/* What an object leaves of a block needs room for a header. Only the block at the heap's end needs none. */
static inline bool block_fits(uint64_t block_size, uint64_t object_size) {
    return block_size == object_size ||
           (block_size > object_size && block_size - object_size >= ARRAY_HEADER_SIZE);
}
