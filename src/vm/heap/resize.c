#include "vm/heap/resize.h"

#include "vm/machine.h"

#include <math.h>

#define SMALLEST_CHANGE (192 * KB)
#define YOUNG_PER_THREAD 5320

/* Shrinking is timid at first, so that one System.gc() at a quiet moment does not undo the heap's growth. */
static uint32_t next_shrink_percent(uint32_t percent) {
    return percent == 0 ? 10 : MIN(percent * 4, 100);
}

/* The capacity at which so many percent of Old would be free. */
static size_t capacity_for(const Heap *heap, uint32_t free_percent) {
    size_t used = space_used(&heap->spaces[SPACE_OLD]);
    double capacity = free_percent < 100 ? (double)used / (1 - free_percent / 100.0) : INFINITY;
    return MAX((size_t)MIN(capacity, (double)(SIZE_MAX / 2)), heap->sizes.initial_old);
}

void resize_old(Heap *heap, size_t capacity_before) {
    Space *old = &heap->spaces[SPACE_OLD];
    size_t capacity = space_capacity(old), smallest = heap_sizes_scale(&heap->sizes, SMALLEST_CHANGE);
    size_t low = capacity_for(heap, heap->sizes.min_free_ratio);
    size_t high = capacity_for(heap, heap->sizes.max_free_ratio);
    uint32_t percent = heap->shrink_percent;
    heap->shrink_percent = 0;
    if (capacity < low) {
        if (low - capacity >= smallest) heap_grow_old(heap, low - capacity);
        return;
    }
    size_t surplus = 0;
    if (capacity > high) {
        surplus = capacity - high;
        if (heap->sizes.shrinks_in_steps) surplus = surplus / 100 * percent;
        heap->shrink_percent = next_shrink_percent(percent);
    }
    if (capacity > capacity_before) surplus = MAX(surplus, MIN(capacity - capacity_before, capacity - low));
    if (surplus >= smallest) old->end -= align_down(surplus, heap->sizes.page);
}

void resize_young(Vm *vm) {
    Heap *heap = &vm->heap;
    const HeapSizes *sizes = &heap->sizes;
    const Space *eden = &heap->spaces[SPACE_EDEN];
    if (space_used(heap->from) > 0 || space_used(heap->to) > 0) return;
    size_t wanted = space_capacity(&heap->spaces[SPACE_OLD]) / vm->options.heap.new_ratio +
                    heap_sizes_scale(sizes, YOUNG_PER_THREAD) * vm->scheduler.non_daemon_count;
    wanted = CLAMP(align_up(wanted, sizes->unit), sizes->initial_young, sizes->max_young);
    size_t present = space_capacity(eden) + 2 * space_capacity(heap->from);
    bool eden_fits = wanted - 2 * heap_sizes_survivor(sizes, wanted) >= space_used(eden);
    if (wanted > present ? eden_fits : wanted < present && space_used(eden) == 0)
        heap_divide_young(heap, wanted);
}
