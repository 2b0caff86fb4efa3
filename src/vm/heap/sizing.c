#include "vm/heap/sizing.h"

#define HOTSPOT_UNIT (64 * KB)
#define HOTSPOT_PAGE (4 * KB)
#define HOTSPOT_MIN_HEAP (2 * MB)
#define SMALL_UNIT ((size_t)8)
#define SMALLEST_HEAP (4 * KB)
#define LARGEST_HEAP (30 * GB) /* compressed references reach 32 GB, and the runtime region is in there too \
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

static void choose_young(const HeapOptions *options, HeapSizes *sizes, size_t initial, size_t max) {
    size_t unit = sizes->unit, young, max_young;
    if (options->young_size) {
        young = max_young = align_down(options->young_size, unit);
    } else {
        size_t least = heap_sizes_scale(sizes, MIN_DEFAULT_YOUNG), parts = (size_t)options->new_ratio + 1;
        young = MAX(least, align_down(initial / parts, unit));
        max_young = MAX(least, align_down(max / parts, unit));
    }
    young = MIN(young, initial - unit);
    max_young = MIN(max_young, max - unit);
    size_t wanted = young + heap_sizes_scale(sizes, DEFAULT_OLD);
    if (wanted > max) {
        young = align_down((size_t)((double)young * (double)max / (double)wanted), unit);
        if (initial == max) max_young = young;
    }
    sizes->initial_young = MAX(young, 3 * unit);
    sizes->max_young = MAX(max_young, 3 * unit);
}

bool heap_sizes_choose(const HeapOptions *options, HeapSizes *sizes, Error *error) {
    size_t initial = options->initial_size, max = options->max_size, young = options->young_size;
    if (MAX(MAX(initial, max), young) > LARGEST_HEAP) {
        return error_set_usage(error, "Too large a heap: -Xms, -Xmx and -Xmn go up to 30g.");
    }
    if (!max) max = MIN(MAX(MAX(DEFAULT_MAX, initial), 2 * young), LARGEST_HEAP);
    if (!initial) initial = MIN(MAX(DEFAULT_INITIAL, 2 * young), max);
    if (max < SMALLEST_HEAP) return error_set_usage(error, "Too small maximum heap: -Xmx starts at 4k.");
    if (initial > max) {
        return error_set_usage(
            error,
            "Initial heap size set to a larger value than the maximum heap size: lower -Xms or raise -Xmx.");
    }
    bool is_small = max < HOTSPOT_MIN_HEAP || (young && young < 3 * HOTSPOT_UNIT);
    *sizes = (HeapSizes){.unit = is_small ? SMALL_UNIT : HOTSPOT_UNIT,
                         .page = is_small ? SMALL_UNIT : HOTSPOT_PAGE,
                         .survivor_ratio = options->survivor_ratio};
    size_t heap_unit = is_small ? SMALL_UNIT : HOTSPOT_MIN_HEAP;
    initial = align_up(MAX(initial, SMALLEST_HEAP), heap_unit);
    max = align_up(max, heap_unit);
    choose_young(options, sizes, initial, max);
    sizes->max_old = max - sizes->max_young;
    sizes->initial_old = MIN(initial - sizes->initial_young, sizes->max_old);
    return true;
}
