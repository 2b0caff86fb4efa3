/* HotSpot's Serial collector, as in JDK 17: a young generation that is copied, and an old one that is
 * compacted. This header is for its own folder alone. */
#pragma once

#include "vm/gc/generations.h"

/* ---- Sizes (sizing.c) ---- */

/* The size of one survivor space in a young generation of `young` bytes. */
uint64_t serial_survivor_size(const GenerationSizes *sizes, uint64_t young);

/* Divides `size` bytes among Eden and the survivor spaces, which must be empty. */
void serial_divide_young(Heap *heap, size_t size);

/* Grows Old by at least `size` bytes or, failing that, as far as it can. */
void serial_grow_old(Heap *heap, size_t size);

/* How much of a survivor space the survivors should fill at most. */
size_t serial_desired_survivor_size(const Heap *heap, const HeapOptions *options);

/* After a full collection, which began with Old at `capacity_before`. Aims at a share of free room between
 * MinHeapFreeRatio and MaxHeapFreeRatio. */
void serial_resize_old(Vm *vm, size_t capacity_before);

/* Keeps the young generation in proportion to Old, if the survivor spaces are empty and so can be moved. */
void serial_resize_young(Vm *vm);

/* ---- Collecting (serial.c, young.c) ---- */

typedef struct {
    GenerationSizes sizes;
    uint32_t full_count;
    uint32_t tenuring_threshold;
    uint32_t shrink_percent;
    Average promoted;
    bool is_tight; /* a young collection is known to be of no use */
} Serial;

static inline Serial *serial_of(const Heap *heap) {
    return heap->collector_state;
}

/* Copies what is alive in Eden and From to To, or promotes it to Old. To must be empty. False if some object
 * fitted nowhere: it then stays where it is, nothing is emptied, and a full collection has to follow. */
bool serial_collect_young(Thread *thread);

/* ---- The log (log.c) ---- */

void serial_log_warnings(Vm *vm);
void serial_log_heap(Vm *vm, const HeapListing *listing);
void serial_log_change(Vm *vm, const HeapUsage *before, const HeapUsage *after);
