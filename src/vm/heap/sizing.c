#include "vm/heap/sizing.h"

#define HOTSPOT_UNIT (64 * KB)
#define HOTSPOT_PAGE (4 * KB)
#define HOTSPOT_MIN_HEAP (2 * MB)
#define SMALL_UNIT ((size_t)8)
#define SMALLEST_HEAP (4 * KB)
#define LARGEST_HEAP                                                                       \
    (30 * GB) /* compressed references reach 32 GB, and the runtime region is in there too \
               */
#define DEFAULT_INITIAL (16 * MB)
#define DEFAULT_MAX (1 * GB)
#define MIN_DEFAULT_YOUNG (1280 * KB)
#define DEFAULT_OLD (5312 * KB)

size_t heap_sizes_scale(const HeapSizes *sizes, size_t bytes) {
    return bytes * sizes->unit / HOTSPOT_UNIT;
}

size_t heap_sizes_survivor(const HeapSizes *sizes, size_t young) {
    return MAX(sizes->unit, align_down(young / ((size_t)sizes->survivor_ratio + 2), sizes->unit));
}

/* -Xmn, or else the least that NewRatio may give. It shrinks if it leaves no room for Old's default size. */
static size_t asked_young(const HeapOptions *options, const HeapSizes *sizes, size_t initial, size_t max) {
    size_t young = options->young_size ? align_down(options->young_size, sizes->unit)
                                       : heap_sizes_scale(sizes, MIN_DEFAULT_YOUNG);
    young = MIN(young, initial - sizes->unit);
    size_t wanted = young + heap_sizes_scale(sizes, DEFAULT_OLD);
    if (wanted > max)
        young = align_down((size_t)((double)young * ((double)max / (double)wanted)), sizes->unit);
    return MAX(young, 3 * sizes->unit);
}

static void choose_young(const HeapOptions *options, HeapSizes *sizes, size_t initial, size_t max) {
    size_t unit = sizes->unit, asked = asked_young(options, sizes, initial, max),
           parts = (size_t)options->new_ratio + 1;
    if (options->young_size) {
        sizes->initial_young = asked;
        sizes->max_young =
            initial == max ? asked : CLAMP(align_down(options->young_size, unit), asked, max - unit);
    } else {
        sizes->initial_young = MAX(asked, align_down(initial / parts, unit));
        sizes->max_young = MAX(asked, align_down(max / parts, unit));
    }
}

HeapBounds vm_heap_bounds(const HeapOptions *options) {
    size_t initial = options->initial_size, max = options->max_size,
           young = MIN(options->young_size, LARGEST_HEAP);
    if (!max) max = MIN(MAX(MAX(DEFAULT_MAX, initial), 2 * young), LARGEST_HEAP);
    if (!initial) initial = MIN(MAX(DEFAULT_INITIAL, 2 * young), max);
    return (HeapBounds){initial, max, max < HOTSPOT_MIN_HEAP || (young && young < 3 * HOTSPOT_UNIT)};
}

bool vm_check_heap(const HeapOptions *options, Error *error) {
    HeapBounds bounds = vm_heap_bounds(options);
    if (MAX(MAX(bounds.initial_size, bounds.max_size), options->young_size) > LARGEST_HEAP) {
        return error_set_usage(error, _("Too large a heap: -Xms, -Xmx and -Xmn go up to 30g."));
    }
    if (bounds.max_size < SMALLEST_HEAP)
        return error_set_usage(error, _("Too small maximum heap: -Xmx starts at 4k."));
    return bounds.initial_size <= bounds.max_size ||
           error_set_usage(error,
                           _("Initial heap size set to a larger value than the maximum heap size: lower "
                             "-Xms or raise -Xmx."));
}

HeapSizes heap_sizes_choose(const HeapOptions *options) {
    HeapBounds bounds = vm_heap_bounds(options);
    bool is_small = bounds.is_scale_model;
    HeapSizes sizes = {.unit = is_small ? SMALL_UNIT : HOTSPOT_UNIT,
                       .page = is_small ? SMALL_UNIT : HOTSPOT_PAGE,
                       .survivor_ratio = options->survivor_ratio,
                       .is_scale_model = is_small};
    size_t heap_unit = is_small ? SMALL_UNIT : HOTSPOT_MIN_HEAP;
    size_t initial = align_up(MAX(bounds.initial_size, SMALLEST_HEAP), heap_unit),
           max = align_up(bounds.max_size, heap_unit);
    choose_young(options, &sizes, initial, max);
    sizes.max_old = max - sizes.max_young;
    sizes.initial_old = MIN(initial - sizes.initial_young, sizes.max_old);
    return sizes;
}

HeapPlan vm_heap_plan(const HeapOptions *options) {
    HeapSizes sizes = heap_sizes_choose(options);
    size_t survivor = heap_sizes_survivor(&sizes, sizes.initial_young);
    return (HeapPlan){sizes.initial_young - 2 * survivor, survivor, sizes.initial_old};
}
