/* The workers of the running pause, with the latest steps of each, and what the pause has decided.
 *
 * Steps that were taken at about the same time have the same `column`: a new one begins when a worker takes
 * its second step in it. */
#pragma once

#include "events/events.h"

enum { REMEMBERED_ACTS = 24 };

/* A step that one worker has taken. */
typedef struct {
    uint64_t step, column;
    EventType type;
    uint32_t subject; /* an ObjectId, or the first card */
    SpaceId to;       /* of a `gc_move` */
    bool is_stolen;   /* it is the first of a task that comes from */
    uint32_t victim;
} Act;

typedef struct {
    WorkerEvent state;
    uint64_t act_count;
    uint64_t steals_shown; /* its `steal_count` at the latest act */
    Act acts[REMEMBERED_ACTS];
} ModelWorker;

typedef struct {
    uint32_t acting; /* the one whose step it is */
    uint64_t column; /* no act comes into an earlier one */
    uint64_t end_column;
    DensePrefixEvent dense_prefix;
    bool has_sizing;
    SizingEvent sizing;
} SharedPause;

typedef struct {
    GArray *list; /* of ModelWorker; empty if the collector has none */
    SharedPause pause;
} ModelWorkers;

static inline ModelWorker *model_worker(const ModelWorkers *workers, uint32_t index) {
    return &g_array_index(workers->list, ModelWorker, index);
}

/* 0 for its latest. NULL if that is not remembered. */
static inline const Act *worker_act(const ModelWorker *worker, uint64_t age) {
    return age < MIN(worker->act_count, REMEMBERED_ACTS)
               ? &worker->acts[(worker->act_count - 1 - age) % REMEMBERED_ACTS]
               : NULL;
}

/* Whether one worker takes such a step. The others are the whole collector's. */
static inline bool event_is_act(EventType type) {
    return type == EVENT_GC_CARDS || type == EVENT_GC_MARK || type == EVENT_GC_MOVE ||
           type == EVENT_GC_SUMMARISED;
}

/* The events of worker_events.h. */
void workers_fold(ModelWorkers *workers, const Event *event);

/* Any step of a pause. */
void workers_fold_step(ModelWorkers *workers, const Event *step, bool is_compacting);
