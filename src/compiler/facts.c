/* Data flow, forwards: which allocations each value may have come from, and whether it is a constant, not
 * null, or a copy of a local slot. States are kept where blocks start, and merged until nothing changes.
 * Merging only ever loses knowledge, so that ends. */
#include "compiler/body.h"

#define FITS_ALL (FITS_BOOLEAN | FITS_BYTE | FITS_CHAR | FITS_SHORT)

typedef struct {
    uint32_t depth;
    bool is_pending;
    Fact slots[]; /* the locals, then the operands */
} State;

typedef struct {
    Body *body;
    State **states; /* by the index of an instruction that starts a block */
    State *now;
    bool is_news_to_handlers; /* the local slots may have lost something since the handlers last heard of
                                   them */
    bool is_settled;          /* it only shows the result now */
    bool has_grown;           /* some allocation's contents */
    FactVisitor visit;
    void *context;
} Analysis;

Trait trait_of_type(char type) {
    return type == 'Z'   ? FITS_BOOLEAN
           : type == 'B' ? FITS_BYTE
           : type == 'C' ? FITS_CHAR
           : type == 'S' ? FITS_SHORT
                         : 0;
}

static Fact fact_of_type(char type) {
    uint8_t traits = type == 'Z' ? FITS_ALL : type == 'B' ? FITS_BYTE | FITS_SHORT : trait_of_type(type);
    return (Fact){.type = descriptor_slot_type(type), .traits = traits};
}

static Fact fact_of_int(int32_t value) {
    int fits = (value == (value & 1) ? FITS_BOOLEAN : 0) | (value == (int8_t)value ? FITS_BYTE : 0) |
               (value == (uint16_t)value ? FITS_CHAR : 0) | (value == (int16_t)value ? FITS_SHORT : 0);
    return (Fact){.constant = value, .type = SLOT_INT, .traits = (uint8_t)(IS_CONSTANT | fits)};
}

static Fact fact_of_allocation(const Allocation *allocation) {
    return (Fact){allocation ? allocation_bit(allocation) : 0, .type = SLOT_REF,
                  .traits = IS_NOT_NULL | (allocation ? IS_EXACT : 0)};
}

/* ---- Merging ---- */

static Fact merged(Fact a, Fact b) {
    if (a.type != b.type) return (Fact){0};
    Fact both = {a.allocations | b.allocations, a.constant, a.copy_of == b.copy_of ? a.copy_of : 0, a.type,
                 a.traits & b.traits};
    if (a.allocations != b.allocations) both.traits &= ~(IS_EXACT | IS_REPLACED);
    if (a.constant != b.constant) both.traits &= ~IS_CONSTANT;
    if (!(both.traits & IS_CONSTANT)) both.constant = 0;
    if (both.type == SLOT_UNSET && !(both.traits & IS_REPLACED)) return (Fact){0};
    return both;
}

static void flow_to(Analysis *analysis, const Op *op) {
    if (analysis->is_settled) return;
    const State *now = analysis->now;
    size_t count = analysis->body->local_count + now->depth;
    State **state = &analysis->states[op->index];
    if (!*state) {
        *state = g_memdup2(now, sizeof *now + count * sizeof(Fact));
        (*state)->is_pending = true;
    }
    if ((*state)->depth != now->depth) return; /* no method with that fault gets past flow_analyse */
    for (size_t i = 0; i < count; i++) {
        Fact *known = &(*state)->slots[i];
        if (!(known->type | known->traits) || memcmp(known, &now->slots[i], sizeof *known) == 0) continue;
        Fact both = merged(*known, now->slots[i]);
        (*state)->is_pending |= memcmp(known, &both, sizeof both) != 0;
        *known = both;
    }
}

static void flow_to_try_blocks(Analysis *analysis, const Op *op) {
    if (!analysis->is_news_to_handlers) return;
    analysis->is_news_to_handlers = false;
    State *now = analysis->now;
    Fact *bottom = &now->slots[analysis->body->local_count], kept = *bottom;
    uint32_t depth = now->depth;
    *bottom = fact_of_allocation(NULL);
    now->depth = 1;
    for (uint32_t i = 0; i < analysis->body->try_blocks->len; i++)
        if (try_block_covers(body_try_block(analysis->body, i), op))
            flow_to(analysis, body_try_block(analysis->body, i)->target);
    *bottom = kept;
    now->depth = depth;
}

/* ---- One instruction ---- */

static Fact *top(const Analysis *analysis) {
    return &analysis->now->slots[analysis->body->local_count + analysis->now->depth];
}

static void push(Analysis *analysis, Fact fact) {
    *top(analysis) = fact;
    analysis->now->depth++;
    if (slot_type_is_wide(fact.type)) push(analysis, (Fact){0});
}

static void set_local(Analysis *analysis, uint32_t local, Fact fact, uint32_t width) {
    Fact *slots = analysis->now->slots;
    uint32_t first = local - (local > 0 && slot_type_is_wide(slots[local - 1].type));
    bool was_set = first < local || slots[local].type || slots[local + width - 1].type;
    for (uint32_t i = first; i < local + width; i++) slots[i] = (Fact){0};
    slots[local] = fact;
    analysis->is_news_to_handlers = true;
    if (!was_set) return; /* then nothing is a copy of it */
    for (Fact *slot = slots; slot < top(analysis); slot++)
        if (slot->copy_of > first && slot->copy_of <= local + width) slot->copy_of = 0;
}

static void learn_not_null(Analysis *analysis, Fact value) {
    if (!value.copy_of || value.traits & IS_NOT_NULL) return;
    analysis->now->slots[value.copy_of - 1].traits |= IS_NOT_NULL;
    for (Fact *slot = analysis->now->slots; slot < top(analysis); slot++)
        if (slot->copy_of == value.copy_of) slot->traits |= IS_NOT_NULL;
}

/* What it has made before is no longer its latest object. */
static void allocate_again(Analysis *analysis, const Allocation *allocation) {
    analysis->is_news_to_handlers = true;
    for (Fact *slot = analysis->now->slots; slot < top(analysis); slot++) {
        if (!(slot->allocations & allocation_bit(allocation))) continue;
        slot->traits &= ~IS_EXACT;
        if (slot->traits & IS_REPLACED) *slot = (Fact){0};
    }
}

static uint64_t contents_of(const Body *body, uint64_t holders) {
    uint64_t contents = 0;
    for (; holders; holders &= holders - 1)
        contents |= body_allocation(body, (size_t)__builtin_ctzll(holders))->contents;
    return contents;
}

static void put_into(Analysis *analysis, uint64_t holders, uint64_t contents) {
    for (; holders; holders &= holders - 1) {
        Allocation *holder = body_allocation(analysis->body, (size_t)__builtin_ctzll(holders));
        analysis->has_grown |= (contents & ~holder->contents) != 0;
        holder->contents |= contents;
    }
}

/* The JVM keeps fields, elements and results within their types. */
static char declared_type(const Op *op) {
    Opcode opcode = op->code.general;
    if (op->role == ROLE_NARROWING) return (char)op->code.value;
    if (opcode == OP_ldc) return classfile_constant_type(op->scope->method_ref.file, op->code.index);
    if (opcode == OP_getfield || opcode == OP_getstatic || opcode_is_invoke(opcode)) {
        const char *descriptor = classfile_member_ref(op->scope->method_ref.file, op->code.index).descriptor;
        return *(*descriptor == '(' ? descriptor_result(descriptor) : descriptor);
    }
    return opcode == OP_instanceof                   ? 'Z'
           : opcode == OP_baload || opcode == OP_i2b ? 'B'
           : opcode == OP_caload || opcode == OP_i2c ? 'C'
           : opcode == OP_saload || opcode == OP_i2s ? 'S'
                                                     : strchr(opcode_info[opcode].stack, '>')[1];
}

static Fact result_of(Analysis *analysis, const Op *op, const Fact *inputs) {
    Opcode opcode = op->code.general;
    if (opcode_is_load(opcode)) {
        Fact fact = analysis->now->slots[op->local];
        if (!fact.copy_of) fact.copy_of = (uint16_t)(op->local + 1);
        return fact;
    }
    if ((opcode >= OP_iconst_m1 && opcode <= OP_iconst_5) || opcode == OP_bipush || opcode == OP_sipush)
        return fact_of_int(op->code.value);
    if (opcode == OP_checkcast) { /* to the verifier it is no copy any more, but a value of another type */
        Fact fact = inputs[0];
        fact.copy_of = 0;
        bool knows_class = op->guard && op->guard->guess.kind == GUARD_PROFILE;
        fact.constant = knows_class ? (int32_t)op->guard->number : 0;
        fact.traits =
            (fact.traits & ~IS_CONSTANT) | (knows_class ? IS_CONSTANT : 0) | (op->guard ? IS_NOT_NULL : 0);
        return fact;
    }
    if ((opcode >= OP_new && opcode <= OP_anewarray) || opcode == OP_multianewarray)
        return fact_of_allocation(op->allocation);
    Fact fact = fact_of_type(op->result_type);
    if (fact.type == SLOT_REF && (opcode == OP_getfield || opcode == OP_aaload))
        fact.allocations = contents_of(analysis->body, inputs[0].allocations);
    return fact;
}

static bool needs_object(Opcode opcode) {
    return opcode == OP_getfield || opcode == OP_putfield || opcode == OP_invokevirtual ||
           opcode == OP_invokeinterface || opcode == OP_arraylength || opcode == OP_monitorenter;
}

static void shuffle(Analysis *analysis, const char *effect) {
    Fact taken[4];
    size_t count = strcspn(effect, ">");
    memcpy(taken, top(analysis), count * sizeof *taken);
    for (const char *pushed = effect + count + 1; *pushed; pushed++, analysis->now->depth++)
        *top(analysis) = taken[*pushed - 'a'];
}

static void apply(Analysis *analysis, const Op *op, StackUse use) {
    Opcode opcode = op->code.general;
    analysis->now->depth -= use.popped_slots;
    const Fact *inputs = top(analysis);
    if (needs_object(opcode) || op->guard) learn_not_null(analysis, inputs[0]);
    if (opcode == OP_putfield || opcode == OP_aastore)
        put_into(analysis, inputs[0].allocations, inputs[use.popped_slots - 1].allocations);

    if (opcode_is_shuffle(opcode)) {
        shuffle(analysis, opcode_info[opcode].stack);
    } else if (opcode_is_store(opcode)) {
        set_local(analysis, op->local, inputs[0], use.popped_slots);
    } else if (opcode == OP_iinc) {
        set_local(analysis, op->local, fact_of_type('I'), 1);
    } else if (use.pushed_slots) {
        push(analysis, result_of(analysis, op, inputs));
    }
}

/* An inlined call's `this` does not count, or no constructor could spare its fields their zeros. */
static uint64_t held_by_variables(const InlineScope *scope, const Fact *locals) {
    uint64_t held = scope->call ? held_by_variables(scope->call->scope, locals) : 0;
    bool has_this = scope->call && !(scope->method_ref.member->access & ACC_STATIC);
    for (uint32_t i = scope->first_local + has_this; i < scope->first_local + scope->local_count; i++)
        if (locals[i].traits & IS_REPLACED) held |= locals[i].allocations;
    return held;
}

/* The notes of the last pass over an instruction are those that hold. */
static Fact *note_in(Body *body, const Op *op, Fact *earlier, const Fact *facts, size_t size) {
    return memcpy(op->is_reached ? earlier : arena_alloc(&body->facts, size), facts, size);
}

static void take_notes(Analysis *analysis, Op *op, uint32_t input_count) {
    Body *body = analysis->body;
    const Fact *locals = analysis->now->slots,
               *inputs = op_is_load(op) ? &locals[op->local] : top(analysis) - input_count;
    size_t size = (input_count + op_is_load(op)) * sizeof *inputs;
    op->inputs = note_in(body, op, op->inputs, inputs, size);
    op->depth = (uint16_t)analysis->now->depth;
    op->input_count = (uint16_t)input_count;
    op->held = body->has_replaced ? held_by_variables(op->scope, locals) : 0;
    if (op->guard) {
        op->guard->locals = note_in(body, op, (Fact *)op->guard->locals, locals,
                                    (body->local_count + op->depth) * sizeof *locals);
        op->guard->stack = op->guard->locals + body->local_count;
    }
    op->is_reached = true;
    body->max_stack = MAX(body->max_stack, op->depth);
    if (analysis->is_settled) analysis->visit(analysis->context, op, locals);
}

/* An instruction is passed many times, and these take long to work out. */
static StackUse stack_use_of(Op *op) {
    if (op_is_gone(op)) return (StackUse){0};
    if (op->result_type) return op->use;
    op->use = bytecode_stack_use(op->scope->method_ref.file, &op->code);
    op->result_type = op->use.pushed_slots && op->code.general != OP_multianewarray ? declared_type(op) : 'V';
    return op->use;
}

static void pass(Analysis *analysis, Op *op) {
    StackUse use = stack_use_of(op);
    take_notes(analysis, op, use.popped_slots);
    analysis->is_news_to_handlers |= op->starts_block || op->starts_try_block;
    if (op->allocation && op == op->allocation->op) allocate_again(analysis, op->allocation);
    if (op->allocation && op->role == ROLE_NAMING)
        set_local(analysis, op->local, (Fact){allocation_bit(op->allocation), .traits = IS_REPLACED}, 1);
    if (op_is_gone(op)) return;

    flow_to_try_blocks(analysis, op);
    apply(analysis, op, use);
    Fact tested = *top(analysis);
    if (op->code.general == OP_ifnonnull && tested.copy_of && !(tested.traits & IS_NOT_NULL)) {
        size_t size = (size_t)((char *)top(analysis) - (char *)analysis->now);
        g_autofree State *if_null = g_memdup2(analysis->now, size);
        learn_not_null(analysis, tested);
        flow_to(analysis, op->targets[0]);
        memcpy(analysis->now, if_null, size);
        return;
    }
    for (uint32_t i = 0; i < op_target_count(op); i++) flow_to(analysis, op->targets[i]);
    if (op->code.general == OP_ifnull) learn_not_null(analysis, tested);
}

/* ---- The whole method ---- */

static void pass_block(Analysis *analysis, Op *op) {
    State *state = analysis->states[op->index];
    state->is_pending = false;
    memcpy(analysis->now, state, sizeof *state + (analysis->body->local_count + state->depth) * sizeof(Fact));
    for (pass(analysis, op); op_falls_through(op) && op->next; pass(analysis, op)) {
        op = op->next;
        if (!op->starts_block) continue;
        flow_to(analysis, op);
        return;
    }
}

static void enter(Analysis *analysis) {
    const Body *body = analysis->body;
    Fact *locals = analysis->now->slots, *local = locals;
    if (!body->is_static) *local++ = fact_of_allocation(NULL);
    for (const char *type = body->descriptor + 1; *type != ')'; type = descriptor_next(type)) {
        local->type = descriptor_slot_type(*type);
        local += descriptor_slots(*type);
    }
    if (body->argument) locals[body->argument_slot] = fact_of_allocation(body->argument);
    flow_to(analysis, body->first);
}

static bool pass_pending_blocks(Analysis *analysis) {
    bool has_passed = false, passes_all = analysis->has_grown || analysis->is_settled;
    analysis->has_grown = false;
    for (Op *op = analysis->body->first; op; op = op->next) {
        const State *state = analysis->states[op->index];
        if (!state || !(state->is_pending || passes_all)) continue;
        pass_block(analysis, op);
        has_passed = true;
    }
    return has_passed;
}

static size_t most_slots(const Body *body) {
    size_t count = body->local_count;
    for (uint32_t i = 0; i < body->scopes->len; i++)
        count += body_scope(body, i)->method_ref.member->code->max_stack + 3;
    return count;
}

void facts_visit(Body *body, FactVisitor visit, void *context) {
    body_number(body);
    arena_clear(&body->facts);
    for (Op *op = body->first; op; op = op->next) op->is_reached = false;
    for (uint32_t i = 0; i < body->allocations->len; i++) body_allocation(body, i)->contents = 0;
    body->max_stack = 0;
    Analysis analysis = {body, ARENA_NEW(&body->facts, State *, body->ops->len),
                         arena_alloc(&body->facts, sizeof(State) + most_slots(body) * sizeof(Fact)),
                         .visit = visit, .context = context};
    enter(&analysis);
    while (pass_pending_blocks(&analysis)) {
    }
    analysis.is_settled = true;
    if (visit) pass_pending_blocks(&analysis);
    for (uint32_t i = 0; i < body->ops->len; i++)
        if (analysis.states[i]) g_free(analysis.states[i]);
}

void facts_find(Body *body) {
    facts_visit(body, NULL, NULL);
}
