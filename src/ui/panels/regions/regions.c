/* Divides the heap's panel between the grid and the regions that are opened. */
#include "ui/panels/regions/grid.h"
#include "ui/widgets/tile.h"

#define GAP 8.0F
#define LEAST_HEIGHT_TO_OPEN 310.0F
#define CYCLE_LINE_HEIGHT 24.0F

const char *regions_note(Scene *scene, float width) {
    const ModelHeap *heap = &scene->model->heap;
    RegionCounts counts = model_region_counts(heap);
    const char *brief = format(scene, _("%s regions of %s"), format_count(scene, counts.committed),
                               format_size(scene, heap->region_size));
    const char *more =
        heap->is_summarised ? _("too many objects to show all, or to tell garbage") : _("a click opens one");
    const char *whole = format(scene, "%s · %s", brief, more);
    return !scene->view->slide && !scene->view->is_film && measure(scene, sans(13), whole) <= width ? whole
                                                                                                    : brief;
}

void take_region_strip(Scene *scene, Rect *rest) {
    Grid grid =
        grid_of_bars(scene, (Rect){rest->x, rest->y, rest->width, clamp(rest->height * 0.22F, 50, 130)});
    draw_grid(scene, &grid);
    g_array_append_val(scene->obstacles.labels, grid.area);
    cut_top(rest, grid.area.height + GAP);
    if (!scene->model->heap.cycle.is_running) return;
    draw_cycle_line(scene, cut_top(rest, CYCLE_LINE_HEIGHT));
    cut_top(rest, GAP);
}

/* ---- The regions that open by themselves ---- */

static const ModelObject *last_of(const GPtrArray *objects) {
    return objects && objects->len ? objects->pdata[objects->len - 1] : NULL;
}

static bool is_moving_objects(const Model *model) {
    CollectionKind kind = model->collecting.collection.kind;
    return model->collecting.is_active && (kind_is_young(kind) || kind == COLLECTION_FULL);
}

/* The region of that space which the pause is filling. */
static uint32_t destination_in(const Scene *scene, SpaceId space) {
    const GcMoveEvent *move = flight_into(scene, space);
    const ModelObject *last = last_of(scene->model->heap.spaces[space].settled);
    return move || last ? region_holding(scene, move ? move->offset : last->offset) : NO_REGION;
}

static SpaceRole role_of(RegionKind kind) {
    return kind == REGION_EDEN ? ROLE_EDEN : kind == REGION_SURVIVOR ? ROLE_SURVIVOR : ROLE_OLD;
}

/* One for each role: the one in focus, or the newest. A pause has its source first, and then where it copies
 * to. */
static uint32_t region_for(const Scene *scene, SpaceRole role) {
    const ModelHeap *heap = &scene->model->heap;
    SpaceId space = shape_find(&heap->shape, role);
    uint32_t focus = region_in_focus(scene);
    bool is_moving = is_moving_objects(scene->model);
    if (is_moving && role != ROLE_EDEN) return destination_in(scene, space);
    if (focus != NO_REGION && (is_moving || role_of(region_state(scene, focus).kind) == role)) return focus;
    return region_of_object(scene, last_of(model_space_residents(&heap->spaces[space])));
}

static const char *hint_for(const Scene *scene, SpaceRole role) {
    if (role == ROLE_EDEN) return _("New objects appear here.");
    if (role == ROLE_OLD) return _("Objects that live long are promoted here.");
    return is_moving_objects(scene->model) ? _("The next survivors go here.") : _("Survivors wait here.");
}

static void draw_busy_regions(Scene *scene, Rect rest) {
    Rect boxes[ROLE_OLD + 1] = {cut_top(&rest, floorf((rest.height - GAP) / 2))};
    cut_top(&rest, GAP);
    boxes[ROLE_SURVIVOR] = cut_left(&rest, floorf((rest.width - GAP) / 2));
    cut_left(&rest, GAP);
    boxes[ROLE_OLD] = rest;
    for (SpaceRole role = ROLE_EDEN; role <= ROLE_OLD; role++) {
        uint32_t index = region_for(scene, role);
        if (index != NO_REGION && (role == ROLE_EDEN || index != region_for(scene, ROLE_EDEN))) {
            draw_opened_region(scene, boxes[role], index);
            continue;
        }
        draw_begin(scene->list, (Group){.key = key_of("no region", role), .rect = boxes[role]});
        draw_box(scene->list, boxes[role], dashed((Color){0}, scene->theme->border, 9));
        if (index == NO_REGION && !scene->is_question_open)
            put_hint(scene, boxes[role], hint_for(scene, role));
        draw_end(scene->list);
    }
}

/* ---- The object that moves ---- */

static void draw_marker(Scene *scene, const Grid *grid, const ModelObject *object, bool is_next) {
    if (!object || draw_list_find(scene->list, object_key(object->id))) return;
    Rect spot = grid_spot(scene, grid, object->offset);
    draw_begin(scene->list, (Group){.key = object_key(object->id), .rect = spot, .layer = LAYER_RAISED});
    draw_box(scene->list, spot, filled(color_fade(scene->theme->touch.ink, is_next ? 1 : 0), 3));
    draw_end(scene->list);
    flight_depart(scene, spot, object);
}

/* An end of its way that has no tile lies in the grid. What moved last has an unseen marker there, which is
 * where the step before this one flies to. */
static void draw_move(Scene *scene, const Grid *grid) {
    const GcMoveEvent *move = flight_next(scene);
    if (move) draw_marker(scene, grid, model_object(scene->model, move->object), true);
    if (move && rect_is_empty(scene->arrival)) flight_arrive(scene, grid_spot(scene, grid, move->offset));
    for (SpaceId space = 0; space < scene->model->heap.shape.space_count; space++)
        draw_marker(scene, grid, last_of(scene->model->heap.spaces[space].settled), false);
    draw_flight(scene);
}

void draw_regions(Scene *scene, Rect area) {
    const OpenedRegion *opened = &scene->view->opened_region;
    Grid grid;
    bool has_objects = !opened->is_open && grid_with_objects(scene, area, &grid);
    bool opens = opened->is_open || (!has_objects && area.height >= LEAST_HEIGHT_TO_OPEN);
    if (!has_objects)
        grid = grid_of_bars(scene, (Rect){area.x, area.y, area.width, area.height * (opens ? 0.45F : 1)});
    draw_grid(scene, &grid);
    cut_top(&area, grid.area.height + GAP);
    if (opened->is_open)
        draw_opened_region(scene, area, opened->index);
    else if (opens)
        draw_busy_regions(scene, area);
    draw_move(scene, &grid);
}
