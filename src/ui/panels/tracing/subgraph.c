#include "ui/panels/tracing/subgraph.h"

#include "model/heap/graph.h"
#include "ui/widgets/tile.h"

enum {
    BYTES_SCANNED = 64 * 1024,
    MOST_ROOTS = 200,
    MOST_ROOT_NAMES = 2,
    MOST_OBJECTS_FOR_REFERRERS = 100 * 1000
};

int subgraph_index(const Subgraph *graph, ObjectId id) {
    for (uint32_t i = 0; i < graph->node_count; i++)
        if (graph->nodes[i].object->id == id) return (int)i;
    return -1;
}

bool subgraph_has_edge(const Subgraph *graph, uint32_t from, uint32_t to) {
    for (uint32_t i = 0; i < graph->edge_count; i++)
        if (graph->edges[i].from == from && graph->edges[i].to == to) return true;
    return false;
}

uint64_t subgraph_object_count(const Model *model) {
    uint64_t count = 0;
    for (SpaceId id = 0; id < model->heap.shape.space_count; id++) {
        const ModelSpace *space = &model->heap.spaces[id];
        count += model_space_residents(space)->len + space->summarised.count;
    }
    return count;
}

/* ---- Choosing ---- */

typedef struct {
    Subgraph *graph;
    Scene *scene;
    const Model *model;
    const GArray *roots;
    uint32_t most;
    bool is_cut_short; /* some object has found no room */
    uint32_t holder;   /* the node that is being scanned */
} Search;

static const ModelObject *find(const Search *search, ObjectId id) {
    return object_id_is_runtime(id) ? NULL : object_table_find(&search->model->heap.objects, id);
}

static void add_node(Search *search, ObjectId id) {
    Subgraph *graph = search->graph;
    const ModelObject *object = find(search, id);
    bool is_full = graph->node_count >= search->most;
    if (!object || (is_full && search->is_cut_short) || subgraph_index(graph, id) >= 0) return;
    search->is_cut_short |= is_full;
    if (!is_full) graph->nodes[graph->node_count++] = (SubgraphNode){.object = object};
}

static void scan(Search *search, const ModelObject *object, ReferenceVisitor visit) {
    scan_bytes(&(Scanner){.model = search->model}, object, 0, MIN(object->size, BYTES_SCANNED), visit,
               search);
}

/* What the collector takes to be alive unseen is shown only for the references that it holds. */
static void add_if_judged(Search *search, ObjectId id) {
    const ModelObject *object = find(search, id);
    if (object && model_colour(search->model, object) != COLOUR_EXEMPT) add_node(search, id);
}

static void add_target(void *context, Reference reference) {
    add_if_judged(context, reference.target);
}

static void add_all_targets(Search *search) {
    for (uint32_t i = 0; i < search->graph->node_count && !search->is_cut_short; i++)
        scan(search, search->graph->nodes[i].object, add_target);
}

static void add_from_roots(Search *search) {
    for (guint i = 0; i < search->roots->len; i++) {
        const Root *root = &g_array_index(search->roots, Root, i);
        if (root->kind == ROOT_CARD) add_node(search, root->place.object);
        add_if_judged(search, root->target);
    }
    add_all_targets(search);
}

static void add_the_rest(Search *search, void (*add)(Search *search, ObjectId id)) {
    for (SpaceId space = 0; space < search->model->heap.shape.space_count; space++) {
        const GPtrArray *objects = model_space_residents(&search->model->heap.spaces[space]);
        for (guint i = 0; i < MIN(objects->len, 4 * MOST_NODES); i++)
            add(search, ((const ModelObject *)objects->pdata[i])->id);
    }
}

/* What the step is about, and what is selected. */
static void add_subjects(Search *search) {
    const Model *model = search->model;
    const GArray *touched = search->scene->explanation->touched;
    add_node(search, model->heap.cycle.lost);
    add_node(search, model->heap.cycle.holder);
    add_node(search, model_followed(model).target);
    add_node(search, model_followed(model).holder);
    add_node(search, step_subject(model));
    for (guint i = 0; i < touched->len && !model->collecting.is_active; i++)
        add_node(search, g_array_index(touched, Location, i).object);
    add_node(search, search->scene->view->selected);
}

/* None are known where that would take long. Free the array. */
static GPtrArray *referrers_of(const Search *search, const ModelObject *object) {
    bool is_known = !object->is_freed && search->model->heap.objects.count <= MOST_OBJECTS_FOR_REFERRERS &&
                    !search->scene->view->is_marking;
    return is_known ? model_referrers(search->model, object) : g_ptr_array_new();
}

/* They come in no order, which the picture must not depend on. */
static ObjectId oldest_of(const GPtrArray *objects) {
    ObjectId oldest = UINT32_MAX;
    for (guint i = 0; i < objects->len; i++)
        oldest = MIN(oldest, ((const ModelObject *)objects->pdata[i])->id);
    return oldest;
}

/* A third each for the way that it has come, for what waits, and for what lies around those. */
static void add_around_work(Search *search, const GPtrArray *grey) {
    const ModelCollection *collecting = &search->model->collecting;
    uint32_t share = search->most / 3;
    add_subjects(search);
    for (uint32_t i = 0; collecting->is_active && !collecting->has_traced && i < MIN(share, LATELY_REACHED);
         i++)
        add_node(search, collecting->work.lately[i]);
    for (guint i = 0; i < MIN(share, grey->len); i++)
        add_node(search, ((const ModelObject *)grey->pdata[i])->id);
    for (uint32_t i = 0; i < search->graph->node_count && !search->is_cut_short; i++) {
        g_autoptr(GPtrArray) referrers = referrers_of(search, search->graph->nodes[i].object);
        add_node(search, oldest_of(referrers));
        scan(search, search->graph->nodes[i].object, add_target);
    }
    add_from_roots(search);
}

/* ---- Edges and roots ---- */

static void add_edge(void *context, Reference reference) {
    Search *search = context;
    Subgraph *graph = search->graph;
    int to = subgraph_index(graph, reference.target);
    if (to < 0 || graph->edge_count == MOST_EDGES)
        graph->nodes[search->holder].hidden_targets += !object_id_is_runtime(reference.target);
    else if (!subgraph_has_edge(graph, search->holder, (uint32_t)to))
        graph->edges[graph->edge_count++] =
            (SubgraphEdge){search->holder, (uint32_t)to, (uint64_t)reference.word * REFERENCE_SIZE,
                           .is_weak = reference.is_weak};
}

/* The reference that is followed may lie further into a long array than is scanned. */
static void add_edges(Search *search, const ModelObject *object) {
    Followed followed = model_followed(search->model);
    scan(search, object, add_edge);
    if (followed.holder == object->id) add_edge(search, (Reference){.target = followed.target});
}

const char *name_of_slot(Scene *scene, const Root *root) {
    if (!root->frame->is_stepped) return _("library code");
    if (root->place.kind == LOCATION_OPERAND) return format(scene, _("operand %u"), root->place.index);
    bool is_in_scope;
    const char *name = keep(scene, model_local_name(root->frame, root->place.index, &is_in_scope));
    return is_in_scope ? name : format(scene, _("slot %u"), root->place.index);
}

static bool is_held_by_jdk(const Search *search, const ModelObject *object) {
    const Model *model = search->model;
    Followed followed = model_followed(model);
    if (followed.target == object->id && (!followed.holder || object_id_is_runtime(followed.holder)))
        return !object->is_queued &&
               !(model->collecting.is_active && model->collecting.phase == GC_PHASE_REFERENCES);
    g_autoptr(GPtrArray) referrers = referrers_of(search, object);
    for (guint i = 0; i < referrers->len; i++) {
        const ModelObject *referrer = referrers->pdata[i];
        if (object_id_is_runtime(referrer->id) &&
            !model_class_extends(referrer->class, "java.lang.ref.Reference") &&
            model_reach(model, referrer) == REACH_STRONG)
            return true;
    }
    return false;
}

static const char *names_of_roots(const Search *search, const ModelObject *object) {
    Scene *scene = search->scene;
    const char *names = NULL, *last = "";
    uint32_t count = 0;
    for (guint i = 0; i < search->roots->len && count <= MOST_ROOT_NAMES; i++) {
        const Root *root = &g_array_index(search->roots, Root, i);
        if (root->target != object->id || root->kind == ROOT_CARD) continue;
        const char *name = root->kind == ROOT_SLOT     ? name_of_slot(scene, root)
                           : root->kind == ROOT_STATIC ? root->field->name
                                                       : "JVM";
        /* An operand is worth a word beside a variable only where it adds to a count. */
        bool is_passing = names && root->place.kind == LOCATION_OPERAND && !object->reference_count;
        if (is_passing || g_str_equal(name, last)) continue;
        last = name;
        names = names ? format(scene, "%s, %s", names, count < MOST_ROOT_NAMES ? name : "…") : name;
        count++;
    }
    return names || !is_held_by_jdk(search, object) ? names : "JDK";
}

static void find_edges(Search *search) {
    Subgraph *graph = search->graph;
    graph->edge_count = 0;
    for (search->holder = 0; search->holder < graph->node_count; search->holder++) {
        graph->nodes[search->holder].hidden_targets = 0;
        add_edges(search, graph->nodes[search->holder].object);
    }
    for (const SubgraphEdge *edge = graph->edges; edge < graph->edges + graph->edge_count; edge++)
        graph->nodes[edge->from].is_linked = graph->nodes[edge->to].is_linked = true;
}

static int compare_nodes(const void *first, const void *second) {
    const SubgraphNode *a = first, *b = second;
    if (a->is_linked != b->is_linked) return b->is_linked - a->is_linked;
    return (a->object->id > b->object->id) - (a->object->id < b->object->id);
}

static void add_arrows(Search *search) {
    Subgraph *graph = search->graph;
    find_edges(search);
    graph->linked_count = 0;
    for (SubgraphNode *node = graph->nodes; node < graph->nodes + graph->node_count; node++) {
        node->roots = names_of_roots(search, node->object);
        node->is_linked |= node->roots || node->hidden_targets;
        graph->linked_count += node->is_linked;
    }
    qsort(graph->nodes, graph->node_count, sizeof *graph->nodes, compare_nodes);
    find_edges(search); /* again, for the nodes' new indexes */
    uint64_t all = subgraph_object_count(search->model);
    graph->left_out = all - MIN(all, graph->node_count);
}

/* ---- The two ways to choose ---- */

bool subgraph_choose_reachable(Subgraph *graph, Scene *scene, uint32_t most) {
    g_autoptr(GArray) roots = model_roots(scene->model, MOST_ROOTS);
    Search search = {graph, scene, scene->model, roots, .most = most};
    bool is_whole = subgraph_object_count(scene->model) <= most;
    graph->node_count = 0;
    if (!is_whole) {
        add_from_roots(&search);
        add_subjects(&search);
        if (search.is_cut_short) return false;
    }
    add_the_rest(&search, is_whole ? add_node : add_if_judged);
    add_arrows(&search);
    return true;
}

void subgraph_choose_around_work(Subgraph *graph, Scene *scene, const GreyObjects *grey, uint32_t most) {
    g_autoptr(GArray) roots = model_roots(scene->model, MOST_ROOTS);
    Search search = {graph, scene, scene->model, roots, .most = most};
    graph->node_count = 0;
    add_around_work(&search, grey->objects);
    add_arrows(&search);
}
