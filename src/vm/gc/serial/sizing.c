/* From -Xms, -Xmx and their kin to the size of each generation, and how those change as the program runs. */
#include "vm/gc/serial/serial.h"

uint64_t generation_sizes_scale(const GenerationSizes *sizes, uint64_t bytes) {
    return bytes * sizes->unit / HOTSPOT_UNIT;
}

uint64_t generation_sizes_survivor(const GenerationSizes *sizes, uint64_t young) {
    return MAX(sizes->unit, align_down(young / ((uint64_t)sizes->survivor_ratio + 2), sizes->unit));
}

/* ---- At the start ---- */

/* The sizes on their way from what was asked for to what fits. */
typedef struct {
    const HeapOptions *options;
    GenerationSizes *sizes;
    uint64_t heap_unit, initial, max;
    uint64_t young, min_young, max_young, old;
} Division;

static void bound_young(Division *division) {
    const HeapOptions *options = division->options;
    GenerationSizes *sizes = division->sizes;
    uint64_t unit = sizes->unit, young = options->young_size, max_young = options->max_young_size;
    if (young >= division->initial) {
        sizes->misfits |= MISFIT_YOUNG_FILLS_HEAP;
        young = division->initial - unit;
    }
    if (!young) young = generation_sizes_scale(sizes, align_down(DEFAULT_YOUNG, HOTSPOT_UNIT));
    division->min_young = 3 * unit;
    division->young = MAX(align_down(MIN(young, division->max - unit), unit), division->min_young);
    if (max_young >= division->max) {
        sizes->misfits |= MISFIT_MAX_YOUNG_FILLS_HEAP;
        max_young = division->max - unit;
    }
    division->max_young = max_young ? MAX(align_down(max_young, unit), division->young) : UINT64_MAX;
}

/* If both generations do not fit, the young one shrinks in proportion. A given Old may then decide it. */
static void leave_room_for_old(Division *division) {
    const HeapOptions *options = division->options;
    uint64_t unit = division->sizes->unit;
    uint64_t old = options->old_size
                       ? MIN(options->old_size, UINT64_MAX / 2)
                       : generation_sizes_scale(division->sizes, align_down(DEFAULT_OLD, HOTSPOT_UNIT));
    division->old = MAX(align_down(old, unit), unit);
    uint64_t wanted = division->young + division->old;
    if (wanted > division->max && options->is_max_ergonomic && wanted <= LARGEST_HEAP) {
        division->max = align_up(wanted, division->heap_unit);
    } else if (wanted > division->max) {
        double factor = (double)division->max / (double)wanted;
        division->young =
            MAX(align_down((uint64_t)((double)division->young * factor), unit), division->min_young);
        division->old = division->max - division->young;
    }
    if (!options->old_size || options->young_size || division->old >= division->initial) return;
    uint64_t rest = division->initial - division->old;
    if (rest >= division->min_young && rest <= division->max_young) division->young = rest;
}

static uint64_t share_by_new_ratio(const Division *division, uint64_t heap) {
    return MAX(align_down(heap / ((uint64_t)division->options->new_ratio + 1), division->sizes->unit),
               division->young);
}

static void choose_young(Division *division) {
    const HeapOptions *options = division->options;
    GenerationSizes *sizes = division->sizes;
    uint64_t max_young =
        options->max_young_size ? division->max_young : share_by_new_ratio(division, division->max);
    if (division->initial == division->max) {
        sizes->initial_young = max_young = options->young_size ? division->young : max_young;
        if (sizes->min_heap == division->max) division->min_young = max_young;
    } else if (options->young_size) {
        sizes->initial_young = MIN(max_young, MIN(division->young, division->initial - sizes->unit));
        division->min_young = MIN(sizes->initial_young, sizes->min_heap - sizes->unit);
    } else {
        sizes->initial_young = MIN(share_by_new_ratio(division, division->initial), max_young);
    }
    sizes->max_young = max_young;
}

/* Where the two do not add up to the initial heap, the young generation gives way as far as it can. */
static void choose_old(const Division *division) {
    GenerationSizes *sizes = division->sizes;
    uint64_t rest = division->initial - sizes->initial_young;
    sizes->max_old = division->max - sizes->max_young;
    uint64_t old = division->options->old_size ? division->old : MIN(rest, sizes->max_old);
    if (old > sizes->max_old) {
        sizes->misfits |= MISFIT_OLD_OVER_MAX;
        old = sizes->max_old;
    } else if (old < MIN(MIN(sizes->max_old, rest), sizes->min_heap - division->min_young)) {
        sizes->misfits |= MISFIT_OLD_UNDER_MIN;
    }
    if (old != rest) {
        sizes->misfits |= MISFIT_SUM;
        uint64_t young = division->initial - MIN(old, division->initial);
        sizes->initial_young = CLAMP(young, division->min_young, sizes->max_young);
    }
    sizes->initial_old = division->initial - sizes->initial_young;
}

GenerationSizes generation_sizes_choose(const HeapOptions *options) {
    HeapBounds bounds = vm_heap_bounds(options);
    bool is_small = bounds.is_scale_model;
    uint64_t heap_unit = is_small ? SMALL_UNIT : HOTSPOT_MIN_HEAP;
    GenerationSizes sizes = {.unit = is_small ? SMALL_UNIT : HOTSPOT_UNIT,
                             .page = is_small ? SMALL_UNIT : HOTSPOT_PAGE,
                             .min_heap = align_up(MAX(bounds.min_size, SMALLEST_HEAP), heap_unit),
                             .survivor_ratio = options->survivor_ratio};
    Division division = {options, &sizes, heap_unit,
                         .initial = align_up(MAX(bounds.initial_size, SMALLEST_HEAP), heap_unit),
                         .max = align_up(bounds.max_size, heap_unit)};
    bound_young(&division);
    leave_room_for_old(&division);
    choose_young(&division);
    choose_old(&division);
    return sizes;
}

/* ---- Growing and shrinking ---- */

#define SMALLEST_CHANGE (192 * KB)
#define YOUNG_PER_THREAD 5320

void serial_divide_young(Heap *heap, size_t size) {
    const GenerationSizes *sizes = &serial_of(heap)->sizes;
    size_t survivor = generation_sizes_survivor(sizes, size);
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
    bool eden_fits = wanted - 2 * generation_sizes_survivor(sizes, wanted) >= space_used(eden);
    if (wanted > present ? eden_fits : wanted < present && space_used(eden) == 0)
        serial_divide_young(heap, wanted);
}
