/* A method as the optimiser works on it: a list of instructions, whose jumps and handlers point at
 * instructions and whose local slots are numbered without end. Private to this folder.
 *
 * An instruction is never taken off the list, only made *gone*, so whatever points at it stays right. */
#pragma once

#include "compiler/optimiser.h"

typedef struct Op Op;
typedef struct InlineScope InlineScope;
typedef struct Allocation Allocation;
typedef struct Guard Guard;

/* What is known of a value. */
typedef enum {
    IS_EXACT = 1, /* the latest object of its one allocation */
    IS_NOT_NULL = 2,
    IS_CONSTANT = 4, /* an int; of a reference, that its class is what the guess of that number says */
    IS_REPLACED =
        8, /* the slot is unset, and in the original it would hold the latest object of that allocation */
    FITS_BOOLEAN = 16,
    FITS_BYTE = 32,
    FITS_CHAR = 64,
    FITS_SHORT = 128,
} Trait;

typedef struct {
    uint64_t allocations; /* a bit for each that it may have come from */
    int32_t constant;
    uint16_t copy_of; /* one more than a local slot that has the same value; or 0 */
    uint8_t type;     /* a SlotType */
    uint8_t traits;
} Fact;

typedef enum {
    ROLE_PLAIN,
    ROLE_GONE,
    ROLE_NAMING,    /* gone as well: it stored a replaced object in `local` */
    ROLE_NARROWING, /* cuts an int down to the type of `code.value`, as a return or a store would have */
    ROLE_ZEROING,   /* gives a replaced object's field its default value */
} Role;

struct Op {
    Op *next;
    Bytecode code; /* its `index` is one into the scope's constant pool */
    Role role;
    uint32_t local;
    Op **targets; /* as many as bytecode_target_count says */
    InlineScope *scope;
    uint16_t pc;            /* in the scope's method */
    Allocation *allocation; /* that it makes or names, or NULL */
    Guard *guard;           /* if it is the checkcast of one */
    int8_t refusal;         /* the RemarkKind of why a call is not inlined, or -1 */

    StackUse use; /* once `result_type` is set: see facts.c */
    char result_type;

    /* From the last analysis. */
    uint32_t index;
    bool is_reached, starts_block, starts_try_block;
    uint16_t depth, input_count; /* in slots */
    Fact *inputs;                /* the operands that it pops, from the lowest; for a load, the local */
    uint64_t held; /* the replaced objects that the variables of its scope and its callers hold before it */

    uint32_t address; /* its pc in the result */
};

struct InlineScope {
    MethodRef method_ref;
    uint32_t number, depth;
    const Op *call; /* NULL for the method itself */
    Op **labels;    /* by pc, up to and with the code's length */
    Op *end;
    uint32_t first_local, local_count;
    Op *unlocking; /* the handler of a synchronized one */
};

typedef struct {
    Op *start, *end, *target;
    const InlineScope *scope;
    uint16_t catch_type;
} TryBlock;

enum { MOST_ALLOCATIONS = 64, MOST_FIELDS = 64, MOST_LOCALS = 2000 };

struct Allocation {
    Op *op;
    uint32_t number;
    ClassHandle class; /* NULL if it is not known yet */
    uint64_t contents; /* the allocations that may be stored in it */
    EscapeVerdict verdict;
    bool is_locked_in_doubt; /* some monitor instruction may have either it or another object */

    bool is_replaced;
    GArray *fields; /* of InstanceField; an array's elements have no handle */
    uint32_t first_local, local_count;
    uint32_t first_slot, slot_count; /* the same in the result */
    const char *name;                /* of the outermost variable that it is stored in, or NULL */
    uint32_t name_depth;
};

/* It reads all that the interpreter's frames would hold there, though no instruction says so. */
struct Guard {
    Guess guess;
    uint32_t number;
    const InlineScope *callee; /* whose first local slots hold the arguments by then */
    uint32_t argument_slots;
    uint32_t *sources; /* by local slot up to those: the one to read for it, since a copy may go */
    const Allocation *
        *operands; /* those that wait beneath: the replaced object, or NULL if it is on the stack */
    uint32_t operand_count;
    uint16_t class_index;       /* in the result's constant pool */
    const Fact *locals, *stack; /* from the last analysis */
};

typedef struct {
    const CompilerEnvironment *environment;
    Optimisations optimisations;
    int32_t loop_pc;
    const char *descriptor; /* of what it is entered with, */
    bool is_static;         /* and whether there is a `this` before that */

    Op *first;
    GPtrArray *ops; /* the same as an array, since the last body_number */
    GPtrArray *scopes, *allocations, *guards;
    GArray *try_blocks; /* the innermost first */
    GArray *remarks;
    uint32_t local_count, max_stack;
    bool has_replaced; /* an object */
    uint32_t size;     /* of all the bytecode that it was read from */

    Allocation *argument; /* stands for the object in the local slot `argument_slot`, or is NULL */
    uint32_t argument_slot;
    Arena arena, facts;
} Body;

/* Whether the optimiser can read it at all. */
bool method_ref_is_readable(MethodRef method_ref);

bool code_has_opcode(const Code *code, Opcode opcode);

Body *body_new(const CompilerEnvironment *environment, MethodRef method_ref, Optimisations optimisations);
void body_free(Body *body);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Body, body_free)

/* Reads a method into a new scope, and puts its instructions after `after`. */
InlineScope *body_read(Body *body, MethodRef method_ref, const Op *call, Op *after);

/* NULL if there are too many already. */
Allocation *body_add_allocation(Body *body, Op *op);

void body_remark(Body *body, const Op *op, RemarkKind kind);

/* Fills in `ops`, and each one's `index` and `starts_block`. */
void body_number(Body *body);

static inline Op *body_op(const Body *body, size_t index) {
    return body->ops->pdata[index];
}

static inline InlineScope *body_scope(const Body *body, size_t number) {
    return body->scopes->pdata[number];
}

static inline Allocation *body_allocation(const Body *body, size_t number) {
    return body->allocations->pdata[number];
}

static inline TryBlock *body_try_block(const Body *body, size_t index) {
    return &g_array_index(body->try_blocks, TryBlock, index);
}

static inline bool try_block_covers(const TryBlock *try_block, const Op *op) {
    return op->index >= try_block->start->index && op->index < try_block->end->index;
}

/* NULL unless the value is sure to be the latest object of one allocation. */
static inline Allocation *body_exact(const Body *body, Fact fact) {
    return fact.traits & IS_EXACT ? body_allocation(body, (size_t)__builtin_ctzll(fact.allocations)) : NULL;
}

static inline uint64_t allocation_bit(const Allocation *allocation) {
    return UINT64_C(1) << allocation->number;
}

/* ---- Instructions ---- */

static inline bool op_is_gone(const Op *op) {
    return op->role == ROLE_GONE || op->role == ROLE_NAMING;
}

static inline bool op_is(const Op *op, Opcode general) {
    return !op_is_gone(op) && op->code.general == general;
}

static inline bool op_is_load(const Op *op) {
    return !op_is_gone(op) && opcode_is_load(op->code.general);
}

static inline bool op_is_store(const Op *op) {
    return !op_is_gone(op) && opcode_is_store(op->code.general);
}

static inline uint32_t op_target_count(const Op *op) {
    return op_is_gone(op) ? 0 : bytecode_target_count(&op->code);
}

static inline bool op_falls_through(const Op *op) {
    return op_is_gone(op) || bytecode_falls_through(&op->code);
}

static inline SourceSpot op_spot(const Op *op) {
    return (SourceSpot){op->scope->number, op->pc};
}

/* 2 for a load or a store of a long or a double, and otherwise 1. */
uint32_t op_local_width(const Op *op);

/* Makes it another instruction, which has no operands yet. OP_nop makes it gone. */
Op *op_become(Op *op, Opcode opcode);
Op *op_become_int(Op *op, int16_t value);

/* These put a new one after it, from the same source. */
Op *op_append(Body *body, Op *after, Opcode opcode);
Op *op_append_load(Body *body, Op *after, char type, uint32_t local);
Op *op_append_store(Body *body, Op *after, char type, uint32_t local);
Op *op_append_jump(Body *body, Op *after, Opcode opcode, Op *target);
Op *op_append_int(Body *body, Op *after, int16_t value);

/* Appends nothing unless the type is smaller than an int. */
Op *op_append_narrowing(Body *body, Op *after, char type);

/* ---- The passes. Those that give a bool say whether they have changed anything. ---- */

/* Works out what each instruction's "from the last analysis" holds. The passes below need it fresh. */
void facts_find(Body *body);

typedef void (*FactVisitor)(void *context, const Op *op, const Fact *locals);

/* The same, and shows the local slots before each instruction that is reached. */
void facts_visit(Body *body, FactVisitor visit, void *context);

/* The trait of fitting into that type; 0 unless it is smaller than an int. */
Trait trait_of_type(char type);

CallTarget call_target(const Body *body, const Op *call);

bool fold_constants(Body *body);
bool inline_calls(Body *body);

/* Gives each allocation that is left its verdict, looking so many calls deep into what is not inlined. */
void escape_judge(Body *body, int call_depth);

bool replace_objects(Body *body);
void remove_locks(Body *body);
void tidy(Body *body);

/* ---- Guards ---- */

/* Whether the interpreter's frames could be made again at that call. */
bool guard_is_possible(const Body *body, const Op *call);

/* Checks the receiver, which is in the first local slot that no scope has yet. Gives the last instruction. */
Op *guard_append(Body *body, Op *after, const Op *call, Guard *guard);

typedef void LocalVisitor(void *context, uint32_t local, Fact fact);

/* The local slots that it reads, with the fields of the replaced objects among them. */
void guard_visit_reads(const Body *body, const Op *op, LocalVisitor *visit, void *context);

/* The exact class of the object, or NULL if that is not known. */
ClassHandle class_of_fact(const Body *body, Fact fact);

/* ---- Liveness ---- */

/* Data flow, backwards: which local slots will be read again. The fields of a replaced object count as read
 * for as long as a variable holds it, so they keep their objects alive as it would have, and can be shown. */

typedef struct {
    size_t words; /* for each instruction */
    uint64_t *bits;
} Liveness;

/* Needs fresh facts, and lasts as long as they do. */
Liveness liveness_find(Body *body);

static inline bool is_live_before(const Liveness *liveness, const Op *op, uint32_t local) {
    return liveness->bits[op->index * liveness->words + local / 64] >> local % 64 & 1;
}
