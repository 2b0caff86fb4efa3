/* HotSpot's Parallel collector, as in JDK 17. It has Serial's generations, but several workers share each
 * pause, and the generations adapt their sizes to what the pauses cost. This header is for its own folder
 * alone.
 *
 *   parallel.c  which collection to run, and where an object goes
 *   workers.c   who does what, and when
 *   scavenge.c  the young collection
 *   marking.c   the first phase of the full collection,
 *   compact.c   and its others
 *   policy.c    which sizes are wanted, and when to give up
 *   layout.c    which sizes can be had
 *   log.c       -Xlog:gc
 */
#pragma once

#include "vm/gc/parallel/workers.h"

/* ---- Where the spaces lie (layout.c) ---- */

/* Counted from the bottom of Eden. */
typedef struct {
    Space *space;
    int64_t start, end, used;
} Extent;

typedef struct {
    Extent eden, from, to;
    int64_t young_size; /* gaps between the three included */
    size_t old_size;
} Layout;

/* How large a survivor space may be in a young generation of that size. */
uint64_t parallel_survivor_size(const GenerationSizes *sizes, uint64_t young, uint64_t ratio);

void layout_init(Heap *heap, const HeapOptions *options);
Layout layout_of(Heap *heap);
void layout_swap_survivors(Layout *layout);
void layout_apply(const Layout *layout, Heap *heap);

/* It comes as near to these sizes as it can without moving an object. */
void layout_resize_young(Layout *layout, const GenerationSizes *sizes, int64_t eden, int64_t survivor);

/* Whether Old has so much room, once it has grown for it if need be. */
bool parallel_make_room_in_old(Heap *heap, size_t size);

/* ---- Adaptive sizing (policy.c) ---- */

/* Whether pauses have grown with a size: the sign of their covariance tells. */
typedef struct {
    double mean_size, mean_pause, covariance;
    uint32_t count;
} Trend;

/* Of one kind of collection. Times are in seconds. */
typedef struct {
    Average pause, interval, cost; /* the cost is a pause's share of the interval that it ends */
    Trend trend;
    double last_end;
    uint32_t halvings; /* of the supplement, by which its generation grows faster at first */
} Timing;

typedef struct {
    Timing young, full;
    Average survived, promoted, live_in_eden, live_in_old;
    size_t eden_size, survivor_size; /* as wanted */
    size_t promotion_size;           /* the room that is wanted in Old after a full collection */
    uint32_t tenuring_threshold;
    uint32_t overhead_count; /* see LimitsEvent */
} Policy;

void policy_init(Policy *policy, const Heap *heap, const HeapOptions *options);
void policy_add_limits(const Vm *vm, LimitsEvent *limits);

/* When all its work is done, but for the last step. */
void policy_note_pause(const Safepoint *safepoint);

/* After that. Each changes the layout that the collection is going to leave, and tells the viewer why. */
void policy_review_young(const Safepoint *safepoint, Layout *layout, bool has_overflowed);
void policy_review_full(const Safepoint *safepoint, Layout *layout);

/* ---- Collecting ---- */

/* A full collection counts what is alive in equal pieces of each space. */
typedef struct {
    size_t live;     /* the bytes of the marked objects that start in it */
    size_t overhang; /* and those from its start on of one that starts below it */
} SummaryRegion;

typedef struct {
    uint32_t shift; /* from an offset to an index */
    SummaryRegion *by_space[GENERATION_SPACES];
} SummaryTable;

typedef struct {
    GenerationSizes sizes;
    int64_t young_size; /* see Layout */
    size_t plab_sizes[PLAB_COUNT];
    Workers workers;
    Policy policy;
    uint32_t full_count, last_thorough; /* which of them has last left no dead space */
    uint32_t death_march; /* of the objects put in Old since a full collection has left Eden full, plus 1 */
} Parallel;

static inline Parallel *parallel_of(const Heap *heap) {
    return heap->collector_state;
}

/* As serial_collect_young, but after a failure the survivor spaces are not swapped. */
bool parallel_scavenge(const Safepoint *safepoint);

/* As mark_whole_heap. The table starts empty. */
uint64_t parallel_mark(Thread *thread, bool clears_all_soft, SummaryTable *table);

void parallel_compact(const Safepoint *safepoint);

/* ---- The log (log.c) ---- */

void parallel_log_warnings(Vm *vm);
void parallel_log_setup(Vm *vm);
void parallel_log_heap(Vm *vm, const HeapListing *listing);
void parallel_log_change(Vm *vm, const HeapUsage *before, const HeapUsage *after);
void parallel_log_sizing(Vm *vm, const SizingEvent *sizing, bool is_full);
