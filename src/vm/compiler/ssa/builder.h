/* Makes the graph by running through the method's exact form with nodes in place of values. Private to this
 * folder.
 *
 * A load or a store of a slot only notes which node the slot holds. The frame is read when a value is first
 * needed, and written when it has to be whole: before a call, and on the way to the head of a loop. Each
 * instruction makes its checks before it changes anything, so that the interpreter can do it all again if one
 * fails. */
#pragma once

#include "vm/compiler/helpers.h"
#include "vm/compiler/runtime.h"
#include "vm/compiler/ssa/graph.h"

/* Memory is divided so that a store into one part cannot change a load from another. */
typedef enum {
    MEMORY_FIELDS,                        /* and those that follow, by their offsets */
    MEMORY_ELEMENTS = MEMORY_FIELDS + 24, /* likewise, by their sizes */
    MEMORY_REFERENCE_ELEMENTS = MEMORY_ELEMENTS + 4,
    MEMORY_ALLOCATION,
    MEMORY_FIXED, /* what changes only while the interpreter runs, such as where a class's mirror is */
    MEMORY_PART_COUNT
} MemoryPart;

#define ALL_CHANGING_MEMORY ((1U << MEMORY_FIXED) - 1)

/* All that is known on one path. */
typedef struct Path {
    struct Path *next; /* that leads to the same instruction */
    Block *block;
    int32_t debt;       /* in fuel */
    uint32_t unchecked; /* instructions since the last look at the fuel */
    uint32_t epochs[MEMORY_PART_COUNT];
    SlotValue slots[];
} Path;

typedef struct Loop Loop;
typedef struct Intrinsic Intrinsic;

typedef struct {
    Graph *graph;
    Vm *vm;
    Method *method;
    bool is_stepped;
    int32_t price; /* of one instruction */

    /* By the index of an instruction. */
    Path **arrivals;
    Loop **loops;
    const Intrinsic **intrinsics;
    Block **returns; /* where it goes on after a call */

    Instruction *ip;
    Path *path;         /* NULL where control does not come */
    Snapshot *snapshot; /* of the frame before `ip`, once one is needed */
    Block *loop;        /* the header of the one that is being built */
    Path *detours;      /* the cases that an intrinsic leaves to the real call */
    bool is_cold;
    uint32_t epoch_count;
    Node last_stores[MEMORY_PART_COUNT]; /* each as the load that would read it back */
} Builder;

static inline uint32_t builder_index(const Builder *builder, const Instruction *instruction) {
    return (uint32_t)(instruction - builder->method->decoded.instructions);
}

/* ---- The frame (slots.c) ---- */

Node *read_slot(Builder *builder, SlotOffset place);
void write_slot(Builder *builder, SlotOffset place, Node *value);

/* The type that the instruction's result has. */
SlotType result_type(const Builder *builder);

static inline void give(Builder *builder, Node *result) {
    write_slot(builder, builder->ip->to, result);
}

/* Before the instruction. The locals count first. */
uint32_t slot_count(const Builder *builder);
SlotType slot_type(const Builder *builder, uint32_t slot);

/* From the first local slot. */
int32_t frame_offset(const Builder *builder, SlotOffset place);

void store_in_frame(Builder *builder, SlotOffset place, Node *value);
void save_slot(Builder *builder, uint32_t index);
void save_all_slots(Builder *builder);

Snapshot *take_snapshot(Builder *builder);
void mark_places(Builder *builder);

/* The interpreter takes over before the instruction, unless the test holds. */
void require_that(Builder *builder, Test test, MachineNote note);
void require_nonzero(Builder *builder, Node *value, MachineNote note);

/* Pays the debt, and for so many instructions to come. The interpreter takes over if the fuel runs low. */
void safepoint_poll(Builder *builder, int32_t ahead);

/* ---- Paths (paths.c) ---- */

enum { MOST_CARRIED = 2 };

Path *path_new(const Builder *builder, Block *block);
void end_block(Builder *builder, Node last, Block *successor);

/* What a loop carries is in slots of its own, after the frame's. */
uint32_t carrying_slot(const Builder *builder, uint32_t index);

void path_follow(Builder *builder, Path *path);
Path *path_copy(const Builder *builder, const Path *path, Block *block);
Block **end_with_successors(const Builder *builder, Node last, uint32_t count);

/* The target's phis take their values from the path's slots. */
void end_with_arguments(Builder *builder, Block *target);

Node *phi_new(const Builder *builder, uint32_t slot);
void path_add(Path **list, Path *path);

/* Goes on, at the builder's instruction, with all these paths as one. */
void paths_merge(Builder *builder, Path *paths);

/* ---- Control (control.c) ---- */

/* Each of these may end the path. */
void build_jump(Builder *builder);
void build_switch(Builder *builder);

/* Goes on where the test holds, and adds the other path to the detours. */
void detour_unless(Builder *builder, Test test);

/* Sends the path on to the next instruction, and goes on with the detours. False if there are none. */
bool take_detours(Builder *builder);

Block *block_after_call(Builder *builder);

/* ---- Arithmetic (values.c). False if the instruction is of another kind. ---- */

bool build_value(Builder *builder);

/* ---- Memory (objects.c) ---- */

void build_object_instruction(Builder *builder);

/* Whether machine code leaves it to the interpreter every time. */
bool is_slow_allocation(const Builder *builder, const Instruction *instruction);

/* A bit for each MemoryPart. */
uint32_t memory_written_by(const Builder *builder, const Instruction *instruction);
void forget_memory(Builder *builder, uint32_t parts);

Node *load_from(Builder *builder, Node access, MemoryPart part);
Node *load_fixed(Builder *builder, Node *base, size_t offset, char type);
Node *load_field(Builder *builder, Node *object, size_t offset, char type);
Node *object_start(Builder *builder, Node *object);
Node *class_id_of(Builder *builder, Node *object);
Node *site_of(Builder *builder);
Node *look_up(Builder *builder, Node *key, QuestionKind kind, Node *about);

/* Only a listing needs the name. */
Node *pointer_to(Builder *builder, const void *address, const Class *class, const char *name);

void pass_to_helper(Builder *builder, int index, Node *value);
Node *call_helper(Builder *builder, Helper *helper, const char *name, SlotType type);

/* ---- Calls (calls.c) ---- */

/* NULL unless it calls a native method that needs no frame. */
const Intrinsic *find_intrinsic(const Builder *builder, const Instruction *call);
bool intrinsic_writes(const Intrinsic *intrinsic);
bool intrinsic_has_detours(const Intrinsic *intrinsic);

void build_call(Builder *builder);
void build_return(Builder *builder);
