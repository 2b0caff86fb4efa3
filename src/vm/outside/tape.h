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
} Tape;

void tape_init(Tape *tape);
void tape_clear(Tape *tape);

static inline uint64_t tape_size(const Tape *tape) {
    return tape->size_in_file + tape->latest->len;
}

void tape_add(Tape *tape, const void *data, size_t size);
void tape_read(const Tape *tape, uint64_t offset, void *data, size_t size);
void tape_cut(Tape *tape, uint64_t size);

/* An empty file with no name, or -1. */
int nameless_file_open(void);
