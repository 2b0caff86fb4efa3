#include "ui/layout/layout.h"
#include "ui/panels/tracing/subgraph.h"

#define WRAPPING_SCALE 0.65F
#define LEAST_SCALE 0.8F
#define LEAST_SCALE_ON_SLIDE 0.88F
#define LARGEST_SCALE 1.3F
#define LAYOUT_UNIT 1.25F /* the layout lets things get smaller than they can be read here */
#define ARROW_ROOM 20.0F  /* below a node */
#define LEAST_GAP 6.0F
#define COMPACT_HEIGHT 25.0F
#define COMPACT_CLOSENESS 1.7F
#define LOOSE_SCALE 0.9F
#define LOOSE_GAP 7.0F
#define LOOSE_ROW_GAP 12.0F /* room for a count */
#define ROOM_PER_NODE 9000.0F
#define WIDEST_TITLE 140.0F
#define WIDEST_TAG 107.0F

enum { MOST_FULL_NODES = 48, FEWEST_NODES = 3, FEW_LOOSE = 8 };

/* Which nodes have what they refer to below them. The others have it to their right. */
typedef enum { HANG_FROM_STRUCTURES, HANG_FROM_ARRAYS, HANG_FROM_ALL, HANGING_COUNT } Hanging;

typedef struct {
    LayoutNode nodes[MOST_NODES];
    LayoutLink links[MOST_EDGES];
    Layout layout;
    float scale;
} Plan;

static float least_scale(const Scene *scene) {
    return is_projected(scene) ? LEAST_SCALE_ON_SLIDE : LEAST_SCALE;
}

/* On a slide the text does not shrink with its box. */
static float room_for(const Scene *scene, Font font, const char *text, float most) {
    float width = MIN(measure(scene, font, text), most);
    return ceilf(is_projected(scene) ? width / LEAST_SCALE_ON_SLIDE : width);
}

static void measure_node(Scene *scene, SubgraphNode *node, bool is_compact) {
    const char *number = format_id(scene, node->object->id);
    node->title =
        is_compact ? number : format(scene, "%s %s", number, keep(scene, spell_object_type(node->object)));
    float width = room_for(scene, NODE_TITLE_FONT, node->title, WIDEST_TITLE);
    node->rect = is_compact ? (Rect){0, 0, MAX(width + 12, 40), COMPACT_HEIGHT}
                            : (Rect){0, 0, MAX(width + 18, 100), 42};
    width = node->roots ? room_for(scene, ROOT_TAG_FONT, node->roots, WIDEST_TAG) + 17 : 0;
    node->tag = (Rect){0, 0, width, ROOT_TAG_HEIGHT};
}

/* ---- What the layout goes by ---- */

/* A spanning forest, so that tracing runs from the top left on, and garbage that points into a structure does
 * not bend it. */
typedef struct {
    const Subgraph *graph;
    bool is_reached[MOST_NODES], is_spanning[MOST_EDGES];
} Forest;

static void span_from(Forest *forest, uint32_t first) {
    const Subgraph *graph = forest->graph;
    uint32_t queue[MOST_NODES] = {first}, count = 1;
    forest->is_reached[first] = true;
    for (uint32_t next = 0; next < count; next++) {
        for (uint32_t i = 0; i < graph->edge_count; i++) {
            SubgraphEdge edge = graph->edges[i];
            if (edge.from != queue[next] || edge.is_weak || forest->is_reached[edge.to]) continue;
            forest->is_reached[edge.to] = forest->is_spanning[i] = true;
            queue[count++] = edge.to;
        }
    }
}

/* First from what only a root holds, then from all else that one does, and last from cycles that none does.
 */
static void span(Forest *forest) {
    const Subgraph *graph = forest->graph;
    bool has_referrer[MOST_NODES] = {0};
    for (uint32_t i = 0; i < graph->edge_count; i++)
        has_referrer[graph->edges[i].to] |= !graph->edges[i].is_weak;
    for (int pass = 0; pass < 4; pass++)
        for (uint32_t i = 0; i < graph->linked_count; i++)
            if (!forest->is_reached[i] && pass == (graph->nodes[i].roots ? 0 : 2) + has_referrer[i])
                span_from(forest, i);
}

/* Like objects make a list or a tree, and others hang from them as parts. */
static uint32_t list_links(const Subgraph *graph, Plan *plan) {
    Forest forest = {.graph = graph};
    uint32_t count = 0;
    span(&forest);
    for (uint32_t i = 0; i < graph->edge_count; i++) {
        SubgraphEdge edge = graph->edges[i];
        const ModelObject *from = graph->nodes[edge.from].object, *to = graph->nodes[edge.to].object;
        if (forest.is_spanning[i])
            plan->links[count++] =
                (LayoutLink){edge.from, edge.to, .is_part = from->class != to->class || from->length >= 0};
    }
    return count;
}

static void describe_nodes(const Subgraph *graph, Plan *plan, Hanging hanging) {
    bool has_arc[MOST_NODES] = {0};
    for (uint32_t i = 0; i < plan->layout.node_count; i++) {
        const SubgraphNode *node = &graph->nodes[i];
        plan->nodes[i] =
            (LayoutNode){.rank = node->object->id,
                         .width = MAX(node->rect.width, node->tag.width),
                         .height = node->rect.height,
                         .above = node->roots ? ROOT_TAG_HEIGHT + ROOT_ARROW_LENGTH : 0,
                         .below = LEAST_GAP,
                         .axis = node->rect.height / 2,
                         .hangs_below = hanging == HANG_FROM_ALL ||
                                        (hanging == HANG_FROM_ARRAYS && node->object->length >= 0)};
    }
    for (const LayoutLink *link = plan->links; link < plan->links + plan->layout.link_count; link++) {
        if (link->is_part) continue;
        plan->nodes[link->from].hangs_below = plan->nodes[link->to].hangs_below = true;
        plan->nodes[link->from].fan = has_arc[link->from] ? ANY_NUMBER : 0;
        has_arc[link->from] = true;
    }
    for (LayoutLink *link = plan->links; link < plan->links + plan->layout.link_count; link++) {
        LayoutNode *node = &plan->nodes[link->from];
        link->port = node->hangs_below ? (Position){node->width / 2, node->height}
                                       : (Position){node->width, node->axis};
        if (node->hangs_below) node->below = graph->look.is_compact ? ARROW_ROOM / 2 : ARROW_ROOM;
    }
}

/* ---- Fitting it into the area ---- */

static void run_layout(const Subgraph *graph, uint32_t count, Plan *plan, Hanging hanging, Rect area) {
    Layout *layout = &plan->layout;
    *layout = (Layout){plan->nodes,
                       plan->links,
                       count,
                       list_links(graph, plan),
                       area.width / LAYOUT_UNIT,
                       area.height / LAYOUT_UNIT,
                       .least_scale = LEAST_SCALE / LAYOUT_UNIT,
                       .most_scale = INFINITY,
                       .wrapping_scale = WRAPPING_SCALE,
                       .spacing = graph->look.is_compact ? 1 / COMPACT_CLOSENESS : 1};
    describe_nodes(graph, plan, hanging);
    layout_run(layout);
    plan->scale = MIN(area.width / MAX(layout->width, 1), area.height / MAX(layout->height, 1));
}

static void take_places(Subgraph *graph, const Plan *plan, Rect area) {
    float scale = graph->look.scale;
    Position origin = {area.x + (area.width - plan->layout.width * scale) / 2,
                       area.y + (area.height - plan->layout.height * scale) / 2};
    for (uint32_t i = 0; i < plan->layout.node_count; i++) {
        SubgraphNode *node = &graph->nodes[i];
        Position middle = rect_center(rect_moved(rect_scale(plan->nodes[i].rect, scale), origin));
        node->look = graph->look;
        node->rect = rect_around(middle, node->rect.width * scale, node->rect.height * scale);
        middle.y = node->rect.y - (ROOT_ARROW_LENGTH + ROOT_TAG_HEIGHT / 2) * scale;
        node->tag = rect_around(middle, node->tag.width * scale, node->tag.height * scale);
    }
    for (SubgraphEdge *edge = graph->edges; edge < graph->edges + graph->edge_count; edge++) {
        edge->leads_beside = false;
        for (const LayoutLink *link = plan->links; link < plan->links + plan->layout.link_count; link++)
            edge->leads_beside |=
                link->from == edge->from && link->to == edge->to && !plan->nodes[link->from].hangs_below;
    }
}

/* The nodes without an arrow go in rows, which are cut off the bottom of the area. */
static void place_loose(Subgraph *graph, Scene *scene, Rect *area) {
    float width = 0;
    for (uint32_t i = graph->linked_count; i < graph->node_count; i++) {
        measure_node(scene, &graph->nodes[i], true);
        width = MAX(width, graph->nodes[i].rect.width * LOOSE_SCALE);
    }
    uint32_t count = graph->node_count - graph->linked_count,
             most = (uint32_t)MAX((area->width + LOOSE_GAP) / (width + LOOSE_GAP), 1);
    if (count == 0) return;
    uint32_t rows = (count + most - 1) / most, columns = (count + rows - 1) / rows;
    float height = COMPACT_HEIGHT * LOOSE_SCALE,
          left = area->x + (area->width + LOOSE_GAP - (float)columns * (width + LOOSE_GAP)) / 2;
    float top = cut_bottom(area, (float)rows * (height + LOOSE_ROW_GAP)).y + LOOSE_ROW_GAP;
    for (uint32_t i = 0; i < count; i++) {
        SubgraphNode *node = &graph->nodes[graph->linked_count + i];
        uint32_t row = i / columns;
        node->look = (GraphLook){true, LOOSE_SCALE};
        node->rect = (Rect){left + (float)(i % columns) * (width + LOOSE_GAP),
                            top + (float)row * (height + LOOSE_ROW_GAP), width, height};
    }
}

/* `wanted` has the largest scale that it may get. False if it would be too small to read. */
static bool try_to_place(Subgraph *graph, Scene *scene, Rect area, GraphLook wanted, bool sets_loose_aside) {
    g_autofree Plan *plan = g_new(Plan, 1), *best = g_new0(Plan, 1);
    uint32_t count = sets_loose_aside ? graph->linked_count : graph->node_count;
    graph->look = wanted;
    if (sets_loose_aside) place_loose(graph, scene, &area);
    for (uint32_t i = 0; i < count; i++) measure_node(scene, &graph->nodes[i], wanted.is_compact);
    for (Hanging hanging = 0; hanging < HANGING_COUNT && best->scale < 1; hanging++) {
        run_layout(graph, count, plan, hanging, area);
        if (plan->scale >= best->scale) *best = *plan;
    }
    graph->look.scale = MIN(best->scale, wanted.scale);
    take_places(graph, best, area);
    return best->scale >= least_scale(scene);
}

static bool try_to_place_all(Subgraph *graph, Scene *scene, Rect area, GraphLook look) {
    bool may_have_words = !look.is_compact && graph->linked_count <= MOST_FULL_NODES;
    if (may_have_words && graph->node_count - graph->linked_count <= FEW_LOOSE &&
        try_to_place(graph, scene, area, look, false))
        return true;
    if (may_have_words && try_to_place(graph, scene, area, look, true)) return true;
    return try_to_place(graph, scene, area, (GraphLook){true, look.scale}, true);
}

/* Nodes lose their words before any is left out. Once a film's collection is over, they stay as they were. */
void subgraph_fit(Subgraph *graph, Scene *scene, Rect area) {
    const Proportions *kept = scene_kept_proportions(scene);
    GraphLook look = kept && kept->graph.scale > 0 ? kept->graph : (GraphLook){false, LARGEST_SCALE};
    for (uint32_t most = MOST_NODES; most >= FEWEST_NODES && subgraph_choose_reachable(graph, scene, most);
         most = graph->node_count * 3 / 4)
        if (try_to_place_all(graph, scene, area, look)) return;

    /* What comes and goes around the work must not change the size of the rest. */
    look.scale = MIN(look.scale, LOOSE_SCALE);
    uint32_t room = (uint32_t)clamp(area.width * area.height / ROOM_PER_NODE, FEWEST_NODES, MOST_FULL_NODES);
    g_auto(GreyObjects) grey = model_grey_objects(scene->model, room);
    for (uint32_t most = room; most >= FEWEST_NODES; most = most * 7 / 8) {
        subgraph_choose_around_work(graph, scene, &grey, most);
        if (try_to_place(graph, scene, area, look, false)) return;
    }
    if (!try_to_place(graph, scene, area, (GraphLook){true, look.scale}, false))
        graph->node_count = graph->edge_count = 0;
}
