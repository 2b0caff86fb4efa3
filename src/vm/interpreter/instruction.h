/* The interpreter runs a decoded form of each method, made of Instructions of one size.
 *
 * The depth of the operand stack at each pc is known beforehand (JVMS 4.10), so every operand has a fixed
 * place in the frame, just as a local variable has. An Instruction names the slots that it reads and the one
 * that it writes, and there is no stack pointer. `c = a + 1` becomes:
 *
 *     bytecode     exact form (decode.c)         fused form (fuse.c)
 *     iload a      stack0 = a
 *     iconst_1     stack1 = 1
 *     iadd         stack0 = stack0 + stack1      c = a + 1
 *     istore c     c = stack0
 *
 * The exact form has an Instruction for each one of the bytecode, and can stop before any. A method that has
 * run for a while gets the fused form too, which falls back on the exact one whenever someone might look. */
#pragma once

#include "vm/heap/sites.h"
#include "vm/loading/class.h"

/* An instruction's operation is its Opcode, or one of these. */
enum {
    DO_MOVE = OPCODE_COUNT, /* every load and store, and dup */
    DO_CONSTANT,
    DO_RETURN_NARROW, /* ireturn from a method whose result is a boolean, byte, char or short */
    DO_LINK,          /* it names a constant-pool entry, and has not run yet: see link.h */
    DO_GUARD,         /* a checkcast with which optimised code checks a guess: see compiler/deoptimise.h */

    /* What linking makes of it. A word is an int or a float, or a reference that is only read. */
    DO_CONSTANT_OBJECT,
    DO_GET_BYTE,
    DO_GET_CHAR,
    DO_GET_SHORT,
    DO_GET_WORD,
    DO_GET_LONG,
    DO_GET_DOUBLE,
    DO_PUT_BOOLEAN,
    DO_PUT_BYTE,
    DO_PUT_SHORT,
    DO_PUT_WORD,
    DO_PUT_REF,
    DO_PUT_WIDE,
    DO_GET_STATIC_BYTE,
    DO_GET_STATIC_CHAR,
    DO_GET_STATIC_SHORT,
    DO_GET_STATIC_WORD,
    DO_GET_STATIC_LONG,
    DO_GET_STATIC_DOUBLE,
    DO_PUT_STATIC_BOOLEAN,
    DO_PUT_STATIC_BYTE,
    DO_PUT_STATIC_SHORT,
    DO_PUT_STATIC_WORD,
    DO_PUT_STATIC_REF,
    DO_PUT_STATIC_WIDE,
    DO_ACCESS,        /* any of those, or one on an element, while it is watched: see watched_access.h */
    DO_GET_REFERENT,  /* of a Reference, under a collector that marks concurrently */
    DO_INVOKE_FIXED,  /* on an object, but with no choice of method */
    DO_INVOKE_HANDLE, /* of a method handle or a var handle */

    /* Pairs that only the fused form has. */
    DO_MOVE_TWO,
    DO_INCREMENT_AND_GOTO,
    DO_IF_GE_LENGTH,
    DO_LCMP_IFEQ,
    DO_LCMP_IFNE,
    DO_LCMP_IFLT,
    DO_LCMP_IFGE,
    DO_LCMP_IFGT,
    DO_LCMP_IFLE,
    DO_DCMPL_IFLT,
    DO_DCMPL_IFLE,
    DO_DCMPG_IFGT,
    DO_DCMPG_IFGE,

    /* With the register `latest` as the first input, or as the last: see fuse.c. */
    DO_LATEST_DADD,
    DO_LATEST_DSUB,
    DO_LATEST_DMUL,
    DO_LATEST_DDIV,
    DO_DADD_LATEST,
    DO_DSUB_LATEST,
    DO_DMUL_LATEST,
    DO_DDIV_LATEST,
    DO_DASTORE_LATEST,
    DO_PUT_LATEST,

    /* What the interpreter does between operations: see interpreter.c. */
    DO_DISPATCH, /* goes on with the `handler` of the instruction */
    DO_COUNT,
    DO_ARRIVE,
    DO_LOOP, /* in place of DO_ARRIVE at the head of a loop that is counted: see compiler.h */
    DO_LOOP_FUSED,
    DO_MACHINE_CODE,
    DO_LOOK_UP,
    DO_STUCK,
    DO_INVOKE_WATCHED,
    DO_INVOKE_SLOWLY,
    DO_FALL_BACK,
    DO_UNWIND,
    DO_FINISH,
    DO_TRAP, /* see traps.h */
    DO_TRAP_COUNT,
    DO_TRAP_FUSED,

    WITH_CONSTANT, /* added to an operation whose `b` is not a slot but a value */
    HANDLER_COUNT = 2 * WITH_CONSTANT
};

static_assert(DO_INVOKE_HANDLE <= UINT8_MAX, "the operations of the exact form fit in a byte");

typedef struct {
    Instruction *fallback;
    uint32_t count;
    struct {
        int32_t key;
        Instruction *target;
    } cases[];
} SwitchTable;

/* The JDK has said which method to call, and what to pass it after the arguments. */
typedef struct {
    Method *target;
    Ref appendix;
    Ref failure; /* what linking threw */
} CallSite;

/* A slot, as its distance in bytes from the Frame. Local variables lie below that, and operands above. */
typedef int32_t SlotOffset;

struct Instruction {
    const void *address; /* of the handler's machine code: see interpreter_thread */
    uint16_t handler;    /* fused: the operation. Exact: DO_COUNT, or DO_ARRIVE where a block starts */
    uint16_t pc;
    uint16_t ahead; /* fused: the fuel that has been paid in advance, from `restart` on. Exact: 0 */
    union {
        uint16_t depth;   /* exact: of the operand stack before it */
        uint16_t restart; /* fused: the index of the exact instruction to fall back on */
    };
    uint8_t operation;
    uint32_t input_count : 2; /* it reads nothing, `a`, `a` and `b`, or `a`, `index` and `b` */
    uint32_t has_result : 1;
    uint32_t stays_in_frame : 1; /* and changes one of its slots at most */
    uint32_t is_volatile : 1;    /* the field that it has been linked to */
    SiteIndex site : SITE_BITS;
    int32_t operand; /* a field's offset, a jump's distance in bytes, argument slots, or dimensions */
    union {
        SlotOffset to;
        SlotOffset index; /* of a store into an array */
        int32_t cost;     /* of a jump, in fuel */
    };
    SlotOffset a; /* of a call: its first argument */
    union {
        SlotOffset b;
        Slot value;
        const SwitchTable *table;
        Handle object;
        Class *class;
        Method *method;
        CallSite *call_site;
        const Speculation *speculation;
    };
};

static inline bool instruction_is_fused(const Instruction *instruction) {
    return instruction->ahead > 0;
}

static inline Instruction *instruction_target(const Instruction *jump) {
    return (Instruction *)((char *)jump + jump->operand);
}

static inline void instruction_aim(Instruction *jump, const Instruction *target) {
    jump->operand = (int32_t)((const char *)target - (char *)jump);
}

static inline bool operation_is_call(uint8_t operation) {
    return (operation >= OP_invokevirtual && operation <= OP_invokedynamic) || operation == DO_INVOKE_FIXED ||
           operation == DO_INVOKE_HANDLE;
}

static inline bool operation_is_switch(uint8_t operation) {
    return operation == OP_tableswitch || operation == OP_lookupswitch;
}

static inline bool operation_is_jump(uint8_t operation) {
    return (operation >= OP_ifeq && operation <= OP_goto) || operation == OP_ifnull ||
           operation == OP_ifnonnull;
}

/* Where an instruction of the exact form may jump to. A switch's default is the last. */
static inline uint32_t instruction_target_count(const Instruction *exact) {
    return operation_is_switch(exact->operation) ? exact->table->count + 1
                                                 : operation_is_jump(exact->operation);
}

static inline Instruction *instruction_target_at(const Instruction *exact, uint32_t index) {
    if (!operation_is_switch(exact->operation)) return instruction_target(exact);
    return index < exact->table->count ? exact->table->cases[index].target : exact->table->fallback;
}

/* An optimised instruction is linked as its original is. */
static inline void instruction_copy_link(Instruction *instruction, const Instruction *original) {
    instruction->operation = original->operation;
    instruction->operand = original->operand;
    instruction->is_volatile = original->is_volatile;
    if (instruction->input_count < 2) instruction->value = original->value; /* else that is where `b` is */
}

/* Gives the method its exact form. */
void method_decode(Method *method);

/* In the exact form. */
Instruction *method_instruction_at(const Method *method, uint32_t pc);
