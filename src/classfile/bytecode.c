#include "classfile/bytecode.h"

#include "classfile/descriptor.h"
#include "classfile/reader.h"

/* newarray's operand counts through these, from 4. */
static const char array_elements[] = "ZCFDBSIJ";
enum { FIRST_ARRAY_TYPE = 4, SHORT_FORMS_PER_TYPE = 4 };

/* Spells out what a short form such as iload_1 or iconst_3 leaves unsaid. */
static void generalise(Bytecode *out) {
    Opcode opcode = out->opcode;
    out->general = opcode;
    if (opcode >= OP_iconst_m1 && opcode <= OP_dconst_1) {
        Opcode zero = opcode >= OP_dconst_0   ? OP_dconst_0
                      : opcode >= OP_fconst_0 ? OP_fconst_0
                      : opcode >= OP_lconst_0 ? OP_lconst_0
                                              : OP_iconst_0;
        out->value = (int32_t)opcode - (int32_t)zero;
    } else if (opcode >= OP_iload_0 && opcode <= OP_aload_3) {
        out->general = OP_iload + (opcode - OP_iload_0) / SHORT_FORMS_PER_TYPE;
        out->index = (opcode - OP_iload_0) % SHORT_FORMS_PER_TYPE;
    } else if (opcode >= OP_istore_0 && opcode <= OP_astore_3) {
        out->general = OP_istore + (opcode - OP_istore_0) / SHORT_FORMS_PER_TYPE;
        out->index = (opcode - OP_istore_0) % SHORT_FORMS_PER_TYPE;
    } else if (opcode == OP_ldc_w || opcode == OP_ldc2_w) {
        out->general = OP_ldc;
    } else if (opcode == OP_goto_w || opcode == OP_jsr_w) {
        out->general = opcode == OP_goto_w ? OP_goto : OP_jsr;
    }
}

static int32_t read_s1(Reader *in) {
    return (read_u1(in) ^ 0x80) - 0x80;
}

static bool read_switch(Reader *in, Bytecode *out) {
    for (uint32_t at = out->pc + 1; at % 4; at++)
        out->has_stray_bytes |= read_u1(in); /* the tables are aligned */
    out->target = (int32_t)(out->pc + read_u4(in));
    int64_t count = (int32_t)read_u4(in);
    size_t case_size = 8;
    if (out->opcode == OP_tableswitch) {
        out->value = (int32_t)count; /* the lowest key */
        count = (int32_t)read_u4(in) - count + 1;
        case_size = 4;
    }
    if (count < 0) return false;
    out->case_count = (uint32_t)count;
    out->cases = read_bytes(in, (size_t)count * case_size).data;
    return true;
}

static bool read_operands(Reader *in, Bytecode *out) {
    OperandForm form = opcode_info[out->opcode].operands;
    if (form > OPERANDS_CONSTANT_BYTE) out->index = read_u2(in);
    switch (form) {
    case OPERANDS_BYTE: out->value = read_s1(in); break;
    case OPERANDS_SHORT: out->value = (int16_t)read_u2(in); break;
    case OPERANDS_CONSTANT_BYTE: out->index = read_u1(in); break;
    case OPERANDS_LOCAL:
    case OPERANDS_INCREMENT:
        out->index = out->is_wide ? read_u2(in) : read_u1(in);
        if (form == OPERANDS_INCREMENT) out->value = out->is_wide ? (int16_t)read_u2(in) : read_s1(in);
        return true;
    case OPERANDS_BRANCH: out->target = (int32_t)out->pc + (int16_t)read_u2(in); break;
    case OPERANDS_BRANCH_WIDE: out->target = (int32_t)(out->pc + read_u4(in)); break;
    case OPERANDS_SWITCH: return !out->is_wide && read_switch(in, out);
    case OPERANDS_ARRAY_TYPE: {
        size_t type = (size_t)read_u1(in) - FIRST_ARRAY_TYPE;
        if (type >= strlen(array_elements)) return false;
        out->value = (uint8_t)array_elements[type];
        break;
    }
    case OPERANDS_INTERFACE_METHOD:
        out->value = read_u1(in);
        out->has_stray_bytes = read_u1(in);
        break;
    case OPERANDS_CALL_SITE: out->has_stray_bytes = read_u2(in); break;
    case OPERANDS_DIMENSIONS: out->value = read_u1(in); break;
    default: break;
    }
    return !out->is_wide;
}

bool bytecode_read(const Code *code, uint32_t pc, Bytecode *out) {
    *out = (Bytecode){.pc = pc};
    if (pc >= code->bytes.size) return false;
    Reader in = {.rest = {code->bytes.data + pc, code->bytes.size - pc}};
    uint8_t byte = read_u1(&in);
    out->is_wide = byte == OP_wide;
    if (out->is_wide) byte = read_u1(&in);
    if (byte >= OPCODE_COUNT) return false;
    out->opcode = byte;
    generalise(out);
    if (!read_operands(&in, out) || in.is_overrun) return false;
    out->length = (uint32_t)(code->bytes.size - pc - in.rest.size);
    return true;
}

Bytecode bytecode_at(const Code *code, uint32_t pc) {
    Bytecode instruction;
    if (!bytecode_read(code, pc, &instruction)) g_assert_not_reached();
    return instruction;
}

uint32_t bytecode_length(const Code *code, uint32_t pc) {
    static const uint8_t lengths[] = {[OPERANDS_NONE] = 1,
                                      [OPERANDS_BYTE] = 2,
                                      [OPERANDS_SHORT] = 3,
                                      [OPERANDS_LOCAL] = 2,
                                      [OPERANDS_INCREMENT] = 3,
                                      [OPERANDS_BRANCH] = 3,
                                      [OPERANDS_BRANCH_WIDE] = 5,
                                      [OPERANDS_ARRAY_TYPE] = 2,
                                      [OPERANDS_CONSTANT_BYTE] = 2,
                                      [OPERANDS_CONSTANT] = 3,
                                      [OPERANDS_FIELD] = 3,
                                      [OPERANDS_METHOD] = 3,
                                      [OPERANDS_INTERFACE_METHOD] = 5,
                                      [OPERANDS_CALL_SITE] = 5,
                                      [OPERANDS_CLASS] = 3,
                                      [OPERANDS_DIMENSIONS] = 4};
    uint32_t length = lengths[opcode_info[code->bytes.data[pc]].operands];
    return length ? length : bytecode_at(code, pc).length;
}

SwitchCase bytecode_case(const Bytecode *instruction, uint32_t index) {
    bool is_table = instruction->opcode == OP_tableswitch;
    size_t size = is_table ? 4 : 8;
    Reader in = {.rest = {instruction->cases + index * size, size}};
    int32_t key = (int32_t)(is_table ? (uint32_t)instruction->value + index : read_u4(&in));
    return (SwitchCase){key, (int32_t)(instruction->pc + read_u4(&in))};
}

uint32_t bytecode_target_count(const Bytecode *instruction) {
    OperandForm form = opcode_info[instruction->general].operands;
    return form == OPERANDS_BRANCH || form == OPERANDS_SWITCH ? instruction->case_count + 1 : 0;
}

int32_t bytecode_target(const Bytecode *instruction, uint32_t index) {
    return index < instruction->case_count ? bytecode_case(instruction, index).target : instruction->target;
}

/* Room for `this`, 255 parameters, the arrow, a result and a NUL. */
enum { LONGEST_EFFECT = 259 };

static char *put_type(char *end, char letter) {
    static const char letters[] = {
        [SLOT_INT] = 'I', [SLOT_FLOAT] = 'F', [SLOT_LONG] = 'J', [SLOT_DOUBLE] = 'D', [SLOT_REF] = 'L'};
    if (letter != 'V') *end++ = letters[descriptor_slot_type(letter)];
    return end;
}

static const char *effect_of(const ClassFile *file, const Bytecode *instruction, char room[LONGEST_EFFECT]) {
    Opcode opcode = instruction->general;
    if (*opcode_info[opcode].stack != '*') return opcode_info[opcode].stack;
    char *end = room, pushed = 'V';
    if (opcode == OP_ldc) {
        pushed = classfile_constant_type(file, instruction->index);
    } else if (opcode == OP_multianewarray) {
        for (int32_t i = 0; i < instruction->value; i++) end = put_type(end, 'I');
        pushed = 'L';
    } else {
        const char *type = classfile_member_ref(file, instruction->index).descriptor;
        bool is_static = opcode == OP_getstatic || opcode == OP_putstatic || opcode == OP_invokestatic ||
                         opcode == OP_invokedynamic;
        if (!is_static) end = put_type(end, 'L');
        if (opcode_is_invoke(opcode)) {
            for (type++; *type != ')'; type = descriptor_next(type)) end = put_type(end, *type);
            pushed = type[1];
        } else if (opcode == OP_putstatic || opcode == OP_putfield) {
            end = put_type(end, *type);
        } else {
            pushed = *type;
        }
    }
    *end++ = '>';
    *put_type(end, pushed) = 0;
    return room;
}

char *bytecode_stack_effect(const ClassFile *file, const Bytecode *instruction) {
    char room[LONGEST_EFFECT];
    return g_strdup(effect_of(file, instruction, room));
}

StackUse bytecode_stack_use(const ClassFile *file, const Bytecode *instruction) {
    char room[LONGEST_EFFECT];
    const char *letter = effect_of(file, instruction, room);
    StackUse use = {0};
    for (; *letter != '>'; letter++, use.popped_count++) {
        use.top_slots = (uint32_t)descriptor_slots(*letter);
        use.popped_slots += use.top_slots;
    }
    while (*++letter) use.pushed_slots += (uint32_t)descriptor_slots(*letter);
    return use;
}
