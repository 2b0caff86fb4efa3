/* The ways between C and machine code: see runtime.h. */
#include "vm/compiler/runtime.h"
#include "vm/compiler/x86_64/assembler.h"

enum { C_STACK_ALIGNMENT = 16 };

static const Location kept_by_c[] = {RBX, RBP, R12, R13, R14, R15};
static const Location kept_for_helpers[] = {RBX, RDX, RSI, RDI, R8, R9, R10, R11};

static void push_all(Assembler *a, const Location *registers, size_t count) {
    for (size_t i = 0; i < count; i++) ASM(a, PUSH, reg64(registers[i]));
}

static void pop_all(Assembler *a, const Location *registers, size_t count) {
    while (count > 0) ASM(a, POP, reg64(registers[--count]));
}

static void copy_registers(Assembler *a, uint32_t registers, bool saves) {
    for (; registers; registers &= registers - 1) {
        Location location = (Location)__builtin_ctz(registers);
        Operand live = reg64(location), saved = slot_in(IN_STATE(registers), location);
        assemble(a, location >= XMM0 ? ZYDIS_MNEMONIC_MOVQ : ZYDIS_MNEMONIC_MOV,
                 (Operand[3]){saves ? saved : live, saves ? live : saved});
    }
}

/* Calls the function in rax, with the Vm and with what is in rsi. It uses rbx. */
static void call_c(Assembler *a) {
    ASM(a, MOV, reg64(RBX), reg64(RSP));
    ASM(a, AND, reg64(RSP), imm(-C_STACK_ALIGNMENT));
    ASM(a, MOV, reg64(RDI), reg64(VM));
    ASM(a, CALL, reg64(RAX));
    ASM(a, MOV, reg64(RSP), reg64(RBX));
}

static void call_runtime(Assembler *a, intptr_t function) {
    ASM(a, MOV, IN_STATE(fuel), reg64(FUEL));
    ASM(a, MOV, IN_STATE(locals), reg64(FRAME));
    ASM(a, MOV, IN_STATE(return_addresses), reg64(RSP));
    ASM(a, MOV, reg64(RAX), imm(function));
    call_c(a);
}

/* Its arguments are those of EnterStub. From `leave` on it drops whatever return addresses there are. */
static void emit_enter(Assembler *a, Label leave) {
    push_all(a, kept_by_c, G_N_ELEMENTS(kept_by_c));
    ASM(a, MOV, reg64(VM), reg64(RDI));
    ASM(a, MOV, reg64(FRAME), reg64(RSI));
    ASM(a, MOV, reg64(RAX), reg64(RCX));
    ASM(a, MOV, reg64(HEAP), IN_VM(heap.base));
    ASM(a, MOV, reg64(FUEL), IN_STATE(fuel));
    ASM(a, MOV, IN_STATE(entry.native_bottom), reg64(RSP));
    ASM(a, CALL, reg64(RDX));
    ASM(a, MOV, IN_STATE(fuel), reg64(FUEL));
    label_bind(a, leave);
    ASM(a, MOV, reg64(RSP), IN_STATE(entry.native_bottom));
    pop_all(a, kept_by_c, G_N_ELEMENTS(kept_by_c));
    ASM(a, RET, NO_OPERANDS);
}

static void emit_stop(Assembler *a, Label leave) {
    copy_registers(a, GENERAL_REGISTERS | FLOAT_REGISTERS, true);
    call_runtime(a, (intptr_t)machine_code_stop);
    assemble_jump(a, ZYDIS_MNEMONIC_JMP, leave);
}

/* The result takes the place of the arguments. */
static void emit_call(Assembler *a, Label leave) {
    call_runtime(a, (intptr_t)machine_code_call);
    ASM(a, TEST, reg(RAX, sizeof(bool)), reg(RAX, sizeof(bool)));
    assemble_jump(a, ZYDIS_MNEMONIC_JZ, leave);
    ASM(a, MOV, reg64(FUEL), IN_STATE(fuel));
    ASM(a, MOV, reg64(RAX), memory(FRAME, 0, sizeof(Slot)));
    ASM(a, RET, NO_OPERANDS);
}

/* The Helper is in rax. */
static void emit_helper(Assembler *a, uint32_t float_registers) {
    push_all(a, kept_for_helpers, G_N_ELEMENTS(kept_for_helpers));
    copy_registers(a, float_registers, true);
    ASM(a, LEA, reg64(RSI), IN_STATE(arguments));
    call_c(a);
    copy_registers(a, float_registers, false);
    pop_all(a, kept_for_helpers, G_N_ELEMENTS(kept_for_helpers));
    ASM(a, RET, NO_OPERANDS);
}

void x86_64_emit_stubs(GByteArray *out, uint32_t offsets[STUB_COUNT]) {
    Assembler assembler = assembler_new(out);
    Label leave = label_new(&assembler);
    offsets[STUB_ENTER] = out->len;
    emit_enter(&assembler, leave);
    offsets[STUB_STOP] = out->len;
    emit_stop(&assembler, leave);
    offsets[STUB_CALL] = out->len;
    emit_call(&assembler, leave);
    offsets[STUB_HELPER] = out->len;
    emit_helper(&assembler, 0);
    offsets[STUB_HELPER_WITH_FLOATS] = out->len;
    emit_helper(&assembler, FLOAT_REGISTERS);
    assembler_finish(&assembler);
}
