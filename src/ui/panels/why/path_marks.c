#include "ui/panels/why/path_marks.h"

enum { DRAWN_AT_EACH_END = 8 };

const Hold *shown_path(const Scene *scene) {
    const Hold *hold = scene->view->selected && !scene->view->is_finding_path
                           ? model_hold(scene->model, scene->view->selected)
                           : NULL;
    return hold && hold->path->len ? hold : NULL;
}

size_t path_next(const Hold *hold, size_t index) {
    return index + 1 == DRAWN_AT_EACH_END ? MAX(hold->path->len, 2 * DRAWN_AT_EACH_END) - DRAWN_AT_EACH_END
                                          : index + 1;
}

bool is_on_path(const Scene *scene, ObjectId id) {
    const Hold *hold = shown_path(scene);
    for (size_t i = 0; hold && i < hold->path->len; i = path_next(hold, i))
        if (hold_link(hold, i)->target == id) return true;
    return false;
}

bool path_begins_at(const Scene *scene, const ModelThread *thread, Place place) {
    const Hold *hold = shown_path(scene);
    const Link *root = hold ? hold_link(hold, 0) : NULL;
    if (!root) return false;
    if (root->kind == LINK_STATIC)
        return place.kind == PLACE_STATIC && place.class_id == root->field->owner->id &&
               place.index == root->field->offset;
    if (root->kind > LINK_LIBRARY_FRAME || !thread || thread->id != root->thread ||
        place.depth != root->depth)
        return false;
    return place.kind == (root->kind == LINK_OPERAND ? PLACE_OPERAND : PLACE_LOCAL) &&
           place.index == root->index;
}

void draw_path_ring(Scene *scene, Rect rect, ObjectId id, float radius) {
    bool is_selected = id == scene->view->selected;
    if (!is_selected && !is_on_path(scene, id)) return;
    Style ring = {.stroke = scene->theme->text, .stroke_width = is_selected ? 3 : 1.8F, .radius = radius};
    draw_begin(scene->list, (Group){.key = key_of("ring", id), .rect = rect_inset(rect, -2, -2)});
    draw_box(scene->list, rect_inset(rect, -0.5F, -0.5F), ring);
    draw_end(scene->list);
}
