/* The roots: the references from outside the heap, from which every live object can be reached. */
#pragma once

#include "vm/interpreter/frame.h"

enum { ROOT_PENDING_REFERENCES = 0 };

/* Stores `object` in `place`, and makes that a root. The place must last as long as `owner`, or with NULL as
 * long as the VM. */
uint32_t roots_add(Vm *vm, Loader *owner, Ref *place, Ref object);

/* One without an owner, by the index that roots_add has given. */
void roots_remove(Vm *vm, uint32_t index);

/* Drops the roots of the loaders that are being unloaded. */
void roots_remove_unloaded(Vm *vm);

/* In HotSpot's order, which decides the order of copying: what class loaders hold, then each thread's stack
 * from the top frame down. */
void roots_visit(Vm *vm, RefVisitor *visit, void *context);

/* Its two parts: what the VM holds, and what one thread does. */
void roots_visit_own(Vm *vm, RefVisitor *visit, void *context);
void roots_visit_thread(Thread *thread, RefVisitor *visit, void *context);

/* roots_visit without those that an unloadable loader owns. A frame stands in for its method's loader. */
void roots_visit_unconditional(Vm *vm, RefVisitor *visit, void *context);

void roots_visit_frame(Frame *frame, RefVisitor *visit, void *context);

/* The roots of a thread that are in none of its slots. */
static ALWAYS_INLINE void roots_visit_held(Thread *thread, RefVisitor *visit, void *context) {
    visit(context, &thread->object);
    visit(context, &thread->exception);
    visit(context, &thread->contested);
    visit(context, &thread->scoped_values);
    visit(context, &thread->stop_error);
    for (uint32_t i = 0; i < thread->handle_count; i++) visit(context, &thread->handles[i]);
    for (Frame *frame = thread->locking_frame; frame; frame = frame->next_locking)
        visit(context, &frame->lock);
}

/* To the runtime region alone, every reference in another space is a root too. */
void roots_visit_heap(Vm *vm, RefVisitor *visit, void *context);
