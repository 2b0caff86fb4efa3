/* How Serial divides the young generation, and how both generations change their sizes as the program runs.
 */
#include "vm/gc/serial/serial.h"

uint64_t serial_survivor_size(const GenerationSizes *sizes, uint64_t young) {
    return MAX(sizes->unit, align_down(young / ((uint64_t)sizes->survivor_ratio + 2), sizes->unit));
}

#define SMALLEST_CHANGE (192 * KB)
#define YOUNG_PER_THREAD 5320

void serial_divide_young(Heap *heap, size_t size) {
    const GenerationSizes *sizes = &serial_of(heap)->sizes;
    size_t survivor = serial_survivor_size(sizes, size);
    Space *eden = &heap->spaces[SPACE_EDEN];
    eden->end = eden->bottom + size - 2 * survivor;
    eden->limit = MAX(eden->end, eden->bottom + heap->plan.max[SPACE_EDEN]);
    heap->from = &heap->spaces[SPACE_S0];
    heap->to = &heap->spaces[SPACE_S1];
    space_place(heap->from, eden->end, survivor, heap->plan.max[SPACE_S0]);
    space_place(heap->to, eden->end + survivor, survivor, heap->plan.max[SPACE_S1]);
}

void serial_grow_old(Heap *heap, size_t size) {
    const GenerationSizes *sizes = &serial_of(heap)->sizes;
    Space *old = &heap->spaces[SPACE_OLD];
    size_t growth = align_up(MAX(size, generation_sizes_scale(sizes, SMALLEST_CHANGE)), sizes->page);
    old->end += MIN(growth, (size_t)(old->limit - old->end));
}

size_t serial_desired_survivor_size(const Heap *heap, const HeapOptions *options) {
    return space_capacity(heap->to) / WORD_SIZE * options->target_survivor_ratio / 100 * WORD_SIZE;
}

/* Shrinking is timid at first, so that one System.gc() at a quiet moment does not undo the heap's growth. */
static uint32_t next_shrink_percent(uint32_t percent) {
    return percent == 0 ? 10 : MIN(percent * 4, 100);
}

/* The capacity at which so many percent of Old would be free. */
static size_t capacity_for(const Heap *heap, uint32_t free_percent) {
    size_t used = space_used(&heap->spaces[SPACE_OLD]);
    double capacity = free_percent < 100 ? (double)used / (1 - free_percent / 100.0) : INFINITY;
    return MAX((size_t)MIN(capacity, (double)(SIZE_MAX / 2)), serial_of(heap)->sizes.initial_old);
}

void serial_resize_old(Vm *vm, size_t capacity_before) {
    Heap *heap = &vm->heap;
    Space *old = &heap->spaces[SPACE_OLD];
    size_t capacity = space_capacity(old),
           smallest = generation_sizes_scale(&serial_of(heap)->sizes, SMALLEST_CHANGE);
    size_t low = capacity_for(heap, vm->options.heap.min_free_ratio);
    size_t high = capacity_for(heap, vm->options.heap.max_free_ratio);
    uint32_t percent = serial_of(heap)->shrink_percent;
    serial_of(heap)->shrink_percent = 0;
    if (capacity < low) {
        if (low - capacity >= smallest) serial_grow_old(heap, low - capacity);
        return;
    }
    size_t surplus = 0;
    if (capacity > high) {
        surplus = capacity - high;
        if (vm->options.heap.shrinks_in_steps) surplus = surplus / 100 * percent;
        serial_of(heap)->shrink_percent = next_shrink_percent(percent);
    }
    if (capacity > capacity_before) surplus = MAX(surplus, MIN(capacity - capacity_before, capacity - low));
    if (surplus >= smallest) old->end -= align_down(surplus, serial_of(heap)->sizes.page);
}

void serial_resize_young(Vm *vm) {
    Heap *heap = &vm->heap;
    const GenerationSizes *sizes = &serial_of(heap)->sizes;
    const Space *eden = &heap->spaces[SPACE_EDEN];
    if (space_used(heap->from) > 0 || space_used(heap->to) > 0) return;
    size_t wanted = space_capacity(&heap->spaces[SPACE_OLD]) / vm->options.heap.new_ratio +
                    generation_sizes_scale(sizes, YOUNG_PER_THREAD) * vm->scheduler.non_daemon_count;
    wanted = CLAMP(align_up(wanted, sizes->unit), sizes->initial_young, sizes->max_young);
    size_t present = space_capacity(eden) + 2 * space_capacity(heap->from);
    bool eden_fits = wanted - 2 * serial_survivor_size(sizes, wanted) >= space_used(eden);
    if (wanted > present ? eden_fits : wanted < present && space_used(eden) == 0)
        serial_divide_young(heap, wanted);
}
