/* Instructions that work on slots alone: arithmetic, stack shuffles and jumps. Private to interpreter.c. */
#pragma once

#include "classfile/arithmetic.h"
#include "vm/interpreter/registers.h"

/* Integers are unsigned here, because Java's wrap around and C's signed ones may not. */
static ALWAYS_INLINE Handler give_int(Registers *r, uint32_t value) {
    return give(r, (Slot){.bits = value});
}

static ALWAYS_INLINE Handler give_long(Registers *r, uint64_t value) {
    return give(r, (Slot){.bits = value});
}

static ALWAYS_INLINE Handler give_float(Registers *r, float value) {
    return give(r, slot_float(value));
}

static ALWAYS_INLINE Handler give_double(Registers *r, double value) {
    slot(r, r->ip->to)->d = r->latest = value;
    return next(r);
}

static ALWAYS_INLINE Handler move_two(Registers *r) {
    *slot(r, r->ip->to) = *slot(r, r->ip->a);
    *slot(r, r->ip->operand) = *slot(r, r->ip->b);
    return next(r);
}

static ALWAYS_INLINE void increment(const Registers *r, Slot *local) {
    local->bits = local->u + r->ip->value.u;
}

/* Copies the top `count` slots, and tucks the copy in beneath the `skipped` slots below them. */
static ALWAYS_INLINE Handler duplicate(Registers *r, Slot *lowest, int count, int skipped) {
    for (int i = count + skipped - 1; i >= 0; i--) lowest[i + count] = lowest[i];
    for (int i = 0; skipped && i < count; i++) lowest[i] = lowest[i + count + skipped];
    return next(r);
}

static ALWAYS_INLINE Handler swap(Registers *r, Slot *pair) {
    Slot lower = pair[0];
    pair[0] = pair[1];
    pair[1] = lower;
    return next(r);
}

static ALWAYS_INLINE Handler jump(Registers *r) {
    return pay_and_go_to(r, r->ip->cost, instruction_target(r->ip));
}

static ALWAYS_INLINE Handler branch(Registers *r, bool condition) {
    return condition ? jump(r) : next(r);
}

/* The keys of a tableswitch count up by one, so the right case can be computed. */
static ALWAYS_INLINE Handler table_switch(Registers *r, uint32_t key) {
    const SwitchTable *table = r->ip->table;
    uint32_t index = table->count ? key - (uint32_t)table->cases[0].key : 0;
    return go_to(r, index < table->count ? table->cases[index].target : table->fallback);
}

/* Those of a lookupswitch are only sorted. */
static ALWAYS_INLINE Handler lookup_switch(Registers *r, int32_t key) {
    const SwitchTable *table = r->ip->table;
    for (uint32_t low = 0, high = table->count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (table->cases[middle].key == key) return go_to(r, table->cases[middle].target);
        if (table->cases[middle].key < key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return go_to(r, table->fallback);
}
