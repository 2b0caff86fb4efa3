/* Jumps: whether they are taken, where to, and why. */
#include "model/explain/draft.h"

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
    draft_touch(draft, place_of_local(draft->frame->depth, slot));
    draft_say(draft, _("Leaves the subroutine for pc %d, the return address in local slot %u."),
              draft->out->jump, slot);
}

void explain_branch(Draft *draft) {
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
