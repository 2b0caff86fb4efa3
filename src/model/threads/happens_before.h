/* The threads' latest actions as a graph (JLS 17.4.5). One action happens-before another if a path leads
 * there: onwards within a thread, and along the edges that synchronisation makes between threads. */
#pragma once

#include "model/threads/variables.h"

enum { NO_NODE = -1 };

typedef struct {
    ActionEvent action;
    int source;       /* the node that its edge comes from, which is an earlier one; or NO_NODE */
    bool is_repeated; /* it also stands for earlier rounds of a loop */
    bool lacks_value; /* it is known only from a race or an edge; or it is the read that is about to happen */
} ActionNode;

/* ActionNodes in the order of time. An action that the VM no longer keeps is among them if an edge, a race or
 * a value that is still in doubt comes from it. At a `read` step, that read is the last. Free the array. */
GArray *model_action_graph(const Model *model);

static inline ActionNode *graph_node(const GArray *graph, int index) {
    return &g_array_index(graph, ActionNode, index);
}

/* The latest node of that step which works on the variable or, if there is none, of that step at all; or else
 * a later round that stands for it. */
int graph_find(const GArray *graph, const ActionSite *site, ObjectId object, uint32_t offset);

/* For each node, whether it happens-before that one. Free it with g_free. */
bool *graph_nodes_before(const GArray *graph, int node);

/* The node whose edge has made `earlier` happen-before all that the thread does from now on; or NO_NODE. */
int graph_edge_that_orders(const GArray *graph, int earlier, ThreadId thread);

/* Where the current thread stands. */
ActionSite model_current_site(const Model *model);
