#include "ui/panels/landmarks.h"

void name_part(Scene *scene, const char *name, Rect rect) {
    draw_begin(scene->list,
               (Group){.key = landmark_key(name), .rect = rect_intersect(rect, scene->list->clip)});
    draw_end(scene->list);
}

void name_panel(Scene *scene, const char *name) {
    name_part(scene, name, draw_list_group(scene->list, scene->list->group)->rect);
}
