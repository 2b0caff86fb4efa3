/* The lines of -Xlog:gc*, word for word as JDK 17 writes them, so that tools made for its logs read these. */
#include "vm/gc/shared.h"

#include "vm/flags/ergonomics.h"
#include "vm/runtime/launch.h"

uint32_t gc_log_number(const Vm *vm) {
    return vm->heap.pause_id;
}

typedef struct {
    size_t bytes;
    char letter;
} Unit;

#define IN_UNIT(size, unit) (size_t)(size) / (unit).bytes, (unit).letter

/* HotSpot's totals are in whole megabytes, which would all be 0 in a scale model. */
static Unit unit_of(const Vm *vm) {
    return vm->heap.is_scale_model ? (Unit){KB, 'K'} : (Unit){MB, 'M'};
}

/* ---- The start ---- */

static void warn_of_options(Vm *vm) {
    if (vm->log.unmatched->len)
        log_line(vm, "logging", LOG_WARNING, "No tag set matches selection:%s.", vm->log.unmatched->str);
    if (flags_is_on(vm->flags, "UseStringDeduplication"))
        log_line(vm, "stringdedup", LOG_WARNING,
                 "String Deduplication disabled: not supported by selected GC");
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
    const HeapPlan *plan = &vm->heap.plan;
    g_autofree char *version = launch_vm_version(vm);
    size_t alignment = vm->heap.collector->logged_alignment;
    bool needs_no_shift = heap_plan_total(plan->max) <= 2 * GB;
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
    if (vm->heap.regions.count) log_amount(vm, "Heap Region Size", regions_size(&vm->heap.regions));
    if (alignment && !vm->heap.is_scale_model)
        log_line(vm, "gc,init", LOG_INFO, "Alignments: Space %zuK, Generation %zuK, Heap 2M", alignment / KB,
                 alignment / KB);
    log_amount(vm, "Heap Min Capacity", plan->min_size);
    log_amount(vm, "Heap Initial Capacity", heap_plan_total(plan->initial));
    log_amount(vm, "Heap Max Capacity", heap_plan_total(plan->max));
    log_line(vm, "gc,init", LOG_INFO, "Pre-touch: %s", state_of(vm, "AlwaysPreTouch"));
    if (vm->heap.collector->log_setup) vm->heap.collector->log_setup(vm);
}

void gc_log_start(Vm *vm) {
    warn_of_options(vm);
    if (vm->heap.collector->log_warnings) vm->heap.collector->log_warnings(vm);
    log_line(vm, "gc", LOG_INFO, "Using %s", vm->heap.collector->title);
    if (log_is_on(&vm->log, "gc,init", LOG_INFO)) log_setup(vm);
}

/* ---- Listings of the heap ---- */

/* Addresses count from the base of the heap, which is what a compressed reference does too. */
static uint64_t address_of(const Vm *vm, const uint8_t *pointer) {
    return (uint64_t)(pointer - vm->heap.base);
}

void gc_log_generation(Vm *vm, const HeapListing *listing, const char *name, Usage usage,
                       const uint8_t *bottom, size_t size, size_t max_size) {
    uint64_t start = address_of(vm, bottom);
    log_line(vm, listing->tags, listing->level,
             "%s %s total %zuK, used %zuK [" LOG_ADDRESS ", " LOG_ADDRESS ", " LOG_ADDRESS ")",
             listing->prefix, name, (size_t)usage.capacity / KB, (size_t)usage.used / KB, start, start + size,
             start + max_size);
}

void gc_log_space(Vm *vm, const HeapListing *listing, const char *name, const Space *space) {
    log_line(vm, listing->tags, listing->level,
             "%s  %s space %zuK, %3zu%% used [" LOG_ADDRESS ", " LOG_ADDRESS ", " LOG_ADDRESS ")",
             listing->prefix, name, space_capacity(space) / KB,
             space_occupied(space) * 100 / space_capacity(space), address_of(vm, space->bottom),
             address_of(vm, space->top), address_of(vm, space->end));
}

static void log_heap(Vm *vm, const HeapListing *listing) {
    if (vm->heap.collector->log_heap) vm->heap.collector->log_heap(vm, listing);
    const MetaspaceUsage *metaspace = &vm->metaspace.usage;
    size_t class_limit = metaspace_class_space_limit(&vm->options.heap);
    log_line(vm, listing->tags, listing->level, "%s Metaspace       used %zuK, committed %zuK, reserved %zuK",
             listing->prefix, metaspace_used(metaspace) / KB, metaspace_committed(metaspace) / KB,
             (class_limit + metaspace_commit(metaspace->other)) / KB);
    log_line(vm, listing->tags, listing->level, "%s  class space    used %zuK, committed %zuK, reserved %zuK",
             listing->prefix, metaspace->class_space / KB, metaspace_commit(metaspace->class_space) / KB,
             class_limit / KB);
}

void gc_log_exit(Vm *vm) {
    log_line(vm, "gc,heap,exit", LOG_INFO, "Heap");
    log_heap(vm, &(HeapListing){"gc,heap,exit", LOG_INFO, ""});
}

static void log_heap_around(Vm *vm, const char *when) {
    if (!log_is_on(&vm->log, "gc,heap", LOG_DEBUG)) return;
    g_autofree char *prefix = g_strdup_printf("GC(%u) ", gc_log_number(vm));
    log_line(vm, "gc,heap", LOG_DEBUG, "%sHeap %s GC invocations=%u (full %u):", prefix, when,
             vm->log.invocations, vm->log.full_count);
    log_heap(vm, &(HeapListing){"gc,heap", LOG_DEBUG, prefix});
}

/* ---- Pauses ---- */

static void log_title(Vm *vm, const char *tags, const Collection *collection, const char *rest) {
    if (!log_is_on(&vm->log, tags, LOG_INFO)) return;
    g_autofree char *title = collection_title(collection);
    log_line(vm, tags, LOG_INFO, "GC(%u) Pause %s%s", gc_log_number(vm), title, rest);
}

static void log_summary(Vm *vm, const CollectedEvent *pause, int64_t duration) {
    if (!log_is_on(&vm->log, "gc", LOG_INFO)) return;
    Usage before = heap_usage_total(&pause->before), after = heap_usage_total(&pause->after);
    Unit unit = unit_of(vm);
    g_autofree char *figures =
        g_strdup_printf(" %zu%c->%zu%c(%zu%c) " LOG_DURATION, IN_UNIT(before.used, unit),
                        IN_UNIT(after.used, unit), IN_UNIT(after.capacity, unit), LOG_MILLISECONDS(duration));
    log_title(vm, "gc", &pause->collection, figures);
}

void gc_log_begin(Vm *vm, const Safepoint *safepoint) {
    const CollectedEvent *pause = &safepoint->pause;
    bool lists_outside = vm->heap.collector->lists_heap_outside_pause;
    if (!lists_outside) {
        log_title(vm, "gc,start", &pause->collection, "");
        log_heap_around(vm, "before");
    }
    vm->log.invocations += !safepoint->runs_on;
    vm->log.full_count += pause->collection.kind == COLLECTION_FULL;
    if (lists_outside) {
        log_heap_around(vm, "before");
        log_title(vm, "gc,start", &pause->collection, "");
    }
}

static Usage part_of_metaspace(size_t used) {
    return (Usage){used, metaspace_commit(used)};
}

static Usage all_of_metaspace(const MetaspaceUsage *usage) {
    return (Usage){metaspace_used(usage), metaspace_committed(usage)};
}

static void log_spaces(Vm *vm, const Safepoint *safepoint) {
    const MetaspaceUsage *was = &safepoint->metaspace_before, *is = &vm->metaspace.usage;
    if (vm->heap.collector->log_change)
        vm->heap.collector->log_change(vm, &safepoint->before, &safepoint->pause.after);
    log_line(vm, "gc,metaspace", LOG_INFO,
             "GC(%u) Metaspace: " LOG_CHANGE " NonClass: " LOG_CHANGE " Class: " LOG_CHANGE,
             gc_log_number(vm), LOG_KILOBYTES(all_of_metaspace(was), all_of_metaspace(is)),
             LOG_KILOBYTES(part_of_metaspace(was->other), part_of_metaspace(is->other)),
             LOG_KILOBYTES(part_of_metaspace(was->class_space), part_of_metaspace(is->class_space)));
}

/* Green threads are at a safepoint whenever the collector runs, so to reach one takes no time. */
void gc_log_safepoint(Vm *vm, const Safepoint *safepoint) {
    Log *log = &vm->log;
    CollectionCause cause = safepoint->cause;
    const char *operation = safepoint->operation       ? safepoint->operation
                            : cause == CAUSE_SYSTEM_GC ? "GenCollectFull"
                            : cause == CAUSE_METASPACE || cause == CAUSE_METASPACE_LAST_RESORT
                                ? "CollectForMetadataAllocation"
                                : "GenCollectForAllocation";
    int64_t now = os_uptime(vm);
    log_line(vm, "safepoint", LOG_INFO,
             "Safepoint \"%s\", Time since last: %" PRId64 " ns, Reaching safepoint: 0 ns, Cleanup: 0 ns, "
             "At safepoint: %" PRId64 " ns, Total: %" PRId64 " ns",
             operation, now - log->safepoint_time - log->last_safepoint, log->safepoint_time,
             log->safepoint_time);
    log->last_safepoint = now;
    log->safepoint_time = 0;
}

#define IN_SECONDS(time) \
    (int)((time) / NANOSECONDS_PER_SECOND), (int)((time) / (NANOSECONDS_PER_SECOND / 100) % 100)

void gc_log_end(Vm *vm, const Safepoint *safepoint, PauseSequel sequel) {
    const CollectedEvent *pause = &safepoint->pause;
    const Collection *collection = &pause->collection;
    int64_t duration = (int64_t)pause->duration;
    if (pause->has_failed && collection->kind == COLLECTION_YOUNG)
        log_line(vm, "gc,promotion", LOG_INFO, "GC(%u) Promotion failed", gc_log_number(vm));
    if (sequel != THEN_RUN_ON && collection->kind < COLLECTION_REMARK) log_spaces(vm, safepoint);
    bool lists_outside = vm->heap.collector->lists_heap_outside_pause;
    if (!lists_outside) log_heap_around(vm, "after");
    log_summary(vm, pause, duration);
    int64_t work = duration + gc_time_for(&vm->heap, vm->heap.overlapped_work - safepoint->earlier_overlap);
    log_line(vm, "gc,cpu", LOG_INFO, "GC(%u) User=%d.%02ds Sys=0.00s Real=%d.%02ds", gc_log_number(vm),
             IN_SECONDS(work), IN_SECONDS(duration));
    if (lists_outside) log_heap_around(vm, "after");
    vm->log.safepoint_time += duration;
    if (sequel == THEN_RESUME) gc_log_safepoint(vm, safepoint);
}

/* ---- Ages ---- */

void gc_log_threshold(Vm *vm, size_t desired_size, uint32_t threshold) {
    log_line(vm, "gc,age", LOG_DEBUG,
             "GC(%u) Desired survivor size %zu bytes, new threshold %u (max threshold %u)", gc_log_number(vm),
             desired_size, threshold, vm->options.heap.max_tenuring_threshold);
}

void gc_log_ages(Vm *vm, const size_t bytes_by_age[MAX_AGE + 1], uint32_t threshold) {
    log_line(vm, "gc,age", LOG_TRACE, "GC(%u) Age table with threshold %u (max threshold %u)",
             gc_log_number(vm), threshold, vm->options.heap.max_tenuring_threshold);
    size_t total = 0;
    for (int age = 1; age <= MAX_AGE; age++) {
        total += bytes_by_age[age];
        if (bytes_by_age[age])
            log_line(vm, "gc,age", LOG_TRACE, "GC(%u) - age %3d: %10zu bytes, %10zu total", gc_log_number(vm),
                     age, bytes_by_age[age], total);
    }
}

/* ---- The phases of a full collection ---- */

void full_phase_begin(void *context, GcPhase phase) {
    FullPhases *full = context;
    Vm *vm = full->thread->vm;
    Event step = {EVENT_GC_PHASE, .gc_phase = {.phase = phase, .folded_bytes = full->folded_bytes}};
    if (phase != GC_PHASE_MARK) full_phase_end(full);
    *full = (FullPhases){full->thread, full->titles, phase, .earlier_work = vm->heap.gc_work};
    log_line(vm, "gc,phases,start", LOG_INFO, "GC(%u) %s", gc_log_number(vm), full->titles[phase]);
    step_take(full->thread, &step);
}

void full_phase_end(const FullPhases *full) {
    Vm *vm = full->thread->vm;
    log_line(vm, "gc,phases", LOG_INFO, "GC(%u) %s " LOG_DURATION, gc_log_number(vm),
             full->titles[full->phase], LOG_MILLISECONDS(gc_time_since(vm, full->earlier_work)));
}
