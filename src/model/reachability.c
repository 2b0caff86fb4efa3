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
    g_clear_pointer(&analysis->strong, marking_free);
    g_clear_pointer(&analysis->any, marking_free);
    g_clear_pointer(&analysis->graph, graph_free);
}

void analysis_free(Analysis *analysis) {
    drop_graph(analysis);
    g_hash_table_unref(analysis->owners);
    hold_free(analysis->hold);
    census_free(analysis->census);
    g_free(analysis);
}

void analysis_note(const Model *model, const Event *event) {
    Graph *graph = model->analysis->graph;
    if (!graph) return;
    graph->scanner.model = model;
    if (!graph_note(graph, event)) drop_graph(model->analysis);
}

Analysis *analysis_of(const Model *model) {
    Analysis *analysis = model->analysis;
    if (analysis->graph) analysis->graph->scanner.model = model;
    if (!analysis->graph) {
        analysis->graph = graph_new(model);
        analysis->strong = marking_new(analysis->graph);
        analysis->any = marking_new_with_weak(analysis->strong);
    } else if (analysis->revision != model->revision) {
        graph_catch_up(analysis->graph);
        marking_update(analysis->strong);
        marking_update(analysis->any);
        graph_forget_changes(analysis->graph);
    }
    analysis->revision = model->revision;
    return analysis;
}

Reach model_reach(const Model *model, const ModelObject *object) {
    if (object->is_freed) return REACH_GARBAGE;
    const Analysis *analysis = analysis_of(model);
    if (marking_has(analysis->strong, object->node)) return REACH_STRONG;
    return marking_has(analysis->any, object->node) ? REACH_WEAK : REACH_GARBAGE;
}
