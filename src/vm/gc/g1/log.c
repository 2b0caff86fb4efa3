/* The lines of -Xlog:gc* that tell of G1's regions, phases and cycles. */
#include "vm/gc/g1/g1.h"

void g1_log_warnings(Vm *vm) {
    const HeapOptions *options = &vm->options.heap;
    if (options->g1.has_new_ratio && (options->young_size || options->max_young_size))
        log_line(vm, "gc,ergo", LOG_WARNING, "-XX:NewSize and -XX:MaxNewSize override -XX:NewRatio");
}

void g1_log_setup(Vm *vm) {
    log_line(vm, "gc,init", LOG_INFO, "Parallel Workers: 1");
    log_line(vm, "gc,init", LOG_INFO, "Concurrent Workers: 1");
    log_line(vm, "gc,init", LOG_INFO, "Concurrent Refinement Workers: 0");
    log_line(vm, "gc,init", LOG_INFO, "Periodic GC: Disabled");
}

void g1_log_workers(Vm *vm, const char *task) {
    uint32_t id = vm->tracer.is_in_pause ? gc_log_number(vm) : vm->heap.cycle.id;
    log_line(vm, "gc,task", LOG_INFO, "GC(%u) Using 1 workers of 1 for %s", id, task);
}

void g1_log_evacuation_part(Vm *vm, const char *title, int64_t time) {
    int64_t hundredths = time / (NANOSECONDS_PER_MILLISECOND / 100);
    log_line(vm, "gc,phases", LOG_INFO, "GC(%u)   %s: %" PRId64 ".%02dms", gc_log_number(vm), title,
             hundredths / 100, (int)(hundredths % 100));
}

void g1_log_evacuation_end(Vm *vm, int64_t last_time, bool has_failed) {
    const Policy *policy = &g1_of(&vm->heap)->policy;
    g1_log_evacuation_part(vm, "Post Evacuate Collection Set", last_time);
    g1_log_evacuation_part(vm, "Other", COST_OF_PAUSE);
    gc_log_ages(vm, policy->bytes_by_age, policy->tenuring_threshold);
    if (has_failed) log_line(vm, "gc", LOG_INFO, "GC(%u) To-space exhausted", gc_log_number(vm));
}

void g1_log_change(Vm *vm, G_GNUC_UNUSED const HeapUsage *before, G_GNUC_UNUSED const HeapUsage *after) {
    const G1 *g1 = g1_of(&vm->heap);
    const uint32_t *was = g1->counts_before, *is = g1->counts;
    uint32_t id = gc_log_number(vm);
    log_line(vm, "gc,heap", LOG_INFO, "GC(%u) Eden regions: %u->%u(%u)", id, was[REGION_EDEN],
             is[REGION_EDEN], g1->policy.young_target - is[REGION_SURVIVOR]);
    log_line(vm, "gc,heap", LOG_INFO, "GC(%u) Survivor regions: %u->%u(%u)", id, was[REGION_SURVIVOR],
             is[REGION_SURVIVOR], g1->survivor_limit);
    log_line(vm, "gc,heap", LOG_INFO, "GC(%u) Old regions: %u->%u", id, was[REGION_OLD], is[REGION_OLD]);
    log_line(vm, "gc,heap", LOG_INFO, "GC(%u) Archive regions: 0->0", id);
    log_line(vm, "gc,heap", LOG_INFO, "GC(%u) Humongous regions: %u->%u", id,
             was[REGION_HUMONGOUS] + was[REGION_CONTINUED], is[REGION_HUMONGOUS] + is[REGION_CONTINUED]);
}

void g1_log_heap(Vm *vm, const HeapListing *listing) {
    const Heap *heap = &vm->heap;
    const G1 *g1 = g1_of(heap);
    uint64_t start = (uint64_t)(heap->regions.bottom - heap->base);
    uint32_t survivors = g1->counts[REGION_SURVIVOR], young = survivors + g1->counts[REGION_EDEN];
    log_line(vm, listing->tags, listing->level,
             "%s %-20s total %zuK, used %zuK [" LOG_ADDRESS ", " LOG_ADDRESS ")", listing->prefix,
             "garbage-first heap", heap_capacity(heap) / KB, heap_used(heap) / KB, start,
             start + heap_max_capacity(heap));
    bool is_tiny = g1->region_size < KB;
    log_line(vm, listing->tags, listing->level, "%s  region size %zu%c, %u young (%zuK), %u survivors (%zuK)",
             listing->prefix, g1->region_size / (is_tiny ? 1 : KB), is_tiny ? 'B' : 'K', young,
             young * g1->region_size / KB, survivors, survivors * g1->region_size / KB);
}

void g1_log_concurrent(Vm *vm, const char *tags, const char *title, int64_t duration) {
    if (duration < 0)
        log_line(vm, tags, LOG_INFO, "GC(%u) Concurrent %s", vm->heap.cycle.id, title);
    else
        log_line(vm, tags, LOG_INFO, "GC(%u) Concurrent %s " LOG_DURATION, vm->heap.cycle.id, title,
                 LOG_MILLISECONDS(duration));
}

void g1_log_cycle_start(Vm *vm) {
    Heap *heap = &vm->heap;
    g1_of(heap)->cycle_start = os_uptime(vm);
    if (heap->cycle.is_running) {
        g1_log_concurrent(vm, "gc", "Mark Cycle", -1);
        return;
    }
    heap->cycle.id = heap->next_id++;
    g1_log_concurrent(vm, "gc", "Undo Cycle", -1);
    g1_log_concurrent(vm, "gc", "Undo Cycle", 0);
}
