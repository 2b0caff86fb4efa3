/* The instructions that push and pop frames. Private to interpreter.c.
 *
 * Each ends a run, and finds nothing deferred. So the frame is as the bytecode says even in the fused form,
 * and may wait there while others look at it. */
#pragma once

#include "vm/interpreter/object_instructions.h"
#include "vm/interpreter/slow_path.h"
#include "vm/natives/native_call.h"

/* The arguments are at the frame's top. */
static ALWAYS_INLINE Handler leave_to_slow_path(Registers *r, Method *method) {
    r->frame->callee = method;
    return DO_INVOKE_SLOWLY;
}

static ALWAYS_INLINE Handler invoke_slowly(Registers *r) {
    settle(r);
    return slow_path_call(r->thread, r->frame->callee, r->frame->top) ? resume(r) : DO_UNWIND;
}

/* Into another mode, in which instructions count differently. A call that is folded is one step. */
static ALWAYS_INLINE Handler invoke_across(Registers *r, Method *method, Slot *arguments) {
    bool is_step = r->frame->is_stepped;
    settle(r);
    if (is_step && (r->ip->site == NO_SITE || !step_passes(&r->vm->tracer)))
        return leave_to_slow_path(r, method);
    r->frame = frame_push(r->thread, r->frame, method, arguments, EXIT_ACROSS);
    if (is_step) r->frame->site = r->ip->site;
    refuel(r);
    return go_to(r, method->plain_start);
}

static ALWAYS_INLINE Handler invoke(Registers *r, Method *method, Slot *arguments) {
    Frame *caller = r->frame;
    caller->ip = r->ip;
    caller->top = arguments;
    if (G_UNLIKELY(!method->plain_start)) {
        if (!method->replacement || !method->replacement->plain_start) return leave_to_slow_path(r, method);
        method = method->replacement;
    }
    if (G_UNLIKELY(!frame_fits(r->thread, method, arguments))) return leave_to_slow_path(r, method);
    if (G_UNLIKELY(method->modes[caller->mode] != caller->mode)) return invoke_across(r, method, arguments);
    r->frame = frame_push(r->thread, caller, method, arguments, EXIT_PLAIN);
    return go_to(r, method->plain_start);
}

/* Such as Math.sqrt, which gets a frame only if the viewer is to see it. */
static ALWAYS_INLINE Handler invoke_computation(Registers *r, Method *method, Slot *arguments) {
    settle(r);
    if (!frame_fits(r->thread, method, arguments) || (r->frame->is_stepped && !step_passes(&r->vm->tracer)))
        return invoke(r, method, arguments);
    NativeCall call = {.args = arguments};
    method->native(&call);
    *arguments = call.result;
    refuel(r);
    return go_to(r, r->ip + 1);
}

static ALWAYS_INLINE Handler invoke_static(Registers *r, Method *method, Slot *arguments) {
    return G_UNLIKELY(method->only_computes) ? invoke_computation(r, method, arguments)
                                             : invoke(r, method, arguments);
}

static ALWAYS_INLINE Handler invoke_virtual(Registers *r, Slot *arguments) {
    if (G_UNLIKELY(!arguments->ref)) return DO_STUCK;
    return invoke(r, class_of(r->vm, arguments->ref)->vtable[r->ip->method->vtable_index], arguments);
}

static ALWAYS_INLINE Handler invoke_interface(Registers *r, Slot *arguments) {
    if (G_UNLIKELY(!arguments->ref)) return DO_STUCK;
    const Method *resolved = r->ip->method;
    const Itable *itable = class_itable(class_of(r->vm, arguments->ref), resolved->holder);
    Method *method = G_LIKELY(itable && itable->methods) ? itable->methods[resolved->index] : NULL;
    return G_LIKELY(method) ? invoke(r, method, arguments) : DO_STUCK;
}

static ALWAYS_INLINE Handler invoke_call_site(Registers *r, Slot *arguments) {
    arguments[r->ip->operand] = slot_ref(r->ip->call_site->appendix);
    return invoke(r, r->ip->call_site->target, arguments);
}

/* The result takes the place of the arguments. That may be where the Frame itself lies. */
static ALWAYS_INLINE Handler leave(Registers *r, Slot result) {
    Frame *frame = r->frame;
    if (G_LIKELY(frame->exit == EXIT_PLAIN)) {
        r->frame = frame_pop(r->thread, frame);
    } else if (frame->exit == EXIT_ACROSS ||
               (frame->exit == EXIT_LOCKED && frame_unlock_quietly(r->thread, frame))) {
        settle(r);
        r->frame = frame_pop(r->thread, frame);
        refuel(r);
    } else {
        return DO_STUCK;
    }
    *frame->locals = result;
    return go_to(r, r->frame->ip + 1);
}
