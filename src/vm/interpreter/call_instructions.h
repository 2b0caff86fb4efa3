/* The instructions that push and pop frames. Private to interpreter.c. */
#pragma once

#include "vm/interpreter/object_instructions.h"
#include "vm/loading/dispatch.h"
#include "vm/natives/natives.h"

/* Gives a call's result to the frame that waited for it. */
static ALWAYS_INLINE Outcome resume(Registers *r, Slot result, int slots) {
    return replace(r, 0, result, slots);
}

static ALWAYS_INLINE Outcome invoke_slowly(Registers *r, Method *method, Slot *arguments) {
    Thread *thread = r->thread;
    save(r);
    if (!frame_enter(thread, method, arguments, false)) return THROWN;
    if (thread->frame->ip) {
        restore(r);
        return GO_ON;
    }
    int slots = thread->frame->method->result_slots;
    Slot result;
    if (!natives_run(thread, &result)) return THROWN;
    restore(r);
    return resume(r, result, slots);
}

static ALWAYS_INLINE Outcome invoke(Registers *r, Method *method, Slot *arguments) {
    Frame *caller = r->frame;
    bool is_plain = method->plain_start && method->modes[caller->mode] == caller->mode &&
                    frame_fits(r->thread, method, arguments);
    if (G_UNLIKELY(!is_plain)) return invoke_slowly(r, method, arguments);
    caller->ip = r->ip;
    caller->top = arguments;
    r->frame = frame_push(r->thread, caller, method, arguments, true);
    r->locals = arguments;
    r->top = frame_operands(r->frame);
    return jump(r, method->plain_start);
}

static ALWAYS_INLINE Slot *call_arguments(const Registers *r) {
    return r->top - r->ip->operand;
}

static ALWAYS_INLINE Outcome invoke_fixed(Registers *r) {
    Slot *arguments = call_arguments(r);
    return G_LIKELY(arguments->ref) ? invoke(r, r->ip->method, arguments) : null_pointer(r);
}

static ALWAYS_INLINE Outcome invoke_virtual(Registers *r) {
    Slot *arguments = call_arguments(r);
    if (G_UNLIKELY(!arguments->ref)) return null_pointer(r);
    return invoke(r, class_of(r->vm, arguments->ref)->vtable[r->ip->method->vtable_index], arguments);
}

static ALWAYS_INLINE Outcome invoke_interface(Registers *r) {
    Slot *arguments = call_arguments(r);
    if (G_UNLIKELY(!arguments->ref)) return null_pointer(r);
    const Class *receiver = class_of(r->vm, arguments->ref);
    Method *resolved = r->ip->method;
    const Itable *itable = class_itable(receiver, resolved->holder);
    Method *method = itable && itable->methods ? itable->methods[resolved->index] : NULL;
    if (G_UNLIKELY(!method)) {
        save(r);
        method = dispatch_select(r->thread, receiver, resolved);
        if (!method) return THROWN;
    }
    return invoke(r, method, arguments);
}

static ALWAYS_INLINE Outcome invoke_linked(Registers *r) {
    Slot *arguments = call_arguments(r);
    if (r->ip->type == 'L' && !arguments->ref) return null_pointer(r);
    *r->top = slot_ref(r->ip->call_site->appendix);
    return invoke(r, r->ip->call_site->target, arguments);
}

static ALWAYS_INLINE Outcome leave_slowly(Registers *r, Slot result, int slots) {
    save(r);
    bool is_entry = r->frame->is_entry, has_unlocked = frame_leave(r->thread);
    if (is_entry) {
        *r->thread->frame->top = result;
        return RETURNED;
    }
    if (!has_unlocked) return THROWN;
    restore(r);
    return resume(r, result, slots);
}

static ALWAYS_INLINE Outcome leave(Registers *r, Slot result, int slots) {
    if (G_UNLIKELY(!r->frame->is_plain)) return leave_slowly(r, result, slots);
    r->top = r->locals;
    r->frame = frame_pop(r->thread, r->frame);
    r->ip = r->frame->ip;
    r->locals = r->frame->locals;
    return resume(r, result, slots);
}
