/* From -Xms, -Xmx and their kin to the size of each generation.
 *
 * HotSpot works in units of 64K and refuses a heap under 2M. A smaller one is a scale model: the same rules,
 * with 8 bytes for the unit and every other constant shrunk in proportion. */
#pragma once

#include "vm/vm.h"

/* The ways in which sizes that do not fit together are put right, each with a warning. */
typedef enum {
    MISFIT_YOUNG_FILLS_HEAP = 1 << 0,
    MISFIT_MAX_YOUNG_FILLS_HEAP = 1 << 1,
    MISFIT_OLD_OVER_MAX = 1 << 2,
    MISFIT_OLD_UNDER_MIN = 1 << 3,
    MISFIT_SUM = 1 << 4,
} Misfit;

typedef struct {
    size_t unit; /* the young generation and its spaces are multiples of this */
    size_t page; /* Old grows and shrinks by multiples of this */
    size_t initial_young, max_young, initial_old, max_old;
    size_t min_heap;
    unsigned misfits;
    uint32_t survivor_ratio, min_free_ratio, max_free_ratio;
    bool shrinks_in_steps;
    bool is_scale_model;
} HeapSizes;

/* The options must have passed vm_check_heap. */
HeapSizes heap_sizes_choose(const HeapOptions *options);

/* The size of one survivor space in a young generation of `young` bytes. */
size_t heap_sizes_survivor(const HeapSizes *sizes, size_t young);

/* One of HotSpot's constants, at this heap's scale. */
size_t heap_sizes_scale(const HeapSizes *sizes, size_t bytes);
