#include "ui/panels/collector/flight.h"

#define HOP_HEIGHT 74.0F /* of the controls, for a way along one row */

enum { SAMPLES = 64 };

static Key destination_key(const Scene *scene) {
    return key_of("destination", flight_subject(scene));
}

ObjectId flight_subject(const Scene *scene) {
    const Event *step = &scene->model->current;
    if (scene->model->phase != PHASE_AT_STEP) return 0;
    switch (step->type) {
    case EVENT_GC_MOVE: return step->gc_move.object;
    case EVENT_GC_MARK: return step->gc_mark.object;
    case EVENT_GC_FORWARD: return step->gc_forward.object;
    case EVENT_GC_ADJUST: return step->gc_adjust.object;
    case EVENT_GC_REFERENCE: return step->gc_reference.reference;
    case EVENT_GC_UNLOAD: return model_loader(scene->model, step->gc_unload.loader)->object;
    default: return 0;
    }
}

const GcMoveEvent *flight_into(const Scene *scene, SpaceId space) {
    const GcMoveEvent *move = &scene->model->current.gc_move;
    return model_is_at(scene->model, EVENT_GC_MOVE) && move->to == space && move->reason != PLACED_STRANDED
               ? move
               : NULL;
}

void flight_depart(Scene *scene, Rect rect, const ModelObject *object) {
    if (object->id == flight_subject(scene)) scene->departure = rect;
}

void flight_arrive(Scene *scene, Rect rect) {
    scene->arrival = rect;
    scene_add_card(scene, rect);
    draw_begin(scene->list, (Group){.key = destination_key(scene), .rect = rect, .lingers = true});
    draw_box(scene->list, rect, dashed((Color){0}, scene->theme->touch.ink, MIN(6, rect.height / 4)));
    draw_end(scene->list);
}

/* It leaves and arrives upright, and hops if it stays in its row. */
static void plan_curve(Rect from, Rect to, Position curve[4]) {
    Position start = rect_center(from), end = rect_center(to);
    float drop = end.y - start.y;
    bool hops = fabsf(drop) < from.height;
    curve[0] = start;
    curve[1] = (Position){start.x, start.y + (hops ? -HOP_HEIGHT : drop * 0.8F)};
    curve[2] = (Position){end.x, end.y - (hops ? HOP_HEIGHT : drop * 0.8F)};
    curve[3] = end;
}

static void bend_way(Scene *scene, const Position curve[4]) {
    Group *group = (Group *)draw_list_find(scene->list, object_key(flight_subject(scene)));
    for (int i = 0; group && i < 2; i++) {
        Position straight = position_mix(curve[0], curve[3], (float)(i + 1) / 3);
        group->bends[i] = (Position){curve[i + 1].x - straight.x, curve[i + 1].y - straight.y};
    }
}

void draw_flight(Scene *scene) {
    Rect from = scene->departure, to = scene->arrival;
    /* What moves by less than its own width simply slides. */
    if (rect_is_empty(from) || rect_is_empty(to) || rect_overlaps(from, to)) return;
    Position curve[4], points[SAMPLES];
    plan_curve(from, to, curve);
    bend_way(scene, curve);
    size_t count = 0;
    for (int i = 0; i < SAMPLES; i++) {
        Position point = position_on_curve(curve, (float)i / (SAMPLES - 1));
        if (!rect_contains(from, point) && !rect_contains(rect_inset(to, -1, -1), point))
            points[count++] = point;
    }
    if (count < 2) return;
    Layer layer = scene->list->layer;
    scene->list->layer = LAYER_CARDS;
    draw_begin(
        scene->list,
        (Group){.key = key_of("path", flight_subject(scene)), .rect = scene->list->clip, .lingers = true});
    draw_arrow(scene->list, points, count,
               (Style){.stroke = scene->theme->touch.ink, .stroke_width = 1.8F, .is_dashed = true},
               destination_key(scene));
    draw_end(scene->list);
    scene->list->layer = layer;
}
