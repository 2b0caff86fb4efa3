/* The events of a collection: its pauses, its steps and its concurrent cycle. */
#pragma once

#include "events/worker_events.h"

typedef enum {
    COLLECTION_YOUNG,
    COLLECTION_FULL,
    /* The pauses of a heap of regions. These four evacuate the young ones, and the last some old ones too: */
    COLLECTION_NORMAL,
    COLLECTION_CONCURRENT_START,
    COLLECTION_PREPARE_MIXED,
    COLLECTION_MIXED,
    /* and these two belong to a concurrent cycle. */
    COLLECTION_REMARK,
    COLLECTION_CLEANUP,
    COLLECTION_KIND_COUNT
} CollectionKind;

/* HotSpot's log calls it "Young". */
static inline bool kind_is_young(CollectionKind kind) {
    return kind != COLLECTION_FULL && kind < COLLECTION_REMARK;
}

/* It neither moves, marks nor frees an object in Old, unless that is humongous. */
static inline bool kind_spares_old(CollectionKind kind) {
    return kind == COLLECTION_YOUNG || kind == COLLECTION_NORMAL || kind == COLLECTION_PREPARE_MIXED;
}

typedef enum {
    CAUSE_ALLOCATION_FAILURE,
    CAUSE_SYSTEM_GC,
    CAUSE_STRESS,
    CAUSE_METASPACE,
    CAUSE_METASPACE_LAST_RESORT,
    CAUSE_EVACUATION, /* Eden has all the regions that it may have */
    CAUSE_HUMONGOUS,
    CAUSE_PREVENTIVE, /* any later, the survivors would probably not fit into the free regions */
    CAUSE_COMPACTION, /* an evacuation has not made room */
    CAUSE_NONE,       /* of a concurrent cycle's pause */
    CAUSE_ERGONOMICS, /* a young collection has failed, or was not even tried */
    CAUSE_HEAP_DUMP,
    CAUSE_COUNT
} CollectionCause;

/* Why a collection is a full one. */
typedef enum {
    FULL_AS_ASKED,      /* its cause always gives a full one */
    FULL_PRETENURED,    /* the object has to go to Old, which has no room for it */
    FULL_TIGHT,         /* the last full collection left so much that a young one is of no use */
    FULL_YOUNG_SKIPPED, /* these five follow a young collection at once */
    FULL_YOUNG_FAILED,
    FULL_STILL_NO_ROOM, /* in Eden */
    FULL_OLD_NEARLY_FULL,
    FULL_OLD_GREW,
    FULL_LAST_RESORT, /* before OutOfMemoryError: it clears all soft references and leaves no dead space */
    FULL_NEAR_OVERHEAD_LIMIT, /* likewise, before the one that says "GC overhead limit exceeded" */
} FullReason;

/* A pause goes through some of these, in this order. Any may have REFERENCES, which is left out if the
 * program has no Reference whose referent is in doubt. */
typedef enum {
    GC_PHASE_ROOTS,  /* what stacks, static fields and the JDK's own objects refer to is copied */
    GC_PHASE_CARDS,  /* and what Old's dirty cards refer to */
    GC_PHASE_COPIES, /* and what the copies refer to, until there are no new ones */
    GC_PHASE_MARK,
    GC_PHASE_REFERENCES, /* unreached referents are cleared, or kept for their finalizer */
    GC_PHASE_ADDRESSES,
    GC_PHASE_ADJUST,
    GC_PHASE_MOVE, /* the dead are freed during this step itself */
    GC_PHASE_SWEEP,
    GC_PHASE_COUNT
} GcPhase;

#define PHASE_BIT(name) (1U << GC_PHASE_##name)

/* One pause. */
typedef struct {
    uint32_t number; /* of the pauses before it */
    uint32_t id;     /* the n of GC(n): that of its cycle, if it belongs to one */
    CollectionKind kind;
    CollectionCause cause;
    FullReason reason;
    bool is_skipped;          /* a young one that will move nothing, because the promotion guarantee fails: */
    uint64_t old_available;   /* this is less than all that is young, */
    uint64_t usual_promotion; /* and less than this padded average; or else To is not empty */
    uint64_t requested;       /* the size of the allocation that failed, in the heap or in metaspace */
    uint32_t phases;          /* a PHASE_BIT for each that it plans, apart from REFERENCES */
    uint32_t worker_count;    /* 0 if the collector has no workers */
} Collection;

static inline bool collection_clears_all_soft(const Collection *collection) {
    return collection->reason >= FULL_LAST_RESORT;
}

/* It slides objects over the garbage. Any other copies them, and leaves forwarding pointers behind. */
static inline bool collection_compacts(const Collection *collection) {
    return collection->phases & PHASE_BIT(MOVE);
}

/* As HotSpot's log spells them: "Young", "Allocation Failure". */
const char *collection_kind_name(CollectionKind kind);
const char *collection_cause_name(CollectionCause cause);

/* Both together: "Young (Allocation Failure)", "Remark". Free it with g_free. */
char *collection_title(const Collection *collection);

/* What a cycle is doing, in this order. */
typedef enum {
    CYCLE_START,        /* in the pause that starts it, what the roots refer to is marked */
    CYCLE_ROOT_REGIONS, /* and then what the survivors of that pause refer to */
    CYCLE_MARK,
    CYCLE_REMARK,
    CYCLE_REBUILD, /* of the remembered sets of the old regions that are worth evacuating */
    CYCLE_CLEANUP,
} CyclePhase;

typedef enum {
    CYCLE_BLACK,  /* marked, and its references have been followed */
    CYCLE_GREY,   /* marked, and they have not */
    CYCLE_QUEUED, /* not marked, but a barrier has put it into the SATB queue */
} CycleColour;

/* A collection that marks while the program runs, from its start until it `is_running` no more. Its
 * `gc_phase` and `gc_mark` steps lie between the program's, and other collections may come meanwhile. Tail:
 * the ObjectIds that have just got this colour, which they keep until they get another or the cycle ends. */
typedef struct {
    uint32_t id;
    bool is_running;
    CyclePhase phase;
    CycleColour colour;
    bool lacks_barrier;    /* a lesson has turned it off */
    ObjectId lost, holder; /* see END_OBJECT_LOST; the holder is 0 for a root */
} CycleEvent;

/* Stands for the cycle's own thread where the viewer chooses one. Its steps bear the id of the program's
 * thread that it runs beside. */
#define THREAD_OF_CYCLE UINT32_MAX

/* The world stops. */
typedef struct {
    Step step;
    Collection collection;
} GcBeginEvent;

typedef struct {
    Step step;
    GcPhase phase;
    uint64_t folded_bytes; /* at ADDRESSES: what has been marked without a step of its own */
} GcPhaseEvent;

/* A run of Old's dirty cards is cleaned and scanned. One that covers only runtime objects takes no step. */
typedef struct {
    Step step;
    uint32_t first, count;
} GcCardsEvent;

/* These four are about one of the program's objects. Runtime objects take no steps. */
typedef struct {
    Step step;
    ObjectId object;
    ObjectId referrer; /* the object through which it was reached, if it is copied; 0 for a root */
    SpaceId to;
    uint64_t offset;
    uint32_t new_age;
    Placement reason;
} GcMoveEvent;

typedef struct {
    Step step;
    ObjectId object;
    ObjectId referrer; /* 0 for a root */
} GcMarkEvent;

/* It is given its new address. One that will stay where it is takes no step. */
typedef struct {
    Step step;
    ObjectId object;
    SpaceId to;
    uint64_t offset;
} GcForwardEvent;

/* Some of its references are to objects that will move, and are rewritten. */
typedef struct {
    Step step;
    ObjectId object; /* 0 for the roots */
    uint32_t count;
} GcAdjustEvent;

/* A run of unmarked objects in the whole space goes to the free list, and the marked ones below it have lost
 * their marks. A run of runtime objects takes no step. */
typedef struct {
    Step step;
    uint64_t offset, size;
    uint32_t count; /* of the program's objects in it */
} GcSweepEvent;

/* With no pause, an object is freed because its reference count is 0. A `gc_reference` step may come first.
 */
typedef struct {
    Step step;
    ObjectId object;
    ObjectId referrer; /* the object that has taken the last reference with it, or 0 */
} GcReleaseEvent;

typedef enum { STRENGTH_STRONG, STRENGTH_SOFT, STRENGTH_WEAK, STRENGTH_FINAL, STRENGTH_PHANTOM } Strength;

/* A Reference whose referent was not reached is cleared, and queued if it has a queue. A final one keeps its
 * referent instead.
 */
typedef struct {
    Step step;
    ObjectId reference, referent;
    Strength strength;
} GcReferenceEvent;

typedef enum {
    REGION_IS_CHOSEN,    /* an old one joins the collection set */
    REGION_IS_MERGED,    /* the cards of its remembered set are made dirty, so as to be scanned */
    REGION_IS_RECLAIMED, /* a humongous object that nothing refers to is freed eagerly */
    REGION_IS_EMPTY,     /* marking has found nothing alive in it, so it is freed */
    REGION_IS_CANDIDATE, /* for mixed collections */
    REGION_IS_PRUNED,    /* it is no candidate after all, as it would give back too little */
} RegionFate;

/* The collector decides about one region. */
typedef struct {
    Step step;
    uint32_t region;
    RegionFate fate;
} GcRegionEvent;

/* An unreachable loader is unloaded, with all its classes. */
typedef struct {
    Step step;
    LoaderId loader;
} GcUnloadEvent;

/* In place of any of the five steps above that would be about a summarised object. */
typedef struct {
    Step step;
    ObjectId object;
} GcSummarisedEvent;

/* The last step of a collection. A young one frees Eden and From during it, unless the promotion has failed,
 * and swaps the survivors. One that is skipped has only its first step. */
typedef struct {
    Step step;
    uint64_t folded_bytes; /* what has been stranded without a step of its own */
    uint64_t summarised_moved_bytes, summarised_freed_bytes; /* for which there has been no event */
} GcFinishEvent;

typedef struct {
    uint64_t used, capacity;
} Usage;

/* As in HotSpot, To does not count. */
typedef struct {
    Usage by_role[ROLE_RUNTIME];
} HeapUsage;

static inline void usage_add(Usage *sum, Usage usage) {
    *sum = (Usage){sum->used + usage.used, sum->capacity + usage.capacity};
}

static inline Usage heap_usage_total(const HeapUsage *usage) {
    Usage total = {0};
    for (SpaceRole role = 0; role < ROLE_RUNTIME; role++) usage_add(&total, usage->by_role[role]);
    return total;
}

/* What the collector has cost since the start, in nanoseconds of the virtual clock. */
typedef struct {
    uint64_t longest_pause, paused;
    uint64_t work; /* of all its threads, in pauses and beside the program */
} CollectorCost;

/* A pause is over. */
typedef struct {
    uint64_t first_step, next_step;
    Collection collection;
    bool has_failed; /* a young one in which some object fitted nowhere */
    HeapUsage before, after;
    uint32_t survivor_regions, old_regions, humongous_regions; /* afterwards */
    uint64_t duration;                                         /* in nanoseconds, as in the log */
    uint64_t program_steps; /* of the steps before it, those that were not the collector's */
    CollectorCost cost;
    uint64_t footprint_before, footprint_after; /* the capacity of all spaces, To included */
} CollectedEvent;

/* ---- Their fields: see event_parts.h ---- */

/* clang-format off */
#define COLLECTION_FIELDS(F) \
    F(collection.number, INT32_MAX) F(collection.kind, COLLECTION_KIND_COUNT - 1) \
    F(collection.cause, CAUSE_COUNT - 1) F(collection.reason, FULL_NEAR_OVERHEAD_LIMIT) \
    F(collection.is_skipped, true) F(collection.old_available, MOST_BYTES) \
    F(collection.usual_promotion, MOST_BYTES) F(collection.requested, MOST_BYTES)
#define LATER_COLLECTION_FIELDS(F) F(collection.phases, PHASE_BIT(COUNT) - 1) F(collection.id, INT32_MAX)
#define WORKER_COUNT_FIELD(F) F(collection.worker_count, MOST_WORKERS)
/* NOLINTNEXTLINE(bugprone-macro-parentheses): `when` names a member */
#define USAGE_FIELDS(F, when, role) F(when.by_role[role].used, MOST_BYTES) F(when.by_role[role].capacity, MOST_BYTES)

#define FIELDS_OF_CYCLE(F) \
    F(id, INT32_MAX) F(is_running, true) F(phase, CYCLE_CLEANUP) F(colour, CYCLE_QUEUED) \
    F(lacks_barrier, true) F(lost, ANY_VALUE) F(holder, ANY_VALUE)
#define FIELDS_OF_GC_BEGIN(F) STEP_FIELDS(F) COLLECTION_FIELDS(F) LATER_COLLECTION_FIELDS(F) WORKER_COUNT_FIELD(F)
#define FIELDS_OF_GC_PHASE(F) STEP_FIELDS(F) F(phase, GC_PHASE_COUNT - 1) F(folded_bytes, MOST_BYTES)
#define FIELDS_OF_GC_CARDS(F) STEP_FIELDS(F) F(first, INT32_MAX) F(count, INT32_MAX)
#define FIELDS_OF_GC_MOVE(F) \
    STEP_FIELDS(F) F(object, ANY_VALUE) F(referrer, ANY_VALUE) F(to, MOST_SPACES - 1) F(offset, MOST_BYTES) \
    F(new_age, MAX_AGE) F(reason, PLACEMENT_COUNT - 1)
#define FIELDS_OF_GC_MARK(F) STEP_FIELDS(F) F(object, ANY_VALUE) F(referrer, ANY_VALUE)
#define FIELDS_OF_GC_FORWARD(F) STEP_FIELDS(F) F(object, ANY_VALUE) F(to, MOST_SPACES - 1) F(offset, MOST_BYTES)
#define FIELDS_OF_GC_ADJUST(F) STEP_FIELDS(F) F(object, ANY_VALUE) F(count, ANY_VALUE)
#define FIELDS_OF_GC_SWEEP(F) STEP_FIELDS(F) F(offset, MOST_BYTES) F(size, MOST_BYTES) F(count, ANY_VALUE)
#define FIELDS_OF_GC_RELEASE(F) STEP_FIELDS(F) F(object, ANY_VALUE) F(referrer, ANY_VALUE)
#define FIELDS_OF_GC_REFERENCE(F) \
    STEP_FIELDS(F) F(reference, ANY_VALUE) F(referent, ANY_VALUE) F(strength, STRENGTH_PHANTOM)
#define FIELDS_OF_GC_REGION(F) STEP_FIELDS(F) F(region, MOST_REGIONS - 1) F(fate, REGION_IS_PRUNED)
#define FIELDS_OF_GC_UNLOAD(F) STEP_FIELDS(F) F(loader, ANY_VALUE)
#define FIELDS_OF_GC_SUMMARISED(F) STEP_FIELDS(F) F(object, ANY_VALUE)
#define FIELDS_OF_GC_FINISH(F) \
    STEP_FIELDS(F) F(folded_bytes, MOST_BYTES) F(summarised_moved_bytes, MOST_BYTES) \
    F(summarised_freed_bytes, MOST_BYTES)
#define FIELDS_OF_COLLECTED(F) \
    F(first_step, MOST_STEPS) F(next_step, MOST_STEPS) COLLECTION_FIELDS(F) F(has_failed, true) \
    USAGE_FIELDS(F, before, ROLE_EDEN) USAGE_FIELDS(F, before, ROLE_SURVIVOR) USAGE_FIELDS(F, before, ROLE_OLD) \
    USAGE_FIELDS(F, after, ROLE_EDEN) USAGE_FIELDS(F, after, ROLE_SURVIVOR) USAGE_FIELDS(F, after, ROLE_OLD) \
    USAGE_FIELDS(F, before, ROLE_SEMISPACE) USAGE_FIELDS(F, after, ROLE_SEMISPACE) LATER_COLLECTION_FIELDS(F) \
    USAGE_FIELDS(F, before, ROLE_WHOLE) USAGE_FIELDS(F, after, ROLE_WHOLE) \
    F(survivor_regions, MOST_REGIONS) F(old_regions, MOST_REGIONS) F(humongous_regions, MOST_REGIONS) \
    F(duration, INT64_MAX) F(program_steps, MOST_STEPS) \
    F(cost.longest_pause, INT64_MAX) F(cost.paused, INT64_MAX) F(cost.work, INT64_MAX) \
    F(footprint_before, MOST_BYTES) F(footprint_after, MOST_BYTES) WORKER_COUNT_FIELD(F)
/* clang-format on */
