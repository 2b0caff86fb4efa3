/* Which thread has run when, and what the others did meanwhile. Only the latest time slices are kept, so its
 * memory is bounded. It keeps up while the VM runs untraced. */
#pragma once

#include "model/threads.h"

enum { SCHEDULE_SLICE_LIMIT = 128 };

/* What a thread does while it does not run. */
typedef enum { ACTIVITY_READY, ACTIVITY_BLOCKED, ACTIVITY_WAITING, ACTIVITY_ENDED } Activity;

typedef struct {
    uint64_t step;
    Activity activity;
} ActivityChange;

typedef struct {
    ThreadId thread;
    char *name;      /* NULL until it has had a turn */
    GArray *changes; /* of ActivityChange, in order */
} Lane;

/* A turn in which a thread has taken steps. */
typedef struct {
    ThreadId thread;
    uint64_t start, end; /* the last slice has no end yet, and no reason */
    TurnReason reason;   /* why it has ended */
} Slice;

typedef struct {
    GArray *slices;       /* the latest ones, in order; the last is the running one, and may be empty */
    uint64_t slice_count; /* of all so far */
    uint64_t turn_count;
    GHashTable *lanes; /* Lane by ThreadId, for the threads that are alive or have one of the slices */
    bool is_system_running;
    bool has_company; /* the program has started a thread */

    /* The last of the program's threads to have stopped, at `end`. It may have taken no step. */
    Slice handover;
} Schedule;

void schedule_init(Schedule *schedule);
void schedule_clear(Schedule *schedule);
void schedule_fold_turn(Schedule *schedule, const TurnEvent *turn, const char *name);
void schedule_fold_wait(Schedule *schedule, const WaitEvent *wait);

/* A lane is made the first time that it is asked for, with its thread ready from `step` on. */
Lane *schedule_lane_for(Schedule *schedule, ThreadId thread, uint64_t step);

Activity activity_of(AwaitedKind kind);

static inline Slice *schedule_slice(const Schedule *schedule, size_t index) {
    return &g_array_index(schedule->slices, Slice, index);
}

static inline Lane *schedule_lane(const Schedule *schedule, ThreadId thread) {
    return g_hash_table_lookup(schedule->lanes, GUINT_TO_POINTER(thread));
}

static inline ActivityChange *lane_change(const Lane *lane, size_t index) {
    return &g_array_index(lane->changes, ActivityChange, index);
}
