#include "vm/heap/gc_log.h"

#include "vm/machine.h"

static const char *const causes[] = {
    [CAUSE_ALLOCATION_FAILURE] = "Allocation Failure",
    [CAUSE_SYSTEM_GC] = "System.gc()",
    [CAUSE_STRESS] = "GC stress",
};

void gc_log_start(Vm *vm) {
    if (vm->options.log_gc) world_log(vm, "gc", "Using Serial");
}

void gc_log_pause(Vm *vm, const CollectedEvent *pause) {
    if (!vm->options.log_gc) return;
    const Collection *collection = &pause->collection;
    /* Clocks are virtual, so that every run is the same: a pause lasts a nanosecond for each byte it keeps.
     */
    unsigned microseconds = (unsigned)(pause->used_after / 1000);
    world_log(vm, "gc", "GC(%u) Pause %s (%s) %zuM->%zuM(%zuM) %u.%03ums", collection->number,
              collection->kind == COLLECTION_YOUNG ? "Young" : "Full", causes[collection->cause],
              (size_t)pause->used_before / MB, (size_t)pause->used_after / MB, (size_t)pause->capacity / MB,
              microseconds / 1000, microseconds % 1000);
}
