/* The back end for the x86-64, with the System V convention for its calls of C. It needs nothing newer than
 * SSE2. */
#include "vm/compiler/x86_64/assembler.h"

static const char *const register_names[MOST_REGISTERS] = {
    "rax",  "rcx",  "rdx",  "rbx",  "rsp",   "rbp",   "rsi",   "rdi",   "r8",    "r9",   "r10",
    "r11",  "r12",  "r13",  "r14",  "r15",   "xmm0",  "xmm1",  "xmm2",  "xmm3",  "xmm4", "xmm5",
    "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15"};

static uint32_t disassemble(Bytes code, uint32_t offset, const char *symbol, GString *text) {
    ZydisDecoder decoder;
    ZydisFormatter formatter;
    ZydisDecodedInstruction instruction;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
    char line[128];
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    ZydisFormatterInit(&formatter, ZYDIS_FORMATTER_STYLE_INTEL);
    ZydisFormatterSetProperty(&formatter, ZYDIS_FORMATTER_PROP_HEX_UPPERCASE, ZYAN_FALSE);
    ZydisFormatterSetProperty(&formatter, ZYDIS_FORMATTER_PROP_ADDR_PADDING_ABSOLUTE, 4);
    ZydisFormatterSetProperty(&formatter, ZYDIS_FORMATTER_PROP_IMM_SIGNEDNESS, ZYDIS_SIGNEDNESS_SIGNED);
    ZydisDecoderDecodeFull(&decoder, code.data + offset, code.size - offset, &instruction, operands);
    ZydisFormatterFormatInstruction(&formatter, &instruction, operands, instruction.operand_count_visible,
                                    line, sizeof line, offset, NULL);
    if (symbol) strrchr(line, ' ')[1] = '\0';
    g_string_append(text, line);
    if (symbol) g_string_append_printf(text, "<%s>", symbol);
    return instruction.length;
}

const Backend x86_64_backend = {
    .processor = "x86-64",
    .register_names = register_names,
    .general_registers = GENERAL_REGISTERS,
    .float_registers = FLOAT_REGISTERS,
    .frame = FRAME,
    .heap = HEAP,
    .vm = VM,
    .scratch = RAX,
    .emit_stubs = x86_64_emit_stubs,
    .emit = x86_64_emit,
    .disassemble = disassemble,
};
