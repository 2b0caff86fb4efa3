/* The order in which the instructions are built, and what happens where paths part.
 *
 * Code is built from the top down. The method's entry, the head of each loop and the return from each call
 * are *starts*: the frame is whole there and nothing is known, so the interpreter can hand over at any. A
 * jump backwards saves the slots and goes to a start, which works for any flow of control.
 *
 * A loop that can go round without a call gets more. Its first round is *peeled* off, and it is built a
 * second time, with its variables in phis. The first round dominates the others, so they do not repeat the
 * checks and the loads that cannot have changed. */
#include "vm/compiler/ssa/builder.h"
#include "vm/interpreter/interpreter.h"

enum { LARGEST_PEELED_LOOP = 500, LONGEST_CHAIN_OF_CASES = 3 };

typedef enum { LOOP_CLOSED, LOOP_FIRST_ROUND, LOOP_LATER_ROUNDS } LoopStage;
typedef enum { SLOT_IS_READ = 1, SLOT_IS_INCREMENTED = 2, SLOT_IS_WRITTEN = 4 } SlotUse;

struct Loop {
    uint32_t head, end; /* `end` is just after the last jump back */
    LoopStage stage;
    Path *back_edges; /* of the first round */
    uint8_t *uses;    /* by local slot: a set of SlotUses */
    uint32_t memory_written;
    const Path *at_header;
    struct {
        Node access;
        MemoryPart part;
    } carried[MOST_CARRIED]; /* what one round stores and the next may load, as in sums[i] += x */
    uint32_t carried_count;
};

static Instruction *instruction_at(const Builder *builder, uint32_t index) {
    return &builder->method->decoded.instructions[index];
}

/* ---- Starts ---- */

static Block *start_block(const Builder *builder, Block **start) {
    if (!*start) *start = block_new(builder->graph, NULL);
    return *start;
}

static void begin_at(Builder *builder, Block *start) {
    path_follow(builder, path_new(builder, start));
}

Block *block_after_call(Builder *builder) {
    return start_block(builder, &builder->returns[builder_index(builder, builder->ip)]);
}

/* ---- Going on to another instruction ---- */

/* If the next round does not load it after all, these go as dead code. */
static void load_carried(Builder *builder, const Loop *loop) {
    for (uint32_t i = 0; i < loop->carried_count; i++)
        builder->path->slots[carrying_slot(builder, i)].value =
            load_from(builder, loop->carried[i].access, loop->carried[i].part);
}

/* A counter that was not negative after the first round is taken never to be. Mostly that can be proved. */
static void close_round(Builder *builder, const Loop *loop) {
    for (uint32_t i = 0; i < slot_count(builder); i++) {
        Node *phi = loop->at_header->slots[i].value;
        if (!phi) save_slot(builder, i);
        if (!phi || phi->block != builder->loop) continue;
        Node *value = read_slot(builder, slot_place(builder->method, i));
        if (phi->type == SLOT_INT && graph_knows(builder->graph, is_not_negative(builder->graph, phi)) &&
            phi->epoch)
            require_that(builder, is_not_negative(builder->graph, value), NOTE_RANGE_CHECK);
    }
    load_carried(builder, loop);
    safepoint_poll(builder, 0);
    end_with_arguments(builder, builder->loop);
}

static void go_to(Builder *builder, Path *path, Instruction *target) {
    uint32_t index = builder_index(builder, target);
    Loop *loop = builder->loops[index];
    if (!loop || loop->stage == LOOP_FIRST_ROUND) {
        path_add(loop ? &loop->back_edges : &builder->arrivals[index], path);
        builder->path = NULL;
        return;
    }
    Instruction *jump = builder->ip;
    builder->ip = target;
    path_follow(builder, path);
    if (loop->stage == LOOP_LATER_ROUNDS) {
        close_round(builder, loop);
    } else {
        save_all_slots(builder);
        safepoint_poll(builder, 0);
        end_block(builder, (Node){.op = IR_GOTO}, start_block(builder, &builder->graph->starts[index]));
    }
    builder->ip = jump;
}

static void charge(const Builder *builder) {
    builder->path->debt += builder->price;
    builder->path->unchecked++;
}

/* ---- Where paths part ---- */

static Path *side_of(Builder *builder, const Path *path, const Node *branch, bool is_taken) {
    Graph *graph = builder->graph;
    Path *side = path_copy(builder, path, block_new(graph, path->block));
    Test test = {branch->condition, branch->inputs[0], branch->inputs[1]};
    graph->block = side->block;
    if (!type_is_float(test.a->type)) graph_learn(graph, is_taken ? test : test_negated(test));
    return side;
}

/* Gives the path on which the test holds, and in `other` that on which it does not. Either is NULL if it is
 * impossible. */
static Path *part(Builder *builder, Test test, int32_t if_nan, Path **other) {
    Path *path = builder->path;
    bool is_exact = !type_is_float(test.a->type);
    bool is_certain = is_exact && graph_knows(builder->graph, test);
    if (is_certain || (is_exact && graph_knows(builder->graph, test_negated(test)))) {
        *other = is_certain ? NULL : path;
        return is_certain ? path : NULL;
    }
    Node branch = {{test.a, test.b}, if_nan, .op = IR_BRANCH, .condition = test.condition};
    Block **successors = end_with_successors(builder, branch, 2);
    Path *taken = side_of(builder, path, &branch, true);
    *other = side_of(builder, path, &branch, false);
    successors[0] = taken->block;
    successors[1] = (*other)->block;
    return taken;
}

static Test test_of_jump(Builder *builder, int32_t *if_nan) {
    const Instruction *jump = builder->ip;
    Node *a = read_slot(builder, jump->a);
    if (jump->input_count == 2)
        return (Test){(jump->operation - OP_if_icmpeq) % (OP_if_acmpeq - OP_if_icmpeq), a,
                      read_slot(builder, jump->b)};
    Condition condition = jump->operation - (jump->operation >= OP_ifnull ? OP_ifnull : OP_ifeq);
    if (a->op != IR_COMPARE) return (Test){condition, a, graph_constant(builder->graph, a->type, 0)};
    *if_nan = (int32_t)a->value;
    return (Test){condition, a->inputs[0], a->inputs[1]};
}

void build_jump(Builder *builder) {
    Instruction *jump = builder->ip;
    Path *taken = builder->path, *other = NULL;
    charge(builder);
    if (jump->operation != OP_goto) {
        int32_t if_nan = 0;
        Test test = test_of_jump(builder, &if_nan);
        taken = part(builder, test, if_nan, &other);
    }
    if (taken) go_to(builder, taken, instruction_target(jump));
    if (other) go_to(builder, other, jump + 1);
}

/* Goes on where it does not hold. False if that cannot be. */
static bool jump_if(Builder *builder, Test test, Instruction *target) {
    Path *other, *taken = part(builder, test, 0, &other);
    if (taken) go_to(builder, taken, target);
    if (other) path_follow(builder, other);
    return other;
}

static void search_cases(Builder *builder, Node *key, uint32_t low, uint32_t high) {
    const SwitchTable *table = builder->ip->table;
    if (high - low <= LONGEST_CHAIN_OF_CASES) {
        for (uint32_t i = low; i < high; i++)
            if (!jump_if(builder, (Test){IS_EQ, key, graph_int(builder->graph, table->cases[i].key)},
                         table->cases[i].target))
                return;
        go_to(builder, builder->path, table->fallback);
        return;
    }
    uint32_t middle = (low + high) / 2;
    Path *halves[2];
    halves[0] =
        part(builder, (Test){IS_LT, key, graph_int(builder->graph, table->cases[middle].key)}, 0, &halves[1]);
    for (int i = 0; i < 2; i++) {
        if (!halves[i]) continue;
        path_follow(builder, halves[i]);
        search_cases(builder, key, i ? middle : low, i ? high : middle);
    }
}

static void jump_through_table(Builder *builder, Node *key) {
    Graph *graph = builder->graph;
    const SwitchTable *table = builder->ip->table;
    Node *index = graph_binary_with(graph, IR_SUBTRACT, key, table->cases[0].key);
    if (!jump_if(builder, (Test){IS_NOT_BELOW, index, graph_int(graph, (int32_t)table->count)},
                 table->fallback))
        return;
    const Path *path = builder->path;
    Block **successors = end_with_successors(builder, (Node){{index}, .op = IR_SWITCH}, table->count);
    for (uint32_t i = 0; i < table->count; i++) {
        uint32_t first = 0;
        while (table->cases[first].target != table->cases[i].target) first++;
        successors[i] = first < i ? successors[first] : block_new(graph, path->block);
        if (first == i) go_to(builder, path_copy(builder, path, successors[i]), table->cases[i].target);
    }
}

void build_switch(Builder *builder) {
    const Instruction *ip = builder->ip;
    Node *key = read_slot(builder, ip->a);
    charge(builder);
    if (ip->operation == OP_tableswitch && ip->table->count > LONGEST_CHAIN_OF_CASES)
        jump_through_table(builder, key);
    else
        search_cases(builder, key, 0, ip->table->count);
}

void detour_unless(Builder *builder, Test test) {
    Path *path = builder->path;
    if (graph_knows(builder->graph, test)) return;
    Node branch = {{test.a, test.b}, .op = IR_BRANCH, .condition = test.condition};
    Block **successors = end_with_successors(builder, branch, 2);
    path_add(&builder->detours, side_of(builder, path, &branch, false));
    path_follow(builder, side_of(builder, path, &branch, true));
    successors[0] = builder->path->block;
    successors[1] = builder->detours->block;
}

bool take_detours(Builder *builder) {
    if (!builder->detours) return false;
    charge(builder);
    go_to(builder, builder->path, builder->ip + 1);
    builder->is_cold = true;
    paths_merge(builder, g_steal_pointer(&builder->detours));
    return true;
}

/* ---- One instruction ---- */

static bool is_left_to_interpreter(const Builder *builder, const Instruction *instruction) {
    uint8_t operation = instruction->operation;
    return operation == DO_LINK || operation == DO_ACCESS || operation == OP_athrow ||
           is_slow_allocation(builder, instruction) ||
           (builder->vm->tracer.stops && !builder->graph->is_listed && interpreter_has_trap(instruction));
}

static bool is_return(const Instruction *instruction) {
    return opcode_is_return(instruction->operation) || instruction->operation == DO_RETURN_NARROW;
}

static void build_instruction(Builder *builder) {
    Graph *graph = builder->graph;
    const Instruction *ip = builder->ip;
    builder->snapshot = NULL;
    if (builder->path->unchecked >= FUEL_RESERVE - 1) safepoint_poll(builder, 0);
    if (graph->is_listed) mark_places(builder);
    if (is_left_to_interpreter(builder, ip)) {
        end_block(builder,
                  (Node){.op = IR_STOP,
                         .snapshot = take_snapshot(builder),
                         .note = ip->operation == DO_LINK ? NOTE_NEVER_RUN : NOTE_EXIT},
                  NULL);
    } else if (operation_is_jump(ip->operation)) {
        build_jump(builder);
    } else if (operation_is_switch(ip->operation)) {
        build_switch(builder);
    } else if (is_return(ip)) {
        build_return(builder);
    } else if (operation_is_call(ip->operation)) {
        build_call(builder);
    } else if (!build_value(builder)) {
        build_object_instruction(builder);
    }
    graph->note = NOTE_NONE;
    if (!builder->path) return;
    charge(builder);
    go_to(builder, builder->path, builder->ip + 1);
}

static bool may_call(const Builder *builder, const Instruction *instruction) {
    const Intrinsic *intrinsic = builder->intrinsics[builder_index(builder, instruction)];
    return operation_is_call(instruction->operation) && (!intrinsic || intrinsic_has_detours(intrinsic));
}

static void build_return_from_call(Builder *builder) {
    Graph *graph = builder->graph;
    Instruction *call = builder->ip;
    uint32_t next = builder_index(builder, call) + 1;
    begin_at(builder, block_after_call(builder));
    if (!builder->loops[next]) graph->starts[next] = graph->block;
    if (call->has_result)
        give(builder, graph_add(graph, (Node){.op = IR_RESULT, .type = result_type(builder)}));
    go_to(builder, builder->path, call + 1);
}

/* ---- Loops ---- */

static void find_loops(Builder *builder) {
    for (uint32_t i = 0; i < builder->method->decoded.instruction_count; i++) {
        const Instruction *jump = instruction_at(builder, i);
        for (uint32_t j = 0; j < instruction_target_count(jump); j++) {
            uint32_t head = builder_index(builder, instruction_target_at(jump, j));
            if (head > i) continue;
            if (!builder->loops[head]) builder->loops[head] = ARENA_NEW(&builder->graph->arena, Loop, 1);
            *builder->loops[head] = (Loop){.head = head, .end = i + 1};
        }
    }
}

static void note_uses(const Builder *builder, Loop *loop, const Instruction *ip) {
    const Method *method = builder->method;
    if (ip->operation == OP_iinc)
        loop->uses[place_index(method, ip->a)] |=
            SLOT_IS_READ | (ip->value.i == 1 ? SLOT_IS_INCREMENTED : SLOT_IS_WRITTEN);
    if (ip->operation == DO_MOVE && ip->a < 0) loop->uses[place_index(method, ip->a)] |= SLOT_IS_READ;
    if (ip->operation == DO_MOVE && ip->to < 0) loop->uses[place_index(method, ip->to)] |= SLOT_IS_WRITTEN;
    loop->memory_written |= memory_written_by(builder, ip);
}

/* Looks at what a round can reach without coming to a start. True if that includes its own head. */
static bool survey_loop(const Builder *builder, Loop *loop) {
    Arena *arena = &builder->graph->arena;
    bool *is_reached = ARENA_NEW(arena, bool, loop->end - loop->head + 1), goes_round = false;
    loop->uses = ARENA_NEW(arena, uint8_t, builder->method->local_count);
    uint32_t size = 0;
    for (uint32_t i = loop->head; i < loop->end; i++) {
        const Instruction *ip = instruction_at(builder, i);
        if (i > loop->head && (!is_reached[i - loop->head] || builder->loops[i])) continue;
        size++;
        if (is_left_to_interpreter(builder, ip) || is_return(ip) ||
            (operation_is_call(ip->operation) && !builder->intrinsics[i]))
            continue;
        note_uses(builder, loop, ip);
        for (uint32_t j = 0; j < instruction_target_count(ip); j++) {
            uint32_t target = builder_index(builder, instruction_target_at(ip, j));
            goes_round |= target == loop->head;
            if (target > i && target < loop->end) is_reached[target - loop->head] = true;
        }
        is_reached[i + 1 - loop->head] |= ip->operation != OP_goto && !operation_is_switch(ip->operation);
    }
    return goes_round && size <= LARGEST_PEELED_LOOP;
}

/* A store whose epoch still holds has been made on every path, and was the last into its part. */
static void choose_carried(Builder *builder, Loop *loop) {
    for (int part = 0; part < MEMORY_PART_COUNT && loop->carried_count < MOST_CARRIED; part++) {
        const Node *access = &builder->last_stores[part];
        if (!(loop->memory_written & 1U << part) || !access->epoch ||
            access->epoch != builder->path->epochs[part])
            continue;
        loop->carried[loop->carried_count].access = *access;
        loop->carried[loop->carried_count++].part = part;
    }
    load_carried(builder, loop);
}

static void add_carrying_phis(const Builder *builder, const Loop *loop) {
    for (uint32_t i = 0; i < loop->carried_count; i++) {
        Node access = loop->carried[i].access;
        access.epoch = builder->path->epochs[loop->carried[i].part];
        graph_foretell(
            builder->graph, access,
            graph_add(builder->graph,
                      (Node){.value = carrying_slot(builder, i), .op = IR_PHI, .type = access.type}));
    }
}

/* The variables that the loop reads are put into values, and the others into the frame. */
static void begin_later_rounds(Builder *builder, Loop *loop) {
    Graph *graph = builder->graph;
    const Method *method = builder->method;
    builder->ip = instruction_at(builder, loop->head);
    paths_merge(builder, loop->back_edges);
    Path *entering = builder->path;
    for (uint32_t i = 0; i < slot_count(builder); i++) {
        uint8_t use = i < method->local_count && slot_type(builder, i) != SLOT_UNSET ? loop->uses[i] : 0;
        if (!(use & SLOT_IS_READ) || use == SLOT_IS_READ) save_slot(builder, i);
        if (use & SLOT_IS_READ)
            read_slot(builder, slot_place(method, i));
        else
            entering->slots[i] = (SlotValue){0};
    }
    choose_carried(builder, loop);
    safepoint_poll(builder, 0);
    Path *header = path_copy(builder, entering, block_new(graph, entering->block));
    end_with_arguments(builder, header->block);

    builder->loop = header->block;
    path_follow(builder, header);
    forget_memory(builder, loop->memory_written);
    add_carrying_phis(builder, loop);
    for (uint32_t i = 0; i < method->local_count; i++) {
        Node *first = header->slots[i].value;
        if (!first || loop->uses[i] == SLOT_IS_READ) continue;
        Node *phi = phi_new(builder, i);
        phi->epoch =
            !(loop->uses[i] & SLOT_IS_WRITTEN) && graph_knows(graph, is_not_negative(builder->graph, first));
        if (phi->epoch) graph_learn(graph, is_not_negative(builder->graph, phi));
        write_slot(builder, slot_place(method, i), phi);
    }
    loop->at_header = path_copy(builder, header, NULL);
    path_add(&builder->arrivals[loop->head], header);
}

static void build_range(Builder *builder, uint32_t first, uint32_t end, bool is_in_loop);

/* One that reaches beyond the loop around it has to do without. */
static bool build_loop(Builder *builder, Loop *loop, uint32_t limit) {
    begin_at(builder, start_block(builder, &builder->graph->starts[loop->head]));
    path_add(&builder->arrivals[loop->head], builder->path);
    if (loop->end > limit || !survey_loop(builder, loop)) return false;
    loop->stage = LOOP_FIRST_ROUND;
    build_range(builder, loop->head, loop->end, true);
    if (loop->back_edges) {
        loop->stage = LOOP_LATER_ROUNDS;
        begin_later_rounds(builder, loop);
        build_range(builder, loop->head, loop->end, true);
        builder->loop->last_in_loop = builder->graph->last;
        builder->loop = NULL;
    }
    loop->stage = LOOP_CLOSED;
    return true;
}

/* The starts in it are made only the first time. */
static void build_range(Builder *builder, uint32_t first, uint32_t end, bool is_in_loop) {
    for (uint32_t i = first; i < end; i++) {
        Loop *loop = builder->loop || (is_in_loop && i == first) ? NULL : builder->loops[i];
        if (loop && build_loop(builder, loop, end)) {
            i = loop->end - 1;
            continue;
        }
        builder->ip = instruction_at(builder, i);
        builder->graph->pc = builder->ip->pc;
        if (builder->arrivals[i]) {
            paths_merge(builder, g_steal_pointer(&builder->arrivals[i]));
            build_instruction(builder);
        }
        if (!builder->loop && may_call(builder, builder->ip)) build_return_from_call(builder);
        builder->is_cold = false;
    }
}

void graph_build(Graph *graph, Vm *vm) {
    Method *method = graph->method;
    uint32_t count = method->decoded.instruction_count;
    bool is_stepped = method->modes[MODE_FOLDED] == MODE_STEPPED;
    Builder builder = {graph,
                       vm,
                       method,
                       is_stepped,
                       FUEL_PER_INSTRUCTION + (is_stepped ? FUEL_PER_STEP : 0),
                       .arrivals = ARENA_NEW(&graph->arena, Path *, count),
                       .loops = ARENA_NEW(&graph->arena, Loop *, count),
                       .intrinsics = ARENA_NEW(&graph->arena, const Intrinsic *, count),
                       .returns = ARENA_NEW(&graph->arena, Block *, count)};
    find_loops(&builder);
    for (uint32_t i = 0; i < count; i++)
        builder.intrinsics[i] = find_intrinsic(&builder, instruction_at(&builder, i));
    if (!builder.loops[0]) {
        begin_at(&builder, start_block(&builder, &graph->starts[0]));
        path_add(&builder.arrivals[0], builder.path);
    }
    build_range(&builder, 0, count, false);
}
