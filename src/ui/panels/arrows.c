/* Chooses which references get an arrow. Too many would hide what they explain, so the rest go by number. */
#include "model/state/library.h"
#include "ui/panels/panels.h"
#include "ui/widgets/value_cell.h"

#define FAR_APART 90.0F /* in height, as between two spaces */

enum { MOST_ARROWS = 16, MOST_ARROWS_IN_PAUSE = 14, MOST_ARROWS_BESIDE_GRAPH = 8, MOST_ARROWS_ON_SLIDE = 5 };

typedef enum {
    RANK_PATH,      /* from a root to the selected object */
    RANK_POINTED,   /* to or from what is hovered or selected */
    RANK_PROMINENT, /* touched by the step, or to an object that is */
    RANK_TOP_FRAME,
    RANK_USEFUL, /* between objects */
    RANK_SPARE,  /* a waiting frame shares the target, or a field shows its text anyway */
    RANK_NONE,
} Rank;

/* A rank is left out whole if, with it, there would be more arrows than this. */
static const size_t limits[RANK_NONE] = {SIZE_MAX, SIZE_MAX, SIZE_MAX, 7, 10, 4};

typedef struct {
    const ArrowSource *source;
    const ArrowTarget *target;
    Rank rank;
    Port from, to;
} Arrow;

static const ArrowTarget *find_own_target(const Scene *scene, ObjectId id) {
    for (size_t i = 0; i < scene->targets->len; i++)
        if (g_array_index(scene->targets, ArrowTarget, i).object == id)
            return &g_array_index(scene->targets, ArrowTarget, i);
    return NULL;
}

/* A part that is folded away is stood for by its owner. */
static const ArrowTarget *find_target(const Scene *scene, ObjectId id) {
    const ArrowTarget *own = find_own_target(scene, id);
    if (own) return own;
    bool has_cards = scene->targets->len && !shows_tiles(scene);
    ObjectId owner = has_cards ? model_owner(scene->model, model_object(scene->model, id)) : 0;
    return owner ? find_target(scene, owner) : NULL;
}

static bool is_held_by_top_frame(const Scene *scene, ObjectId object) {
    for (size_t i = 0; i < scene->sources->len; i++) {
        const ArrowSource *source = &g_array_index(scene->sources, ArrowSource, i);
        if (source->is_in_top_frame && source->target == object) return true;
    }
    return false;
}

/* A pause has all references between objects, or of too many those that it has yet to follow or is following.
 */
static Rank rank_among_tiles(const Scene *scene, const ArrowSource *source) {
    const ModelObject *holder = model_object(scene->model, source->holder);
    if (!holder || !scene_shows_pause(scene) || shown_path(scene)) return RANK_NONE;
    return model_colour(scene->model, holder) == COLOUR_GREY ? RANK_TOP_FRAME : RANK_USEFUL;
}

static Rank rank_of(const Scene *scene, const ArrowSource *source) {
    if (source->is_on_path) return RANK_PATH;
    const ObjectId pointed[] = {scene->hovered, scene->view->selected};
    for (size_t i = 0; i < G_N_ELEMENTS(pointed); i++)
        if (pointed[i] && (source->target == pointed[i] || source->holder == pointed[i])) return RANK_POINTED;
    if (shows_tiles(scene)) return source->is_prominent ? RANK_PROMINENT : rank_among_tiles(scene, source);
    if (source->is_prominent ||
        scene_touches(scene, (Location){.kind = LOCATION_OBJECT, .object = source->target}))
        return RANK_PROMINENT;
    if (shown_path(scene)) return RANK_NONE;
    if (source->is_in_top_frame) return RANK_TOP_FRAME;
    if (source->is_minor) return RANK_NONE;
    if (!source->holder) return is_held_by_top_frame(scene, source->target) ? RANK_SPARE : RANK_NONE;
    g_autofree char *text = library_summary(scene->model, model_object(scene->model, source->target), 1);
    return text ? RANK_SPARE : RANK_USEFUL;
}

static bool are_stacked(Ports ports) {
    return ports.left.edge.y != ports.right.edge.y;
}

static bool are_far_apart(Ports a, Ports b) {
    return fabsf(a.left.edge.y - b.left.edge.y) > FAR_APART;
}

/* The reference between two objects of the path may not be on show, or may lead through others that are not.
 * Its arrow then starts at the holder's edge. */
static void add_to_path(Scene *scene, const ArrowTarget *holder, const ArrowTarget *target) {
    for (size_t i = 0; i < scene->sources->len; i++) {
        ArrowSource *source = &g_array_index(scene->sources, ArrowSource, i);
        if (source->holder != holder->object || source->target != target->object) continue;
        source->is_on_path = true;
        return;
    }
    const Group *ring = draw_list_find(scene->list, key_of("ring", holder->object));
    if (!ring) return;
    ArrowSource source = {holder->ports, ring->key, .holder = holder->object, .target = target->object,
                          .is_on_path = true};
    if (!are_stacked(holder->ports) && are_far_apart(holder->ports, target->ports))
        source.ports = ports_above_and_below(rect_inset(ring->rect, 0, 2), rect_right(ring->rect) - 22);
    g_array_append_val(scene->sources, source);
}

static void trace_path(Scene *scene) {
    const Hold *hold = shown_path(scene);
    const ArrowTarget *holder = NULL;
    for (size_t i = 0; hold && i < hold->path->len; i = path_next(hold, i)) {
        const ArrowTarget *target = find_own_target(scene, hold_link(hold, i)->target);
        if (target && holder) add_to_path(scene, holder, target);
        if (target) holder = target;
    }
}

/* An arrow takes the sides that face each other, and within one column the right-hand side of both. */
static void choose_ports(Arrow *arrow) {
    Ports from = arrow->source->ports, to = arrow->target->ports;
    bool leaves_first =
        are_stacked(from) ? to.right.edge.y < from.left.edge.y : to.right.edge.x < from.left.edge.x;
    bool enters_first =
        are_stacked(to) ? from.right.edge.y < to.left.edge.y : from.right.edge.x < to.left.edge.x;
    if (arrow->rank == RANK_PATH && !are_stacked(to) && are_far_apart(from, to)) enters_first = true;
    arrow->from = leaves_first ? from.left : from.right;
    arrow->to = enters_first ? to.left : to.right;
}

static size_t limit_of(const Scene *scene, Rank rank) {
    if (rank < RANK_TOP_FRAME || !scene_shows_pause(scene)) return limits[rank];
    if (is_projected(scene)) return MOST_ARROWS_ON_SLIDE;
    return draw_list_find(scene->list, landmark_key("tracing")) ? MOST_ARROWS_BESIDE_GRAPH
                                                                : MOST_ARROWS_IN_PAUSE;
}

/* They keep the order of their sources, so that pointing at one does not change the ways of the others. */
static GArray *choose_arrows(const Scene *scene) {
    GArray *arrows = g_array_new(false, false, sizeof(Arrow));
    size_t counts[RANK_NONE] = {0};
    for (size_t i = 0; i < scene->sources->len; i++) {
        const ArrowSource *source = &g_array_index(scene->sources, ArrowSource, i);
        Arrow arrow = {.source = source, .rank = rank_of(scene, source)};
        arrow.target = arrow.rank == RANK_NONE ? NULL : find_target(scene, source->target);
        if (!arrow.target || counts[arrow.rank]++ >= MOST_ARROWS) continue;
        choose_ports(&arrow);
        g_array_append_val(arrows, arrow);
    }
    /* What the pointer adds is not counted, or pointing would make other arrows vanish. */
    for (Rank rank = RANK_TOP_FRAME; rank < RANK_NONE; rank++) counts[rank] += counts[rank - 1];
    for (guint i = arrows->len; i-- > 0;) {
        Rank rank = g_array_index(arrows, Arrow, i).rank;
        if (counts[rank] > limit_of(scene, rank)) g_array_remove_index(arrows, i);
    }
    return arrows;
}

/* All text is a label, and the edges of panels, regions and frames are rails. */
static void add_obstacle(Obstacles *obstacles, const Item *item, Rect area) {
    Rect rect = rect_intersect(item->rect, item->clip);
    if (item->layer != LAYER_PANELS && item->kind != ITEM_TEXT) return;
    if (!rect_contains(area, rect_center(rect)) || rect_is_empty(rect)) return;
    Rect label = rect_inset(rect, -6, 0);
    if (item->kind == ITEM_TEXT) g_array_append_val(obstacles->labels, label);
    if (item->kind != ITEM_BOX || rect.width < 150 || rect.height < 30) return;
    const Rect edges[] = {{rect.x, rect.y, rect.width, 0},
                          {rect.x, rect_bottom(rect), rect.width, 0},
                          {rect.x, rect.y, 0, rect.height},
                          {rect_right(rect), rect.y, 0, rect.height}};
    g_array_append_vals(obstacles->rails, edges, G_N_ELEMENTS(edges));
}

static Router *make_router(Scene *scene, Rect area, const GArray *arrows) {
    g_autoptr(GArray) ports = g_array_new(false, false, sizeof(Port));
    for (size_t i = 0; i < arrows->len; i++) {
        g_array_append_val(ports, g_array_index(arrows, Arrow, i).from);
        g_array_append_val(ports, g_array_index(arrows, Arrow, i).to);
    }
    for (size_t i = 0; i < scene->list->items->len; i++)
        add_obstacle(&scene->obstacles, draw_list_item(scene->list, i), area);
    return router_new(rect_inset(area, 4, 4), scene->obstacles, ports);
}

static void draw_one(Scene *scene, Router *router, const Arrow *arrow) {
    const ArrowSource *source = arrow->source;
    const ModelObject *holder = model_object(scene->model, source->holder);
    bool is_dead = holder && scene_reach(scene, holder) == REACH_GARBAGE;
    Tone tone =
        is_dead ? scene->theme->garbage : object_tone(scene, model_object(scene->model, source->target));
    Style style = {
        .stroke = tone.ink, .stroke_width = arrow->rank == RANK_POINTED ? 2.4F : 1.5F, .is_dashed = is_dead};
    if (scene_shows_pause(scene) && arrow->rank == RANK_PROMINENT)
        style = (Style){.stroke = scene->theme->touch.ink, .stroke_width = 2.2F};
    if (shown_path(scene)) style.stroke_width = 1.5F;
    if (arrow->rank == RANK_PATH) style = (Style){.stroke = scene->theme->text, .stroke_width = 2.6F};
    g_autoptr(GArray) line = router_connect(router, arrow->from, arrow->to, arrow->target->object);
    DrawList *list = scene->list;
    list->group = (uint32_t)(draw_list_find(list, source->group) - draw_list_group(list, 0));
    draw_arrow(list, &g_array_index(line, Position, 0), line->len, style, object_key(arrow->target->object));
    list->group = 0;
}

void draw_arrows(Scene *scene, Rect area) {
    trace_path(scene);
    g_autoptr(GArray) arrows = choose_arrows(scene);
    if (arrows->len == 0) return;
    g_autoptr(Router) router = make_router(scene, area, arrows);
    scene->list->layer = LAYER_ARROWS;
    /* The top frame has first choice. Going backwards, the last slot of a row takes the lowest lane, and the
     * others pass above it. */
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = arrows->len; i-- > 0;) {
            const Arrow *arrow = &g_array_index(arrows, Arrow, i);
            if (arrow->source->is_in_top_frame == (pass == 0)) draw_one(scene, router, arrow);
        }
    }
    scene->list->layer = LAYER_PANELS;
}
