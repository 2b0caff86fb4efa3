/* HotSpot's G1, as in JDK 17 with one worker. This header is for its own folder alone.
 *
 * The heap is cut into equal regions, each of which is free, Eden, Survivor, Old or part of a humongous
 * object. A pause evacuates a *collection set* of regions: all the young ones, and in a mixed pause the old
 * ones that hold the most garbage. Which those are is found out by marking, while the program runs. So that a
 * region can be evacuated without reading all of Old, it has a *remembered set* of the cards that may refer
 * to it.
 *
 *   g1.c          where an object goes, and which pause to run
 *   regions.c     their size, and taking and freeing them
 *   policy.c      predictions: how large Eden may be, when to mark, which old regions to take
 *   evacuation.c  the young and the mixed pause
 *   destination.c where their copies go
 *   marking.c     marking, and its barriers
 *   cycle.c       the concurrent cycle around that, with Remark and Cleanup
 *   lost.c        what marking loses without its barrier
 *   full.c        the full collection */
#pragma once

#include "vm/gc/shared.h"

enum { SPACE_EDEN, SPACE_SURVIVOR, SPACE_OLD };

/* See gc_charge. */
enum {
    COST_OF_REMEMBERING = 20,     /* to put a card into a remembered set, or to take it out */
    COST_OF_CONCURRENT_MARK = 48, /* of an object, like the next */
    COST_OF_REBUILD = 16,
};

/* What G1 notes of a region, besides what the viewer sees. */
typedef struct {
    uint32_t last_card; /* plus 1: the one that it has remembered last */
    /* During an evacuation: */
    size_t survived_bytes;
    bool is_reached; /* its humongous object is, or may be */
    bool has_failed; /* some object could not leave it */
} RegionNotes;

/* Recent samples count most. */
typedef struct {
    double mean, variance;
    uint32_t count;
} Series;

typedef enum { YOUNG_ONLY, BEFORE_MIXED, MIXED } G1Phase;

typedef struct {
    G1Phase phase;
    bool wants_cycle;
    uint32_t young_target; /* in regions, with the survivors */
    uint32_t most_survivors, tenuring_threshold;
    size_t desired_survivor_size;
    size_t bytes_by_age[MAX_AGE + 1]; /* of the last pause's survivors */

    GPtrArray *candidates;      /* of HeapRegion, the best last */
    uint32_t least_old_regions; /* that a mixed pause takes */

    /* Of Series: the share of a region that survives, from the one that was filled last on. */
    GArray *eden_survival, *survivor_survival;
    Series nanoseconds_per_byte; /* that is copied */

    /* What the next pause will copy out of these. As in HotSpot, Cleanup does not bring it up to date. */
    double bytes_from_survivors, bytes_from_old;

    /* For the marking threshold. Times are in nanoseconds of uptime. */
    Series marking_time, old_growth_rate;
    int64_t last_pause_end, marking_start;
    size_t old_growth;           /* since the last pause */
    uint32_t unrestrained_young; /* the target, if the heap had room for it */

    /* The recent pauses that have taken too large a share of the time, which makes the heap grow. */
    uint32_t long_pauses, pauses_since_long;
    double long_pause_shares;
} Policy;

typedef struct Marking Marking;

typedef struct {
    Heap *heap;
    const HeapOptions *options;
    size_t region_size;
    RegionNotes *notes;                                        /* by index */
    uint32_t counts[REGION_KIND_COUNT];                        /* of the regions */
    uint32_t counts_before[REGION_KIND_COUNT], survivor_limit; /* of the latest pause, for the log */
    HeapRegion *committed_end;

    GPtrArray *eden, *survivors; /* of HeapRegion, in the order in which they were taken */
    HeapRegion *current_eden;
    HeapRegion *retained_eden; /* an earlier one that still has room */
    HeapRegion *retained_old;  /* the next pause goes on filling it */

    Average buffer_sizes[2]; /* for survivors, and for Old: see destination.h */

    Policy policy;
    Marking *marking;      /* NULL between cycles */
    uint64_t aborted_at;   /* the instruction count at which a full collection last ended a cycle */
    int64_t cycle_start;   /* the uptime */
    GQueue awaiting_cycle; /* threads in System.gc() */
} G1;

static inline G1 *g1_of(const Heap *heap) {
    return heap->collector_state;
}

/* ---- Regions (regions.c) ---- */

/* NOLINTBEGIN(bugprone-macro-parentheses): `region` is declared */
#define FOR_EACH_REGION(g1, region) \
    for (HeapRegion *region = (g1)->heap->regions.list; region < (g1)->committed_end; region++)
/* NOLINTEND(bugprone-macro-parentheses) */

bool g1_check_options(const HeapOptions *options, Error *error);
size_t g1_choose_region_size(const HeapOptions *options);
void g1_lay_out_regions(G1 *g1);

static inline RegionNotes *g1_notes(const G1 *g1, const HeapRegion *region) {
    return &g1->notes[regions_index(&g1->heap->regions, region)];
}

static inline uint32_t g1_committed(const G1 *g1) {
    return g1->heap->regions.count - g1->counts[REGION_UNCOMMITTED];
}

static inline uint32_t g1_old_regions(const G1 *g1) {
    return g1->counts[REGION_OLD] + g1->counts[REGION_HUMONGOUS] + g1->counts[REGION_CONTINUED];
}

static inline uint32_t g1_regions_for(const G1 *g1, uint64_t bytes) {
    return (uint32_t)MIN(align_up(bytes, g1->region_size) / g1->region_size, UINT32_MAX);
}

static inline void g1_note_change(G1 *g1, HeapRegion *region) {
    regions_note_change(&g1->heap->regions, region);
}

/* So many more bytes of it have been taken. */
static inline void g1_note_use(G1 *g1, HeapRegion *region, size_t size) {
    g1->heap->spaces[region->space.id].top += size;
    g1_note_change(g1, region);
}

/* The objects in it stay. */
void g1_set_kind(G1 *g1, HeapRegion *region, RegionKind kind);

/* These give NULL if there is no room. Only the first never lets the heap grow. */
HeapRegion *g1_take_region(G1 *g1, RegionKind kind);
HeapRegion *g1_take_region_or_grow(G1 *g1, RegionKind kind);
uint8_t *g1_take_humongous(G1 *g1, size_t size);

/* What is left of it is lost, and counts as used. */
void g1_fill_region(Vm *vm, HeapRegion *region);

/* With all that is still in it; and the first region of a humongous object with the others. */
void g1_free_region(Vm *vm, HeapRegion *region);

/* Frees what is not alive below `end`, and leaves fillers in its place. */
void g1_scrub(Vm *vm, const Space *part, uint8_t *end, bool (*is_alive)(const Vm *vm, Ref object));

void g1_grow(G1 *g1, uint32_t count);
void g1_shrink(G1 *g1, uint32_t count);

/* Brings the heap's spaces up to date, which are sums of the regions. */
void g1_sum_spaces(G1 *g1);

/* Starts a remembered set, or forgets it. */
void g1_keep_remembered_set(G1 *g1, HeapRegion *region, bool is_kept);

/* The reference at `place` in `holder`, which is not young, leads into `region`, which keeps a set. */
void g1_remember(Vm *vm, HeapRegion *region, const Object *holder, const Ref *place);

/* Nothing refers out of it, so it can be freed at any pause at which nothing refers to it. */
bool g1_holds_array_of_numbers(const Vm *vm, const HeapRegion *humongous);

void g1_take_region_step(Thread *thread, const HeapRegion *region, RegionFate fate);

/* ---- Policy (policy.c) ---- */

typedef struct {
    uint32_t least, most;
    bool is_fixed;
} YoungBounds;

/* In regions, for a heap of so many. */
YoungBounds g1_young_bounds(const HeapOptions *options, size_t region_size, uint32_t committed);

void g1_policy_init(G1 *g1);
void g1_policy_clear(Policy *policy);

/* Sets the size of Eden, and the tenuring threshold, for the next pause. */
void g1_plan_next_pause(G1 *g1);

size_t g1_marking_threshold(const G1 *g1);

/* Whether Old, with so many bytes more, calls for a concurrent cycle. */
bool g1_needs_cycle(const G1 *g1, size_t more);

/* Whether the next pause's survivors would probably find no room, once so many more regions are taken. */
bool g1_needs_preventive_pause(const G1 *g1, uint32_t count);

bool g1_is_worth_evacuating(const G1 *g1, size_t live_bytes);
uint32_t g1_most_old_regions(const G1 *g1);

/* How many of the candidates a mixed pause takes. */
uint32_t g1_count_old_regions(const G1 *g1);

/* At Cleanup: ranks the regions whose remembered sets have been rebuilt. */
void g1_choose_candidates(Thread *thread);
void g1_drop_candidates(G1 *g1);

/* After a full collection. */
void g1_policy_reset(G1 *g1);

/* Before the collection set is freed. */
void g1_learn_survival(G1 *g1, size_t copied_bytes, int64_t copy_time);

/* At the end of each evacuation: goes on to the next phase, and may let the heap grow. */
void g1_review_pause(const Safepoint *safepoint);

/* After marking or compacting: aims at a share of free regions between MinHeapFreeRatio and MaxHeapFreeRatio.
 */
void g1_resize(G1 *g1);

/* ---- Pauses (g1.c, evacuation.c, full.c) ---- */

void g1_begin_pause(Safepoint *safepoint, Collection collection);

/* `kind` is one of the four young ones. */
void g1_evacuate(Safepoint *safepoint, CollectionKind kind);

/* The last resort clears every soft reference and leaves no dead space. */
void g1_collect_full(Safepoint *safepoint, FullReason reason);

/* A full collection follows if an allocation has no region to go to. */
void g1_end_pause(Safepoint *safepoint);

/* ---- The concurrent cycle (cycle.c) ---- */

/* The Concurrent Start pause calls these: before it evacuates; after that, unless the cycle is undone; and at
 * its end. */
void g1_cycle_prepare(Vm *vm);
void g1_cycle_mark_roots(Thread *thread);
void g1_cycle_launch(Thread *thread);

/* No object may move while the root regions are being scanned. */
void g1_cycle_await_root_regions(Thread *thread);

/* Gives up whatever there is of a cycle. */
void g1_cycle_abort(Vm *vm);

/* ---- Marking (marking.c, lost.c) ---- */

/* See the Collector's members of these names. */
bool g1_is_marked(const Vm *vm, Ref object);
void g1_describe_cycle(Vm *vm);

void g1_marking_free(Marking *marking);

/* ---- The log (log.c) ---- */

void g1_log_setup(Vm *vm);
void g1_log_warnings(Vm *vm);
void g1_log_workers(Vm *vm, const char *task);
void g1_log_change(Vm *vm, const HeapUsage *before, const HeapUsage *after);
void g1_log_heap(Vm *vm, const HeapListing *listing);

/* A line for a part of an evacuation, which has taken so long. */
void g1_log_evacuation_part(Vm *vm, const char *title, int64_t time);
void g1_log_evacuation_end(Vm *vm, int64_t last_time, bool has_failed);

/* After a Concurrent Start pause, whose cycle may have been undone. */
void g1_log_cycle_start(Vm *vm);

/* A line for a part of the concurrent cycle: at its end with its duration, and at its start with -1. */
void g1_log_concurrent(Vm *vm, const char *tags, const char *title, int64_t duration);
