/* The lines of -Xlog:gc* that tell of Parallel's generations and their sizes. */
#include "vm/gc/parallel/parallel.h"

void parallel_log_warnings(Vm *vm) {
    generations_log_warnings(vm, &parallel_of(&vm->heap)->sizes);
}

void parallel_log_setup(Vm *vm) {
    log_line(vm, "gc,init", LOG_INFO, "Parallel Workers: %u", vm->options.heap.parallel.worker_count);
}

void parallel_log_change(Vm *vm, const HeapUsage *before, const HeapUsage *after) {
    generations_log_change(vm, "PSYoungGen", "ParOldGen", before, after);
}

/* Unlike Serial's, these lines have no blanks between the addresses. */
static void log_space(Vm *vm, const HeapListing *listing, const char *name, const Space *space) {
    const uint8_t *base = vm->heap.base;
    log_line(vm, listing->tags, listing->level,
             "%s  %s space %zuK, %d%% used [" LOG_ADDRESS "," LOG_ADDRESS "," LOG_ADDRESS ")",
             listing->prefix, name, space_capacity(space) / KB,
             (int)((uint64_t)space_used(space) * 100 / space_capacity(space)),
             (uint64_t)(space->bottom - base), (uint64_t)(space->top - base), (uint64_t)(space->end - base));
}

void parallel_log_heap(Vm *vm, const HeapListing *listing) {
    const Heap *heap = &vm->heap;
    const Parallel *parallel = parallel_of(heap);
    const Space *eden = &heap->spaces[SPACE_EDEN], *old = heap->tenured;
    HeapUsage usage = heap_usage(heap);
    gc_log_generation(vm, listing, "PSYoungGen     ", young_usage(&usage), eden->bottom,
                      (size_t)parallel->young_size, parallel->sizes.max_young);
    log_space(vm, listing, "eden", eden);
    log_space(vm, listing, "from", heap->from);
    log_space(vm, listing, "to  ", heap->to);
    gc_log_generation(vm, listing, "ParOldGen      ", usage.by_role[ROLE_OLD], old->bottom,
                      space_capacity(old), parallel->sizes.max_old);
    log_space(vm, listing, "object", old);
}

static void log_cost(Vm *vm, const char *name, const Timing *timing, const char *action) {
    int hundredths = (int)lroundf(timing->cost.mean * WHOLE_SHARE);
    log_line(vm, "gc,ergo", LOG_DEBUG, "GC(%u)     %-22s%4d.%02d\t  (%s)", gc_log_number(vm), name,
             hundredths / 100, hundredths % 100, action);
}

void parallel_log_sizing(Vm *vm, const SizingEvent *sizing, bool is_full) {
    static const char *const goals[] = {[SIZING_PAUSE] = "pause time goal",
                                        [SIZING_THROUGHPUT] = "throughput goal",
                                        [SIZING_FOOTPRINT] = "reduced footprint"};
    const Policy *policy = &parallel_of(&vm->heap)->policy;
    const char *action = sizing->goal == SIZING_THROUGHPUT ? "attempted to grow" : "attempted to shrink";
    if (!is_full) gc_log_threshold(vm, policy->survivor_size, policy->tenuring_threshold);
    if (sizing->goal == SIZING_NONE) return;
    log_line(vm, "gc,ergo", LOG_DEBUG, "GC(%u) UseAdaptiveSizePolicy actions to meet  *** %s ***",
             gc_log_number(vm), goals[sizing->goal]);
    log_line(vm, "gc,ergo", LOG_DEBUG, "GC(%u)                        GC overhead (%%)", gc_log_number(vm));
    log_cost(vm, "Young generation:", &policy->young, action);
    log_cost(vm, "Tenured generation:", &policy->full, is_full ? action : "no change");
}
