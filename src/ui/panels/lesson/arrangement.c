/* The panels are laid out in a smaller area, and the result is enlarged. Text is as wide at one size as at
 * another, in proportion, so nothing has to be measured again. */
#include "ui/panels/lesson/arrangement.h"

#include "ui/panels/panels.h"

#define LEAST_ENLARGEMENT 0.7F
#define LEAST_WIDTH_SHARE 0.8F
#define LEAST_HEIGHT 400.0F

typedef const LonePanel *const Column[MOST_PANELS_IN_COLUMN];

Arrangement arrangement_of_view(ViewKind kind) {
    static const char *const names[VIEW_COUNT][MOST_COLUMNS][MOST_PANELS_IN_COLUMN] = {
        [VIEW_OVERVIEW] = {{"source", "bytecode"}, {"thread"}, {"heap", "metaspace"}},
        [VIEW_BYTECODE] = {{"source"}, {"bytecode"}, {"thread"}},
        [VIEW_HEAP] = {{"source", "roots"}, {"heap"}},
        [VIEW_CLASSES] = {{"source", "loaders"}, {"stages", "class"}},
        [VIEW_THREADS] = {{"source", "shared"}, {"threads", "slices"}},
    };
    Arrangement arrangement = {0};
    for (size_t column = 0; column < MOST_COLUMNS; column++)
        for (size_t row = 0; row < MOST_PANELS_IN_COLUMN && names[kind][column][row]; row++)
            arrangement.panels[column][row] = lone_panel_named(names[kind][column][row]);
    return arrangement;
}

const LonePanel *arrangement_panel(const Arrangement *arrangement, size_t index) {
    for (size_t column = 0; column < MOST_COLUMNS; column++)
        for (size_t row = 0; row < MOST_PANELS_IN_COLUMN && arrangement->panels[column][row]; row++)
            if (index-- == 0) return arrangement->panels[column][row];
    return NULL;
}

bool arrangement_has(const Arrangement *arrangement, const LonePanel *panel) {
    for (size_t i = 0; arrangement_panel(arrangement, i); i++)
        if (arrangement_panel(arrangement, i) == panel) return true;
    return false;
}

/* ---- Laying out ---- */

/* The room that some panels need, without the gaps between them. */
typedef struct {
    float width, height;
    float stretching; /* how much of the height is that of panels which can use more */
    float gaps;
} Need;

static Need need_of_column(Column column) {
    Need need = {.gaps = -PANEL_GAP};
    for (size_t row = 0; row < MOST_PANELS_IN_COLUMN && column[row]; row++) {
        need.width = MAX(need.width, column[row]->width);
        need.height += column[row]->height;
        need.stretching += column[row]->stretches ? column[row]->height : 0;
        need.gaps += PANEL_GAP;
    }
    return need;
}

static Need need_of(const Arrangement *arrangement) {
    Need need = {.gaps = -PANEL_GAP};
    for (size_t i = 0; i < MOST_COLUMNS && arrangement->panels[i][0]; i++) {
        Need column = need_of_column(arrangement->panels[i]);
        need.width += column.width;
        need.height = MAX(need.height, column.height + column.gaps);
        need.gaps += PANEL_GAP;
    }
    return need;
}

static void draw_column(Column column, Scene *scene, Rect rest) {
    Need need = need_of_column(column);
    float spare = rest.height - need.gaps - need.height;
    for (size_t row = 0; row < MOST_PANELS_IN_COLUMN && column[row]; row++) {
        const LonePanel *panel = column[row];
        float share = need.stretching == 0 ? panel->height / need.height
                      : panel->stretches   ? panel->height / need.stretching
                                           : 0;
        panel->draw(scene, share_top(&rest, panel->height + share * spare));
    }
}

static void draw_columns(const Arrangement *arrangement, Scene *scene, Rect area) {
    Need need = need_of(arrangement);
    Rect rest = area;
    for (size_t i = 0; i < MOST_COLUMNS && arrangement->panels[i][0]; i++) {
        float share = need_of_column(arrangement->panels[i]).width / need.width;
        draw_column(arrangement->panels[i], scene, share_left(&rest, share * (area.width - need.gaps)));
    }
    draw_arrows(scene, area);
}

/* ---- Enlarging ---- */

/* Where the width is short, the panels get narrower before their text gets smaller. */
static float enlargement_for(const Arrangement *arrangement, Rect area) {
    Need need = need_of(arrangement);
    float by_width = area.width / (need.width + need.gaps);
    if (by_width < 1) by_width = MIN(1, by_width / LEAST_WIDTH_SHARE);
    float factor = MAX(LEAST_ENLARGEMENT, MIN(by_width, area.height / MAX(need.height, LEAST_HEIGHT)));
    return arrangement->zoom > 0 ? factor * arrangement->zoom : factor;
}

static Position position_times(Position position, float factor) {
    return (Position){position.x * factor, position.y * factor};
}

static Rect rect_times(Rect rect, float factor) {
    return (Rect){rect.x * factor, rect.y * factor, rect.width * factor, rect.height * factor};
}

static void enlarge_item(Item *item, float factor) {
    item->rect = rect_times(item->rect, factor);
    item->clip = rect_times(item->clip, factor);
    item->font.size *= factor;
    item->style.radius *= factor;
    item->style.stroke_width *= factor;
    for (size_t i = 0; i < item->point_count; i++) item->points[i] = position_times(item->points[i], factor);
}

static void enlarge_group(Group *group, float factor) {
    group->rect = rect_times(group->rect, factor);
    group->entrance = position_times(group->entrance, factor);
    for (size_t i = 0; i < G_N_ELEMENTS(group->bends); i++)
        group->bends[i] = position_times(group->bends[i], factor);
}

static void remove_button(DrawList *list, Action action) {
    Key key = key_with(key_of("button", action.kind), action.subject);
    for (size_t i = list->items->len; i-- > 0;)
        if (draw_list_group(list, draw_list_item(list, i)->group)->key == key)
            g_array_remove_index(list->items, (guint)i);
}

/* Of all that a click could change, the script leaves only one thing to the user. */
static void enlarge_zones(Picture *picture, size_t first, float factor) {
    for (size_t i = picture->zones->len; i-- > first;) {
        Zone *zone = &g_array_index(picture->zones, Zone, i);
        zone->rect = rect_times(zone->rect, factor);
        if (zone->action.kind == ACTION_ENLARGE) continue;
        remove_button(picture->list, zone->action);
        g_array_remove_index(picture->zones, (guint)i);
    }
}

void arrangement_draw(const Arrangement *arrangement, Scene *scene, Rect area) {
    float factor = enlargement_for(arrangement, area);

    DrawList *list = scene->list;
    size_t first_item = list->items->len, first_zone = scene->picture->zones->len;
    Rect window = list->clip;
    const View *view = scene->view;
    View smaller = *view;
    smaller.pointer = position_times(view->pointer, 1 / factor);
    scene->view = &smaller;
    list->clip = draw_list_group(list, 0)->rect = rect_times(window, 1 / factor);
    draw_columns(arrangement, scene, rect_times(area, 1 / factor));
    scene->view = view;
    list->clip = window;

    for (size_t i = first_item; i < list->items->len; i++) enlarge_item(draw_list_item(list, i), factor);
    for (size_t i = 0; i < list->groups->len; i++) enlarge_group(draw_list_group(list, i), factor);
    enlarge_zones(scene->picture, first_zone, factor);
}
