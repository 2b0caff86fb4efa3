#include "vm/heap/sizing.h"

#define HOTSPOT_UNIT (64 * KB)
#define HOTSPOT_PAGE (4 * KB)
#define HOTSPOT_MIN_HEAP (2 * MB)
#define SMALL_UNIT ((size_t)8)
#define SMALLEST_HEAP (4 * KB)
/* Compressed references reach 32 GB, and the runtime region is in there too. */
#define LARGEST_HEAP (30 * GB)
#define DEFAULT_INITIAL (16 * MB)
#define DEFAULT_MAX (1 * GB)
#define DEFAULT_YOUNG ((size_t)1363144)
#define DEFAULT_OLD ((size_t)5452592)

size_t heap_sizes_scale(const HeapSizes *sizes, size_t bytes) {
    return bytes * sizes->unit / HOTSPOT_UNIT;
}

size_t heap_sizes_survivor(const HeapSizes *sizes, size_t young) {
    return MAX(sizes->unit, align_down(young / ((size_t)sizes->survivor_ratio + 2), sizes->unit));
}

/* ---- The whole heap ---- */

HeapBounds vm_heap_bounds(const HeapOptions *options) {
    size_t young = MIN(options->young_size, LARGEST_HEAP), old = MIN(options->old_size, LARGEST_HEAP);
    size_t max_young = MIN(options->max_young_size, LARGEST_HEAP);
    size_t generations = (young ? young : DEFAULT_YOUNG) + (old ? old : DEFAULT_OLD);
    size_t initial = options->initial_size, min = options->min_size, max = options->max_size;
    size_t roomy = MAX(MAX(DEFAULT_INITIAL, min), MAX(2 * young, generations));
    if (!max) max = MIN(MAX(MAX(DEFAULT_MAX, 2 * max_young), MAX(initial, roomy)), LARGEST_HEAP);
    if (!initial) initial = MIN(roomy, max);
    if (!min) min = MIN(generations, initial);
    bool is_young_tiny = young && max_young && MAX(young, max_young) < 3 * HOTSPOT_UNIT;
    return (HeapBounds){initial, min, max, max < HOTSPOT_MIN_HEAP || is_young_tiny};
}

bool vm_check_heap(const HeapOptions *options, Error *error) {
    HeapBounds bounds = vm_heap_bounds(options);
    if (options->is_max_ergonomic && bounds.max_size > LARGEST_HEAP &&
        bounds.initial_size < bounds.max_size) {
        return error_set_usage(error,
                               _("That share of the memory is more than 30g, the largest heap. Lower it, "
                                 "or name a smaller machine, as in -XX:MaxRAM=8g."));
    }
    if (MAX(MAX(bounds.initial_size, bounds.max_size), options->young_size) > LARGEST_HEAP) {
        return error_set_usage(error, _("Too large a heap: -Xms, -Xmx and -Xmn go up to 30g."));
    }
    if (bounds.max_size < SMALLEST_HEAP)
        return error_set_usage(error, _("Too small maximum heap: -Xmx starts at 4k."));
    if (bounds.initial_size > bounds.max_size) {
        return error_set_usage(error, _("Initial heap size set to a larger value than the maximum heap size: "
                                        "lower -Xms or raise -Xmx."));
    }
    if (bounds.min_size > bounds.initial_size) {
        return error_set_usage(error,
                               _("Incompatible minimum and initial heap sizes: lower -XX:MinHeapSize, or "
                                 "raise -XX:InitialHeapSize."));
    }
    return options->min_free_ratio <= options->max_free_ratio ||
           error_set_usage(error, _("-XX:MinHeapFreeRatio (%u) must not exceed -XX:MaxHeapFreeRatio (%u)."),
                           options->min_free_ratio, options->max_free_ratio);
}

/* ---- The generations ---- */

/* The sizes on their way from what was asked for to what fits. */
typedef struct {
    const HeapOptions *options;
    HeapSizes *sizes;
    size_t heap_unit, initial, max;
    size_t young, min_young, max_young, old;
} Division;

static void bound_young(Division *division) {
    const HeapOptions *options = division->options;
    HeapSizes *sizes = division->sizes;
    size_t unit = sizes->unit, young = options->young_size, max_young = options->max_young_size;
    if (young >= division->initial) {
        sizes->misfits |= MISFIT_YOUNG_FILLS_HEAP;
        young = division->initial - unit;
    }
    if (!young) young = heap_sizes_scale(sizes, align_down(DEFAULT_YOUNG, HOTSPOT_UNIT));
    division->min_young = 3 * unit;
    division->young = MAX(align_down(MIN(young, division->max - unit), unit), division->min_young);
    if (max_young >= division->max) {
        sizes->misfits |= MISFIT_MAX_YOUNG_FILLS_HEAP;
        max_young = division->max - unit;
    }
    division->max_young = max_young ? MAX(align_down(max_young, unit), division->young) : SIZE_MAX;
}

/* If both generations do not fit, the young one shrinks in proportion. A given Old may then decide it. */
static void leave_room_for_old(Division *division) {
    const HeapOptions *options = division->options;
    size_t unit = division->sizes->unit;
    size_t old = options->old_size ? MIN(options->old_size, SIZE_MAX / 2)
                                   : heap_sizes_scale(division->sizes, align_down(DEFAULT_OLD, HOTSPOT_UNIT));
    division->old = MAX(align_down(old, unit), unit);
    size_t wanted = division->young + division->old;
    if (wanted > division->max && options->is_max_ergonomic && wanted <= LARGEST_HEAP) {
        division->max = align_up(wanted, division->heap_unit);
    } else if (wanted > division->max) {
        double factor = (double)division->max / (double)wanted;
        division->young =
            MAX(align_down((size_t)((double)division->young * factor), unit), division->min_young);
        division->old = division->max - division->young;
    }
    if (!options->old_size || options->young_size || division->old >= division->initial) return;
    size_t rest = division->initial - division->old;
    if (rest >= division->min_young && rest <= division->max_young) division->young = rest;
}

static size_t share_by_new_ratio(const Division *division, size_t heap) {
    return MAX(align_down(heap / ((size_t)division->options->new_ratio + 1), division->sizes->unit),
               division->young);
}

static void choose_young(Division *division) {
    const HeapOptions *options = division->options;
    HeapSizes *sizes = division->sizes;
    size_t max_young =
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
    HeapSizes *sizes = division->sizes;
    size_t rest = division->initial - sizes->initial_young;
    sizes->max_old = division->max - sizes->max_young;
    size_t old = division->options->old_size ? division->old : MIN(rest, sizes->max_old);
    if (old > sizes->max_old) {
        sizes->misfits |= MISFIT_OLD_OVER_MAX;
        old = sizes->max_old;
    } else if (old < MIN(MIN(sizes->max_old, rest), sizes->min_heap - division->min_young)) {
        sizes->misfits |= MISFIT_OLD_UNDER_MIN;
    }
    if (old != rest) {
        sizes->misfits |= MISFIT_SUM;
        size_t young = division->initial - MIN(old, division->initial);
        sizes->initial_young = CLAMP(young, division->min_young, sizes->max_young);
    }
    sizes->initial_old = division->initial - sizes->initial_young;
}

HeapSizes heap_sizes_choose(const HeapOptions *options) {
    HeapBounds bounds = vm_heap_bounds(options);
    bool is_small = bounds.is_scale_model;
    size_t heap_unit = is_small ? SMALL_UNIT : HOTSPOT_MIN_HEAP;
    HeapSizes sizes = {.unit = is_small ? SMALL_UNIT : HOTSPOT_UNIT,
                       .page = is_small ? SMALL_UNIT : HOTSPOT_PAGE,
                       .min_heap = align_up(MAX(bounds.min_size, SMALLEST_HEAP), heap_unit),
                       .survivor_ratio = options->survivor_ratio,
                       .min_free_ratio = options->min_free_ratio,
                       .max_free_ratio = options->max_free_ratio,
                       .shrinks_in_steps = options->shrinks_in_steps,
                       .is_scale_model = is_small};
    Division division = {options, &sizes, heap_unit,
                         .initial = align_up(MAX(bounds.initial_size, SMALLEST_HEAP), heap_unit),
                         .max = align_up(bounds.max_size, heap_unit)};
    bound_young(&division);
    leave_room_for_old(&division);
    choose_young(&division);
    choose_old(&division);
    return sizes;
}

HeapPlan vm_heap_plan(const HeapOptions *options) {
    HeapSizes sizes = heap_sizes_choose(options);
    size_t survivor = heap_sizes_survivor(&sizes, sizes.initial_young);
    return (HeapPlan){sizes.initial_young - 2 * survivor, survivor, sizes.initial_old};
}
