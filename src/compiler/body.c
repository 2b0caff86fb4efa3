#include "compiler/body.h"

/* HotSpot compiles no method beyond this either. */
enum { HUGE_METHOD_SIZE = 8000 };

/* In an old class file, code that is never reached has not been verified. */
static bool has_sound_targets(const Bytecode *instruction, const bool *starts, size_t size) {
    for (uint32_t i = 0; i < bytecode_target_count(instruction); i++)
        if ((size_t)bytecode_target(instruction, i) >= size || !starts[bytecode_target(instruction, i)])
            return false;
    return true;
}

bool method_ref_is_readable(MethodRef method_ref) {
    const Code *code = method_ref.member->code;
    if (code->bytes.size > HUGE_METHOD_SIZE || code->max_locals + code->max_stack > MOST_LOCALS / 2)
        return false;
    g_autofree bool *starts = g_new0(bool, code->bytes.size);
    for (uint32_t pc = 0; pc < code->bytes.size; pc += bytecode_length(code, pc)) starts[pc] = true;
    for (uint32_t pc = 0; pc < code->bytes.size; pc += bytecode_length(code, pc)) {
        Bytecode instruction = bytecode_at(code, pc);
        if (instruction.general == OP_jsr || !has_sound_targets(&instruction, starts, code->bytes.size))
            return false;
    }
    return true;
}

/* ---- Instructions ---- */

uint32_t op_local_width(const Op *op) {
    Opcode opcode = op->code.general;
    return opcode == OP_lload || opcode == OP_dload || opcode == OP_lstore || opcode == OP_dstore ? 2 : 1;
}

Op *op_become(Op *op, Opcode opcode) {
    op->code = (Bytecode){.opcode = opcode, .general = opcode};
    op->role = opcode == OP_nop ? ROLE_GONE : ROLE_PLAIN;
    op->refusal = -1;
    op->guard = NULL;
    op->result_type = 0;
    return op;
}

Op *op_append(Body *body, Op *after, Opcode opcode) {
    Op *op = ARENA_NEW(&body->arena, Op, 1);
    *op = (Op){.next = after->next, .scope = after->scope, .pc = after->pc};
    after->next = op;
    return op_become(op, opcode);
}

/* Loads and stores come in the order of I, J, F, D, L. */
static Op *append_local(Body *body, Op *after, Opcode for_int, char type, uint32_t local) {
    static const int offsets[] = {
        [SLOT_INT] = 0, [SLOT_LONG] = 1, [SLOT_FLOAT] = 2, [SLOT_DOUBLE] = 3, [SLOT_REF] = 4};
    Op *op = op_append(body, after, for_int + offsets[descriptor_slot_type(type)]);
    op->local = local;
    return op;
}

Op *op_append_load(Body *body, Op *after, char type, uint32_t local) {
    return append_local(body, after, OP_iload, type, local);
}

Op *op_append_store(Body *body, Op *after, char type, uint32_t local) {
    return append_local(body, after, OP_istore, type, local);
}

Op *op_append_jump(Body *body, Op *after, Opcode opcode, Op *target) {
    Op *op = op_append(body, after, opcode);
    op->targets = arena_copy(&body->arena, &target, sizeof(Op *));
    return op;
}

Op *op_become_int(Op *op, int16_t value) {
    Opcode opcode = value >= -1 && value <= 5 ? OP_iconst_0 + value
                    : value == (int8_t)value  ? OP_bipush
                                              : OP_sipush;
    op_become(op, opcode)->code.value = value;
    return op;
}

Op *op_append_int(Body *body, Op *after, int16_t value) {
    return op_become_int(op_append(body, after, OP_nop), value);
}

Op *op_append_narrowing(Body *body, Op *after, char type) {
    if (!trait_of_type(type)) return after;
    Op *op = op_append(body, after, type == 'C' ? OP_i2c : type == 'S' ? OP_i2s : OP_i2b);
    op->role = ROLE_NARROWING;
    op->code.value = (uint8_t)type;
    return op;
}

/* ---- Reading ---- */

Allocation *body_add_allocation(Body *body, Op *op) {
    if (body->allocations->len == MOST_ALLOCATIONS) return NULL;
    Allocation *allocation = ARENA_NEW(&body->arena, Allocation, 1);
    *allocation =
        (Allocation){op, body->allocations->len, .fields = g_array_new(false, false, sizeof(InstanceField))};
    g_ptr_array_add(body->allocations, allocation);
    return allocation;
}

static void read_instruction(Body *body, Op *op, const Bytecode *instruction) {
    const InlineScope *scope = op->scope;
    Opcode opcode = instruction->general;
    op->code = *instruction;
    op->role = opcode == OP_nop ? ROLE_GONE : ROLE_PLAIN;
    op->local = scope->first_local + instruction->index;
    op->targets = ARENA_NEW(&body->arena, Op *, op_target_count(op));
    for (uint32_t i = 0; i < op_target_count(op); i++)
        op->targets[i] = scope->labels[bytecode_target(instruction, i)];
    if (opcode != OP_new && opcode != OP_newarray && opcode != OP_anewarray && opcode != OP_multianewarray)
        return;
    op->allocation = body_add_allocation(body, op);
    if (op->allocation)
        op->allocation->class =
            body->environment->find_class(body->environment->context, scope->method_ref, instruction);
}

InlineScope *body_read(Body *body, MethodRef method_ref, const Op *call, Op *after) {
    const Code *code = method_ref.member->code;
    InlineScope *scope = ARENA_NEW(&body->arena, InlineScope, 1);
    *scope = (InlineScope){method_ref,
                           body->scopes->len,
                           call ? call->scope->depth + 1 : 0,
                           call,
                           ARENA_NEW(&body->arena, Op *, code->bytes.size + 1),
                           .first_local = body->local_count,
                           .local_count = code->max_locals + (call != NULL)}; /* one more for a lock */
    g_ptr_array_add(body->scopes, scope);
    body->local_count += scope->local_count;
    body->size += code->bytes.size;
    for (uint32_t pc = 0; pc <= code->bytes.size;
         pc += pc < code->bytes.size ? bytecode_length(code, pc) : 1) {
        after = scope->labels[pc] = scope->end = op_append(body, after, OP_nop);
        after->scope = scope;
        after->pc = (uint16_t)(pc < code->bytes.size ? pc : 0);
    }
    for (uint32_t pc = 0; pc < code->bytes.size; pc += bytecode_length(code, pc)) {
        Bytecode instruction = bytecode_at(code, pc);
        read_instruction(body, scope->labels[pc], &instruction);
    }
    for (uint32_t i = code->handler_count; i-- > 0;) {
        const ExceptionHandler *row = &code->handlers[i];
        TryBlock try_block = {scope->labels[row->start_pc], scope->labels[row->end_pc],
                              scope->labels[row->handler_pc], scope, row->catch_type};
        g_array_prepend_val(body->try_blocks, try_block);
    }
    return scope;
}

static void allocation_free(void *allocation) {
    g_array_unref(((Allocation *)allocation)->fields);
}

Body *body_new(const CompilerEnvironment *environment, MethodRef method_ref, Optimisations optimisations) {
    Body *body = g_new(Body, 1);
    *body = (Body){environment,
                   optimisations,
                   NO_LOOP,
                   method_ref.member->descriptor,
                   method_ref.member->access & ACC_STATIC,
                   .ops = g_ptr_array_new(),
                   .scopes = g_ptr_array_new(),
                   .allocations = g_ptr_array_new_with_free_func(allocation_free),
                   .guards = g_ptr_array_new(),
                   .try_blocks = g_array_new(false, false, sizeof(TryBlock)),
                   .remarks = g_array_new(false, false, sizeof(OptimiserRemark))};
    body->first = op_become(ARENA_NEW(&body->arena, Op, 1), OP_nop);
    body->first->scope = body_read(body, method_ref, NULL, body->first);
    return body;
}

void body_free(Body *body) {
    g_ptr_array_unref(body->ops);
    g_ptr_array_unref(body->scopes);
    g_ptr_array_unref(body->allocations);
    g_ptr_array_unref(body->guards);
    g_array_unref(body->try_blocks);
    g_array_unref(body->remarks);
    arena_clear(&body->arena);
    arena_clear(&body->facts);
    g_free(body);
}

void body_remark(Body *body, const Op *op, RemarkKind kind) {
    g_array_append_vals(body->remarks, &(OptimiserRemark){op_spot(op), kind}, 1);
}

void body_number(Body *body) {
    g_ptr_array_set_size(body->ops, 0);
    for (Op *op = body->first; op; op = op->next) {
        op->index = body->ops->len;
        op->starts_block = op == body->first;
        g_ptr_array_add(body->ops, op);
    }
    for (Op *op = body->first; op; op = op->next)
        for (uint32_t i = 0; i < op_target_count(op); i++) op->targets[i]->starts_block = true;
    for (uint32_t i = 0; i < body->try_blocks->len; i++)
        body_try_block(body, i)->target->starts_block = body_try_block(body, i)->start->starts_try_block =
            true;
}

/* ---- Liveness ---- */

static uint64_t *row_of(const Liveness *liveness, const Op *op) {
    return liveness->bits + op->index * liveness->words;
}

static void add_row(const Liveness *liveness, uint64_t *live, const Op *successor) {
    for (size_t i = 0; i < liveness->words; i++) live[i] |= row_of(liveness, successor)[i];
}

static void set_live(uint64_t *live, uint32_t first, uint32_t count, bool is_live) {
    for (uint32_t local = first; local < first + count; local++) {
        uint64_t bit = UINT64_C(1) << local % 64;
        live[local / 64] = is_live ? live[local / 64] | bit : live[local / 64] & ~bit;
    }
}

static void keep_alive(void *live, uint32_t local, Fact fact) {
    if (fact.type != SLOT_UNSET) set_live(live, local, 1 + slot_type_is_wide(fact.type), true);
}

static void find_live_before(const Body *body, const Liveness *liveness, const Op *op, uint64_t *live) {
    memset(live, 0, liveness->words * sizeof *live);
    if (op_falls_through(op) && op->next) add_row(liveness, live, op->next);
    for (uint32_t i = 0; i < op_target_count(op); i++) add_row(liveness, live, op->targets[i]);
    if (op_is_gone(op)) return;

    if (op_is_store(op) || op_is_load(op) || op_is(op, OP_iinc))
        set_live(live, op->local, op_local_width(op), !op_is_store(op));
    for (uint32_t i = 0; i < body->try_blocks->len; i++)
        if (try_block_covers(body_try_block(body, i), op))
            add_row(liveness, live, body_try_block(body, i)->target);
    if (op->guard) guard_visit_reads(body, op, keep_alive, live);
    for (uint64_t held = op->held; held; held &= held - 1) {
        const Allocation *object = body_allocation(body, (size_t)__builtin_ctzll(held));
        set_live(live, object->first_local, object->local_count, true);
    }
}

Liveness liveness_find(Body *body) {
    size_t words = body->local_count / 64 + 1;
    Liveness liveness = {words, ARENA_NEW(&body->facts, uint64_t, words * body->ops->len)};
    uint64_t *live = ARENA_NEW(&body->facts, uint64_t, words);
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (uint32_t i = body->ops->len; i-- > 0;) {
            const Op *op = body_op(body, i);
            if (!op->is_reached && !op_is_gone(op))
                continue; /* a jump over a gone one may have been dropped since */
            find_live_before(body, &liveness, op, live);
            has_changed |= memcmp(row_of(&liveness, op), live, words * sizeof *live) != 0;
            memcpy(row_of(&liveness, op), live, words * sizeof *live);
        }
    }
    return liveness;
}
