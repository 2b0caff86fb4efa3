/* Clocks are virtual, so that every run is the same. In the log, a pause lasts a fixed time and a little more
 * for each step that it takes. */
#include "vm/heap/gc_log.h"

#include "vm/flags/ergonomics.h"
#include "vm/loading/metaspace_size.h"
#include "vm/machine.h"
#include "vm/runtime/launch.h"

#include <inttypes.h>

#define CHANGE "%zuK(%zuK)->%zuK(%zuK)"
#define KILOBYTES(before, after)                                                           \
    (size_t)(before).used / KB, (size_t)(before).capacity / KB, (size_t)(after).used / KB, \
        (size_t)(after).capacity / KB
#define DURATION "%" PRId64 ".%03dms"
#define MILLISECONDS(nanoseconds) \
    (nanoseconds) / NANOSECONDS_PER_MILLISECOND, (int)((nanoseconds) / 1000 % 1000)
#define ADDRESS "0x%016" PRIx64

enum { NANOSECONDS_PER_PAUSE = 100000, NANOSECONDS_PER_STEP = 20 };

static const char *const phase_titles[] = {
    [GC_PHASE_MARK] = "Phase 1: Mark live objects",
    [GC_PHASE_ADDRESSES] = "Phase 2: Compute new object addresses",
    [GC_PHASE_ADJUST] = "Phase 3: Adjust pointers",
    [GC_PHASE_MOVE] = "Phase 4: Move objects",
};

static uint32_t number(const Vm *vm) {
    return vm->heap.collection_count - 1;
}

static int64_t time_since(const Vm *vm, uint64_t step) {
    return (int64_t)(vm->tracer.step_count - step) * NANOSECONDS_PER_STEP;
}

typedef struct {
    size_t bytes;
    char letter;
} Unit;

#define IN_UNIT(size, unit) (size_t)(size) / (unit).bytes, (unit).letter

/* HotSpot's totals are in whole megabytes, which would all be 0 in a scale model. */
static Unit unit_of(const Vm *vm) {
    return vm->heap.sizes.is_scale_model ? (Unit){KB, 'K'} : (Unit){MB, 'M'};
}

/* ---- The start ---- */

static void warn_of_options(Vm *vm) {
    if (vm->log.unmatched->len)
        log_line(vm, "logging", LOG_WARNING, "No tag set matches selection:%s.", vm->log.unmatched->str);
    if (flags_is_on(vm->flags, "UseStringDeduplication"))
        log_line(vm, "stringdedup", LOG_WARNING,
                 "String Deduplication disabled: not supported by selected GC");
}

static void warn_of_sizes(Vm *vm) {
    const HeapSizes *sizes = &vm->heap.sizes;
    size_t max = sizes->max_young + sizes->max_old;
    if (sizes->misfits & MISFIT_YOUNG_FILLS_HEAP)
        log_line(vm, "gc,ergo", LOG_WARNING,
                 "NewSize was set larger than initial heap size, will use initial heap size.");
    if (sizes->misfits & MISFIT_MAX_YOUNG_FILLS_HEAP)
        log_line(vm, "gc,ergo", LOG_WARNING,
                 "MaxNewSize (%zuk) is equal to or greater than the entire heap (%zuk).  A new max "
                 "generation size of %zuk will be used.",
                 vm->options.heap.max_young_size / KB, max / KB, (max - sizes->unit) / KB);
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

/* In the largest unit that loses nothing. */
static void log_amount(Vm *vm, const char *name, uint64_t bytes) {
    const char *unit = "BKMG";
    for (; unit[1] && bytes >= KB && bytes % KB == 0; unit++) bytes /= KB;
    log_line(vm, "gc,init", LOG_INFO, "%s: %" PRIu64 "%c", name, bytes, *unit);
}

static const char *state_of(const Vm *vm, const char *flag) {
    return flags_is_on(vm->flags, flag) ? "Enabled" : "Disabled";
}

static void log_setup(Vm *vm) {
    const HeapSizes *sizes = &vm->heap.sizes;
    g_autofree char *version = launch_vm_version(vm);
    bool needs_no_shift = sizes->max_young + sizes->max_old <= 2 * GB;
    log_line(vm, "gc,init", LOG_INFO, "Version: %s (release)", version);
    log_line(vm, "gc,init", LOG_INFO, "CPUs: %d total, %d available", DEFAULT_PROCESSOR_COUNT,
             ergonomics_processor_count(vm->flags));
    log_line(vm, "gc,init", LOG_INFO, "Memory: %" PRIu64 "M", ergonomics_machine_memory(vm->flags) / MB);
    log_line(vm, "gc,init", LOG_INFO, "Large Page Support: Disabled");
    log_line(vm, "gc,init", LOG_INFO, "NUMA Support: Disabled");
    log_line(vm, "gc,init", LOG_INFO, "Compressed Oops: %s%s", state_of(vm, "UseCompressedOops"),
             !vm->options.heap.use_compressed_oops ? ""
             : needs_no_shift                      ? " (32-bit)"
                                                   : " (Zero based)");
    log_amount(vm, "Heap Min Capacity", sizes->min_heap);
    log_amount(vm, "Heap Initial Capacity", sizes->initial_young + sizes->initial_old);
    log_amount(vm, "Heap Max Capacity", sizes->max_young + sizes->max_old);
    log_line(vm, "gc,init", LOG_INFO, "Pre-touch: %s", state_of(vm, "AlwaysPreTouch"));
}

void gc_log_start(Vm *vm) {
    warn_of_options(vm);
    if (!vm->heap.sizes.is_scale_model) warn_of_sizes(vm);
    log_line(vm, "gc", LOG_INFO, "Using Serial");
    if (log_is_on(&vm->log, "gc,init", LOG_INFO)) log_setup(vm);
}

/* ---- Listings of the heap ---- */

static Usage young_of(const HeapUsage *usage) {
    return (Usage){usage->eden.used + usage->from.used, usage->eden.capacity + usage->from.capacity};
}

/* Where a listing of the heap goes, and what each of its lines begins with. */
typedef struct {
    const char *tags;
    LogLevel level;
    const char *prefix;
} Listing;

/* Addresses count from the base of the heap, which is what a compressed reference does too. */
static uint64_t address_of(const Vm *vm, const uint8_t *pointer) {
    return (uint64_t)(pointer - vm->heap.base);
}

static void log_generation(Vm *vm, Listing listing, const char *name, Usage usage, const uint8_t *bottom,
                           size_t size, size_t max_size) {
    uint64_t start = address_of(vm, bottom);
    log_line(vm, listing.tags, listing.level,
             "%s %-20s total %zuK, used %zuK [" ADDRESS ", " ADDRESS ", " ADDRESS ")", listing.prefix, name,
             (size_t)usage.capacity / KB, (size_t)usage.used / KB, start, start + size, start + max_size);
}

static void log_space(Vm *vm, Listing listing, const char *name, const Space *space) {
    log_line(vm, listing.tags, listing.level,
             "%s  %s space %zuK, %3zu%% used [" ADDRESS ", " ADDRESS ", " ADDRESS ")", listing.prefix, name,
             space_capacity(space) / KB, space_used(space) * 100 / space_capacity(space),
             address_of(vm, space->bottom), address_of(vm, space->top), address_of(vm, space->end));
}

static void log_heap(Vm *vm, Listing listing) {
    const Heap *heap = &vm->heap;
    const Space *eden = &heap->spaces[SPACE_EDEN], *old = &heap->spaces[SPACE_OLD];
    HeapUsage usage = heap_usage(heap);
    log_generation(vm, listing, "def new generation", young_of(&usage), eden->bottom,
                   space_offset(eden, heap->spaces[SPACE_S1].end), heap->sizes.max_young);
    log_space(vm, listing, "eden", eden);
    log_space(vm, listing, "from", heap->from);
    log_space(vm, listing, "to  ", heap->to);
    log_generation(vm, listing, "tenured generation", usage.old, old->bottom, space_capacity(old),
                   heap->sizes.max_old);
    log_space(vm, listing, " the", old);
    const MetaspaceUsage *metaspace = &vm->metaspace.usage;
    size_t class_limit = metaspace_class_space_limit(&vm->options.heap);
    log_line(vm, listing.tags, listing.level, "%s Metaspace       used %zuK, committed %zuK, reserved %zuK",
             listing.prefix, metaspace_used(metaspace) / KB, metaspace_committed(metaspace) / KB,
             (class_limit + metaspace_commit(metaspace->other)) / KB);
    log_line(vm, listing.tags, listing.level, "%s  class space    used %zuK, committed %zuK, reserved %zuK",
             listing.prefix, metaspace->class_space / KB, metaspace_commit(metaspace->class_space) / KB,
             class_limit / KB);
}

void gc_log_exit(Vm *vm) {
    log_line(vm, "gc,heap,exit", LOG_INFO, "Heap");
    log_heap(vm, (Listing){"gc,heap,exit", LOG_INFO, ""});
}

static void log_heap_around(Vm *vm, const char *when) {
    if (!log_is_on(&vm->log, "gc,heap", LOG_DEBUG)) return;
    g_autofree char *prefix = g_strdup_printf("GC(%u) ", number(vm));
    log_line(vm, "gc,heap", LOG_DEBUG, "%sHeap %s GC invocations=%u (full %u):", prefix, when,
             vm->log.invocations, vm->log.full_count);
    log_heap(vm, (Listing){"gc,heap", LOG_DEBUG, prefix});
}

/* ---- Pauses ---- */

void gc_log_begin(Vm *vm, PauseLog *log, const CollectedEvent *pause) {
    if (!log->runs_on) *log = (PauseLog){.before = pause->before, .metaspace_before = vm->metaspace.usage};
    log_line(vm, "gc,start", LOG_INFO, "GC(%u) Pause %s (%s)", number(vm),
             collection_kind_name(pause->collection.kind), collection_cause_name(pause->collection.cause));
    log_heap_around(vm, "before");
    vm->log.invocations += !log->runs_on;
    vm->log.full_count += pause->collection.kind == COLLECTION_FULL;
}

void gc_log_ages(Vm *vm, const size_t bytes_by_age[MAX_AGE + 1]) {
    uint32_t threshold = vm->heap.tenuring_threshold, most = vm->options.heap.max_tenuring_threshold;
    log_line(vm, "gc,age", LOG_DEBUG,
             "GC(%u) Desired survivor size %zu bytes, new threshold %u (max threshold %u)", number(vm),
             heap_desired_survivor_size(&vm->heap, &vm->options.heap), threshold, most);
    log_line(vm, "gc,age", LOG_TRACE, "GC(%u) Age table with threshold %u (max threshold %u)", number(vm),
             threshold, most);
    size_t total = 0;
    for (int age = 1; age <= MAX_AGE; age++) {
        total += bytes_by_age[age];
        if (bytes_by_age[age])
            log_line(vm, "gc,age", LOG_TRACE, "GC(%u) - age %3d: %10zu bytes, %10zu total", number(vm), age,
                     bytes_by_age[age], total);
    }
}

static void end_phase(Vm *vm) {
    Heap *heap = &vm->heap;
    log_line(vm, "gc,phases", LOG_INFO, "GC(%u) %s " DURATION, number(vm), phase_titles[heap->phase],
             MILLISECONDS(time_since(vm, heap->phase_step)));
}

void gc_log_phase(Vm *vm, GcPhase phase) {
    if (phase != GC_PHASE_MARK) end_phase(vm);
    vm->heap.phase = phase;
    vm->heap.phase_step = vm->tracer.step_count;
    log_line(vm, "gc,phases,start", LOG_INFO, "GC(%u) %s", number(vm), phase_titles[phase]);
}

static Usage part_of_metaspace(size_t used) {
    return (Usage){used, metaspace_commit(used)};
}

static Usage all_of_metaspace(const MetaspaceUsage *usage) {
    return (Usage){metaspace_used(usage), metaspace_committed(usage)};
}

static void log_spaces(Vm *vm, const PauseLog *log, const HeapUsage *after) {
    const HeapUsage *before = &log->before;
    const MetaspaceUsage *was = &log->metaspace_before, *is = &vm->metaspace.usage;
    log_line(vm, "gc,heap", LOG_INFO, "GC(%u) DefNew: " CHANGE " Eden: " CHANGE " From: " CHANGE, number(vm),
             KILOBYTES(young_of(before), young_of(after)), KILOBYTES(before->eden, after->eden),
             KILOBYTES(before->from, after->from));
    log_line(vm, "gc,heap", LOG_INFO, "GC(%u) Tenured: " CHANGE, number(vm),
             KILOBYTES(before->old, after->old));
    log_line(vm, "gc,metaspace", LOG_INFO, "GC(%u) Metaspace: " CHANGE " NonClass: " CHANGE " Class: " CHANGE,
             number(vm), KILOBYTES(all_of_metaspace(was), all_of_metaspace(is)),
             KILOBYTES(part_of_metaspace(was->other), part_of_metaspace(is->other)),
             KILOBYTES(part_of_metaspace(was->class_space), part_of_metaspace(is->class_space)));
}

/* If an allocation cannot be served yet, one more collection follows before the threads go on. */
static bool has_last_resort_ahead(const Heap *heap, const Collection *collection) {
    const Space *old = &heap->spaces[SPACE_OLD];
    size_t room = MAX(space_free(&heap->spaces[SPACE_EDEN]), (size_t)(old->limit - old->top));
    return collection->cause == CAUSE_ALLOCATION_FAILURE && collection->reason != FULL_LAST_RESORT &&
           collection->requested > room;
}

/* Green threads are at a safepoint whenever the collector runs, so to reach one takes no time. */
static void log_safepoint(Vm *vm, CollectionCause cause) {
    Log *log = &vm->log;
    const char *operation = cause == CAUSE_SYSTEM_GC ? "GenCollectFull"
                            : cause == CAUSE_METASPACE || cause == CAUSE_METASPACE_LAST_RESORT
                                ? "CollectForMetadataAllocation"
                                : "GenCollectForAllocation";
    int64_t now = world_uptime(vm);
    log_line(vm, "safepoint", LOG_INFO,
             "Safepoint \"%s\", Time since last: %" PRId64 " ns, Reaching safepoint: 0 ns, Cleanup: 0 ns, "
             "At safepoint: %" PRId64 " ns, Total: %" PRId64 " ns",
             operation, now - log->safepoint_time - log->last_safepoint, log->safepoint_time,
             log->safepoint_time);
    log->last_safepoint = now;
    log->safepoint_time = 0;
}

void gc_log_end(Vm *vm, PauseLog *log, const CollectedEvent *pause, bool runs_on) {
    const Collection *collection = &pause->collection;
    int64_t duration = NANOSECONDS_PER_PAUSE + time_since(vm, pause->first_step);
    log->runs_on = runs_on;
    if (collection->kind == COLLECTION_FULL) end_phase(vm);
    if (pause->has_failed) log_line(vm, "gc,promotion", LOG_INFO, "GC(%u) Promotion failed", number(vm));
    vm->world.idle_time += duration;
    vm->heap.pause_time[collection->kind] += duration;
    if (!runs_on) log_spaces(vm, log, &pause->after);
    log_heap_around(vm, "after");
    Usage before = heap_usage_total(&pause->before), after = heap_usage_total(&pause->after);
    Unit unit = unit_of(vm);
    log_line(vm, "gc", LOG_INFO, "GC(%u) Pause %s (%s) %zu%c->%zu%c(%zu%c) " DURATION, number(vm),
             collection_kind_name(collection->kind), collection_cause_name(collection->cause),
             IN_UNIT(before.used, unit), IN_UNIT(after.used, unit), IN_UNIT(after.capacity, unit),
             MILLISECONDS(duration));
    int seconds = (int)(duration / NANOSECONDS_PER_SECOND),
        hundredths = (int)(duration / (NANOSECONDS_PER_SECOND / 100) % 100);
    log_line(vm, "gc,cpu", LOG_INFO, "GC(%u) User=%d.%02ds Sys=0.00s Real=%d.%02ds", number(vm), seconds,
             hundredths, seconds, hundredths);
    vm->log.safepoint_time += duration;
    if (!runs_on && !has_last_resort_ahead(&vm->heap, collection)) log_safepoint(vm, collection->cause);
}
