/* Clears away what inlining leaves behind: arguments that are stored only to be loaded again, and jumps to
 * the next instruction. The method's own variables stay as they are, so that it can be stepped through. */
#include "compiler/body.h"

/* NULL for the field of a replaced object. */
static const InlineScope *scope_of_local(const Body *body, uint32_t local) {
    for (uint32_t i = 0; i < body->scopes->len; i++)
        if (local - body_scope(body, i)->first_local < body_scope(body, i)->local_count)
            return body_scope(body, i);
    return NULL;
}

static bool is_temporary(const Body *body, uint32_t local) {
    const InlineScope *scope = scope_of_local(body, local);
    return scope && scope->call;
}

/* Scopes side by side will share their slots, so a scope may read only those of the scopes around it. */
static bool outlasts(const InlineScope *scope, const InlineScope *inner) {
    while (scope && inner != scope && inner->call) inner = inner->call->scope;
    return !scope || inner == scope;
}

/* ---- Copies ---- */

static bool move_to_original(const Body *body, uint32_t *local, Fact fact) {
    if (!fact.copy_of || !outlasts(scope_of_local(body, fact.copy_of - 1), scope_of_local(body, *local)))
        return false;
    *local = fact.copy_of - 1;
    return true;
}

static bool read_originals(const Body *body, const Guard *guard) {
    bool has_changed = false;
    for (uint32_t i = 0; i < guard->callee->first_local + guard->argument_slots; i++) {
        uint32_t *source = &guard->sources[i];
        if (guard->locals[*source].copy_of && is_temporary(body, *source))
            has_changed |= move_to_original(body, source, guard->locals[*source]);
    }
    return has_changed;
}

static bool read_original(const Body *body, Op *load) {
    Fact fact = load->inputs[0];
    if (fact.traits & IS_CONSTANT && fact.traits & FITS_SHORT)
        return op_become_int(load, (int16_t)fact.constant);
    return move_to_original(body, &load->local, fact);
}

static bool propagate_copies(Body *body) {
    bool has_changed = false;
    for (uint32_t i = 0; i < body->ops->len; i++) {
        Op *op = body_op(body, i);
        if (op_is_load(op) && is_temporary(body, op->local)) has_changed |= read_original(body, op);
        if (op->guard) has_changed |= read_originals(body, op->guard);
    }
    return has_changed;
}

/* ---- Neighbours ---- */

/* The instruction that runs next, if nothing jumps in between. */
static Op *follower(const Op *op) {
    for (Op *next = op->next; next && !next->starts_block; next = next->next)
        if (!op_is_gone(next)) return next;
    return NULL;
}

static bool drop_pair(Op *first, Op *second) {
    return op_become(first, OP_nop) && op_become(second, OP_nop);
}

static bool drop_needless_store(const Body *body, const Liveness *liveness, Op *store) {
    if (store->role != ROLE_ZEROING && !is_temporary(body, store->local)) return false;
    if (!is_live_before(liveness, store->next, store->local))
        return op_become(store, op_local_width(store) == 2 ? OP_pop2 : OP_pop);
    Op *load = follower(store);
    if (!load || !op_is_load(load) || load->local != store->local ||
        is_live_before(liveness, load->next, store->local))
        return false;
    for (uint32_t i = 0; i < body->try_blocks->len; i++)
        if (try_block_covers(body_try_block(body, i), load) &&
            is_live_before(liveness, body_try_block(body, i)->target, store->local))
            return false;
    return drop_pair(store, load);
}

static bool only_pushes(const Op *op) {
    return op_is_load(op) || op_is(op, OP_dup) ||
           (!op_is_gone(op) && op->code.general >= OP_aconst_null && op->code.general <= OP_sipush);
}

/* A value may have been computed on top of the one that is popped, and stored, as with an array's index. */
static bool drop_needless_push(Op *push) {
    uint32_t width =
        bytecode_stack_use(push->scope->method_ref.file, &push->code).pushed_slots - op_is(push, OP_dup);
    uint32_t above = 0;
    for (Op *op = follower(push); op && !op_target_count(op) && op_falls_through(op); op = follower(op)) {
        if (above == 0 && op_is(op, width == 2 ? OP_pop2 : OP_pop)) return drop_pair(push, op);
        StackUse use = bytecode_stack_use(op->scope->method_ref.file, &op->code);
        if (use.popped_slots > above || op->guard) return false;
        above += use.pushed_slots - use.popped_slots;
    }
    return false;
}

static bool drop_needless_jump(Op *jump) {
    for (const Op *next = jump->next; next; next = next->next) {
        if (next == jump->targets[0]) return op_become(jump, OP_nop);
        if (next->role != ROLE_GONE) break;
    }
    return false;
}

static bool drop_needless_instructions(Body *body) {
    Liveness liveness = liveness_find(body);
    bool has_changed = false;
    for (uint32_t i = 0; i < body->ops->len; i++) {
        Op *op = body_op(body, i);
        if (op_is_store(op)) has_changed |= drop_needless_store(body, &liveness, op);
        if (op_is(op, OP_goto)) has_changed |= drop_needless_jump(op);
    }
    for (uint32_t i = body->ops->len; i-- > 0;)
        if (only_pushes(body_op(body, i))) has_changed |= drop_needless_push(body_op(body, i));
    return has_changed;
}

/* ---- The whole method ---- */

/* One that covers nothing; or that of a synchronized call, which has no lock left to give up. */
static bool is_needless(const TryBlock *try_block) {
    const Op *unlocking = try_block->scope->unlocking;
    if (unlocking && try_block->target->next == unlocking && !op_is(unlocking, OP_monitorexit)) return true;
    for (const Op *op = try_block->start; op != try_block->end; op = op->next)
        if (!op_is_gone(op)) return false;
    return true;
}

static bool drop_needless_try_blocks(Body *body) {
    uint32_t count = body->try_blocks->len;
    for (uint32_t i = count; i-- > 0;)
        if (is_needless(body_try_block(body, i))) g_array_remove_index(body->try_blocks, i);
    return body->try_blocks->len < count;
}

/* A narrowing to boolean has no instruction of its own. */
static void spell_out_narrowings(Body *body) {
    for (Op *op = body->first; op; op = op->next)
        if (op->role == ROLE_NARROWING && op->code.value == 'Z')
            op_append(body, op_become_int(op, 1), OP_iand);
}

void tidy(Body *body) {
    for (bool has_changed = true; has_changed;) {
        has_changed = drop_needless_try_blocks(body);
        facts_find(body);
        if (fold_constants(body)) {
            has_changed = true;
            continue;
        }
        /* These add no instruction, and change nothing that liveness takes from the facts. */
        has_changed |= propagate_copies(body);
        while (drop_needless_instructions(body)) has_changed = true;
    }
    spell_out_narrowings(body);
}

/* ---- Folding ---- */

/* Answers the questions whose answers the facts know, and drops the code that is then never reached. That is
 * what takes the null checks and casts off an object, so that it can be replaced. */

/* Makes the instruction pop its inputs, and gives the last of what does that. */
static Op *drop_inputs(Body *body, Op *op) {
    uint32_t count = op->input_count;
    op_become(op, OP_nop);
    for (; count > 0; count--) op = op_append(body, op, OP_pop);
    return op;
}

static bool decide_jump(Body *body, Op *op, bool is_taken) {
    Op *target = op->targets[0], *last = drop_inputs(body, op);
    if (is_taken) op_append_jump(body, last, OP_goto, target);
    return true;
}

/* Both must be known, since an object that has escaped can come back by any way. */
static bool fold_comparison(Body *body, Op *op) {
    const Allocation *left = body_exact(body, op->inputs[0]), *right = body_exact(body, op->inputs[1]);
    return left && right && decide_jump(body, op, (left == right) == (op->code.general == OP_if_acmpeq));
}

static bool fold_type_test(Body *body, Op *op) {
    const CompilerEnvironment *environment = body->environment;
    const Allocation *object = body_exact(body, op->inputs[0]);
    if (!object || !object->class) return false;
    ClassHandle target = environment->find_class(environment->context, op->scope->method_ref, &op->code);
    if (!target) return false;
    bool is_instance = environment->is_assignable(environment->context, object->class, target);
    if (op->code.general == OP_instanceof)
        op_append_int(body, drop_inputs(body, op), is_instance);
    else if (is_instance)
        op_become(op, OP_nop);
    return op_is_gone(op);
}

static bool fold_guard(const Body *body, Op *op) {
    const CompilerEnvironment *environment = body->environment;
    const Guess *guess = &op->guard->guess;
    ClassHandle class = class_of_fact(body, op->inputs[0]);
    bool holds = class && (guess->kind == GUARD_PROFILE
                               ? class == guess->class
                               : environment->is_assignable(environment->context, class, guess->class));
    return holds && op_become(op, OP_nop);
}

static bool fold(Body *body, Op *op) {
    Opcode opcode = op->code.general;
    if (!op->is_reached ||
        (op->role == ROLE_NARROWING && op->inputs[0].traits & trait_of_type((char)op->code.value)))
        return op_become(op, OP_nop);
    switch (opcode) {
    case OP_ifnull:
    case OP_ifnonnull:
        return op->inputs[0].traits & IS_NOT_NULL && decide_jump(body, op, opcode == OP_ifnonnull);
    case OP_ifeq:
    case OP_ifne:
        return op->inputs[0].traits & IS_CONSTANT &&
               decide_jump(body, op, (op->inputs[0].constant == 0) == (opcode == OP_ifeq));
    case OP_if_acmpeq:
    case OP_if_acmpne: return fold_comparison(body, op);
    case OP_instanceof:
    case OP_checkcast: return op->guard ? fold_guard(body, op) : fold_type_test(body, op);
    default: return false;
    }
}

bool fold_constants(Body *body) {
    bool has_changed = false;
    for (uint32_t i = 0; i < body->ops->len; i++)
        if (!op_is_gone(body_op(body, i))) has_changed |= fold(body, body_op(body, i));
    return has_changed;
}
