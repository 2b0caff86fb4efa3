#include "ui/panels/landmarks.h"

#include "ui/panels/lone_panel.h"

void name_part(Scene *scene, const char *name, Rect rect) {
    draw_begin(scene->list,
               (Group){.key = landmark_key(name), .rect = rect_intersect(rect, scene->list->clip)});
    draw_end(scene->list);
}

/* panel_begin has just drawn the title. */
void name_panel(Scene *scene, const char *name) {
    const DrawList *list = scene->list;
    const Item *title = draw_list_item(list, list->items->len - 1);
    while (title > draw_list_item(list, 0) && title[-1].kind == ITEM_TEXT && title[-1].group == list->group)
        title--;
    scene_on_click(scene, rect_inset(title->rect, -6, -8),
                   (Action){.kind = ACTION_ENLARGE, .subject = lone_panel_number(lone_panel_named(name))});
    name_part(scene, name, draw_list_group(list, list->group)->rect);
}
