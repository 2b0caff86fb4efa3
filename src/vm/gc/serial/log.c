/* The lines of -Xlog:gc* that tell of Serial's generations and phases. */
#include "vm/gc/serial/serial.h"

void serial_log_heap(Vm *vm, const HeapListing *listing) {
    const Heap *heap = &vm->heap;
    const Space *eden = &heap->spaces[SPACE_EDEN], *old = &heap->spaces[SPACE_OLD];
    HeapUsage usage = heap_usage(heap);
    gc_log_generation(vm, listing, "def new generation  ", young_usage(&usage), eden->bottom,
                      space_offset(eden, heap->spaces[SPACE_S1].end), serial_of(heap)->sizes.max_young);
    gc_log_space(vm, listing, "eden", eden);
    gc_log_space(vm, listing, "from", heap->from);
    gc_log_space(vm, listing, "to  ", heap->to);
    gc_log_generation(vm, listing, "tenured generation  ", usage.by_role[ROLE_OLD], old->bottom,
                      space_capacity(old), serial_of(heap)->sizes.max_old);
    gc_log_space(vm, listing, " the", old);
}

void serial_log_warnings(Vm *vm) {
    generations_log_warnings(vm, &serial_of(&vm->heap)->sizes);
}

void serial_log_change(Vm *vm, const HeapUsage *before, const HeapUsage *after) {
    generations_log_change(vm, "DefNew", "Tenured", before, after);
}
