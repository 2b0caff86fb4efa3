/* The events of a collector whose pauses are shared among workers, and whose generations adapt their sizes.
 * All three come in a pause. Times are nanoseconds of the virtual clock. */
#pragma once

#include "events/heap_events.h"

enum { MOST_WORKERS = 64 };

/* A promotion-local allocation buffer: the piece of To or of Old into which one worker copies. */
typedef struct {
    uint64_t offset, used;
    uint64_t size; /* 0 while it has none */
} Plab;

enum { PLAB_OF_TO, PLAB_OF_OLD, PLAB_COUNT };

/* Comes before a step, for each worker that has changed. The last to be told of is the one that takes it. */
typedef struct {
    uint32_t index;
    uint64_t busy_time;  /* in this pause */
    uint64_t task_count; /* on its stack */
    uint64_t steal_count;
    bool has_stolen; /* the task at hand, */
    uint32_t victim; /* from this worker */
    Plab plabs[PLAB_COUNT];
} WorkerEvent;

/* Before the phase ADDRESSES: the bottom of Old in which nothing is going to move. */
typedef struct {
    uint64_t size;
    uint64_t dead_bytes; /* the garbage that stays in it */
    uint64_t region_size;
} DensePrefixEvent;

/* The first of its goals that the collector has missed, or else the last. */
typedef enum { SIZING_NONE, SIZING_PAUSE, SIZING_THROUGHPUT, SIZING_FOOTPRINT } SizingGoal;

typedef enum {
    THRESHOLD_KEPT,
    THRESHOLD_LOWERED_FOR_ROOM, /* the survivors do not fit */
    THRESHOLD_LOWERED_FOR_COST, /* young collections cost more than full ones */
    THRESHOLD_RAISED_FOR_COST,
} ThresholdChange;

/* Before `gc_finish`: the sizes that this step is going to set, and why. */
typedef struct {
    SizingGoal goal;
    uint64_t eden_size, to_size, old_size;
    uint32_t tenuring_threshold;
    ThresholdChange threshold_change;
    uint32_t time_share; /* see LimitsEvent, also for the next */
    uint32_t overhead_count;
    uint64_t usual_pause;
    uint64_t wanted_eden_size;
} SizingEvent;

/* ---- Their fields: see event_parts.h ---- */

/* clang-format off */
#define PLAB_FIELDS(F, space) F(plabs[space].offset, MOST_BYTES) F(plabs[space].used, MOST_BYTES) F(plabs[space].size, MOST_BYTES)
#define FIELDS_OF_WORKER(F) \
    F(index, MOST_WORKERS - 1) F(busy_time, INT64_MAX) F(task_count, MOST_BYTES) F(steal_count, MOST_STEPS) \
    F(has_stolen, true) F(victim, MOST_WORKERS - 1) PLAB_FIELDS(F, PLAB_OF_TO) PLAB_FIELDS(F, PLAB_OF_OLD)
#define FIELDS_OF_DENSE_PREFIX(F) F(size, MOST_BYTES) F(dead_bytes, MOST_BYTES) F(region_size, MOST_BYTES)
#define FIELDS_OF_SIZING(F) \
    F(goal, SIZING_FOOTPRINT) F(eden_size, MOST_BYTES) F(to_size, MOST_BYTES) F(old_size, MOST_BYTES) \
    F(tenuring_threshold, MAX_AGE + 1) F(threshold_change, THRESHOLD_RAISED_FOR_COST) \
    F(time_share, WHOLE_SHARE) F(overhead_count, OVERHEAD_LIMIT) F(usual_pause, INT64_MAX) \
    F(wanted_eden_size, MOST_BYTES)
/* clang-format on */
