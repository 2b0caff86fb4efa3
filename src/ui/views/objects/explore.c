/* Follows references from the program's variables. The work is bounded, however large the heap is. */
#include "model/heap/analysis.h"
#include "model/heap/reachability.h"
#include "ui/views/objects/diagram.h"

enum {
    EFFORT_PER_VARIABLE = 400, /* in figures */
    UNFOLDED_EFFORT_PER_VARIABLE = 1300,
    VARIABLES_AT_FULL_EFFORT = 3,
    LEAST_EFFORT = 24,
    EFFORT_PER_UNFOLDING = 100,
    ENTRIES_PER_EFFORT = 8,
    LONGEST_CLIMB = 32,
    MOST_REFERRERS = 8,
    FRAMES_WITH_MARKERS = 3,
};

typedef struct {
    Diagram *diagram;
    int effort_per_variable, effort_left;
    bool finds_ghosts;
} Explorer;

Figure *diagram_add_figure(Diagram *diagram, const ModelObject *object) {
    Figure *figure = ARENA_NEW(&diagram->arena, Figure, 1);
    *figure = (Figure){object, .number = diagram->figures->len};
    g_ptr_array_add(diagram->figures, figure);
    return figure;
}

static Figure *figure_for(Explorer *explorer, const ModelObject *object) {
    Figure *figure = diagram_find(explorer->diagram, object->id);
    if (figure) return figure;
    figure = diagram_add_figure(explorer->diagram, object);
    figure->is_ghost = explorer->finds_ghosts;
    g_hash_table_insert(explorer->diagram->by_id, GUINT_TO_POINTER(object->id), figure);
    return figure;
}

/* There is only one of an enum constant or a class, so sharing it explains nothing. */
static bool is_shared_value(const ModelObject *object) {
    return g_str_has_prefix(object->class->name, "java.lang.") &&
           !g_str_equal(object->class->name, "java.lang.Class");
}

static bool is_in_place(const Diagram *diagram, const ModelObject *object) {
    return library_is_value(object) && !(diagram->state.shows_sharing && is_shared_value(object));
}

static void explore_one(Explorer *explorer, Figure *figure) {
    Diagram *diagram = explorer->diagram;
    if (figure->is_explored) return;
    figure->is_explored = true;
    figure_list_contents(diagram, figure);
    FOR_EACH_ENTRY(entry, figure) {
        const ModelObject *object = model_object(diagram->model, value_object(entry->value));
        if (!object || entry->kind != ENTRY_VALUE || is_in_place(diagram, object)) continue;
        entry->kind = figure->form == FORM_GRID ? ENTRY_NAMED : ENTRY_PART;
        entry->target = figure_for(explorer, object);
        entry->target->referrer_count++;
        entry->target->is_opened |=
            figure->is_opened && !entry->target->is_explored && !object->class->is_user;
    }
    explorer->effort_left -= 1 + (int)figure->entry_count / ENTRIES_PER_EFFORT;
}

/* Breadth first: the list of figures is the queue. */
static void explore_from(Explorer *explorer, Figure *start) {
    Diagram *diagram = explorer->diagram;
    int floor =
        explorer->effort_left - CLAMP(explorer->effort_left, LEAST_EFFORT, explorer->effort_per_variable);
    uint32_t next = diagram->figures->len;
    explore_one(explorer, start);
    for (; next < diagram->figures->len && explorer->effort_left > floor; next++) {
        Figure *figure = diagram_figure(diagram, next);
        if (view_is_unfolded(diagram->scene->view, fold_key(figure->object->id)))
            floor -= EFFORT_PER_UNFOLDING;
        explore_one(explorer, figure);
    }
    diagram->is_cut_short |= next < diagram->figures->len;
}

/* The oldest living object of its own class that refers to it and is not on the way already; or NULL. */
static const ModelObject *find_parent(const Diagram *diagram, const ModelObject *object,
                                      uint32_t first_on_way) {
    Graph *graph = analysis_of(diagram->model)->graph;
    const ModelObject *parent = NULL;
    uint32_t *link = &graph_node(graph, object->node)->first_edge;
    for (int count = 0; graph_next_edge(graph, object->node, link); link = &graph_edge(graph, *link)->next) {
        const ModelObject *holder = graph_node(graph, graph_edge(graph, *link)->holder)->object;
        const Figure *known = diagram_find(diagram, holder->id);
        if (++count > MOST_REFERRERS) return NULL;
        if (holder->class == object->class && !(known && known->number >= first_on_way) &&
            (!parent || holder->id < parent->id) && model_reach(diagram->model, holder) != REACH_GARBAGE)
            parent = holder;
    }
    return parent;
}

/* Finds what leads to a node that lies deep in a structure. */
static void climb_from(Explorer *explorer, Figure *figure) {
    uint32_t first_on_way = figure->number;
    for (int i = 0; i < LONGEST_CLIMB; i++) {
        const ModelObject *parent = find_parent(explorer->diagram, figure->object, first_on_way);
        if (!parent) return;
        figure = figure_for(explorer, parent);
        explore_one(explorer, figure);
        if (figure->number < first_on_way) return;
    }
    figure->is_open_ended = true;
}

/* Nobody has asked for an iterator that the compiler has made, or for `main`'s empty arguments. */
static bool is_of_interest(const ModelObject *object, bool is_named) {
    if (object->length == 0 && g_str_equal(object->class->name, "[Ljava.lang.String;")) return false;
    if (library_is_value(object)) return is_named && is_shared_value(object);
    return is_named || (!object_id_is_runtime(object->id) && (object->class->is_user || object->length >= 0 ||
                                                              library_kind(object) != LIBRARY_OTHER));
}

static void explore_held(Explorer *explorer, const HeldReference *held) {
    Diagram *diagram = explorer->diagram;
    const ModelObject *object = model_object(diagram->model, held->target);
    bool is_current = held->frame && held->frame == diagram->scene->frame;
    if (!object) return;
    bool is_wanted = is_of_interest(object, held->name) && (is_current || !is_in_place(diagram, object));
    if (!is_wanted && !model_is_dump(diagram->model)) return;

    bool is_deep =
        diagram->is_cut_short && is_current && object->class->is_user && !diagram_find(diagram, object->id);
    Figure *figure = figure_for(explorer, object);
    figure->is_held = true;
    figure->is_built |= held->name && !(held->frame && g_str_equal(held->frame->method->name, "<init>"));
    figure->is_static |= !held->frame;
    figure->is_in_focus |= is_current;
    explore_from(explorer, figure);
    if (is_deep && !diagram->scene->view->is_marking) climb_from(explorer, figure);
}

/* An object may be out of sight and yet alive: in a slot whose scope has ended, or beyond what was explored.
 */
static void explore_lost(Explorer *explorer, ObjectId id) {
    Diagram *diagram = explorer->diagram;
    const ModelObject *object = model_object(diagram->model, id);
    if (!object || diagram_find(diagram, id) || !is_of_interest(object, library_is_value(object))) return;
    bool must_be_garbage = diagram->is_cut_short || library_is_value(object);
    if (!must_be_garbage || scene_reach(diagram->scene, object) == REACH_GARBAGE)
        explore_from(explorer, figure_for(explorer, object));
}

static void explore_ghosts(Explorer *explorer, const Changes *changes) {
    const Diagram *diagram = explorer->diagram;
    explorer->finds_ghosts = true;
    for (size_t i = 0; i < changes->held_before->len; i++)
        explore_lost(explorer, g_array_index(changes->held_before, ObjectId, i));
    for (size_t i = changes->relinks->len;
         i-- > 0 && changes_relink(changes, i)->step >= changes->line_start;) {
        const Relink *relink = changes_relink(changes, i);
        const ModelObject *old = model_object(diagram->model, relink->old_target);
        const Figure *holder = diagram_find(diagram, relink->holder);
        bool was_shown = holder ? holder->object->class->is_user || holder->object->length >= 0
                                : old && old->class->is_user;
        if (old && was_shown && !is_in_place(diagram, old)) explore_lost(explorer, old->id);
    }
}

/* Those of the current method, and of its callers as long as they are other methods. */
static void find_indexes(Diagram *diagram) {
    const ModelFrame *frame = diagram->scene->frame;
    for (uint32_t i = 0; frame && i < FRAMES_WITH_MARKERS && i <= frame->depth; i++) {
        const ModelFrame *caller = frame - i;
        if (i && caller->method == caller[1].method) return;
        size_t first = diagram->indexes->len;
        if (caller->is_stepped) frame_find_indexes(diagram->model, caller, diagram->indexes);
        for (; i && first < diagram->indexes->len; first++)
            g_array_index(diagram->indexes, IndexVariable, first).is_bound = true;
    }
}

static void focus_on(Diagram *diagram, ObjectId id) {
    Figure *figure = diagram_find(diagram, id);
    if (figure) figure->is_in_focus = true;
}

void diagram_explore(Diagram *diagram) {
    int effort = diagram->state.shows_all ? UNFOLDED_EFFORT_PER_VARIABLE : EFFORT_PER_VARIABLE;
    Explorer explorer = {diagram, effort, VARIABLES_AT_FULL_EFFORT * effort, false};
    const Changes *changes = diagram->changes;
    find_indexes(diagram);
    for (size_t i = 0; i < diagram->held->len; i++)
        explore_held(&explorer, &g_array_index(diagram->held, HeldReference, i));
    if (changes) explore_ghosts(&explorer, changes);

    FOR_EACH_FIGURE(figure, diagram)
        figure->merged_into = g_hash_table_lookup(diagram->grids, GUINT_TO_POINTER(figure->object->id));
    for (size_t i = 0; changes && i < changes->overwrites->len; i++)
        focus_on(diagram, g_array_index(changes->overwrites, Overwrite, i).object);
    for (size_t i = 0; diagram->reads && i < diagram->reads->len; i++)
        focus_on(diagram, g_array_index(diagram->reads, Location, i).object);
    focus_on(diagram, diagram->scene->view->selected);
}
