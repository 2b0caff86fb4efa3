/* What collectors are built from: pauses, tracing, compaction and the log. */
#pragma once

#include "vm/gc/collector.h"
#include "vm/heap/access.h"
#include "vm/heap/roots.h"

/* ---- Time (collector.c) ---- */

/* Clocks are virtual, so that every run is the same. These are about HotSpot's costs with one worker, in
 * nanoseconds. */
enum {
    COST_OF_PAUSE = 100000, /* to stop the threads and go through the roots */
    COST_OF_COPY = 20,      /* of an object, like the next four */
    COST_OF_MARK = 16,
    COST_OF_FORWARD = 5,
    COST_OF_ADJUST = 10,
    COST_OF_SWEEP = 5,
    COST_OF_CARD = 100,
    BYTES_COPIED_PER_NANOSECOND = 4,
};

static inline void gc_charge(Vm *vm, uint64_t cost) {
    vm->heap.gc_work += cost;
}

/* The JDK's own objects cost nothing: they vary with the folder and the environment, and the clock must not.
 */
static inline void gc_charge_for(Vm *vm, ObjectId number, uint64_t cost) {
    if (!(number & RUNTIME_OBJECT_BIT)) gc_charge(vm, cost);
}

/* How long so much work takes. In a scale model, each object stands for 256. */
int64_t gc_time_for(const Heap *heap, uint64_t work);

/* So much of the work that has been charged was done beside the rest, by other workers. */
static inline void gc_overlap(Vm *vm, uint64_t work) {
    vm->heap.gc_work -= work;
    vm->heap.overlapped_work += work;
}

/* `work` is an earlier value of the heap's `gc_work`. */
int64_t gc_time_since(const Vm *vm, uint64_t work);

/* ---- Pauses (collector.c) ---- */

/* One stop of the world, which may hold several pauses. */
typedef struct {
    Thread *thread;
    CollectionCause cause;
    size_t size;              /* of the allocation that failed */
    const char *operation;    /* its name in the log, if that is not Serial's */
    bool is_of_cycle;         /* its pauses belong to the concurrent cycle */
    CollectedEvent pause;     /* the running one, or the last */
    uint64_t earlier_work;    /* the heap's `gc_work` when that began */
    uint64_t earlier_overlap; /* and its `overlapped_work` */
    bool runs_on; /* that one logs no spaces, and the next logs the change over both, from these: */
    HeapUsage before;
    MetaspaceUsage metaspace_before;
} Safepoint;

typedef enum { THEN_RESUME, THEN_RUN_ON, THEN_STAY_STOPPED } PauseSequel;

/* Objects move and die only between these two. The first fills in the collection's numbers, its cause and
 * what was requested. */
void pause_begin(Safepoint *safepoint, Collection collection);
void pause_end(Safepoint *safepoint, PauseSequel sequel);

/* Of the running pause, so far. */
int64_t pause_duration(const Safepoint *safepoint);

/* A concurrent cycle: see CycleEvent. It keeps its own marks, takes a step before it sets one on an object of
 * the program's, and tells of each new colour. `holder` is the object through which that one was reached, or
 * NULL for a root. */
void cycle_begin(Thread *thread);
void cycle_take_mark_step(Thread *thread, const Object *object, const Object *holder);
void cycle_tell_colour(Vm *vm, Ref object, CycleColour colour);
void cycle_end(Vm *vm);

/* Copies an object to the top of a space that has room for it, and leaves a forwarding pointer behind. */
static ALWAYS_INLINE Ref gc_copy(Vm *vm, Object *object, size_t size, Space *space, uint32_t age,
                                 Placement placement) {
    Object *copy = (Object *)heap_take(&vm->heap, space, size);
    object_move(copy, object, size);
    gc_charge_for(vm, copy->number, COST_OF_COPY + size / BYTES_COPIED_PER_NANOSECOND);
    copy->age = age;
    copy->placement = placement;
    object->is_forwarded = true;
    object->forward = object_ref(vm, copy);
    if (vm->tracer.is_on) trace_moved(vm, object->forward);
    return object->forward;
}

/* The step before that. */
void gc_announce_copy(Thread *thread, const Object *object, const Object *holder, const uint8_t *target,
                      uint32_t age, Placement placement);

/* The lowest age at which the survivors up to that age take more than is desired. */
uint32_t gc_tenuring_threshold(const size_t bytes_by_age[MAX_AGE + 1], size_t desired_size,
                               const HeapOptions *options);

/* Frees all that has not been copied out of the space. */
void gc_empty(Vm *vm, Space *space);
void gc_swap_from_and_to(Heap *heap);

/* ---- Dirty cards (cards.c) ---- */

typedef struct {
    size_t first, end;
} CardRun;

/* Moves `run` down to the next run of dirty cards. False if there is none from `lowest` on. */
bool cards_find_dirty_run(const CardTable *cards, size_t lowest, CardRun *run);

/* Whether the objects from `first` up to `end` are worth a step. */
bool cards_concern_program(const Vm *vm, const uint8_t *first, const uint8_t *end);

/* Visits the references that the cards from `start` up to `end` stand for, and sets `holder` to the object of
 * each. `first` is the object that covers `start`. */
static ALWAYS_INLINE void cards_visit(Vm *vm, uint8_t *first, uint8_t *start, const uint8_t *end,
                                      Object **holder, RefVisitor *visit, void *context) {
    gc_charge_for(vm, ((Object *)first)->number,
                  align_up((size_t)(end - start), CARD_SIZE) / CARD_SIZE * COST_OF_CARD);
    for (uint8_t *at = first; at < end; at += object_size(vm, (Object *)at)) {
        Object *object = *holder = (Object *)at;
        if (class_by_id(vm, object->class_id)->element == 'L') {
            size_t step = vm->heap.reference_size;
            const uint8_t *last = MIN(at + array_offset(step, object->length), end);
            for (uint8_t *place = MAX(at + ARRAY_HEADER_SIZE, start); place < last; place += step)
                visit(context, (Ref *)place);
        } else if (at >= start) {
            object_visit_all(vm, object, visit, context);
        }
    }
}

/* ---- Tracing (tracing.c) ---- */

/* While tracing, a collector sets aside each soft, weak, final and phantom Reference whose referent it has
 * not reached yet. Afterwards those whose referent stayed unreached are cleared, and handed to the JDK's
 * Reference Handler thread. */
typedef struct {
    Thread *thread;
    Vm *vm;
    bool clears_all_soft;
    void *collector;
    /* Whether what `place` refers to has been reached; if it has moved, `place` is brought up to date. */
    bool (*is_reached)(void *collector, Ref *place);
    /* Traces from `place` to the end. */
    RefVisitor *keep_alive;
    GPtrArray *set_aside; /* of Object *; NULL while every referent counts as strongly held */
} References;

void references_begin(References *references);

/* False if the referent must be traced like any other field. */
bool references_set_aside(References *references, Object *reference);

/* Once tracing has come to rest. */
void references_process(References *references);

/* Once the collection is over: soft references age from one collection to the next. */
void references_advance_clock(Vm *vm);

/* In a collection that can unload classes: visits the roots that hold whichever loaders are alive. */
void loaders_visit_roots(Vm *vm, RefVisitor *visit, void *context);

/* A loader that has been reached keeps its classes, and they may lead to more loaders. `trace` must go on to
 * the end. Sets `is_reached` in each loader that can be unloaded. */
void loaders_trace(References *references, RefVisitor *trace);

/* Tells whether any were not reached. Their classes are needed until the last dead object has been walked
 * over, and only then is it time for metaspace_unload. */
bool loaders_let_go(Thread *thread);

void gc_announce_mark(Thread *thread, const Object *object, ObjectId holder, uint64_t *folded_bytes);

/* Marks an object in a pause. While the tracer is on, one that takes no step counts in `folded_bytes`. */
static ALWAYS_INLINE void gc_mark(Vm *vm, Thread *thread, Object *object, ObjectId holder,
                                  uint64_t *folded_bytes) {
    if (!object_is_folded(vm, object->number)) {
        if (!step_passes(&vm->tracer)) gc_announce_mark(thread, object, holder, folded_bytes);
    } else if (vm->tracer.is_on && !space_holds(&vm->heap.spaces[SPACE_RUNTIME], object)) {
        *folded_bytes += object_size(vm, object);
    }
    object->is_marked = true;
}

/* Marks what the roots reach, and clears the References and pooled strings whose objects they do not. While
 * the tracer is on, it gives the size of all that it has marked without a step. */
uint64_t mark_whole_heap(Thread *thread, bool clears_all_soft);

/* The same, with these Refs for further roots. */
uint64_t mark_whole_heap_and(Thread *thread, bool clears_all_soft, GArray *spared);

/* Marks only in the runtime region. Every object of the other spaces counts as a root, and nothing is cleared
 * that the program could notice. */
void mark_runtime_region(Vm *vm);

/* ---- Compaction (compaction.c). Marked objects slide down, and keep their order. ---- */

/* The phases ADDRESSES, ADJUST and MOVE, each of which `begin_phase` is told of. The survivors fill the first
 * of the spaces, then the second, and so on up to NULL. So much garbage may stay at the bottom, to save
 * moving all that lies above it. The runtime region is tidied too. */
void compact_heap(Thread *thread, Space *const *spaces, size_t dead_allowance,
                  void (*begin_phase)(void *context, GcPhase phase), void *context);

/* What a collector has worked out beforehand, from the bytes that are alive in each part of the heap. */
typedef struct {
    const uint8_t *dense_prefix_end;  /* the garbage below it stays */
    const uint8_t *ends[MOST_SPACES]; /* by SpaceId: how far the survivors may fill each */
    void (*before_move)(void *context, const uint8_t *target);
} CompactionSummary;

/* With that no header is needed for an address, so objects keep their ages and take a step only to move. */
void compact_as_summarised(Thread *thread, Space *const *spaces, const CompactionSummary *summary,
                           void (*begin_phase)(void *context, GcPhase phase), void *context);

/* As compact_heap for regions, which all become Old's. In the `pinned` ones nothing moves. Both lists end
 * with NULL.
 */
void compact_regions(Thread *thread, Space *const *moving, Space *const *pinned,
                     void (*begin_phase)(void *context, GcPhase phase), void *context);

/* HotSpot has no such region, so this takes no step and leaves no log line. */
void compact_runtime_region(Thread *thread);

/* After a compaction nobody knows which objects point into the young generation, so all of them may. */
void compaction_reset_cards(Heap *heap, const Space *space);

/* ---- The log (log.c) ---- */

#define LOG_ADDRESS "0x%016" PRIx64
#define LOG_CHANGE "%zuK(%zuK)->%zuK(%zuK)"
#define LOG_KILOBYTES(before, after)                                                             \
    (size_t)((before).used / KB), (size_t)((before).capacity / KB), (size_t)((after).used / KB), \
        (size_t)((after).capacity / KB)
#define LOG_DURATION "%" PRId64 ".%03dms"
#define LOG_MILLISECONDS(nanoseconds) \
    (nanoseconds) / NANOSECONDS_PER_MILLISECOND, (int)((nanoseconds) / 1000 % 1000)

struct HeapListing {
    const char *tags;
    LogLevel level;
    const char *prefix;
};

uint32_t gc_log_number(const Vm *vm); /* of the running collection */
void gc_log_space(Vm *vm, const HeapListing *listing, const char *name, const Space *space);
void gc_log_generation(Vm *vm, const HeapListing *listing, const char *name, Usage usage,
                       const uint8_t *bottom, size_t size, size_t max_size);
void gc_log_begin(Vm *vm, const Safepoint *safepoint);
void gc_log_end(Vm *vm, const Safepoint *safepoint, PauseSequel sequel);

/* The end of the stop, which gc_log_end logs by itself with THEN_RESUME. */
void gc_log_safepoint(Vm *vm, const Safepoint *safepoint);

void gc_log_threshold(Vm *vm, size_t desired_size, uint32_t threshold);
void gc_log_ages(Vm *vm, const size_t bytes_by_age[MAX_AGE + 1], uint32_t threshold);

/* The phases of a full collection from MARK on, each with its step and its lines in the log. */
typedef struct {
    Thread *thread;
    const char *const *titles; /* by GcPhase */
    GcPhase phase;
    uint64_t earlier_work; /* when that began */
    uint64_t folded_bytes; /* for the step of the next */
} FullPhases;

/* Ends the one before. Its context is a FullPhases, so that it can be given to compact_heap. */
void full_phase_begin(void *context, GcPhase phase);
void full_phase_end(const FullPhases *full);
