/* A method on its way to machine code: blocks of nodes in static single assignment form. A node is a value or
 * an effect, and is about as much as one machine instruction does.
 *
 *     builder.h ─► graph.c ─► registers.c ─► the back end
 *
 * There are no passes. Each node is simplified as it is added: constants are folded, and a node that is like
 * one in a dominating block is that one (global value numbering). As a check is a node too, it is made only
 * once on any path. */
#pragma once

#include "vm/compiler/code_cache.h"

typedef struct Backend Backend;
typedef struct Block Block;
typedef struct Node Node;

/* In the comments, a, b, c and d are the inputs. An address is a + b * scale + value, where b may be missing.
 */
typedef enum {
    IR_CONSTANT, /* `value`: an integer with its sign, or the bits of a float or a double */
    IR_REGISTER, /* one of those that the back end keeps for a purpose */
    IR_PHI,      /* what the slot number `value` holds in the block that control comes from */
    IR_RESULT,   /* of the call that has just returned */
    IR_ADD,
    IR_MULTIPLY,
    IR_AND,
    IR_OR,
    IR_XOR, /* up to here, a and b may change places */
    IR_SUBTRACT,
    IR_DIVIDE, /* of integers: b is not 0 */
    IR_REMAINDER,
    IR_MULTIPLY_HIGH,
    IR_SHIFT_LEFT,
    IR_SHIFT_RIGHT,
    IR_SHIFT_RIGHT_UNSIGNED,
    IR_NEGATE,
    IR_SQUARE_ROOT,
    IR_CONVERT,
    IR_BITS,    /* the same bits as another type */
    IR_NARROW,  /* to the type `access` */
    IR_COMPARE, /* -1, 0 or 1, and `value` for NaN */
    IR_SELECT,  /* c if a and b meet the condition, and otherwise d. All are integers or references. */
    IR_ADDRESS,
    IR_LOAD,
    IR_LOOK_UP, /* the key a and the question b: see helpers.h */
    IR_MARK,    /* only in a listing: its snapshot has all the slots */

    /* These have effects. */
    IR_STORE,   /* of c */
    IR_CHECK,   /* stops at its snapshot if a and b meet the condition */
    IR_PAY,     /* a, or else `value`, in fuel. With a snapshot, it stops there if none is left. */
    IR_HELPER,  /* calls the Helper a */
    IR_BARRIER, /* calls machine_barrier with a and b, if anyone watches stores */

    /* These end a block. */
    IR_GOTO,
    IR_BRANCH, /* to the first successor if the condition is met; for floats, by what IR_COMPARE would give */
    IR_SWITCH, /* to the successor number a */
    IR_CALL, /* of the Method a, for the allocation site b, with the arguments `value` bytes above the frame's
                locals */
    IR_RETURN,
    IR_STOP,
} Operator;

/* In pairs of opposites. The first six are in the order of the bytecodes. */
typedef enum {
    IS_EQ,
    IS_NE,
    IS_LT,
    IS_GE,
    IS_GT,
    IS_LE,
    IS_BELOW,
    IS_NOT_BELOW,
    IS_ABOVE,
    IS_NOT_ABOVE
} Condition;

static inline Condition condition_negated(Condition condition) {
    return condition ^ 1;
}

bool condition_holds(Condition condition, int64_t a, int64_t b);

/* A slot of the frame while the graph is built. Without a value, only the frame has it. */
typedef struct {
    Node *value;
    bool is_dirty; /* the frame does not have it */
    uint16_t slot; /* only in a snapshot */
} SlotValue;

/* What will be a Safepoint. */
typedef struct Snapshot {
    struct Snapshot *next;
    Instruction *ip;
    int32_t debt;
    uint32_t label, return_offset; /* the back end's; 0 while it has not been used */
    uint32_t count;
    SlotValue values[];
} Snapshot;

enum { MOST_INPUTS = 4 };

struct Node {
    /* Two nodes that agree in these are the same. */
    Node *inputs[MOST_INPUTS];
    int64_t value;
    uint32_t
        epoch;    /* of a load: changes with each store that may change it. Of a phi: 1 if never negative. */
    uint8_t op;   /* an Operator */
    uint8_t type; /* a SlotType; an address is a long */
    union {
        char access;       /* the descriptor letter of what is in memory */
        uint8_t condition; /* a Condition */
    };
    uint8_t scale;

    Node *next; /* in its block */
    Block *block;
    Node *next_alike, *known; /* see graph.c */
    Snapshot *snapshot;
    const char *symbol; /* of a constant that differs from run to run, such as an address */
    uint16_t pc;
    uint8_t note; /* a MachineNote */

    /* From registers.c. */
    bool is_used;
    Location location;
    uint32_t position, end, weight;
    Node *phi; /* one that it goes into */
};

typedef struct {
    Location to, from;
    const Node *value; /* if it comes from nowhere, this constant */
} Move;

struct Block {
    Node *first, *last;
    Block *next;      /* in an order in which only the end of a loop leads back */
    Block *dominator; /* NULL where the interpreter can start: no value reaches such a block */
    uint32_t depth;   /* among the dominators */
    Block **successors;
    uint32_t successor_count;
    Block *predecessors, *next_predecessor; /* those that give its phis their values, */
    const SlotValue *outgoing;              /* which are these */
    Block *loop;         /* the header of the one that it is in. Such loops are never nested. */
    Block *last_in_loop; /* of a header */
    bool is_placed, is_cold;

    uint32_t position, end; /* from registers.c, like the moves that stand for the phis of its successor */
    Move *moves;
    uint32_t move_count;
    uint32_t label, offset; /* from the back end */
};

typedef struct {
    const Backend *backend;
    Method *method;
    bool is_listed;
    bool is_callable; /* from machine code: it neither starts at a loop nor takes a lock */
    Arena arena;
    Block *first, *last;
    Block **starts; /* by the index of an instruction: where the interpreter can hand over */
    Node **marks;   /* likewise */
    Snapshot *snapshots;
    Node *frame, *heap, *vm;
    uint32_t used_registers;

    /* Where nodes are added, and what for. */
    Block *block;
    uint16_t pc;
    MachineNote note;
    Node **table;
    uint32_t table_mask;
} Graph;

Graph graph_begin(const Backend *backend, Method *method, bool is_listed);
void graph_clear(Graph *graph);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Graph, graph_clear)

/* From the method's exact form (builder.h). */
void graph_build(Graph *graph, Vm *vm);

/* Drops the nodes that nothing uses, and gives each value a location. False if there are too many. */
MUST_CHECK bool registers_allocate(Graph *graph);

static inline bool type_is_float(SlotType type) {
    return type == SLOT_FLOAT || type == SLOT_DOUBLE;
}

/* One whose value may be worked with. */
static inline bool node_is_constant(const Node *node) {
    return node->op == IR_CONSTANT && !node->symbol;
}

/* ---- Blocks ---- */

Block *block_new(Graph *graph, Block *dominator);
Block *block_common_dominator(Block *a, Block *b);

/* ---- Adding nodes to the current block ---- */

Node *graph_add(Graph *graph, Node like);

/* The same, unless there is one like it already. */
Node *graph_share(Graph *graph, Node like);

/* From here on, a node like that is known to give `result`. */
void graph_foretell(Graph *graph, Node like, Node *result);

Node *graph_constant(Graph *graph, SlotType type, int64_t value);
Node *graph_symbol(Graph *graph, SlotType type, int64_t value, const char *symbol);

static inline Node *graph_int(Graph *graph, int32_t value) {
    return graph_constant(graph, SLOT_INT, value);
}

static inline Node *graph_long(Graph *graph, int64_t value) {
    return graph_constant(graph, SLOT_LONG, value);
}

/* The result has the type of `a`. */
Node *graph_binary(Graph *graph, Operator op, Node *a, Node *b);
Node *graph_binary_with(Graph *graph, Operator op, Node *a, int64_t constant);
Node *graph_unary(Graph *graph, Operator op, SlotType type, Node *a);

/* As slot_narrow does. */
Node *graph_narrow(Graph *graph, Node *value, char type);

/* ---- What is known about integers and references ---- */

typedef struct {
    Condition condition;
    Node *a, *b;
} Test;

static inline Test test_negated(Test test) {
    return (Test){condition_negated(test.condition), test.a, test.b};
}

static inline Test is_not_zero(Graph *graph, Node *value) {
    return (Test){IS_NE, value, graph_constant(graph, value->type, 0)};
}

static inline Test is_not_negative(Graph *graph, Node *value) {
    return (Test){IS_GE, value, graph_int(graph, 0)};
}

/* Throughout what the current block dominates. */
void graph_learn(Graph *graph, Test test);
bool graph_knows(Graph *graph, Test test);
