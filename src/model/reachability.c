/* A plain mark from the roots, as a collector would do it. Most steps only copy references between slots, so
 * the marks stand for as long as neither the heap's graph nor the set of objects that the stacks hold
 * changes. */
#include "model/reachability.h"

#include "model/library.h"
#include "model/values.h"

#define NEVER UINT64_MAX

struct Analysis {
    uint64_t checked_revision; /* of the model, when the marks were last known to be right */
    uint64_t marked_graph;     /* the heap's graph_revision when they were made */
    GArray *stack_roots;       /* the ObjectIds that the threads held then, sorted and distinct */
    uint64_t owners_graph;     /* the graph_revision when the owners were found */
};

Analysis *analysis_new(void) {
    Analysis *analysis = g_new(Analysis, 1);
    *analysis = (Analysis){NEVER, NEVER, g_array_new(false, false, sizeof(ObjectId)), NEVER};
    return analysis;
}

void analysis_free(Analysis *analysis) {
    g_array_unref(analysis->stack_roots);
    g_free(analysis);
}

/* ---- Roots ---- */

static int compare_ids(const void *left, const void *right) {
    ObjectId a = *(const ObjectId *)left, b = *(const ObjectId *)right;
    return (a > b) - (a < b);
}

static void add_thread_roots(const ModelThread *thread, GArray *roots) {
    g_array_append_vals(roots, thread->held->data, thread->held->len);
    for (uint32_t depth = 0; depth < thread->depth; depth++) {
        const ModelFrame *frame = &thread->frames[depth];
        const ModelLoader *loader = frame->method->owner->loader;
        if (loader->kind == LOADER_CUSTOM) g_array_append_val(roots, loader->object);
        for (uint32_t slot = 0; slot < (uint32_t)frame->local_count + frame->operand_count; slot++) {
            ObjectId id = (ObjectId)frame->slots[slot];
            if (id && model_slot_type(frame, slot) == SLOT_REF) g_array_append_val(roots, id);
        }
    }
}

static GArray *find_stack_roots(const Model *model) {
    GArray *roots = g_array_new(false, false, sizeof(ObjectId));
    for (ThreadId id = 0; id < model->threads->len; id++) {
        if (model_thread(model, id)) add_thread_roots(model_thread(model, id), roots);
    }
    g_array_sort(roots, compare_ids);
    ObjectId *ids = (ObjectId *)roots->data;
    uint32_t distinct = 0;
    for (uint32_t i = 0; i < roots->len; i++) {
        if (i == 0 || ids[i] != ids[distinct - 1]) ids[distinct++] = ids[i];
    }
    return g_array_set_size(roots, distinct);
}

static bool are_same_ids(const GArray *a, const GArray *b) {
    return a->len == b->len && (a->len == 0 || memcmp(a->data, b->data, a->len * sizeof(ObjectId)) == 0);
}

/* ---- Marking ---- */

typedef struct {
    const Model *model;
    Reach reach;        /* what is being marked: first the strong, then the weak */
    GPtrArray *pending; /* marked, but not scanned yet */
    GArray *referents;  /* the ObjectIds that weak fields hold */
} Marker;

static void mark(Marker *marker, ObjectId id) {
    ModelObject *object = id ? model_heap_find(&marker->model->heap, id) : NULL;
    if (!object || object->reach != REACH_GARBAGE) return;
    object->reach = marker->reach;
    g_ptr_array_add(marker->pending, object);
}

static void mark_all(Marker *marker, const GArray *ids) {
    for (uint32_t i = 0; i < ids->len; i++) mark(marker, g_array_index(ids, ObjectId, i));
}

static void scan_fields(Marker *marker, const ModelObject *object, const GPtrArray *fields) {
    for (uint32_t i = 0; i < fields->len; i++) {
        const ModelField *field = fields->pdata[i];
        if (!descriptor_is_reference(*field->descriptor)) continue;
        ObjectId id = value_object(model_field(object, field));
        if (field->is_weak && marker->reach == REACH_STRONG) {
            g_array_append_val(marker->referents, id);
        } else {
            mark(marker, id);
        }
    }
}

static void scan_pending(Marker *marker) {
    while (marker->pending->len) {
        const ModelObject *object = g_ptr_array_steal_index_fast(marker->pending, marker->pending->len - 1);
        int32_t references = descriptor_is_reference(object->class->element) ? object->length : 0;
        for (int32_t i = 0; i < references; i++) mark(marker, value_object(model_element(object, i)));
        scan_fields(marker, object, object->class->fields);
        if (object->class->loader->kind == LOADER_CUSTOM) mark(marker, object->class->loader->object);
        const ModelClass *mirrored =
            object->space == SPACE_RUNTIME ? model_mirrored_class(marker->model, object) : NULL;
        if (mirrored) scan_fields(marker, object, mirrored->statics);
    }
}

/* A custom loader's roots count only once the loader has been reached, and they may lead to another. */
static void mark_from_vm(Marker *marker) {
    const GArray *roots = marker->model->heap.roots;
    do {
        scan_pending(marker);
        for (uint32_t i = 0; i < roots->len; i++) {
            const RootEvent *root = &g_array_index(roots, RootEvent, i);
            const ModelLoader *loader = model_loader(marker->model, root->loader);
            const ModelObject *owner = loader ? model_object(marker->model, loader->object) : NULL;
            if (!owner || owner->reach != REACH_GARBAGE) mark(marker, root->object);
        }
    } while (marker->pending->len);
}

static void mark_heap(const Model *model) {
    for (SpaceId space = 0; space < SPACE_COUNT; space++) {
        const GPtrArray *objects = model->heap.spaces[space].objects;
        for (uint32_t i = 0; i < objects->len; i++) ((ModelObject *)objects->pdata[i])->reach = REACH_GARBAGE;
    }
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_autoptr(GArray) referents = g_array_new(false, false, sizeof(ObjectId));
    Marker marker = {model, REACH_STRONG, pending, referents};
    mark_all(&marker, model->analysis->stack_roots);
    mark_from_vm(&marker);

    marker.reach = REACH_WEAK;
    mark_all(&marker, referents);
    mark_from_vm(&marker);
}

Reach model_reach(const Model *model, const ModelObject *object) {
    Analysis *analysis = model->analysis;
    if (object->is_freed) return REACH_GARBAGE;
    if (analysis->checked_revision != model->revision) {
        g_autoptr(GArray) old_roots = analysis->stack_roots;
        analysis->stack_roots = find_stack_roots(model);
        if (analysis->marked_graph != model->heap.graph_revision ||
            !are_same_ids(old_roots, analysis->stack_roots)) {
            mark_heap(model);
        }
        analysis->marked_graph = model->heap.graph_revision;
        analysis->checked_revision = model->revision;
    }
    return object->reach;
}

/* ---- Owners ---- */

static void claim_parts(const Model *model, const ModelObject *owner, GPtrArray *parts) {
    g_ptr_array_set_size(parts, 0);
    library_find_parts(model, owner, parts);
    for (uint32_t i = 0; i < parts->len; i++) {
        ModelObject *part = parts->pdata[i];
        if (part->space == SPACE_RUNTIME) continue;

        /* A set claims its map and the map's parts, whichever of the two comes first. */
        const ModelObject *rival = model_object(model, part->owner);
        if (!rival || rival->owner == owner->id) part->owner = owner->id;
    }
}

static void find_owners(const Model *model) {
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    for (SpaceId space = 0; space < SPACE_RUNTIME; space++) {
        const GPtrArray *objects = model->heap.spaces[space].objects;
        for (uint32_t i = 0; i < objects->len; i++) ((ModelObject *)objects->pdata[i])->owner = 0;
    }
    for (SpaceId space = 0; space < SPACE_RUNTIME; space++) {
        const GPtrArray *objects = model->heap.spaces[space].objects;
        for (uint32_t i = 0; i < objects->len; i++) {
            const ModelObject *object = objects->pdata[i];
            if (object->length < 0 && !object->owner && !object->is_freed) claim_parts(model, object, parts);
        }
    }
}

ObjectId model_owner(const Model *model, const ModelObject *object) {
    if (model->analysis->owners_graph != model->heap.graph_revision) {
        find_owners(model);
        model->analysis->owners_graph = model->heap.graph_revision;
    }
    return model_object(model, object->owner) ? object->owner : 0;
}
