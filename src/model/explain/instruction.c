/* Finds an instruction's operands, and hands it to the writer for its family. */
#include "classfile/modified_utf8.h"
#include "model/code/listing.h"
#include "model/explain/draft.h"

/* ---- Constants ---- */

static void explain_pool_constant(Draft *draft) {
    uint16_t index = draft->instruction.index;
    const Constant *entry = &draft->class->file->constants[index];
    ObjectId resolved = draft->class->resolved_object[index];
    Value value = resolved ? value_of_object(resolved) : value_of_constant(entry);
    draft_push(draft, location_of_constant(draft), value);

    if (entry->tag == CONSTANT_STRING && resolved) {
        draft_say(draft, _("Pushes %s, the pooled String that this literal already stands for."),
                  draft_value(draft, value));
    } else if (entry->tag == CONSTANT_STRING) {
        draft_say(draft,
                  _("Looks up %s in the string pool, adds a String for it if there is none, and pushes the "
                    "reference."),
                  draft_constant(draft));
    } else if (entry->tag == CONSTANT_CLASS) {
        draft_say(draft, _("Pushes a reference to the Class object of %s."), draft_constant(draft));
        draft_mention_linking(draft, entry->text, NULL);
    } else if (value.type != SLOT_UNSET) {
        draft_say(draft, _("Pushes %s, from entry %u of the constant pool."), draft_value(draft, value),
                  index);
    } else {
        draft_say(draft, _("Pushes what entry %u of the constant pool, %s, resolves to."), index,
                  draft_constant(draft));
    }
}

static void explain_constant(Draft *draft) {
    Opcode opcode = draft->instruction.general;
    SlotType type = draft->pushed_type;
    if (opcode == OP_nop) {
        draft_say(draft, _("Does nothing."));
    } else if (opcode == OP_ldc) {
        explain_pool_constant(draft);
    } else if (opcode == OP_aconst_null) {
        draft_push(draft, NOWHERE, value_of_object(0));
        draft_say(draft, _("Pushes null, the reference to no object."));
    } else {
        int32_t number = draft->instruction.value;
        Value value = type == SLOT_INT || type == SLOT_LONG ? value_of_integer(type, number)
                                                            : value_of_real(type, number);
        draft_push(draft, NOWHERE, value);
        draft_say(draft,
                  value_is_wide(value)
                      ? _("Pushes the constant %s onto the operand stack, where it takes two slots.")
                      : _("Pushes the constant %s onto the operand stack."),
                  draft_value(draft, value));
    }
}

/* ---- Local variables ---- */

/* "local slot 2 (b)" */
static const char *name_slots(Draft *draft, const LocalVariable *variable, Value value) {
    unsigned slot = draft->instruction.index;
    const char *slots =
        draft_keep(draft, value_is_wide(value) ? g_strdup_printf(_("local slots %u and %u"), slot, slot + 1)
                                               : g_strdup_printf(_("local slot %u"), slot));
    if (!variable) return slots;
    g_autofree char *name = modified_utf8_to_utf8(variable->name);
    return draft_keep(draft, g_strdup_printf("%s (%s)", slots, name));
}

static void explain_increment(Draft *draft, const char *slots, Value old) {
    int32_t step = draft->instruction.value;
    Value new = value_of_integer(SLOT_INT, (int64_t)value_int(old) + step);
    draft_formula(draft, "%s %s %d = %s", draft_brief(draft, old), step < 0 ? "−" : "+", ABS(step),
                  draft_brief(draft, new));
    draft_say(draft, _("Adds %d to %s, which goes from %s to %s; the operand stack is not used."), step,
              slots, draft_brief(draft, old), draft_brief(draft, new));
    if (value_int(new) != (int64_t)value_int(old) + step)
        draft_say(draft, _("The true result does not fit in %d bits, so it wraps around."), 32);
}

static void explain_local(Draft *draft) {
    const Bytecode *instruction = &draft->instruction;
    const LocalVariable *variable = listing_variable(model_method_code(draft->frame->method), instruction);
    Location place = location_of_local(draft->frame->depth, instruction->index);
    bool is_store = opcode_is_store(instruction->general);
    Value value = is_store ? draft->popped[0].value : model_local(draft->frame, instruction->index);
    if (variable) value.letter = *variable->descriptor;
    const char *slots = name_slots(draft, variable, value);

    if (is_store) {
        draft_store(draft, place, value);
        draft_say(draft, _("Pops %s and stores it in %s."), draft_value(draft, value), slots);
    } else if (instruction->opcode == OP_iinc) {
        draft_touch(draft, place);
        explain_increment(draft, slots, value);
    } else {
        draft_push(draft, place, value);
        draft_say(draft, _("Copies %s from %s onto the operand stack."), draft_value(draft, value), slots);
    }
}

/* ---- Shuffles ---- */

/* In an effect such as "ab>bab", each letter after the arrow says which popped slot lands there. */
static void transfer_shuffled(Draft *draft) {
    const ModelFrame *frame = draft->frame;
    uint32_t base = frame->operand_count - draft->out->popped;
    const char *pushed = strchr(opcode_info[draft->instruction.opcode].stack, '>') + 1;
    for (uint32_t i = 0; pushed[i]; i++) {
        uint32_t from = base + (uint32_t)(pushed[i] - 'a'), to = base + i;
        Value value = model_operand(frame, from);
        if (from == to || value.type == SLOT_UNSET) continue;
        draft_transfer(draft, location_of_operand(frame, from), location_of_operand(frame, to), value);
    }
}

static void explain_duplicate(Draft *draft) {
    bool copies_two_slots = draft->instruction.opcode >= OP_dup2;
    uint32_t copied =
        copies_two_slots && !value_is_wide(draft->popped[draft->popped_count - 1].value) ? 2 : 1;
    uint32_t passed = draft->popped_count - copied;
    const char *values = draft_popped_list(draft, passed, copied);
    if (passed) {
        draft_say(draft, _("Copies %s from the top of the operand stack, and puts the copy under %s."),
                  values, draft_popped_list(draft, 0, passed));
    } else {
        draft_say(draft, _("Pushes a second copy of %s, so that one is left when the other has been used."),
                  values);
    }
}

static void explain_shuffle(Draft *draft) {
    Opcode opcode = draft->instruction.opcode;
    transfer_shuffled(draft);
    if (opcode == OP_pop || opcode == OP_pop2) {
        draft_say(draft, _("Discards %s from the top of the operand stack."),
                  draft_popped_list(draft, 0, draft->popped_count));
    } else if (opcode == OP_swap) {
        draft_say(draft, _("Swaps %s on top of the operand stack."), draft_popped_list(draft, 0, 2));
    } else {
        explain_duplicate(draft);
    }
}

/* ---- Jumps: whether they are taken, where to, and why ---- */

/* In the order of their opcodes. */
typedef enum { EQUAL, NOT_EQUAL, LESS, GREATER_OR_EQUAL, GREATER, LESS_OR_EQUAL } Relation;

static bool holds(Relation relation, int32_t a, int32_t b) {
    switch (relation) {
    case EQUAL: return a == b;
    case NOT_EQUAL: return a != b;
    case LESS: return a < b;
    case GREATER_OR_EQUAL: return a >= b;
    case GREATER: return a > b;
    default: return a <= b;
    }
}

static void explain_test(Draft *draft, Relation relation, Value left, Value right) {
    static const char *const symbols[] = {"==", "!=", "<", "≥", ">", "≤"};
    const Bytecode *instruction = &draft->instruction;
    const char *test = draft_keep(draft, g_strdup_printf("%s %s %s", draft_brief(draft, left),
                                                         symbols[relation], draft_brief(draft, right)));
    const char *operands = draft_popped_list(draft, 0, draft->popped_count);
    if (holds(relation, value_int(left), value_int(right))) {
        draft->out->jump = instruction->target;
        draft_formula(draft, _("%s is true"), test);
        draft_say(draft, _("Pops %s, and tests %s: that is true, so it jumps to pc %d."), operands, test,
                  instruction->target);
    } else {
        draft_formula(draft, _("%s is false"), test);
        draft_say(draft, _("Pops %s, and tests %s: that is false, so it does not jump, and pc %u is next."),
                  operands, test, instruction->pc + instruction->length);
    }
}

static void explain_switch(Draft *draft) {
    const Bytecode *instruction = &draft->instruction;
    int32_t key = value_int(draft->popped[0].value), target = instruction->target;
    bool is_listed = false;
    for (uint32_t i = 0; i < instruction->case_count; i++) {
        if (bytecode_case(instruction, i).key != key) continue;
        target = bytecode_case(instruction, i).target;
        is_listed = true;
    }
    draft->out->jump = target;
    draft_formula(draft, "%d → pc %d", key, target);
    if (!is_listed) {
        draft_say(draft, _("Pops %d, which has no case of its own, and jumps to the default at pc %d."), key,
                  target);
    } else if (instruction->opcode == OP_tableswitch) {
        draft_say(draft, _("Pops %d, uses it as an index into the table of cases, and jumps to pc %d."), key,
                  target);
    } else {
        draft_say(draft, _("Pops %d, finds it in the sorted list of cases, and jumps to pc %d."), key,
                  target);
    }
    /* A gap in a table looks just like a case that shares the default's code. */
    if (is_listed && target == instruction->target) draft_say(draft, _("The default leads there too."));
}

static void explain_goto(Draft *draft) {
    int32_t target = draft->out->jump = draft->instruction.target;
    bool is_backward = target <= (int32_t)draft->instruction.pc;
    draft_say(draft, is_backward ? _("Jumps back to pc %d.") : _("Jumps forward to pc %d."), target);
}

static void explain_subroutine_call(Draft *draft) {
    uint32_t next = draft->instruction.pc + draft->instruction.length;
    draft->out->jump = draft->instruction.target;
    draft_push(draft, NOWHERE, (Value){.type = SLOT_RETURN_ADDRESS, .bits = next});
    draft_say(draft, _("Pushes the return address %u, and jumps to the subroutine at pc %d."), next,
              draft->out->jump);
}

static void explain_subroutine_return(Draft *draft) {
    uint16_t slot = draft->instruction.index;
    draft->out->jump = value_int(model_local(draft->frame, slot));
    draft_touch(draft, location_of_local(draft->frame->depth, slot));
    draft_say(draft, _("Leaves the subroutine for pc %d, the return address in local slot %u."),
              draft->out->jump, slot);
}

static void explain_branch(Draft *draft) {
    Opcode opcode = draft->instruction.general;
    Value first = draft->popped[0].value, second = draft->popped[1].value;
    switch (opcode) {
    case OP_goto: explain_goto(draft); break;
    case OP_jsr: explain_subroutine_call(draft); break;
    case OP_ret: explain_subroutine_return(draft); break;
    case OP_tableswitch:
    case OP_lookupswitch: explain_switch(draft); break;
    case OP_ifnull:
    case OP_ifnonnull: explain_test(draft, opcode - OP_ifnull, first, value_of_object(0)); break;
    case OP_if_acmpeq:
    case OP_if_acmpne: explain_test(draft, opcode - OP_if_acmpeq, first, second); break;
    default:
        if (opcode >= OP_if_icmpeq) {
            explain_test(draft, opcode - OP_if_icmpeq, first, second);
        } else {
            explain_test(draft, opcode - OP_ifeq, first, value_of_integer(SLOT_INT, 0));
        }
    }
}

/* ---- Any instruction ---- */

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
        Popped popped = {model_operand(frame, slot), location_of_operand(frame, slot)};
        draft->popped[draft->popped_count++] = popped;
        draft_touch(draft, popped.place);
        if (value_is_wide(popped.value)) slot++;
    }
}

void explain_instruction(Draft *draft) {
    draft->class = draft->frame->method->owner;
    draft->instruction = model_frame_instruction(draft->frame);
    draft->out->caption = _("next instruction");
    Opcode opcode = draft->instruction.opcode;
    draft_badge(draft, "%s", opcode_info[opcode].name);
    find_operands(draft);
    if (bytecode_uses_constant(&draft->instruction)) draft_touch(draft, location_of_constant(draft));
    for (size_t i = 0; i < G_N_ELEMENTS(families); i++) {
        if (opcode >= families[i].first && opcode <= families[i].last) families[i].explain(draft);
    }
}
