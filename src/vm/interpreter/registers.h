/* What the interpreter keeps in the machine's registers while it runs the top frame. Private to
 * interpreter.c.
 *
 * The rest of the VM sees only the frame. So each instruction that needs help from it calls `save` first and
 * `restore` afterwards, and leaves its operands on the stack until the help has come.
 *
 * `fuel` is how many more instructions may run before the interpreter has to look up: to end the thread's
 * turn, or to tell the viewer of a step. While tracing, stepped code gets no fuel, so it looks up before
 * every instruction. That is the whole difference between a traced run and one at full speed. */
#pragma once

#include "vm/heap/object.h"
#include "vm/interpreter/frame.h"

typedef struct {
    const Instruction *ip;
    Slot *top;
    Slot *locals;
    int64_t fuel, fuel_granted;
    Frame *frame;
    Thread *thread;
    Vm *vm;
} Registers;

/* How an instruction ends. */
typedef enum {
    GO_ON,
    UNLINKED, /* it has yet to be linked, and has done nothing */
    THROWN,   /* an exception is pending, and the registers have been saved */
    RETURNED, /* to C, with the result just above the top operand */
} Outcome;

static ALWAYS_INLINE void save(Registers *r) {
    uint64_t burnt = (uint64_t)(r->fuel_granted - r->fuel);
    scheduler_charge(&r->vm->scheduler, r->frame->mode == MODE_HOUSEKEEPING, burnt);
    if (r->frame->is_stepped) r->vm->tracer.step_count += burnt;
    r->fuel_granted = r->fuel;
    r->frame->ip = r->ip;
    r->frame->top = r->top;
}

static ALWAYS_INLINE int64_t fuel_until(uint64_t count, uint64_t limit) {
    return count < limit ? (int64_t)MIN(limit - count, INT32_MAX) : 0;
}

static ALWAYS_INLINE void restore(Registers *r) {
    const Vm *vm = r->vm;
    r->frame = r->thread->frame;
    r->ip = r->frame->ip;
    r->top = r->frame->top;
    r->locals = r->frame->locals;
    r->fuel = (int64_t)scheduler_allowance(&vm->scheduler, r->frame->mode == MODE_HOUSEKEEPING);
    if (r->frame->is_stepped) r->fuel = MIN(r->fuel, fuel_until(vm->tracer.step_count, vm->tracer.deadline));
    r->fuel_granted = r->fuel;
}

static ALWAYS_INLINE Outcome next(Registers *r) {
    r->ip++;
    return GO_ON;
}

/* The value that starts `depth` slots below the top of the operand stack. */
static ALWAYS_INLINE Slot peek(const Registers *r, int depth) {
    return r->top[-depth];
}

static ALWAYS_INLINE Slot pop(Registers *r, int slots) {
    return *(r->top -= slots);
}

/* Takes `popped` slots off the operand stack, pushes a value of `slots` slots, and goes on. */
static ALWAYS_INLINE Outcome replace(Registers *r, int popped, Slot value, int slots) {
    r->top[-popped] = value;
    r->top += slots - popped;
    return next(r);
}

static ALWAYS_INLINE Outcome drop(Registers *r, int slots) {
    r->top -= slots;
    return next(r);
}

/* For `return FAIL(r, throw_new(...))`: the registers have to be saved before the exception is made. */
#define FAIL(r, throwing) (save(r), (void)(throwing), THROWN)
