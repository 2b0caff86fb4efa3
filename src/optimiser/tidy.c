/* Clears away what inlining leaves behind: arguments that are stored only to be loaded again, and jumps to
 * the next instruction. The method's own variables are left as they are, so that it can still be stepped
 * through. */
#include "optimiser/liveness.h"

/* NULL for the field of a replaced object. */
static const Scope *scope_of_local(const Body *body, uint32_t local) {
    for (uint32_t i = 0; i < body->scopes->len; i++)
        if (local - body_scope(body, i)->first_local < body_scope(body, i)->local_count)
            return body_scope(body, i);
    return NULL;
}

static bool is_temporary(const Body *body, uint32_t local) {
    const Scope *scope = scope_of_local(body, local);
    return scope && scope->call;
}

/* Scopes side by side will share their slots, so a scope may read only those of the scopes around it. */
static bool outlasts(const Scope *scope, const Scope *inner) {
    while (scope && inner != scope && inner->call) inner = inner->call->scope;
    return !scope || inner == scope;
}

/* ---- Copies ---- */

static bool read_original(const Body *body, Op *load) {
    Fact fact = load->inputs[0];
    if (fact.traits & IS_CONSTANT && fact.traits & FITS_SHORT)
        return op_become_int(load, (int16_t)fact.constant);
    if (!fact.copy_of || !outlasts(scope_of_local(body, fact.copy_of - 1), scope_of_local(body, load->local)))
        return false;
    load->local = fact.copy_of - 1;
    return true;
}

static bool propagate_copies(Body *body) {
    bool has_changed = false;
    for (uint32_t i = 0; i < body->ops->len; i++) {
        Op *op = body_op(body, i);
        if (op_is_load(op) && is_temporary(body, op->local)) has_changed |= read_original(body, op);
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
    for (uint32_t i = 0; i < body->guards->len; i++)
        if (guard_covers(body_guard(body, i), load) &&
            is_live_before(liveness, body_guard(body, i)->target, store->local))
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
        bytecode_stack_use(push->scope->routine.file, &push->code).pushed_slots - op_is(push, OP_dup);
    uint32_t above = 0;
    for (Op *op = follower(push); op && !op_target_count(op) && op_falls_through(op); op = follower(op)) {
        if (above == 0 && op_is(op, width == 2 ? OP_pop2 : OP_pop)) return drop_pair(push, op);
        StackUse use = bytecode_stack_use(op->scope->routine.file, &op->code);
        if (use.popped_slots > above) return false;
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

/* One that guards nothing; or that of a synchronized call, which has no lock left to give up. */
static bool is_needless(const Guard *guard) {
    const Op *unlocking = guard->scope->unlocking;
    if (unlocking && guard->target->next == unlocking && !op_is(unlocking, OP_monitorexit)) return true;
    for (const Op *op = guard->start; op != guard->end; op = op->next)
        if (!op_is_gone(op)) return false;
    return true;
}

static bool drop_needless_guards(Body *body) {
    uint32_t count = body->guards->len;
    for (uint32_t i = count; i-- > 0;)
        if (is_needless(body_guard(body, i))) g_array_remove_index(body->guards, i);
    return body->guards->len < count;
}

/* A narrowing to boolean has no instruction of its own. */
static void spell_out_narrowings(Body *body) {
    for (Op *op = body->first; op; op = op->next)
        if (op->role == ROLE_NARROWING && op->code.value == 'Z')
            op_append(body, op_become_int(op, 1), OP_iand);
}

void tidy(Body *body) {
    for (bool has_changed = true; has_changed;) {
        has_changed = drop_needless_guards(body);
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
