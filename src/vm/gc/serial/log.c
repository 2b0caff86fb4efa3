/* The lines of -Xlog:gc* that tell of Serial's generations and phases. */
#include "vm/gc/serial/serial.h"

void serial_log_warnings(Vm *vm) {
    const GenerationSizes *sizes = &serial_of(&vm->heap)->sizes;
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

static Usage young_of(const HeapUsage *usage) {
    return (Usage){usage->by_role[ROLE_EDEN].used + usage->by_role[ROLE_SURVIVOR].used,
                   usage->by_role[ROLE_EDEN].capacity + usage->by_role[ROLE_SURVIVOR].capacity};
}

void serial_log_heap(Vm *vm, const HeapListing *listing) {
    const Heap *heap = &vm->heap;
    const Space *eden = &heap->spaces[SPACE_EDEN], *old = &heap->spaces[SPACE_OLD];
    HeapUsage usage = heap_usage(heap);
    gc_log_generation(vm, listing, "def new generation", young_of(&usage), eden->bottom,
                      space_offset(eden, heap->spaces[SPACE_S1].end), serial_of(heap)->sizes.max_young);
    gc_log_space(vm, listing, "eden", eden);
    gc_log_space(vm, listing, "from", heap->from);
    gc_log_space(vm, listing, "to  ", heap->to);
    gc_log_generation(vm, listing, "tenured generation", usage.by_role[ROLE_OLD], old->bottom,
                      space_capacity(old), serial_of(heap)->sizes.max_old);
    gc_log_space(vm, listing, " the", old);
}

void serial_log_change(Vm *vm, const HeapUsage *before, const HeapUsage *after) {
    log_line(vm, "gc,heap", LOG_INFO, "GC(%u) DefNew: " LOG_CHANGE " Eden: " LOG_CHANGE " From: " LOG_CHANGE,
             gc_log_number(vm), LOG_KILOBYTES(young_of(before), young_of(after)),
             LOG_KILOBYTES(before->by_role[ROLE_EDEN], after->by_role[ROLE_EDEN]),
             LOG_KILOBYTES(before->by_role[ROLE_SURVIVOR], after->by_role[ROLE_SURVIVOR]));
    log_line(vm, "gc,heap", LOG_INFO, "GC(%u) Tenured: " LOG_CHANGE, gc_log_number(vm),
             LOG_KILOBYTES(before->by_role[ROLE_OLD], after->by_role[ROLE_OLD]));
}
