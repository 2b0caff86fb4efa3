/* The pause in progress, from its gc_begin step to the end of its last. Marking, forwarding and
 * adjusting change nothing that another event tells of, so their steps set the objects' flags here. */
#pragma once

#include "model/state/work_list.h"

typedef struct {
    bool is_active;
    Collection collection;
    uint64_t first_step;
    HeapUsage before;
    bool has_phase; /* it has none at its first step */
    GcPhase phase;
    uint32_t phases_begun; /* a bit for each GcPhase */
    uint64_t phase_steps;  /* since the phase's own step; 0 again at the collection's last */
    uint64_t like_steps;   /* how many steps in a row before this one did the same, for the same reason */
    bool has_traced;       /* it has found all that is alive, so it knows the rest to be garbage */
    WorkList work;

    /* What has been done so far. The counts are of the program's objects, and the bytes of all. */
    uint64_t marked_count, marked_bytes;
    uint64_t forwarded_count, adjusted_count;
    uint64_t moved_count, moved_bytes;
    uint64_t freed_bytes, stranded_bytes;
    uint64_t swept_count, swept_to; /* the second is the offset that the sweep has come to */
} ModelCollection;

/* Whether it is a pause that finds out by itself what is alive. Those of a concurrent cycle go by its marks.
 */
static inline bool collection_traces(const Collection *collection) {
    return collection->phases &
           (collection->kind == COLLECTION_FULL ? PHASE_BIT(MARK) | PHASE_BIT(COPIES) : PHASE_BIT(COPIES));
}

/* `done` is the step that has just run, and `next` the one that the model now stands before. */
void collecting_fold_step(ModelCollection *collecting, ModelHeap *heap, const Event *done, const Event *next);

/* Before the heap has been told of them. */
void collecting_count_freed(ModelCollection *collecting, const ModelHeap *heap, const Event *freed);
void collecting_count_moved(ModelCollection *collecting, const ModelHeap *heap, const MovedEvent *moved);

void collecting_end(ModelCollection *collecting, ModelHeap *heap);
