#include "vm/compiler/x86_64/assembler.h"

enum { UNBOUND = UINT32_MAX, SHORT_JUMP_SIZE = 2 };

/* Four bytes that are to hold the distance to a label, from another or else from their own end. */
typedef struct {
    uint32_t offset;
    Label target, origin;
} Fixup;

Assembler assembler_new(GByteArray *bytes) {
    return (Assembler){bytes, g_array_set_size(g_array_new(false, true, sizeof(uint32_t)), 1),
                       g_array_new(false, false, sizeof(Fixup))};
}

/* ---- Labels ---- */

static uint32_t *offset_of(const Assembler *assembler, Label label) {
    return &g_array_index(assembler->labels, uint32_t, label);
}

Label label_new(Assembler *assembler) {
    g_array_append_vals(assembler->labels, &(uint32_t){UNBOUND}, 1);
    return assembler->labels->len - 1;
}

void label_bind(Assembler *assembler, Label label) {
    *offset_of(assembler, label) = assembler->bytes->len;
}

static void fix_last_bytes(Assembler *assembler, Label target, Label origin) {
    g_array_append_vals(assembler->fixups, &(Fixup){assembler->bytes->len - sizeof(int32_t), target, origin},
                        1);
}

void assembler_finish(Assembler *assembler) {
    for (guint i = 0; i < assembler->fixups->len; i++) {
        Fixup fixup = g_array_index(assembler->fixups, Fixup, i);
        assert(*offset_of(assembler, fixup.target) != UNBOUND);
        uint32_t distance =
            *offset_of(assembler, fixup.target) -
            (fixup.origin ? *offset_of(assembler, fixup.origin) : fixup.offset + sizeof distance);
        memcpy(assembler->bytes->data + fixup.offset, &distance, sizeof distance);
    }
    g_array_unref(assembler->labels);
    g_array_unref(assembler->fixups);
}

/* ---- Encoding ---- */

static ZydisRegister register_of(int location, size_t size) {
    enum { HIGH_BYTE_REGISTERS = 4 };
    if (location >= XMM0) return ZYDIS_REGISTER_XMM0 + (location - XMM0);
    if (size == 1) return ZYDIS_REGISTER_AL + location + (location >= RSP ? HIGH_BYTE_REGISTERS : 0);
    return (size == 2 ? ZYDIS_REGISTER_AX : size == 4 ? ZYDIS_REGISTER_EAX : ZYDIS_REGISTER_RAX) + location;
}

static void convert(Operand operand, ZydisEncoderOperand *out) {
    if (operand.kind == OPERAND_REGISTER) {
        out->type = ZYDIS_OPERAND_TYPE_REGISTER;
        out->reg.value = register_of(operand.base, operand.size);
    } else if (operand.kind == OPERAND_IMMEDIATE) {
        out->type = ZYDIS_OPERAND_TYPE_IMMEDIATE;
        out->imm.s = operand.value;
    } else {
        out->type = ZYDIS_OPERAND_TYPE_MEMORY;
        out->mem.size = operand.size;
        out->mem.base =
            operand.kind == OPERAND_LABEL ? ZYDIS_REGISTER_RIP : register_of(operand.base, sizeof(void *));
        out->mem.index = operand.scale ? register_of(operand.index, sizeof(void *)) : ZYDIS_REGISTER_NONE;
        out->mem.scale = operand.scale;
        out->mem.displacement = operand.kind == OPERAND_LABEL ? 0 : operand.value;
    }
}

static void encode(Assembler *assembler, ZydisEncoderRequest *request) {
    uint8_t bytes[ZYDIS_MAX_INSTRUCTION_LENGTH];
    ZyanUSize size = sizeof bytes;
    request->machine_mode = ZYDIS_MACHINE_MODE_LONG_64;
    request->allowed_encodings = ZYDIS_ENCODABLE_ENCODING_LEGACY;
    if (ZYAN_FAILED(ZydisEncoderEncodeInstruction(request, bytes, &size)))
        g_error("cannot encode %s", ZydisMnemonicGetString(request->mnemonic));
    g_byte_array_append(assembler->bytes, bytes, (guint)size);
}

void assemble(Assembler *assembler, ZydisMnemonic mnemonic, const Operand operands[3]) {
    ZydisEncoderRequest request = {.mnemonic = mnemonic};
    for (; request.operand_count < 3 && operands[request.operand_count].kind; request.operand_count++)
        convert(operands[request.operand_count], &request.operands[request.operand_count]);
    encode(assembler, &request);
    if (operands[1].kind == OPERAND_LABEL) fix_last_bytes(assembler, (Label)operands[1].value, 0);
}

void assemble_jump(Assembler *assembler, ZydisMnemonic mnemonic, Label target) {
    int64_t distance = (int64_t)*offset_of(assembler, target) - (assembler->bytes->len + SHORT_JUMP_SIZE);
    bool is_short = distance == (int8_t)distance;
    ZydisEncoderRequest request = {.mnemonic = mnemonic,
                                   .branch_width = is_short ? ZYDIS_BRANCH_WIDTH_8 : ZYDIS_BRANCH_WIDTH_32,
                                   .operand_count = 1};
    convert(imm(is_short ? distance : 0), request.operands);
    encode(assembler, &request);
    if (!is_short) fix_last_bytes(assembler, target, 0);
}

void assemble_padding(Assembler *assembler, uint32_t alignment) {
    guint start = assembler->bytes->len;
    g_byte_array_set_size(assembler->bytes, (guint)align_up(start, alignment));
    ZydisEncoderNopFill(assembler->bytes->data + start, assembler->bytes->len - start);
}

void assemble_table_entry(Assembler *assembler, Label table, Label target) {
    g_byte_array_set_size(assembler->bytes, assembler->bytes->len + sizeof(int32_t));
    fix_last_bytes(assembler, target, table);
}
