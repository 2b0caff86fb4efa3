/* Which objects are the parts of a library object. Only a card can hide its parts, so owners are looked for
 * only where there are few enough objects for cards. */
#include "model/library.h"
#include "model/reach/analysis.h"
#include "model/reachability.h"

static ObjectId owner_of(const Model *model, ObjectId part) {
    return GPOINTER_TO_UINT(g_hash_table_lookup(model->analysis->owners, GUINT_TO_POINTER(part)));
}

static void claim_parts(const Model *model, const ModelObject *owner, GPtrArray *parts) {
    g_ptr_array_set_size(parts, 0);
    library_find_parts(model, owner, parts);
    for (uint32_t i = 0; i < parts->len; i++) {
        const ModelObject *part = parts->pdata[i];
        if (object_id_is_runtime(part->id)) continue;

        /* A set claims its map and the map's parts, whichever of the two comes first. */
        ObjectId rival = owner_of(model, part->id);
        if (!rival || owner_of(model, rival) == owner->id)
            g_hash_table_insert(model->analysis->owners, GUINT_TO_POINTER(part->id),
                                GUINT_TO_POINTER(owner->id));
    }
}

static void find_owners(const Model *model) {
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    g_hash_table_remove_all(model->analysis->owners);
    const ModelClass *without_parts = NULL; /* neighbours are mostly alike */
    for (SpaceId space = 0; space < SPACE_RUNTIME; space++) {
        const GPtrArray *objects = model->heap.spaces[space].objects;
        for (uint32_t i = 0; i < objects->len && objects->len <= MOST_OBJECTS_WITH_CARDS; i++) {
            const ModelObject *object = objects->pdata[i];
            if (object->length >= 0 || object->is_freed || object->class == without_parts) continue;
            if (!library_may_have_parts(object))
                without_parts = object->class;
            else if (!owner_of(model, object->id) &&
                     library_item_count(model, object) <= MOST_OBJECTS_WITH_CARDS)
                claim_parts(model, object, parts);
        }
    }
}

ObjectId model_owner(const Model *model, const ModelObject *object) {
    uint64_t revision = model->heap.graph_revision + ((uint64_t)model->timeline.collection_count << 40);
    if (model->analysis->owners_graph_revision != revision) find_owners(model);
    model->analysis->owners_graph_revision = revision;
    ObjectId owner = owner_of(model, object->id);
    return model_object(model, owner) ? owner : 0;
}
