/* The heap: one reserved stretch of memory that holds the runtime region, Eden, S0, S1 and Old, in that
 * order. Its rules are those of HotSpot's Serial collector in JDK 17. */
#pragma once

#include "vm/heap/average.h"
#include "vm/heap/card_table.h"
#include "vm/heap/sites.h"
#include "vm/heap/sizing.h"
#include "vm/trace/summary.h"
#include "vm/types.h"

/* Objects lie one after another from `bottom` to `top`, so a space can be walked. */
typedef struct {
    SpaceId id;
    uint8_t *bottom, *top;
    uint8_t *end;   /* of its present capacity */
    uint8_t *limit; /* of the capacity it may grow to */
} Space;

/* Clearing an object of this size takes time of its own, which only the slow path can charge. */
#define LEAST_CHARGED_SIZE (4 * KB)

/* Marking, clearing, forwarding, adjusting and moving. */
enum { MOST_STEPS_PER_OBJECT = 5 };

/* See roots_add. */
typedef struct {
    Ref *place;
    Loader *owner; /* NULL unless it goes when that loader is unloaded */
} Root;

typedef struct {
    uint8_t *base;
    size_t reserved;
    size_t reference_size;  /* in a field or an element */
    size_t fast_size_limit; /* objects from this size on take the slow path */
    ObjectId next_number, next_runtime_number;
    Space spaces[SPACE_COUNT];
    Space *from, *to;
    CardTable cards;
    HeapSizes sizes;
    Sites sites;
    Summary summary;
    GArray *roots;          /* of Root */
    GArray *free_roots;     /* of uint32_t: the indexes that unloading has freed */
    Ref pending_references; /* cleared by the collector, and waiting for the Reference Handler thread */
    GQueue reference_handlers;
    Ref boot_ballast;

    uint32_t collection_count, full_count;
    GcPhase phase;        /* of the full collection in progress, */
    uint64_t phase_step;  /* and the step at which that began */
    uint64_t folded_from; /* from this step on, the collection in progress takes none for its objects */
    uint32_t tenuring_threshold;
    uint32_t shrink_percent;
    Average promoted;
    Average allocating_threads;
    bool uses_tlabs;
    bool has_array_classes; /* false early in the boot, when there can be neither fillers nor ballast */
    bool must_find_room;    /* what the heap has no room for goes to the runtime region */
    HeapUsage peak, after_boot;
    int64_t pause_time[COLLECTION_FULL + 1]; /* nanoseconds in all, by kind */
    uint32_t traced_errors;                  /* how many OutOfMemoryErrors have been given a stack trace */
    bool is_tight;                           /* a young collection is known to be of no use */
    size_t free_after_full;                  /* the more there was, the longer soft references last */
} Heap;

MUST_CHECK bool heap_init(Heap *heap, const HeapOptions *options, Error *error);
void heap_clear(Heap *heap);

/* Divides `size` bytes among Eden and the survivor spaces, which must be empty. */
void heap_divide_young(Heap *heap, size_t size);

/* Grows Old by at least `size` bytes or, failing that, as far as it can. */
void heap_grow_old(Heap *heap, size_t size);

/* As HotSpot counts them, these leave out one survivor space. */
HeapUsage heap_usage(const Heap *heap);
void heap_note_peak(Heap *heap);
size_t heap_used(const Heap *heap);
size_t heap_capacity(const Heap *heap);
size_t heap_max_capacity(const Heap *heap);

/* How much of a survivor space the survivors should fill at most. */
size_t heap_desired_survivor_size(const Heap *heap, const HeapOptions *options);

size_t heap_direct_memory_limit(const Heap *heap, const HeapOptions *options);

static inline size_t space_used(const Space *space) {
    return (size_t)(space->top - space->bottom);
}

static inline size_t space_free(const Space *space) {
    return (size_t)(space->end - space->top);
}

static inline size_t space_capacity(const Space *space) {
    return (size_t)(space->end - space->bottom);
}

static inline size_t space_max_capacity(const Space *space) {
    return (size_t)(space->limit - space->bottom);
}

static inline bool space_holds(const Space *space, const void *address) {
    return (const uint8_t *)address >= space->bottom && (const uint8_t *)address < space->end;
}

static inline uint64_t space_offset(const Space *space, const void *address) {
    return (uint64_t)((const uint8_t *)address - space->bottom);
}

static inline const Space *heap_space_of(const Heap *heap, const void *address) {
    const Space *space = heap->spaces;
    while (!space_holds(space, address)) space++;
    return space;
}

static inline bool heap_is_young(const Heap *heap, const void *address) {
    const uint8_t *at = address;
    return at >= heap->spaces[SPACE_EDEN].bottom && at < heap->spaces[SPACE_OLD].bottom;
}

/* Room for an object at the top of a space, or NULL. */
static inline uint8_t *heap_take(Heap *heap, Space *space, size_t size) {
    if (size > space_free(space)) return NULL;
    uint8_t *start = space->top;
    space->top += size;
    if (!heap_is_young(heap, start)) card_table_note_object(&heap->cards, start, size);
    return start;
}
