#include "vm/threads/held_locks.h"

#include "classfile/bytecode.h"
#include "vm/heap/object.h"
#include "vm/interpreter/activation.h"
#include "vm/runtime/fields.h"
#include "vm/threads/monitor.h"

/* A synchronized block keeps its lock in a local variable, which its handler loads in order to unlock it. */
static Ref lock_of_block(const Frame *frame, const ExceptionHandler *handler) {
    const Code *code = frame->method->member->code;
    if (handler->catch_type || frame->ip->pc < handler->start_pc || frame->ip->pc >= handler->end_pc)
        return 0;
    Bytecode first = bytecode_at(code, handler->handler_pc);
    bool keeps_exception = first.general == OP_astore;
    Bytecode load = keeps_exception ? bytecode_at(code, first.pc + first.length) : first;
    if (keeps_exception && load.index == first.index) return 0;
    bool unlocks =
        load.general == OP_aload && bytecode_at(code, load.pc + load.length).opcode == OP_monitorexit;
    return unlocks ? frame->locals[load.index].ref : 0;
}

/* The handler of an inlined synchronized method counts as part of its call. */
static uint32_t scope_of(const Frame *frame, const ExceptionHandler *handler) {
    const Provenance *provenance = frame->method->compiled ? frame->method->compiled->provenance : NULL;
    if (!provenance) return 0;
    SourceSpot spot = provenance->instructions[handler->handler_pc];
    for (uint32_t i = 1; i < provenance->scope_count; i++)
        if (provenance->scopes[i].call.scope == spot.scope && provenance->scopes[i].call.at == spot.at)
            return i;
    return spot.scope;
}

static void add_if_held(GArray *locks, const Thread *thread, HeldLock lock) {
    if (lock.object && monitor_is_held(thread, lock.object)) g_array_append_val(locks, lock);
}

GArray *held_monitors(const Thread *thread) {
    GArray *locks = g_array_new(false, false, sizeof(HeldLock));
    int32_t depth = 0;
    FOR_EACH_ACTIVATION(call, activation_of(thread->frame)) {
        const Frame *frame = call.frame;
        if (call.method->is_hidden) continue;
        const Code *code = frame->method->member->code;
        for (uint32_t i = 0; frame->ip && i < code->handler_count; i++)
            if (scope_of(frame, &code->handlers[i]) == call.scope)
                add_if_held(locks, thread, (HeldLock){lock_of_block(frame, &code->handlers[i]), depth});
        if (call.scope == 0 && frame->method->access & ACC_SYNCHRONIZED)
            add_if_held(locks, thread, (HeldLock){frame->lock, depth});
        depth++;
    }
    return locks;
}

static const Class *ownable_class(const Vm *vm) {
    return g_hash_table_lookup(vm->metaspace.bootstrap->classes,
                               "java/util/concurrent/locks/AbstractOwnableSynchronizer");
}

static Thread *owner_if_ownable(const Vm *vm, Ref object, const Class *ownable) {
    if (!ownable || !class_extends(class_of(vm, object), ownable)) return NULL;
    Ref owner = field_get(vm, object, "exclusiveOwnerThread").ref;
    return owner ? thread_of(vm, owner) : NULL;
}

Thread *synchronizer_owner(const Vm *vm, Ref object) {
    return owner_if_ownable(vm, object, ownable_class(vm));
}

GArray *held_synchronizers(const Thread *thread) {
    Vm *vm = thread->vm;
    GArray *locks = g_array_new(false, false, sizeof(HeldLock));
    const Class *ownable = ownable_class(vm);
    tlabs_make_walkable(vm);
    for (const Space *space = vm->heap.spaces; space < vm->heap.spaces + SPACE_COUNT; space++)
        for (uint8_t *at = space->bottom; at < space->top; at += object_size(vm, (Object *)at)) {
            HeldLock lock = {object_ref(vm, at), 0};
            if (owner_if_ownable(vm, lock.object, ownable) == thread) g_array_append_val(locks, lock);
        }
    return locks;
}
