/* Instructions that only move values: constants, local variables, and shuffles of the operand stack. */
#include "classfile/modified_utf8.h"
#include "model/explain/draft.h"
#include "model/listing.h"

/* ---- Constants ---- */

static void explain_pool_constant(Draft *draft) {
    uint16_t index = draft->instruction.index;
    const Constant *entry = &draft->class->file->constants[index];
    ObjectId resolved = draft->class->resolved_object[index];
    Value value = resolved ? value_of_object(resolved) : value_of_constant(entry);
    draft_push(draft, place_of_constant(draft), value);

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

void explain_constant(Draft *draft) {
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

void explain_local(Draft *draft) {
    const Bytecode *instruction = &draft->instruction;
    const LocalVariable *variable = listing_variable(model_method_code(draft->frame->method), instruction);
    Place place = place_of_local(draft->frame->depth, instruction->index);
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
        draft_transfer(draft, place_of_operand(frame, from), place_of_operand(frame, to), value);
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

void explain_shuffle(Draft *draft) {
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
