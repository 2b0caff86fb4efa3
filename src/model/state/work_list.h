/* The work list of the running pause: the objects that it has reached and has yet to scan. They are chained
 * through the objects themselves, from the end at which the collector takes them, so the list costs a
 * snapshot nothing. One that is scanned out of turn stays in the chain until those before it have gone. */
#pragma once

#include "model/state/heap.h"

enum { LATELY_REACHED = 8 };

typedef struct {
    WorkOrder order;
    ObjectId first, last;
    uint64_t count;
    ObjectId holder;                 /* through which the latest was reached */
    ObjectId lately[LATELY_REACHED]; /* the latest first */
} WorkList;

/* Before the step that marks or copies the object. */
void work_list_add(WorkList *list, ModelHeap *heap, const Event *step);

/* A `work_list` or a `scanned` event. */
void work_list_fold(WorkList *list, ModelHeap *heap, const Event *event);

/* Tracing has come to rest, so nothing is left on it. */
void work_list_drain(WorkList *list, ModelHeap *heap);

/* Adds its ModelObjects to `objects`, up to `most`. The object of the current step may be among them. */
void work_list_read(const WorkList *list, const ModelHeap *heap, GPtrArray *objects, size_t most);

/* The reference that a step of tracing follows. */
typedef struct {
    ObjectId holder; /* 0 for a root */
    ObjectId target; /* 0 if it follows none */
} Followed;

static inline Followed step_follows(const Event *step) {
    if (step->type == EVENT_GC_MARK) return (Followed){step->gc_mark.referrer, step->gc_mark.object};
    return step->type == EVENT_GC_MOVE ? (Followed){step->gc_move.referrer, step->gc_move.object}
                                       : (Followed){0};
}
