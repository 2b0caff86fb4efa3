#include "model/heap/graph.h"

#include "model/state/values.h"

/* More news than this, and one for each node, take longer to read than the whole heap. */
enum { LEAST_NEWS = 20000, COMPARED_BYTES = 64 };

#define UNCHANGED UINT32_MAX

typedef enum { NEWS_BORN, NEWS_WRITTEN, NEWS_LOST, NEWS_ROOTED, NEWS_UNROOTED } NewsKind;

typedef struct {
    NewsKind kind;
    ObjectId object;
    uint64_t offset, size; /* of what was written */
} News;

/* The roots of one thread: those of each frame from the bottom, then what the VM holds for it. */
typedef struct {
    GArray *roots;        /* of Node */
    GArray *frame_starts; /* an index into those for each frame, and one for what follows them */
    uint32_t first_changed;
} Stack;

static void free_stack(void *item) {
    Stack *stack = item;
    g_array_unref(stack->roots);
    g_array_unref(stack->frame_starts);
    g_free(stack);
}

/* ---- References ---- */

ObjectId root_owner(const Model *model, const RootEvent *root) {
    const ModelLoader *loader = model_loader(model, root->loader);
    return loader && model_object(model, loader->object) ? loader->object : 0;
}

Scanner scanner_for(const Model *model) {
    Scanner scanner = {model, g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref)};
    for (uint32_t index = 0; index < model->heap.roots->len; index++) {
        void *owner =
            GUINT_TO_POINTER(root_owner(model, &g_array_index(model->heap.roots, RootEvent, index)));
        if (!owner) continue;
        if (!g_hash_table_contains(scanner.owned_roots, owner))
            g_hash_table_insert(scanner.owned_roots, owner, g_array_new(false, false, sizeof index));
        g_array_append_val(g_hash_table_lookup(scanner.owned_roots, owner), index);
    }
    return scanner;
}

void scanner_clear(Scanner *scanner) {
    g_hash_table_unref(scanner->owned_roots);
}

/* What a word that a scan has given holds now. */
static ALWAYS_INLINE ObjectId reference_at(const Model *model, const ModelObject *holder, uint32_t word) {
    if (word == WORD_OF_LOADER) return holder->class->loader->object;
    if (word >= WORD_OF_ROOT) return g_array_index(model->heap.roots, RootEvent, word - WORD_OF_ROOT).object;
    ObjectId id = 0;
    uint64_t offset = (uint64_t)word * REFERENCE_SIZE;
    if (offset + sizeof id <= object_known_size(holder)) memcpy(&id, holder->bytes + offset, sizeof id);
    return id;
}

static const GPtrArray *statics_in(const Model *model, const ModelObject *object) {
    const ModelClass *mirrored =
        object_id_is_runtime(object->id) ? model_mirrored_class(model, object) : NULL;
    return mirrored ? mirrored->statics : NULL;
}

const ModelField *field_at(const Model *model, const ModelObject *holder, uint64_t offset) {
    const GPtrArray *lists[] = {holder->class->fields, statics_in(model, holder)};
    for (size_t list = 0; list < G_N_ELEMENTS(lists) && lists[list]; list++)
        for (uint32_t i = 0; i < lists[list]->len; i++)
            if (((const ModelField *)lists[list]->pdata[i])->offset == offset) return lists[list]->pdata[i];
    return NULL;
}

/* ---- Scanning ---- */

typedef struct {
    const Model *model;
    const ModelObject *object;
    uint64_t start, end;
    ReferenceVisitor visit;
    void *context;
} Scan;

static ALWAYS_INLINE void visit_word(const Scan *scan, uint32_t word, bool is_weak) {
    ObjectId target = reference_at(scan->model, scan->object, word);
    if (target) scan->visit(scan->context, (Reference){word, target, is_weak});
}

static ALWAYS_INLINE void scan_fields(const Scan *scan, const GPtrArray *fields) {
    for (uint32_t i = 0; fields && i < fields->len; i++) {
        const ModelField *field = fields->pdata[i];
        bool is_within = field->offset < scan->end && field->offset + REFERENCE_SIZE > scan->start;
        if (is_within && descriptor_is_reference(*field->descriptor))
            visit_word(scan, field->offset / REFERENCE_SIZE, field->is_weak);
    }
}

static void scan_elements(const Scan *scan) {
    const ModelClass *class = scan->object->class;
    uint64_t end = MIN(scan->end, model_element_offset(class, (uint64_t)model_known_length(scan->object)));
    for (uint64_t offset = MAX(align_down(scan->start, class->reference_size), ARRAY_HEADER_SIZE);
         offset < end; offset += class->reference_size)
        visit_word(scan, (uint32_t)(offset / REFERENCE_SIZE), false);
}

void scan_bytes(const Scanner *scanner, const ModelObject *object, uint64_t offset, uint64_t size,
                ReferenceVisitor visit, void *context) {
    Scan scan = {scanner->model, object, offset, offset + size, visit, context};
    if (descriptor_is_reference(object->class->element)) scan_elements(&scan);
    scan_fields(&scan, object->class->fields);
    if (object->length < 0 && object->size > object->class->instance_size)
        scan_fields(&scan, statics_in(scanner->model, object));
}

void scan_object(const Scanner *scanner, const ModelObject *object, ReferenceVisitor visit, void *context) {
    scan_bytes(scanner, object, 0, object->size, visit, context);
    Scan scan = {scanner->model, object, .visit = visit, .context = context};
    if (object->class->loader->kind == LOADER_CUSTOM) visit_word(&scan, WORD_OF_LOADER, false);
    if (g_hash_table_size(scanner->owned_roots) == 0) return;
    const GArray *roots = g_hash_table_lookup(scanner->owned_roots, GUINT_TO_POINTER(object->id));
    for (uint32_t i = 0; roots && i < roots->len; i++)
        visit_word(&scan, WORD_OF_ROOT + g_array_index(roots, uint32_t, i), false);
}

/* ---- Nodes and edges ---- */

static void add_node(Graph *graph, ModelObject *object) {
    GraphNode node = {.object = object};
    object->node = graph->nodes->len;
    g_array_append_val(graph->nodes, node);
}

static void note_change(Graph *graph, Node node) {
    if (!node || !graph->changed || graph_node(graph, node)->is_changed) return;
    graph_node(graph, node)->is_changed = true;
    g_array_append_val(graph->changed, node);
}

void graph_forget_changes(Graph *graph) {
    for (uint32_t i = 0; i < graph->changed->len; i++)
        graph_node(graph, g_array_index(graph->changed, Node, i))->is_changed = false;
    g_array_set_size(graph->changed, 0);
}

static void count_root(Graph *graph, Node node, int change) {
    graph_node(graph, node)->root_count += (uint32_t)change;
    note_change(graph, node);
}

typedef struct {
    Graph *graph;
    Node holder;
} Reading;

static void add_edge(void *context, Reference reference) {
    const Reading *reading = context;
    Graph *graph = reading->graph;
    Node target = graph_find(graph, reference.target);
    if (!target) return;
    Edge edge = {reading->holder, reference.is_weak, reference.word, graph_node(graph, target)->first_edge};
    graph_node(graph, target)->first_edge = graph->edges->len;
    g_array_append_val(graph->edges, edge);
    if (graph->scanned == graph->first_later) note_change(graph, target);
}

bool graph_refers(const Graph *graph, Node holder, uint32_t word, Node target) {
    const ModelObject *from = graph_node(graph, holder)->object, *to = graph_node(graph, target)->object;
    return from && to && reference_at(graph->scanner.model, from, word) == to->id;
}

uint32_t graph_next_edge(Graph *graph, Node target, uint32_t *link) {
    while (*link) {
        const Edge *edge = graph_edge(graph, *link);
        if (graph_refers(graph, edge->holder, edge->word, target)) break;
        *link = edge->next;
    }
    return *link;
}

/* ---- Stacks ---- */

static void hold(Graph *graph, Stack *stack, ObjectId id) {
    Node node = graph_find(graph, id);
    if (!node) return;
    g_array_append_val(stack->roots, node);
    count_root(graph, node, +1);
}

/* `thread` is NULL if it has yet to be started. */
static void read_stack(Graph *graph, Stack *stack, const ModelThread *thread) {
    uint32_t depth = MIN(stack->first_changed, stack->frame_starts->len - 1);
    uint32_t kept = g_array_index(stack->frame_starts, uint32_t, depth);
    for (uint32_t i = kept; i < stack->roots->len; i++)
        count_root(graph, g_array_index(stack->roots, Node, i), -1);
    g_array_set_size(stack->roots, kept);
    g_array_set_size(stack->frame_starts, depth + 1);
    for (; thread && depth < thread->depth; depth++) {
        const ModelFrame *frame = &thread->frames[depth];
        hold(graph, stack, frame_loader(frame));
        for (uint32_t slot = 0; slot < frame_slot_count(frame); slot++)
            hold(graph, stack, frame_reference(frame, slot));
        g_array_append_val(stack->frame_starts, stack->roots->len);
    }
    for (uint32_t i = 0; thread && i < thread->held->len; i++)
        hold(graph, stack, g_array_index(thread->held, ObjectId, i));
    stack->first_changed = UNCHANGED;
}

static void read_stacks(Graph *graph) {
    while (graph->stacks->len < graph->scanner.model->threads->len) {
        Stack *stack = g_new(Stack, 1);
        *stack =
            (Stack){g_array_new(false, false, sizeof(Node)), g_array_new(false, true, sizeof(uint32_t)), 0};
        g_array_set_size(stack->frame_starts, 1);
        g_ptr_array_add(graph->stacks, stack);
    }
    for (ThreadId id = 0; id < graph->stacks->len; id++) {
        Stack *stack = graph->stacks->pdata[id];
        if (stack->first_changed != UNCHANGED)
            read_stack(graph, stack, model_thread(graph->scanner.model, id));
    }
}

static void note_stack(Graph *graph, ThreadId thread, uint32_t depth) {
    Stack *stack = id_list_get(graph->stacks, thread);
    if (stack) stack->first_changed = MIN(stack->first_changed, depth);
}

/* ---- The whole ---- */

Graph *graph_new(const Model *model) {
    Graph *graph = g_new(Graph, 1);
    uint32_t room = (uint32_t)model->heap.objects.count + LEAST_NEWS;
    *graph = (Graph){
        .scanner = scanner_for(model),
        .nodes = g_array_set_size(g_array_sized_new(false, true, sizeof(GraphNode), room), FIRST_OBJECT),
        .edges = g_array_set_size(g_array_sized_new(false, false, sizeof(Edge), 2 * room), 1),
        .stacks = g_ptr_array_new_with_free_func(free_stack),
        .news = g_array_new(false, false, sizeof(News))};
    for (SpaceId space = 0; space < SPACE_RUNTIME; space++) {
        const GPtrArray *objects = model->heap.spaces[space].objects;
        for (uint32_t i = 0; i < objects->len; i++) {
            ModelObject *object = objects->pdata[i];
            if (object->space == space && !object->is_freed) add_node(graph, object);
        }
    }
    for (ModelObject *object = NULL; (object = model_heap_next_runtime(&model->heap, object));)
        add_node(graph, object);
    graph->scanned = FIRST_OBJECT;
    graph->first_later = graph->nodes->len;
    for (uint32_t i = 0; i < model->heap.roots->len; i++) {
        const RootEvent *root = &g_array_index(model->heap.roots, RootEvent, i);
        if (!root_owner(model, root)) count_root(graph, graph_find(graph, root->object), +1);
    }
    read_stacks(graph);
    graph->changed = g_array_new(false, false, sizeof(Node));
    graph->most_parts = UINT32_MAX;
    return graph;
}

bool graph_scan_some(Graph *graph, size_t *effort) {
    for (; graph->scanned < graph->first_later; graph->scanned++, --*effort) {
        if (*effort == 0) return false;
        const ModelObject *object = graph_node(graph, graph->scanned)->object;
        if (object) scan_object(&graph->scanner, object, add_edge, &(Reading){graph, graph->scanned});
    }
    graph->most_parts = 2 * (graph->edges->len + graph->nodes->len + LEAST_NEWS);
    return true;
}

void graph_free(Graph *graph) {
    if (!graph) return;
    scanner_clear(&graph->scanner);
    g_array_unref(graph->nodes);
    g_array_unref(graph->edges);
    g_array_unref(graph->changed);
    g_ptr_array_unref(graph->stacks);
    g_array_unref(graph->news);
    g_free(graph);
}

/* ---- Following the events ---- */

static void add_news(Graph *graph, News news) {
    g_array_append_val(graph->news, news);
}

static void note_lost(void *graph, Reference reference) {
    add_news(graph, (News){NEWS_LOST, reference.target, 0, 0});
}

static void note_write(Graph *graph, ObjectId id, uint64_t offset, uint64_t size) {
    const ModelObject *object = model_object(graph->scanner.model, id);
    if (!object || (object->class->element && !descriptor_is_reference(object->class->element))) return;
    scan_bytes(&graph->scanner, object, offset, size, note_lost, graph);
    add_news(graph, (News){NEWS_WRITTEN, id, offset, size});
}

static bool note_root(Graph *graph, const RootEvent *root) {
    const GArray *roots = graph->scanner.model->heap.roots;
    RootEvent old = root->index < roots->len ? g_array_index(roots, RootEvent, root->index) : (RootEvent){0};
    add_news(graph, (News){NEWS_UNROOTED, old.object, 0, 0});
    add_news(graph, (News){NEWS_ROOTED, root->object, 0, 0});
    return !old.loader && !root->loader;
}

/* News count as the parts that they will become, so that it is a long move which ends a graph, and not the
 * short one after it. */
static bool is_worth_keeping(const Graph *graph) {
    return graph->news->len < LEAST_NEWS + graph->nodes->len &&
           graph->nodes->len + graph->edges->len + graph->news->len < graph->most_parts;
}

static void note_gone(Graph *graph, const ModelObject *object) {
    if (!object || !object->node) return;
    scan_object(&graph->scanner, object, note_lost, graph);
    graph_node(graph, object->node)->object = NULL;
    note_change(graph, object->node);
}

static bool note_freed(Graph *graph, Bytes tail) {
    const ObjectId *ids = (const ObjectId *)tail.data;
    for (size_t i = 0; i < tail.size / sizeof *ids; i++)
        note_gone(graph, model_object(graph->scanner.model, ids[i]));
    return is_worth_keeping(graph);
}

/* An object that comes back from the dead may be referred to by others that have not changed. */
bool graph_note_restoring(Graph *graph, const ModelObject *object, const ModelObject *saved) {
    if (!object) {
        add_news(graph, (News){NEWS_BORN, saved->id, 0, 0});
        add_news(graph, (News){NEWS_WRITTEN, saved->id, 0, saved->size});
        return !object_id_is_runtime(saved->id) && !graph->scanner.model->heap.is_summarised &&
               saved->id >= graph->scanner.model->heap.next_object && is_worth_keeping(graph);
    }
    if (object->is_freed != (saved && saved->is_freed)) return false;
    if (saved && object_known_size(saved) != object_known_size(object)) return false;
    if (!saved) note_gone(graph, object);
    for (uint64_t offset = 0; saved && offset < object_known_size(saved); offset += COMPARED_BYTES) {
        uint64_t size = MIN(COMPARED_BYTES, object_known_size(saved) - offset);
        if (memcmp(object->bytes + offset, saved->bytes + offset, size) != 0)
            note_write(graph, object->id, offset, size);
    }
    return is_worth_keeping(graph);
}

void graph_note_all_stacks(Graph *graph) {
    for (ThreadId id = 0; id < graph->stacks->len; id++) note_stack(graph, id, 0);
}

bool graph_note(Graph *graph, const Event *event) {
    switch (event->type) {
    case EVENT_FRAME: note_stack(graph, event->frame.thread, event->frame.depth); break;
    case EVENT_STACK: note_stack(graph, event->stack.thread, event->stack.depth); break;
    case EVENT_HELD: note_stack(graph, event->held.thread, UNCHANGED - 1); break;
    case EVENT_ALLOCATE: add_news(graph, (News){NEWS_BORN, event->allocate.id, 0, 0}); break;
    case EVENT_WRITE: note_write(graph, event->write.id, event->write.offset, event->tail.size); break;
    /* Only now is it known that the object holds static fields. */
    case EVENT_CLASS_STATE: note_write(graph, event->class_state.mirror, 0, UINT32_MAX); break;
    case EVENT_ROOT: return note_root(graph, &event->root);
    case EVENT_FREED: return note_freed(graph, event->tail);
    case EVENT_OBJECTS:
    case EVENT_REVEALED:
    case EVENT_LOADER:
    case EVENT_UNLOADED:
    case EVENT_KEYFRAME: return false;
    default: break;
    }
    return is_worth_keeping(graph);
}

static void read_news(Graph *graph, const News *news) {
    Reading reading = {graph, graph_find(graph, news->object)};
    const ModelObject *object = graph_node(graph, reading.holder)->object;
    if (!object) return;
    switch (news->kind) {
    case NEWS_BORN:
        if (object->class->loader->kind == LOADER_CUSTOM)
            add_edge(&reading, (Reference){WORD_OF_LOADER, object->class->loader->object, false});
        break;
    case NEWS_WRITTEN:
        scan_bytes(&graph->scanner, object, news->offset, news->size, add_edge, &reading);
        break;
    case NEWS_LOST: note_change(graph, reading.holder); break;
    case NEWS_ROOTED: count_root(graph, reading.holder, +1); break;
    case NEWS_UNROOTED: count_root(graph, reading.holder, -1); break;
    }
}

void graph_catch_up(Graph *graph) {
    const News *all = (const News *)graph->news->data;
    for (uint32_t i = 0; i < graph->news->len; i++) {
        ModelObject *born =
            all[i].kind == NEWS_BORN ? model_heap_find(&graph->scanner.model->heap, all[i].object) : NULL;
        if (born && !born->node) add_node(graph, born);
    }
    for (uint32_t i = 0; i < graph->news->len; i++) read_news(graph, &all[i]);
    g_array_set_size(graph->news, 0);
    read_stacks(graph);
}
