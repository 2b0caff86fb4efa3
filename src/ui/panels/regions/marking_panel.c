/* Marking on the object graph. Nothing is drawn as garbage: an object is white until the marker comes to it.
 */
#include "classfile/modified_utf8.h"
#include "ui/layout/curve.h"
#include "ui/panels/regions/marking_graph.h"
#include "ui/panels/regions/region.h"
#include "ui/widgets/tile.h"
#include "ui/widgets/tricolour.h"
#include "ui/widgets/value_cell.h"

#define LEGEND_HEIGHT 26.0F
#define ROOT_WIDTH 84.0F
#define LEAST_FULL_HEIGHT 40.0F /* of a node with its type and its region */
#define MOST_STRETCH 1.45F

/* The size of a node, and the least room that it takes with the arrows around it. */
typedef struct {
    float width, height, across, down;
} NodeSize;

/* The first is taken of which all fit. The last is for when none does. */
static const NodeSize sizes[] = {{140, 54, 190, 76}, {98, 41, 128, 53}, {54, 26, 86, 44}, {98, 41, 128, 53}};

typedef struct {
    Scene *scene;
    MarkingGraph graph;
    Rect area;
    Rect rects[MOST_MARKING_NODES];
} Drawing;

/* ---- Laying out ---- */

static void lay_out(Drawing *drawing) {
    MarkingGraph *graph = &drawing->graph;
    Rect area = drawing->area;
    cut_left(&area, area.width > 500 ? ROOT_WIDTH : 0);
    NodeSize size = sizes[0];
    int columns = 0, rows = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        size = sizes[i];
        columns = (int)((area.width + size.across - size.width) / size.across);
        rows = (int)(area.height / size.down);
        marking_graph_find(graph, drawing->scene, (uint32_t)(columns * rows));
        bool is_airy = (int)graph->node_count * 4 <= columns * rows * 3 || size.height < LEAST_FULL_HEIGHT;
        if (!graph->is_partial && is_airy) break;
    }
    marking_graph_place(graph, columns, rows);
    float last_column = 0, last_row = 0;
    for (uint32_t i = 0; i < graph->node_count; i++) {
        last_column = MAX(last_column, (float)graph->nodes[i].column);
        last_row = MAX(last_row, (float)graph->nodes[i].row);
    }
    float across = MIN((area.width - size.width) / MAX(last_column, 1), size.across * MOST_STRETCH);
    float down = MIN(area.height / (last_row + 1), size.down * MOST_STRETCH);
    float top = area.y + (area.height - last_row * down - size.height) / 2;
    for (uint32_t i = 0; i < graph->node_count; i++)
        drawing->rects[i] = (Rect){area.x + (float)graph->nodes[i].column * across,
                                   top + (float)graph->nodes[i].row * down, size.width, size.height};
}

/* ---- Nodes ---- */

/* To the left of the node, with an arrow, where there is room; otherwise on its upper edge. */
static void draw_root(const Drawing *drawing, const MarkingNode *node, Rect rect) {
    Scene *scene = drawing->scene;
    const char *name = keep(scene, modified_utf8_to_utf8(node->root));
    bool is_beside = node->column == 0 && rect.x > drawing->area.x;
    Font font = bold(is_beside ? 12.5F : 10.5F);
    float width = MIN(measure(scene, font, name) + 15, is_beside ? ROOT_WIDTH - 22 : rect.width * 0.55F);
    Rect pill = is_beside ? (Rect){rect.x - 22 - width, rect_center(rect).y - 13, width, 26}
                          : (Rect){rect.x + 2, rect.y - 10, width, 14};
    draw_begin(scene->list,
               (Group){.key = key_of("marking root", node->object->id), .rect = pill, .layer = LAYER_RAISED});
    draw_box(scene->list, pill, filled(scene->theme->accent.wash, pill.height / 2));
    put_fitted(scene, rect_inset(pill, 4, 0), ALIGN_CENTER, font, 10, scene->theme->accent.ink, name);
    if (is_beside)
        draw_arrow(scene->list,
                   (Position[]){{rect_right(pill), rect_center(rect).y}, {rect.x - 1, rect_center(rect).y}},
                   2, (Style){.stroke = scene->theme->accent.ink, .stroke_width = 1.6F},
                   marking_node_key(node->object->id));
    draw_end(scene->list);
    scene_help(scene, pill, name,
               _("A variable that holds the object now. The marker has read the roots only once, when the "
                 "cycle began."));
}

static void draw_node(const Drawing *drawing, const MarkingNode *node, Rect rect) {
    Scene *scene = drawing->scene;
    const ModelObject *object = node->object;
    Tone tone = tricolour_tone(scene, tricolour_of(scene, object), object->space);
    const char *title = format_id(scene, object->id);
    bool is_full = rect.height >= LEAST_FULL_HEIGHT;
    Rect inside = rect_inset(rect, is_full ? 9 : 3, is_full ? 5 : 0);
    draw_begin(
        scene->list,
        (Group){.key = marking_node_key(object->id), .rect = rect_inset(rect, 0, -9), .layer = LAYER_CARDS});
    draw_box(scene->list, rect, tricolour_style(scene, object, is_subject(scene, object), 7));
    if (is_full) {
        title = format(scene, "%s %s", title, keep(scene, spell_object_type(object)));
        put_text(scene, cut_bottom(&inside, inside.height / 2), ALIGN_LEFT, sans(12),
                 color_mix(tone.ink, tone.wash, 0.25F),
                 format(scene, _("region %u"), region_holding(scene, object->offset)));
    }
    put_fitted(scene, inside, is_full ? ALIGN_LEFT : ALIGN_CENTER, mono_bold(rect.height > 50 ? 14.5F : 13),
               10, tone.ink, title);
    if (is_full && (object->is_queued || scene->model->heap.cycle.lost == object->id))
        draw_tricolour_tag(scene, rect, object);
    draw_end(scene->list);
    object_tooltip(scene, rect, object);
    scene_on_click(scene, rect, ask_action(ASK_OBJECT, object->id));
    if (node->root) draw_root(drawing, node, rect);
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
    static const float drops[] = {-12, 14, -24, 26, -38, 38};
    Scene *scene = drawing->scene;
    Position middle = curve->points[CURVE_POINTS / 2];
    for (size_t i = 0; i < G_N_ELEMENTS(drops); i++) {
        Rect rect =
            rect_around((Position){middle.x, middle.y + drops[i]}, measure(scene, bold(13), text) + 2, 15);
        bool is_clear =
            !curve_hits(curve, rect) && rect_intersect(rect, drawing->area).height >= rect.height - 0.1F;
        for (uint32_t j = 0; is_clear && j < drawing->graph.node_count; j++)
            is_clear = !rect_overlaps(
                rect, rect_inset(drawing->rects[j], 0, drawing->graph.nodes[j].root ? -10 : 0));
        if (!is_clear) continue;
        put_text(scene, rect_intersect(rect, drawing->area), ALIGN_CENTER, bold(13), color, text);
        return;
    }
}

static bool has_edge(const MarkingGraph *graph, uint32_t from, uint32_t to) {
    for (uint32_t i = 0; i < graph->edge_count; i++)
        if (graph->edges[i].from == from && graph->edges[i].to == to) return true;
    return false;
}

static void draw_edge(const Drawing *drawing, MarkingEdge edge, Style style, const char *label) {
    Scene *scene = drawing->scene;
    const MarkingGraph *graph = &drawing->graph;
    CurveEnds ends = {drawing->rects[edge.from], rect_inset(drawing->rects[edge.to], -1, -1),
                      .exit = FACING_ANY, .bow = has_edge(graph, edge.to, edge.from) ? 12 : 0};
    Curve curve = curve_between(ends, drawing->rects, graph->node_count);
    Key key = key_with(key_of("marking edge", graph->nodes[edge.from].object->id),
                       graph->nodes[edge.to].object->id);
    draw_begin(scene->list, (Group){.key = key, .rect = drawing->area, .layer = LAYER_ARROWS});
    draw_box(scene->list, rect_around(curve.points[0], 7, 7), filled(style.stroke, 3.5F));
    draw_arrow(scene->list, curve.points, CURVE_POINTS, style,
               marking_node_key(graph->nodes[edge.to].object->id));
    if (label) draw_edge_label(drawing, &curve, style.stroke, label);
    draw_end(scene->list);
}

static void draw_reference(const Drawing *drawing, MarkingEdge edge) {
    const Scene *scene = drawing->scene;
    const CycleEvent *cycle = &scene->model->heap.cycle;
    const GcMarkEvent *mark = &scene->model->current.gc_mark;
    const ModelObject *holder = drawing->graph.nodes[edge.from].object,
                      *target = drawing->graph.nodes[edge.to].object;
    ObjectId stored = 0;
    Style style = {.stroke = scene->theme->touch.ink, .stroke_width = 2.4F};
    const char *label = NULL;
    if (stored_offset(scene, holder, &stored) == edge.offset && stored != target->id) {
        style.is_dashed = true;
        label = _("cut now");
    } else if (cycle->lost == target->id && cycle->holder == holder->id) {
        style.stroke = scene->theme->error.ink;
        label = _("never followed");
    } else if (!model_is_at(scene->model, EVENT_GC_MARK) || mark->referrer != holder->id ||
               mark->object != target->id) {
        style = (Style){.stroke = space_tone(scene, target->space).ink, .stroke_width = 1.6F};
    }
    draw_edge(drawing, edge, style, label);
}

static void draw_new_reference(const Drawing *drawing, uint32_t from) {
    ObjectId stored = 0;
    uint64_t offset = stored_offset(drawing->scene, drawing->graph.nodes[from].object, &stored);
    int to = marking_graph_index(&drawing->graph, stored);
    if (to < 0 || has_edge(&drawing->graph, from, (uint32_t)to)) return;
    draw_edge(drawing, (MarkingEdge){from, (uint32_t)to, offset},
              (Style){.stroke = drawing->scene->theme->accent.ink, .stroke_width = 2.4F, .is_dashed = true},
              _("stored now"));
}

/* ---- The whole ---- */

static void draw_legend(Scene *scene, Rect row) {
    const struct {
        MarkingColour colour;
        const char *name, *meaning;
    } entries[] = {{COLOUR_BLACK, _("black"), _("black: scanned")},
                   {COLOUR_GREY, _("grey"), _("grey: reached, not yet scanned")},
                   {COLOUR_WHITE, _("white"), _("white: not reached so far")},
                   {COLOUR_EXEMPT, _("new"), _("tinted: new, so it counts as alive")}};
    float width = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(entries); i++)
        width += measure(scene, sans(13), entries[i].meaning) + 44;
    bool is_whole = width <= row.width;
    for (size_t i = 0; i < G_N_ELEMENTS(entries) && row.width > 60; i++) {
        Tone tone = tricolour_tone(scene, entries[i].colour, shape_find(&scene->model->heap.shape, ROLE_OLD));
        draw_box(scene->list, rect_around(rect_center(cut_left(&row, 24)), 16, 16),
                 bordered(tone.wash, scene->theme->muted, 4));
        Rect label = take_left(scene, &row, sans(13), scene->theme->muted,
                               is_whole ? entries[i].meaning : entries[i].name);
        scene_help(scene, label, entries[i].meaning, tricolour_help(entries[i].colour));
        cut_left(&row, is_whole ? 12 : 2);
    }
}

static void draw_graph(Scene *scene, Panel panel) {
    if (panel.inside.height > 4 * LEGEND_HEIGHT) draw_legend(scene, cut_bottom(&panel.inside, LEGEND_HEIGHT));
    Drawing drawing = {scene, .area = rect_inset(panel.inside, 6, 2)};
    const MarkingGraph *graph = &drawing.graph;
    lay_out(&drawing);
    put_note(scene, panel.header, sans(13), scene->theme->muted,
             graph->is_partial ? _("only the objects around the marker's work")
                               : _("what the collector knows"));
    if (graph->node_count == 0 && !graph->is_partial)
        put_hint(scene, drawing.area, _("None of the program's objects is old."));
    for (uint32_t i = 0; i < graph->node_count; i++) draw_node(&drawing, &graph->nodes[i], drawing.rects[i]);
    for (uint32_t i = 0; i < graph->edge_count; i++) draw_reference(&drawing, graph->edges[i]);
    for (uint32_t i = 0; i < graph->node_count; i++) draw_new_reference(&drawing, i);
}

void marking_panel(Scene *scene, Rect area) {
    Panel panel = panel_begin(scene, area, "marking", _("Marking"),
                              _("The marker follows references from grey objects to white ones. It cannot "
                                "tell garbage from what it has yet to reach."));
    if (refuse_without_regions(scene, panel.inside)) return;
    if (scene->model->heap.cycle.is_running)
        draw_graph(scene, panel);
    else
        put_hint(scene, panel.inside, _("While a concurrent cycle runs, its marking appears here."));
    draw_end(scene->list);
}
