#include "vm/compiler/backend.h"

enum { BUCKETS_PER_INSTRUCTION = 2, LEAST_BUCKETS = 64 };

static Node *node_new(Graph *graph, Node node) {
    node.location = NO_LOCATION;
    Node *copy = ARENA_NEW(&graph->arena, Node, 1);
    *copy = node;
    return copy;
}

static Node *fixed_register(Graph *graph, Location location) {
    Node *node = node_new(graph, (Node){.op = IR_REGISTER, .type = SLOT_LONG});
    node->location = location;
    return node;
}

Graph graph_begin(const Backend *backend, Method *method, bool is_listed) {
    uint32_t count = method->decoded.instruction_count;
    Graph graph = {backend, method, is_listed,
                   method->plain_start && method->compiled->provenance->loop_pc == NO_LOOP,
                   .table_mask = (1U << g_bit_storage(LEAST_BUCKETS + BUCKETS_PER_INSTRUCTION * count)) - 1};
    graph.table = ARENA_NEW(&graph.arena, Node *, graph.table_mask + 1);
    graph.starts = ARENA_NEW(&graph.arena, Block *, count);
    graph.marks = ARENA_NEW(&graph.arena, Node *, is_listed ? count : 0);
    graph.frame = fixed_register(&graph, backend->frame);
    graph.heap = fixed_register(&graph, backend->heap);
    graph.vm = fixed_register(&graph, backend->vm);
    return graph;
}

void graph_clear(Graph *graph) {
    arena_clear(&graph->arena);
}

/* ---- Blocks ---- */

Block *block_new(Graph *graph, Block *dominator) {
    Block *block = ARENA_NEW(&graph->arena, Block, 1);
    block->dominator = dominator;
    block->depth = dominator ? dominator->depth + 1 : 0;
    return block;
}

Block *block_common_dominator(Block *a, Block *b) {
    while (a && b && a != b) {
        if (a->depth > b->depth)
            a = a->dominator;
        else
            b = b->dominator;
    }
    return a == b ? a : NULL;
}

static bool dominates(const Block *a, const Block *b) {
    while (b->depth > a->depth) b = b->dominator;
    return a == b;
}

/* ---- Value numbering ---- */

/* The table holds nodes of the graph, and others that only say what a node like them is `known` to give. */

static Node **bucket_of(const Graph *graph, const Node *node) {
    uint64_t hash = (uint64_t)node->value * 31 + (uintptr_t)node->inputs[0] + (uintptr_t)node->inputs[1] * 7 +
                    node->epoch * 1021 + node->op * 131 + node->condition;
    return &graph->table[(hash * UINT64_C(0x9E3779B97F4A7C15)) >> 40 & graph->table_mask];
}

static Node *find(const Graph *graph, const Node *like) {
    for (Node *node = *bucket_of(graph, like); node; node = node->next_alike)
        if (memcmp(node, like, offsetof(Node, scale) + sizeof node->scale) == 0 &&
            (!node->block || dominates(node->block, graph->block)))
            return node->known ? node->known : node;
    return NULL;
}

static Node *enter(const Graph *graph, Node *node) {
    Node **bucket = bucket_of(graph, node);
    node->next_alike = *bucket;
    return *bucket = node;
}

Node *graph_add(Graph *graph, Node like) {
    Node *node = node_new(graph, like);
    Block *block = node->block = graph->block;
    node->pc = graph->pc;
    if (!node->note) node->note = graph->note;
    *(block->last ? &block->last->next : &block->first) = node;
    return block->last = node;
}

Node *graph_share(Graph *graph, Node like) {
    Node *node = find(graph, &like);
    return node ? node : enter(graph, graph_add(graph, like));
}

void graph_foretell(Graph *graph, Node like, Node *result) {
    like.block = graph->block;
    like.known = result;
    enter(graph, node_new(graph, like));
}

/* ---- Constants belong to no block ---- */

Node *graph_constant(Graph *graph, SlotType type, int64_t value) {
    Node like = {.op = IR_CONSTANT, .type = type, .value = slot_type_is_wide(type) ? value : (int32_t)value};
    Node *node = find(graph, &like);
    return node ? node : enter(graph, node_new(graph, like));
}

/* One that is not an address may equal another by chance, and must still give the same code in every run. */
Node *graph_symbol(Graph *graph, SlotType type, int64_t value, const char *symbol) {
    Node like = {.op = IR_CONSTANT, .type = type, .value = value, .epoch = 1, .symbol = symbol};
    Node *node = type == SLOT_LONG ? find(graph, &like) : NULL;
    return node ? node : enter(graph, node_new(graph, like));
}

/* ---- Arithmetic ---- */

static bool fold(Operator op, bool is_wide, uint64_t a, uint64_t b, uint64_t *result) {
    uint32_t distance = b % (is_wide ? 64 : 32);
    switch (op) {
    case IR_ADD: *result = a + b; break;
    case IR_SUBTRACT: *result = a - b; break;
    case IR_MULTIPLY: *result = a * b; break;
    case IR_AND: *result = a & b; break;
    case IR_OR: *result = a | b; break;
    case IR_XOR: *result = a ^ b; break;
    case IR_SHIFT_LEFT: *result = a << distance; break;
    case IR_SHIFT_RIGHT: *result = (uint64_t)((int64_t)a >> distance); break;
    case IR_SHIFT_RIGHT_UNSIGNED: *result = (is_wide ? a : (uint32_t)a) >> distance; break;
    default: return false;
    }
    return true;
}

/* NULL if there is nothing simpler. */
static Node *simplify(Graph *graph, Operator op, Node *a, int64_t b) {
    uint64_t result;
    if (node_is_constant(a) && fold(op, a->type == SLOT_LONG, (uint64_t)a->value, (uint64_t)b, &result))
        return graph_constant(graph, a->type, (int64_t)result);
    if (op == IR_SUBTRACT) return graph_binary_with(graph, IR_ADD, a, (int64_t)(0 - (uint64_t)b));
    if (op == IR_MULTIPLY && b > 0 && (b & (b - 1)) == 0)
        return graph_binary(graph, IR_SHIFT_LEFT, a, graph_int(graph, __builtin_ctzll((uint64_t)b)));
    bool keeps_with_zero = op == IR_ADD || op == IR_OR || op == IR_XOR || op >= IR_SHIFT_LEFT;
    return (keeps_with_zero && b == 0) || (op == IR_AND && b == -1) ? a : NULL;
}

Node *graph_binary(Graph *graph, Operator op, Node *a, Node *b) {
    if (op <= IR_XOR && a->op == IR_CONSTANT && b->op != IR_CONSTANT) return graph_binary(graph, op, b, a);
    Node *simpler = !type_is_float(a->type) && node_is_constant(b) ? simplify(graph, op, a, b->value) : NULL;
    return simpler ? simpler : graph_share(graph, (Node){{a, b}, .op = op, .type = a->type});
}

Node *graph_binary_with(Graph *graph, Operator op, Node *a, int64_t constant) {
    return graph_binary(graph, op, a, graph_constant(graph, a->type, constant));
}

Node *graph_unary(Graph *graph, Operator op, SlotType type, Node *a) {
    bool is_between_integers = !type_is_float(type) && !type_is_float(a->type);
    if (node_is_constant(a) && (op == IR_BITS || (op == IR_CONVERT && is_between_integers)))
        return graph_constant(graph, type, a->value);
    if (node_is_constant(a) && op == IR_CONVERT && a->type == SLOT_INT && type == SLOT_DOUBLE)
        return graph_constant(graph, type, slot_double((double)a->value).l);
    return graph_share(graph, (Node){{a}, .op = op, .type = type});
}

Node *graph_narrow(Graph *graph, Node *value, char type) {
    if (type == 'Z') return graph_binary_with(graph, IR_AND, value, 1);
    if (node_is_constant(value)) return graph_int(graph, slot_narrow(slot_long(value->value), type).i);
    if ((value->op == IR_LOAD || value->op == IR_NARROW) && value->access == type) return value;
    return graph_share(graph, (Node){{value}, .op = IR_NARROW, .type = SLOT_INT, .access = type});
}

/* ---- Knowledge ---- */

bool condition_holds(Condition condition, int64_t a, int64_t b) {
    switch (condition) {
    case IS_EQ: return a == b;
    case IS_LT: return a < b;
    case IS_GT: return a > b;
    case IS_BELOW: return (uint64_t)a < (uint64_t)b;
    case IS_ABOVE: return (uint64_t)a > (uint64_t)b;
    default: return !condition_holds(condition_negated(condition), a, b);
    }
}

/* a > b is noted as b < a. */
static Node fact_of(Test test) {
    bool swaps = test.condition == IS_GT || test.condition == IS_LE;
    return (Node){{swaps ? test.b : test.a, swaps ? test.a : test.b},
                  .op = IR_CHECK,
                  .condition = swaps ? test.condition - (IS_GT - IS_LT) : test.condition};
}

static bool is_natural(Graph *graph, Node *value) {
    return graph_knows(graph, is_not_negative(graph, value));
}

/* The most that an int is by the way it is made, if that also keeps it from being negative. Otherwise -1. */
static int64_t bound_of(const Node *value) {
    const Node *b = value->inputs[1];
    if (value->type != SLOT_INT) return -1;
    if (node_is_constant(value)) return MAX(value->value, -1);
    if (value->op == IR_AND && node_is_constant(b)) return MAX(b->value, -1);
    if (value->op == IR_SHIFT_RIGHT_UNSIGNED && node_is_constant(b) && b->value % 32)
        return UINT32_MAX >> (b->value & 31);
    return (value->op == IR_LOAD || value->op == IR_NARROW) && value->access == 'C' ? UINT16_MAX : -1;
}

/* i + 1, where i is natural and less than something. */
static bool is_safe_increment(Graph *graph, const Node *value) {
    return value->op == IR_ADD && value->inputs[1] == graph_int(graph, 1) &&
           graph_knows(graph, (Test){IS_NE, value->inputs[0], graph_int(graph, INT32_MAX)}) &&
           is_natural(graph, value->inputs[0]);
}

bool graph_knows(Graph *graph, Test test) {
    if (node_is_constant(test.a) && node_is_constant(test.b))
        return condition_holds(test.condition, test.a->value, test.b->value);
    Node fact = fact_of(test);
    if (find(graph, &fact)) return true;
    if (test.a->type != SLOT_INT) return false;
    if (test.condition == IS_GE && test.b == graph_int(graph, 0))
        return bound_of(test.a) >= 0 || is_safe_increment(graph, test.a);
    if (test.condition != IS_BELOW) return false;
    if (node_is_constant(test.b) && bound_of(test.a) >= 0 && bound_of(test.a) < test.b->value) return true;
    return graph_knows(graph, (Test){IS_LT, test.a, test.b}) && is_natural(graph, test.a);
}

void graph_learn(Graph *graph, Test test) {
    Node fact = fact_of(test);
    graph_foretell(graph, fact, test.a);
    Node *a = fact.inputs[0];
    if (a->type != SLOT_INT) return;
    if (fact.condition == IS_LT) graph_learn(graph, (Test){IS_NE, a, graph_int(graph, INT32_MAX)});
    if (fact.condition == IS_BELOW && is_natural(graph, test.b)) {
        graph_learn(graph, is_not_negative(graph, a));
        graph_learn(graph, (Test){IS_LT, a, test.b});
    }
}
