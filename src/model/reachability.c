/* The marks are made once, as a collector would make them, and then follow the events for as long as somebody
 * keeps asking. So a step costs what it changes, however large the heap is. */
#include "model/reachability.h"

#include "model/reach/analysis.h"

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
