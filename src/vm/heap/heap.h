/* The heap: one reserved stretch of memory that holds the runtime region, Eden, S0, S1 and Old, in that
 * order. Its rules are those of HotSpot's Serial collector in JDK 17. */
#pragma once

#include "vm/heap/card_table.h"
#include "vm/heap/sizing.h"
#include "vm/types.h"

enum { WORD_SIZE = 8, MAX_AGE = 15 };

/* Objects lie one after another from `bottom` to `top`, so a space can be walked. */
typedef struct {
    SpaceId id;
    uint8_t *bottom, *top;
    uint8_t *end;   /* of its present capacity */
    uint8_t *limit; /* of the capacity it may grow to */
} Space;

/* A moving average that errs on the high side, by three times the average deviation. */
typedef struct {
    float average, deviation;
    uint32_t sample_count;
} PaddedAverage;

typedef struct {
    uint8_t *base;
    size_t reserved;
    size_t fast_size_limit; /* objects from this size on take the slow path */
    ObjectId next_number, next_runtime_number;
    Space spaces[SPACE_COUNT];
    Space *from, *to;
    CardTable cards;
    HeapSizes sizes;
    GPtrArray *roots;       /* of Ref *: see roots_add */
    Ref pending_references; /* cleared by the collector, and waiting for the Reference Handler thread */
    GQueue reference_handlers;

    uint32_t collection_count, full_count;
    uint32_t tenuring_threshold;
    uint32_t shrink_percent;
    PaddedAverage promoted;
    bool is_tight;          /* a young collection is known to be of no use */
    size_t free_after_full; /* the more there was, the longer soft references last */
} Heap;

MUST_CHECK bool heap_init(Heap *heap, const HeapOptions *options, Error *error);
void heap_clear(Heap *heap);

/* Divides `size` bytes among Eden and the survivor spaces, which must be empty. */
void heap_divide_young(Heap *heap, size_t size);

/* Grows Old by at least `size` bytes or, failing that, as far as it can. */
void heap_grow_old(Heap *heap, size_t size);

/* Room for an object at the top of a space, or NULL. */
uint8_t *heap_take(Heap *heap, Space *space, size_t size);

/* As HotSpot counts them, these leave out one survivor space. */
size_t heap_used(const Heap *heap);
size_t heap_capacity(const Heap *heap);
size_t heap_max_capacity(const Heap *heap);

static inline size_t space_used(const Space *space) {
    return (size_t)(space->top - space->bottom);
}

static inline size_t space_free(const Space *space) {
    return (size_t)(space->end - space->top);
}

static inline size_t space_capacity(const Space *space) {
    return (size_t)(space->end - space->bottom);
}

static inline bool space_holds(const Space *space, const void *address) {
    return (const uint8_t *)address >= space->bottom && (const uint8_t *)address < space->end;
}

static inline bool heap_is_young(const Heap *heap, const void *address) {
    const uint8_t *at = address;
    return at >= heap->spaces[SPACE_EDEN].bottom && at < heap->spaces[SPACE_OLD].bottom;
}
