/* Answers the questions whose answers the facts know, and drops the code that is then never reached. That is
 * what takes the null checks and casts off an object, so that it can be replaced. */
#include "optimiser/body.h"

/* Makes the instruction pop its inputs, and gives the last of what does that. */
static Op *drop_inputs(Body *body, Op *op) {
    uint32_t count = op->input_count;
    op_become(op, OP_nop);
    for (; count > 0; count--) op = op_append(body, op, OP_pop);
    return op;
}

static bool decide_jump(Body *body, Op *op, bool is_taken) {
    Op *target = op->targets[0], *last = drop_inputs(body, op);
    if (is_taken) op_append_jump(body, last, OP_goto, target);
    return true;
}

/* Both must be known, since an object that has escaped can come back by any way. */
static bool fold_comparison(Body *body, Op *op) {
    const Allocation *left = body_exact(body, op->inputs[0]), *right = body_exact(body, op->inputs[1]);
    return left && right && decide_jump(body, op, (left == right) == (op->code.general == OP_if_acmpeq));
}

static bool fold_type_test(Body *body, Op *op) {
    const Surroundings *surroundings = body->surroundings;
    const Allocation *object = body_exact(body, op->inputs[0]);
    ClassHandle target = object && object->class ? surroundings->find_class(surroundings->context,
                                                                            op->scope->routine, &op->code)
                                                 : NULL;
    if (!target) return false;
    bool is_instance = surroundings->is_assignable(surroundings->context, object->class, target);
    if (op->code.general == OP_instanceof)
        op_append_int(body, drop_inputs(body, op), is_instance);
    else if (is_instance)
        op_become(op, OP_nop);
    return op_is_gone(op);
}

static bool fold(Body *body, Op *op) {
    Opcode opcode = op->code.general;
    if (!op->is_reached ||
        (op->role == ROLE_NARROWING && op->inputs[0].traits & trait_of_type((char)op->code.value)))
        return op_become(op, OP_nop);
    switch (opcode) {
    case OP_ifnull:
    case OP_ifnonnull:
        return op->inputs[0].traits & IS_NOT_NULL && decide_jump(body, op, opcode == OP_ifnonnull);
    case OP_ifeq:
    case OP_ifne:
        return op->inputs[0].traits & IS_CONSTANT &&
               decide_jump(body, op, (op->inputs[0].constant == 0) == (opcode == OP_ifeq));
    case OP_if_acmpeq:
    case OP_if_acmpne: return fold_comparison(body, op);
    case OP_instanceof:
    case OP_checkcast: return fold_type_test(body, op);
    default: return false;
    }
}

bool fold_constants(Body *body) {
    bool has_changed = false;
    for (uint32_t i = 0; i < body->ops->len; i++)
        if (!op_is_gone(body_op(body, i))) has_changed |= fold(body, body_op(body, i));
    return has_changed;
}
