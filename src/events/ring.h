/* A bounded queue of bytes from one task to another. It loses nothing: when it is full, the writer waits. */
#pragma once

#include "base/common.h"

typedef struct Ring Ring;

Ring *ring_new(size_t capacity);
void ring_free(Ring *ring);

/* Returns when all the bytes are in the ring, or the ring is closed. */
void ring_write(Ring *ring, const uint8_t *data, size_t size);

/* Takes what is there, up to `size` bytes. If nothing is, waits for something until the timeout. */
size_t ring_read(Ring *ring, uint8_t *data, size_t size, int64_t timeout_microseconds);

/* From now on, what is written is dropped. */
void ring_close(Ring *ring);
