/* The instructions that push and pop frames. Private to interpreter.c.
 *
 * Each ends a run, and finds nothing deferred. So the frame is as the bytecode says even in the fused form,
 * and may wait there while others look at it. */
#pragma once

#include "vm/interpreter/object_instructions.h"
#include "vm/interpreter/slow_path.h"
#include "vm/natives/native_call.h"

/* The arguments are at the frame's top. */
static ALWAYS_INLINE Handler invoke_slowly(Registers *r) {
    settle(r);
    return slow_path_call(r->thread, r->frame->callee, r->frame->top) ? resume(r) : DO_UNWIND;
}

/* Into another mode, in which instructions count differently. A call that is folded is one step. */
static ALWAYS_INLINE bool push_across(Registers *r, Method *method, Slot *arguments) {
    bool is_step = r->frame->is_stepped;
    settle(r);
    if (is_step && (r->ip->site == NO_SITE || !step_passes(&r->vm->tracer))) return false;
    r->frame = frame_push(r->thread, r->frame, method, arguments, EXIT_ACROSS);
    if (is_step) r->frame->site = r->ip->site;
    refuel(r);
    return true;
}

/* False if it takes more than that. */
static ALWAYS_INLINE bool push(Registers *r, Method *method, Slot *arguments) {
    Frame *caller = r->frame;
    if (G_UNLIKELY(!frame_fits(r->thread, method, arguments))) return false;
    if (G_UNLIKELY(method->modes[caller->mode] != caller->mode)) return push_across(r, method, arguments);
    r->frame = frame_push(r->thread, caller, method, arguments, EXIT_PLAIN);
    return true;
}

static ALWAYS_INLINE Handler invoke(Registers *r, Method *method, Slot *arguments) {
    r->frame->ip = r->ip;
    r->frame->top = arguments;
    if (G_LIKELY(method->plain_start && push(r, method, arguments))) return go_to(r, method->plain_start);
    r->frame->callee = method;
    return method->profile.start ? DO_INVOKE_WATCHED : DO_INVOKE_SLOWLY;
}

/* Whether one more can be added to a method's count with nothing else to do. */
static ALWAYS_INLINE bool counts_quietly(const Registers *r, const Method *method, uint32_t count) {
    return count < r->vm->options.compiler.threshold &&
           !(r->vm->tracer.is_on && method->modes[MODE_STEPPED] == MODE_STEPPED);
}

/* In mixed mode, a method counts its calls until it has been replaced. Housekeeping takes no part in either.
 */
static ALWAYS_INLINE Handler invoke_watched(Registers *r, Method *method, Slot *arguments) {
    InvocationCounts *counts = &method->profile.counts;
    bool is_counted = method->modes[r->frame->mode] != MODE_HOUSEKEEPING;
    Instruction *start = method->profile.start;
    if (is_counted && method->replacement) {
        method = method->replacement;
        start = method->plain_start;
        is_counted = false;
    }
    bool is_quiet =
        !is_counted || (counts->calls > 0 && counts_quietly(r, method, counts->calls + counts->loops));
    if (!is_quiet || !push(r, method, arguments)) return DO_INVOKE_SLOWLY;
    counts->calls += is_counted;
    return go_to(r, start);
}

/* What the optimiser bases its guesses on. */
static ALWAYS_INLINE void note_receiver(const Registers *r, Ref receiver) {
    Method *caller = r->frame->method;
    if (G_LIKELY(!r->vm->compiler.is_on) || r->frame->mode == MODE_HOUSEKEEPING || caller->compiled) return;
    ClassId *seen =
        (caller->profile.receivers ? caller->profile.receivers : compiler_start_profile(caller)) + r->ip->pc;
    ClassId id = object_at(r->vm, receiver)->class_id;
    if (*seen != id && *seen < RECEIVERS_UNPREDICTABLE)
        *seen = *seen == RECEIVERS_NONE ? id : RECEIVERS_SEVERAL;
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
    note_receiver(r, arguments->ref);
    return invoke(r, class_of(r->vm, arguments->ref)->vtable[r->ip->method->vtable_index], arguments);
}

static ALWAYS_INLINE Handler invoke_interface(Registers *r, Slot *arguments) {
    if (G_UNLIKELY(!arguments->ref)) return DO_STUCK;
    note_receiver(r, arguments->ref);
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

/* Nearly always it is a boolean. */
static ALWAYS_INLINE Handler leave_narrowly(Registers *r, Slot result) {
    char type = r->frame->method->result_type;
    return leave(r, G_LIKELY(type == 'Z') ? slot_narrow(result, 'Z') : slot_narrow(result, type));
}
