/* Register allocation by linear scan. The blocks lie in one order, so a value lives from one position to
 * another. It has one location for all that time: a register or, if values that are used more densely need
 * them all, a spill slot. */
#include "vm/compiler/backend.h"

enum { LOOP_WEIGHT = 10, COLD_WEIGHT = 0 };

static Node *argument_of(const Block *predecessor, const Node *phi) {
    return predecessor->outgoing[phi->value].value;
}

#define FOR_EACH_PHI(phi, block) \
    for (Node * (phi) = (block)->first; (phi) && (phi)->op == IR_PHI; (phi) = (phi)->next)
#define FOR_EACH_PREDECESSOR(name, block) \
    for (Block * (name) = (block)->predecessors; (name); (name) = (name)->next_predecessor)

/* ---- Dead code ---- */

static void mark_used(GPtrArray *pending, Node *node) {
    if (!node || node->is_used || !node->block) return;
    node->is_used = true;
    g_ptr_array_add(pending, node);
}

static void find_used(const Graph *graph) {
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    for (const Block *block = graph->first; block; block = block->next)
        for (Node *node = block->first; node; node = node->next)
            if (node->op >= IR_STORE) mark_used(pending, node);
    while (pending->len > 0) {
        const Node *node = pending->pdata[--pending->len];
        for (int i = 0; i < MOST_INPUTS; i++) mark_used(pending, node->inputs[i]);
        for (uint32_t i = 0; node->snapshot && i < node->snapshot->count; i++)
            mark_used(pending, node->snapshot->values[i].value);
        if (node->op == IR_PHI)
            FOR_EACH_PREDECESSOR(predecessor, node->block) mark_used(pending, argument_of(predecessor, node));
    }
}

/* Takes out what is not used, and numbers the rest. The phis of a block have its own position. */
static void sweep(const Graph *graph) {
    uint32_t position = 0;
    for (Block *block = graph->first; block; block = block->next) {
        block->position = ++position;
        for (Node **link = &block->first, *node; (node = *link);) {
            node->position = node->end = node->op == IR_PHI ? block->position : position + 1;
            if (node->is_used) position = node->position;
            if (node->is_used)
                link = &node->next;
            else
                *link = node->next;
        }
        block->end = position;
    }
}

/* ---- Lifetimes ---- */

/* What a loop uses from outside is needed again in its next round. */
static void use(Node *value, const Node *user, uint32_t weight) {
    if (!value || !value->block) return;
    const Block *loop = user->block->loop;
    bool is_invariant = loop && value->position < loop->position;
    value->end = MAX(value->end, is_invariant ? loop->last_in_loop->end + 1 : user->position);
    value->weight += weight;
}

static void find_lifetimes(const Graph *graph) {
    for (const Block *block = graph->first; block; block = block->next) {
        uint32_t weight = block->is_cold ? COLD_WEIGHT : block->loop ? LOOP_WEIGHT : 1;
        for (Node *node = block->first; node; node = node->next) {
            node->weight += weight;
            for (int i = 0; i < MOST_INPUTS; i++) use(node->inputs[i], node, weight);
            for (uint32_t i = 0; node->snapshot && i < node->snapshot->count; i++)
                use(node->snapshot->values[i].value, node, 0);
        }
        if (!block->outgoing) continue;
        FOR_EACH_PHI(phi, block->successors[0]) {
            use(argument_of(block, phi), block->last, weight);
            argument_of(block, phi)->phi = phi;
        }
    }
}

/* ---- The scan ---- */

typedef struct {
    Graph *graph;
    Node *holders[MOST_REGISTERS];
    uint32_t awaited; /* the registers of the phis of this loop, which their next values will want */
    uint32_t spill_count;
} Scan;

static uint32_t bit_of(const Node *node) {
    return node && node->location >= 0 && node->location < MOST_REGISTERS ? 1U << node->location : 0;
}

/* A node may take the register of an input that it is the last to use. */
static uint32_t free_registers(const Scan *scan, uint32_t registers, uint32_t position) {
    for (uint32_t rest = registers; rest; rest &= rest - 1) {
        const Node *holder = scan->holders[__builtin_ctz(rest)];
        if (holder && holder->end > position) registers &= ~bit_of(holder);
    }
    return registers;
}

static uint32_t registers_of_arguments(const Node *phi) {
    uint32_t registers = 0;
    FOR_EACH_PREDECESSOR(predecessor, phi->block) registers |= bit_of(argument_of(predecessor, phi));
    return registers;
}

/* A value that is in the same register as its phi, or as its first input, needs no move. */
static Location best_of(const Scan *scan, const Node *node, uint32_t free) {
    const Node *phi = node->phi;
    uint32_t wishes[] = {bit_of(phi),
                         phi ? bit_of(phi->phi) : 0,
                         node->op == IR_PHI ? registers_of_arguments(node) : 0,
                         phi ? registers_of_arguments(phi) : 0,
                         bit_of(node->inputs[0]),
                         ~scan->awaited};
    for (size_t i = 0; i < G_N_ELEMENTS(wishes); i++)
        if (wishes[i] & free) return (Location)__builtin_ctz(wishes[i] & free);
    return (Location)__builtin_ctz(free);
}

static bool is_used_less_densely(const Node *a, const Node *b) {
    return (uint64_t)a->weight * (b->end - b->position + 1) <
           (uint64_t)b->weight * (a->end - a->position + 1);
}

static void allocate(Scan *scan, Node *node) {
    const Backend *backend = scan->graph->backend;
    uint32_t registers = type_is_float(node->type) ? backend->float_registers : backend->general_registers;
    uint32_t free = free_registers(scan, registers, node->position);
    if (free) {
        node->location = best_of(scan, node, free);
    } else {
        Node *victim = node;
        for (; registers; registers &= registers - 1)
            if (is_used_less_densely(scan->holders[__builtin_ctz(registers)], victim))
                victim = scan->holders[__builtin_ctz(registers)];
        node->location = victim->location;
        victim->location = (Location)(MOST_REGISTERS + MIN(scan->spill_count, MOST_SPILLS));
        scan->spill_count++;
    }
    if (bit_of(node)) scan->holders[node->location] = node;
    scan->graph->used_registers |= bit_of(node);
}

/* ---- Phis become moves ---- */

static bool is_read(const Move *moves, uint32_t count, Location location) {
    for (uint32_t i = 0; i < count; i++)
        if (moves[i].from == location) return true;
    return false;
}

/* They are meant to happen at once, so each waits until its target has been read. A ring is opened with the
 * scratch register. */
static void order_moves(Graph *graph, Block *block, Move *pending, uint32_t count) {
    block->moves = ARENA_NEW(&graph->arena, Move, 2 * count);
    while (count > 0) {
        uint32_t i = 0;
        while (i < count && is_read(pending, count, pending[i].to)) i++;
        if (i < count) {
            block->moves[block->move_count++] = pending[i];
            pending[i] = pending[--count];
            continue;
        }
        Location saved = pending[0].to;
        block->moves[block->move_count++] = (Move){graph->backend->scratch, saved, NULL};
        for (i = 0; i < count; i++)
            if (pending[i].from == saved) pending[i].from = graph->backend->scratch;
    }
}

static void add_moves(Graph *graph, Block *block) {
    uint32_t count = 0;
    FOR_EACH_PHI(phi, block->successors[0]) count++;
    Move *moves = ARENA_NEW(&graph->arena, Move, count);
    count = 0;
    FOR_EACH_PHI(phi, block->successors[0]) {
        const Node *argument = argument_of(block, phi);
        if (argument->location != phi->location)
            moves[count++] = (Move){phi->location, argument->location, argument};
    }
    order_moves(graph, block, moves, count);
}

bool registers_allocate(Graph *graph) {
    find_used(graph);
    sweep(graph);
    find_lifetimes(graph);
    Scan scan = {.graph = graph};
    for (const Block *block = graph->first; block; block = block->next) {
        if (!block->loop) scan.awaited = 0;
        for (Node *node = block->first; node; node = node->next) {
            if (node->type != SLOT_UNSET) allocate(&scan, node);
            if (node->op == IR_PHI && block == block->loop) scan.awaited |= bit_of(node);
        }
    }
    if (scan.spill_count > MOST_SPILLS) return false;
    for (Block *block = graph->first; block; block = block->next)
        if (block->outgoing) add_moves(graph, block);
    return true;
}
