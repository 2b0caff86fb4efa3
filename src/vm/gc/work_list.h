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

/* HotSpot's stacks hold not objects but the places of their references, as tasks. An object is then black
 * once it has none left. This counts them for the viewer, and is NULL if there is none. */
typedef GHashTable OpenTasks;

static inline OpenTasks *open_tasks_new(const Vm *vm) {
    return vm->tracer.is_on ? g_hash_table_new(NULL, NULL) : NULL;
}

/* To push its tasks counts as one more. */
static inline void open_tasks_begin(OpenTasks *open, Object *holder) {
    if (G_UNLIKELY(open)) g_hash_table_insert(open, holder, GINT_TO_POINTER(1));
}

void open_tasks_change(Vm *vm, OpenTasks *open, Object *holder, int change);

static inline void open_tasks_count(Vm *vm, OpenTasks *open, Object *holder, int change) {
    if (G_UNLIKELY(open)) open_tasks_change(vm, open, holder, change);
}

/* Pushed so, they are followed from the first. */
static ALWAYS_INLINE void object_visit_fields_backwards(const Class *class, Object *object, RefVisitor *visit,
                                                        void *context) {
    for (uint32_t i = class->reference_count; i-- > 0;)
        visit(context, (Ref *)((uint8_t *)object + class->reference_offsets[i]));
}
