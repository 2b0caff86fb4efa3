#include "model/heap/marking.h"

#define LOOSE UINT32_MAX

/* What a node hangs from. */
typedef struct {
    Node parent;   /* 0 if it is not marked, and LOOSE while it waits for another */
    uint32_t word; /* of the parent, in which the reference lies */
} Support;

struct Marking {
    Graph *graph;
    bool follows_weak;
    GArray *supports;      /* by Node */
    GArray *forest;        /* the same tree as ForestNodes */
    GArray *pending;       /* Nodes that have been marked, and not scanned yet, */
    uint32_t next_pending; /* from this index on */
    GArray *loose;         /* Nodes that have been cut off during this update */
};

static Support *support_of(const Marking *marking, Node node) {
    return &g_array_index(marking->supports, Support, node);
}

static ForestNode *forest_of(const Marking *marking) {
    return (ForestNode *)marking->forest->data;
}

bool marking_has(const Marking *marking, Node node) {
    return support_of(marking, node)->parent != 0;
}

static void hang(Marking *marking, Node node, Support support) {
    *support_of(marking, node) = support;
    forest_link(forest_of(marking), node, support.parent);
}

/* What a node's references are read for. */
typedef struct {
    Marking *marking;
    Node holder;
} Reading;

static void read_references(Marking *marking, Node node, ReferenceVisitor visit) {
    const ModelObject *object = graph_node(marking->graph, node)->object;
    if (object) scan_object(&marking->graph->scanner, object, visit, &(Reading){marking, node});
}

/* ---- Marking ---- */

static void mark(Marking *marking, Node node, Support support) {
    hang(marking, node, support);
    g_array_append_val(marking->pending, node);
}

static void mark_target(void *context, Reference reference) {
    const Reading *reading = context;
    Marking *marking = reading->marking;
    Node target =
        reference.is_weak && !marking->follows_weak ? 0 : graph_find(marking->graph, reference.target);
    if (target && !marking_has(marking, target))
        mark(marking, target, (Support){reading->holder, reference.word});
}

/* Breadth first, which keeps the tree shallow. */
bool marking_spread_some(Marking *marking, size_t *effort) {
    for (; marking->next_pending < marking->pending->len; marking->next_pending++, --*effort) {
        if (*effort == 0) return false;
        read_references(marking, g_array_index(marking->pending, Node, marking->next_pending), mark_target);
    }
    g_array_set_size(marking->pending, marking->next_pending = 0);
    return true;
}

/* ---- Asking the referrers ---- */

/* Anything in the tree under ROOTS that keeps the node alive, if there is such a thing. */
static Support find_support(Marking *marking, Node node) {
    Graph *graph = marking->graph;
    if (!graph_node(graph, node)->object) return (Support){0};
    if (graph_node(graph, node)->root_count) return (Support){ROOTS, 0};
    for (uint32_t *link = &graph_node(graph, node)->first_edge; graph_next_edge(graph, node, link);
         link = &graph_edge(graph, *link)->next) {
        const Edge *edge = graph_edge(graph, *link);
        bool counts = (!edge->is_weak || marking->follows_weak) && marking_has(marking, edge->holder);
        if (counts && forest_root(forest_of(marking), edge->holder) == ROOTS)
            return (Support){edge->holder, edge->word};
    }
    return (Support){0};
}

static bool has_lost_support(const Marking *marking, Node node) {
    Support support = *support_of(marking, node);
    const GraphNode *own = graph_node(marking->graph, node);
    if (support.parent == ROOTS) return own->root_count == 0 || !own->object;
    return support.parent && !graph_refers(marking->graph, support.parent, support.word, node);
}

static void revive(Marking *marking, Node node) {
    Support support = marking_has(marking, node) ? (Support){0} : find_support(marking, node);
    if (!support.parent) return;
    mark(marking, node, support);
    marking_spread_some(marking, &(size_t){SIZE_MAX});
}

static void revive_all(Marking *marking, const GArray *nodes) {
    for (uint32_t i = 0; i < nodes->len; i++) revive(marking, g_array_index(nodes, Node, i));
}

/* ---- Unmarking ---- */

static void loosen(Marking *marking, Node node) {
    forest_cut(forest_of(marking), node);
    support_of(marking, node)->parent = LOOSE;
    g_array_append_val(marking->loose, node);
}

static void loosen_child(void *context, Reference reference) {
    const Reading *reading = context;
    Node target = graph_find(reading->marking->graph, reference.target);
    if (target && support_of(reading->marking, target)->parent == reading->holder)
        loosen(reading->marking, target);
}

/* A node may be alive through one of its own children, as in a ring. Asking it again now and then saves
 * taking down all the rest that hangs from it. */
static void cut_off(Marking *marking, Node node) {
    uint32_t first = marking->loose->len;
    loosen(marking, node);
    for (uint32_t count = 1; first + count <= marking->loose->len; count++) {
        Node next = g_array_index(marking->loose, Node, first + count - 1);
        Support support = find_support(marking, next);
        if (support.parent) {
            hang(marking, next, support);
        } else {
            support_of(marking, next)->parent = 0;
            read_references(marking, next, loosen_child);
        }
        if (count > 1 && (count & (count - 1)) == 0) revive(marking, node);
    }
}

/* A child that a dying node no longer refers to is not found from there, but it is among the changed. */
void marking_update(Marking *marking) {
    const GArray *changed = marking->graph->changed;
    g_array_set_size(marking->supports, marking->graph->nodes->len);
    g_array_set_size(marking->forest, marking->graph->nodes->len);
    revive_all(marking, changed);
    for (uint32_t i = 0; i < changed->len; i++) {
        Node node = g_array_index(changed, Node, i);
        if (has_lost_support(marking, node)) cut_off(marking, node);
    }
    revive_all(marking, marking->loose);
    revive_all(marking, changed);
    g_array_set_size(marking->loose, 0);
}

/* ---- The whole ---- */

static Marking *new_empty(Graph *graph, bool follows_weak) {
    Marking *marking = g_new(Marking, 1);
    *marking = (Marking){graph,
                         follows_weak,
                         g_array_new(false, true, sizeof(Support)),
                         g_array_new(false, true, sizeof(ForestNode)),
                         g_array_new(false, false, sizeof(Node)),
                         .loose = g_array_new(false, false, sizeof(Node))};
    return marking;
}

Marking *marking_new(Graph *graph) {
    Marking *marking = new_empty(graph, false);
    g_array_set_size(marking->supports, graph->nodes->len);
    g_array_set_size(marking->forest, graph->nodes->len);
    for (Node node = FIRST_OBJECT; node < graph->nodes->len; node++)
        if (graph_node(graph, node)->root_count) mark(marking, node, (Support){ROOTS, 0});
    return marking;
}

Marking *marking_new_with_weak(const Marking *strong) {
    Marking *marking = new_empty(strong->graph, true);
    g_array_append_vals(marking->supports, strong->supports->data, strong->supports->len);
    g_array_append_vals(marking->forest, strong->forest->data, strong->forest->len);
    for (uint32_t i = 1; i < marking->graph->edges->len; i++) {
        const Edge *edge = graph_edge(marking->graph, i);
        Node holder = edge->holder;
        if (edge->is_weak && marking_has(strong, holder)) g_array_append_val(marking->pending, holder);
    }
    return marking;
}

void marking_free(Marking *marking) {
    if (!marking) return;
    g_array_unref(marking->supports);
    g_array_unref(marking->forest);
    g_array_unref(marking->pending);
    g_array_unref(marking->loose);
    g_free(marking);
}

/* ---- The forest ---- */

/* Each tree is split into paths, and each path is kept as a splay tree in the order of depth. `up` leads to
 * the parent in the splay tree or, from the top of one, to the node that the whole path hangs from. */

enum { SHALLOWER, DEEPER };

static int side_of(const ForestNode *nodes, uint32_t node) {
    return nodes[nodes[node].up].child[DEEPER] == node;
}

static bool is_top(const ForestNode *nodes, uint32_t node) {
    return nodes[nodes[node].up].child[side_of(nodes, node)] != node;
}

static void rotate(ForestNode *nodes, uint32_t node) {
    uint32_t parent = nodes[node].up, grandparent = nodes[parent].up;
    int side = side_of(nodes, node);
    uint32_t inner = nodes[node].child[!side];
    if (!is_top(nodes, parent)) nodes[grandparent].child[side_of(nodes, parent)] = node;
    if (inner) nodes[inner].up = parent;
    nodes[parent].child[side] = inner;
    nodes[parent].up = node;
    nodes[node].child[!side] = parent;
    nodes[node].up = grandparent;
}

static void splay(ForestNode *nodes, uint32_t node) {
    while (!is_top(nodes, node)) {
        uint32_t parent = nodes[node].up;
        if (!is_top(nodes, parent))
            rotate(nodes, side_of(nodes, node) == side_of(nodes, parent) ? parent : node);
        rotate(nodes, node);
    }
}

/* Makes one path of the way from the root to the node, with the node at the top of its splay tree. */
static void expose(ForestNode *nodes, uint32_t node) {
    for (uint32_t at = node, below = 0; at; below = at, at = nodes[at].up) {
        splay(nodes, at);
        nodes[at].child[DEEPER] = below;
    }
    splay(nodes, node);
}

void forest_link(ForestNode *nodes, uint32_t node, uint32_t parent) {
    splay(nodes, node);
    nodes[node].up = parent;
}

void forest_cut(ForestNode *nodes, uint32_t node) {
    expose(nodes, node);
    nodes[nodes[node].child[SHALLOWER]].up = 0;
    nodes[node].child[SHALLOWER] = 0;
}

uint32_t forest_root(ForestNode *nodes, uint32_t node) {
    expose(nodes, node);
    while (nodes[node].child[SHALLOWER]) node = nodes[node].child[SHALLOWER];
    splay(nodes, node);
    return node;
}
