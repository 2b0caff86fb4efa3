/* The instructions for each kind of node. An input may be in a register, spilled or a constant, and the
 * result may be spilled or share a register with an input. So the scratch registers step in, and the result
 * is written last. */
#include "vm/compiler/helpers.h"
#include "vm/compiler/x86_64/emitter.h"

/* ---- Operands ---- */

static bool is_register(Location location) {
    return location >= 0 && location < MOST_REGISTERS;
}

static bool is_float_register(Location location) {
    return location >= XMM0 && location <= XMM15;
}

static Operand at_location(Location location, size_t size) {
    if (is_register(location)) return reg(location, size);
    Operand spilled = slot_in(IN_STATE(spills), location - MOST_REGISTERS);
    spilled.size = (uint8_t)size;
    return spilled;
}

void emit_move(Emitter *emitter, Location to, Location from) {
    Operand target = at_location(to, sizeof(Slot)), source = at_location(from, sizeof(Slot));
    if (to == from) return;
    if (is_float_register(to) && is_float_register(from)) {
        EMIT(MOVAPS, target, source);
    } else if (is_float_register(to) || is_float_register(from)) {
        EMIT(MOVQ, target, source);
    } else if (is_register(to) || is_register(from)) {
        EMIT(MOV, target, source);
    } else {
        emit_move(emitter, RCX, from);
        emit_move(emitter, to, RCX);
    }
}

/* As the last operand of the next instruction. */
static Operand immediate(Emitter *emitter, const Node *constant) {
    if (constant->symbol) annotate(emitter, emitter->node->pc, emitter->node->note, constant->symbol);
    return imm(constant->value);
}

static Operand literal(Emitter *emitter, const Node *constant) {
    return data_at(defer(emitter, emitter->data, constant).start, size_of(constant));
}

void emit_load(Emitter *emitter, Location to, const Node *value) {
    if (value->op != IR_CONSTANT) {
        emit_move(emitter, to, value->location);
    } else if (is_float_register(to)) {
        assemble(&emitter->a, value->type == SLOT_DOUBLE ? ZYDIS_MNEMONIC_MOVQ : ZYDIS_MNEMONIC_MOVD,
                 (Operand[3]){reg64(to), literal(emitter, value)});
    } else {
        Location target = is_register(to) ? to : RCX;
        EMIT(MOV, reg(target, size_of(value)), immediate(emitter, value));
        emit_move(emitter, to, target);
    }
}

Location in_register(Emitter *emitter, const Node *value, Location scratch) {
    if (is_register(value->location)) return value->location;
    emit_load(emitter, scratch, value);
    return scratch;
}

static bool fits_immediate(const Node *value) {
    return node_is_constant(value) && value->value == (int32_t)value->value;
}

/* A register or memory. It may use rcx. */
static Operand source(Emitter *emitter, const Node *value) {
    if (value->op != IR_CONSTANT) return at_location(value->location, size_of(value));
    return type_is_float(value->type) ? literal(emitter, value)
                                      : reg(in_register(emitter, value, RCX), size_of(value));
}

static Operand source_or_immediate(Emitter *emitter, const Node *value) {
    return !type_is_float(value->type) && fits_immediate(value) ? imm(value->value) : source(emitter, value);
}

static Location scratch_for(const Node *node) {
    return type_is_float(node->type) ? XMM15 : RAX;
}

/* Where to compute the node. */
static Location target_of(const Node *node) {
    return is_register(node->location) ? node->location : scratch_for(node);
}

static void emit2(Emitter *emitter, ZydisMnemonic mnemonic, Operand first, Operand second) {
    assemble(&emitter->a, mnemonic, (Operand[3]){first, second});
}

/* ---- Arithmetic. Each gives the register that has the result. ---- */

static const struct {
    ZydisMnemonic of_integers, of_floats, of_doubles;
} mnemonics[] = {
    [IR_ADD] = {ZYDIS_MNEMONIC_ADD, ZYDIS_MNEMONIC_ADDSS, ZYDIS_MNEMONIC_ADDSD},
    [IR_SUBTRACT] = {ZYDIS_MNEMONIC_SUB, ZYDIS_MNEMONIC_SUBSS, ZYDIS_MNEMONIC_SUBSD},
    [IR_MULTIPLY] = {ZYDIS_MNEMONIC_IMUL, ZYDIS_MNEMONIC_MULSS, ZYDIS_MNEMONIC_MULSD},
    [IR_DIVIDE] = {ZYDIS_MNEMONIC_IDIV, ZYDIS_MNEMONIC_DIVSS, ZYDIS_MNEMONIC_DIVSD},
    [IR_AND] = {.of_integers = ZYDIS_MNEMONIC_AND},
    [IR_OR] = {.of_integers = ZYDIS_MNEMONIC_OR},
    [IR_XOR] = {.of_integers = ZYDIS_MNEMONIC_XOR},
    [IR_SHIFT_LEFT] = {.of_integers = ZYDIS_MNEMONIC_SHL},
    [IR_SHIFT_RIGHT] = {.of_integers = ZYDIS_MNEMONIC_SAR},
    [IR_SHIFT_RIGHT_UNSIGNED] = {.of_integers = ZYDIS_MNEMONIC_SHR},
    [IR_COMPARE] = {ZYDIS_MNEMONIC_CMP, ZYDIS_MNEMONIC_UCOMISS, ZYDIS_MNEMONIC_UCOMISD},
    [IR_STORE] = {ZYDIS_MNEMONIC_MOV, ZYDIS_MNEMONIC_MOVSS, ZYDIS_MNEMONIC_MOVSD},
};

static ZydisMnemonic mnemonic_of(Operator op, SlotType type) {
    return type == SLOT_FLOAT    ? mnemonics[op].of_floats
           : type == SLOT_DOUBLE ? mnemonics[op].of_doubles
                                 : mnemonics[op].of_integers;
}

static Location binary(Emitter *emitter, const Node *node, const Node *a, const Node *b) {
    Location target = target_of(node);
    size_t size = size_of(node);
    bool is_integer = !type_is_float(node->type);
    if (b->location == target && a != b) {
        if (node->op <= IR_XOR) return binary(emitter, node, b, a);
        target = scratch_for(node);
    }
    if (is_integer && node->op == IR_ADD && is_register(a->location) && a->location != target &&
        (fits_immediate(b) || is_register(b->location))) {
        Operand sum = memory(a->location, fits_immediate(b) ? b->value : 0, sizeof(void *));
        EMIT(LEA, reg(target, size), fits_immediate(b) ? sum : indexed(sum, b->location, 1));
    } else if (is_integer && node->op == IR_MULTIPLY && fits_immediate(b)) {
        EMIT(IMUL, reg(target, size), source(emitter, a), imm(b->value));
    } else {
        emit_load(emitter, target, a);
        emit2(emitter, mnemonic_of(node->op, node->type), reg(target, size), source_or_immediate(emitter, b));
    }
    return target;
}

static Location shift(Emitter *emitter, const Node *node, const Node *a, const Node *distance) {
    Location target = target_of(node);
    if (!node_is_constant(distance)) emit_load(emitter, RCX, distance);
    emit_load(emitter, target, a);
    emit2(emitter, mnemonic_of(node->op, node->type), reg(target, size_of(node)),
          node_is_constant(distance) ? imm(distance->value & (int64_t)(size_of(node) * CHAR_BIT - 1))
                                     : reg(RCX, 1));
    return target;
}

/* These work on rdx and rax together, and have their inputs in rax and rcx by now. */
static void double_width(Emitter *emitter, const Node *node) {
    bool keeps_rdx = node->location != RDX && emitter->graph->used_registers & 1U << RDX;
    if (keeps_rdx) EMIT(PUSH, reg64(RDX));
    if (node->op == IR_MULTIPLY_HIGH) {
        EMIT(IMUL, reg64(RCX));
    } else {
        assemble(&emitter->a, node->type == SLOT_LONG ? ZYDIS_MNEMONIC_CQO : ZYDIS_MNEMONIC_CDQ,
                 (Operand[3]){NO_OPERANDS});
        EMIT(IDIV, reg(RCX, size_of(node)));
    }
    emit_move(emitter, target_of(node), node->op == IR_DIVIDE ? RAX : RDX);
    if (keeps_rdx) EMIT(POP, reg64(RDX));
}

static Location multiply_high(Emitter *emitter, const Node *node) {
    emit_load(emitter, RCX, node->inputs[1]);
    emit_load(emitter, RAX, node->inputs[0]);
    double_width(emitter, node);
    return target_of(node);
}

/* The processor traps if the smallest number is divided by -1, so it is never given that divisor. */
static Location divide(Emitter *emitter, const Node *node) {
    Deferred by_minus_one = defer(emitter, emitter->slow_paths, node);
    emit_load(emitter, RCX, node->inputs[1]);
    emit_load(emitter, RAX, node->inputs[0]);
    EMIT(CMP, reg(RCX, size_of(node)), imm(-1));
    assemble_jump(&emitter->a, ZYDIS_MNEMONIC_JZ, by_minus_one.start);
    double_width(emitter, node);
    label_bind(&emitter->a, by_minus_one.back);
    return target_of(node);
}

static void divide_by_minus_one(Emitter *emitter, const Node *node) {
    if (node->op == IR_DIVIDE)
        EMIT(NEG, reg(RAX, size_of(node)));
    else
        EMIT(XOR, reg(RAX, size_of(node)), reg(RAX, size_of(node)));
}

static Location negate(Emitter *emitter, const Node *node) {
    Location target = type_is_float(node->type) ? RAX : target_of(node);
    emit_load(emitter, target, node->inputs[0]);
    if (type_is_float(node->type))
        EMIT(BTC, reg(target, size_of(node)), imm((int64_t)size_of(node) * CHAR_BIT - 1));
    else
        EMIT(NEG, reg(target, size_of(node)));
    return target;
}

static Location square_root(Emitter *emitter, const Node *node) {
    emit_load(emitter, target_of(node), node->inputs[0]);
    EMIT(SQRTSD, reg64(target_of(node)), reg64(target_of(node)));
    return target_of(node);
}

static Location convert(Emitter *emitter, const Node *node, const Node *value) {
    Operand target = reg(target_of(node), size_of(node)), input = source(emitter, value);
    bool from_double = value->type == SLOT_DOUBLE;
    if (type_is_float(value->type) && type_is_float(node->type)) {
        emit2(emitter, from_double ? ZYDIS_MNEMONIC_CVTSD2SS : ZYDIS_MNEMONIC_CVTSS2SD, target, input);
    } else if (type_is_float(value->type)) {
        emit2(emitter, from_double ? ZYDIS_MNEMONIC_CVTTSD2SI : ZYDIS_MNEMONIC_CVTTSS2SI, target, input);
        Deferred out_of_range = defer(emitter, emitter->slow_paths, node);
        EMIT(CMP, target, imm(1)); /* it gives the smallest number for those, and only that overflows here */
        assemble_jump(&emitter->a, ZYDIS_MNEMONIC_JO, out_of_range.start);
        label_bind(&emitter->a, out_of_range.back);
    } else if (type_is_float(node->type)) {
        EMIT(XORPS, target, target); /* or it would wait for what was there */
        emit2(emitter, node->type == SLOT_DOUBLE ? ZYDIS_MNEMONIC_CVTSI2SD : ZYDIS_MNEMONIC_CVTSI2SS, target,
              input);
    } else {
        input.size = sizeof(int32_t);
        emit2(emitter, node->type == SLOT_LONG ? ZYDIS_MNEMONIC_MOVSXD : ZYDIS_MNEMONIC_MOV, target, input);
    }
    return target_of(node);
}

/* What is in rax, as the node's type. The upper half of an int may hold anything so far. */
static Location from_rax(Emitter *emitter, const Node *node) {
    if (type_is_float(node->type) || node->type == SLOT_LONG) return RAX;
    EMIT(MOV, reg(target_of(node), size_of(node)), reg(RAX, size_of(node)));
    return target_of(node);
}

/* ---- Comparing ---- */

static void compare(Emitter *emitter, const Node *a, const Node *b) {
    Operand first = reg(in_register(emitter, a, scratch_for(a)), size_of(a));
    if (!type_is_float(a->type) && node_is_constant(b) && b->value == 0)
        EMIT(TEST, first, first);
    else
        emit2(emitter, mnemonic_of(IR_COMPARE, a->type), first, source_or_immediate(emitter, b));
}

/* NaN makes two floats look as if the first were below the second. So their order says which way it goes. */
ZydisMnemonic emit_comparison(Emitter *emitter, const Node *node, Condition condition) {
    static const ZydisMnemonic jumps[] = {
        ZYDIS_MNEMONIC_JZ,  ZYDIS_MNEMONIC_JNZ, ZYDIS_MNEMONIC_JL,  ZYDIS_MNEMONIC_JNL,  ZYDIS_MNEMONIC_JNLE,
        ZYDIS_MNEMONIC_JLE, ZYDIS_MNEMONIC_JB,  ZYDIS_MNEMONIC_JNB, ZYDIS_MNEMONIC_JNBE, ZYDIS_MNEMONIC_JBE};
    static const Condition swapped[] = {IS_EQ, IS_NE, IS_ABOVE, IS_NOT_ABOVE, IS_BELOW, IS_NOT_BELOW};
    bool is_float = type_is_float(node->inputs[0]->type), swaps = is_float && node->value > 0;
    compare(emitter, node->inputs[swaps], node->inputs[!swaps]);
    return jumps[swaps                            ? swapped[condition]
                 : is_float && condition >= IS_LT ? condition + (IS_BELOW - IS_LT)
                                                  : condition];
}

static Location sign_of_difference(Emitter *emitter, const Node *node) {
    bool is_float = type_is_float(node->inputs[0]->type), swaps = node->value > 0;
    compare(emitter, node->inputs[swaps], node->inputs[!swaps]);
    assemble(&emitter->a, is_float ? ZYDIS_MNEMONIC_SETNBE : ZYDIS_MNEMONIC_SETNLE,
             (Operand[3]){reg(swaps ? RCX : RAX, 1)});
    assemble(&emitter->a, is_float ? ZYDIS_MNEMONIC_SETB : ZYDIS_MNEMONIC_SETL,
             (Operand[3]){reg(swaps ? RAX : RCX, 1)});
    EMIT(SUB, reg(RAX, 1), reg(RCX, 1));
    EMIT(MOVSX, reg(target_of(node), size_of(node)), reg(RAX, 1));
    return target_of(node);
}

/* Nothing after the comparison changes the flags. */
static Location select_input(Emitter *emitter, const Node *node) {
    static const ZydisMnemonic moves[] = {
        ZYDIS_MNEMONIC_CMOVZ,   ZYDIS_MNEMONIC_CMOVNZ, ZYDIS_MNEMONIC_CMOVL, ZYDIS_MNEMONIC_CMOVNL,
        ZYDIS_MNEMONIC_CMOVNLE, ZYDIS_MNEMONIC_CMOVLE, ZYDIS_MNEMONIC_CMOVB, ZYDIS_MNEMONIC_CMOVNB,
        ZYDIS_MNEMONIC_CMOVNBE, ZYDIS_MNEMONIC_CMOVBE};
    Location target = target_of(node);
    bool is_there = node->inputs[2]->location == target;
    compare(emitter, node->inputs[0], node->inputs[1]);
    emit_load(emitter, target, node->inputs[is_there ? 2 : 3]);
    emit2(emitter, moves[is_there ? condition_negated(node->condition) : node->condition],
          reg(target, size_of(node)), source(emitter, node->inputs[is_there ? 3 : 2]));
    return target;
}

/* ---- Memory ---- */

static Operand address_of(Emitter *emitter, const Node *node, size_t size) {
    Operand address = memory(in_register(emitter, node->inputs[0], RAX), node->value, size);
    return node->inputs[1] ? indexed(address, in_register(emitter, node->inputs[1], RCX), node->scale)
                           : address;
}

/* From memory, or from part of a register. */
static Location read_as(Emitter *emitter, const Node *node, Operand from) {
    from.size = (uint8_t)descriptor_size(node->access);
    ZydisMnemonic mnemonic = from.size >= sizeof(int32_t)                 ? mnemonic_of(IR_STORE, node->type)
                             : node->access == 'B' || node->access == 'S' ? ZYDIS_MNEMONIC_MOVSX
                                                                          : ZYDIS_MNEMONIC_MOVZX;
    emit2(emitter, mnemonic, reg(target_of(node), size_of(node)), from);
    return target_of(node);
}

/* A slot takes all 64 bits, with zeros above a smaller value. */
static void store(Emitter *emitter, const Node *node, const Node *value) {
    size_t size = (size_t)descriptor_size(node->access);
    bool is_widened = size > size_of(value);
    Operand address = address_of(emitter, node, size);
    if (fits_immediate(value) && !(is_widened && value->value < 0)) {
        EMIT(MOV, address,
             imm(size == 1   ? (int8_t)value->value
                 : size == 2 ? (int16_t)value->value
                             : value->value));
    } else if (is_register(value->location) && !(is_widened && value->type == SLOT_FLOAT)) {
        emit2(emitter, mnemonic_of(IR_STORE, value->type), address, reg(value->location, size));
    } else {
        if (address.scale && address.index == RCX) {
            EMIT(LEA, reg64(RAX),
                 indexed(memory(address.base, address.value, sizeof(void *)), RCX, address.scale));
            address = memory(RAX, 0, size);
        }
        emit_load(emitter, RCX, value);
        if (value->type == SLOT_FLOAT) EMIT(MOV, reg(RCX, sizeof(float)), reg(RCX, sizeof(float)));
        EMIT(MOV, address, reg(RCX, size));
    }
}

/* ---- Helpers ---- */

void emit_stub_call(Emitter *emitter, Stub stub) {
    EMIT(CALL, slot_in(IN_STATE(stubs), stub));
}

static void call_helper(Emitter *emitter, const Node *helper) {
    emit_load(emitter, RAX, helper);
    emit_stub_call(emitter,
                   emitter->graph->used_registers & FLOAT_REGISTERS ? STUB_HELPER_WITH_FLOATS : STUB_HELPER);
}

static Operand in_lookup(size_t offset, size_t size) {
    return indexed(memory(VM, (int64_t)(offsetof(Vm, compiler.machine.lookups) + offset), size), RAX,
                   sizeof(uint64_t));
}

/* Works out lookup_index, and compares the entry there. */
static Location look_up(Emitter *emitter, const Node *node, const Node *key, const Node *question) {
    Deferred miss = defer(emitter, emitter->slow_paths, node);
    Operand index = reg(RAX, sizeof(uint32_t));
    Location key_register = in_register(emitter, key, RCX);
    if (node_is_constant(question)) {
        EMIT(LEA, index, memory(key_register, lookup_index(0, (uint32_t)question->value), sizeof(void *)));
    } else {
        EMIT(IMUL, index, source(emitter, question), imm(QUESTION_SPREAD));
        EMIT(ADD, index, reg(key_register, sizeof(uint32_t)));
    }
    EMIT(AND, index, imm(LOOKUP_COUNT - 1));
    static_assert(sizeof(Lookup) == 2 * sizeof(uint64_t), "an index is doubled, and then scaled");
    EMIT(ADD, index, index);
    EMIT(CMP, in_lookup(offsetof(Lookup, key), sizeof(uint32_t)), reg(key_register, sizeof(uint32_t)));
    assemble_jump(&emitter->a, ZYDIS_MNEMONIC_JNZ, miss.start);
    EMIT(CMP, in_lookup(offsetof(Lookup, question), sizeof(uint32_t)),
         node_is_constant(question) ? imm(question->value)
                                    : reg(in_register(emitter, question, RCX), sizeof(uint32_t)));
    assemble_jump(&emitter->a, ZYDIS_MNEMONIC_JNZ, miss.start);
    EMIT(MOV, reg64(target_of(node)), in_lookup(offsetof(Lookup, answer), sizeof(uint64_t)));
    label_bind(&emitter->a, miss.back);
    return target_of(node);
}

static void barrier(Emitter *emitter, const Node *node) {
    Deferred watched = defer(emitter, emitter->slow_paths, node);
    EMIT(CMP, memory(VM, offsetof(Vm, heap.store_watchers), sizeof(uint8_t)), imm(0));
    assemble_jump(&emitter->a, ZYDIS_MNEMONIC_JNZ, watched.start);
    label_bind(&emitter->a, watched.back);
}

static void call_named(Emitter *emitter, Helper *helper, const char *name) {
    call_helper(emitter, graph_symbol(emitter->graph, SLOT_LONG, (intptr_t)helper, name));
}

static void call_with_inputs(Emitter *emitter, const Node *node, Helper *helper, const char *name) {
    for (int i = 0; i < 2; i++)
        EMIT(MOV, slot_in(IN_STATE(arguments), i), reg64(in_register(emitter, node->inputs[i], RAX)));
    call_named(emitter, helper, name);
}

static void saturate(Emitter *emitter, const Node *node, const Node *value) {
    emit_load(emitter, XMM15, value);
    if (value->type == SLOT_FLOAT) EMIT(CVTSS2SD, reg64(XMM15), reg64(XMM15));
    EMIT(MOVQ, IN_STATE(arguments), reg64(XMM15));
    EMIT(MOV, slot_in(IN_STATE(arguments), 1), imm((int64_t)size_of(node)));
    call_named(emitter, machine_saturate, "saturate");
}

/* Each leaves its result in rax. */
void emit_slow_path(Emitter *emitter, const Deferred *slow_path) {
    const Node *node = slow_path->node;
    switch (node->op) {
    case IR_LOOK_UP: call_with_inputs(emitter, node, machine_look_up, "look_up"); break;
    case IR_BARRIER: call_with_inputs(emitter, node, machine_barrier, "barrier"); break;
    case IR_CONVERT: saturate(emitter, node, node->inputs[0]); break;
    default: divide_by_minus_one(emitter, node);
    }
    if (node->type != SLOT_UNSET) emit_move(emitter, target_of(node), RAX);
    assemble_jump(&emitter->a, ZYDIS_MNEMONIC_JMP, slow_path->back);
}

/* ---- Any node ---- */

static Location compute(Emitter *emitter, const Node *node) {
    const Node *a = node->inputs[0], *b = node->inputs[1];
    switch (node->op) {
    case IR_PHI: return node->location;
    case IR_RESULT: return from_rax(emitter, node);
    case IR_DIVIDE: return type_is_float(node->type) ? binary(emitter, node, a, b) : divide(emitter, node);
    case IR_REMAINDER: return divide(emitter, node);
    case IR_MULTIPLY_HIGH: return multiply_high(emitter, node);
    case IR_SHIFT_LEFT:
    case IR_SHIFT_RIGHT:
    case IR_SHIFT_RIGHT_UNSIGNED: return shift(emitter, node, a, b);
    case IR_NEGATE: return negate(emitter, node);
    case IR_SQUARE_ROOT: return square_root(emitter, node);
    case IR_CONVERT: return convert(emitter, node, a);
    case IR_BITS: emit_load(emitter, RAX, a); return from_rax(emitter, node);
    case IR_NARROW: return read_as(emitter, node, source(emitter, a));
    case IR_COMPARE: return sign_of_difference(emitter, node);
    case IR_SELECT: return select_input(emitter, node);
    case IR_ADDRESS:
        EMIT(LEA, reg64(target_of(node)), address_of(emitter, node, sizeof(void *)));
        return target_of(node);
    case IR_LOAD: return read_as(emitter, node, address_of(emitter, node, 0));
    case IR_LOOK_UP: return look_up(emitter, node, a, b);
    case IR_HELPER: call_helper(emitter, a); return from_rax(emitter, node);
    default: return binary(emitter, node, a, b);
    }
}

void emit_node(Emitter *emitter, const Node *node) {
    if (node->op == IR_STORE)
        store(emitter, node, node->inputs[2]);
    else if (node->op == IR_BARRIER)
        barrier(emitter, node);
    else if (node->type == SLOT_UNSET)
        call_helper(emitter, node->inputs[0]);
    else
        emit_move(emitter, node->location, compute(emitter, node));
}
