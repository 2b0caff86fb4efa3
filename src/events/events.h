/* Everything that the VM says about itself. The picture is a function of these events and of nothing else.
 *
 * A *step* event stands before its step: when it has been folded, the model shows the state before the step
 * runs, and the events up to the next step event are its effects. Between two steps the state may be
 * incomplete. The stream opens with a keyframe, and closes with `end`.
 *
 * An event is a fixed struct and a tail of any length. Text in a tail is UTF-8, each string closed by NUL. */
#pragma once

#include "base/common.h"
#include "events/mark_layout.h"

/* An object's number, which survives every move; 0 is null. The program's objects count from 1. Those that
 * the JDK makes for its own housekeeping, the runtime objects, have the top bit set. */
typedef uint32_t ObjectId;
#define RUNTIME_OBJECT_BIT 0x80000000U

/* These are small and dense, and 0 means none. A thing is described before an event refers to it, except
 * that inside a keyframe an object may be named before it is allocated. */
typedef uint32_t LoaderId, ClassId, MethodId, ThreadId;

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

/* ---- Steps ---- */

typedef struct {
    uint64_t number;
    ThreadId thread;
} Step;

/* The instruction at the pc of the thread's top frame. */
typedef struct {
    Step step;
    bool offers_choice; /* another of the program's threads could take this step instead */
} InstructionEvent;

/* A call from stepped code into code that is not, or into a native. Its new frame is on top. */
typedef struct {
    Step step;
} CallEvent;

typedef enum {
    STAGE_ASK,  /* the loader is asked for the class, and will first ask its parent unless it knows the class
                 */
    STAGE_MISS, /* the loader has not found it, and the request goes back to whoever asked */
    STAGE_LOAD,
    STAGE_VERIFY,
    STAGE_PREPARE,
    STAGE_RESOLVE, /* the first reference to it from another of the user's classes: that of the top frame */
    STAGE_INITIALIZE,
} ClassStage;

/* Only for the user's classes. Tail: the class's name. */
typedef struct {
    Step step;
    ClassStage stage;
    ClassId class_id; /* 0 before it is loaded */
    LoaderId loader;
} ClassStageEvent;

/* What the VM foresees at the step where an exception of the program sets out, from the least grave on. */
typedef enum {
    THROW_GOES_ON, /* it has been thrown before, and at most passed through a `finally` or the like since */
    THROW_NEW,
    THROW_OUT_OF_MEMORY, /* an OutOfMemoryError, though it may be caught */
    THROW_LEAVES_TEST,   /* nothing catches it before JUnit does */
    THROW_UNCAUGHT,
} ThrowKind;

/* A debugger stops there. */
static inline bool throw_is_failure(ThrowKind kind) {
    return kind >= THROW_OUT_OF_MEMORY;
}

/* The top frame's exception table is searched. The frame then goes to the handler, or is popped. */
typedef struct {
    Step step;
    ObjectId exception;
    int32_t handler; /* the row of the table that matches, or -1 */
    ThrowKind kind;
} UnwindEvent;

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
} Collection;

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
    PLACEMENT_COUNT
} Placement;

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

/* The top frame's method has just been optimised. Later calls run the result; if that starts at a loop, this
 * frame goes on in it at once. */
typedef struct {
    Step step;
    MethodId method; /* the result */
} CompileEvent;

/* ---- The run ---- */

/* Forget loaders, classes, methods, objects, roots and threads: a description of them all follows, up to the
 * next step or the end. What has been printed and what has happened so far still holds. */
typedef struct {
    uint64_t step;
    MarkLayout mark_layout;
    ObjectId next_object;    /* the number that the program's next object will get */
    uint64_t unpaused_steps; /* of those so far: see event_is_unpaused */
} KeyframeEvent;

/* The VM runs without tracing, and has come this far. Until the next keyframe it sends only this, `output`,
 * `landmark`, `gate`, `input`, `turn`, `wait` and `collected`. */
typedef struct {
    uint64_t step;
    ObjectId next_object;
} SkippingEvent;

typedef enum {
    LANDMARK_CLASS_LOAD, /* STAGE_LOAD */
    LANDMARK_EXCEPTION,  /* an `unwind` step with THROW_NEW */
    LANDMARK_FAILURE,    /* or with a graver kind */
} Landmark;

/* The next step is one that a timeline marks. This is said whether or not the step is traced. */
typedef struct {
    uint64_t step;
    Landmark kind;
} LandmarkEvent;

/* The VM is about to change something outside itself, and waits for channel_open_gate. */
typedef struct {
    uint64_t step;
} GateEvent;

typedef enum { STREAM_IN, STREAM_OUT, STREAM_ERR } Stream;

/* Tail: the bytes that the program wrote or, for STREAM_IN, read. They may end in mid-character. */
typedef struct {
    uint64_t step;
    Stream stream;
} OutputEvent;

/* No thread can go on until something is typed, or that wait is over. The stacks are up to date. */
typedef struct {
    bool is_awaited;
} InputEvent;

typedef enum {
    END_FINISHED,    /* the last thread that is no daemon has ended */
    END_EXITED,      /* System.exit or Runtime.halt */
    END_STEP_LIMIT,  /* --max-steps */
    END_DEADLOCK,    /* every thread waits for another */
    END_FAILED,      /* the program could not be started, or its recording is damaged; the tail says why */
    END_RECORDED,    /* a recording stops here, though the program went on */
    END_CUT_OFF,     /* the rest of a recording's file is missing */
    END_OBJECT_LOST, /* for lack of its barrier, the cycle would free an object that is alive */
} EndReason;

typedef struct {
    uint64_t step_count;
    EndReason reason;
    int32_t exit_status;
    ObjectId next_object;
} EndEvent;

/* ---- Metaspace ---- */

typedef enum { LOADER_BOOTSTRAP, LOADER_PLATFORM, LOADER_APP, LOADER_CUSTOM } LoaderKind;

/* Tail: its name ("bootstrap", "platform", "app", or the name of a custom loader's class). */
typedef struct {
    LoaderId id, parent;
    LoaderKind kind;
    ObjectId object;
} LoaderEvent;

/* A loader now takes this much of metaspace. The JDK's own classes do not count, as HotSpot shares them. */
typedef struct {
    LoaderId loader;
    uint64_t loader_used, used, committed;
} MetaspaceEvent;

/* The loader and its classes are gone, and so are all their instances. Their ids are not used again. */
typedef struct {
    LoaderId loader;
} UnloadedEvent;

/* Tail: `interface_count` ClassIds of the direct superinterfaces, then the name as in Class.getName(). */
typedef struct {
    ClassId id, super;
    ClassId component; /* of an array of references */
    LoaderId loader;
    uint32_t instance_size;
    uint16_t access, interface_count;
    char element;   /* an array's element type as a descriptor letter; 0 if it is no array */
    bool is_user;   /* neither the JDK's, nor generated by it, nor from a library's jar */
    bool is_hidden; /* such as the class of a lambda */
    bool has_wide_references;
} ClassEvent;

/* Follows its class, in the order of declaration. Tail: name, descriptor. */
typedef struct {
    ClassId class_id;
    uint32_t offset; /* in an instance or, if static, in the class's mirror */
    uint16_t access;
    bool is_weak; /* Reference.referent, which does not keep its target alive */
} FieldEvent;

/* Tail: the class file. Follows a class that is stepped: the user's, and with --into-library the JDK's. */
typedef struct {
    ClassId class_id;
} ClassFileEvent;

typedef enum { CLASS_LOADED, CLASS_LINKED, CLASS_INITIALIZING, CLASS_INITIALIZED, CLASS_FAILED } ClassState;

typedef struct {
    ClassId class_id;
    ClassState state;
    ObjectId mirror; /* its java.lang.Class object, which holds the static fields */
} ClassStateEvent;

/* Sent before the method's first frame. Tail: name, descriptor. */
typedef struct {
    MethodId id;
    ClassId class_id;
    uint16_t index; /* among the methods of the class file */
    uint16_t access;
} MethodEvent;

/* Follows the class file of a class of the user's that is no interface. Tail: a MethodId for each entry. */
typedef struct {
    ClassId class_id;
} VtableEvent;

/* A symbolic reference has been resolved, in a class whose class file was sent. */
typedef struct {
    ClassId class_id;
    uint16_t index;
    ObjectId object; /* what a String, MethodType, MethodHandle or Dynamic entry became */
} ResolvedEvent;

/* ---- Mixed mode. None of these is sent with -Xint. ---- */

/* How often a method that can be stepped has been called, and has come to the head of a loop. Each count
 * stops once it has passed the threshold. */
typedef struct {
    MethodId method;
    uint32_t calls, loops;
} HeatEvent;

/* In place of `method`, for one that the optimiser has made. Tail: its class file, whose provenance names the
 * methods that it was made from (see compiler/provenance.h). */
typedef struct {
    MethodId id;
    uint32_t number; /* of the compilation */
    bool is_stepped; /* then it is sent at once; otherwise only before a frame of it */
} CompiledEvent;

typedef struct {
    uint32_t threshold;
    uint32_t method_count; /* the library's included */
    uint64_t code_size;
    bool inlines, does_escape_analysis, eliminates_allocations, eliminates_locks;
} CodeCacheEvent;

/* ---- The heap ---- */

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
    uint32_t pause_goal_milliseconds;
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

/* A pause is over. */
typedef struct {
    uint64_t first_step, next_step;
    Collection collection;
    bool has_failed; /* a young one in which some object fitted nowhere */
    HeapUsage before, after;
    uint32_t survivor_regions, old_regions, humongous_regions; /* afterwards */
} CollectedEvent;

/* The VM's own reference number `index` now holds `object`, or with 0 nothing: a class, a loader, a resolved
 * constant. These, each thread's frames and each thread's `held` objects are all the roots there are. */
typedef struct {
    uint32_t index;
    ObjectId object;
    LoaderId
        loader; /* if not 0, it is a root only while that loader or an instance of its classes is reachable */
} RootEvent;

/* ---- Threads ---- */

typedef enum {
    THREAD_RUNNABLE,
    THREAD_BLOCKED,
    THREAD_WAITING,
    THREAD_TIMED_WAITING,
    THREAD_TERMINATED,
} ThreadState;

/* What a thread that cannot run is waiting for. */
typedef enum {
    AWAITS_NOTHING,
    AWAITS_MONITOR,    /* to enter that of `object` */
    AWAITS_NOTIFY,     /* in `object`.wait(), which is also how join() waits */
    AWAITS_TIME,       /* in sleep() */
    AWAITS_UNPARK,     /* `object` is the blocker, such as a lock's synchronizer, or 0 */
    AWAITS_INPUT,      /* from here on, Java still calls the thread RUNNABLE */
    AWAITS_RESUME,     /* after Thread.suspend() */
    AWAITS_CLASS,      /* `object` is the mirror of a class that thread `initializer` is initialising */
    AWAITS_COLLECTION, /* the Reference Handler, for references to queue */
} AwaitedKind;

typedef struct {
    AwaitedKind kind;
    ObjectId object;
    ThreadId initializer;
} Awaited;

/* A thread is new, or has changed. Tail: its name. */
typedef struct {
    ThreadId id;
    ObjectId object;
    ThreadState state;
    bool is_daemon;
    bool is_system; /* started by the JDK for its own housekeeping */
    Awaited awaited;
} ThreadEvent;

typedef enum { TURN_USED_UP, TURN_WAITS, TURN_THREAD_ENDED, TURN_CHOSEN, TURN_YIELDS } TurnReason;

/* From this step on another thread runs. It may take no step, and it is described only before the next one.
 * Tail: its name. */
typedef struct {
    uint64_t step;
    ThreadId thread;
    TurnReason reason; /* why the thread before it has stopped */
    bool is_system;
} TurnEvent;

/* One of the program's threads starts to wait; or, with AWAITS_NOTHING, it is new or has been woken. */
typedef struct {
    uint64_t step;
    ThreadId thread;
    AwaitedKind kind;
} WaitEvent;

/* The object's monitor has a new owner, 0 for none, or has been entered once more or once less. */
typedef struct {
    ObjectId object;
    ThreadId owner;
    uint32_t entry_count;
} MonitorEvent;

/* Frame number `depth`, counted from 0 at the bottom, is now this one, and is the top of its stack.
 * Tail: a uint64_t for each slot, locals first, then one byte for each with its SlotType. A long or a double
 * is followed by an unset slot, on the operand stack too. An int or a float is the low 32 bits, and a
 * reference is an ObjectId. A frame that waits for a call has given up the arguments. A native's locals are
 * its arguments. */
typedef struct {
    ThreadId thread;
    uint32_t depth;
    MethodId method;
    uint16_t pc, local_count, operand_count;
    bool is_stepped; /* false for the library's frames, which are shown folded */
} FrameEvent;

/* The thread has only `depth` frames left. Sent when no `frame` event says so. */
typedef struct {
    ThreadId thread;
    uint32_t depth;
} StackEvent;

/* Tail: the ObjectIds that the VM now holds for the thread: its Thread, its exception, natives' handles. */
typedef struct {
    ThreadId thread;
} HeldEvent;

/* ---- The list ---- */

/* Constant, member of Event, struct, code. A code is never used again for something else. */
/* clang-format off */
#define EVENTS(X) \
    X(INSTRUCTION,  instruction,  InstructionEvent, 1) \
    X(CALL,         call,         CallEvent,        2) \
    X(CLASS_STAGE,  class_stage,  ClassStageEvent,  3) \
    X(UNWIND,       unwind,       UnwindEvent,      4) \
    X(GC_BEGIN,     gc_begin,     GcBeginEvent,     5) \
    X(GC_MOVE,      gc_move,      GcMoveEvent,      6) \
    X(GC_FINISH,    gc_finish,    GcFinishEvent,    7) \
    X(GC_PHASE,     gc_phase,     GcPhaseEvent,     8) \
    X(GC_CARDS,     gc_cards,     GcCardsEvent,     9) \
    X(GC_MARK,      gc_mark,      GcMarkEvent,      10) \
    X(GC_FORWARD,   gc_forward,   GcForwardEvent,   11) \
    X(GC_ADJUST,    gc_adjust,    GcAdjustEvent,    12) \
    X(GC_REFERENCE, gc_reference, GcReferenceEvent, 13) \
    X(GC_UNLOAD,    gc_unload,    GcUnloadEvent,    14) \
    X(COMPILE,      compile,      CompileEvent,     15) \
    X(GC_SUMMARISED, gc_summarised, GcSummarisedEvent, 16) \
    X(GC_REGION,    gc_region,    GcRegionEvent,    17) \
    X(GC_SWEEP,     gc_sweep,     GcSweepEvent,     24) \
    X(GC_RELEASE,   gc_release,   GcReleaseEvent,   25) \
    X(KEYFRAME,     keyframe,     KeyframeEvent,    32) \
    X(SKIPPING,     skipping,     SkippingEvent,    33) \
    X(GATE,         gate,         GateEvent,        34) \
    X(OUTPUT,       output,       OutputEvent,      35) \
    X(INPUT,        input,        InputEvent,       36) \
    X(END,          end,          EndEvent,         37) \
    X(LOADER,       loader,       LoaderEvent,      38) \
    X(CLASS,        class,        ClassEvent,       39) \
    X(FIELD,        field,        FieldEvent,       40) \
    X(CLASS_FILE,   class_file,   ClassFileEvent,   41) \
    X(CLASS_STATE,  class_state,  ClassStateEvent,  42) \
    X(METHOD,       method,       MethodEvent,      43) \
    X(RESOLVED,     resolved,     ResolvedEvent,    44) \
    X(SPACE,        space,        SpaceEvent,       45) \
    X(ALLOCATE,     allocate,     AllocateEvent,    46) \
    X(WRITE,        write,        WriteEvent,       47) \
    X(MOVED,        moved,        MovedEvent,       48) \
    X(FREED,        freed,        FreedEvent,       49) \
    X(COLLECTED,    collected,    CollectedEvent,   50) \
    X(ROOT,         root,         RootEvent,        51) \
    X(THREAD,       thread,       ThreadEvent,      52) \
    X(FRAME,        frame,        FrameEvent,       53) \
    X(STACK,        stack,        StackEvent,       54) \
    X(HELD,         held,         HeldEvent,        55) \
    X(METASPACE,    metaspace,    MetaspaceEvent,   56) \
    X(UNLOADED,     unloaded,     UnloadedEvent,    57) \
    X(LIMITS,       limits,       LimitsEvent,      58) \
    X(TLAB,         tlab,         TlabEvent,        59) \
    X(CARDS,        cards,        CardsEvent,       60) \
    X(NATIVE_BLOCK, native_block, NativeBlockEvent, 61) \
    X(POOLED,       pooled,       PooledEvent,      62) \
    X(VTABLE,       vtable,       VtableEvent,      63) \
    X(HASHED,       hashed,       HashedEvent,      64) \
    X(TURN,         turn,         TurnEvent,        65) \
    X(MONITOR,      monitor,      MonitorEvent,     66) \
    X(WAIT,         wait,         WaitEvent,        67) \
    X(LANDMARK,     landmark,     LandmarkEvent,    68) \
    X(HEAT,         heat,         HeatEvent,        69) \
    X(COMPILED,     compiled,     CompiledEvent,    70) \
    X(CODE_CACHE,   code_cache,   CodeCacheEvent,   71) \
    X(INFLATED,     inflated,     InflatedEvent,    72) \
    X(SUMMARY,      summary,      SummaryEvent,     73) \
    X(CENSUS,       census,       CensusEvent,      74) \
    X(REVEALED,     revealed,     RevealedEvent,    75) \
    X(SHAPE,        shape,        ShapeEvent,       76) \
    X(CYCLE,        cycle,        CycleEvent,       77) \
    X(COUNTED,      counted,      CountedEvent,     78) \
    X(REGION,       region,       RegionEvent,      79)
/* clang-format on */

#define AS_TYPE(CONSTANT, member, Struct, code) EVENT_##CONSTANT = (code),
typedef enum { EVENTS(AS_TYPE) EVENT_TYPE_LIMIT } EventType;
#undef AS_TYPE

#define AS_MEMBER(CONSTANT, member, Struct, code) Struct member;
typedef struct {
    EventType type;
    Bytes tail; /* when read from a channel, aligned to 8 bytes */
    union {
        Step step; /* of any step event */
        EVENTS(AS_MEMBER)
    };
} Event;
#undef AS_MEMBER

static inline bool event_is_step(EventType type) {
    return type < EVENT_KEYFRAME;
}

/* Whether it is a step that a collector can take outside any pause, between those of the program. */
static inline bool event_is_unpaused(EventType type) {
    return type == EVENT_GC_PHASE || type == EVENT_GC_MARK || type == EVENT_GC_SUMMARISED ||
           type == EVENT_GC_REFERENCE || type == EVENT_GC_RELEASE;
}

const char *event_name(EventType type);

/* The size of the event's fixed struct. */
size_t event_size(EventType type);
