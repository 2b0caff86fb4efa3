/* Reads one instruction out of a method's bytes. */
#pragma once

#include "classfile/classfile.h"
#include "classfile/opcodes.h"

typedef struct {
    Opcode opcode;  /* as written; after `wide`, the instruction that it widens */
    Opcode general; /* iload for iload_1, ldc for ldc_w and ldc2_w, goto for goto_w, jsr for jsr_w */
    bool is_wide;
    bool has_stray_bytes; /* some padding is not zero */
    uint32_t pc, length;
    uint16_t index; /* a local slot (iload_1's too) or a constant-pool entry */
    int32_t value;  /* of a push (iconst_3's and dconst_1's too); iinc's step; multianewarray's dimensions;
                       invokeinterface's argument slots;  newarray's element type, as a descriptor letter */
    int32_t target; /* the pc that a branch jumps to; a switch's default */
    uint32_t case_count;
    const uint8_t *cases; /* see bytecode_case */
} Bytecode;

typedef struct {
    int32_t key, target;
} SwitchCase;

/* False if no whole instruction starts at `pc`. */
MUST_CHECK bool bytecode_read(const Code *code, uint32_t pc, Bytecode *out);

/* The same, for code that is known to be sound, such as code that has run. */
Bytecode bytecode_at(const Code *code, uint32_t pc);

uint32_t bytecode_length(const Code *code, uint32_t pc); /* likewise */

SwitchCase bytecode_case(const Bytecode *instruction, uint32_t index);

/* The pcs that it may jump to. Where `ret` goes depends on a local variable, and is not among them. */
uint32_t bytecode_target_count(const Bytecode *instruction);
int32_t bytecode_target(const Bytecode *instruction, uint32_t index);

static inline bool bytecode_falls_through(const Bytecode *instruction) {
    return (instruction->general < OP_goto || instruction->general > OP_return) &&
           instruction->general != OP_athrow;
}

static inline bool bytecode_uses_constant(const Bytecode *instruction) {
    return opcode_info[instruction->opcode].operands >= OPERANDS_CONSTANT_BYTE;
}

static inline bool opcode_is_load(Opcode general) {
    return general >= OP_iload && general <= OP_aload;
}

static inline bool opcode_is_store(Opcode general) {
    return general >= OP_istore && general <= OP_astore;
}

static inline bool opcode_is_array_store(Opcode opcode) {
    return opcode >= OP_iastore && opcode <= OP_sastore;
}

/* pop, dup and swap in all their forms. */
static inline bool opcode_is_shuffle(Opcode opcode) {
    return opcode >= OP_pop && opcode <= OP_swap;
}

static inline bool opcode_is_invoke(Opcode opcode) {
    return opcode >= OP_invokevirtual && opcode <= OP_invokedynamic;
}

static inline bool opcode_is_return(Opcode opcode) {
    return opcode >= OP_ireturn && opcode <= OP_return;
}

/* The instruction's effect on the operand stack in the notation of opcodes.h, with "*" worked out.
 * Its constant-pool entry must be of the right kind. Free the result with g_free. */
char *bytecode_stack_effect(const ClassFile *file, const Bytecode *instruction);

/* The same in numbers. */
typedef struct {
    uint32_t popped_count, popped_slots;
    uint32_t top_slots; /* of the last value that is popped */
    uint32_t pushed_slots;
} StackUse;

StackUse bytecode_stack_use(const ClassFile *file, const Bytecode *instruction);
