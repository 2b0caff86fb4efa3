#include "classfile/bytecode.h"
#include "vm/interpreter/instruction.h"
#include "vm/loading/metaspace.h"

const Instruction *method_instruction_at(const Method *method, uint32_t pc) {
    uint32_t low = 0, high = method->instruction_count - 1;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (method->instructions[middle].pc < pc) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return &method->instructions[low];
}

static void decode_push(Instruction *out, char type, Slot value) {
    out->operation = descriptor_slots(type) == 2 ? DO_PUSH_WIDE : DO_PUSH;
    out->value = value;
}

static void decode_literal(const Bytecode *bytecode, Instruction *out) {
    char type = opcode_info[bytecode->opcode].stack[1];
    int32_t value = bytecode->value;
    decode_push(out, type,
                type == 'F'   ? slot_float((float)value)
                : type == 'D' ? slot_double(value)
                              : slot_int(value));
}

static const SwitchTable *decode_switch(const Method *method, const Bytecode *bytecode) {
    SwitchTable *table = arena_alloc(&method->holder->loader->arena,
                                     sizeof *table + bytecode->case_count * sizeof table->cases[0]);
    table->fallback = method_instruction_at(method, (uint32_t)bytecode->target);
    table->count = bytecode->case_count;
    for (uint32_t i = 0; i < table->count; i++) {
        SwitchCase one = bytecode_case(bytecode, i);
        table->cases[i].key = one.key;
        table->cases[i].target = method_instruction_at(method, (uint32_t)one.target);
    }
    return table;
}

static void decode_constant_user(const Method *method, const Bytecode *bytecode, Instruction *out) {
    const Constant *constant = &method->holder->file->constants[bytecode->index];
    if (constant->tag <= CONSTANT_DOUBLE) {
        decode_push(out, constant->tag >= CONSTANT_LONG ? 'J' : 'I', (Slot){.bits = constant->bits});
    } else {
        out->operation = DO_LINK;
    }
}

static void decode(Method *method, const Bytecode *bytecode, Instruction *out) {
    Opcode opcode = bytecode->general;
    OperandForm form = opcode_info[opcode].operands;
    out->operation = (uint8_t)opcode;
    out->operand = bytecode->index;
    out->value = slot_int(bytecode->value);
    if (opcode >= OP_aconst_null && opcode <= OP_sipush) {
        decode_literal(bytecode, out);
    } else if (opcode_is_load(opcode)) {
        out->operation = opcode == OP_lload || opcode == OP_dload ? DO_LOAD_WIDE : DO_LOAD;
    } else if (opcode_is_store(opcode)) {
        out->operation = opcode == OP_lstore || opcode == OP_dstore ? DO_STORE_WIDE : DO_STORE;
    } else if (form == OPERANDS_BRANCH) {
        out->target = method_instruction_at(method, (uint32_t)bytecode->target);
        method->has_subroutines |= opcode == OP_jsr;
    } else if (form == OPERANDS_SWITCH) {
        out->table = decode_switch(method, bytecode);
    } else if (opcode == OP_ireturn) {
        out->type = method->result_type;
        if (out->type != 'I') out->operation = DO_RETURN_NARROW;
    } else if (opcode == OP_newarray) {
        out->operation = DO_LINK;
    } else if (bytecode_uses_constant(bytecode)) {
        decode_constant_user(method, bytecode, out);
    }
}

void method_decode(Method *method) {
    const Code *code = method->member->code;
    g_autoptr(GArray) bytecodes = g_array_new(FALSE, FALSE, sizeof(Bytecode));
    for (uint32_t pc = 0; pc < code->bytes.size;) {
        Bytecode bytecode = bytecode_at(code, pc);
        g_array_append_val(bytecodes, bytecode);
        pc += bytecode.length;
    }
    method->instruction_count = bytecodes->len;
    method->instructions = ARENA_NEW(&method->holder->loader->arena, Instruction, bytecodes->len);
    /* The pcs come first, because a branch finds its target by them. */
    for (guint i = 0; i < bytecodes->len; i++)
        method->instructions[i].pc = (uint16_t)g_array_index(bytecodes, Bytecode, i).pc;
    for (guint i = 0; i < bytecodes->len; i++)
        decode(method, &g_array_index(bytecodes, Bytecode, i), &method->instructions[i]);
}
