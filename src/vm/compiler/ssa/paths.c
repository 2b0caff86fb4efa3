/* Paths through the method, the blocks that they run in, and what happens where they meet. */
#include "vm/compiler/ssa/builder.h"

enum { MOST_SELECTS = 2, LONGEST_SELECTED_SIDE = 2 };

uint32_t carrying_slot(const Builder *builder, uint32_t index) {
    return builder->method->local_count + builder->method->max_stack + index;
}

static size_t path_size(const Builder *builder) {
    return sizeof(Path) + carrying_slot(builder, MOST_CARRIED) * sizeof(SlotValue);
}

static void place(const Builder *builder, Block *block) {
    Graph *graph = builder->graph;
    if (block->is_placed) return;
    block->is_placed = true;
    block->is_cold |= builder->is_cold;
    block->loop = builder->loop;
    *(graph->last ? &graph->last->next : &graph->first) = block;
    graph->last = block;
}

void path_follow(Builder *builder, Path *path) {
    place(builder, path->block);
    builder->path = path;
    builder->graph->block = path->block;
    builder->snapshot = NULL;
}

Path *path_new(const Builder *builder, Block *block) {
    Path *path = arena_alloc(&builder->graph->arena, path_size(builder));
    path->block = block;
    return path;
}

Path *path_copy(const Builder *builder, const Path *path, Block *block) {
    Path *copy = arena_copy(&builder->graph->arena, path, path_size(builder));
    copy->next = NULL;
    copy->block = block;
    return copy;
}

Block **end_with_successors(const Builder *builder, Node last, uint32_t count) {
    Block *block = graph_add(builder->graph, last)->block;
    block->successor_count = count;
    return block->successors = ARENA_NEW(&builder->graph->arena, Block *, count);
}

void end_block(Builder *builder, Node last, Block *successor) {
    Block **successors = end_with_successors(builder, last, successor != NULL);
    if (successor) *successors = successor;
    builder->path = NULL;
}

void end_with_arguments(Builder *builder, Block *target) {
    Block *block = builder->path->block;
    block->outgoing = builder->path->slots;
    block->next_predecessor = target->predecessors;
    target->predecessors = block;
    end_block(builder, (Node){.op = IR_GOTO}, target);
}

Node *phi_new(const Builder *builder, uint32_t slot) {
    return graph_add(builder->graph, (Node){.value = slot, .op = IR_PHI, .type = slot_type(builder, slot)});
}

/* ---- Where paths meet ---- */

void path_add(Path **list, Path *path) {
    path->next = *list;
    *list = path;
}

/* A slot that some path does not hold in a value is left to the frame. */
static SlotValue merge_slot(const Builder *builder, const Path *paths, uint32_t slot) {
    SlotValue merged = paths->slots[slot];
    bool is_same = true;
    for (const Path *path = paths; path; path = path->next) {
        if (!path->slots[slot].value) return (SlotValue){0};
        is_same &= path->slots[slot].value == merged.value;
        merged.is_dirty |= path->slots[slot].is_dirty;
    }
    if (!is_same) merged.value = merged.is_dirty ? phi_new(builder, slot) : NULL;
    return merged;
}

/* The debt is that of a path which comes straight from a branch, so that this needs no block to pay in. */
static Path *merged_path(Builder *builder, const Path *paths) {
    Block *dominator = paths->block;
    for (const Path *path = paths; path; path = path->next)
        dominator = block_common_dominator(dominator, path->block);
    Path *merged = path_copy(builder, paths, block_new(builder->graph, dominator));
    for (const Path *path = paths; path; path = path->next) {
        if (!path->block->is_placed) merged->debt = path->debt;
        merged->unchecked = MAX(merged->unchecked, path->unchecked);
        for (int part = 0; part < MEMORY_PART_COUNT; part++)
            if (path->epochs[part] != paths->epochs[part]) merged->epochs[part] = ++builder->epoch_count;
    }
    builder->graph->block = merged->block;
    for (uint32_t i = 0; i < slot_count(builder); i++)
        merged->slots[i] =
            slot_type(builder, i) == SLOT_UNSET ? (SlotValue){0} : merge_slot(builder, paths, i);
    return merged;
}

/* A branch that only chooses between values, as in Math.max, is often hard to foretell. Then both of its
 * sides are run, and the right values are selected. Two constants are mostly a boolean, on which the next
 * branch depends anyway. */

static bool may_run_in_vain(const Block *side) {
    uint32_t count = 0;
    for (const Node *node = side->first; node; node = node->next) {
        bool is_harmless = (node->op >= IR_ADD && node->op <= IR_SUBTRACT) || node->op == IR_NEGATE ||
                           node->note == NOTE_RELOAD;
        if (node->op != IR_MARK && (!is_harmless || ++count > LONGEST_SELECTED_SIDE)) return false;
    }
    return true;
}

static bool needs_select(const Builder *builder, const Path *a, const Path *b, uint32_t slot) {
    return a->slots[slot].value != b->slots[slot].value &&
           (a->slots[slot].is_dirty || b->slots[slot].is_dirty) && slot_type(builder, slot) != SLOT_UNSET;
}

static bool only_choose_values(const Builder *builder, const Path *a, const Path *b) {
    const Block *fork = a->block->dominator;
    if (!b || b->next || !fork || fork != b->block->dominator || fork->last->op != IR_BRANCH ||
        type_is_float(fork->last->inputs[0]->type))
        return false;
    for (int i = 0; i < 2; i++)
        if ((fork->successors[i] != a->block && fork->successors[i] != b->block) ||
            !may_run_in_vain(fork->successors[i]))
            return false;
    uint32_t count = 0;
    for (uint32_t i = 0; i < slot_count(builder); i++) {
        if (!needs_select(builder, a, b, i)) continue;
        const Node *x = a->slots[i].value, *y = b->slots[i].value;
        if (!x || !y || type_is_float(x->type) || (node_is_constant(x) && node_is_constant(y))) return false;
        count++;
    }
    return count > 0 && count <= MOST_SELECTS;
}

static Node *select_by(const Builder *builder, const Node *branch, Node *if_taken, Node *otherwise) {
    return graph_add(builder->graph, (Node){{branch->inputs[0], branch->inputs[1], if_taken, otherwise},
                                            .op = IR_SELECT,
                                            .type = if_taken->type,
                                            .condition = branch->condition});
}

/* `later` is the one whose block is, or will be, the later in the order. */
static void select_values(Builder *builder, Path *earlier, Path *later) {
    Graph *graph = builder->graph;
    Block *fork = earlier->block->dominator;
    Node branch = *fork->last;
    const Path *taken = fork->successors[0] == earlier->block ? earlier : later,
               *other = taken == earlier ? later : earlier;
    Path *merged = path_copy(builder, other, block_new(graph, fork));
    *fork->last = (Node){.op = IR_GOTO, .block = fork, .pc = branch.pc, .location = NO_LOCATION};
    fork->successors[0] = earlier->block;
    fork->successor_count = 1;
    path_follow(builder, earlier);
    end_block(builder, (Node){.op = IR_GOTO}, later->block);
    path_follow(builder, later);
    end_block(builder, (Node){.op = IR_GOTO}, merged->block);

    path_follow(builder, merged);
    merged->unchecked = MAX(taken->unchecked, other->unchecked);
    graph->pc = branch.pc;
    for (uint32_t i = 0; i < slot_count(builder); i++) {
        SlotValue *slot = &merged->slots[i];
        slot->is_dirty |= taken->slots[i].is_dirty;
        if (needs_select(builder, taken, other, i))
            slot->value = select_by(builder, &branch, taken->slots[i].value, slot->value);
        else if (slot->value != taken->slots[i].value)
            *slot = (SlotValue){0};
    }
    graph->note = NOTE_COUNT_UP;
    if (taken->debt != other->debt)
        graph_add(graph, (Node){{select_by(builder, &branch, graph_long(graph, taken->debt - other->debt),
                                           graph_long(graph, 0))},
                                .op = IR_PAY});
    graph->note = NOTE_NONE;
    graph->pc = builder->ip->pc;
}

static bool comes_before(const Block *a, const Block *b) {
    if (!a->is_placed || !b->is_placed) return a->is_placed;
    while (a && a != b) a = a->next;
    return a;
}

void paths_merge(Builder *builder, Path *paths) {
    if (!paths->next && (!paths->block->is_placed || paths->block == builder->graph->last)) {
        path_follow(builder, paths);
        return;
    }
    if (only_choose_values(builder, paths, paths->next)) {
        bool is_in_order = comes_before(paths->block, paths->next->block);
        select_values(builder, is_in_order ? paths : paths->next, is_in_order ? paths->next : paths);
        return;
    }
    Path *merged = merged_path(builder, paths);
    for (Path *path = paths; path; path = path->next) {
        path->block->is_cold |= !path->block->is_placed;
        path_follow(builder, path);
        for (uint32_t i = 0; i < slot_count(builder); i++)
            if (!merged->slots[i].value) save_slot(builder, i);
        if (path->debt != merged->debt)
            graph_add(builder->graph,
                      (Node){.value = path->debt - merged->debt, .op = IR_PAY, .note = NOTE_COUNT_UP});
        end_with_arguments(builder, merged->block);
    }
    path_follow(builder, merged);
}
