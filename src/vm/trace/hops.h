/* The short way to announce a step, when the instruction before it has only changed a slot: see events/hop.h.
 * Private to interpreter.c, since it is worth inlining. */
#pragma once

#include "vm/trace/describe.h"

/* Where the instruction has put a value, which is above the top operand if nowhere. */
static ALWAYS_INLINE SlotOffset place_written(const Instruction *done, const Instruction *next) {
    if (done->operation == OP_iinc) return done->a;
    return done->has_result || done->operation == DO_MOVE ? done->to : operand_place(next->depth);
}

/* Slots lose their types where paths meet, where a store breaks up a long or a double, and in optimised code
 * after their last use. */
static ALWAYS_INLINE bool do_others_stay(const FlowState *before, const FlowState *now, uint32_t local_count,
                                         uint32_t slot, uint8_t type) {
    bool stay = true;
    for (uint32_t i = 0; i < local_count + MIN(before->depth, now->depth); i++)
        stay &= before->slots[i].type == now->slots[i].type || i - slot <= slot_type_is_wide(type);
    return stay;
}

/* Announces the instruction `next` and gives true, if a hop says all that there is to say. */
static ALWAYS_INLINE bool step_hops(Vm *vm, const Frame *frame, const Instruction *next) {
    Tracer *tracer = &vm->tracer;
    const Instruction *done = tracer->announced;
    if (!done || tracer->step_count >= tracer->hop_deadline || !done->stays_in_frame) return false;

    const Method *method = frame->method;
    const FlowState *now = method->decoded.flow[next->pc];
    SlotOffset place = place_written(done, next);
    uint32_t slot = place_index(method, place);
    uint8_t type = slot < method->local_count + next->depth ? now->slots[slot].type : SLOT_UNSET;
    if ((next->handler != DO_COUNT || place < 0 || method->compiled) &&
        !do_others_stay(method->decoded.flow[done->pc], now, method->local_count, slot, type))
        return false;
    Hop *hop = channel_add_hop(tracer->channel);
    *hop = (Hop){HOP_TAG,     type,           next->pc,
                 next->depth, (uint16_t)slot, told_value(vm, *frame_place(frame, place), type)};
    tracer->announced = next;
    return true;
}
