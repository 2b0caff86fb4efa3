#include "ui/widgets/picture.h"

#include "ui/draw/motion.h"
#include "ui/widgets/widgets.h"

void picture_free(Picture *picture) {
    if (!picture) return;
    draw_list_free(picture->list);
    g_array_unref(picture->zones);
    g_array_unref(picture->second_zones);
    g_free(picture);
}

void picture_cancel_travels(Picture *picture) {
    g_array_set_size(picture->list->travels, 0);
}

static Action action_in(const GArray *zones, Position position) {
    for (size_t i = zones->len; i-- > 0;) {
        const Zone *zone = &g_array_index(zones, Zone, i);
        if (rect_contains(zone->rect, position)) return zone->action;
    }
    return (Action){ACTION_NONE};
}

Action picture_action_at(const Picture *picture, Position position) {
    return action_in(picture->zones, position);
}

Action picture_second_action_at(const Picture *picture, Position position) {
    return action_in(picture->second_zones, position);
}

DrawList *picture_between(const Picture *before, const Picture *after, float time, const Theme *theme,
                          const Ruler *ruler) {
    TravelLook look = {outlined(theme->touch, 6), mono_bold(15), ruler};
    return motion_between(before->list, after->list, time, &look);
}
