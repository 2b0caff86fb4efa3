/* The marks are made once, as a collector would make them, and then follow the events for as long as somebody
 * keeps asking. So a step costs what it changes, however large the heap is. */
#include "model/heap/reachability.h"

#include "model/heap/analysis.h"
#include "model/state/library.h"

Analysis *analysis_new(void) {
    Analysis *analysis = g_new(Analysis, 1);
    *analysis = (Analysis){.owners = g_hash_table_new(NULL, NULL), .owners_graph_revision = NEVER};
    return analysis;
}

static void drop_graph(Analysis *analysis) {
    analysis->is_marked = false;
    g_clear_pointer(&analysis->hold, hold_free);
    g_clear_pointer(&analysis->strong, marking_free);
    g_clear_pointer(&analysis->any, marking_free);
    g_clear_pointer(&analysis->graph, graph_free);
}

void analysis_free(Analysis *analysis) {
    drop_graph(analysis);
    g_hash_table_unref(analysis->owners);
    census_free(analysis->census);
    g_free(analysis);
}

/* May be NULL. */
static Graph *graph_of(const Model *model) {
    Graph *graph = model->analysis->graph;
    if (graph) graph->scanner.model = model;
    return graph;
}

void analysis_note(const Model *model, const Event *event) {
    Graph *graph = graph_of(model);
    if (graph && !graph_note(graph, event)) drop_graph(model->analysis);
}

void analysis_note_restoring(const Model *model, const ModelObject *object, const ModelObject *saved) {
    Graph *graph = graph_of(model);
    if (graph && !graph_note_restoring(graph, object, saved)) drop_graph(model->analysis);
}

void analysis_note_restored(const Model *model) {
    if (graph_of(model)) graph_note_all_stacks(graph_of(model));
}

void analysis_forget(const Model *model) {
    drop_graph(model->analysis);
}

/* What changes meanwhile is noted as always, and made up for when the marks are first used. */
bool model_mark_some(const Model *model, size_t effort) {
    Analysis *analysis = model->analysis;
    if (analysis->is_marked) return true;
    if (!graph_of(model)) {
        analysis->graph = graph_new(model);
        analysis->strong = marking_new(analysis->graph);
        analysis->revision = model->revision;
    }
    if (!graph_scan_some(analysis->graph, &effort) || !marking_spread_some(analysis->strong, &effort))
        return false;
    if (!analysis->any) analysis->any = marking_new_with_weak(analysis->strong);
    return analysis->is_marked = marking_spread_some(analysis->any, &effort);
}

bool model_is_marked(const Model *model) {
    return model->analysis->is_marked;
}

bool model_is_marking(const Model *model) {
    return model->analysis->graph && !model->analysis->is_marked;
}

Analysis *analysis_of(const Model *model) {
    Analysis *analysis = model->analysis;
    model_mark_some(model, SIZE_MAX);
    if (graph_of(model) && analysis->revision != model->revision) {
        graph_catch_up(analysis->graph);
        marking_update(analysis->strong);
        marking_update(analysis->any);
        graph_forget_changes(analysis->graph);
    }
    analysis->revision = model->revision;
    return analysis;
}

GPtrArray *model_referrers(const Model *model, const ModelObject *object) {
    Graph *graph = analysis_of(model)->graph;
    GPtrArray *referrers = g_ptr_array_new();
    for (uint32_t *link = &graph_node(graph, object->node)->first_edge;
         graph_next_edge(graph, object->node, link); link = &graph_edge(graph, *link)->next)
        g_ptr_array_add(referrers, (void *)graph_node(graph, graph_edge(graph, *link)->holder)->object);
    return referrers;
}

Reach model_reach(const Model *model, const ModelObject *object) {
    return model->heap.is_summarised && !object->is_freed ? REACH_STRONG : model_traced_reach(model, object);
}

Reach model_traced_reach(const Model *model, const ModelObject *object) {
    if (object->is_freed) return REACH_GARBAGE;
    const Analysis *analysis = analysis_of(model);
    if (marking_has(analysis->strong, object->node)) return REACH_STRONG;
    return marking_has(analysis->any, object->node) ? REACH_WEAK : REACH_GARBAGE;
}

/* ---- Owners ---- */

/* Which objects are the parts of a library object. Only a card can hide its parts, so owners are looked for
 * only where there are few enough objects for cards. */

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
