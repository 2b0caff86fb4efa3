/* The events of the heap: its shape, its objects and its roots. */
#pragma once

#include "events/event_parts.h"

/* HotSpot's layout: a header, an array's length, then fields or elements. Without compressed references, each
 * takes twice the room: it lies in the lower half, and the upper one is zero. */
enum { OBJECT_HEADER_SIZE = 12, ARRAY_HEADER_SIZE = 16, REFERENCE_SIZE = 4, WIDE_REFERENCE_SIZE = 8 };

enum { MAX_AGE = 15 };

/* A collector numbers its spaces from 0, and announces them in a `shape` event. */
typedef uint32_t SpaceId;
enum {
    MOST_SPACES = 6,
    SPACE_RUNTIME =
        MOST_SPACES, /* outside -Xmx: a scale model's runtime objects, and any OutOfMemoryErrors */
    SPACE_COUNT
};

/* From the youngest to the oldest. A heap without generations is two semispaces, or one whole space. */
typedef enum { ROLE_EDEN, ROLE_SURVIVOR, ROLE_OLD, ROLE_SEMISPACE, ROLE_WHOLE, ROLE_RUNTIME } SpaceRole;

/* Two such spaces take turns: From holds the objects, and To is empty between collections. */
static inline bool role_is_paired(SpaceRole role) {
    return role == ROLE_SURVIVOR || role == ROLE_SEMISPACE;
}

/* Why an object lies where it does. */
typedef enum {
    PLACED_NEW,        /* allocated in Eden, or in From while the heap is tight */
    PLACED_SURVIVED,   /* copied to the other survivor space, one year older */
    PLACED_OLD_ENOUGH, /* promoted at MaxTenuringThreshold */
    PLACED_EARLY,      /* promoted at a lower threshold, because the survivors were too many */
    PLACED_OVERFLOW,   /* promoted because To had no room for it */
    PLACED_COMPACTED,  /* brought from another space by a full collection */
    PLACED_PRETENURED, /* allocated in Old: it has at least PretenureSizeThreshold bytes */
    PLACED_TOO_BIG,    /* allocated in Old: it is bigger than all of Eden */
    PLACED_EDEN_FULL,  /* allocated in Old: no collection could make room in Eden */
    PLACED_STRANDED,   /* it fits nowhere and stays, so the promotion or the evacuation fails */
    PLACED_COPIED,     /* to the other semispace */
    PLACED_HUMONGOUS,  /* allocated in regions of its own: it takes more than half of one */
    PLACED_EVACUATED,  /* from one old region to another */
    PLACED_HALF_EDEN,  /* allocated in Old: it takes half of Eden or more, and so much was not free there */
    PLACEMENT_COUNT
} Placement;

enum { NAME_SIZE = 24 };

/* Only bytes, so it is the same on every machine. */
typedef struct {
    char collector[NAME_SIZE]; /* as --collector has it */
    uint8_t space_count;
    struct {
        char name[NAME_SIZE]; /* in English, of letters and digits */
        uint8_t role;         /* a SpaceRole */
    } spaces[MOST_SPACES];
} HeapShape;

/* Opens the heap's part of a keyframe. Tail: a HeapShape, as far as it has spaces. */
typedef struct {
    uint32_t space_count;
    uint64_t region_size; /* 0 if the heap has no regions */
} ShapeEvent;

/* In a heap of regions, a space is the sum of the regions of some kinds, wherever those lie. The offsets of
 * all spaces, and the cards, then count from the bottom of the heap. */
typedef enum {
    REGION_UNCOMMITTED, /* the heap may grow into it */
    REGION_FREE,
    REGION_EDEN,
    REGION_SURVIVOR,
    REGION_OLD,
    REGION_HUMONGOUS, /* such an object starts in it. It belongs to Old. */
    REGION_CONTINUED, /* and goes on in it */
    REGION_KIND_COUNT
} RegionKind;

enum { MOST_REGIONS = 32 * 1024, MOST_LISTED_CARDS = 16 };

/* A region has changed. Tail: a uint32_t for each card of its remembered set, in order, unless there are more
 * than MOST_LISTED_CARDS. */
typedef struct {
    uint32_t index;
    RegionKind kind;
    uint64_t used;
    uint64_t marked;   /* the bytes that the running cycle, or else the last, has found to be alive */
    uint64_t mark_top; /* TAMS. The running cycle marks only below it; all above counts as alive. */
    bool is_chosen;    /* it is in the collection set of the running pause */
    bool is_candidate; /* it waits for a mixed collection */
    bool has_remembered_set;
    uint32_t remembered_count; /* of the old regions' cards that may refer to it */
} RegionEvent;

static inline uint32_t region_listed_cards(const RegionEvent *region) {
    return region->remembered_count <= MOST_LISTED_CARDS ? region->remembered_count : 0;
}

static inline Bytes shape_bytes(const HeapShape *shape) {
    return (Bytes){(const uint8_t *)shape,
                   offsetof(HeapShape, spaces) + shape->space_count * sizeof *shape->spaces};
}

static inline SpaceRole shape_role(const HeapShape *shape, SpaceId space) {
    return space < shape->space_count ? shape->spaces[space].role : ROLE_RUNTIME;
}

/* The first space with that role, or else the runtime region. */
static inline SpaceId shape_find(const HeapShape *shape, SpaceRole role) {
    for (SpaceId space = 0; space < shape->space_count; space++)
        if (shape->spaces[space].role == role) return space;
    return SPACE_RUNTIME;
}

static inline bool shape_has(const HeapShape *shape, SpaceRole role) {
    return shape_find(shape, role) != SPACE_RUNTIME;
}

typedef struct {
    SpaceId space;
    bool is_from; /* see role_is_paired */
    uint64_t capacity, max_capacity;
    uint64_t used; /* up to its top, less what is on a free list */
} SpaceEvent;

enum { WHOLE_SHARE = 10000, OVERHEAD_LIMIT = 5 };

/* The numbers that the collector goes by. The first two change with each young collection. */
typedef struct {
    uint32_t tenuring_threshold;
    uint64_t desired_survivor_size; /* survivors beyond this lower the threshold */
    uint32_t max_tenuring_threshold;
    uint64_t pretenure_size_threshold; /* 0 for none */
    uint64_t direct_memory_limit;
    uint64_t metaspace_limit;               /* 0 for none */
    uint64_t used_after_boot[ROLE_RUNTIME]; /* by role, before the program begins */
    /* With regions: */
    uint64_t marking_threshold;                   /* a cycle starts once Old's regions take more */
    uint32_t young_regions;                       /* a pause starts once Eden and Survivor have so many */
    uint32_t least_old_regions, most_old_regions; /* that a mixed collection takes */
    uint32_t live_threshold_percent;              /* a region that is fuller is no candidate */
    uint32_t pause_goal_milliseconds;             /* 0 for none */
    /* With workers: */
    uint32_t worker_count;
    uint64_t to_plab_size, old_plab_size; /* 0 for none */
    bool is_adaptive;
    uint32_t time_share, time_share_goal; /* that collecting takes of late and should take, of WHOLE_SHARE */
    uint32_t overhead_count; /* of the full collections in a row that have taken long and freed little */
} LimitsEvent;

/* The thread now allocates in this part of Eden, which counts as used already. Size 0 means it has none. */
typedef struct {
    ThreadId thread;
    uint64_t offset, size;
} TlabEvent;

enum { CARD_SIZE = 512 };

/* Tail: a byte for each of Old's cards from `first` on, 1 if it is dirty. A keyframe cleans them all. */
typedef struct {
    uint32_t first;
} CardsEvent;

/* The native memory of a DirectByteBuffer has been allocated, or freed. That may be long after it died. */
typedef struct {
    ObjectId buffer;
    uint64_t size;
    bool is_freed;
} NativeBlockEvent;

/* Tail: the ObjectIds of Strings that have entered the string pool. One leaves it by being freed. */
typedef struct {
    uint32_t count;
} PooledEvent;

/* The instruction of the highest stepped frame when an object was made: a `new`, or a call into the JDK. */
typedef struct {
    MethodId method; /* 0 if there was none, and for a runtime object */
    uint16_t pc;
} Site;

/* A new object, filled with zeros. Within a space they arrive in address order, except that each thread fills
 * a TLAB of its own in Eden. Gaps are the unused ends of TLABs, and dead space left in Old. */
typedef struct {
    ObjectId id;
    ClassId class_id;
    SpaceId space;
    int32_t length;  /* of an array, otherwise -1 */
    uint64_t offset; /* from the bottom of the space */
    uint64_t size;
    uint32_t age;
    Placement placement;
    int32_t hash; /* see `hashed`; only a keyframe has one already */
    Site site;
    bool is_inflated;         /* likewise */
    bool is_abridged;         /* a long array of references in a summarised heap: see ABRIDGED_SIZE */
    uint32_t reference_count; /* see `counted`; only a keyframe has one already */
} AllocateEvent;

/* Of an abridged array only these first bytes are ever described. */
enum { ABRIDGED_SIZE = 64 * 1024 };

static inline uint64_t described_size(const AllocateEvent *event) {
    return event->is_abridged ? ABRIDGED_SIZE : event->size;
}

/* In a keyframe: small objects that lie one after another from `offset` on, in place of an `allocate` and a
 * `write` for each. Tail: see packed_objects.h. */
typedef struct {
    SpaceId space;
    uint64_t offset;
} ObjectsEvent;

/* The object's identity hash has been asked for, for the first time. */
typedef struct {
    ObjectId id;
    int32_t hash;
} HashedEvent;

/* A collector that counts references has a new count for one of the program's objects. */
typedef struct {
    ObjectId id;
    uint32_t reference_count;
} CountedEvent;

/* The object's lock has needed a real monitor, which it keeps. */
typedef struct {
    ObjectId id;
} InflatedEvent;

/* A keyframe of a heap with too many objects describes only those near the roots, and has one of these for
 * each space. Until the next keyframe, nothing is said of the others unless they are revealed, and references
 * to them name nothing. Tail: a uint64_t for each age, with the summarised bytes of that age. */
typedef struct {
    SpaceId space;
    uint64_t count;
} SummaryEvent;

/* In such a keyframe: the program's live objects, summarised or not, of one class, site and space. */
typedef struct {
    ClassId class_id;
    Site site;
    SpaceId space;
    uint64_t count, bytes;
    uint64_t step; /* at which they were counted */
} CensusEvent;

/* A summarised object is described after all, since the program has come to it. Tail: as for `write`. One
 * that is large takes several of these. */
typedef struct {
    AllocateEvent object;
    uint64_t offset;
} RevealedEvent;

/* Tail: the bytes that now stand at `offset` in the object, with each reference as an ObjectId. */
typedef struct {
    ObjectId id;
    uint64_t offset;
} WriteEvent;

/* The object now lies here. Also sent, with no step, for what stays in place but changes its age. */
typedef struct {
    ObjectId id;
    SpaceId space;
    uint64_t offset;
    uint32_t age;
    Placement placement;
} MovedEvent;

/* Tail: the ObjectIds of dead objects. Other dead objects may still refer to them. */
typedef struct {
    SpaceId space;
} FreedEvent;

/* The VM's own reference number `index` now holds `object`, or with 0 nothing: a class, a loader, a resolved
 * constant. These, each thread's frames and each thread's `held` objects are all the roots there are. */
typedef struct {
    uint32_t index;
    ObjectId object;
    LoaderId
        loader; /* if not 0, it is a root only while that loader or an instance of its classes is reachable */
} RootEvent;

/* ---- Their fields: see event_parts.h ---- */

/* clang-format off */
#define FIELDS_OF_SHAPE(F) F(space_count, MOST_SPACES) F(region_size, INT32_MAX)
#define FIELDS_OF_REGION(F) \
    F(index, MOST_REGIONS - 1) F(kind, REGION_KIND_COUNT - 1) F(used, MOST_BYTES) F(marked, MOST_BYTES) \
    F(mark_top, MOST_BYTES) F(is_chosen, true) F(is_candidate, true) F(has_remembered_set, true) \
    F(remembered_count, INT32_MAX)
#define FIELDS_OF_SPACE(F) \
    F(space, SPACE_RUNTIME) F(is_from, true) F(capacity, MOST_BYTES) F(max_capacity, MOST_BYTES) \
    F(used, MOST_BYTES)
#define FIELDS_OF_LIMITS(F) \
    F(tenuring_threshold, MAX_AGE + 1) F(desired_survivor_size, MOST_BYTES) \
    F(max_tenuring_threshold, MAX_AGE + 1) F(pretenure_size_threshold, ANY_VALUE) \
    F(direct_memory_limit, ANY_VALUE) F(metaspace_limit, ANY_VALUE) \
    F(used_after_boot[ROLE_EDEN], MOST_BYTES) F(used_after_boot[ROLE_SURVIVOR], MOST_BYTES) \
    F(used_after_boot[ROLE_OLD], MOST_BYTES) F(used_after_boot[ROLE_SEMISPACE], MOST_BYTES) \
    F(used_after_boot[ROLE_WHOLE], MOST_BYTES) \
    F(marking_threshold, MOST_BYTES) F(young_regions, MOST_REGIONS) F(least_old_regions, MOST_REGIONS) \
    F(most_old_regions, MOST_REGIONS) F(live_threshold_percent, 100) F(pause_goal_milliseconds, ANY_VALUE) \
    F(worker_count, ANY_VALUE) F(to_plab_size, MOST_BYTES) F(old_plab_size, MOST_BYTES) F(is_adaptive, true) \
    F(time_share, WHOLE_SHARE) F(time_share_goal, WHOLE_SHARE) F(overhead_count, OVERHEAD_LIMIT)
#define FIELDS_OF_TLAB(F) F(thread, ANY_VALUE) F(offset, MOST_BYTES) F(size, MOST_BYTES)
#define FIELDS_OF_CARDS(F) F(first, INT32_MAX)
#define FIELDS_OF_NATIVE_BLOCK(F) F(buffer, ANY_VALUE) F(size, MOST_BYTES) F(is_freed, true)
#define FIELDS_OF_POOLED(F) F(count, ANY_VALUE)
#define FIELDS_OF_ALLOCATE(F) \
    F(id, ANY_VALUE) F(class_id, ANY_VALUE) F(space, SPACE_RUNTIME) F(length, ANY_VALUE) \
    F(offset, MOST_BYTES) F(size, MOST_BYTES) F(age, MAX_AGE) F(placement, PLACEMENT_COUNT - 1) \
    F(hash, INT32_MAX) F(site.method, ANY_VALUE) F(site.pc, ANY_VALUE) F(is_inflated, true) \
    F(is_abridged, true) F(reference_count, ANY_VALUE)
#define FIELDS_OF_OBJECTS(F) F(space, SPACE_RUNTIME) F(offset, MOST_BYTES)
#define FIELDS_OF_HASHED(F) F(id, ANY_VALUE) F(hash, INT32_MAX)
#define FIELDS_OF_COUNTED(F) F(id, ANY_VALUE) F(reference_count, ANY_VALUE)
#define FIELDS_OF_INFLATED(F) F(id, ANY_VALUE)
#define FIELDS_OF_SUMMARY(F) F(space, MOST_SPACES - 1) F(count, MOST_BYTES)
#define FIELDS_OF_CENSUS(F) \
    F(class_id, ANY_VALUE) F(site.method, ANY_VALUE) F(site.pc, ANY_VALUE) F(space, MOST_SPACES - 1) \
    F(count, MOST_BYTES) F(bytes, MOST_BYTES) F(step, MOST_STEPS)
#define FIELDS_OF_REVEALED(F) \
    F(object.id, ANY_VALUE) F(object.class_id, ANY_VALUE) F(object.space, MOST_SPACES - 1) F(object.length, ANY_VALUE) \
    F(object.offset, MOST_BYTES) F(object.size, MOST_BYTES) F(object.age, MAX_AGE) \
    F(object.placement, PLACEMENT_COUNT - 1) F(object.hash, INT32_MAX) F(object.site.method, ANY_VALUE) \
    F(object.site.pc, ANY_VALUE) F(object.is_inflated, true) F(object.is_abridged, true) F(offset, MOST_BYTES) \
    F(object.reference_count, ANY_VALUE)
#define FIELDS_OF_WRITE(F) F(id, ANY_VALUE) F(offset, MOST_BYTES)
#define FIELDS_OF_MOVED(F) \
    F(id, ANY_VALUE) F(space, SPACE_RUNTIME) F(offset, MOST_BYTES) F(age, MAX_AGE) \
    F(placement, PLACEMENT_COUNT - 1)
#define FIELDS_OF_FREED(F) F(space, SPACE_RUNTIME)
#define FIELDS_OF_ROOT(F) F(index, ANY_VALUE) F(object, ANY_VALUE) F(loader, ANY_VALUE)
/* clang-format on */
