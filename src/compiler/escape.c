/* Escape analysis. The facts say which allocations each operand may have come from, so every instruction that
 * uses one is asked what it does with it, and the worst answer is the verdict. What is stored in an object
 * escapes at least as far as that object does. */
#include "compiler/body.h"

/* HotSpot's MaxBCEAEstimateSize: it looks into no larger method. */
enum { LARGEST_CALLEE = 150 };

static bool raise_verdicts(Body *body, uint64_t allocations, const Op *op, EscapeReason reason) {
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
        if (!body->environment->list_fields(body->environment->context, allocation->class, fields))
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
    if (!optimisations->eliminates_allocations)
        raise_verdicts(body, allocation_bit(allocation), allocation->op, REASON_ELIMINATION_OFF);
    else if (body->local_count + 2 * allocation->fields->len > MOST_LOCALS)
        raise_verdicts(body, allocation_bit(allocation), allocation->op, REASON_TOO_LARGE);
}

/* ---- Calls that are not inlined ---- */

/* Whether the callee is sure to keep the argument to itself. */
static bool keeps_argument(const Body *caller, const Op *call, MethodRef callee, uint32_t slot,
                           int call_depth) {
    if (call_depth == 0 || callee.member->code->bytes.size > LARGEST_CALLEE ||
        !method_ref_is_readable(callee))
        return false;
    g_autoptr(Body) body = body_new(caller->environment, callee, ALL_OPTIMISATIONS);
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
        return keeps_argument(body, call, target.method_ref, slot, call_depth) ? REASON_PASSED
                                                                               : REASON_PASSED_ON;
    }
}

/* ---- Uses ---- */

/* The index among the allocation's fields of the one that the instruction reads or writes, or -1 if that is
 * not known. */
static int field_used(const Body *body, const Op *op, const Allocation *allocation) {
    const GArray *fields = allocation->fields;
    if (op->code.general != OP_getfield && op->code.general != OP_putfield) {
        Fact index = op->inputs[1];
        return index.traits & IS_CONSTANT && (uint32_t)index.constant < fields->len ? index.constant : -1;
    }
    FieldHandle handle =
        body->environment->find_field(body->environment->context, op->scope->method_ref, &op->code);
    for (uint32_t i = 0; handle && i < fields->len; i++)
        if (g_array_index(fields, InstanceField, i).handle == handle) return (int)i;
    return -1;
}

/* A store into an array of references checks the class, and only an Object[] is sure to take any. */
static bool may_fail_store_check(const Op *op, const Allocation *array) {
    const Op *made = array->op;
    return op->code.general == OP_aastore &&
           !(op_is(made, OP_anewarray) &&
             g_str_equal(made->scope->method_ref.file->constants[made->code.index].text, "java/lang/Object"));
}

static EscapeReason reason_of_holder(const Body *body, const Op *op) {
    const Allocation *holder = body_exact(body, op->inputs[0]);
    if (!holder) return REASON_MERGED;
    return field_used(body, op, holder) >= 0 && !may_fail_store_check(op, holder) ? REASON_STAYS_LOCAL
                                                                                  : REASON_NEEDED;
}

static EscapeReason reason_of_use(const Body *body, const Op *op, uint32_t slot, int call_depth) {
    Opcode opcode = op->code.general;
    bool is_element = (opcode >= OP_iaload && opcode <= OP_saload) || opcode_is_array_store(opcode);
    if (opcode_is_invoke(opcode)) return reason_of_argument(body, op, slot, call_depth);
    if (is_element || opcode == OP_getfield || opcode == OP_putfield) {
        if (slot == 0) return reason_of_holder(body, op);
        const Allocation *holder = body_exact(body, op->inputs[0]);
        return holder && holder != body->argument ? REASON_CONTAINED : REASON_STORED_IN_HEAP;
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
        raise_verdicts(body, allocations, op, reason_of_use(body, op, slot, call_depth));
        if (op->inputs[slot].traits & IS_EXACT) continue;
        raise_verdicts(body, allocations, op, REASON_MERGED);
        for (uint64_t rest = locks ? allocations : 0; rest; rest &= rest - 1)
            body_allocation(body, (size_t)__builtin_ctzll(rest))->is_locked_in_doubt = true;
    }
}

static void note_if_merged(void *merged, G_GNUC_UNUSED uint32_t local, Fact fact) {
    if (!(fact.traits & (IS_EXACT | IS_REPLACED))) *(uint64_t *)merged |= fact.allocations;
}

/* A guard that fails makes the replaced objects after all, so it must know which slot holds which. */
static void judge_guard(Body *body, const Op *op) {
    uint64_t merged = 0;
    guard_visit_reads(body, op, note_if_merged, &merged);
    for (uint32_t i = 0; i < op->depth; i++) note_if_merged(&merged, 0, op->guard->stack[i]);
    raise_verdicts(body, merged, op, REASON_MERGED);
}

/* Code that gets the holder can take out what it holds, and nobody follows it there. */
static bool judge_contents(Body *body, const Op *op) {
    const Allocation *holder =
        op_is(op, OP_putfield) || op_is(op, OP_aastore) ? body_exact(body, op->inputs[0]) : NULL;
    if (!holder || escape_of(holder->verdict.reason) == ESCAPE_NONE) return false;
    return raise_verdicts(body, op->inputs[op->input_count - 1].allocations, op,
                          holder->verdict.reason == REASON_UNSEEN ? REASON_UNSEEN : REASON_STORED_IN_HEAP);
}

void escape_judge(Body *body, int call_depth) {
    for (uint32_t i = 0; i < body->allocations->len; i++)
        if (!body_allocation(body, i)->is_replaced) presume(body, body_allocation(body, i));
    for (const Op *op = body->first; op; op = op->next) {
        if (op->is_reached && !op_is_gone(op)) judge_uses(body, op, call_depth);
        if (op->is_reached && op->guard) judge_guard(body, op);
    }
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (const Op *op = body->first; op; op = op->next)
            has_changed |= op->is_reached && judge_contents(body, op);
    }
}

/* ---- Scalar replacement ---- */

/* Scalar replacement: an object that stays local gets a local slot for each field, and its reference is no
 * longer put anywhere. Every instruction that has it among its inputs is sure to have it, or the verdict
 * would be another.
 *
 *     new User           ─►   0 into user.num, null into user.id
 *     aload, astore, dup ─►   nothing
 *     getfield User.num  ─►   iload user.num
 *     putfield User.num  ─►   istore user.num */

static const InstanceField *field_at(const Allocation *allocation, uint32_t index) {
    return &g_array_index(allocation->fields, InstanceField, index);
}

static uint32_t local_of(const Allocation *allocation, uint32_t index) {
    uint32_t local = allocation->first_local;
    for (uint32_t i = 0; i < index; i++)
        local += (uint32_t)descriptor_slots(*field_at(allocation, i)->descriptor);
    return local;
}

static Allocation *replaced(const Body *body, Fact fact) {
    Allocation *allocation = body_exact(body, fact);
    return allocation && allocation->is_replaced ? allocation : NULL;
}

/* ---- Each kind of instruction ---- */

static void replace_allocation(Body *body, Op *op) {
    static const Opcode zeros[] = {[SLOT_INT] = OP_iconst_0,
                                   [SLOT_LONG] = OP_lconst_0,
                                   [SLOT_FLOAT] = OP_fconst_0,
                                   [SLOT_DOUBLE] = OP_dconst_0,
                                   [SLOT_REF] = OP_aconst_null};
    const Allocation *allocation = op->allocation;
    op_become(op, OP_nop);
    if (op->input_count) op = op_append(body, op, OP_pop); /* an array's length */
    for (uint32_t i = 0; i < allocation->fields->len; i++) {
        char type = *field_at(allocation, i)->descriptor;
        op = op_append_store(body, op_append(body, op, zeros[descriptor_slot_type(type)]), type,
                             local_of(allocation, i));
        op->role = ROLE_ZEROING;
    }
}

static void replace_access(Body *body, Op *op, const Allocation *allocation) {
    Opcode opcode = op->code.general;
    uint32_t index = (uint32_t)field_used(body, op, allocation), local = local_of(allocation, index);
    char type = *field_at(allocation, index)->descriptor;
    bool has_index = opcode != OP_getfield && opcode != OP_putfield;
    bool writes = opcode == OP_putfield || opcode_is_array_store(opcode);
    op_become(op, OP_nop);
    if (writes) op = op_append_store(body, op_append_narrowing(body, op, type), type, local);
    if (has_index) op = op_append(body, op, OP_pop);
    if (!writes) op_append_load(body, op, type, local);
}

/* A variable's scope starts just after its first store. The method's own names are those the reader knows. */
static void replace_store(Op *op, Allocation *allocation) {
    const InlineScope *scope = op->scope;
    const LocalVariable *variable =
        op->code.length
            ? code_variable_at(scope->method_ref.member->code, op->code.index, op->pc + op->code.length)
            : NULL;
    if (variable && (!allocation->name || scope->depth < allocation->name_depth)) {
        allocation->name = variable->name;
        allocation->name_depth = scope->depth;
    }
    op_become(op, OP_nop)->role = ROLE_NAMING;
    op->allocation = allocation;
}

/* A shuffle without some of its slots is another shuffle, or nothing: "ab>bab" without a is dup. */
static void replace_shuffle(Body *body, Op *op) {
    char effect[16], names[4], *end = effect, next = 'a';
    for (uint32_t i = 0; i < op->input_count; i++) names[i] = replaced(body, op->inputs[i]) ? '\0' : next++;
    if (next == 'a' + op->input_count) return;
    for (const char *letter = opcode_info[op->code.general].stack; *letter; letter++)
        if (*letter == '>' || names[*letter - 'a']) *end++ = *letter == '>' ? '>' : names[*letter - 'a'];
    *end = '\0';
    op_become(op, OP_nop);
    for (Opcode opcode = OP_pop; opcode <= OP_swap; opcode++)
        if (g_str_equal(opcode_info[opcode].stack, effect)) op_become(op, opcode);
}

static void remove_lock(Body *body, Op *op, Opcode instead) {
    bool is_told =
        op->code.length || op->code.general == OP_monitorenter; /* a synchronized call is told of once */
    if (is_told) body_remark(body, op, REMARK_LOCK_REMOVED);
    op_become(op, instead);
}

static void replace_waiting_operands(const Body *body, Guard *guard) {
    const Fact *operand = guard->stack;
    for (uint32_t i = 0; i < guard->operand_count; i++)
        if (!guard->operands[i]) guard->operands[i] = replaced(body, *operand++);
}

static void replace(Body *body, Op *op) {
    Opcode opcode = op->code.general;
    if (op->guard) replace_waiting_operands(body, op->guard);
    Allocation *allocation = op->input_count || op_is_load(op) ? replaced(body, op->inputs[0]) : NULL;
    if (op->allocation && op->allocation->is_replaced)
        replace_allocation(body, op);
    else if (opcode_is_shuffle(opcode))
        replace_shuffle(body, op);
    else if (!allocation)
        return;
    else if (opcode == OP_aload)
        op_become(op, OP_nop);
    else if (opcode == OP_astore)
        replace_store(op, allocation);
    else if (opcode == OP_monitorenter || opcode == OP_monitorexit)
        remove_lock(body, op, OP_nop);
    else if (opcode == OP_arraylength)
        op_become_int(op, (int16_t)allocation->fields->len);
    else
        replace_access(body, op, allocation);
}

/* ---- The passes ---- */

bool replace_objects(Body *body) {
    bool has_changed = false;
    for (uint32_t i = 0; i < body->allocations->len && body->local_count < MOST_LOCALS; i++) {
        Allocation *allocation = body_allocation(body, i);
        if (op_is_gone(allocation->op) || allocation->verdict.reason != REASON_STAYS_LOCAL) continue;
        allocation->is_replaced = body->has_replaced = has_changed = true;
        allocation->first_local = body->local_count;
        body->local_count = local_of(allocation, allocation->fields->len);
        allocation->local_count = body->local_count - allocation->first_local;
    }
    for (uint32_t i = 0; has_changed && i < body->ops->len; i++)
        if (!op_is_gone(body_op(body, i))) replace(body, body_op(body, i));
    return has_changed;
}

/* No other thread can ever see such an object, so none can wait for its lock. */
void remove_locks(Body *body) {
    for (Op *op = body->first; op && body->optimisations.eliminates_locks; op = op->next) {
        const Allocation *object =
            op_is(op, OP_monitorenter) || op_is(op, OP_monitorexit) ? body_exact(body, op->inputs[0]) : NULL;
        if (object && escape_of(object->verdict.reason) != ESCAPE_GLOBAL && !object->is_locked_in_doubt)
            remove_lock(body, op, OP_pop);
    }
}
