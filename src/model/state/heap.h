/* A copy of the whole heap, in which every reference is an ObjectId. A space lists the program's objects. The
 * JDK's own, the runtime objects, can be looked up like any other, but a space only counts them. */
#pragma once

#include "model/state/object_table.h"
#include "model/state/ranges.h"

typedef struct {
    uint64_t count, bytes;
} Tally;

typedef struct {
    uint64_t capacity, max_capacity, used;
    bool is_from;
    uint64_t bytes_by_age[MAX_AGE + 1];

    /* ModelObjects in address order, or see model_space_order. Until a collection is over, what it has moved
     * to another space is listed in both; the entry whose `space` differs from this one is the forwarding
     * pointer left behind. */
    GPtrArray *objects;

    /* During a collection, and otherwise NULL: all that lay here when it began, even if that has since moved
     * or been freed; and what it has moved to a new address here. Both are in address order. */
    GPtrArray *before, *settled;

    Tally runtime;
    Tally runtime_before;   /* during a collection, when it began */
    GArray *runtime_ranges; /* where they lie or, during a collection, lay */

    /* The program's objects that the model knows only by their sum. `bytes_by_age` includes them. */
    Tally summarised, summarised_before;
    uint64_t summarised_by_age[MAX_AGE + 1];
} ModelSpace;

typedef struct {
    RegionEvent state;
    uint32_t cards[MOST_LISTED_CARDS]; /* its remembered set, if that has no more */
} ModelRegion;

typedef struct {
    HeapShape shape;
    uint64_t region_size;           /* 0 without regions; see regions.h */
    GArray *regions;                /* of ModelRegion, by index, up to the last that is committed */
    ModelSpace spaces[SPACE_COUNT]; /* those that the shape lacks are empty */
    ObjectTable objects;            /* the freed too, for as long as they are listed */
    ObjectId next_object;           /* the number of the next object that the program allocates */
    GArray *roots;                  /* the RootEvents of what the VM itself holds, by index */
    LimitsEvent limits;
    CycleEvent cycle;
    GArray *tlabs;          /* the TlabEvents of the threads that have one, in address order */
    GByteArray *cards;      /* Old's, from its bottom: 1 for a dirty one. Those beyond the last are clean. */
    GArray *native_blocks;  /* the NativeBlockEvents of those that have not been freed, oldest first */
    GPtrArray *pooled;      /* the ModelObjects of the string pool, oldest first; most are the JDK's own */
    ObjectId newest_in_old; /* allocated there since the last step */
    bool is_summarised;     /* see SummaryEvent; then nothing is known to be garbage */
    GArray *census;         /* the CensusEvents of the last keyframe */
    GPtrArray *freed;       /* ModelObjects that the spaces still list */
    GPtrArray *buried;      /* freed ones that only the spaces' `before` list */
    bool is_untidy[SPACE_COUNT];
    bool has_runtime_changed; /* the running collection has moved or freed a runtime object */
    bool is_reshuffled; /* since the last snapshot, some list has changed other than by growing at its end */
    uint64_t graph_revision; /* grows whenever an object comes, or a reference in one may change */
} ModelHeap;

void model_heap_init(ModelHeap *heap);
void model_heap_clear(ModelHeap *heap);
void model_heap_fold(ModelHeap *heap, const ModelMetaspace *metaspace, const Event *event);

static inline ModelObject *model_heap_find(const ModelHeap *heap, ObjectId id) {
    ModelObject *object = object_table_find(&heap->objects, id);
    return object && !object->is_freed ? object : NULL;
}

HeapUsage model_heap_usage(const ModelHeap *heap);

static inline SpaceRole model_space_role(const ModelHeap *heap, SpaceId space) {
    return shape_role(&heap->shape, space);
}

/* Where an offset ranks in the lists of a space. The young spaces take their regions from the top of the heap
 * down, so their lists have them in that order, and still grow at the end. */
static inline uint64_t model_space_order(const ModelHeap *heap, SpaceId space, uint64_t offset) {
    bool is_descending = heap->region_size && model_space_role(heap, space) < ROLE_OLD;
    return is_descending ? offset ^ ~(heap->region_size - 1) : offset;
}

/* One of the two spaces that take turns; the runtime region if there are none. */
SpaceId model_paired_space(const ModelHeap *heap, bool is_from);

static inline SpaceId model_from_space(const ModelHeap *heap) {
    return model_paired_space(heap, true);
}

static inline SpaceId model_to_space(const ModelHeap *heap) {
    return model_paired_space(heap, false);
}

/* See shape_find. */
static inline const ModelSpace *model_space_with(const ModelHeap *heap, SpaceRole role) {
    return &heap->spaces[shape_find(&heap->shape, role)];
}

/* Takes freed objects off the spaces' lists, and those that have moved away unless `keeps_forwarded`. */
void model_heap_tidy(ModelHeap *heap, bool keeps_forwarded);

/* Starts the spaces' `before` and `settled`, and drops them again along with the objects' flags. */
void model_heap_begin_collection(ModelHeap *heap);
void model_heap_end_collection(ModelHeap *heap);

/* A space's objects or, during a collection, those that it began with. */
static inline const GPtrArray *model_space_residents(const ModelSpace *space) {
    return space->before ? space->before : space->objects;
}

/* Where the object lay when the running collection began. */
static inline Address object_origin(const ModelObject *object) {
    return object->has_moved ? object->other : (Address){object->space, object->offset};
}

/* For a pass over a long list, which would otherwise wait for memory at each object. */
static inline const ModelObject *objects_read(const GPtrArray *objects, uint32_t index) {
    enum { AHEAD = 24 };
    if (index + AHEAD < objects->len) __builtin_prefetch(objects->pdata[index + AHEAD]);
    return objects->pdata[index];
}

/* In a list in address order, the index of the first object that ends above `offset`, or else the length. */
size_t objects_search(const GPtrArray *objects, uint64_t offset, bool by_origin);

static inline bool object_id_is_runtime(ObjectId id) {
    return id & RUNTIME_OBJECT_BIT;
}

/* The runtime objects in the order of their ids, from NULL on and up to NULL. */
ModelObject *model_heap_next_runtime(const ModelHeap *heap, const ModelObject *object);
