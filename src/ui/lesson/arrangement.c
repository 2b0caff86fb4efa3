/* The panels are laid out in a smaller area, and the result is enlarged. Text is as wide at one size as at
 * another, in proportion, so nothing has to be measured again. */
#include "ui/lesson/arrangement.h"

#include "ui/lesson/slide.h"
#include "ui/pages/page_parts.h"

#define LEAST_ENLARGEMENT 0.7F
#define LEAST_WIDTH_SHARE 0.8F
#define LEAST_HEIGHT 400.0F

typedef const LonePanel *const Column[MOST_PANELS_IN_COLUMN];

Arrangement arrangement_of_view(ViewKind kind) {
    const ViewType *type = view_type(kind);
    Arrangement arrangement = {0};
    for (size_t column = 0; column < MOST_SLIDE_COLUMNS; column++)
        for (size_t row = 0; row < MOST_PANELS_IN_COLUMN && type->slide[column][row]; row++)
            arrangement.panels[column][row] = lone_panel_named(type->slide[column][row]);
    return arrangement;
}

const LonePanel *arrangement_panel(const Arrangement *arrangement, size_t index) {
    for (size_t column = 0; column < MOST_SLIDE_COLUMNS; column++)
        for (size_t row = 0; row < MOST_PANELS_IN_COLUMN && arrangement->panels[column][row]; row++)
            if (index-- == 0) return arrangement->panels[column][row];
    return NULL;
}

bool arrangement_has(const Arrangement *arrangement, const LonePanel *panel) {
    for (size_t i = 0; arrangement_panel(arrangement, i); i++)
        if (arrangement_panel(arrangement, i) == panel) return true;
    return false;
}

const LonePanel *arrangement_take_shared(Arrangement *arrangement) {
    const LonePanel *shared = NULL;
    Arrangement rest = {.zoom = arrangement->zoom};
    for (size_t from = 0, to = 0; from < MOST_SLIDE_COLUMNS; from++) {
        size_t count = 0;
        for (size_t row = 0; row < MOST_PANELS_IN_COLUMN && arrangement->panels[from][row]; row++) {
            const LonePanel *panel = arrangement->panels[from][row];
            *(panel->is_shared ? &shared : &rest.panels[to][count++]) = panel;
        }
        to += count > 0;
    }
    *arrangement = rest;
    return shared;
}

/* ---- Drawing at another size ---- */

/* How much a picture held when the size changed. */
typedef struct {
    const View *view;
    Rect clip;
    size_t items, groups, zones;
    View *inner; /* the scene's view meanwhile */
} Scaling;

static void enlarge_item(Item *item, float factor) {
    item->rect = rect_scale(item->rect, factor);
    item->clip = rect_scale(item->clip, factor);
    item->font.size *= factor;
    item->style.radius *= factor;
    item->style.stroke_width *= factor;
    for (size_t i = 0; i < item->point_count; i++) item->points[i] = position_scale(item->points[i], factor);
}

static void enlarge_group(Group *group, float factor) {
    group->rect = rect_scale(group->rect, factor);
    group->entrance = position_scale(group->entrance, factor);
    for (size_t i = 0; i < G_N_ELEMENTS(group->bends); i++)
        group->bends[i] = position_scale(group->bends[i], factor);
}

static Scaling begin_scaling(Scene *scene, float factor) {
    DrawList *list = scene->list;
    View *view = arena_copy(&list->arena, scene->view, sizeof *view);
    Scaling scaling = {
        scene->view, list->clip, list->items->len, list->groups->len, scene->picture->zones->len, view};
    view->pointer.position = position_scale(view->pointer.position, 1 / factor);
    scene->view = view;
    list->clip = draw_list_group(list, 0)->rect = rect_scale(list->clip, 1 / factor);
    return scaling;
}

/* The panes are left to the caller. */
static void end_scaling(Scene *scene, Scaling scaling, float factor) {
    DrawList *list = scene->list;
    scene->view = scaling.view;
    list->clip = draw_list_group(list, 0)->rect = scaling.clip;
    for (size_t i = scaling.items; i < list->items->len; i++) enlarge_item(draw_list_item(list, i), factor);
    for (size_t i = scaling.groups; i < list->groups->len; i++)
        enlarge_group(draw_list_group(list, i), factor);
    for (size_t i = scaling.zones; i < scene->picture->zones->len; i++) {
        Zone *zone = &g_array_index(scene->picture->zones, Zone, i);
        zone->rect = rect_scale(zone->rect, factor);
    }
}

static void enlarge_pane(Extent *pane, float factor) {
    pane->rect = rect_scale(pane->rect, factor);
}

/* ---- The source ---- */

/* A question may be about any part of the program, so its source gets smaller if all of it then fits. A
 * source that does not fit is scrolled to the lines that have a ring. Both are found by drawing it on trial.
 */

#define SOURCE_SHRINKING 0.94F
#define LEAST_SOURCE_SHARE 0.62F /* of the other panels' size */
#define LEAST_SOURCE_ENLARGEMENT 0.72F

typedef struct {
    Extent pane;
    bool shows_rings;
} Trial;

static Trial try_source(const Scene *scene, Rect area, Scroll scroll) {
    View view = *scene->view;
    view.scrolls[PANE_SOURCE] = scroll;
    Scene sketch = page_begin(&view, scene->theme, scene->ruler, area);
    g_autoptr(Picture) picture = sketch.picture;
    scene_init(&sketch, picture, scene->subject, &view, scene->theme, scene->ruler);
    sketch.is_question_open = scene->is_question_open;
    lone_panel_named("source")->draw(&sketch, area);
    Trial trial = {picture->panes[PANE_SOURCE], true};
    for (size_t i = 0; i < view.slide->highlight_count; i++)
        trial.shows_rings &= !highlight_is_scrolled_away(&sketch, &view.slide->highlights[i]);
    scene_clear(&sketch);
    return trial;
}

/* 0 if no size serves. */
static float source_share(const Scene *scene, Rect area, float factor) {
    float least = CLAMP(LEAST_SOURCE_ENLARGEMENT / factor, LEAST_SOURCE_SHARE, 1);
    for (int times = 0;; times++) {
        float share = powf(SOURCE_SHRINKING, (float)times);
        if (share < least) return 0;
        if (try_source(scene, rect_scale(area, 1 / share), (Scroll){0}).pane.limit == 0) return share;
    }
}

/* Page by page until they show, and then back by rows, so that as much as possible above them does too. */
static Scroll scroll_to_rings(const Scene *scene, Rect area) {
    Trial usual = try_source(scene, area, (Scroll){0});
    float row = usual.pane.row, page = MAX(usual.pane.rect.height / 2, row);
    if (usual.shows_rings || usual.pane.limit == 0) return (Scroll){0};
    Scroll scroll = {true, 0};
    while (!try_source(scene, area, scroll).shows_rings) {
        if (scroll.offset >= usual.pane.limit) return (Scroll){0};
        scroll.offset = MIN(scroll.offset + page, usual.pane.limit);
    }
    while (scroll.offset > 0 && try_source(scene, area, (Scroll){true, scroll.offset - row}).shows_rings)
        scroll.offset -= row;
    return scroll;
}

static void draw_panel(const LonePanel *panel, Scene *scene, Rect area, float factor) {
    if (panel != lone_panel_named("source")) {
        panel->draw(scene, area);
        return;
    }
    float share = scene->is_question_open ? source_share(scene, area, factor) : 0;
    if (share == 0) share = 1;
    area = rect_scale(area, 1 / share);
    Scaling scaling = begin_scaling(scene, share);
    Scroll *scroll = &scaling.inner->scrolls[PANE_SOURCE];
    if (!scroll->is_held && scene->view->slide->highlight_count) *scroll = scroll_to_rings(scene, area);
    panel->draw(scene, area);
    end_scaling(scene, scaling, share);
    enlarge_pane(&scene->picture->panes[PANE_SOURCE], share);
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
    for (size_t i = 0; i < MOST_SLIDE_COLUMNS && arrangement->panels[i][0]; i++) {
        Need column = need_of_column(arrangement->panels[i]);
        need.width += column.width;
        need.height = MAX(need.height, column.height + column.gaps);
        need.gaps += PANEL_GAP;
    }
    return need;
}

/* The rectangle of each panel, in the order of arrangement_panel. */
typedef struct {
    Rect rects[MOST_SLIDE_COLUMNS * MOST_PANELS_IN_COLUMN];
    size_t count;
} Places;

static void place_column(Column column, Rect rest, Places *places) {
    Need need = need_of_column(column);
    float spare = rest.height - need.gaps - need.height;
    for (size_t row = 0; row < MOST_PANELS_IN_COLUMN && column[row]; row++) {
        const LonePanel *panel = column[row];
        float share = need.stretching == 0 ? panel->height / need.height
                      : panel->stretches   ? panel->height / need.stretching
                                           : 0;
        places->rects[places->count++] = share_top(&rest, panel->height + share * spare);
    }
}

static Places places_of(const Arrangement *arrangement, Rect area) {
    Need need = need_of(arrangement);
    Places places = {0};
    Rect rest = area;
    for (size_t i = 0; i < MOST_SLIDE_COLUMNS && arrangement->panels[i][0]; i++) {
        float share = need_of_column(arrangement->panels[i]).width / need.width;
        place_column(arrangement->panels[i], share_left(&rest, share * (area.width - need.gaps)), &places);
    }
    return places;
}

/* Where the width is short, the panels get narrower before their text gets smaller. */
float arrangement_enlargement(const Arrangement *arrangement, Rect area) {
    Need need = need_of(arrangement);
    float by_width = area.width / (need.width + need.gaps);
    if (by_width < 1) by_width = MIN(1, by_width / LEAST_WIDTH_SHARE);
    float factor = MAX(LEAST_ENLARGEMENT, MIN(by_width, area.height / MAX(need.height, LEAST_HEIGHT)));
    return arrangement->zoom > 0 ? factor * arrangement->zoom : factor;
}

static bool shows_whole_source(const Arrangement *arrangement, const Scene *scene, Rect area) {
    float factor = arrangement_enlargement(arrangement, area);
    Places places = places_of(arrangement, rect_scale(area, 1 / factor));
    for (size_t i = 0; i < places.count; i++)
        if (arrangement_panel(arrangement, i) == lone_panel_named("source"))
            return source_share(scene, places.rects[i], factor) > 0;
    return true;
}

/* The panels that shared its column get the next one. */
static Arrangement with_source_alone(const Arrangement *arrangement) {
    const LonePanel *source = lone_panel_named("source");
    Arrangement apart = {{{source}}, arrangement->zoom};
    for (size_t from = 0, to = 1; from < MOST_SLIDE_COLUMNS && arrangement->panels[from][0]; from++) {
        if (to == MOST_SLIDE_COLUMNS) return *arrangement;
        size_t count = 0;
        for (size_t row = 0; row < MOST_PANELS_IN_COLUMN; row++)
            if (arrangement->panels[from][row] != source)
                apart.panels[to][count++] = arrangement->panels[from][row];
        to += apart.panels[to][0] != NULL;
    }
    return apart;
}

Arrangement arrangement_for_question(const Arrangement *arrangement, const Scene *scene, Rect area) {
    if (shows_whole_source(arrangement, scene, area)) return *arrangement;
    Arrangement apart = with_source_alone(arrangement);
    return shows_whole_source(&apart, scene, area) ? apart : *arrangement;
}

/* ---- Controls ---- */

static void remove_group(DrawList *list, Key key) {
    for (size_t i = list->items->len; i-- > 0;)
        if (draw_list_group(list, draw_list_item(list, i)->group)->key == key)
            g_array_remove_index(list->items, (guint)i);
}

/* The script leaves the user nothing that would change what is shown. */
static void remove_controls(Picture *picture, size_t first, bool may_enlarge) {
    for (size_t i = picture->zones->len; i-- > first;) {
        Action action = g_array_index(picture->zones, Zone, i).action;
        if (action.kind == ACTION_DRAG_SCROLL || (action.kind == ACTION_ENLARGE && may_enlarge)) continue;
        remove_group(picture->list, key_with(key_of("button", action.kind), action.subject));
        g_array_remove_index(picture->zones, (guint)i);
    }
}

void arrangement_draw(const Arrangement *arrangement, Scene *scene, Rect area, float factor,
                      bool may_enlarge) {
    Scaling scaling = begin_scaling(scene, factor);
    area = rect_scale(area, 1 / factor);
    Places places = places_of(arrangement, area);
    for (size_t i = 0; i < places.count; i++)
        draw_panel(arrangement_panel(arrangement, i), scene, places.rects[i], factor);
    draw_arrows(scene, area);
    end_scaling(scene, scaling, factor);
    for (Pane pane = 0; pane < PANE_COUNT; pane++) enlarge_pane(&scene->picture->panes[pane], factor);
    remove_controls(scene->picture, scaling.zones, may_enlarge);
}

/* Three dots, one above the other, from that end of the track inwards. */
static void draw_cut(Scene *scene, Rect track, float end, float direction) {
    for (int dot = 0; dot < 3; dot++) {
        Position center = {rect_center(track).x, end + direction * track.width * (1 + 1.6F * (float)dot)};
        draw_box(scene->list, rect_around(center, track.width * 0.8F, track.width * 0.8F),
                 filled(scene->theme->muted, track.width));
    }
}

void arrangement_mark_cuts(Scene *scene) {
    for (Pane pane = 0; pane < PANE_COUNT; pane++) {
        const Extent *extent = &scene->picture->panes[pane];
        const Group *bar = draw_list_find(scene->list, key_of("scroll bar", pane));
        if (!bar) continue;
        remove_group(scene->list, bar->key);
        if (extent->offset > 0) draw_cut(scene, bar->rect, bar->rect.y, 1);
        if (extent->offset < extent->limit) draw_cut(scene, bar->rect, rect_bottom(bar->rect), -1);
    }
}
