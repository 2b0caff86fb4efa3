/* Fetches blocks on another thread, in order, while their reader is busy with those before. */
#pragma once

#include "base/common.h"

typedef struct ReadAhead ReadAhead;

/* Gives the block with that number, to be freed with g_free, and its size; or NULL. */
typedef uint8_t *BlockFetcher(const void *context, size_t number, size_t *size);

/* From `first` up to `end`. NULL where there are no threads. */
ReadAhead *read_ahead_new(BlockFetcher *fetch, const void *context, size_t first, size_t end);
void read_ahead_free(ReadAhead *ahead);

/* The next block. NULL from the first one on that could not be fetched. */
uint8_t *read_ahead_take(ReadAhead *ahead);
