/* The instructions that work on slots alone. */
#include "vm/compiler/ssa/builder.h"

/* ---- Division ---- */

/* The quotient of 2 to that power by the divisor, plus one, without its bits beyond the 64th. */
static int64_t reciprocal(int power, uint64_t divisor) {
    uint64_t quotient = 0, remainder = 1;
    for (int i = 0; i < power; i++) {
        remainder *= 2;
        quotient = quotient * 2 + (remainder >= divisor);
        if (remainder >= divisor) remainder -= divisor;
    }
    return (int64_t)(quotient + 1);
}

/* To multiply by the reciprocal is several times quicker (Granlund and Montgomery, 1994). The divisor is at
 * least 2. */
static Node *divide_by_constant(Graph *graph, Node *dividend, int64_t divisor) {
    int bits = 64 - __builtin_clzll((uint64_t)divisor - 1), width = dividend->type == SLOT_LONG ? 64 : 32;
    int64_t factor = reciprocal(width - 1 + bits, (uint64_t)divisor);
    Node *rounded_down;
    if (dividend->type == SLOT_LONG) {
        Node *high = graph_binary(graph, IR_ADD, graph_binary_with(graph, IR_MULTIPLY_HIGH, dividend, factor),
                                  dividend);
        rounded_down = graph_binary_with(graph, IR_SHIFT_RIGHT, high, bits - 1);
    } else {
        Node *product = graph_binary_with(graph, IR_MULTIPLY,
                                          graph_unary(graph, IR_CONVERT, SLOT_LONG, dividend), factor);
        rounded_down = graph_unary(graph, IR_CONVERT, SLOT_INT,
                                   graph_binary_with(graph, IR_SHIFT_RIGHT, product, width - 1 + bits));
    }
    return graph_binary(graph, IR_SUBTRACT, rounded_down,
                        graph_binary_with(graph, IR_SHIFT_RIGHT, dividend, width - 1));
}

static Node *divide(Builder *builder, Operator op, Node *a, Node *b) {
    Graph *graph = builder->graph;
    if (node_is_constant(b) && b->value >= 2) {
        Node *quotient = divide_by_constant(graph, a, b->value);
        return op == IR_DIVIDE
                   ? quotient
                   : graph_binary(graph, IR_SUBTRACT, a, graph_binary(graph, IR_MULTIPLY, quotient, b));
    }
    require_nonzero(builder, b, NOTE_EDGE_CASE);
    return graph_binary(graph, op, a, b);
}

static Node *as_type(Graph *graph, SlotType type, Node *value) {
    return value->type == type ? value : graph_unary(graph, IR_CONVERT, type, value);
}

/* A remainder is exact, so that of two floats is the same as doubles. */
static Node *float_remainder(Builder *builder, Node *a, Node *b) {
    pass_to_helper(builder, 0, as_type(builder->graph, SLOT_DOUBLE, a));
    pass_to_helper(builder, 1, as_type(builder->graph, SLOT_DOUBLE, b));
    return as_type(builder->graph, a->type, call_helper(builder, machine_remainder, "fmod", SLOT_DOUBLE));
}

/* ---- The other operators ---- */

static Node *binary(Builder *builder, Opcode opcode, Node *a, Node *b) {
    static const Operator by_four_types[] = {IR_ADD, IR_SUBTRACT, IR_MULTIPLY, IR_DIVIDE, IR_REMAINDER};
    static const Operator by_two_types[] = {IR_SHIFT_LEFT, IR_SHIFT_RIGHT, IR_SHIFT_RIGHT_UNSIGNED,
                                            IR_AND,        IR_OR,          IR_XOR};
    Operator op =
        opcode < OP_ineg ? by_four_types[(opcode - OP_iadd) / 4] : by_two_types[(opcode - OP_ishl) / 2];
    if (type_is_float(a->type) && op == IR_REMAINDER) return float_remainder(builder, a, b);
    if (!type_is_float(a->type) && (op == IR_DIVIDE || op == IR_REMAINDER)) return divide(builder, op, a, b);
    return graph_binary(builder->graph, op, a, b);
}

static Node *compute(Builder *builder, Opcode opcode) {
    Node *a = read_slot(builder, builder->ip->a);
    if (opcode >= OP_ineg && opcode <= OP_dneg) return graph_unary(builder->graph, IR_NEGATE, a->type, a);
    if (opcode >= OP_i2l && opcode <= OP_d2f)
        return graph_unary(builder->graph, IR_CONVERT, result_type(builder), a);
    if (opcode >= OP_i2b && opcode <= OP_i2s) return graph_narrow(builder->graph, a, "BCS"[opcode - OP_i2b]);
    Node *b = read_slot(builder, builder->ip->b);
    if (opcode < OP_lcmp) return binary(builder, opcode, a, b);
    return graph_share(builder->graph, (Node){{a, b},
                                              opcode == OP_fcmpg || opcode == OP_dcmpg ? 1 : -1,
                                              .op = IR_COMPARE,
                                              .type = SLOT_INT});
}

/* dup and swap in their forms, which make no code. */
static void shuffle(Builder *builder, const char *effect) {
    SlotOffset lowest = builder->ip->a;
    Node *taken[4];
    int count = (int)strcspn(effect, ">");
    for (int i = 0; i < count; i++) {
        SlotOffset place = lowest + i * (SlotOffset)sizeof(Slot);
        taken[i] = slot_type(builder, place_index(builder->method, place)) == SLOT_UNSET
                       ? NULL
                       : read_slot(builder, place);
    }
    for (const char *letter = effect + count + 1; *letter; letter++, lowest += sizeof(Slot))
        write_slot(builder, lowest, taken[*letter - 'a']);
}

bool build_value(Builder *builder) {
    const Instruction *ip = builder->ip;
    uint8_t operation = ip->operation;
    if (operation == DO_MOVE)
        give(builder, read_slot(builder, ip->a));
    else if (operation == DO_CONSTANT)
        give(builder, graph_constant(builder->graph, result_type(builder), ip->value.l));
    else if (operation == OP_iinc)
        write_slot(builder, ip->a,
                   graph_binary_with(builder->graph, IR_ADD, read_slot(builder, ip->a), ip->value.i));
    else if (opcode_is_shuffle(operation))
        shuffle(builder, opcode_info[operation].stack);
    else if (operation >= OP_iadd && operation <= OP_dcmpg)
        give(builder, compute(builder, operation));
    else
        return operation == OP_nop;
    return true;
}
