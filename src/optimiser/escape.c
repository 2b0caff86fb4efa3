/* Escape analysis. The facts say which allocations each operand may have come from, so every instruction that
 * uses one is asked what it does with it, and the worst answer is the verdict. What is stored in an object
 * escapes at least as far as that object does. */
#include "optimiser/body.h"

/* HotSpot's MaxBCEAEstimateSize: it looks into no larger method. */
enum { LARGEST_CALLEE = 150 };

static bool object_to(Body *body, uint64_t allocations, const Op *op, EscapeReason reason) {
    bool has_changed = false;
    for (; allocations; allocations &= allocations - 1) {
        Allocation *allocation = body_allocation(body, (size_t)__builtin_ctzll(allocations));
        if (reason <= allocation->verdict.reason) continue;
        allocation->verdict = (EscapeVerdict){reason, op_spot(op)};
        has_changed = true;
    }
    return has_changed;
}

/* ---- The allocation itself ---- */

static const char *element_descriptor(const Op *op) {
    static const char *const descriptors[] = {"Z", "B", "C", "S", "I", "J", "F", "D"};
    for (size_t i = 0; op->code.general == OP_newarray && i < G_N_ELEMENTS(descriptors); i++)
        if (*descriptors[i] == op->code.value) return descriptors[i];
    return "Ljava/lang/Object;";
}

static EscapeReason list_fields(const Body *body, Allocation *allocation) {
    const Op *op = allocation->op;
    GArray *fields = g_array_set_size(allocation->fields, 0);
    if (!allocation->class) return REASON_UNSEEN;
    if (op->code.general == OP_new) {
        if (!body->surroundings->list_fields(body->surroundings->context, allocation->class, fields))
            return REASON_KNOWN_TO_JVM;
        return fields->len > MOST_FIELDS ? REASON_TOO_LARGE : REASON_STAYS_LOCAL;
    }
    Fact length = op->inputs[0];
    if (op->code.general == OP_multianewarray || !(length.traits & IS_CONSTANT) ||
        (uint32_t)length.constant > MOST_FIELDS)
        return REASON_TOO_LARGE;
    for (int32_t i = 0; i < length.constant; i++)
        g_array_append_vals(fields, &(InstanceField){.descriptor = element_descriptor(op)}, 1);
    return REASON_STAYS_LOCAL;
}

static void presume(Body *body, Allocation *allocation) {
    const Optimisations *optimisations = &body->optimisations;
    allocation->verdict = (EscapeVerdict){REASON_STAYS_LOCAL, op_spot(allocation->op)};
    allocation->is_locked_in_doubt = false;
    if (allocation == body->argument || op_is_gone(allocation->op)) return;
    allocation->verdict.reason =
        optimisations->does_escape_analysis ? list_fields(body, allocation) : REASON_ANALYSIS_OFF;
    if (!optimisations->eliminates_allocations ||
        body->local_count + 2 * allocation->fields->len > MOST_LOCALS)
        object_to(body, allocation_bit(allocation), allocation->op,
                  optimisations->eliminates_allocations ? REASON_TOO_LARGE : REASON_ELIMINATION_OFF);
}

/* ---- Calls that are not inlined ---- */

/* Whether the callee is sure to keep the argument to itself. */
static bool keeps_argument(const Body *caller, const Op *call, Routine callee, uint32_t slot,
                           int call_depth) {
    if (call_depth == 0 || callee.member->code->bytes.size > LARGEST_CALLEE || !routine_is_readable(callee))
        return false;
    g_autoptr(Body) body = body_new(caller->surroundings, callee, ALL_OPTIMISATIONS);
    const Allocation *exact = body_exact(caller, call->inputs[slot]);
    body->argument = body_add_allocation(body, op_append(body, body->first, OP_nop));
    if (!body->argument) return false;
    body->argument->class = exact ? exact->class : NULL;
    body->argument_slot = slot;
    facts_find(body);
    escape_judge(body, call_depth - 1);
    return escape_of(body->argument->verdict.reason) != ESCAPE_GLOBAL;
}

static EscapeReason reason_of_argument(const Body *body, const Op *call, uint32_t slot, int call_depth) {
    CallTarget target = call_target(body, call);
    switch (target.kind) {
    case TARGET_UNSEEN: return REASON_UNSEEN;
    case TARGET_UNCERTAIN: return REASON_PASSED_TO_UNCERTAIN;
    case TARGET_NATIVE: return REASON_PASSED_TO_NATIVE;
    default:
        return keeps_argument(body, call, target.routine, slot, call_depth) ? REASON_PASSED
                                                                            : REASON_PASSED_ON;
    }
}

/* ---- Uses ---- */

int field_used(const Body *body, const Op *op, const Allocation *allocation) {
    const GArray *fields = allocation->fields;
    if (op->code.general != OP_getfield && op->code.general != OP_putfield) {
        Fact index = op->inputs[1];
        return index.traits & IS_CONSTANT && (uint32_t)index.constant < fields->len ? index.constant : -1;
    }
    FieldHandle handle =
        body->surroundings->find_field(body->surroundings->context, op->scope->routine, &op->code);
    for (uint32_t i = 0; handle && i < fields->len; i++)
        if (g_array_index(fields, InstanceField, i).handle == handle) return (int)i;
    return -1;
}

/* A store into an array of references checks the class, and only an Object[] is sure to take any. */
static bool may_fail_store_check(const Op *op, const Allocation *array) {
    const Op *made = array->op;
    return op->code.general == OP_aastore &&
           !(op_is(made, OP_anewarray) &&
             g_str_equal(made->scope->routine.file->constants[made->code.index].text, "java/lang/Object"));
}

static EscapeReason reason_of_holder(const Body *body, const Op *op) {
    const Allocation *holder = body_exact(body, op->inputs[0]);
    if (!holder) return REASON_MERGED;
    return field_used(body, op, holder) >= 0 && !may_fail_store_check(op, holder) ? REASON_STAYS_LOCAL
                                                                                  : REASON_NEEDED;
}

static EscapeReason reason_of_use(const Body *body, const Op *op, uint32_t slot, int call_depth) {
    Opcode opcode = op->code.general;
    bool is_element =
        (opcode >= OP_iaload && opcode <= OP_saload) || (opcode >= OP_iastore && opcode <= OP_sastore);
    if (opcode_is_invoke(opcode)) return reason_of_argument(body, op, slot, call_depth);
    if (is_element || opcode == OP_getfield || opcode == OP_putfield) {
        if (slot == 0) return reason_of_holder(body, op);
        return body_exact(body, op->inputs[0]) && body_exact(body, op->inputs[0]) != body->argument
                   ? REASON_CONTAINED
                   : REASON_STORED_IN_HEAP;
    }
    switch (opcode) {
    case OP_putstatic: return REASON_STORED_IN_STATIC;
    case OP_areturn: return REASON_RETURNED;
    case OP_athrow: return REASON_THROWN;
    case OP_monitorenter:
    case OP_monitorexit: return body->optimisations.eliminates_locks ? REASON_STAYS_LOCAL : REASON_LOCKED;
    case OP_checkcast:
    case OP_instanceof:
    case OP_if_acmpeq:
    case OP_if_acmpne:
    case OP_ifnull:
    case OP_ifnonnull: return REASON_NEEDED;
    default: return REASON_STAYS_LOCAL;
    }
}

static void judge_uses(Body *body, const Op *op, int call_depth) {
    bool locks = op->code.general == OP_monitorenter || op->code.general == OP_monitorexit;
    for (uint32_t slot = 0; slot < (uint32_t)op->input_count + op_is_load(op); slot++) {
        uint64_t allocations = op->inputs[slot].allocations;
        if (!allocations) continue;
        object_to(body, allocations, op, reason_of_use(body, op, slot, call_depth));
        if (op->inputs[slot].traits & IS_EXACT) continue;
        object_to(body, allocations, op, REASON_MERGED);
        for (uint64_t rest = locks ? allocations : 0; rest; rest &= rest - 1)
            body_allocation(body, (size_t)__builtin_ctzll(rest))->is_locked_in_doubt = true;
    }
}

/* Code that gets the holder can take out what it holds, and nobody follows it there. */
static bool judge_contents(Body *body, const Op *op) {
    const Allocation *holder =
        op_is(op, OP_putfield) || op_is(op, OP_aastore) ? body_exact(body, op->inputs[0]) : NULL;
    if (!holder || escape_of(holder->verdict.reason) == ESCAPE_NONE) return false;
    return object_to(body, op->inputs[op->input_count - 1].allocations, op,
                     holder->verdict.reason == REASON_UNSEEN ? REASON_UNSEEN : REASON_STORED_IN_HEAP);
}

void escape_judge(Body *body, int call_depth) {
    for (uint32_t i = 0; i < body->allocations->len; i++)
        if (!body_allocation(body, i)->is_replaced) presume(body, body_allocation(body, i));
    for (const Op *op = body->first; op; op = op->next)
        if (op->is_reached && !op_is_gone(op)) judge_uses(body, op, call_depth);
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (const Op *op = body->first; op; op = op->next)
            has_changed |= op->is_reached && judge_contents(body, op);
    }
}
