#include "model/debugger/origin.h"

#include "model/heap/graph.h"

static Value slot_value(const Model *model, Spot spot) {
    const ModelThread *thread = model_thread(model, spot.thread);
    if (!thread || spot.place.depth >= thread->depth) return (Value){0};
    const ModelFrame *frame = &thread->frames[spot.place.depth];
    return (spot.place.kind == LOCATION_LOCAL ? model_local : model_operand)(frame, spot.place.index);
}

const ModelObject *spot_holder(const Model *model, Spot spot) {
    const ModelClass *class = model_class(model, spot.place.class_id);
    return model_object(model, class ? class->mirror : spot.place.object);
}

Value spot_value(const Model *model, Spot spot) {
    if (spot.place.kind == LOCATION_LOCAL || spot.place.kind == LOCATION_OPERAND)
        return slot_value(model, spot);
    const ModelObject *object = spot_holder(model, spot);
    if (object && spot.place.kind == LOCATION_ELEMENT)
        return model_element(object, (int32_t)spot.place.index);
    const ModelField *field = object ? field_at(model, object, spot.place.index) : NULL;
    return field ? model_field(object, field) : (Value){0};
}

/* ---- Steps ---- */

/* The highest stepped frame, if the step is one that the thread takes in its code; otherwise NULL. */
static const ModelFrame *acting_frame(const Model *model, ThreadId thread) {
    EventType type = model->current.type;
    bool is_in_code = type == EVENT_INSTRUCTION || type == EVENT_CALL || type == EVENT_UNWIND;
    return is_in_code && model->current.step.thread == thread ? model_current_frame(model) : NULL;
}

bool step_is_of_frame(const Model *model, ThreadId thread, uint32_t depth) {
    const ModelFrame *frame = acting_frame(model, thread);
    return frame && frame->depth == depth && model->current.type != EVENT_UNWIND;
}

bool stores_into(const Bytecode *instruction, uint32_t slot) {
    return (opcode_is_store(instruction->general) || instruction->opcode == OP_iinc) &&
           instruction->index == slot;
}

bool code_stores_local(const Code *code, uint32_t slot) {
    Bytecode instruction;
    for (uint32_t pc = 0; bytecode_read(code, pc, &instruction); pc += instruction.length)
        if (stores_into(&instruction, slot)) return true;
    return false;
}

bool step_stores_local(const Model *model, Spot local) {
    if (model->current.type != EVENT_INSTRUCTION || !step_is_of_frame(model, local.thread, local.place.depth))
        return false;
    Bytecode instruction = model_frame_instruction(model_current_frame(model));
    return stores_into(&instruction, local.place.index);
}

bool step_lies_outside_frame(const Model *model, Spot slot) {
    const ModelFrame *frame = acting_frame(model, slot.thread);
    if (!frame || frame->depth != slot.place.depth) return frame && frame->depth < slot.place.depth;
    if (model->current.type == EVENT_UNWIND) return model->current.unwind.handler < 0;
    return model->current.type == EVENT_INSTRUCTION &&
           opcode_is_return(model_frame_instruction(frame).opcode);
}

/* A cast, and a shuffle such as "a>aa", leave some slots as they are. */
static bool instruction_pushes(const ModelFrame *frame, uint32_t wanted) {
    Bytecode instruction = model_frame_instruction(frame);
    g_autofree char *effect = bytecode_stack_effect(frame->method->owner->file, &instruction);
    uint32_t slot = frame->operand_count;
    const char *letter = effect;
    for (; *letter != '>'; letter++) slot -= (uint32_t)descriptor_slots(*letter);
    for (uint32_t base = slot; *++letter; slot += (uint32_t)descriptor_slots(*letter))
        if (slot == wanted) return instruction.opcode != OP_checkcast && *letter != (char)('a' + slot - base);
    return false;
}

/* A frame that waits for a call has given up the arguments, so the result will lie on top. */
static bool awaits_result_in(const ModelFrame *caller, uint32_t slot) {
    return caller->operand_count == slot && opcode_is_invoke(model_frame_instruction(caller).opcode);
}

bool step_pushes_operand(const Model *model, Spot operand) {
    const ModelFrame *frame = acting_frame(model, operand.thread);
    uint32_t depth = operand.place.depth, slot = operand.place.index;
    if (frame && frame->depth == depth + 1 && model->current.type == EVENT_INSTRUCTION) {
        Opcode opcode = model_frame_instruction(frame).opcode;
        return opcode_is_return(opcode) && opcode != OP_return && frame[-1].is_stepped &&
               awaits_result_in(frame - 1, slot);
    }
    if (!frame || frame->depth != depth) return false;
    if (model->current.type == EVENT_UNWIND) return model->current.unwind.handler >= 0 && slot == 0;
    return model->current.type == EVENT_CALL ? awaits_result_in(frame, slot)
                                             : instruction_pushes(frame, slot);
}
