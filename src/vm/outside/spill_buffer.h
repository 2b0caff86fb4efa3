/* Bytes that are only added at the end, and taken off there. The latest are in memory, and the rest in a
 * temporary file that has no name, so nothing is left of it however the process ends. */
#pragma once

#include "base/common.h"

#include <stdatomic.h>

typedef struct {
    GByteArray *latest;
    int file;
    uint64_t size_in_file;
    bool is_full;         /* nothing has been lost, but no more should be added */
    atomic_size_t memory; /* the most that it has held there; any thread may read this */
} SpillBuffer;

void spill_init(SpillBuffer *buffer);
void spill_clear(SpillBuffer *buffer);

static inline uint64_t spill_size(const SpillBuffer *buffer) {
    return buffer->size_in_file + buffer->latest->len;
}

void spill_add(SpillBuffer *buffer, const void *data, size_t size);
void spill_read(const SpillBuffer *buffer, uint64_t offset, void *data, size_t size);
void spill_cut(SpillBuffer *buffer, uint64_t size);
