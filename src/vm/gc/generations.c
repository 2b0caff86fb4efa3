#include "vm/gc/generations.h"

/* ---- Sizes ---- */

uint64_t generation_sizes_scale(const GenerationSizes *sizes, uint64_t bytes) {
    return bytes * MIN(sizes->unit, HOTSPOT_UNIT) / HOTSPOT_UNIT;
}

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
    sizes->min_young = division->min_young;
    sizes->min_old = MIN(MIN(sizes->max_old, rest), sizes->min_heap - division->min_young);
    if (old > sizes->max_old) {
        sizes->misfits |= MISFIT_OLD_OVER_MAX;
        old = sizes->max_old;
    } else if (old < sizes->min_old) {
        sizes->misfits |= MISFIT_OLD_UNDER_MIN;
        sizes->min_old = old;
    }
    if (old != rest) {
        sizes->misfits |= MISFIT_SUM;
        uint64_t young = division->initial - MIN(old, division->initial);
        sizes->initial_young = CLAMP(young, division->min_young, sizes->max_young);
    }
    sizes->initial_old = division->initial - sizes->initial_young;
}

GenerationSizes generation_sizes_choose(const HeapOptions *options, uint64_t unit) {
    HeapBounds bounds = vm_heap_bounds(options);
    bool is_small = bounds.is_scale_model;
    uint64_t heap_unit = is_small ? SMALL_UNIT : HOTSPOT_MIN_HEAP;
    GenerationSizes sizes = {.unit = is_small ? SMALL_UNIT : unit,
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

/* ---- A young collection ---- */

Ref stranded_add(Stranded *stranded, Thread *thread, Object *object, const Object *holder) {
    Vm *vm = thread->vm;
    bool is_folded = object_is_folded(vm, object->number);
    if (!is_folded && !step_passes(&vm->tracer))
        gc_announce_copy(thread, object, holder, (uint8_t *)object, object->age, PLACED_STRANDED);
    object->is_marked = true;
    if (is_folded || summary_hides(&vm->tracer.summary, vm, object->number))
        stranded->folded_bytes += object_size(vm, object);
    g_ptr_array_add(stranded->objects, object);
    return object_ref(vm, object);
}

bool young_finish(Thread *thread, Stranded *stranded) {
    Vm *vm = thread->vm;
    const GPtrArray *objects = stranded->objects;
    summary_take_step(thread,
                      (Event){EVENT_GC_FINISH, .gc_finish = {.folded_bytes = stranded->folded_bytes}});
    for (guint i = 0; i < objects->len; i++) ((Object *)objects->pdata[i])->is_marked = false;
    if (objects->len > 0) return false;
    gc_empty(vm, &vm->heap.spaces[SPACE_EDEN]);
    gc_empty(vm, vm->heap.from);
    return true;
}

/* ---- The log ---- */

void generations_log_warnings(Vm *vm, const GenerationSizes *sizes) {
    if (vm->heap.is_scale_model) return;
    size_t max = sizes->max_young + sizes->max_old;
    if (sizes->misfits & MISFIT_YOUNG_FILLS_HEAP)
        log_line(vm, "gc,ergo", LOG_WARNING,
                 "NewSize was set larger than initial heap size, will use initial heap size.");
    if (sizes->misfits & MISFIT_MAX_YOUNG_FILLS_HEAP)
        log_line(vm, "gc,ergo", LOG_WARNING,
                 "MaxNewSize (%zuk) is equal to or greater than the entire heap (%zuk).  A new max "
                 "generation size of %zuk will be used.",
                 (size_t)(vm->options.heap.max_young_size / KB), max / KB, (size_t)(max - sizes->unit) / KB);
    if (sizes->misfits & MISFIT_OLD_OVER_MAX)
        log_line(vm, "gc,ergo", LOG_WARNING,
                 "Inconsistency between maximum heap size and maximum generation sizes: using maximum heap = "
                 "%zu, -XX:OldSize flag is being ignored",
                 max);
    if (sizes->misfits & MISFIT_OLD_UNDER_MIN)
        log_line(vm, "gc,ergo", LOG_WARNING, "Inconsistency between initial old size and minimum old size");
    if (sizes->misfits & MISFIT_SUM)
        log_line(vm, "gc,ergo", LOG_WARNING,
                 "Inconsistency between generation sizes and heap size, resizing the generations to fit the "
                 "heap.");
}

Usage young_usage(const HeapUsage *usage) {
    Usage young = usage->by_role[ROLE_EDEN];
    usage_add(&young, usage->by_role[ROLE_SURVIVOR]);
    return young;
}

void generations_log_change(Vm *vm, const char *young_name, const char *old_name, const HeapUsage *before,
                            const HeapUsage *after) {
    log_line(vm, "gc,heap", LOG_INFO, "GC(%u) %s: " LOG_CHANGE " Eden: " LOG_CHANGE " From: " LOG_CHANGE,
             gc_log_number(vm), young_name, LOG_KILOBYTES(young_usage(before), young_usage(after)),
             LOG_KILOBYTES(before->by_role[ROLE_EDEN], after->by_role[ROLE_EDEN]),
             LOG_KILOBYTES(before->by_role[ROLE_SURVIVOR], after->by_role[ROLE_SURVIVOR]));
    log_line(vm, "gc,heap", LOG_INFO, "GC(%u) %s: " LOG_CHANGE, gc_log_number(vm), old_name,
             LOG_KILOBYTES(before->by_role[ROLE_OLD], after->by_role[ROLE_OLD]));
}
