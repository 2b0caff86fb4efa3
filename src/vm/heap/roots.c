#include "vm/heap/roots.h"

#include "vm/interpreter/frame.h"
#include "vm/machine.h"

void roots_add(Vm *vm, Ref *place, Ref object) {
    *place = object;
    g_ptr_array_add(vm->heap.roots, place);
    if (vm->tracer.is_on) trace_root(vm, vm->heap.roots->len - 1);
}

void roots_visit_held(Thread *thread, RefVisitor *visit, void *context) {
    visit(context, &thread->object);
    visit(context, &thread->exception);
    for (uint32_t i = 0; i < thread->handle_count; i++) visit(context, &thread->handles[i]);
    for (Frame *frame = thread->locking_frame; frame; frame = frame->next_locking)
        visit(context, &frame->lock);
}

static void visit_frame(Frame *frame, RefVisitor *visit, void *context) {
    FrameMap map = frame_map(frame);
    for (uint32_t i = 0; i < map.local_count + map.operand_count; i++) {
        if (map.slots[i].type == SLOT_REF) visit(context, &frame_slot(frame, &map, i)->ref);
    }
}

void roots_visit(Vm *vm, RefVisitor *visit, void *context) {
    for (guint i = 0; i < vm->heap.roots->len; i++) visit(context, vm->heap.roots->pdata[i]);
    for (GList *link = vm->scheduler.threads.head; link; link = link->next) {
        Thread *thread = link->data;
        for (Frame *frame = thread->frame; frame->method; frame = frame->caller)
            visit_frame(frame, visit, context);
        roots_visit_held(thread, visit, context);
    }
}
