/* What decides a run under control, and what it may look at. */
#pragma once

#include "vm/schedule/control.h"
#include "vm/schedule/schedule.h"
#include "vm/schedule/spin.h"

/* A thread under control. The JDK's own daemons are not. */
struct Participant {
    Thread *thread; /* NULL once it has ended */
    uint32_t number;
    ThreadPosition at;
    bool is_daemon;
    bool is_in_passing; /* that is the kind of its point */

    bool has_run;
    bool has_arrived;       /* at the point of its next operation, already */
    bool has_only_read;     /* in its latest transition */
    bool is_idling;         /* that is a round of its spinning, taken for want of anything else */
    bool waits_long;        /* see LONG_TIMEOUT */
    const Frame *call;      /* the atomic one that its last operation was part of */
    ObjectId newest_object; /* when its transition began */
    uint32_t operation_count;

    Spin spin;
    uint64_t idle_since; /* the control's `progress` */
    uint32_t idle_count; /* of its transitions since */
};

/* Two transitions *conflict* if they touch one place, and either changes it. Otherwise their order makes no
 * difference. */
typedef enum {
    TOUCH_READ,
    TOUCH_AWAIT,   /* goes on only after the last write, which is a release */
    TOUCH_ACQUIRE, /* the same, and shuts the others out until it releases */
    TOUCH_WRITE,
} TouchKind;

typedef struct {
    uint64_t place;
    TouchKind kind;
} Touch;

struct Control {
    Vm *vm;
    Strategy *strategy;
    GPtrArray *participants; /* by number */
    Participant *current;    /* it has made the latest transition */
    uint64_t transition_count;
    GArray *decisions;   /* of Decision: the schedule so far */
    bool is_last_resort; /* the usual thread is enabled only because no other is */
    bool is_exiting;     /* the latest transition ends the VM, and with it the other threads */
    bool has_read_clock, has_waited_long;

    bool is_decided; /* `current` is the one to run next */
    uint32_t turn_length, passed_over_count, vain_round_count, usual_choice_count, clock_read_count;
    uint64_t progress; /* counts the transitions that are no idling */
    uint64_t last_point_at, next_poll_at;
    int64_t busy_time, idle_time;
    ThreadId first_thread; /* those before it are from the boot */
    Strategy *own_strategy;
    GByteArray *method_kinds; /* by id: see operations.c */
    uint32_t interrupted_offset;
};

struct Strategy {
    /* One that is enabled. `usual` is. NULL ends the run. */
    Participant *(*pick)(Strategy *strategy, Control *control, Participant *usual);
    uint32_t (*choose)(Strategy *strategy, Control *control, uint32_t count);

    void (*touch)(Strategy *strategy, Touch touch); /* may be NULL */

    /* The rest are for a search. They are NULL in a run that is shown, which goes on even if it spins for
     * ever. */
    void (*note_uncaught)(Strategy *strategy, Thread *thread, Ref exception);
    bool (*may_go_on)(Strategy *strategy); /* asked every millisecond or so */
    void (*print)(Strategy *strategy, Stream stream, Bytes bytes);
    Bytes (*take_input)(Strategy *strategy, size_t most); /* gives all that was left */
};

static inline Participant *control_participant(const Control *control, uint32_t number) {
    return number < control->participants->len ? control->participants->pdata[number] : NULL;
}

/* Whether it may make the next transition, even if it is not the usual one. */
bool participant_is_enabled(const Participant *participant);

/* The monitor that it is shut out of, as a Touch has it; or 0. */
uint64_t participant_awaited_lock(const Participant *participant);

/* ---- Following a schedule (follower.c) ---- */

/* It takes over the decisions. Free it with follower_free. */
Strategy *follower_new(GArray *decisions);
void follower_free(Strategy *strategy);

/* ---- Between control.c and operations.c ---- */

typedef enum {
    POINT_OF_PROGRAM,
    POINT_OF_LIBRARY,
    POINT_IN_PASSING, /* a plain access of the library's, which seldom matters */
} PointKind;

/* The thread comes to a point, and returns when it is to go on. */
void control_take_point(Participant *participant, PointKind kind);
void control_end_turn_soon(Control *control);

/* Whether the instruction that a frame of the program's stands before is sure to begin with a point. If it
 * enters a monitor, the thread gets it as its `contested`. */
bool operations_expect_point(Participant *participant);

/* Whether it is in a call that counts as one operation. */
bool operations_are_atomic(Participant *participant);

void operations_note_start(Participant *starter, const Participant *started);
void operations_note_first(Participant *participant);
void operations_note_state(Participant *participant);
