#include "ui/panels/regions/marking_graph.h"

#include "model/heap/graph.h"
#include "model/heap/variables.h"

enum { BYTES_SCANNED = 4096, YOUNG_SCANNED = 1000, UNPLACED = -1 };

int marking_graph_index(const MarkingGraph *graph, ObjectId id) {
    for (uint32_t i = 0; i < graph->node_count; i++)
        if (graph->nodes[i].object->id == id) return (int)i;
    return -1;
}

/* ---- Choosing ---- */

typedef struct {
    MarkingGraph *graph;
    const Model *model;
    uint32_t most;
    uint32_t holder; /* the node that is being scanned */
    bool has_edge;
} Search;

static void add_node(Search *search, ObjectId id) {
    MarkingGraph *graph = search->graph;
    const ModelObject *object = object_id_is_runtime(id) ? NULL : model_object(search->model, id);
    if (object && graph->node_count < search->most && marking_graph_index(graph, id) < 0)
        graph->nodes[graph->node_count++] = (MarkingNode){object, .column = UNPLACED};
}

static void scan(Search *search, const ModelObject *object, ReferenceVisitor visit) {
    scan_bytes(&(Scanner){.model = search->model}, object, 0, MIN(object->size, BYTES_SCANNED), visit,
               search);
}

static void add_target(void *context, Reference reference) {
    add_node(context, reference.target);
}

static void look_for_edge(void *context, Reference reference) {
    Search *search = context;
    search->has_edge |= marking_graph_index(search->graph, reference.target) >= 0;
}

static void add_edge(void *context, Reference reference) {
    Search *search = context;
    MarkingGraph *graph = search->graph;
    int to = marking_graph_index(graph, reference.target);
    if (to >= 0 && !reference.is_weak && graph->edge_count < MOST_MARKING_EDGES)
        graph->edges[graph->edge_count++] =
            (MarkingEdge){search->holder, (uint32_t)to, (uint64_t)reference.word * REFERENCE_SIZE};
}

static void add_young_referrers(Search *search, SpaceRole role) {
    const GPtrArray *young = model_space_with(&search->model->heap, role)->objects;
    for (guint i = 0; i < MIN(young->len, YOUNG_SCANNED); i++) {
        const ModelObject *object = young->pdata[i];
        search->has_edge = false;
        scan(search, object, look_for_edge);
        if (search->has_edge) add_node(search, object->id);
    }
}

static void add_around_work(Search *search, const Scene *scene, const GPtrArray *old, const GArray *held) {
    const GArray *touched = scene->explanation->touched;
    for (guint i = 0; i < touched->len; i++) add_node(search, g_array_index(touched, Location, i).object);
    add_node(search, scene->view->selected);
    for (guint i = 0; i < old->len && search->graph->node_count < search->most / 3; i++) {
        const ModelObject *object = old->pdata[i];
        if (object->is_grey || object->is_queued) add_node(search, object->id);
    }
    bool is_idle = search->graph->node_count == 0;
    for (guint i = 0; is_idle && i < held->len; i++)
        add_node(search, g_array_index(held, HeldReference, i).target);
    for (uint32_t i = 0; i < search->graph->node_count; i++)
        scan(search, search->graph->nodes[i].object, add_target);
}

static int compare_nodes(const void *first, const void *second) {
    ObjectId a = ((const MarkingNode *)first)->object->id, b = ((const MarkingNode *)second)->object->id;
    return (a > b) - (a < b);
}

void marking_graph_find(MarkingGraph *graph, const Scene *scene, uint32_t most) {
    const ModelHeap *heap = &scene->model->heap;
    const GPtrArray *old = model_space_with(heap, ROLE_OLD)->objects;
    g_autoptr(GArray) held = model_held_references(scene->model);
    Search search = {graph, scene->model, .most = MIN(most, MOST_MARKING_NODES)};
    *graph = (MarkingGraph){.is_partial = old->len > search.most};
    add_node(&search, heap->cycle.lost);
    add_node(&search, heap->cycle.holder);
    if (graph->is_partial) {
        add_around_work(&search, scene, old, held);
    } else {
        for (guint i = 0; i < old->len; i++) add_node(&search, ((const ModelObject *)old->pdata[i])->id);
        add_young_referrers(&search, ROLE_SURVIVOR);
        add_young_referrers(&search, ROLE_EDEN);
    }
    qsort(graph->nodes, graph->node_count, sizeof *graph->nodes, compare_nodes);
    for (; search.holder < graph->node_count; search.holder++)
        scan(&search, graph->nodes[search.holder].object, add_edge);
    for (guint i = 0; i < held->len; i++) {
        const HeldReference *reference = &g_array_index(held, HeldReference, i);
        int index = marking_graph_index(graph, reference->target);
        if (index >= 0 && !graph->nodes[index].root) graph->nodes[index].root = reference->name;
    }
}

/* ---- Placing ---- */

typedef struct {
    MarkingGraph *graph;
    int columns, rows;
} Board;

static bool is_free(const Board *board, int column, int row) {
    for (uint32_t i = 0; i < board->graph->node_count; i++)
        if (board->graph->nodes[i].column == column && board->graph->nodes[i].row == row) return false;
    return column < board->columns;
}

/* A place that a node would like, since it is beside one that it is linked to. */
typedef struct {
    bool is_wanted;
    int column, row;
} Wish;

/* Without a wish, it starts a structure at the left, with room beside it. */
static float cost_of(const Board *board, Wish wish, int column, int row) {
    if (!wish.is_wanted)
        return (float)(column * board->rows + row) + (is_free(board, column + 1, row) ? 0 : 1000.0F);
    float across = (float)(column - wish.column), down = (float)(row - wish.row);
    return fabsf(across) * (across > 0 ? 2.2F : 1.6F) + fabsf(down) * (down > 0 ? 1 : 1.1F);
}

static Wish left_of_target(const MarkingGraph *graph, uint32_t holder) {
    for (const MarkingEdge *edge = graph->edges; edge < graph->edges + graph->edge_count; edge++) {
        const MarkingNode *target = &graph->nodes[edge->to];
        if (edge->from == holder && target->column != UNPLACED)
            return (Wish){true, target->column - 1, target->row};
    }
    return (Wish){0};
}

static void place(const Board *board, MarkingNode *node, Wish wish) {
    MarkingNode best = *node;
    float least = INFINITY;
    for (int column = 0; column < board->columns; column++) {
        for (int row = 0; row < board->rows; row++) {
            float cost = cost_of(board, wish, column, row);
            if (cost >= least || !is_free(board, column, row)) continue;
            least = cost;
            best.column = column;
            best.row = row;
        }
    }
    *node = best;
}

/* Breadth first, so that what one node refers to stands together. */
static void place_from(const Board *board, uint32_t first) {
    MarkingGraph *graph = board->graph;
    uint32_t queue[MOST_MARKING_NODES] = {first}, count = 1;
    place(board, &graph->nodes[first], left_of_target(graph, first));
    for (uint32_t next = 0; next < count; next++) {
        for (const MarkingEdge *edge = graph->edges; edge < graph->edges + graph->edge_count; edge++) {
            if (edge->from != queue[next] || graph->nodes[edge->to].column != UNPLACED) continue;
            const MarkingNode *holder = &graph->nodes[edge->from];
            place(board, &graph->nodes[edge->to], (Wish){true, holder->column + 1, holder->row});
            queue[count++] = edge->to;
        }
    }
}

void marking_graph_place(MarkingGraph *graph, int columns, int rows) {
    bool has_referrer[MOST_MARKING_NODES] = {0};
    for (uint32_t i = 0; i < graph->edge_count; i++) has_referrer[graph->edges[i].to] = true;
    /* First what only a variable holds, then all else that one does, and last the cycles that none does. */
    for (int pass = 0; pass < 4; pass++)
        for (uint32_t i = 0; i < graph->node_count; i++)
            if (graph->nodes[i].column == UNPLACED &&
                pass == (graph->nodes[i].root ? 0 : 2) + has_referrer[i])
                place_from(&(Board){graph, columns, rows}, i);
}
