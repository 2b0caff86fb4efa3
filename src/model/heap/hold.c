/* One search in breadth from the roots, which never goes on from the object: the way to it is a shortest one,
 * and what is alive but not found is alive only through it. It depends on the state alone, so a step gives
 * the same path however it was reached. */
#include "model/heap/hold.h"

#include "model/heap/analysis.h"
#include "model/state/values.h"

/* How the search first came to a node. */
typedef struct {
    Node from;     /* 0 if it has not; ROOTS for a root */
    uint32_t word; /* of that node; or an index into the roots */
} Arrival;

struct PathSearch {
    const Model *model;
    const Graph *graph;
    bool follows_weak;
    GArray *roots; /* of Link, the most telling first */
    Arrival *arrivals;
    GArray *queue; /* of Node */
    uint32_t next; /* in the queue */
    Node object, current;
};

/* ---- The roots ---- */

static void add_root(GArray *roots, Link link) {
    if (link.target) g_array_append_val(roots, link);
}

static LinkKind kind_of_slot(const ModelFrame *frame, uint32_t slot) {
    if (!frame->is_stepped) return LINK_LIBRARY_FRAME;
    if (slot >= frame->local_count) return LINK_OPERAND;
    bool is_this = slot == 0 && !(frame->method->access & ACC_STATIC);
    return is_this || model_local_variable(frame, slot) ? LINK_VARIABLE : LINK_STALE_SLOT;
}

/* From the bottom, since the lowest frame that holds an object holds it longest. */
static void add_stack(GArray *roots, const ModelThread *thread) {
    for (uint32_t depth = 0; depth < thread->depth; depth++) {
        const ModelFrame *frame = &thread->frames[depth];
        Link link = {LINK_RUNNING_CLASS, .target = frame_loader(frame), .thread = thread->id, .depth = depth};
        add_root(roots, link);
        for (uint32_t slot = 0; slot < frame_slot_count(frame); slot++) {
            link.target = frame_reference(frame, slot);
            if (!link.target) continue;
            link.kind = kind_of_slot(frame, slot);
            link.index = link.kind == LINK_OPERAND ? slot - frame->local_count : slot;
            add_root(roots, link);
        }
    }
    for (uint32_t i = 0; i < thread->held->len; i++)
        add_root(roots, (Link){LINK_THREAD, .target = g_array_index(thread->held, ObjectId, i),
                               .thread = thread->id});
}

/* The VM holds a class by its Class object, but people take the static fields in it for the roots. */
static void add_vm_root(GArray *roots, const Model *model, const RootEvent *root) {
    const ModelObject *object = root_owner(model, root) ? NULL : model_object(model, root->object);
    if (!object) return;
    add_root(roots, (Link){LINK_JVM, .target = object->id});
    const ModelClass *class = model_mirrored_class(model, object);
    for (uint32_t i = 0; class && i < class->statics->len; i++) {
        const ModelField *field = class->statics->pdata[i];
        add_root(roots,
                 (Link){LINK_STATIC, .target = value_object(model_field(object, field)), .field = field});
    }
}

/* The program's statics outlast any frame, so they come first. */
static int rank_of(const Link *root) {
    return root->kind == LINK_STATIC && root->field->owner->is_user ? -1 : (int)root->kind;
}

static int compare_roots(const void *left, const void *right) {
    return rank_of(left) - rank_of(right);
}

static GArray *find_roots(const Model *model) {
    GArray *roots = g_array_new(false, false, sizeof(Link));
    for (ThreadId id = 0; id < model->threads->len; id++)
        if (model_thread(model, id)) add_stack(roots, model_thread(model, id));
    for (uint32_t i = 0; i < model->heap.roots->len; i++)
        add_vm_root(roots, model, &g_array_index(model->heap.roots, RootEvent, i));
    g_array_sort(roots, compare_roots);
    return roots;
}

/* ---- Searching ---- */

static void arrive(PathSearch *search, ObjectId id, Arrival arrival) {
    Node node = graph_find(search->graph, id);
    if (!node || search->arrivals[node].from) return;
    search->arrivals[node] = arrival;
    g_array_append_val(search->queue, node);
}

static void follow(void *context, Reference reference) {
    PathSearch *search = context;
    if (!reference.is_weak || search->follows_weak)
        arrive(search, reference.target, (Arrival){search->current, reference.word});
}

static PathSearch *search_new(const Model *model, Node object, bool follows_weak) {
    const Graph *graph = analysis_of(model)->graph;
    PathSearch *search = g_new(PathSearch, 1);
    *search = (PathSearch){model,
                           graph,
                           follows_weak,
                           find_roots(model),
                           g_new0(Arrival, graph->nodes->len),
                           g_array_new(false, false, sizeof(Node)),
                           .object = object};
    for (uint32_t i = 0; i < search->roots->len; i++) {
        const Link *root = &g_array_index(search->roots, Link, i);
        bool lies_in_object = root->field && graph_find(graph, root->field->owner->mirror) == object;
        if (!lies_in_object) arrive(search, root->target, (Arrival){ROOTS, i});
    }
    return search;
}

static void search_free(PathSearch *search) {
    g_array_unref(search->roots);
    g_array_unref(search->queue);
    g_free(search->arrivals);
    g_free(search);
}

/* The object is come to, but never left. */
static bool search_some(PathSearch *search, size_t effort) {
    for (; search->next < search->queue->len && effort > 0; search->next++, effort--) {
        search->current = g_array_index(search->queue, Node, search->next);
        if (search->current != search->object)
            scan_object(&search->graph->scanner, graph_node(search->graph, search->current)->object, follow,
                        search);
    }
    return search->next == search->queue->len;
}

static Link link_to(const PathSearch *search, Node node) {
    Arrival arrival = search->arrivals[node];
    if (arrival.from == ROOTS) return g_array_index(search->roots, Link, arrival.word);
    const ModelObject *holder = graph_node(search->graph, arrival.from)->object;
    Link link = {.holder = holder->id, .target = graph_node(search->graph, node)->object->id};
    if (arrival.word == WORD_OF_LOADER || arrival.word >= WORD_OF_ROOT) {
        link.kind = arrival.word == WORD_OF_LOADER ? LINK_LOADER : LINK_LOADER_KEEPS;
    } else if (holder->length >= 0) {
        link.kind = LINK_ELEMENT;
        link.index = (uint32_t)(((uint64_t)arrival.word * REFERENCE_SIZE - ARRAY_HEADER_SIZE) /
                                holder->class->reference_size);
    } else {
        link.field = field_at(search->model, holder, (uint64_t)arrival.word * REFERENCE_SIZE);
        link.kind = link.field->access & ACC_STATIC ? LINK_STATIC : LINK_FIELD;
    }
    return link;
}

static void read_path(const PathSearch *search, Node object, GArray *path) {
    uint32_t length = 0;
    for (Node node = object; node > ROOTS; node = search->arrivals[node].from) length++;
    g_array_set_size(path, length);
    for (Node node = object; length > 0; node = search->arrivals[node].from)
        g_array_index(path, Link, --length) = link_to(search, node);
}

static void count_kept(const PathSearch *search, const Marking *alive, Node object, Hold *hold) {
    for (Node node = FIRST_OBJECT; node < search->graph->nodes->len; node++) {
        if (node != object && (search->arrivals[node].from || !marking_has(alive, node))) continue;
        const ModelObject *kept = graph_node(search->graph, node)->object;
        if (node != object && object_id_is_runtime(kept->id)) continue;
        hold->kept_count++;
        hold->kept_bytes += kept->size;
    }
}

static Hold *hold_new(const Model *model, const ModelObject *object) {
    Hold *hold = g_new(Hold, 1);
    *hold = (Hold){object->id, model_reach(model, object), .path = g_array_new(false, false, sizeof(Link))};
    Reach traced = model_traced_reach(model, object);
    if (traced == hold->reach && traced != REACH_GARBAGE)
        hold->search = search_new(model, object->node, traced == REACH_WEAK);
    return hold;
}

bool model_hold_some(const Model *model, ObjectId id, size_t effort) {
    const ModelObject *object = model_object(model, id);
    Analysis *analysis = model->analysis;
    if (!object) return true;
    if (!analysis->hold || analysis->hold->object != id || analysis->hold_revision != model->revision) {
        hold_free(analysis->hold);
        analysis->hold = hold_new(model, object);
        analysis->hold_revision = model->revision;
    }
    Hold *hold = analysis->hold;
    PathSearch *search = hold->search;
    if (search && search_some(search, effort)) {
        read_path(search, search->object, hold->path);
        count_kept(search, search->follows_weak ? analysis->any : analysis->strong, search->object, hold);
        g_clear_pointer(&hold->search, search_free);
    }
    return !hold->search;
}

const Hold *model_hold(const Model *model, ObjectId id) {
    model_hold_some(model, id, SIZE_MAX);
    return model_object(model, id) ? model->analysis->hold : NULL;
}

void hold_free(Hold *hold) {
    if (!hold) return;
    g_clear_pointer(&hold->search, search_free);
    g_array_unref(hold->path);
    g_free(hold);
}

/* ---- Links ---- */

const ModelFrame *link_frame(const Model *model, const Link *link) {
    return link->kind < LINK_THREAD ? &model_thread(model, link->thread)->frames[link->depth] : NULL;
}

char *link_name(const Model *model, const Link *link) {
    bool is_in_scope;
    switch (link->kind) {
    case LINK_VARIABLE: return model_local_name(link_frame(model, link), link->index, &is_in_scope);
    case LINK_STATIC: return g_strdup_printf("%s.%s", link->field->owner->short_name, link->field->name);
    case LINK_FIELD: return g_strdup(link->field->name);
    case LINK_ELEMENT: return g_strdup_printf("[%u]", link->index);
    default: return NULL;
    }
}

const char *link_kind_name(LinkKind kind) {
    static const char *const names[] = {"variable",      "slot",    "operand", "library_frame",
                                        "running_class", "thread",  "jvm",     "static",
                                        "field",         "element", "loader",  "loader_keeps"};
    return names[kind];
}
