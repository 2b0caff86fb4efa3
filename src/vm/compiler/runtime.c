#include "vm/compiler/runtime.h"

#include "vm/compiler/deoptimise.h"
#include "vm/compiler/helpers.h"
#include "vm/interpreter/slow_path.h"

/* An instruction is two steps at most, so the steps never borrow from the instructions. */
enum { MOST_FUEL = 1 << 18, FUEL_FOR_STEPS = 3 * MOST_FUEL };

#define C_STACK_KEPT (64 * KB)
#define C_STACK_TO_NEST (3 * MB) /* so that natives that call Java never lack what this has used */

/* ---- Fuel ---- */

static bool refuel(Vm *vm) {
    MachineState *machine = &vm->compiler.machine;
    uint64_t allowed =
        MIN(scheduler_lone_allowance(machine->entry.thread), steps_until_deadline(&vm->tracer) / 2);
    if (allowed <= FUEL_RESERVE) return false;
    machine->fuel = machine->entry.fuel_granted =
        (int64_t)MIN(allowed - FUEL_RESERVE, MOST_FUEL) * FUEL_PER_INSTRUCTION + FUEL_FOR_STEPS;
    return true;
}

static void settle(Vm *vm, int64_t debt) {
    const MachineState *machine = &vm->compiler.machine;
    uint64_t burnt = (uint64_t)(machine->entry.fuel_granted - machine->fuel + debt);
    scheduler_charge(&vm->scheduler, false, burnt / FUEL_PER_INSTRUCTION);
    scheduler_pass_slices(vm);
    vm->tracer.step_count += burnt % FUEL_PER_INSTRUCTION;
}

/* ---- Making the frames whole ---- */

static Slot *locals_of_caller(const Safepoint *call, Slot *arguments) {
    return (Slot *)((char *)arguments - call->ip->a) - call->method->local_count;
}

/* Machine code gives a new frame the depth 0. Those beneath one that has been filled in have not run since.
 */
static void fill_in_frames(Vm *vm, const Safepoint *safepoint, Slot *locals) {
    const MachineState *machine = &vm->compiler.machine;
    Thread *thread = machine->entry.thread;
    Frame *unfilled = NULL;
    for (const uint8_t *const *address = machine->return_addresses;;) {
        Frame *frame = thread->frame = (Frame *)(locals + safepoint->method->local_count);
        frame->ip = safepoint->ip;
        frame->top = frame_place(frame, frame->ip->a);
        if (frame->depth) break;
        frame->method = safepoint->method;
        frame->locals = locals;
        frame->caller = unfilled; /* for now, the one above */
        unfilled = frame;
        safepoint = code_cache_safepoint(vm, *++address);
        locals = locals_of_caller(safepoint, locals);
    }
    while (unfilled) {
        Frame *frame = unfilled;
        unfilled = frame->caller;
        frame_push_belatedly(thread, frame->method, frame->locals);
    }
}

static Slot value_at(const MachineState *machine, const SavedValue *saved) {
    Slot value = saved->location == NO_LOCATION     ? saved->constant
                 : saved->location < MOST_REGISTERS ? machine->registers[saved->location]
                                                    : machine->spills[saved->location - MOST_REGISTERS];
    return saved->is_wide ? value : slot_int(value.i);
}

void machine_code_stop(Vm *vm) {
    MachineState *machine = &vm->compiler.machine;
    const Safepoint *safepoint = code_cache_safepoint(vm, *machine->return_addresses);
    settle(vm, safepoint->debt);
    fill_in_frames(vm, safepoint, machine->locals);
    Frame *frame = machine->entry.thread->frame;
    frame->top = frame_operands(frame) + frame->ip->depth;
    for (uint32_t i = 0; i < safepoint->value_count; i++)
        *frame_place(frame, safepoint->values[i].place) = value_at(machine, &safepoint->values[i]);
    machine->entry.outcome = MACHINE_STOPPED;
    if (safepoint->was_unlinked && frame->ip->operation != DO_LINK)
        code_cache_note_outdated(vm, frame->method);
}

/* ---- Entering ---- */

/* Each frame has a return address on the processor's stack, so that stack sets a limit too. */
static void set_limits(MachineEntry *entry) {
    const Thread *thread = entry->thread;
    const Slot *locals = thread->frame->locals;
    size_t left = fiber_stack_left(thread->fiber), frames = (left - MIN(left, C_STACK_KEPT)) / sizeof(void *);
    entry->stack_limit = locals + MIN(thread->stack_limit - locals, (ptrdiff_t)(frames * FRAME_SLOTS));
    entry->allocation_space = thread->allocation_space;
}

/* Machine code cannot call a method that takes a lock. But it need not leave the processor's stack for one
 * either. */
static MachineOutcome finish_call(Thread *thread, const Frame *caller) {
    if (thread->frame == caller || !thread->frame->method->machine_code ||
        !machine_code_may_run(thread->vm) || fiber_stack_left(thread->fiber) < C_STACK_TO_NEST)
        return MACHINE_RESUMES;
    MachineResult result = machine_code_run(thread);
    if (result.outcome != MACHINE_RETURNED) return result.outcome;
    return slow_path_leave(thread, result.value) == OUTCOME_DONE ? MACHINE_RESUMES : MACHINE_THROWN;
}

static bool call_with_frames(Vm *vm, const Safepoint *call, Method *method) {
    MachineState *machine = &vm->compiler.machine;
    MachineEntry entry = machine->entry;
    Thread *thread = entry.thread;
    Slot *arguments = machine->locals;
    uint32_t discard_count = machine->discard_count;
    settle(vm, 0);
    fill_in_frames(vm, call, locals_of_caller(call, arguments));

    const Frame *caller = thread->frame;
    MachineOutcome outcome =
        slow_path_call(thread, method, arguments) ? finish_call(thread, caller) : MACHINE_THROWN;
    machine->entry = entry;
    machine->entry.allocation_space = thread->allocation_space;
    if (outcome == MACHINE_RESUMES && thread->frame == caller && machine->discard_count == discard_count &&
        machine_code_may_run(vm) && refuel(vm))
        return true;
    machine->entry.outcome = outcome;
    return false;
}

/* An intrinsic comes here if it is called through a table or a method handle. */
bool machine_code_call(Vm *vm, Method *method) {
    MachineState *machine = &vm->compiler.machine;
    const Safepoint *call = code_cache_safepoint(vm, *machine->return_addresses);
    if (!method->native || !machine_ask(vm, method->id, ASK_FRAMELESS))
        return call_with_frames(vm, call, method);
    *machine->locals = machine_run_frameless(vm, method, machine->locals);
    if (call->method->modes[MODE_FOLDED] == MODE_STEPPED) machine->fuel -= FUEL_PER_STEP;
    return true;
}

typedef uint64_t EnterStub(Vm *vm, Slot *locals, const uint8_t *code, uint64_t result);

MachineResult machine_code_run(Thread *thread) {
    Vm *vm = thread->vm;
    MachineState *machine = &vm->compiler.machine;
    Frame *frame = thread->frame;
    Method *method = frame->method;
    const Start *start = code_cache_start(vm, method, frame->ip);
    machine->entry = (MachineEntry){.thread = thread, .outcome = MACHINE_RETURNED};
    set_limits(&machine->entry);
    if (!start || frame->locals + machine_frame_extent(method) > machine->entry.stack_limit || !refuel(vm))
        return (MachineResult){.outcome = MACHINE_STOPPED};

    EnterStub *enter = (EnterStub *)machine->stubs[STUB_ENTER];
    uint64_t result = enter(vm, frame->locals, method->machine_code->bytes + start->offset,
                            frame_place(frame, start->result)->bits);
    if (machine->entry.outcome == MACHINE_RETURNED) {
        settle(vm, 0);
        thread->frame = frame;
    }
    return (MachineResult){machine->entry.outcome, {result}};
}
