/* Thread-local allocation buffers. Each thread takes a piece of Eden at a time, and allocates in it without
 * having to agree with other threads. */
#pragma once

#include "vm/heap/heap.h"

#define SMALLEST_TLAB (2 * KB)

enum { TLAB_LEAST_WEIGHT = 35 };

typedef struct {
    Space buffer; /* between its end and its limit is room for the filler that closes it */
    size_t desired_size;
    size_t waste_limit; /* it is given up for a new one only if no more than this is left */
    Average share;      /* of all that is allocated in Eden */
    size_t allocated;   /* in all its buffers and outside them, since the last collection */
    uint64_t allocated_earlier;
    bool has_refilled;
} Tlab;

/* In all the thread's life, if the heap has TLABs. */
static inline uint64_t tlab_total_allocated(const Tlab *tlab) {
    return tlab->allocated_earlier + tlab->allocated + space_used(&tlab->buffer);
}

void tlab_init(Thread *thread);

/* Room in the thread's TLAB, or in a new one, or else wherever the collector finds it. NULL if it does not.
 */
uint8_t *tlab_take(Thread *thread, size_t size, Placement *placement);

/* Gives up what is left of it. */
void tlab_retire(Thread *thread);

/* Before a collection all are retired, and after it each thread's size is fitted to its appetite. */
void tlabs_retire_all(Vm *vm);
void tlabs_resize_all(Vm *vm);

/* Lets Eden be walked until the next allocation, without retiring any. */
void tlabs_make_walkable(Vm *vm);
