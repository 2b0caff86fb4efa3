/* A heap of regions, and what its concurrent cycle knows of each object. */
#pragma once

#include "model/state/heap.h"

/* NULL beyond the last that is committed. */
static inline const ModelRegion *model_region(const ModelHeap *heap, uint64_t index) {
    return index < heap->regions->len ? &g_array_index(heap->regions, ModelRegion, index) : NULL;
}

/* The one that holds the address. NULL in the runtime region, and if the heap has no regions. */
const ModelRegion *model_region_at(const ModelHeap *heap, Address address);

/* A list of the program's ModelObjects that start in the region, in address order. During a collection these
 * are the ones that it began with, even if they have since moved or been freed. */
GPtrArray *model_region_residents(const ModelHeap *heap, uint32_t index);

/* The same of those that the running collection has moved there. */
GPtrArray *model_region_arrivals(const ModelHeap *heap, uint32_t index);

typedef struct {
    uint32_t by_kind[REGION_KIND_COUNT];
    uint32_t committed, chosen, candidates;
    uint64_t marked, markable; /* bytes: so far, and of all that the running cycle has to judge */
} RegionCounts;

RegionCounts model_region_counts(const ModelHeap *heap);

typedef enum {
    COLOUR_NONE,  /* nothing is being traced */
    COLOUR_WHITE, /* not reached so far, though it may be `is_queued` */
    COLOUR_GREY,
    COLOUR_BLACK,
    COLOUR_EXEMPT, /* it counts as alive unseen: for a cycle what is new, for a young pause what is old */
} MarkingColour;

MarkingColour model_cycle_colour(const ModelHeap *heap, const ModelObject *object);

/* Stores and Reference.get() have to mind the cycle. */
static inline bool model_cycle_is_marking(const ModelHeap *heap) {
    return heap->cycle.is_running && heap->cycle.phase <= CYCLE_MARK;
}

/* "Eden", "free". Not yet translated. */
const char *region_kind_name(RegionKind kind);
