/* Chooses which references get an arrow. Too many would hide what they explain, so the rest go by number. */
#include "model/reachability.h"
#include "ui/panels/panels.h"
#include "ui/panels/value_cell.h"

enum { MOST_ARROWS = 20, FEW_FIELD_ARROWS = 10 };

typedef enum {
    RANK_POINTED,   /* to or from what is hovered or selected */
    RANK_PROMINENT, /* from the top frame, or touched by the step */
    RANK_FIELD,     /* between objects, while there are few such */
    RANK_NONE,
} Rank;

typedef struct {
    const ArrowSource *source;
    const ArrowTarget *target;
    Rank rank;
} Arrow;

/* A part that is folded away is stood for by its owner. */
static const ArrowTarget *find_target(const Scene *scene, ObjectId id) {
    const ObjectId choices[] = {id, model_owner(scene->model, model_object(scene->model, id))};
    for (size_t choice = 0; choice < G_N_ELEMENTS(choices); choice++)
        for (size_t i = 0; i < scene->targets->len; i++)
            if (g_array_index(scene->targets, ArrowTarget, i).object == choices[choice])
                return &g_array_index(scene->targets, ArrowTarget, i);
    return NULL;
}

static Rank rank_of(const Scene *scene, const ArrowSource *source) {
    const ObjectId pointed[] = {scene->hovered, scene->view->selected};
    for (size_t i = 0; i < G_N_ELEMENTS(pointed); i++)
        if (pointed[i] && (source->target == pointed[i] || source->holder == pointed[i])) return RANK_POINTED;
    return source->is_prominent ? RANK_PROMINENT : source->holder ? RANK_FIELD : RANK_NONE;
}

/* They keep the order of their sources, so that pointing at one does not change the ways of the others. */
static GArray *choose_arrows(const Scene *scene) {
    GArray *arrows = g_array_new(false, false, sizeof(Arrow));
    size_t counts[RANK_NONE] = {0};
    for (size_t i = 0; i < scene->sources->len; i++) {
        const ArrowSource *source = &g_array_index(scene->sources, ArrowSource, i);
        Arrow arrow = {source, find_target(scene, source->target), rank_of(scene, source)};
        if (arrow.target && arrow.rank != RANK_NONE && counts[arrow.rank]++ < MOST_ARROWS)
            g_array_append_val(arrows, arrow);
    }
    for (guint i = arrows->len; counts[RANK_FIELD] > FEW_FIELD_ARROWS && i-- > 0;)
        if (g_array_index(arrows, Arrow, i).rank == RANK_FIELD) g_array_remove_index(arrows, i);
    return arrows;
}

static Router *make_router(Scene *scene, Rect area, const GArray *arrows) {
    g_autoptr(GArray) ports = g_array_new(false, false, sizeof(Port));
    for (size_t i = 0; i < arrows->len; i++) {
        g_array_append_val(ports, g_array_index(arrows, Arrow, i).source->port);
        g_array_append_val(ports, g_array_index(arrows, Arrow, i).target->port);
    }
    for (size_t i = 0; i < scene->list->items->len; i++) {
        const Item *item = draw_list_item(scene->list, i);
        if (item->kind == ITEM_TEXT && rect_overlaps(item->rect, area))
            g_array_append_val(scene->labels, item->rect);
    }
    return router_new(rect_inset(area, 4, 4), scene->cards, scene->labels, ports);
}

static void draw_one(Scene *scene, Router *router, const Arrow *arrow) {
    const ArrowSource *source = arrow->source;
    const ModelObject *holder = model_object(scene->model, source->holder);
    bool is_dead = holder && model_reach(scene->model, holder) == REACH_GARBAGE;
    Tone tone =
        is_dead ? scene->theme->garbage : object_tone(scene, model_object(scene->model, source->target));
    Style style = {
        .stroke = tone.ink, .stroke_width = arrow->rank == RANK_POINTED ? 2.4F : 1.5F, .is_dashed = is_dead};
    g_autoptr(GArray) line = router_connect(router, source->port, arrow->target->port, arrow->target->object);
    DrawList *list = scene->list;
    list->group = (uint32_t)(draw_list_find(list, source->group) - draw_list_group(list, 0));
    draw_arrow(list, &g_array_index(line, Position, 0), line->len, style, object_key(arrow->target->object));
    list->group = 0;
}

void draw_arrows(Scene *scene, Rect area) {
    g_autoptr(GArray) arrows = choose_arrows(scene);
    if (arrows->len == 0) return;
    g_autoptr(Router) router = make_router(scene, area, arrows);
    scene->list->layer = LAYER_ARROWS;
    for (size_t i = 0; i < arrows->len; i++) draw_one(scene, router, &g_array_index(arrows, Arrow, i));
    scene->list->layer = LAYER_PANELS;
}
