/* What a garbage collector is to the rest of the VM. Each has a folder here, and a row in collector.c. */
#pragma once

#include "vm/threads/thread.h"

/* Where a listing of the heap goes in the log, and what each of its lines begins with. */
typedef struct HeapListing HeapListing;

struct Collector {
    HeapShape shape;
    const char *title;                /* in the log */
    const char *flag;                 /* that chooses it in HotSpot; NULL for a textbook model */
    const char *const *java_options;  /* with which HotSpot collects as it does; NULL or ending with NULL */
    const char *const *foreign_flags; /* that mean nothing to it; NULL or ending with NULL */
    const char *refusal;              /* says why, of the flag in its %s */
    const char *pool_names[ROLE_RUNTIME];           /* for java.lang.management, like the next */
    const char *manager_names[COLLECTION_FULL + 1]; /* NULL for a kind of collection that it has not */
    bool places_every_object;                       /* it does not bump a pointer, so there is no fast path */
    size_t logged_alignment;                        /* of its spaces, or 0 */
    bool lists_heap_outside_pause; /* in the log, before the pause's first line and after its last */

    HeapPlan (*plan)(const HeapOptions *options);

    /* Once the spaces lie as planned: says which is which, and makes its `collector_state` if any. */
    void (*init)(Heap *heap, const HeapOptions *options);

    /* Room outside the TLAB. It collects as it sees fit, and gives NULL when even that does not help. */
    uint8_t *(*allocate)(Thread *thread, size_t size, Placement *placement);

    /* For any other cause than a failed allocation. `size` is what metaspace needs, if that is the cause. */
    void (*collect)(Thread *thread, CollectionCause cause, size_t size);

    /* The rest may be NULL. */
    const struct Algorithm *algorithm;                       /* of a textbook model: see textbook.h */
    void (*set_defaults)(Flags *flags);                      /* of those that have others than under Serial */
    bool (*check)(const HeapOptions *options, Error *error); /* refuses what only it cannot do */
    void (*note_flags)(Flags *flags, const HeapOptions *options); /* the sizes that it has chosen */

    /* Room for a TLAB of `*size` bytes, or of fewer down to `least`, if Eden is not one stretch. */
    uint8_t *(*take_buffer)(Thread *thread, size_t least, size_t *size);
    void (*describe_cycle)(Vm *vm);   /* for a keyframe: which objects are grey or queued */
    void (*describe_workers)(Vm *vm); /* before each step of a pause that is traced */
    size_t (*pool_limit)(const Heap *heap, SpaceRole role); /* if that is not the limit of its space */
    void (*log_setup)(Vm *vm);
    void (*clear)(Heap *heap); /* what its `collector_state` holds */

    /* Comes before every step outside a pause, traced or not, unless it moves the tracer's deadline on.
     * Before an instruction and at the end of a thread, it `may_step` itself. */
    void (*before_step)(Thread *thread, bool may_step);
    /* It may step here too: before native code, a throw, and the end of a turn or a thread. */
    void (*catch_up)(Thread *thread);
    uint32_t (*reference_count)(const Vm *vm, Ref object);
    void (*after_runtime_compaction)(Vm *vm);    /* outside a pause */
    bool (*is_marked)(const Vm *vm, Ref object); /* by the concurrent cycle */
    void (*add_limits)(const Vm *vm, LimitsEvent *limits);
    void (*log_warnings)(Vm *vm);
    void (*log_change)(Vm *vm, const HeapUsage *before, const HeapUsage *after);
    void (*log_heap)(Vm *vm, const HeapListing *listing);
};

/* NULL beyond the last. */
const Collector *collector_at(size_t index);
const Collector *collector_default(void);

/* The flag must be one that CHOOSES_COLLECTOR. */
const Collector *collector_with_flag(const char *flag);

/* Where an object goes when the fast path fails. Each may collect, and gives NULL if there is no room. */
uint8_t *gc_find_room(Thread *thread, size_t size, Placement *placement);
uint8_t *gc_find_runtime_room(Thread *thread, size_t size, Placement *placement);

static inline void gc_before_step(Thread *thread, bool may_step) {
    const Collector *collector = thread->vm->heap.collector;
    if (collector->before_step) collector->before_step(thread, may_step);
}

static inline void gc_catch_up(Thread *thread) {
    const Collector *collector = thread->vm->heap.collector;
    if (G_UNLIKELY(collector->catch_up)) collector->catch_up(thread);
}

/* System.gc() */
void gc_collect_on_request(Thread *thread);

/* Only a full collection unloads classes, and so makes room for `size` more bytes of them. */
void gc_collect_for_metaspace(Thread *thread, size_t size, bool is_last_resort);

/* What -Xlog:gc* says before the program and after it. */
void gc_log_start(Vm *vm);
void gc_log_exit(Vm *vm);
