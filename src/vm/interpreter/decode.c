/* Makes the exact form of a method. It follows the flow of control from the first instruction and from each
 * exception handler, because that is what tells the depth of the operand stack. */
#include "vm/interpreter/frame.h"
#include "vm/interpreter/fuse.h"
#include "vm/interpreter/interpreter.h"

typedef struct {
    Method *method;
    const Code *code;
    GPtrArray *blocks; /* the first instructions of those that have yet to be decoded */
} Decoder;

Instruction *method_instruction_at(const Method *method, uint32_t pc) {
    uint32_t low = 0, high = method->decoded.instruction_count - 1;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (method->decoded.instructions[middle].pc < pc) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return &method->decoded.instructions[low];
}

/* Notes that control comes to `pc` other than from the instruction before it. */
static Instruction *start_block(Decoder *decoder, uint32_t pc, uint32_t depth) {
    Instruction *first = method_instruction_at(decoder->method, pc);
    if (!first->handler) g_ptr_array_add(decoder->blocks, first);
    first->handler = DO_ARRIVE;
    first->depth = (uint16_t)depth;
    return first;
}

static const SwitchTable *decode_switch(Decoder *decoder, const Bytecode *bytecode, uint32_t depth) {
    SwitchTable *table = arena_alloc(&decoder->method->holder->loader->arena,
                                     sizeof *table + bytecode->case_count * sizeof table->cases[0]);
    table->fallback = start_block(decoder, (uint32_t)bytecode->target, depth);
    table->count = bytecode->case_count;
    for (uint32_t i = 0; i < table->count; i++) {
        SwitchCase one = bytecode_case(bytecode, i);
        table->cases[i].key = one.key;
        table->cases[i].target = start_block(decoder, (uint32_t)one.target, depth);
    }
    return table;
}

/* The inputs are the top operands, and the result replaces the lowest. Gives the depth afterwards. */
static uint32_t place_operands(const Decoder *decoder, const Bytecode *bytecode, Instruction *out) {
    StackUse use = bytecode_stack_use(decoder->method->file, bytecode);
    uint32_t base = out->depth - use.popped_slots;
    out->to = out->a = operand_place(base);
    out->has_result = use.pushed_slots > 0;
    if (opcode_is_invoke(bytecode->opcode)) {
        out->operand = (int32_t)use.popped_slots;
    } else if (bytecode->opcode == OP_multianewarray) {
        out->operand = bytecode->value;
    } else if (!opcode_is_shuffle(bytecode->opcode)) {
        out->input_count = use.popped_count;
        if (use.popped_count >= 2) out->b = operand_place(out->depth - use.top_slots);
        if (use.popped_count == 3) out->index = operand_place(base + 1);
    }
    return base + use.pushed_slots;
}

static void decode_constant(Instruction *out, Slot value) {
    out->operation = DO_CONSTANT;
    out->value = value;
}

static void decode_literal(const Bytecode *bytecode, Instruction *out) {
    char type = opcode_info[bytecode->opcode].stack[1];
    int32_t value = bytecode->value;
    decode_constant(out, type == 'F'   ? slot_float((float)value)
                         : type == 'D' ? slot_double(value)
                                       : slot_int(value));
}

static void decode_move(Instruction *out, SlotOffset to, SlotOffset from) {
    out->operation = DO_MOVE;
    out->to = to;
    out->a = from;
}

static void decode_local_user(const Method *method, const Bytecode *bytecode, Instruction *out) {
    SlotOffset local = local_place(method, bytecode->index);
    if (opcode_is_load(bytecode->general)) {
        decode_move(out, out->to, local);
    } else if (opcode_is_store(bytecode->general)) {
        decode_move(out, local, out->a);
    } else {
        out->a = local;
        out->value = slot_int(bytecode->value);
    }
}

static void decode_constant_user(const Method *method, const Bytecode *bytecode, Instruction *out) {
    const Constant *constant = &method->file->constants[bytecode->index];
    if (constant->tag <= CONSTANT_DOUBLE) {
        decode_constant(out, (Slot){.bits = constant->bits});
    } else {
        out->operation = DO_LINK;
    }
}

/* How deep the operand stack is when a subroutine returns, only the whole data flow can tell. */
static void follow_subroutine(Decoder *decoder, const Bytecode *jsr) {
    uint32_t next = jsr->pc + jsr->length;
    const FlowState *state = next < decoder->code->bytes.size ? method_flow(decoder->method)[next] : NULL;
    if (state) start_block(decoder, next, state->depth);
    decoder->method->decoded.has_subroutines = true;
}

/* Gives the depth of the operand stack afterwards. */
static uint32_t decode(Decoder *decoder, const Bytecode *bytecode, Instruction *out) {
    Opcode opcode = bytecode->general;
    OperandForm form = opcode_info[opcode].operands;
    uint32_t depth = place_operands(decoder, bytecode, out);
    out->operation = (uint8_t)opcode;
    bool moves_several = opcode > OP_dup && opcode_is_shuffle(opcode);
    out->stays_in_frame = !opcode_is_invoke(opcode) && !opcode_is_return(opcode) && !moves_several;
    if (opcode >= OP_aconst_null && opcode <= OP_sipush) {
        decode_literal(bytecode, out);
    } else if (form == OPERANDS_LOCAL || form == OPERANDS_INCREMENT) {
        decode_local_user(decoder->method, bytecode, out);
    } else if (opcode == OP_dup) {
        decode_move(out, operand_place(out->depth), out->a);
    } else if (opcode == OP_pop || opcode == OP_pop2) {
        out->operation = OP_nop;
    } else if (form == OPERANDS_BRANCH) {
        instruction_aim(out, start_block(decoder, (uint32_t)bytecode->target, depth));
        out->cost = 0;
        if (opcode == OP_jsr) follow_subroutine(decoder, bytecode);
    } else if (form == OPERANDS_SWITCH) {
        out->table = decode_switch(decoder, bytecode, depth);
    } else if (opcode == OP_ireturn && decoder->method->result_type != 'I') {
        out->operation = DO_RETURN_NARROW;
    } else if (opcode == OP_newarray) {
        out->operation = DO_LINK;
    } else if (bytecode_uses_constant(bytecode)) {
        decode_constant_user(decoder->method, bytecode, out);
    }
    return depth;
}

/* Goes on until control leaves, or runs into code that has been reached before. */
static void decode_block(Decoder *decoder, Instruction *out) {
    for (;; out++) {
        Bytecode bytecode = bytecode_at(decoder->code, out->pc);
        uint32_t depth = decode(decoder, &bytecode, out);
        if (!bytecode_falls_through(&bytecode)) return;
        if (opcode_is_invoke(bytecode.opcode)) start_block(decoder, out[1].pc, depth);
        if (out[1].handler) return;
        out[1].handler = DO_COUNT;
        out[1].depth = (uint16_t)depth;
    }
}

static void lay_out(Method *method, const Code *code) {
    g_autofree uint16_t *pcs = g_new(uint16_t, code->bytes.size);
    uint32_t count = 0;
    for (uint32_t pc = 0; pc < code->bytes.size; pc += bytecode_length(code, pc)) pcs[count++] = (uint16_t)pc;
    method->decoded.instruction_count = count;
    method->decoded.instructions = ARENA_NEW(&method->holder->loader->arena, Instruction, count);
    for (uint32_t i = 0; i < count; i++) method->decoded.instructions[i].pc = pcs[i];
}

void method_decode(Method *method) {
    const Code *code = method->member->code;
    g_autoptr(GPtrArray) blocks = g_ptr_array_new();
    Decoder decoder = {method, code, blocks};
    lay_out(method, code);
    start_block(&decoder, 0, 0);
    for (uint32_t i = 0; i < code->handler_count; i++) {
        uint32_t pc = code->handlers[i].handler_pc;
        /* Code that is never reached may not have been checked. */
        if (!method->decoded.flow || method->decoded.flow[pc]) start_block(&decoder, pc, 1);
    }
    while (blocks->len > 0) decode_block(&decoder, blocks->pdata[--blocks->len]);
    interpreter_thread(method->decoded.instructions, method->decoded.instruction_count);
    method_reset_fuse_countdown(method);
}
