/* From nodes to instructions. Private to this folder: blocks.c lays out the code, and nodes.c computes the
 * values. */
#pragma once

#include "vm/compiler/x86_64/assembler.h"

/* What a node has left for the end of the code: a slow path, a table or a constant. */
typedef struct {
    const Node *node;
    Label start, back;
} Deferred;

typedef struct {
    Assembler a;
    Graph *graph;
    Emitted *emitted;
    const Node *node; /* that is being emitted */
    GArray *slow_paths, *data;
} Emitter;

#define EMIT(name, ...) ASM(&emitter->a, name, __VA_ARGS__)

static inline size_t size_of(const Node *node) {
    return slot_type_is_wide(node->type) ? sizeof(int64_t) : sizeof(int32_t);
}

/* The next instructions are for this. */
void annotate(Emitter *emitter, uint16_t pc, MachineNote note, const char *symbol);

Deferred defer(Emitter *emitter, GArray *list, const Node *node);

/* All 64 bits, between any two locations. It may use rcx. */
void emit_move(Emitter *emitter, Location to, Location from);
void emit_load(Emitter *emitter, Location to, const Node *value);

/* A register that holds the value: its own, or else the scratch one. */
Location in_register(Emitter *emitter, const Node *value, Location scratch);

/* Sets the flags for the node's inputs, and gives the jump that is taken if they meet the condition. For
 * floats that are equal or not, that ignores NaN. */
ZydisMnemonic emit_comparison(Emitter *emitter, const Node *node, Condition condition);

void emit_stub_call(Emitter *emitter, Stub stub);

/* Any that neither jumps nor stops. */
void emit_node(Emitter *emitter, const Node *node);
void emit_slow_path(Emitter *emitter, const Deferred *slow_path);
