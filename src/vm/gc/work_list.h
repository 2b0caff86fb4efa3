/* What a pause tells the viewer of its work list, so that objects can be shown white, grey and black. */
#pragma once

#include "events/events.h"
#include "vm/heap/object.h"

/* Before the first object is reached. */
void work_list_begin(Vm *vm, WorkOrder order);

void work_list_tell_scanned(Vm *vm, const Object *object);

/* After all references of an object that has been marked or copied have been followed. */
static inline void work_list_note_scanned(Vm *vm, const Object *object) {
    if (G_UNLIKELY(vm->tracer.is_on)) work_list_tell_scanned(vm, object);
}
