#include "vm/threads/background.h"

#include "vm/trace/describe.h"

#define C_STACK_SIZE (1 * MB)

static void run_body(void *data) {
    Thread *thread = data;
    thread->body(thread);
    thread->vm->scheduler.background.is_done = true;
    fiber_leave(thread->fiber);
}

bool background_start(Vm *vm, ThreadBody *body) {
    Thread *thread = g_new(Thread, 1);
    *thread = (Thread){
        .vm = vm, .body = body, .is_system = true, .fiber = fiber_new(C_STACK_SIZE, run_body, thread)};
    Background *background = &vm->scheduler.background;
    *background = (Background){thread, .due = vm->scheduler.instruction_count + 1};
    if (!thread->fiber) background_stop(background);
    return background->thread;
}

void background_stop(Background *background) {
    if (background->thread) fiber_free(background->thread->fiber);
    g_free(background->thread);
    *background = (Background){.due = UINT64_MAX};
}

/* The picture stays with that thread: the one that has run last, or else another, and if possible the
 * program's. */
static const Thread *thread_beside(const Scheduler *scheduler) {
    const Thread *beside = scheduler->by_id->pdata[scheduler->turn.thread];
    for (const GList *link = scheduler->threads.head; link; link = link->next) {
        const Thread *other = link->data;
        if (!beside || !beside->object || (beside->is_system && !other->is_system && other->object))
            beside = other;
    }
    return beside;
}

static void enter(Vm *vm, bool is_alone) {
    Background *background = &vm->scheduler.background;
    const Thread *beside = thread_beside(&vm->scheduler);
    background->thread->id = beside->id;
    background->thread->frame = beside->frame;
    background->is_alone = is_alone;
    fiber_enter(background->thread->fiber);
    if (background->is_done) background_stop(background);
}

void background_run(Thread *thread) {
    Vm *vm = thread->vm;
    tracer_note_stale(thread);
    enter(vm, false);
    if (vm->has_ended) vm_halt(thread, vm->end.reason, vm->end.exit_status);
}

bool background_run_as_chosen(Thread *thread) {
    Background *background = &thread->vm->scheduler.background;
    if (!background->thread) return false;
    background->owed_step = thread->vm->tracer.step_count + 1;
    background_run(thread);
    return true;
}

bool background_run_while_idle(Vm *vm, int64_t nanoseconds) {
    Background *background = &vm->scheduler.background;
    if (!background->thread) return false;
    uint64_t left = background->due - MIN(background->due, vm->scheduler.instruction_count);
    if ((int64_t)left * NANOSECONDS_PER_INSTRUCTION > nanoseconds) {
        background->due -= (uint64_t)MAX(nanoseconds, 0) / NANOSECONDS_PER_INSTRUCTION;
        return false;
    }
    vm->os.idle_time += (int64_t)left * NANOSECONDS_PER_INSTRUCTION;
    enter(vm, true);
    return true;
}

void background_sleep(Vm *vm, uint64_t instructions) {
    Background *background = &vm->scheduler.background;
    if (vm->tracer.step_count < background->owed_step && !background_is_overruled(vm)) return;
    background->owed_step = 0;
    background->due = vm->scheduler.instruction_count + MAX(instructions, 1);
    fiber_leave(background->thread->fiber);
}

bool background_is_overruled(Vm *vm) {
    ThreadChoice choice = tracer_next_choice(vm);
    return choice.step == vm->tracer.step_count && choice.thread != THREAD_OF_CYCLE &&
           !vm->scheduler.background.is_alone;
}
