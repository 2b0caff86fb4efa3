#include "model/heap/variables.h"

enum { FRAMES_AT_EACH_END = 100 };

static void add_statics(const Model *model, const ModelClass *class, GArray *held) {
    for (uint32_t i = 0; i < class->statics->len; i++) {
        const ModelField *field = class->statics->pdata[i];
        HeldReference reference = {.target = value_object(model_static(model, field)),
                                   .name = field->name,
                                   .place = location_of_field(0, field)};
        if (reference.target && !(field->access & ACC_SYNTHETIC)) g_array_append_val(held, reference);
    }
}

/* Whether a load of the slot lies ahead, or in a loop that has yet to end. */
static bool is_read_again(const Code *code, uint32_t slot, uint32_t from) {
    int64_t last_load = -1;
    Bytecode instruction;
    for (uint32_t pc = 0; bytecode_read(code, pc, &instruction); pc += instruction.length) {
        if (instruction.general == OP_aload && instruction.index == slot) last_load = pc;
        if (pc >= from &&
            (last_load == pc || (instruction.general == OP_goto && instruction.target <= last_load)))
            return true;
    }
    return false;
}

/* A slot keeps its value when its variable's scope ends, or the compiler is done with it. Without a table of
 * variables there is no telling. */
static bool is_left_over(const Code *code, uint32_t slot, uint32_t pc) {
    for (uint32_t i = 0; code && i < code->variable_count; i++)
        if (code->variables[i].slot == slot && code->variables[i].start_pc <= pc) return true;
    return code && code->variable_count && !is_read_again(code, slot, pc);
}

static void add_frame(const ModelThread *thread, const ModelFrame *frame, GArray *held) {
    for (uint32_t slot = 0; slot < (uint32_t)frame->local_count + frame->operand_count; slot++) {
        if (model_slot_type(frame, slot) != SLOT_REF || !(ObjectId)frame->slots[slot]) continue;
        bool is_local = slot < frame->local_count;
        const LocalVariable *variable = is_local ? model_local_variable(frame, slot) : NULL;
        if (is_local && !variable && is_left_over(model_method_code(frame->method), slot, frame->pc))
            continue;
        Location place = {.kind = is_local ? LOCATION_LOCAL : LOCATION_OPERAND,
                          .depth = frame->depth,
                          .index = is_local ? slot : slot - frame->local_count};
        HeldReference reference = {(ObjectId)frame->slots[slot], variable ? variable->name : NULL, place,
                                   thread, frame};
        g_array_append_val(held, reference);
    }
}

GArray *model_held_references(const Model *model) {
    GArray *held = g_array_new(false, false, sizeof(HeldReference));
    for (uint32_t i = 0; i < model->metaspace.classes->len; i++) {
        const ModelClass *class = model->metaspace.classes->pdata[i];
        if (class && class->is_user) add_statics(model, class, held);
    }
    for (ThreadId id = 0; id < model->threads->len; id++) {
        const ModelThread *thread = model_thread(model, id);
        for (uint32_t depth = 0; model_thread_is_listed(thread) && depth < thread->depth; depth++) {
            if (depth == FRAMES_AT_EACH_END) depth = MAX(depth, thread->depth - FRAMES_AT_EACH_END);
            if (thread->frames[depth].is_stepped) add_frame(thread, &thread->frames[depth], held);
        }
    }
    return held;
}
