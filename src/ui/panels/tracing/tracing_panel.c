/* A collector's work on the object graph. An object is white until the collector comes to it, and is drawn as
 * garbage only once tracing is over. */
#include "model/explain/collector.h"
#include "model/heap/graph.h"
#include "ui/layout/curve.h"
#include "ui/panels/tracing/subgraph.h"
#include "ui/widgets/tile.h"
#include "ui/widgets/tricolour.h"
#include "ui/widgets/value_cell.h"

#define LEGEND_HEIGHT 24.0F
#define WORK_HEIGHT 32.0F
#define LEAST_GRAPH_HEIGHT 130.0F /* that the two leave */
#define NODE_RADIUS 7.0F
#define STRONG_STROKE 2.6F
#define FAR_ASIDE 1.8F /* in widths of a node */
#define FENCE 200.0F

typedef struct {
    Scene *scene;
    Subgraph graph;
    Followed followed;
    Rect area;
    Rect obstacles[2 * MOST_NODES + 4];
    size_t obstacle_count;
    GArray *labels; /* the Rects of those on arrows and on the edges of nodes */
} Drawing;

static Font scaled(const Drawing *drawing, Font font) {
    return (Font){font.face, font.size * drawing->graph.look.scale};
}

/* ---- Nodes ---- */

static void draw_roots(const Drawing *drawing, const SubgraphNode *node) {
    Scene *scene = drawing->scene;
    ObjectId id = node->object->id, holder = drawing->followed.holder;
    bool is_followed = drawing->followed.target == id && (!holder || object_id_is_runtime(holder)) &&
                       !node->object->is_queued;
    Tone tone = is_followed ? scene->theme->touch : scene->theme->accent;
    Rect tag = node->tag;
    float x = rect_center(tag).x;
    draw_begin(scene->list, (Group){.key = key_of("tracing root", id), .rect = tag, .layer = LAYER_ARROWS});
    draw_box(scene->list, tag, bordered(tone.wash, is_followed ? tone.ink : tone.wash, tag.height / 2));
    put_text(scene, rect_inset(tag, 4, 0), ALIGN_CENTER, scaled(drawing, ROOT_TAG_FONT), tone.ink,
             node->roots);
    draw_arrow(scene->list, (Position[]){{x, rect_bottom(tag)}, {x, node->rect.y - 1}}, 2,
               (Style){.stroke = tone.ink, .stroke_width = is_followed ? STRONG_STROKE : 1.6F},
               tracing_node_key(id));
    draw_end(scene->list);
    scene_help(
        scene, tag, node->roots,
        model_has_colours(scene->model) && !model_pause_has_colours(scene->model)
            ? _("A variable that holds the object now. The marker has read the roots only once, when the "
                "cycle began.")
            : _("A GC root: a variable, an operand or a static field, or else the JVM itself or one of the "
                "JDK's own objects."));
}

static const char *state_of(Scene *scene, const ModelObject *object) {
    const char *colour = tricolour_name(scene, object);
    if (object->is_freed) return _("freed");
    if (colour) return colour;
    if (is_leaked(scene, object)) return _("leaked");
    return scene_reach(scene, object) == REACH_GARBAGE ? _("garbage") : NULL;
}

static const char *place_of(Scene *scene, const ModelObject *object) {
    const ModelRegion *region =
        model_region_at(&scene->model->heap, (Address){object->space, object->offset});
    if (region) return format(scene, _("region %u"), region->state.index);
    return scene_role(scene, object->space) == ROLE_WHOLE ? format_size(scene, object->size)
                                                          : spell_space(scene->model, object->space);
}

static void put_words(const Drawing *drawing, const SubgraphNode *node, Color ink) {
    Scene *scene = drawing->scene;
    float scale = node->look.scale;
    if (node->look.is_compact) {
        put_text(scene, node->rect, ALIGN_CENTER, mono_bold(NODE_TITLE_FONT.size * scale), ink, node->title);
        return;
    }
    Rect upper = rect_inset(node->rect, 8 * scale, 4 * scale), lower = cut_bottom(&upper, upper.height / 2);
    Font font = scaled(drawing, sans(12.5F));
    const char *state = state_of(scene, node->object), *place = place_of(scene, node->object);
    const char *both = state ? format(scene, "%s · %s", state, place) : place;
    put_text(scene, upper, ALIGN_LEFT, scaled(drawing, NODE_TITLE_FONT), ink, node->title);
    put_text(scene, lower, ALIGN_LEFT, font, ink,
             state && (node->object->is_freed || measure(scene, font, both) > lower.width) ? state : both);
}

/* On its lower edge, it stands for the references that have no arrow. */
static void draw_fold(const Drawing *drawing, const SubgraphNode *node) {
    Scene *scene = drawing->scene;
    Rect edge = {node->rect.x, rect_bottom(node->rect) - 4, node->rect.width - 3, 14};
    draw_edge_tag(scene, edge, scene->theme->muted,
                  format(scene, "+%s", format_count(scene, node->hidden_targets)));
    g_array_append_val(drawing->labels, edge);
    scene_help(scene, edge, node->title,
               _("So many of its references lead to objects for which there is no room here."));
}

/* It keeps to the right half, clear of the arrow from the roots. */
static void draw_count(const Drawing *drawing, const SubgraphNode *node) {
    Rect half = {rect_center(node->rect).x + 2, node->rect.y - (node->look.is_compact ? 4.0F : 2),
                 node->rect.width / 2, node->rect.height};
    Rect tag = {half.x, half.y - 8, half.width, 14};
    draw_reference_count(drawing->scene, half, node->object);
    g_array_append_val(drawing->labels, tag);
}

static void draw_node(const Drawing *drawing, const SubgraphNode *node) {
    Scene *scene = drawing->scene;
    const ModelObject *object = node->object;
    bool is_touched = !object->is_freed && is_subject(scene, object);
    Style style = object->is_freed ? dashed((Color){0}, color_fade(scene->theme->garbage.ink, 0.4F), 0)
                                   : tile_style(scene, object, is_touched);
    bool has_count = collector_texts(scene->model)->counts_references,
         has_tags = has_count || node->hidden_targets;
    style.radius = NODE_RADIUS;
    draw_begin(scene->list, (Group){.key = tracing_node_key(object->id),
                                    .rect = rect_inset(node->rect, -2, has_tags ? -13 : -2),
                                    .layer = LAYER_CARDS});
    draw_box(scene->list, node->rect, style);
    put_words(drawing, node,
              object->is_freed ? color_fade(scene->theme->garbage.ink, 0.6F)
                               : tile_ink(scene, object, is_touched));
    if (!object->is_freed) {
        object_tooltip(scene, node->rect, object);
        scene_on_click(scene, node->rect, ask_action(ASK_OBJECT, object->id));
        if (has_count) draw_count(drawing, node);
        if (node->hidden_targets) draw_fold(drawing, node);
    }
    draw_end(scene->list);
    if (node->roots) draw_roots(drawing, node);
}

/* ---- Edges ---- */

/* The offset in `holder` at which the step stores a reference; 0 if it stores none there. */
static uint64_t stored_offset(const Scene *scene, const ModelObject *holder, ObjectId *target) {
    const GArray *transfers = scene->explanation->transfers;
    for (guint i = 0; !scene->is_question_open && i < transfers->len; i++) {
        const Transfer *transfer = &g_array_index(transfers, Transfer, i);
        if (transfer->to.object != holder->id || transfer->value.type != SLOT_REF) continue;
        *target = value_object(transfer->value);
        return transfer->to.kind == LOCATION_ELEMENT ? model_element_offset(holder->class, transfer->to.index)
                                                     : transfer->to.index;
    }
    return 0;
}

/* Beside the middle of the curve, and clear of all nodes. */
static void draw_edge_label(const Drawing *drawing, const Curve *curve, Color color, const char *text) {
    Scene *scene = drawing->scene;
    Font font = scaled(drawing, bold(13));
    Position middle = curve->points[CURVE_POINTS / 2];
    float width = measure(scene, font, text) + 2, aside = width / 2 + 7;
    const Position ways[] = {{0, -12},         {aside, 0}, {-aside, 0}, {0, 14},  {aside + 8, -4},
                             {-aside - 8, -4}, {0, -24},   {0, 26},     {0, -38}, {0, 38}};
    for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
        Rect rect = rect_moved(rect_around(middle, width, font.size + 1), ways[i]),
             within = rect_intersect(rect, drawing->area);
        bool is_clear =
            !curve_hits(curve, rect) && within.width * within.height >= rect.width * rect.height - 1;
        for (size_t j = 0; is_clear && j < drawing->obstacle_count; j++)
            is_clear = !rect_overlaps(rect, drawing->obstacles[j]);
        for (guint j = 0; is_clear && j < drawing->labels->len; j++)
            is_clear = !rect_overlaps(rect, g_array_index(drawing->labels, Rect, j));
        if (!is_clear) continue;
        g_array_append_val(drawing->labels, rect);
        put_text(scene, rect, ALIGN_CENTER, font, color, text);
        return;
    }
}

static size_t count_hits(const Drawing *drawing, const Curve *curve) {
    size_t hits = 0;
    for (size_t i = 0; i < drawing->obstacle_count; i++)
        hits += curve_hits(curve, rect_inset(drawing->obstacles[i], 3, 3));
    return hits;
}

/* One that goes down and far aside leaves from the bottom, unless it then runs over more. */
static Curve curve_of(const Drawing *drawing, SubgraphEdge edge) {
    Rect from = drawing->graph.nodes[edge.from].rect,
         to = rect_inset(drawing->graph.nodes[edge.to].rect, -1, -1);
    CurveEnds ends = {from,
                      to,
                      {rect_right(from), rect_center(from).y},
                      edge.leads_beside ? FACING_RIGHT : FACING_ANY,
                      rect_center(to).y,
                      .bow = subgraph_has_edge(&drawing->graph, edge.to, edge.from) ? 12 : 0};
    Curve direct = curve_between(ends, drawing->obstacles, drawing->obstacle_count);
    if (edge.leads_beside || to.y < rect_bottom(from) ||
        fabsf(rect_center(to).x - rect_center(from).x) < FAR_ASIDE * from.width)
        return direct;
    ends.exit = FACING_DOWN;
    ends.port = (Position){rect_center(from).x, rect_bottom(from)};
    Curve downward = curve_between(ends, drawing->obstacles, drawing->obstacle_count);
    return count_hits(drawing, &downward) <= count_hits(drawing, &direct) ? downward : direct;
}

static void draw_edge(const Drawing *drawing, SubgraphEdge edge, Style style, const char *label) {
    Scene *scene = drawing->scene;
    const SubgraphNode *from = &drawing->graph.nodes[edge.from], *to = &drawing->graph.nodes[edge.to];
    Curve curve = curve_of(drawing, edge);
    Key key = key_with(key_of("tracing edge", from->object->id), to->object->id);
    draw_begin(scene->list, (Group){.key = key, .rect = drawing->area, .layer = LAYER_ARROWS});
    draw_arrow(scene->list, curve.points, CURVE_POINTS, style, tracing_node_key(to->object->id));
    if (label) draw_edge_label(drawing, &curve, style.stroke, label);
    draw_end(scene->list);
}

/* "next", "[3]"; NULL if it is not known where the reference lies. */
static const char *name_of_edge(Scene *scene, const ModelObject *holder, uint64_t offset) {
    if (holder->length >= 0 && offset)
        return format(scene, "[%" PRIu64 "]", (offset - ARRAY_HEADER_SIZE) / holder->class->reference_size);
    const ModelField *field = field_at(scene->model, holder, offset);
    return field ? field->name : NULL;
}

static Style plain_edge_style(const Scene *scene, const ModelObject *holder, const ModelObject *target,
                              bool is_weak) {
    bool is_dead = scene_reach(scene, holder) == REACH_GARBAGE;
    Color ink = is_dead ? color_fade(scene->theme->garbage.ink, holder->is_freed ? 0.25F : 0.7F)
                        : space_tone(scene, target->space).ink;
    return (Style){.stroke = ink, .stroke_width = 1.5F, .is_dashed = is_dead || is_weak};
}

static void draw_reference(const Drawing *drawing, SubgraphEdge edge) {
    Scene *scene = drawing->scene;
    const CycleEvent *cycle = &scene->model->heap.cycle;
    const ModelObject *holder = drawing->graph.nodes[edge.from].object,
                      *target = drawing->graph.nodes[edge.to].object;
    ObjectId stored = 0;
    Style style = {
        .stroke = scene->theme->touch.ink, .stroke_width = STRONG_STROKE, .is_dashed = edge.is_weak};
    const char *label = NULL;
    if (edge.offset && stored_offset(scene, holder, &stored) == edge.offset && stored != target->id) {
        style.is_dashed = true;
        label = _("cut now");
    } else if (cycle->lost == target->id && cycle->holder == holder->id) {
        style.stroke = scene->theme->error.ink;
        label = _("never followed");
    } else if (!is_followed(scene, holder->id, target)) {
        style = plain_edge_style(scene, holder, target, edge.is_weak);
    } else {
        label = model_is_at(scene->model, EVENT_GC_RELEASE) ? (edge.is_weak ? NULL : "−1")
                                                            : name_of_edge(scene, holder, edge.offset);
    }
    draw_edge(drawing, edge, style, label);
}

static void draw_new_reference(const Drawing *drawing, uint32_t from) {
    ObjectId stored = 0;
    uint64_t offset = stored_offset(drawing->scene, drawing->graph.nodes[from].object, &stored);
    int to = subgraph_index(&drawing->graph, stored);
    if (to < 0 || subgraph_has_edge(&drawing->graph, from, (uint32_t)to)) return;
    draw_edge(drawing, (SubgraphEdge){from, (uint32_t)to, .offset = offset},
              (Style){.stroke = drawing->scene->theme->accent.ink,
                      .stroke_width = STRONG_STROKE,
                      .is_dashed = true},
              _("stored now"));
}

/* ---- The whole ---- */

static void draw_legend(Scene *scene, Rect row) {
    const Model *model = scene->model;
    bool is_of_cycle = model->heap.cycle.is_running && !model_pause_has_colours(model);
    const struct {
        MarkingColour colour;
        const char *name, *meaning;
    } entries[] = {{COLOUR_WHITE, _("white"), _("white: not reached")},
                   {COLOUR_GREY, _("grey"), _("grey: reached")},
                   {COLOUR_BLACK, _("black"), _("black: scanned")},
                   {COLOUR_EXEMPT, _("new"), _("tinted: new, so it counts as alive")}};
    size_t count = G_N_ELEMENTS(entries) - !is_of_cycle;
    float width = 0;
    for (size_t i = 0; i < count; i++) width += measure(scene, sans(13), entries[i].meaning) + 38;
    bool is_whole = width <= row.width;
    draw_begin(scene->list, (Group){.key = key_of("tracing legend", 0), .rect = row});
    for (size_t i = 0; i < count && row.width > 60; i++) {
        Tone tone = tricolour_tone(scene, entries[i].colour, shape_find(&model->heap.shape, ROLE_OLD));
        draw_box(scene->list, rect_around(rect_center(cut_left(&row, 24)), 15, 15),
                 bordered(tone.wash, scene->theme->muted, 4));
        Rect label = take_left(scene, &row, sans(13), scene->theme->muted,
                               is_whole ? entries[i].meaning : entries[i].name);
        scene_help(scene, label, entries[i].meaning, tricolour_help(scene, entries[i].colour));
        cut_left(&row, is_whole ? 6 : 0);
    }
    draw_end(scene->list);
}

/* The first four keep arrows within the area. */
static void list_obstacles(Drawing *drawing) {
    Rect around = rect_inset(drawing->area, -FENCE - 8, -FENCE - 8);
    Rect (*const cuts[])(Rect *, float) = {cut_top, cut_bottom, cut_left, cut_right};
    for (size_t i = 0; i < G_N_ELEMENTS(cuts); i++)
        drawing->obstacles[drawing->obstacle_count++] = cuts[i](&around, FENCE);
    for (const SubgraphNode *node = drawing->graph.nodes;
         node < drawing->graph.nodes + drawing->graph.node_count; node++) {
        drawing->obstacles[drawing->obstacle_count++] = node->rect;
        if (node->roots) drawing->obstacles[drawing->obstacle_count++] = node->tag;
    }
}

static void draw_graph(Scene *scene, Rect area, Rect header) {
    g_autofree Drawing *drawing = g_new0(Drawing, 1);
    const Subgraph *graph = &drawing->graph;
    g_autoptr(GArray) labels = drawing->labels = g_array_new(false, false, sizeof(Rect));
    drawing->scene = scene;
    drawing->area = area;
    if (scene_foretells(scene)) drawing->followed = model_followed(scene->model);
    subgraph_fit(&drawing->graph, scene, rect_inset(area, 6, 8));
    scene->picture->proportions.graph = graph->look;
    list_obstacles(drawing);
    put_note(scene, header, sans(13), scene->theme->muted,
             graph->left_out                   ? format(scene,
                                                        ngettext("%s more object is not shown", "%s more objects are not shown",
                                                                 graph->left_out),
                                                        format_count(scene, graph->left_out))
             : model_has_colours(scene->model) ? _("what the collector knows")
                                               : "");
    if (graph->node_count == 0)
        put_hint(scene, area,
                 subgraph_object_count(scene->model)
                     ? "…"
                     : _("The program's objects appear here, with their references."));
    for (uint32_t i = 0; i < graph->node_count; i++) draw_node(drawing, &graph->nodes[i]);
    for (uint32_t i = 0; i < graph->edge_count; i++) draw_reference(drawing, graph->edges[i]);
    for (uint32_t i = 0; i < graph->node_count; i++) draw_new_reference(drawing, i);
}

void tracing_panel(Scene *scene, Rect area) {
    const Model *model = scene->model;
    bool counts = collector_texts(model)->counts_references && !model_has_colours(model);
    Panel panel =
        counts ? panel_begin(scene, area, "tracing", _("Counting"),
                             _("Each object has the count of the references to it. At 0 it is freed, and the "
                               "count of all that it refers to falls by one."))
               : panel_begin(
                     scene, area, "tracing", _("Tracing"),
                     _("The collector starts from the roots, and follows references from grey objects to "
                       "white ones. It cannot tell garbage from what it has yet to reach."));
    bool has_colours = model_has_colours(model) || (!counts && scene_shows_pause(scene));
    if (has_colours && panel.inside.height >= LEAST_GRAPH_HEIGHT + LEGEND_HEIGHT)
        draw_legend(scene, cut_bottom(&panel.inside, LEGEND_HEIGHT));
    if ((has_colours || counts) && panel.inside.height >= LEAST_GRAPH_HEIGHT + WORK_HEIGHT &&
        !draw_list_find(scene->list, landmark_key("work")))
        draw_work_line(scene, cut_bottom(&panel.inside, WORK_HEIGHT));
    draw_graph(scene, panel.inside, panel.header);
    draw_end(scene->list);
}
