/* What a snapshot is made of, and how each part of a model is saved and restored. Snapshots share the parts
 * that are the same in them, and keep a tally of their bytes. */
#pragma once

#include "base/common.h"
#include "model/state/heap.h"
#include "model/state/model.h"

typedef struct {
    size_t size;
    size_t *tally;
    uint32_t holders;
    uint32_t number; /* of the page of objects, if it is one */
    uint8_t bytes[];
} Part;

Part *part_new(size_t size, size_t *tally);
void part_release(void *part);

static inline Part *part_share(Part *part) {
    part->holders++;
    return part;
}

static inline bool part_equals(const Part *part, Bytes bytes) {
    return part->size == bytes.size && (bytes.size == 0 || memcmp(part->bytes, bytes.data, bytes.size) == 0);
}

/* `earlier` itself if it has these very bytes, and otherwise a copy of them. `earlier` may be NULL. */
Part *part_keep(Part *earlier, Bytes bytes, size_t *tally);

/* ---- Objects ---- */

/* The objects of a snapshot, in volumes and pages as the table has them. What has not changed is shared with
 * `base`, which was last saved from the table or restored to it. */

GPtrArray *objects_save(ObjectTable *table, const GPtrArray *base, size_t *tally);

/* With `has_new_classes`, the objects that stay are pointed from their old classes to those of `metaspace`.
 */
void objects_restore(Model *model, const GPtrArray *base, const GPtrArray *saved, bool has_new_classes);

/* ---- Lists ---- */

/* The heap's lists of objects in a snapshot. Each is cut into runs of ids, a Part for each. Between
 * collections a list only grows at its end, so all its runs but the last are still those of `base`: the lists
 * that were last saved from the heap or restored to it, or NULL. */

/* For each list, its Parts; or NULL if the heap does not have it now. */
GPtrArray *lists_save(ModelHeap *heap, const GPtrArray *base, size_t *tally);

/* The objects must have been restored already. */
void lists_restore(ModelHeap *heap, const GPtrArray *base, const GPtrArray *lists);

/* ---- All the rest ---- */

/* All of a model but its metaspace, its objects and their lists, which have ways of their own. One walk
 * serves for saving and for restoring, so the two cannot disagree. */

/* A list of Parts. Each that is the same as in `base`, which may be NULL, is shared with it. */
GPtrArray *rest_save(Model *model, const GPtrArray *base, size_t *tally);

/* The model's metaspace must have been restored already. */
void rest_restore(Model *model, const GPtrArray *parts);
