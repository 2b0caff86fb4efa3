#include "compiler/liveness.h"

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
