/* What the interpreter keeps in the machine's registers while it runs the top frame. Private to
 * interpreter.c. The rest of the VM sees only the frame, so they are saved before it is asked for help.
 *
 * `fuel` is how many more instructions may run before the interpreter has to look up: to end the thread's
 * turn, or to tell the viewer of a step. While tracing, stepped code gets no fuel, so it looks up before
 * every instruction. That is the whole difference between a traced run and one at full speed. */
#pragma once

#include "vm/heap/object.h"
#include "vm/interpreter/frame.h"

typedef struct {
    Instruction *ip;
    Frame *frame;
    int64_t fuel, fuel_granted;
    Thread *thread;
    Vm *vm;
    double latest;       /* see fuse.c */
    uint8_t provisional; /* what the instruction is being run as, if it has to be linked again next time */
} Registers;

/* Every operation ends by naming the handler that comes next: mostly DO_DISPATCH, for that of `ip`. */
typedef size_t Handler;

/* Adds the fuel that has been burnt to the counts. None may be paid in advance just now. */
static ALWAYS_INLINE void settle(Registers *r) {
    uint64_t burnt = (uint64_t)(r->fuel_granted - r->fuel);
    scheduler_charge(&r->vm->scheduler, r->frame->mode == MODE_HOUSEKEEPING, burnt);
    if (r->frame->is_stepped) r->vm->tracer.step_count += burnt;
    r->fuel_granted = r->fuel;
}

static ALWAYS_INLINE int64_t fuel_until(uint64_t count, uint64_t limit) {
    return count < limit ? (int64_t)MIN(limit - count, INT32_MAX) : 0;
}

static ALWAYS_INLINE void refuel(Registers *r) {
    const Vm *vm = r->vm;
    r->fuel = (int64_t)scheduler_allowance(&vm->scheduler, r->frame->mode == MODE_HOUSEKEEPING);
    if (r->frame->is_stepped) r->fuel = MIN(r->fuel, fuel_until(vm->tracer.step_count, vm->tracer.deadline));
    r->fuel_granted = r->fuel;
}

/* Only in the exact form. */
static ALWAYS_INLINE void save(Registers *r) {
    settle(r);
    r->vm->tracer.announced = NULL;
    r->frame->ip = r->ip;
    r->frame->top = frame_operands(r->frame) + r->ip->depth;
}

static ALWAYS_INLINE void restore(Registers *r) {
    r->frame = r->thread->frame;
    r->ip = r->frame->ip;
    r->latest = 0; /* so that it need not be kept meanwhile */
    refuel(r);
}

static ALWAYS_INLINE Slot *slot(const Registers *r, SlotOffset place) {
    return frame_place(r->frame, place);
}

static ALWAYS_INLINE Handler next(Registers *r) {
    r->ip++;
    return DO_DISPATCH;
}

static ALWAYS_INLINE Handler give(Registers *r, Slot result) {
    *slot(r, r->ip->to) = result;
    return next(r);
}

static ALWAYS_INLINE Handler pay_and_go_to(Registers *r, int64_t cost, Instruction *target) {
    r->ip = target;
    r->fuel -= cost;
    return G_LIKELY(r->fuel >= 0) ? DO_DISPATCH : DO_FALL_BACK;
}

/* Starts a run, when the one before it is over. */
static ALWAYS_INLINE Handler go_to(Registers *r, Instruction *target) {
    return pay_and_go_to(r, target->ahead, target);
}

/* After the VM has helped, and has left the top frame at the instruction to go on with. */
static ALWAYS_INLINE Handler resume(Registers *r) {
    restore(r);
    return go_to(r, r->ip);
}
