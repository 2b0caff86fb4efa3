#include "vm/heap/roots.h"

#include "vm/heap/access.h"

uint32_t roots_add(Vm *vm, Loader *owner, Ref *place, Ref object) {
    Heap *heap = &vm->heap;
    *place = object;
    uint32_t index = heap->free_roots->len
                         ? g_array_index(heap->free_roots, uint32_t, --heap->free_roots->len)
                         : heap->roots->len;
    if (index == heap->roots->len) g_array_set_size(heap->roots, index + 1);
    g_array_index(heap->roots, Root, index) =
        (Root){place, owner && owner->kind == LOADER_CUSTOM ? owner : NULL};
    if (owner && owner->kind == LOADER_CUSTOM) g_ptr_array_add(owner->roots, place);
    vm->heap.root_changes++;
    if (vm->tracer.is_on) trace_root(vm, index);
    return index;
}

void roots_remove(Vm *vm, uint32_t index) {
    g_array_index(vm->heap.roots, Root, index) = (Root){0};
    g_array_append_val(vm->heap.free_roots, index);
    vm->heap.root_changes++;
    if (vm->tracer.is_on) trace_root(vm, index);
}

void roots_remove_unloaded(Vm *vm) {
    Heap *heap = &vm->heap;
    for (uint32_t index = 0; index < heap->roots->len; index++) {
        const Root *root = &g_array_index(heap->roots, Root, index);
        if (root->owner && !root->owner->is_reached) roots_remove(vm, index);
    }
}

void roots_visit_frame(Frame *frame, RefVisitor *visit, void *context) {
    FrameMap map = frame_map(frame);
    for (uint32_t i = 0; i < map.local_count + map.operand_count; i++) {
        if (map.slots[i].type == SLOT_REF) visit(context, &frame_slot(frame, &map, i)->ref);
    }
}

static void visit_own(Vm *vm, bool with_owned, RefVisitor *visit, void *context) {
    for (guint i = 0; i < vm->heap.roots->len; i++) {
        const Root *root = &g_array_index(vm->heap.roots, Root, i);
        if (root->place && (with_owned || !root->owner)) visit(context, root->place);
    }
}

static void visit_thread(Thread *thread, bool with_owned, RefVisitor *visit, void *context) {
    for (Frame *frame = thread->frame; frame->method; frame = frame->caller) {
        roots_visit_frame(frame, visit, context);
        if (!with_owned) visit(context, &frame->method->holder->loader->object);
    }
    roots_visit_held(thread, visit, context);
}

static void visit_roots(Vm *vm, bool with_owned, RefVisitor *visit, void *context) {
    visit_own(vm, with_owned, visit, context);
    for (GList *link = vm->scheduler.threads.head; link; link = link->next)
        visit_thread(link->data, with_owned, visit, context);
}

void roots_visit_own(Vm *vm, RefVisitor *visit, void *context) {
    visit_own(vm, true, visit, context);
}

void roots_visit_thread(Thread *thread, RefVisitor *visit, void *context) {
    visit_thread(thread, true, visit, context);
}

void roots_visit(Vm *vm, RefVisitor *visit, void *context) {
    visit_roots(vm, true, visit, context);
}

void roots_visit_unconditional(Vm *vm, RefVisitor *visit, void *context) {
    visit_roots(vm, false, visit, context);
}

void roots_visit_heap(Vm *vm, RefVisitor *visit, void *context) {
    tlabs_make_walkable(vm);
    for (const Space *space = NULL; (space = heap_next_part(&vm->heap, space))->id != SPACE_RUNTIME;) {
        for (uint8_t *at = space->bottom; at < space->top; at += object_size(vm, (Object *)at))
            object_visit_all(vm, (Object *)at, visit, context);
    }
}
