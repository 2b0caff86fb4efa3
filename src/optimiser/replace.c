/* Scalar replacement: an object that stays local gets a local slot for each field, and its reference is no
 * longer put anywhere. Every instruction that has it among its inputs is sure to have it, or the verdict
 * would be another.
 *
 *     new User           ─►   0 into user.num, null into user.id
 *     aload, astore, dup ─►   nothing
 *     getfield User.num  ─►   iload user.num
 *     putfield User.num  ─►   istore user.num */
#include "optimiser/body.h"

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
    bool writes = opcode == OP_putfield || (opcode >= OP_iastore && opcode <= OP_sastore);
    op_become(op, OP_nop);
    if (writes) op = op_append_store(body, op_append_narrowing(body, op, type), type, local);
    if (has_index) op = op_append(body, op, OP_pop);
    if (!writes) op_append_load(body, op, type, local);
}

/* A variable's scope starts just after its first store. The method's own names are the ones that the reader
 * knows. */
static void replace_store(Op *op, Allocation *allocation) {
    const Scope *scope = op->scope;
    const LocalVariable *variable =
        op->code.length
            ? code_variable_at(scope->routine.member->code, op->code.index, op->pc + op->code.length)
            : NULL;
    if (variable && (!allocation->name || scope->depth < allocation->name_depth)) {
        allocation->name = variable->name;
        allocation->name_depth = scope->depth;
    }
    op_become(op, OP_nop)->role = ROLE_NAMING;
    op->allocation = allocation;
}

/* What is left of a shuffle without some of its slots is another shuffle, or nothing: "ab>bab" without a is
 * dup. */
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

static void replace(Body *body, Op *op) {
    Opcode opcode = op->code.general;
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
        allocation->is_replaced = has_changed = true;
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
