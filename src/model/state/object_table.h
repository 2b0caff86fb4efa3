/* The model's objects by id. Neighbouring ids share a page, which knows whether it has changed since the last
 * snapshot, so that going back in time costs only as much as there is to undo. */
#pragma once

#include "base/free_lists.h"
#include "model/state/metaspace.h"

typedef struct {
    SpaceId space;
    uint64_t offset;
} Address;

typedef struct {
    _Alignas(8) ObjectId id;
    SpaceId space;
    const ModelClass *class;
    uint64_t offset, size;
    int32_t length; /* of an array, otherwise -1 */
    int32_t hash;   /* its identity hash; 0 until that has been asked for */
    Site site;
    uint32_t reference_count; /* see CountedEvent */
    uint8_t age;
    uint8_t placement;           /* a Placement */
    bool is_pooled : 1;          /* a String that is in the string memory */
    bool is_inflated : 1;        /* see InflatedEvent */
    bool is_abridged : 1;        /* see AllocateEvent */
    bool is_marked_by_cycle : 1; /* see CycleEvent, and model_cycle_colour */
    bool is_grey : 1, is_queued : 1;
    bool is_freed : 1;     /* only between two steps, and among a space's `before` */
    bool is_marked : 1;    /* these five only during a collection; a young one marks what fits nowhere */
    bool is_forwarded : 1; /* it has been given a new address, and has not moved yet */
    bool is_adjusted : 1;
    bool has_moved : 1;
    bool is_unscanned : 1; /* it is on the work list */
    Address other;         /* that new address; or, once it has moved, its old one */
    ObjectId next_in_work; /* belongs to work_list.c */
    uint32_t node;         /* belongs to heap/graph.c: ask model_reach */
    uint8_t bytes[];       /* object_known_size of them, the header included; read them with values.h */
} ModelObject;

enum { OBJECTS_PER_PAGE = 32, PAGES_PER_VOLUME = 2048, VOLUME_COUNT = 65536 };

typedef struct {
    _Alignas(8) uint32_t number; /* any of its ids, divided by OBJECTS_PER_PAGE */
    bool is_changed;
    size_t bytes; /* of its objects; a page with none is freed */
    ModelObject *objects[OBJECTS_PER_PAGE];
} ObjectPage;

typedef struct {
    uint32_t number, page_count;
    bool is_changed; /* some page of it is, or has gone */
    ObjectPage *pages[PAGES_PER_VOLUME];
} ObjectVolume;

typedef struct {
    ObjectVolume **volumes; /* by number */
    GPtrArray *in_use;      /* the same without the gaps */
    FreeLists memory;       /* has the objects and the pages */
    size_t count, bytes;
    size_t changed_bytes; /* about as many as the changed pages hold */
} ObjectTable;

void object_table_init(ObjectTable *table);
void object_table_clear(ObjectTable *table);

static inline uint64_t object_known_size(const ModelObject *object) {
    return object->is_abridged ? ABRIDGED_SIZE : object->size;
}

static inline size_t object_footprint(const ModelObject *object) {
    return sizeof *object + align_up(object_known_size(object), 8);
}

static inline uint32_t object_volume_number(ObjectId id) {
    return id / OBJECTS_PER_PAGE / PAGES_PER_VOLUME;
}

static inline ObjectPage *object_table_page(const ObjectTable *table, uint32_t number) {
    const ObjectVolume *volume = table->volumes[number / PAGES_PER_VOLUME];
    return volume ? volume->pages[number % PAGES_PER_VOLUME] : NULL;
}

static inline ModelObject *object_table_find(const ObjectTable *table, ObjectId id) {
    const ObjectPage *page = object_table_page(table, id / OBJECTS_PER_PAGE);
    return page ? page->objects[id % OBJECTS_PER_PAGE] : NULL;
}

/* The one with the lowest id above `id`, or NULL. */
ModelObject *object_table_next(const ObjectTable *table, ObjectId id);

/* The object must be there. Whoever changes one gets it from here. */
ModelObject *object_table_edit(ObjectTable *table, ObjectId id);

/* A new object that is like this one, with zeros for its bytes. */
ModelObject *object_table_add(ObjectTable *table, const ModelObject *like);

/* The same in two parts, which spares a copy: it is all zeros, and the caller gives it that id and size. */
ModelObject *object_table_add_blank(ObjectTable *table, ObjectId id, uint64_t known_size);

void object_table_remove(ObjectTable *table, ObjectId id);
