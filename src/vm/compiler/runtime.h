/* How machine code and the interpreter take turns on one stack.
 *
 * Machine code uses the interpreter's frames, but writes as little of them as it can. Before a call it saves
 * the values that are only in registers, so the interpreter's reference maps serve it too. It leaves out the
 * Frame itself: its calls are the processor's own, and the return addresses tell all that it takes to fill
 * those in, if anyone ever looks.
 *
 * It does only what is quick and cannot fail. For an instruction that would throw, collect or wait, it stops
 * at a *safepoint*, which says what the registers hold. All frames are then made whole, and the interpreter
 * goes on. That hands back at the next method entry, loop head or return from a call.
 *
 * It pays fuel for every bytecode, but in arrears, at calls, returns and jumps back. To be able to, it stops
 * while FUEL_RESERVE is left. The interpreter runs the rest, so that turns end and steps are announced at the
 * very same instruction as without machine code. A turn that only leads to the same thread's next is run
 * through. */
#pragma once

#include "vm/compiler/code_cache.h"
#include "vm/heap/access.h"

/* One register counts both: instructions in its high bits, and steps in its low ones. */
enum { FUEL_RESERVE = 96, FUEL_PER_STEP = 1, FUEL_PER_INSTRUCTION = 1 << 20 };

/* Steps are counted from the program's first instruction. */
static inline uint64_t steps_until_deadline(const Tracer *tracer) {
    return tracer->has_begun ? tracer->deadline - MIN(tracer->step_count, tracer->deadline) : UINT64_MAX;
}

/* Machine code tells nobody what it does, and knows no barrier but a collector's. */
static inline bool machine_code_may_run(const Vm *vm) {
    const Heap *heap = &vm->heap;
    return !vm->tracer.is_on && steps_until_deadline(&vm->tracer) > 4 * FUEL_RESERVE &&
           (!heap->store_watchers || (heap->store_watchers == WATCHER_HOOK && heap->weak_load_hook));
}

typedef struct {
    MachineOutcome outcome;
    Slot value; /* if it has returned */
} MachineResult;

/* Runs the top frame from its instruction on, translating its method first if need be. */
MachineResult machine_code_run(Thread *thread);

/* The slots that a frame must have room for. An intrinsic gets no frame, but overflows the stack as if it
 * did. */
static inline size_t machine_frame_extent(const Method *method) {
    return method->local_count + FRAME_SLOTS + method->max_stack + FRAME_SLOTS;
}

/* ---- For the stubs, once they have saved the registers ---- */

void machine_code_stop(Vm *vm);

/* True if the call is over, and the caller may go on. */
bool machine_code_call(Vm *vm, Method *method);
