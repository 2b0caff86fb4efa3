/* Who may run, and who usually does.
 *
 * The usual policy lets a thread run until it waits or has had a long turn, and then takes the next in order.
 * When all wait, the clock jumps to the first that wakes. A strategy may also wake a sleeper early, since
 * nothing says that the others were not held up for that long. */
#include "platform/system.h"
#include "vm/interpreter/frame.h"
#include "vm/schedule/strategy.h"
#include "vm/threads/monitor.h"

/* A timeout of this length guards against a failure, so it expires only when all threads wait. */
#define LONG_TIMEOUT NANOSECONDS_PER_SECOND

#define TIME_OF_TURN NANOSECONDS_PER_MILLISECOND

enum {
    TURN_LENGTH = 10000,   /* in transitions */
    MOST_PASSED_OVER = 16, /* turns, before one that spins takes a look */
    MOST_VAIN_ROUNDS = 20,
    LONGEST_TRANSITION = 20 * 1000000, /* in instructions */
    POLL_INSTRUCTIONS = 20000,
};

/* ---- Who may run ---- */

typedef enum { BLOCKED, RUNNABLE, SLEEPING, TIMING_OUT, SPINNING } Readiness;

static bool is_shut_out(const Thread *thread) {
    const Thread *owner = thread->contested ? monitor_owner(thread->vm, thread->contested) : NULL;
    return owner && owner != thread;
}

static Readiness readiness_of(const Participant *participant) {
    const Thread *thread = participant->thread;
    if (!thread || is_shut_out(thread)) return BLOCKED;
    bool waits = thread->awaited.kind != AWAITS_NOTHING && thread->awaited.kind != AWAITS_MONITOR;
    if (waits && !thread->timer) return BLOCKED;
    if (participant->spin.length && !spin_is_over(&participant->spin, thread->vm)) return SPINNING;
    if (!waits || thread->wake_time <= os_uptime(thread->vm)) return RUNNABLE;
    return participant->waits_long ? TIMING_OUT : SLEEPING;
}

bool participant_is_enabled(const Participant *participant) {
    Readiness readiness = readiness_of(participant);
    return readiness == RUNNABLE || readiness == SLEEPING;
}

/* ---- Who usually does ---- */

/* It has gone round once more since any other thread did something, so it will never see a change. */
static bool spins_in_vain(const Control *control, const Participant *participant) {
    return participant->idle_since == control->progress &&
           participant->idle_count >= participant->spin.length;
}

/* A turn does not end between the load and the store of a `count++`, so that the usual run is the harmless
 * one. */
static bool is_turn_over(const Control *control) {
    return control->turn_length >= (control->current->has_only_read ? 2 * TURN_LENGTH : TURN_LENGTH);
}

void control_end_turn_soon(Control *control) {
    control->turn_length = 2 * TURN_LENGTH;
}

typedef struct {
    Participant *runnable; /* the next in order */
    Participant *sleeper;  /* the first to wake */
    Participant *spinner;
} Candidates;

static Candidates find_candidates(const Control *control) {
    Candidates found = {0};
    guint count = control->participants->len;
    for (guint i = 1; i <= count; i++) {
        Participant *other = control->participants->pdata[(control->current->number + i) % count];
        Readiness readiness = readiness_of(other);
        if (readiness == RUNNABLE && !found.runnable) found.runnable = other;
        if ((readiness == SLEEPING || readiness == TIMING_OUT) &&
            (!found.sleeper || other->thread->wake_time < found.sleeper->thread->wake_time))
            found.sleeper = other;
        if (readiness == SPINNING && !spins_in_vain(control, other) &&
            (!found.spinner || other == control->current))
            found.spinner = other;
    }
    return found;
}

/* One that spins goes round again when there is nothing better to do: it may hold a lock that it gives up on
 * the way, or wait for something that no scheduling point tells of. */
static Participant *find_usual(Control *control) {
    control->is_last_resort = false;
    if (!is_turn_over(control) && readiness_of(control->current) == RUNNABLE) return control->current;
    Candidates found = find_candidates(control);
    control->turn_length = 0;
    control->passed_over_count = found.spinner ? control->passed_over_count + 1 : 0;
    if (control->passed_over_count <= MOST_PASSED_OVER) {
        if (found.runnable) return found.runnable;
        if (found.sleeper && !found.sleeper->waits_long) return found.sleeper;
    }
    control->passed_over_count = 0;
    control->is_last_resort = true;
    return found.spinner ? found.spinner : found.sleeper;
}

/* ---- Transitions ---- */

static void let_time_pass_until(Vm *vm, int64_t time) {
    int64_t nanoseconds = time - os_uptime(vm);
    if (nanoseconds <= 0) return;
    if (vm->options.sleeps_for_real) system_sleep(nanoseconds);
    vm->scheduler.control->idle_time += nanoseconds;
}

static void note_progress(Control *control, Participant *participant) {
    participant->is_idling = readiness_of(participant) == SPINNING;
    if (participant->is_idling) {
        if (participant->idle_since != control->progress) participant->idle_count = 0;
        participant->idle_since = control->progress;
        participant->idle_count++;
    } else {
        participant->spin.length = 0;
        control->progress++;
    }
}

static void begin_transition(Control *control, Participant *participant) {
    Vm *vm = control->vm;
    Thread *thread = participant->thread;
    note_progress(control, participant);
    if (thread->timer) let_time_pass_until(vm, thread->wake_time);
    if (thread->awaited.kind != AWAITS_NOTHING) scheduler_wake(thread);
    if (participant != control->current) control->turn_length = 0;
    if (++control->transition_count % TURN_LENGTH == 0) control->busy_time += TIME_OF_TURN;
    control->turn_length++;
    control->usual_choice_count = 0;
    control->last_point_at = vm->scheduler.instruction_count;
    control->current = participant;
    participant->has_only_read = true;
    participant->operation_count = 0;
    participant->newest_object = vm->heap.next_number;
    if (!participant->has_run) operations_note_first(participant);
    participant->has_run = true;
}

static void note_decision(Control *control, bool is_choice, uint32_t value) {
    Decision decision = {control->current->number, control->current->at, is_choice, value};
    g_array_append_val(control->decisions, decision);
}

/* Sets `current`, or ends the VM. */
static void decide(Control *control, Participant *usual) {
    Participant *picked = control->strategy->pick(control->strategy, control, usual);
    if (!picked) {
        vm_end(control->vm, END_STEP_LIMIT, 0);
        return;
    }
    if (picked != usual) note_decision(control, false, picked->number);
    begin_transition(control, picked);
    control->is_decided = true;
}

static void advance(Participant *participant, PointKind kind) {
    if (kind != POINT_OF_PROGRAM)
        participant->at.library_point++;
    else
        participant->at = (ThreadPosition){.point = participant->at.point + 1};
    participant->is_in_passing = kind == POINT_IN_PASSING;
}

/* A thread that is shut out of a monitor goes on until it blocks, so that it is seen to. */
void control_take_point(Participant *participant, PointKind kind) {
    Thread *thread = participant->thread;
    Control *control = thread->vm->scheduler.control;
    if (!participant->has_arrived) {
        advance(participant, kind);
        spin_arrive(&participant->spin, thread);
        if (!is_shut_out(thread)) {
            bool goes_on = !is_turn_over(control) && !participant->spin.length;
            if (goes_on) decide(control, find_usual(control));
            if (!control->is_decided || control->current != participant) scheduler_pass_turn(thread);
            control->is_decided = false;
        }
    }
    participant->has_arrived = is_shut_out(thread);
}

uint32_t control_choose(Thread *thread, uint32_t count) {
    Participant *participant = thread->participant;
    Control *control = thread->vm->scheduler.control;
    if (!participant || count < 2) return 0;
    /* Only the Java model lets a value stay stale for ever. */
    if (participant->is_idling) {
        bool stays_stale = thread->vm->options.memory_model == MEMORY_JAVA;
        uint32_t choice = stays_stale ? MIN(spin_earlier_choice(&participant->spin), count - 1) : 0;
        spin_note_choice(&participant->spin, choice);
        return choice;
    }
    uint32_t choice = control->strategy->choose(control->strategy, control, count);
    spin_note_choice(&participant->spin, choice);
    if (choice == 0) {
        control->usual_choice_count++;
        return 0;
    }
    for (; control->usual_choice_count; control->usual_choice_count--) note_decision(control, true, 0);
    note_decision(control, true, choice);
    return choice;
}

/* ---- Between turns ---- */

static bool has_runnable(const Control *control) {
    for (guint i = 0; i < control->participants->len; i++)
        if (readiness_of(control->participants->pdata[i]) == RUNNABLE) return true;
    return false;
}

/* The threads of the boot run only when the program's leave them time, so that they seldom have to. */
static Thread *find_ready_outsider(const Control *control) {
    for (const GList *link = control->vm->scheduler.ready.head; link; link = link->next) {
        Thread *thread = link->data;
        if (!thread->participant && (thread->id >= control->first_thread || !has_runnable(control)))
            return thread;
    }
    return NULL;
}

/* It stands before a monitor that has been taken since, and has yet to find that out. */
static Thread *find_about_to_block(const Control *control) {
    for (const GList *link = control->vm->scheduler.ready.head; link; link = link->next)
        if (is_shut_out(link->data)) return link->data;
    return NULL;
}

static bool has_spinner(const Control *control) {
    for (guint i = 0; i < control->participants->len; i++)
        if (readiness_of(control->participants->pdata[i]) == SPINNING) return true;
    return false;
}

/* A loop may depend on something that is not watched, such as the free memory, so it gets some more rounds.
 */
static Thread *get_stuck(Control *control) {
    Thread *thread = find_about_to_block(control);
    if (thread)
        thread->participant->has_arrived = true;
    else if (has_spinner(control) &&
             (!control->strategy->may_go_on || ++control->vain_round_count < MOST_VAIN_ROUNDS))
        control->progress++;
    else
        vm_end(control->vm, END_DEADLOCK, 1);
    return thread;
}

Thread *control_next(Vm *vm) {
    Control *control = vm->scheduler.control;
    if (!control->is_decided) {
        Thread *outsider = find_ready_outsider(control);
        if (outsider) return outsider;
        /* When input comes must not matter, so all threads wait for it. */
        const Thread *last = control->current->thread;
        if (last && last->awaited.kind == AWAITS_INPUT) {
            os_idle(vm, WAIT_FOREVER);
            return last->awaited.kind == AWAITS_INPUT ? NULL : control->current->thread;
        }
        Participant *usual = find_usual(control);
        if (!usual) return get_stuck(control);
        decide(control, usual);
    }
    control->is_decided = false;
    return vm->has_ended ? NULL : control->current->thread;
}

/* ---- What the scheduler tells ---- */

static void add_participant(Control *control, Thread *thread) {
    Participant *participant = g_new0(Participant, 1);
    participant->thread = thread;
    participant->number = control->participants->len;
    participant->is_daemon = thread->is_daemon;
    thread->participant = participant;
    g_ptr_array_add(control->participants, participant);
}

void control_note_start(Thread *thread) {
    Scheduler *scheduler = &thread->vm->scheduler;
    if (!scheduler->is_controlled || (thread->is_system && thread->is_daemon)) return;
    add_participant(scheduler->control, thread);
    operations_note_start(scheduler->control->current, thread->participant);
    scheduler->slice_end = 0;
}

void control_note_wait(Thread *thread, int64_t nanoseconds) {
    Participant *participant = thread->participant;
    AwaitedKind kind = thread->awaited.kind;
    if (!participant || kind == AWAITS_INPUT) return;
    participant->waits_long = thread->timer && kind != AWAITS_TIME && nanoseconds >= LONG_TIMEOUT;
    thread->vm->scheduler.control->has_waited_long |= participant->waits_long;
    if (participant->has_arrived) {
        participant->has_arrived = false;
        return;
    }
    advance(participant, POINT_OF_PROGRAM);
    if (kind != AWAITS_MONITOR) operations_note_state(participant);
    if (!thread->timer)
        spin_forget(&participant->spin);
    else if (operations_are_atomic(participant))
        spin_pause(&participant->spin, thread->vm);
    else
        spin_arrive(&participant->spin, thread);
}

void control_note_finish(Thread *thread) {
    if (!thread->participant) return;
    advance(thread->participant, POINT_OF_PROGRAM);
    thread->participant->thread = NULL;
}

static void poll(Control *control, Thread *thread) {
    Strategy *strategy = control->strategy;
    control->next_poll_at = thread->vm->scheduler.instruction_count + POLL_INSTRUCTIONS;
    scheduler_look_around(thread);
    if (strategy->may_go_on && !strategy->may_go_on(strategy)) vm_halt(thread, END_STEP_LIMIT, 0);
}

void control_yield(Thread *thread) {
    poll(thread->vm->scheduler.control, thread);
    if (!thread->participant) {
        scheduler_pass_turn(thread);
        return;
    }
    control_end_turn_soon(thread->vm->scheduler.control);
    control_take_point(thread->participant, POINT_OF_PROGRAM);
}

/* A run that is shown has to switch before an instruction is announced, and not in the middle of it. So while
 * it has several threads, it comes here before each one. */
void control_attend(Thread *thread) {
    Scheduler *scheduler = &thread->vm->scheduler;
    Control *control = scheduler->control;
    Participant *participant = thread->participant;
    bool looks_ahead = !control->strategy->may_go_on && control->participants->len > 1;
    if (scheduler->instruction_count >= control->next_poll_at) {
        if (participant)
            poll(control, thread);
        else
            control_yield(thread);
    }
    if (participant && !participant->has_arrived) {
        if (scheduler->instruction_count - control->last_point_at >= LONGEST_TRANSITION) {
            control->busy_time += (int64_t)LONGEST_TRANSITION * NANOSECONDS_PER_INSTRUCTION;
            control_yield(thread);
            spin_forget(&participant->spin);
        }
        if (looks_ahead && thread->participant && operations_expect_point(participant)) {
            control_take_point(participant, POINT_OF_PROGRAM);
            participant->has_arrived = true;
        }
    }
    if (scheduler->is_controlled)
        scheduler->slice_end =
            looks_ahead ? 0 : MIN(control->next_poll_at, control->last_point_at + LONGEST_TRANSITION);
}

int64_t control_busy_time(const Control *control) {
    return control->busy_time;
}

int64_t control_idle_time(const Control *control) {
    return control->idle_time;
}

/* ---- Its life ---- */

static Strategy *follow_options(const Vm *vm) {
    MemoryModelId model;
    g_auto(Error) error = {0};
    GArray *decisions = schedule_parse(vm->options.schedule, &model, &error);
    if (!decisions) g_error("%s", error.message);
    return follower_new(decisions);
}

void control_start(Thread *main_thread, Strategy *strategy) {
    Vm *vm = main_thread->vm;
    Control *control = g_new(Control, 1);
    *control = (Control){.vm = vm,
                         .own_strategy = strategy ? NULL : follow_options(vm),
                         .participants = g_ptr_array_new_with_free_func(g_free),
                         .decisions = g_array_new(false, false, sizeof(Decision)),
                         .first_thread = vm->scheduler.by_id->len,
                         .method_kinds = g_byte_array_new()};
    control->strategy = strategy ? strategy : control->own_strategy;
    vm->scheduler.control = control;
    vm->scheduler.is_controlled = true;
    vm->scheduler.slice_end = 0;
    if (!strategy) control_watch_memory(vm);
    add_participant(control, main_thread);
    control->current = main_thread->participant;
    decide(control, control->current);
    control->is_decided = false;
}

void control_release(Vm *vm) {
    Control *control = vm->scheduler.control;
    if (!vm->scheduler.is_controlled) return;
    vm->scheduler.is_controlled = false;
    vm->os.idle_time = control->idle_time + control->busy_time - scheduler_busy_time(&vm->scheduler);
    for (guint i = 0; i < control->participants->len; i++) {
        Thread *thread = control_participant(control, i)->thread;
        if (thread) thread->participant = NULL;
    }
}

void control_free(Control *control) {
    if (!control) return;
    follower_free(control->own_strategy);
    g_ptr_array_unref(control->participants);
    g_array_unref(control->decisions);
    g_byte_array_unref(control->method_kinds);
    g_free(control);
}
