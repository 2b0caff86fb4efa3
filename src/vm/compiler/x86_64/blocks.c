/* Lays a method out: its entry, the blocks that usually run, the cold ones, the slow paths, the safepoints,
 * and then its tables and constants. */
#include "vm/compiler/runtime.h"
#include "vm/compiler/x86_64/emitter.h"

enum { LOOP_ALIGNMENT = 32 };

void annotate(Emitter *emitter, uint16_t pc, MachineNote note, const char *symbol) {
    GArray *annotations = emitter->emitted->annotations;
    if (annotations)
        g_array_append_vals(annotations, &(Annotation){emitter->a.bytes->len, pc, note, symbol}, 1);
}

static void begin_node(Emitter *emitter, const Node *node) {
    emitter->node = node;
    annotate(emitter, node->pc, node->note, NULL);
}

Deferred defer(Emitter *emitter, GArray *list, const Node *node) {
    Deferred deferred = {node, label_new(&emitter->a), label_new(&emitter->a)};
    g_array_append_val(list, deferred);
    return deferred;
}

/* ---- Jumps ---- */

/* Nobody need go to such a block, unless the interpreter does. A jump backwards pays, so there is no ring of
 * them. */
static bool only_passes_on(const Block *block) {
    return block->dominator && block->first->op == IR_GOTO && block->move_count == 0;
}

static Block *destination(Block *block) {
    while (only_passes_on(block)) block = block->successors[0];
    return block;
}

static Label label_of(Emitter *emitter, Block *block) {
    block = destination(block);
    if (!block->label) block->label = label_new(&emitter->a);
    return block->label;
}

static void jump_unless_next(Emitter *emitter, Block *target, const Block *next) {
    if (destination(target) != next)
        assemble_jump(&emitter->a, ZYDIS_MNEMONIC_JMP, label_of(emitter, target));
}

static void emit_goto(Emitter *emitter, const Block *block, const Block *next) {
    annotate(emitter, block->last->pc, NOTE_MOVE, NULL);
    for (const Move *move = block->moves; move < block->moves + block->move_count; move++) {
        if (move->from == NO_LOCATION)
            emit_load(emitter, move->to, move->value);
        else
            emit_move(emitter, move->to, move->from);
    }
    begin_node(emitter, block->last);
    jump_unless_next(emitter, block->successors[0], next);
}

static void emit_branch(Emitter *emitter, const Node *node, const Block *next) {
    Block **successors = node->block->successors;
    bool is_inverted = destination(successors[0]) == next;
    ZydisMnemonic jump =
        emit_comparison(emitter, node, is_inverted ? condition_negated(node->condition) : node->condition);
    if (type_is_float(node->inputs[0]->type) && node->condition <= IS_NE)
        assemble_jump(&emitter->a, ZYDIS_MNEMONIC_JP,
                      label_of(emitter, successors[node->condition == IS_EQ]));
    assemble_jump(&emitter->a, jump, label_of(emitter, successors[is_inverted]));
    jump_unless_next(emitter, successors[!is_inverted], next);
}

static void emit_switch(Emitter *emitter, const Node *node) {
    Location index = in_register(emitter, node->inputs[0], RCX);
    EMIT(LEA, reg64(RAX), data_at(defer(emitter, emitter->data, node).start, sizeof(void *)));
    EMIT(MOVSXD, reg64(RCX), indexed(memory(RAX, 0, sizeof(int32_t)), index, sizeof(int32_t)));
    EMIT(ADD, reg64(RAX), reg64(RCX));
    EMIT(JMP, reg64(RAX));
}

/* ---- Safepoints ---- */

static void stop_if(Emitter *emitter, ZydisMnemonic jump, const Node *node) {
    Snapshot *snapshot = node->snapshot;
    if (!snapshot->label) snapshot->label = defer(emitter, emitter->slow_paths, node).start;
    assemble_jump(&emitter->a, jump, snapshot->label);
}

/* The return address tells the runtime which safepoint it is. */
static void emit_stop(Emitter *emitter, const Node *node) {
    emit_stub_call(emitter, STUB_STOP);
    node->snapshot->return_offset = emitter->a.bytes->len;
}

/* ---- Calls ---- */

static Mode mode_of(const Emitter *emitter) {
    return emitter->graph->method->modes[MODE_FOLDED];
}

static void emit_call(Emitter *emitter, const Node *node, const Block *next) {
    const Node *callee = node->inputs[0], *site = node->inputs[1];
    Location method = site->location == RSI ? RAX : RSI;
    emit_load(emitter, method, callee);
    emit_load(emitter, RDX, site);
    emit_move(emitter, RSI, method);
    EMIT(ADD, reg64(FRAME), imm(node->value));
    EMIT(CALL, slot_in(memory(RSI, offsetof(Method, machine_entries), sizeof(void *)), mode_of(emitter)));
    node->snapshot->return_offset = emitter->a.bytes->len;
    EMIT(SUB, reg64(FRAME), imm(node->value));
    jump_unless_next(emitter, node->block->successors[0], next);
}

static void check_stack(Emitter *emitter, Label overflow) {
    annotate(emitter, 0, NOTE_STACK_CHECK, NULL);
    EMIT(LEA, reg64(RAX),
         memory(FRAME, (int64_t)(machine_frame_extent(emitter->graph->method) * sizeof(Slot)),
                sizeof(void *)));
    EMIT(CMP, reg64(RAX), IN_STATE(entry.stack_limit));
    assemble_jump(&emitter->a, ZYDIS_MNEMONIC_JNBE, overflow);
    annotate(emitter, 0, NOTE_ENTRY, NULL);
}

static Operand in_frame(const Emitter *emitter, size_t offset) {
    return memory(FRAME, (int64_t)(emitter->graph->method->local_count * sizeof(Slot) + offset),
                  sizeof(uint32_t));
}

static void emit_entry(Emitter *emitter, Deferred entry) {
    check_stack(emitter, entry.start);
    label_bind(&emitter->a, entry.back);
    EMIT(MOV, in_frame(emitter, offsetof(Frame, depth)), imm(0));
    if (mode_of(emitter) == MODE_FOLDED)
        EMIT(MOV, in_frame(emitter, offsetof(Frame, site)), reg(RDX, sizeof(SiteIndex)));
}

/* To the program's code, a call of the library is one more step. Whether the stack really overflows is for
 * the interpreter to say. */
static void emit_cold_entries(Emitter *emitter, Deferred entry) {
    if (mode_of(emitter) == MODE_FOLDED) {
        emitter->emitted->entries[MODE_STEPPED] = emitter->a.bytes->len;
        check_stack(emitter, entry.start);
        EMIT(SUB, reg64(FUEL), imm(FUEL_PER_STEP));
        assemble_jump(&emitter->a, ZYDIS_MNEMONIC_JMP, entry.back);
    }
    label_bind(&emitter->a, entry.start);
    annotate(emitter, 0, NOTE_STACK_CHECK, NULL);
    EMIT(JMP, slot_in(IN_STATE(stubs), STUB_CALL));
}

/* ---- Blocks ---- */

static void emit_in_block(Emitter *emitter, const Node *node, const Block *next) {
    switch (node->op) {
    case IR_CHECK: stop_if(emitter, emit_comparison(emitter, node, node->condition), node); break;
    case IR_PAY:
        EMIT(SUB, reg64(FUEL),
             node->inputs[0] ? reg64(in_register(emitter, node->inputs[0], RAX)) : imm(node->value));
        if (node->snapshot) stop_if(emitter, ZYDIS_MNEMONIC_JS, node);
        break;
    case IR_GOTO: emit_goto(emitter, node->block, next); break;
    case IR_BRANCH: emit_branch(emitter, node, next); break;
    case IR_SWITCH: emit_switch(emitter, node); break;
    case IR_CALL: emit_call(emitter, node, next); break;
    case IR_RETURN:
        if (node->inputs[0]) emit_load(emitter, RAX, node->inputs[0]);
        if (node->inputs[0] && node->inputs[0]->type == SLOT_FLOAT)
            EMIT(MOV, reg(RAX, sizeof(float)), reg(RAX, sizeof(float)));
        EMIT(RET, NO_OPERANDS);
        break;
    case IR_STOP:
        if (node->snapshot->label)
            stop_if(emitter, ZYDIS_MNEMONIC_JMP, node);
        else
            emit_stop(emitter, node);
        break;
    default: emit_node(emitter, node);
    }
}

static bool seldom_runs(const Block *block) {
    return block->is_cold || (block->dominator && block->last->op == IR_STOP);
}

static Block *first_from(Block *block, bool is_cold) {
    while (block && (only_passes_on(block) || seldom_runs(block) != is_cold)) block = block->next;
    return block;
}

static void emit_blocks(Emitter *emitter, bool is_cold) {
    for (Block *block = first_from(emitter->graph->first, is_cold), *next; block; block = next) {
        next = first_from(block->next, is_cold);
        annotate(emitter, block->first->pc, NOTE_ALIGNMENT, NULL);
        if (block == block->loop) assemble_padding(&emitter->a, LOOP_ALIGNMENT);
        label_bind(&emitter->a, label_of(emitter, block));
        block->offset = emitter->a.bytes->len;
        for (const Node *node = block->first; node; node = node->next) {
            begin_node(emitter, node);
            emit_in_block(emitter, node, next);
        }
    }
}

static void emit_slow_paths(Emitter *emitter) {
    for (guint i = 0; i < emitter->slow_paths->len; i++) {
        const Deferred *slow_path = &g_array_index(emitter->slow_paths, Deferred, i);
        const Node *node = slow_path->node;
        label_bind(&emitter->a, slow_path->start);
        begin_node(emitter, node);
        if (node->snapshot) annotate(emitter, node->pc, NOTE_EXIT, NULL);
        if (node->snapshot)
            emit_stop(emitter, node);
        else
            emit_slow_path(emitter, slow_path);
    }
}

static void emit_data(Emitter *emitter) {
    for (guint i = 0; i < emitter->data->len; i++) {
        const Deferred *data = &g_array_index(emitter->data, Deferred, i);
        const Node *node = data->node;
        assemble_padding(&emitter->a, sizeof node->value);
        label_bind(&emitter->a, data->start);
        if (node->op == IR_CONSTANT)
            g_byte_array_append(emitter->a.bytes, (const uint8_t *)&node->value, sizeof node->value);
        for (uint32_t j = 0; node->op == IR_SWITCH && j < node->block->successor_count; j++)
            assemble_table_entry(&emitter->a, data->start, label_of(emitter, node->block->successors[j]));
    }
}

void x86_64_emit(Graph *graph, Emitted *emitted) {
    g_autoptr(GArray) slow_paths = g_array_new(false, false, sizeof(Deferred)),
                      data = g_array_new(false, false, sizeof(Deferred));
    Emitter emitter = {assembler_new(emitted->bytes), graph, emitted, NULL, slow_paths, data};
    Deferred entry = {NULL, label_new(&emitter.a), label_new(&emitter.a)};
    if (graph->is_callable) emit_entry(&emitter, entry);
    emit_blocks(&emitter, false);
    emitted->cold_start = emitted->bytes->len;
    emit_blocks(&emitter, true);
    emit_slow_paths(&emitter);
    if (graph->is_callable) emit_cold_entries(&emitter, entry);
    emitted->data_start = emitted->bytes->len;
    emit_data(&emitter);
    assembler_finish(&emitter.a);
}
