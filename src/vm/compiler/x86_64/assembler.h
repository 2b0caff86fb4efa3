/* Instructions, operands and labels of the x86-64. Zydis encodes them. Private to this folder.
 *
 *     rbp  the frame's first local slot      r13  the Vm      r14  the fuel      r15  the base of the heap
 *     rax, rcx, xmm15  scratch               rsp  only return addresses
 *
 * A call passes the Method in rsi, the allocation site in edx, and the arguments in the callee's frame. It
 * gives its result in rax, and keeps no other register. An int in a register has zeros above it. */
#pragma once

#include "vm/compiler/backend.h"

#include <Zydis/Zydis.h>

/* These are Locations. */
enum {
    RAX,
    RCX,
    RDX,
    RBX,
    RSP,
    RBP,
    RSI,
    RDI,
    R8,
    R9,
    R10,
    R11,
    R12,
    R13,
    R14,
    R15,
    XMM0,
    XMM15 = XMM0 + 15
};
enum { FRAME = RBP, VM = R13, FUEL = R14, HEAP = R15 };

#define GENERAL_REGISTERS (1U << RDX | 1U << RBX | 1U << RSI | 1U << RDI | 0x1FU << R8)
#define FLOAT_REGISTERS (0x7FFFU << XMM0)

typedef enum { OPERAND_NONE, OPERAND_REGISTER, OPERAND_MEMORY, OPERAND_IMMEDIATE, OPERAND_LABEL } OperandKind;

/* From 1 on. */
typedef uint32_t Label;

typedef struct {
    uint8_t kind, size;
    int8_t base, index; /* a register is its `base` */
    uint8_t scale;      /* 0 without an index */
    int64_t value;      /* an immediate, a displacement, or the Label of some data */
} Operand;

static inline Operand reg(Location location, size_t size) {
    return (Operand){.kind = OPERAND_REGISTER, .size = (uint8_t)size, .base = (int8_t)location};
}

static inline Operand reg64(Location location) {
    return reg(location, sizeof(uint64_t));
}

static inline Operand imm(int64_t value) {
    return (Operand){.kind = OPERAND_IMMEDIATE, .value = value};
}

static inline Operand memory(Location base, int64_t offset, size_t size) {
    return (Operand){.kind = OPERAND_MEMORY, .size = (uint8_t)size, .base = (int8_t)base, .value = offset};
}

static inline Operand indexed(Operand operand, Location index, size_t scale) {
    operand.index = (int8_t)index;
    operand.scale = (uint8_t)scale;
    return operand;
}

static inline Operand data_at(Label label, size_t size) {
    return (Operand){.kind = OPERAND_LABEL, .size = (uint8_t)size, .value = label};
}

#define IN_VM(member) memory(VM, offsetof(Vm, member), sizeof(uint64_t))
#define IN_STATE(member) IN_VM(compiler.machine.member)

static inline Operand slot_in(Operand array, int index) {
    array.value += index * (int64_t)sizeof(Slot);
    return array;
}

typedef struct {
    GByteArray *bytes;
    GArray *labels; /* their offsets */
    GArray *fixups;
} Assembler;

Assembler assembler_new(GByteArray *bytes);

/* Fills in the distances to all labels, which must have been bound. */
void assembler_finish(Assembler *assembler);

void assemble(Assembler *assembler, ZydisMnemonic mnemonic, const Operand operands[3]);

#define ASM(assembler, name, ...) assemble(assembler, ZYDIS_MNEMONIC_##name, (Operand[3]){__VA_ARGS__})
#define NO_OPERANDS \
    { 0 }

Label label_new(Assembler *assembler);
void label_bind(Assembler *assembler, Label label);

/* jmp, or a conditional jump. */
void assemble_jump(Assembler *assembler, ZydisMnemonic mnemonic, Label target);

void assemble_padding(Assembler *assembler, uint32_t alignment);

/* Four bytes that say how far the target is from the table. */
void assemble_table_entry(Assembler *assembler, Label table, Label target);

/* ---- The rows of the back end's table ---- */

void x86_64_emit_stubs(GByteArray *out, uint32_t offsets[STUB_COUNT]);
void x86_64_emit(Graph *graph, Emitted *emitted);
