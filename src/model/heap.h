/* A copy of the whole heap, the runtime region included, in which every reference is an ObjectId. */
#pragma once

#include "model/metaspace.h"

typedef struct {
    SpaceId space;
    uint64_t offset;
} Address;

typedef struct {
    ObjectId id;
    SpaceId space;
    const ModelClass *class;
    uint64_t offset, size;
    int32_t length; /* of an array, otherwise -1 */
    uint8_t age;
    uint8_t placement;     /* a Placement */
    bool is_pooled : 1;    /* a String that is in the string pool */
    bool is_freed : 1;     /* only between two steps */
    bool is_marked : 1;    /* these three only during a collection; a young one marks what fits nowhere */
    bool is_forwarded : 1; /* it has been given a new address, and has not moved yet */
    bool is_adjusted : 1;
    Address other; /* that new address; or, once it has moved, its old one */
    uint8_t reach; /* these two belong to reachability.c: ask model_reach and model_owner */
    ObjectId owner;
    uint8_t bytes[]; /* `size` of them, the header included; read them with values.h */
} ModelObject;

typedef struct {
    uint64_t capacity, max_capacity, used;
    bool is_from;
    uint64_t bytes_by_age[MAX_AGE + 1];

    /* ModelObjects in address order. Until a collection is over, what it has moved to another space is listed
     * in both; the entry whose `space` differs from this one stands for the forwarding pointer left behind.
     */
    GPtrArray *objects;
} ModelSpace;

typedef struct {
    ModelSpace spaces[SPACE_COUNT];
    GHashTable *objects; /* ModelObject by id */
    GArray *roots;       /* the RootEvents of what the VM itself holds, by index */
    LimitsEvent limits;
    GArray *tlabs;          /* the TlabEvents of the threads that have one, in address order */
    GByteArray *cards;      /* Old's, from its bottom: 1 for a dirty one. Those beyond the last are clean. */
    GArray *native_blocks;  /* the NativeBlockEvents of those that have not been freed, oldest first */
    GPtrArray *pooled;      /* the ModelObjects of the string pool, oldest first; most are the JDK's own */
    ObjectId newest_in_old; /* allocated there since the last step */
    GPtrArray *freed;       /* ModelObjects that the spaces still list */
    bool is_untidy[SPACE_COUNT];
    uint64_t graph_revision; /* grows whenever an object comes or goes, or a reference in one may change */
} ModelHeap;

void model_heap_init(ModelHeap *heap);
void model_heap_clear(ModelHeap *heap);
ModelObject *model_heap_find(const ModelHeap *heap, ObjectId id);
void model_heap_fold(ModelHeap *heap, const ModelMetaspace *metaspace, const Event *event);

/* Takes freed objects off the spaces' lists, and those that have moved away unless `keeps_forwarded`. */
void model_heap_tidy(ModelHeap *heap, bool keeps_forwarded);

static inline bool object_id_is_runtime(ObjectId id) {
    return id & RUNTIME_OBJECT_BIT;
}
