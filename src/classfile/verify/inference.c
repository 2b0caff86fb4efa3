/* Verifying by type inference (JVMS 4.10.2), for old class files. It is the data flow of flow.c again, with
 * types in place of kinds of slot. That has checked the shape of every path already. */
#include "classfile/verify/types.h"

typedef struct {
    Verifier *verifier;
    State **states; /* by pc */
    State **queue;
    size_t queued, queue_capacity;
} Inference;

static uint32_t slot_count(const Verifier *verifier, const State *state) {
    return (uint32_t)verifier->code->max_locals + state->depth;
}

static bool has_same_return_addresses(const Verifier *verifier, const State *state) {
    for (uint32_t i = 0; i < MIN(slot_count(verifier, state), slot_count(verifier, verifier->now)); i++) {
        Type a = state->slots[i], b = verifier->now->slots[i];
        if ((a.kind == TYPE_RETURN_ADDRESS || b.kind == TYPE_RETURN_ADDRESS) && !type_equals(a, b))
            return false;
    }
    return true;
}

static bool merge(Verifier *verifier, State *into) {
    bool has_changed = verifier->now->awaits_constructor && !into->awaits_constructor;
    into->awaits_constructor |= has_changed;
    for (uint32_t i = 0; i < slot_count(verifier, into); i++) {
        Type merged = type_merge(verifier, into->slots[i], verifier->now->slots[i]);
        has_changed |= !type_equals(merged, into->slots[i]);
        into->slots[i] = merged;
    }
    return has_changed;
}

/* In the arena, because asking the hierarchy can end with the VM stopped for good. */
static void enqueue(Inference *inference, State *state) {
    if (inference->queued == inference->queue_capacity) {
        inference->queue_capacity = 2 * inference->queued + 1;
        State **longer = ARENA_NEW(inference->verifier->arena, State *, inference->queue_capacity);
        for (size_t i = 0; i < inference->queued; i++) longer[i] = inference->queue[i];
        inference->queue = longer;
    }
    state->is_queued = true;
    inference->queue[inference->queued++] = state;
}

static void flow_to(Inference *inference, uint32_t pc) {
    Verifier *verifier = inference->verifier;
    if (!verifier_spend(verifier, slot_count(verifier, verifier->now)) || verifier->has_failed) return;
    State *state = inference->states[pc];
    while (state && !has_same_return_addresses(verifier, state)) state = state->alternative;
    if (state) {
        if (merge(verifier, state) && !state->is_queued) enqueue(inference, state);
    } else if ((state = state_copy(verifier, verifier->now))) {
        state->pc = (uint16_t)pc;
        state->alternative = inference->states[pc];
        enqueue(inference, inference->states[pc] = state);
    }
}

static void step(Inference *inference, State *state) {
    Verifier *verifier = inference->verifier;
    const Code *code = verifier->code;
    Bytecode instruction = bytecode_at(code, state->pc);
    verifier->pc = state->pc;
    state->is_queued = false;
    verifier_spend(verifier, code->handler_count);
    for (uint32_t i = 0; i < code->handler_count && !verifier->has_failed; i++) {
        if (!handler_covers(&code->handlers[i], state->pc)) continue;
        verify_enter_handler(verifier, state, &code->handlers[i]);
        flow_to(inference, code->handlers[i].handler_pc);
    }
    memcpy(verifier->now, state, verifier->state_size);
    verify_instruction(verifier, &instruction);
    for (uint32_t i = 0; i < bytecode_target_count(&instruction); i++)
        flow_to(inference, (uint32_t)bytecode_target(&instruction, i));
    if (instruction.general == OP_ret && !verifier->has_failed)
        flow_to(inference, verifier->now->slots[instruction.index].pc);
    if (bytecode_falls_through(&instruction)) flow_to(inference, instruction.pc + instruction.length);
}

void verify_by_inference(Verifier *verifier) {
    Inference inference = {verifier,
                           .states = ARENA_NEW(verifier->arena, State *, verifier->code->bytes.size)};
    flow_to(&inference, 0);
    while (inference.queued > 0 && !verifier->has_failed)
        step(&inference, inference.queue[--inference.queued]);
}
