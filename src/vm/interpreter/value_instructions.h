/* The instructions that work on slots alone: arithmetic, stack shuffles and jumps. Private to interpreter.c.
 */
#pragma once

#include "classfile/arithmetic.h"
#include "vm/interpreter/registers.h"
#include "vm/runtime/exceptions.h"

/* The two operands of a binary instruction. Integers are unsigned here, because Java's wrap around and C's
 * signed ones may not. */
#define INT_A ((uint32_t)peek(r, 2).i)
#define INT_B ((uint32_t)peek(r, 1).i)
#define LONG_A peek(r, 4).bits
#define LONG_B peek(r, 2).bits
#define FLOAT_A peek(r, 2).f
#define FLOAT_B peek(r, 1).f
#define DOUBLE_A peek(r, 4).d
#define DOUBLE_B peek(r, 2).d

static ALWAYS_INLINE Outcome give_int(Registers *r, int popped, uint32_t value) {
    return replace(r, popped, (Slot){.bits = value}, 1);
}

static ALWAYS_INLINE Outcome give_long(Registers *r, int popped, uint64_t value) {
    return replace(r, popped, (Slot){.bits = value}, 2);
}

static ALWAYS_INLINE Outcome give_float(Registers *r, int popped, float value) {
    return replace(r, popped, slot_float(value), 1);
}

static ALWAYS_INLINE Outcome give_double(Registers *r, int popped, double value) {
    return replace(r, popped, slot_double(value), 2);
}

static ALWAYS_INLINE Outcome divided_by_zero(Registers *r) {
    return FAIL(r, throw_new(r->thread, "java/lang/ArithmeticException", "/ by zero"));
}

static ALWAYS_INLINE Outcome divide_ints(Registers *r, int32_t (*operation)(int32_t, int32_t)) {
    return INT_B ? give_int(r, 2, operation(peek(r, 2).i, peek(r, 1).i)) : divided_by_zero(r);
}

static ALWAYS_INLINE Outcome divide_longs(Registers *r, int64_t (*operation)(int64_t, int64_t)) {
    return LONG_B ? give_long(r, 4, operation(peek(r, 4).l, peek(r, 2).l)) : divided_by_zero(r);
}

/* An int as a variable of a smaller type holds it. */
static ALWAYS_INLINE Slot narrow(Slot value, char type) {
    switch (type) {
    case 'Z': return slot_int(value.i & 1);
    case 'B': return slot_int((int8_t)value.i);
    case 'C': return slot_int((uint16_t)value.i);
    case 'S': return slot_int((int16_t)value.i);
    default: return value;
    }
}

static ALWAYS_INLINE Outcome store_local(Registers *r, int slots) {
    r->locals[r->ip->operand] = pop(r, slots);
    return next(r);
}

static ALWAYS_INLINE Outcome increment_local(Registers *r) {
    Slot *local = &r->locals[r->ip->operand];
    local->bits = (uint32_t)local->i + (uint32_t)r->ip->value.i;
    return next(r);
}

/* Copies the top `count` slots, and tucks the copy in beneath the `skipped` slots below them. */
static ALWAYS_INLINE Outcome duplicate(Registers *r, int count, int skipped) {
    for (int i = 1; i <= count + skipped; i++) r->top[count - i] = r->top[-i];
    for (int i = 0; skipped && i < count; i++) r->top[i - count - skipped] = r->top[i];
    r->top += count;
    return next(r);
}

static ALWAYS_INLINE Outcome swap(Registers *r) {
    Slot lower = peek(r, 2);
    r->top[-2] = peek(r, 1);
    return replace(r, 1, lower, 1);
}

static ALWAYS_INLINE Outcome jump(Registers *r, const Instruction *target) {
    r->ip = target;
    return GO_ON;
}

static ALWAYS_INLINE Outcome branch(Registers *r, int popped, bool condition) {
    r->top -= popped;
    return condition ? jump(r, r->ip->target) : next(r);
}

static ALWAYS_INLINE Outcome jump_to_subroutine(Registers *r) {
    *r->top++ = (Slot){.bits = RETURN_ADDRESS_TAG | r->ip[1].pc};
    return jump(r, r->ip->target);
}

/* The keys of a tableswitch count up by one, so the right case can be computed. */
static ALWAYS_INLINE Outcome table_switch(Registers *r) {
    const SwitchTable *table = r->ip->table;
    uint32_t key = (uint32_t)pop(r, 1).i, index = table->count ? key - (uint32_t)table->cases[0].key : 0;
    return jump(r, index < table->count ? table->cases[index].target : table->fallback);
}

/* Those of a lookupswitch are only sorted. */
static ALWAYS_INLINE Outcome lookup_switch(Registers *r) {
    const SwitchTable *table = r->ip->table;
    int32_t key = pop(r, 1).i;
    for (uint32_t low = 0, high = table->count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (table->cases[middle].key == key) return jump(r, table->cases[middle].target);
        if (table->cases[middle].key < key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return jump(r, table->fallback);
}
