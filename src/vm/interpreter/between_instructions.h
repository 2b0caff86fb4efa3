/* What the interpreter does between two operations: counting, changing form, and asking for help. Private to
 * interpreter.c.
 *
 * The exact form pays for each instruction on the way to its handler, and the fused form pays for many at a
 * time.
 */
#pragma once

#include "vm/compiler/deoptimise.h"
#include "vm/compiler/runtime.h"
#include "vm/interpreter/call_instructions.h"
#include "vm/interpreter/fuse.h"
#include "vm/interpreter/link.h"
#include "vm/interpreter/traps.h"
#include "vm/threads/lifecycle.h"
#include "vm/trace/hops.h"

/* Comes before each instruction of the exact form. */
static ALWAYS_INLINE Handler count(Registers *r) {
    if (G_UNLIKELY(r->fuel == 0)) return DO_LOOK_UP;
    r->fuel--;
    return r->ip->operation;
}

/* The same, for one that has not been reached through its address, and so may have a trap. */
static ALWAYS_INLINE Handler count_or_trap(Registers *r) {
    return G_UNLIKELY(r->vm->tracer.stops) ? DO_TRAP_COUNT : count(r);
}

static ALWAYS_INLINE Handler go_on_after(Registers *r, Outcome outcome) {
    return outcome == OUTCOME_DONE ? resume(r) : outcome == OUTCOME_THROWN ? DO_UNWIND : DO_FINISH;
}

static ALWAYS_INLINE void count_down_to_fusing(Method *method) {
    if (G_UNLIKELY(--method->decoded.blocks_until_fused == 0)) method_fuse(method);
}

/* At the start of a block the fused form can take over, if there is one and the fuel lasts for its run. */
static ALWAYS_INLINE Handler arrive(Registers *r) {
    Method *method = r->frame->method;
    if (G_UNLIKELY(method->machine_code) && machine_code_may_run(r->vm))
        return r->fuel > FUEL_RESERVE && machine_code_may_start_at(method, r->ip) ? DO_MACHINE_CODE
                                                                                  : count_or_trap(r);
    if (method->decoded.fused_entries)
        return go_to(r, method->decoded.fused_entries[r->ip - method->decoded.instructions]);
    count_down_to_fusing(method);
    return count(r);
}

static ALWAYS_INLINE Handler run_machine_code(Registers *r) {
    save(r);
    MachineResult result = machine_code_run(r->thread);
    restore(r);
    switch (result.outcome) {
    case MACHINE_STOPPED: return count_or_trap(r);
    case MACHINE_RESUMES: return DO_DISPATCH;
    case MACHINE_THROWN: return DO_UNWIND;
    case MACHINE_RETURNED: break;
    }
    if (G_LIKELY(r->frame->exit <= EXIT_ACROSS)) return leave(r, result.value);
    return go_on_after(r, slow_path_leave(r->thread, result.value));
}

/* ---- Counting loops: see compiler/compiler.h ---- */

static ALWAYS_INLINE bool is_loop_counted(const Registers *r) {
    return r->frame->mode != MODE_HOUSEKEEPING && r->frame->method->profile.counts.counts_loops;
}

static ALWAYS_INLINE bool counts_loop_quietly(const Registers *r) {
    const Method *method = r->frame->method;
    return !is_loop_counted(r) || counts_quietly(r, method, method->profile.counts.loops);
}

static ALWAYS_INLINE void count_iteration(const Registers *r) {
    r->frame->method->profile.counts.loops += is_loop_counted(r);
}

/* The fused form counts for itself, but only if it is sure to get that far. */
static ALWAYS_INLINE Handler arrive_at_loop(Registers *r) {
    Method *method = r->frame->method;
    if (counts_loop_quietly(r)) {
        Instruction *fused = method->decoded.fused_entries
                                 ? method->decoded.fused_entries[r->ip - method->decoded.instructions]
                                 : NULL;
        if (fused && r->fuel >= fused->ahead) return go_to(r, fused);
        if (!fused) count_down_to_fusing(method);
        count_iteration(r);
        return count_or_trap(r);
    }
    save(r);
    compiler_count_loop(r->thread);
    restore(r);
    return r->frame->method == method ? count_or_trap(r) : DO_DISPATCH;
}

/* ---- Looking up ---- */

/* From the fused form to the exact one, with the fuel back that has not been used. */
static ALWAYS_INLINE Handler fall_back(Registers *r) {
    Handler handler = r->ip->handler;
    r->fuel += r->ip->ahead;
    r->ip = &r->frame->method->decoded.instructions[r->ip->restart];
    return handler == DO_TRAP_FUSED ? DO_TRAP_COUNT : handler == DO_LOOP_FUSED ? DO_LOOP : count(r);
}

/* What there is to see to between two instructions. False if the thread has been stopped, and no frame
 * handles that. */
static inline bool attend(Thread *thread) {
    const Vm *vm = thread->vm;
    scheduler_attend(thread, thread->frame->mode == MODE_HOUSEKEEPING);
    if (!thread_obey(thread) && !unwind(thread)) return false;
    if (thread->frame->is_stepped && vm->tracer.step_count >= vm->tracer.deadline)
        step_announce_instruction(thread);
    return true;
}

/* The fuel has run out just before an instruction. Afterwards there is enough for at least that one. */
static ALWAYS_INLINE Handler look_up(Registers *r) {
    settle(r);
    if (step_hops(r->vm, r->frame, r->ip)) {
        r->fuel_granted = 1;
        return r->ip->operation;
    }
    save(r);
    if (!attend(r->thread)) return DO_FINISH;
    restore(r);
    r->fuel = r->fuel_granted = MAX(r->fuel, 1);
    return count_or_trap(r);
}

/* ---- Traps ---- */

static ALWAYS_INLINE Handler meet_trap(Registers *r) {
    Method *method = r->frame->method;
    if (r->ip->handler == DO_COUNT) return DO_TRAP_COUNT;
    if (r->ip->handler == DO_LOOP || method->decoded.fused_entries ||
        (method->machine_code && machine_code_may_run(r->vm)))
        return r->ip->handler;
    count_down_to_fusing(method);
    return DO_TRAP_COUNT;
}

/* Only an instruction that has its fuel is sure to be the next step, and not another thread's. */
static ALWAYS_INLINE Handler count_at_trap(Registers *r) {
    r->latest = 0;
    if (r->fuel == 0 || traps_let_pass(r->thread, r->ip)) return count(r);
    save(r);
    step_announce_stop(r->thread);
    restore(r);
    r->fuel = r->fuel_granted = 1;
    return count_or_trap(r);
}

/* It stands at a restart, where the frame is as the bytecode says. Stopping is left to the exact form. */
static ALWAYS_INLINE Handler pass_fused_trap(Registers *r) {
    bool passes = traps_let_pass(r->thread, &r->frame->method->decoded.instructions[r->ip->restart]);
    r->latest = 0;
    return passes ? next(r) : DO_FALL_BACK;
}

/* ---- Help ---- */

static ALWAYS_INLINE Handler link_and_run(Registers *r) {
    if (instruction_is_fused(r->ip)) {
        count_down_to_fusing(r->frame->method); /* fusing it again would get further */
        return fall_back(r);
    }
    save(r);
    r->provisional = instruction_link(r->thread);
    restore(r);
    return r->thread->exception ? DO_UNWIND : r->provisional;
}

static ALWAYS_INLINE Handler take_slow_path(Registers *r) {
    if (instruction_is_fused(r->ip)) return fall_back(r);
    save(r);
    return go_on_after(
        r, slow_path_run(r->thread, r->ip->operation == DO_LINK ? r->provisional : r->ip->operation));
}
