/* Finds an instruction's operands, and hands it to the writer for its family. */
#include "model/explain/draft.h"

typedef struct {
    Opcode first, last;
    void (*explain)(Draft *draft);
} Family;

/* The specification numbers related instructions consecutively. */
static const Family families[] = {
    {OP_nop, OP_ldc2_w, explain_constant},
    {OP_iload, OP_aload_3, explain_local},
    {OP_iaload, OP_saload, explain_array},
    {OP_istore, OP_astore_3, explain_local},
    {OP_iastore, OP_sastore, explain_array},
    {OP_pop, OP_swap, explain_shuffle},
    {OP_iadd, OP_lxor, explain_arithmetic},
    {OP_iinc, OP_iinc, explain_local},
    {OP_i2l, OP_i2s, explain_conversion},
    {OP_lcmp, OP_dcmpg, explain_comparison},
    {OP_ifeq, OP_lookupswitch, explain_branch},
    {OP_ireturn, OP_return, explain_return},
    {OP_getstatic, OP_putfield, explain_field},
    {OP_invokevirtual, OP_invokedynamic, explain_invoke},
    {OP_new, OP_new, explain_object},
    {OP_newarray, OP_arraylength, explain_array},
    {OP_athrow, OP_monitorexit, explain_object},
    {OP_multianewarray, OP_multianewarray, explain_array},
    {OP_ifnull, OP_jsr_w, explain_branch},
};

static void find_operands(Draft *draft) {
    g_autofree char *effect = bytecode_stack_effect(draft->class->file, &draft->instruction);
    const char *letter = effect;
    for (; *letter != '>'; letter++) draft->out->popped += (uint32_t)descriptor_slots(*letter);
    draft->pushed_type = letter[1] ? descriptor_slot_type(letter[1]) : SLOT_UNSET;

    const ModelFrame *frame = draft->frame;
    for (uint32_t slot = frame->operand_count - draft->out->popped; slot < frame->operand_count; slot++) {
        Popped popped = {model_operand(frame, slot), place_of_operand(frame, slot)};
        draft->popped[draft->popped_count++] = popped;
        draft_touch(draft, popped.place);
        if (value_is_wide(popped.value)) slot++;
    }
}

void explain_instruction(Draft *draft) {
    draft->class = draft->frame->method->owner;
    draft->instruction = bytecode_at(model_method_code(draft->frame->method), draft->frame->pc);
    draft->out->caption = _("next instruction");
    Opcode opcode = draft->instruction.opcode;
    draft_badge(draft, "%s", opcode_info[opcode].name);
    find_operands(draft);
    if (bytecode_uses_constant(&draft->instruction)) draft_touch(draft, place_of_constant(draft));
    for (size_t i = 0; i < G_N_ELEMENTS(families); i++) {
        if (opcode >= families[i].first && opcode <= families[i].last) families[i].explain(draft);
    }
}
