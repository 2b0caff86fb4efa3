/* The bytes of the instructions, each in its shortest form. */
#include "optimiser/assemble.h"

enum { SHORT_FORMS = 4, FIRST_ARRAY_TYPE = 4 };

/* ---- Local slots ---- */

static void place_block(Assembly *assembly, const bool *is_used, uint32_t first, uint32_t count,
                        uint32_t *next) {
    for (uint32_t local = first; local < first + count; local++)
        assembly->slots[local] = (uint16_t)(!is_used || is_used[local] ? (*next)++ : NO_SLOT);
    assembly->slot_count = MAX(assembly->slot_count, *next);
}

void assembly_place_locals(Assembly *assembly) {
    Body *body = assembly->body;
    bool *is_used = ARENA_NEW(&body->arena, bool, body->local_count);
    uint32_t *ends = ARENA_NEW(&body->arena, uint32_t, body->scopes->len);
    assembly->slots = ARENA_NEW(&body->arena, uint16_t, body->local_count);
    for (const Op *op = body->first; op; op = op->next)
        if (op_is_store(op)) memset(is_used + op->local, true, op_local_width(op));

    place_block(assembly, NULL, 0, body_scope(body, 0)->local_count, &ends[0]);
    for (uint32_t i = 0; i < body->allocations->len; i++) {
        Allocation *object = body_allocation(body, i);
        object->first_slot = ends[0];
        place_block(assembly, is_used, object->first_local, object->local_count, &ends[0]);
        object->slot_count = ends[0] - object->first_slot;
    }
    for (uint32_t i = 1; i < body->scopes->len; i++) {
        const Scope *scope = body_scope(body, i);
        ends[i] = ends[scope->call->scope->number];
        place_block(assembly, is_used, scope->first_local, scope->local_count, &ends[i]);
    }
}

/* ---- Instructions ---- */

static void encode_local_user(GByteArray *out, const Op *op, uint32_t slot) {
    Opcode opcode = op->code.general;
    int32_t step = op->code.value;
    if (opcode != OP_iinc && slot < SHORT_FORMS) {
        put_u1(out, slot + (op_is_load(op) ? OP_iload_0 + (opcode - OP_iload) * SHORT_FORMS
                                           : OP_istore_0 + (opcode - OP_istore) * SHORT_FORMS));
        return;
    }
    bool is_wide = slot > UINT8_MAX || step != (int8_t)step;
    if (is_wide) put_u1(out, OP_wide);
    put_u1(out, opcode);
    (is_wide ? put_u2 : put_u1)(out, slot);
    if (opcode == OP_iinc) (is_wide ? put_u2 : put_u1)(out, (uint32_t)step);
}

static void encode_switch(GByteArray *out, const Op *op) {
    const Bytecode *code = &op->code;
    while (out->len % 4) put_u1(out, 0);
    put_u4(out, op->targets[code->case_count]->address - op->address);
    if (code->opcode == OP_tableswitch) put_u4(out, (uint32_t)code->value);
    put_u4(out,
           code->opcode == OP_tableswitch ? (uint32_t)code->value + code->case_count - 1 : code->case_count);
    for (uint32_t i = 0; i < code->case_count; i++) {
        if (code->opcode == OP_lookupswitch) put_u4(out, (uint32_t)bytecode_case(code, i).key);
        put_u4(out, op->targets[i]->address - op->address);
    }
}

static void encode_constant_user(Assembly *assembly, GByteArray *out, const Op *op) {
    uint16_t index = pool_copy(assembly->pool, op->scope, op->code.index);
    Opcode opcode = op->code.opcode;
    if (opcode == OP_ldc || opcode == OP_ldc_w) opcode = index <= UINT8_MAX ? OP_ldc : OP_ldc_w;
    put_u1(out, opcode);
    (opcode == OP_ldc ? put_u1 : put_u2)(out, index);
    if (opcode == OP_invokeinterface || opcode == OP_invokedynamic || opcode == OP_multianewarray)
        put_u1(out, (uint32_t)op->code.value);
    if (opcode == OP_invokeinterface || opcode == OP_invokedynamic) put_u1(out, 0);
}

static void encode(Assembly *assembly, GByteArray *out, const Op *op) {
    static const char array_types[] = "ZCFDBSIJ";
    OperandForm form = opcode_info[op->code.general].operands;
    if (form == OPERANDS_LOCAL || form == OPERANDS_INCREMENT) {
        encode_local_user(out, op, assembly->slots[op->local]);
    } else if (bytecode_uses_constant(&op->code)) {
        encode_constant_user(assembly, out, op);
    } else {
        put_u1(out, op->code.general);
        if (form == OPERANDS_BYTE) put_u1(out, (uint32_t)op->code.value);
        if (form == OPERANDS_SHORT) put_u2(out, (uint32_t)op->code.value);
        if (form == OPERANDS_ARRAY_TYPE)
            put_u1(out, FIRST_ARRAY_TYPE + (uint32_t)(strchr(array_types, op->code.value) - array_types));
        if (form == OPERANDS_BRANCH) put_u2(out, op->targets[0]->address - op->address);
        if (form == OPERANDS_SWITCH) encode_switch(out, op);
    }
}

/* The first pass finds the addresses that the jumps of the second need. */
GByteArray *assembly_encode(Assembly *assembly) {
    g_autoptr(GByteArray) out = g_byte_array_new();
    for (int pass = 0; pass < 2; pass++) {
        g_byte_array_set_size(out, 0);
        for (Op *op = assembly->body->first; op; op = op->next) {
            op->address = out->len;
            if (!op_is_gone(op)) encode(assembly, out, op);
        }
    }
    return out->len <= INT16_MAX ? g_steal_pointer(&out) : NULL;
}
