/* Takes turns among the green threads. A turn is measured in instructions, and its length is a function of
 * the seed and of when it starts, so the same seed gives the same schedule.
 *
 * Work that the VM does in C is counted as the instructions that would take as long.
 *
 * How long the JDK's housekeeping takes depends on paths and on the environment. So its instructions are not
 * counted: they use up no turn, and no time passes. */
#pragma once

#include "vm/threads/background.h"

#define WAIT_FOREVER INT64_MAX

enum { NANOSECONDS_PER_INSTRUCTION = 2 };

typedef struct {
    uint64_t instruction_count; /* of all threads so far, outside housekeeping */
    uint64_t slice_end;         /* the count at which the running thread's turn is over */
    uint64_t looked_around_at;  /* the count */
    Background background;
    struct {
        uint64_t left;       /* instructions, until it is time to look up */
        uint64_t started_at; /* the instruction count */
        uint32_t stretches;  /* how often it has looked up since */
    } housekeeping;
    GQueue threads; /* all that are alive, oldest first */
    GQueue ready;
    TurnEvent turn; /* the thread that has run last, and why it has stopped */
    uint64_t turn_count;
    GPtrArray *by_id;
    GSequence *timers; /* of Thread, soonest first */
    uint32_t non_daemon_count, peak_count;
    int64_t next_java_id;  /* the JDK counts Thread.threadId() up in here */
    GPtrArray *monitors;   /* see monitor.c */
    uint32_t free_monitor; /* the index of the first */
    Control *control;      /* see schedule/control.h; NULL without a schedule */
    bool is_controlled;    /* it decides, and the seed does not */
    uint64_t clock_read_count;
} Scheduler;

void scheduler_init(Scheduler *scheduler);
void scheduler_clear(Scheduler *scheduler);

/* How many instructions the interpreter may run before it has to call scheduler_attend. */
static inline uint64_t scheduler_allowance(const Scheduler *scheduler, bool is_housekeeping) {
    if (is_housekeeping) return scheduler->housekeeping.left;
    uint64_t end = MIN(scheduler->slice_end, scheduler->background.due);
    return end - MIN(scheduler->instruction_count, end);
}

/* The same, for code that cannot affect any other thread. While there is none to take over, it may run on
 * past the ends of its turns, and must then call scheduler_pass_slices. */
uint64_t scheduler_lone_allowance(const Thread *thread);

/* Begins the turns that have been run into, just as they would have been begun one by one. */
void scheduler_pass_slices(Vm *vm);

static inline void scheduler_charge(Scheduler *scheduler, bool is_housekeeping, uint64_t instructions) {
    if (is_housekeeping)
        scheduler->housekeeping.left -= MIN(instructions, scheduler->housekeeping.left);
    else
        scheduler->instruction_count += instructions;
}

/* What the VM does in C. The comments say what an amount of it counts. */
typedef enum {
    WORK_COPY,        /* bytes copied, filled or cleared */
    WORK_SCAN,        /* bytes summed, hashed or converted, or references checked */
    WORK_INFLATE,     /* bytes written */
    WORK_DEFLATE,     /* bytes read */
    WORK_WALK,        /* frames, members or threads visited */
    WORK_SYSTEM_CALL, /* bytes transferred, besides the cost of the call itself */
    WORK_PAUSE,       /* nanoseconds */
} Work;

/* Lets the time pass that the work takes, and uses up as much of the thread's turn. It never switches
 * threads: the interpreter does that before the next instruction. The amount must be the same whether or not
 * the run is traced or replayed. */
void scheduler_charge_work(Thread *thread, Work work, uint64_t amount);

/* The nanoseconds for which threads have run. */
int64_t scheduler_busy_time(const Scheduler *scheduler);

/* Runs the background thread, and ends the thread's turn, if those are due. */
void scheduler_attend(Thread *thread, bool is_housekeeping);

/* Runs threads until the VM has ended. */
void scheduler_run(Vm *vm);

void scheduler_add(Thread *thread);
G_GNUC_NORETURN void scheduler_finish(Thread *thread);

/* Ends the thread's turn. Like every wait, this lets other threads run, and so lets objects move. */
void scheduler_yield(Thread *thread, TurnReason reason);

/* For the controlled scheduler: the thread stays ready, and another may be chosen. */
void scheduler_pass_turn(Thread *thread);

/* Sees to input, signals and the viewer, as is otherwise done between two turns. */
void scheduler_look_around(Thread *thread);

/* Java code is about to read the time. */
void scheduler_note_clock_read(Thread *thread);

/* As scheduler_yield, in favour of a thread that is ready, or of THREAD_OF_CYCLE. False, and nothing happens,
 * if that one is not. */
bool scheduler_yield_to(Thread *thread, ThreadId id);

/* Whether one of the program's threads is ready, besides the one that runs. */
bool scheduler_has_choice(const Scheduler *scheduler);

/* Waits, in `queue` unless that is NULL, until woken or until the nanoseconds have passed. */
void scheduler_wait(Thread *thread, Awaited awaited, GQueue *queue, int64_t nanoseconds);

/* A waiting thread goes on waiting, but for something else and with no time limit. */
void scheduler_requeue(Thread *thread, Awaited awaited, GQueue *queue);

/* Makes a waiting thread ready. */
void scheduler_wake(Thread *thread);
void scheduler_wake_first(GQueue *queue);
void scheduler_wake_all(GQueue *queue);

/* Ends a sleep, a wait() or a park, and no other wait. */
void scheduler_interrupt(Thread *thread);
