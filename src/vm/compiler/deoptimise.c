#include "vm/compiler/deoptimise.h"

#include "vm/heap/allocate.h"
#include "vm/interpreter/activation.h"

typedef struct {
    Thread *thread;
    const FrameState *state;
    Handle objects; /* one after another */
    Slot *slots;    /* a copy of the optimised frame's, since the new frames take its place */
} Rebuilding;

static Slot value_of(const Rebuilding *rebuilding, StateValue value) {
    if (value.type == SLOT_UNSET) return (Slot){0};
    return value.is_object ? slot_ref(rebuilding->objects[value.at]) : rebuilding->slots[value.at];
}

/* ---- The objects that were replaced ---- */

static bool allocate_objects(Rebuilding *rebuilding) {
    Thread *thread = rebuilding->thread;
    rebuilding->objects = &thread->handles[thread->handle_count];
    for (uint32_t i = 0; i < rebuilding->state->object_count; i++) {
        const StateObject *object = &rebuilding->state->objects[i];
        Class *class = (Class *)object->class;
        if (!*handle_new(thread, class->element ? array_new(thread, class, (int32_t)object->field_count)
                                                : instance_new(thread, class)))
            return false;
    }
    return true;
}

static void fill_object(const Rebuilding *rebuilding, const StateObject *object, Ref ref) {
    const Class *class = object->class;
    for (uint32_t i = 0; i < object->field_count; i++) {
        const Field *field = object->fields[i];
        object_store(rebuilding->thread->vm, ref,
                     field ? field->offset : array_offset(class->element_size, (int32_t)i),
                     field ? *field->descriptor : class->element, value_of(rebuilding, object->values[i]));
    }
}

/* ---- The frames ---- */

static Slot *copy_slots(Thread *thread) {
    const Frame *frame = thread->frame;
    size_t local_count = frame->method->local_count;
    Slot *slots = scope_keep(thread, g_new(Slot, local_count + frame->ip->depth));
    memcpy(slots, frame->locals, local_count * sizeof *slots);
    memcpy(slots + local_count, frame_operands(frame), frame->ip->depth * sizeof *slots);
    return slots;
}

/* What the optimised code did not have is never read, but the collector must not stumble over it. */
static void fill_slots(const Rebuilding *rebuilding, Slot *slots, const StateValue *values,
                       const FlowSlot *types, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        slots[i] = values[i].type == types[i].type ? value_of(rebuilding, values[i]) : (Slot){0};
}

/* The method's own frame keeps its lock and its caller. This undoes on-stack replacement as well. */
static Frame *shrink_frame(Thread *thread, Method *original) {
    Frame *old = thread->frame;
    bool has_lock = thread->locking_frame == old;
    thread->frame = memmove(old->locals + original->local_count, old, sizeof *old);
    thread->frame->method = original;
    if (has_lock) thread->locking_frame = thread->frame;
    return thread->frame;
}

Frame *frame_push_belatedly(Thread *thread, Method *method, Slot *arguments) {
    Frame *caller = thread->frame, *frame = frame_push(thread, caller, method, arguments, EXIT_ACROSS);
    if (!frame->is_stepped) frame->site = site_of_frame(thread->vm, caller);
    return frame;
}

/* Makes the callers' frames first. Gives the operands that are left for the frames above. They may reach a
 * little into the stack's reserve. */
static const StateValue *rebuild_frame(const Rebuilding *rebuilding, Activation call, Activation *callers,
                                       const StateValue *locals, const Method *callee) {
    Thread *thread = rebuilding->thread;
    Method *method = call.method;
    const StateValue *operands =
        call.scope ? rebuild_frame(rebuilding, *callers, callers + 1, locals + method->local_count, method)
                   : rebuilding->state->operands;
    Frame *frame =
        call.scope ? frame_push_belatedly(thread, method, thread->frame->top) : shrink_frame(thread, method);
    frame->ip = method_instruction_at(method, call.pc);
    uint32_t depth = frame->ip->depth - (callee ? callee->argument_slots : 0);
    frame->top = frame_operands(frame) + depth;
    const FlowSlot *types = method_flow(method)[call.pc]->slots;
    fill_slots(rebuilding, frame->locals, locals, types, method->local_count);
    fill_slots(rebuilding, frame_operands(frame), operands, types + method->local_count, depth);
    return operands + depth;
}

static void rebuild_frames(const Rebuilding *rebuilding) {
    g_autoptr(GArray) calls = g_array_new(false, false, sizeof(Activation));
    const Frame *frame = rebuilding->thread->frame;
    for (Activation call = activation_of(frame); call.frame == frame; call = activation_caller(call))
        g_array_append_val(calls, call);
    Activation *innermost = (Activation *)calls->data;
    rebuild_frame(rebuilding, *innermost, innermost + 1, rebuilding->state->locals, NULL);
}

/* ---- The whole ---- */

static Invalidation reason_of_failure(const Speculation *speculation, Ref receiver) {
    return !receiver                            ? INVALID_NULL
           : speculation->kind == GUARD_PROFILE ? INVALID_OTHER_CLASS
                                                : INVALID_CLASS_LOADED;
}

bool deoptimise(Thread *thread) {
    OPEN_SCOPE(thread);
    Frame *frame = thread->frame;
    const Speculation *speculation = frame->ip->speculation;
    Invalidation reason = reason_of_failure(speculation, frame->top[-1].ref);
    Activation call = activation_of(frame);
    assert(call.method);
    if (reason == INVALID_NULL) call.method->profile.receivers[call.pc] = RECEIVERS_UNPREDICTABLE;
    compiler_invalidate(thread->vm, frame->method, reason);
    DeoptimiseEvent step = {.reason = reason, .object_count = speculation->state->object_count};
    if (frame->is_stepped) step_take(thread, &(Event){EVENT_DEOPTIMISE, .deoptimise = step});

    Rebuilding rebuilding = {.thread = thread, .state = speculation->state};
    if (!allocate_objects(&rebuilding)) return false;
    rebuilding.slots = copy_slots(thread);
    for (uint32_t i = 0; i < rebuilding.state->object_count; i++)
        fill_object(&rebuilding, &rebuilding.state->objects[i], rebuilding.objects[i]);
    rebuild_frames(&rebuilding);
    return true;
}
