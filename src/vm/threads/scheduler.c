#include "vm/threads/scheduler.h"

#include "base/scramble.h"
#include "platform/task.h"
#include "vm/gc/collector.h"
#include "vm/schedule/control.h"
#include "vm/threads/lifecycle.h"

enum { SHORTEST_SLICE = 10000, LONGEST_SLICE = 30000, FIRST_FREE_JAVA_ID = 4 };

enum { LONGEST_WITHOUT_LOOKING_AROUND = 1000 * 1000 };

enum { HOUSEKEEPING_STRETCH = 500 * 1000, STRETCHES_BEFORE_YIELDING = 200 };

/* Work that takes less than this is paid for by the instructions around it. */
enum { NEGLIGIBLE_NANOSECONDS = 128 };

void scheduler_init(Scheduler *scheduler) {
    *scheduler = (Scheduler){.background.due = UINT64_MAX,
                             .next_java_id = FIRST_FREE_JAVA_ID,
                             .by_id = g_ptr_array_new(),
                             .timers = g_sequence_new(NULL),
                             .monitors = g_ptr_array_new_with_free_func(g_free)};
    g_ptr_array_add(scheduler->by_id, NULL);
    g_ptr_array_add(scheduler->monitors, NULL);
}

void scheduler_clear(Scheduler *scheduler) {
    for (GList *link; (link = g_queue_pop_head_link(&scheduler->threads));) thread_free(link->data);
    background_stop(&scheduler->background);
    control_free(scheduler->control);
    g_ptr_array_unref(scheduler->by_id);
    g_sequence_free(scheduler->timers);
    g_ptr_array_unref(scheduler->monitors);
}

static void make_ready(Thread *thread) {
    g_queue_push_tail_link(&thread->vm->scheduler.ready, &thread->in_queue);
}

static void end_turn(Thread *thread, TurnReason reason) {
    thread->vm->scheduler.turn.reason = reason;
    fiber_leave(thread->fiber);
}

void scheduler_add(Thread *thread) {
    Scheduler *scheduler = &thread->vm->scheduler;
    thread->id = scheduler->by_id->len;
    g_ptr_array_add(scheduler->by_id, thread);
    g_queue_push_tail_link(&scheduler->threads, &thread->among_all);
    scheduler->non_daemon_count += !thread->is_daemon;
    scheduler->peak_count = MAX(scheduler->peak_count, scheduler->threads.length);
    trace_wait(thread);
    make_ready(thread);
    control_note_start(thread);
}

void scheduler_finish(Thread *thread) {
    Scheduler *scheduler = &thread->vm->scheduler;
    scheduler->by_id->pdata[thread->id] = NULL;
    g_queue_unlink(&scheduler->threads, &thread->among_all);
    scheduler->non_daemon_count -= !thread->is_daemon;
    thread->state = THREAD_TERMINATED;
    thread->vm->management.allocated_by_ended_threads += tlab_total_allocated(&thread->tlab);
    if (thread->vm->tracer.is_on) trace_thread_end(thread);
    control_note_finish(thread);
    end_turn(thread, TURN_THREAD_ENDED);
    g_assert_not_reached();
}

static ThreadState state_of(AwaitedKind kind, int64_t nanoseconds) {
    if (kind == AWAITS_MONITOR) return THREAD_BLOCKED;
    if (kind == AWAITS_NOTHING || kind >= AWAITS_INPUT) return THREAD_RUNNABLE;
    return nanoseconds == WAIT_FOREVER ? THREAD_WAITING : THREAD_TIMED_WAITING;
}

/* Replaces whatever the thread has been waiting for. */
static void set_awaited(Thread *thread, Awaited awaited, GQueue *queue, int64_t nanoseconds) {
    if (thread->queue) g_queue_unlink(thread->queue, &thread->in_queue);
    if (thread->timer) g_sequence_remove(g_steal_pointer(&thread->timer));
    thread->queue = queue;
    if (queue) g_queue_push_tail_link(queue, &thread->in_queue);
    thread->awaited = awaited;
    thread_set_state(thread, state_of(awaited.kind, nanoseconds));
    trace_wait(thread);
}

void scheduler_wake(Thread *thread) {
    set_awaited(thread, (Awaited){0}, NULL, WAIT_FOREVER);
    make_ready(thread);
}

void scheduler_requeue(Thread *thread, Awaited awaited, GQueue *queue) {
    set_awaited(thread, awaited, queue, WAIT_FOREVER);
}

void scheduler_wake_first(GQueue *queue) {
    if (queue->head) scheduler_wake(queue->head->data);
}

void scheduler_wake_all(GQueue *queue) {
    while (queue->head) scheduler_wake(queue->head->data);
}

void scheduler_interrupt(Thread *thread) {
    AwaitedKind kind = thread->awaited.kind;
    if (kind == AWAITS_NOTIFY || kind == AWAITS_TIME || kind == AWAITS_UNPARK) scheduler_wake(thread);
}

static gint compare_wake_times(gconstpointer a, gconstpointer b, G_GNUC_UNUSED gpointer unused) {
    const Thread *x = a, *y = b;
    if (x->wake_time != y->wake_time) return x->wake_time < y->wake_time ? -1 : 1;
    return (x->id > y->id) - (x->id < y->id);
}

void scheduler_wait(Thread *thread, Awaited awaited, GQueue *queue, int64_t nanoseconds) {
    Vm *vm = thread->vm;
    set_awaited(thread, awaited, queue, nanoseconds);
    if (nanoseconds < WAIT_FOREVER / 2 - os_uptime(vm)) {
        thread->wake_time = os_uptime(vm) + nanoseconds;
        thread->timer = g_sequence_insert_sorted(vm->scheduler.timers, thread, compare_wake_times, NULL);
    }
    control_note_wait(thread, nanoseconds);
    end_turn(thread, TURN_WAITS);
}

static uint64_t end_of_slice(const Vm *vm, uint64_t start) {
    return start + SHORTEST_SLICE +
           scramble(scramble(vm->options.seed) + start) % (LONGEST_SLICE - SHORTEST_SLICE);
}

static Thread *first_sleeper(const Scheduler *scheduler) {
    return g_sequence_is_empty(scheduler->timers)
               ? NULL
               : g_sequence_get(g_sequence_get_begin_iter(scheduler->timers));
}

/* What has to be seen to between two turns. False if the viewer has gone. */
static bool begin_slice(Vm *vm) {
    Scheduler *scheduler = &vm->scheduler;
    while (!scheduler->is_controlled && first_sleeper(scheduler) &&
           first_sleeper(scheduler)->wake_time <= os_uptime(vm))
        scheduler_wake(first_sleeper(scheduler));
    os_poll_input(vm);
    os_poll_signal(vm);
    management_poll(vm);
    scheduler->looked_around_at = scheduler->instruction_count;
    scheduler->slice_end = scheduler->is_controlled ? 0 : end_of_slice(vm, scheduler->instruction_count);
    task_yield();
    return tracer_poll_viewer(vm);
}

/* Only a signal or the viewer may then have to wait, and neither comes at a set instruction. */
uint64_t scheduler_lone_allowance(const Thread *thread) {
    const Vm *vm = thread->vm;
    const Scheduler *scheduler = &vm->scheduler;
    uint64_t usual = scheduler_allowance(scheduler, false), now = scheduler->instruction_count;
    if (!usual || scheduler->is_controlled || scheduler->ready.head || vm->os.readers.head ||
        vm->management.notices || thread_has_orders(thread))
        return usual;
    uint64_t end =
        MIN(scheduler->looked_around_at + LONGEST_WITHOUT_LOOKING_AROUND, scheduler->background.due);
    const Thread *sleeper = first_sleeper(scheduler);
    if (sleeper)
        end = MIN(end,
                  now + (uint64_t)MAX(sleeper->wake_time - os_uptime(vm), 0) / NANOSECONDS_PER_INSTRUCTION);
    return MAX(usual, end - MIN(now, end));
}

void scheduler_pass_slices(Vm *vm) {
    Scheduler *scheduler = &vm->scheduler;
    while (scheduler->slice_end < scheduler->instruction_count)
        scheduler->slice_end = end_of_slice(vm, scheduler->slice_end);
}

void scheduler_look_around(Thread *thread) {
    if (!begin_slice(thread->vm)) vm_halt(thread, END_EXITED, 0);
}

static void end_turn_ready(Thread *thread, TurnReason reason) {
    make_ready(thread);
    tracer_note_stale(thread);
    end_turn(thread, reason);
}

void scheduler_pass_turn(Thread *thread) {
    end_turn_ready(thread, TURN_USED_UP);
}

void scheduler_yield(Thread *thread, TurnReason reason) {
    const Scheduler *scheduler = &thread->vm->scheduler;
    if (scheduler->is_controlled) {
        control_yield(thread);
        return;
    }
    scheduler_look_around(thread);
    if (scheduler->ready.head) end_turn_ready(thread, reason);
}

void scheduler_note_clock_read(Thread *thread) {
    thread->vm->scheduler.clock_read_count++;
    control_note_clock_read(thread);
}

/* Housekeeping that goes on and on must be waiting for another thread or for the clock, so it gets both. */
static void end_housekeeping_stretch(Thread *thread) {
    Scheduler *scheduler = &thread->vm->scheduler;
    if (scheduler->housekeeping.started_at != scheduler->instruction_count)
        scheduler->housekeeping.stretches = 0;
    bool is_endless = ++scheduler->housekeeping.stretches > STRETCHES_BEFORE_YIELDING;
    if (is_endless) scheduler->instruction_count += HOUSEKEEPING_STRETCH;
    scheduler->housekeeping.started_at = scheduler->instruction_count;
    scheduler->housekeeping.left = HOUSEKEEPING_STRETCH;
    task_yield();
    if (is_endless)
        scheduler_yield(thread, TURN_USED_UP);
    else if (!tracer_poll_viewer(thread->vm))
        vm_halt(thread, END_EXITED, 0);
}

/* Round figures for a desktop processor. */
static uint64_t nanoseconds_for(Work work, uint64_t amount) {
    switch (work) {
    case WORK_COPY: return amount / 8;
    case WORK_SCAN: return amount;
    case WORK_INFLATE: return amount * 3;
    case WORK_DEFLATE: return amount * 20;
    case WORK_WALK: return amount * 16;
    case WORK_SYSTEM_CALL: return 1000 + amount / 4;
    case WORK_PAUSE: return amount;
    }
    g_assert_not_reached();
}

void scheduler_charge_work(Thread *thread, Work work, uint64_t amount) {
    uint64_t nanoseconds = nanoseconds_for(work, amount);
    if (work == WORK_SYSTEM_CALL) control_note_effect(thread);
    if (nanoseconds >= NEGLIGIBLE_NANOSECONDS && thread->frame->mode != MODE_HOUSEKEEPING)
        thread->vm->scheduler.instruction_count += nanoseconds / NANOSECONDS_PER_INSTRUCTION;
}

int64_t scheduler_busy_time(const Scheduler *scheduler) {
    if (scheduler->is_controlled) return control_busy_time(scheduler->control);
    return (int64_t)scheduler->instruction_count * NANOSECONDS_PER_INSTRUCTION;
}

void scheduler_attend(Thread *thread, bool is_housekeeping) {
    const Scheduler *scheduler = &thread->vm->scheduler;
    if (!is_housekeeping && scheduler->instruction_count >= scheduler->background.due) background_run(thread);
    if (scheduler_allowance(scheduler, is_housekeeping) > 0) return;
    gc_catch_up(thread);
    if (is_housekeeping)
        end_housekeeping_stretch(thread);
    else if (scheduler->is_controlled)
        control_attend(thread);
    else
        scheduler_yield(thread, TURN_USED_UP);
}

bool scheduler_yield_to(Thread *thread, ThreadId id) {
    Scheduler *scheduler = &thread->vm->scheduler;
    if (id == THREAD_OF_CYCLE) return background_run_as_chosen(thread);
    Thread *chosen = id < scheduler->by_id->len ? scheduler->by_id->pdata[id] : NULL;
    if (!chosen || chosen == thread || chosen->awaited.kind != AWAITS_NOTHING) return false;
    control_release(thread->vm);
    g_queue_unlink(&scheduler->ready, &chosen->in_queue);
    g_queue_push_head_link(&scheduler->ready, &chosen->in_queue);
    end_turn_ready(thread, TURN_CHOSEN);
    return true;
}

bool scheduler_has_choice(const Scheduler *scheduler) {
    const GList *link = scheduler->ready.head;
    while (link && ((const Thread *)link->data)->is_system) link = link->next;
    return link;
}

/* The JDK's own threads wake now and then for nothing, which must not hide a deadlock. */
static int64_t time_to_next_wake(Vm *vm) {
    GSequenceIter *first = g_sequence_get_begin_iter(vm->scheduler.timers);
    for (GSequenceIter *timer = first; !g_sequence_iter_is_end(timer); timer = g_sequence_iter_next(timer)) {
        if (!((Thread *)g_sequence_get(timer))->is_system)
            return ((Thread *)g_sequence_get(first))->wake_time - os_uptime(vm);
    }
    return WAIT_FOREVER;
}

static void idle(Vm *vm) {
    int64_t nanoseconds = time_to_next_wake(vm);
    if (background_run_while_idle(vm, nanoseconds)) return;
    if (nanoseconds != WAIT_FOREVER || vm->os.readers.head) {
        os_idle(vm, nanoseconds);
    } else {
        vm_end(vm, END_DEADLOCK, 1);
    }
}

/* NULL if the VM has idled instead. */
static Thread *next_thread(Vm *vm) {
    if (vm->scheduler.is_controlled) return control_next(vm);
    Thread *thread = g_queue_peek_head(&vm->scheduler.ready);
    if (!thread) idle(vm);
    return thread;
}

void scheduler_run(Vm *vm) {
    while (!vm->has_ended && begin_slice(vm)) {
        Thread *thread = next_thread(vm);
        if (!thread) continue;
        g_queue_unlink(&vm->scheduler.ready, &thread->in_queue);
        thread->turn_count++;
        if (thread->id != vm->scheduler.turn.thread) trace_turn(thread);
        vm->scheduler.turn.thread = thread->id;
        vm->scheduler.turn_count++;
        if (thread_has_orders(thread)) vm->scheduler.slice_end = vm->scheduler.housekeeping.left = 0;
        thread->run_time -= os_uptime(vm);
        fiber_enter(thread->fiber);
        thread->run_time += os_uptime(vm);
        if (!vm->scheduler.by_id->pdata[thread->id]) thread_free(thread);
    }
}
