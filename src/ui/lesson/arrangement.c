/* The panels are laid out in a smaller area, and the result is enlarged. Text is as wide at one size as at
 * another, in proportion, so nothing has to be measured again. */
#include "ui/lesson/arrangement.h"

#include "ui/draw/legibility.h"
#include "ui/lesson/slide.h"
#include "ui/pages/page_parts.h"
#include "ui/panels/code/code.h"

#define LEAST_ENLARGEMENT 0.7F
#define LEAST_SHARE 0.4F   /* of the room that a panel likes */
#define USUAL_SQUEEZE 0.7F /* of its width, unless it names a least one */
#define SHRINKING 0.88F
#define WIDEST_SOURCE 500.0F
#define AMPLE_HEIGHT 420.0F
#define SMALL_TEXT_SIZE 13.0F /* the panels' rows have room for this, whatever their own font is */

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
    for (Extent *pane = scene->picture->panes; pane < scene->picture->panes + PANE_COUNT; pane++)
        pane->rect = rect_scale(pane->rect, factor);
}

/* ---- Scrolling to the rings ---- */

/* A panel follows the program, and knows nothing of rings. Where they are is found by drawing it on trial. */

enum { MOST_PAGES = 100 };

typedef struct {
    Extent panes[PANE_COUNT];
    Rect ringed; /* around all that has a ring and is in sight, except the panel itself */
} Trial;

/* A scene like another, with an empty picture. It borrows the other's explanation, which a question has cut.
 */
typedef struct {
    Scene scene;
    Explanation *own;
} Sketch;

static Sketch sketch_begin(const Scene *scene, const View *view, Rect area) {
    Scene copy = page_begin(view, scene->theme, scene->ruler, area);
    scene_init(&copy, copy.picture, scene->subject, view, scene->theme, scene->ruler);
    Explanation *own = copy.explanation;
    copy.explanation = scene->explanation;
    copy.is_question_open = scene->is_question_open;
    copy.hides_garbage = scene->hides_garbage;
    copy.least_text_size = scene->least_text_size;
    copy.wanted = scene->wanted;
    return (Sketch){copy, own};
}

static void sketch_end(Sketch *sketch) {
    sketch->scene.explanation = sketch->own;
    picture_free(sketch->scene.picture);
    scene_clear(&sketch->scene);
}

static Trial try_panel(const LonePanel *panel, const Scene *scene, const View *view, Rect area) {
    Sketch sketch = sketch_begin(scene, view, area);
    panel->draw(&sketch.scene, area);
    Trial trial = {0};
    memcpy(trial.panes, sketch.scene.picture->panes, sizeof trial.panes);
    for (size_t i = 0; i < view->slide->highlight_count; i++) {
        const Highlight *highlight = &view->slide->highlights[i];
        if (highlight_key(scene, highlight) != lone_panel_key(panel))
            trial.ringed = rect_union(trial.ringed, highlight_place(&sketch.scene, highlight));
    }
    sketch_end(&sketch);
    return trial;
}

/* Where the rings lie in all the content of a pane. Its bottom is 0 if it has none. */
static Span find_ringed(const LonePanel *panel, const Scene *scene, Rect area, Pane pane, Extent usual) {
    View view = *scene->view;
    Span span = {INFINITY, 0};
    for (int page = 0; page < MOST_PAGES; page++) {
        view.scrolls[pane] = (Scroll){true, (float)page * usual.rect.height};
        Trial trial = try_panel(panel, scene, &view, area);
        Rect seen = rect_intersect(trial.ringed, usual.rect);
        float top = seen.y - usual.rect.y + trial.panes[pane].offset;
        if (!rect_is_empty(seen)) span = (Span){MIN(span.top, top), MAX(span.bottom, top + seen.height)};
        if (view.scrolls[pane].offset >= usual.limit) break;
    }
    return span;
}

/* No further than it takes to show them with a row around them; from their top if they are too many. */
static void scroll_to_rings(const LonePanel *panel, const Scene *scene, Rect area, View *view) {
    Trial usual = try_panel(panel, scene, view, area);
    for (Pane pane = 0; pane < PANE_COUNT; pane++) {
        Extent extent = usual.panes[pane];
        if (extent.limit == 0 || view->scrolls[pane].is_held) continue;
        Span span = find_ringed(panel, scene, area, pane, extent);
        float spare = extent.rect.height - (span.bottom - span.top);
        if (span.bottom == 0 || span.bottom - span.top >= extent.rect.height + extent.limit - 1) continue;
        float margin = spare > 2 * extent.row ? extent.row : 0;
        float offset = MIN(MAX(extent.offset, span.bottom + margin - extent.rect.height), span.top - margin);
        view->scrolls[pane] = (Scroll){true, offset};
        if (spare < -1) draw_note_cut(scene->list, _("What the rings enclose"));
    }
}

/* ---- Laying out ---- */

/* The room that some panels need, without the gaps between them. */
typedef struct {
    float width, least_width, height;
    float stretching; /* how much of the height is that of panels which can use more */
    float gaps;
} Need;

static Need need_of_column(Column column) {
    Need need = {.gaps = -PANEL_GAP};
    for (size_t row = 0; row < MOST_PANELS_IN_COLUMN && column[row]; row++) {
        need.width = MAX(need.width, column[row]->width);
        need.least_width =
            MAX(need.least_width,
                column[row]->least_width > 0 ? column[row]->least_width : USUAL_SQUEEZE * column[row]->width);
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
        need.least_width += column.least_width;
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

/* Where the width is short, each column gives what it can spare, and only then all shrink alike. */
static float width_of_column(Need column, Need all, float room) {
    if (room >= all.width) return column.width * room / all.width;
    if (room <= all.least_width) return column.least_width * room / all.least_width;
    return mix(column.least_width, column.width, (room - all.least_width) / (all.width - all.least_width));
}

static bool has_source(Column column) {
    for (size_t row = 0; row < MOST_PANELS_IN_COLUMN; row++)
        if (column[row] == lone_panel_named("source")) return true;
    return false;
}

/* The source is the first to get more than its least width, so that its lines are not wrapped. */
static Places places_of(const Arrangement *arrangement, const Scene *scene, Rect area) {
    Need all = need_of(arrangement), columns[MOST_SLIDE_COLUMNS];
    float room = area.width - all.gaps;
    for (size_t i = 0; i < MOST_SLIDE_COLUMNS; i++) {
        Need *column = &columns[i];
        *column = need_of_column(arrangement->panels[i]);
        if (!has_source(arrangement->panels[i])) continue;
        float wanted = MIN(source_panel_width(scene), WIDEST_SOURCE);
        float more = MAX(0, MIN(wanted - column->least_width, room - all.least_width));
        column->least_width += more;
        column->width += more;
        all.least_width += more;
        all.width += more;
    }
    Places places = {0};
    for (size_t i = 0; i < MOST_SLIDE_COLUMNS && arrangement->panels[i][0]; i++)
        place_column(arrangement->panels[i], share_left(&area, width_of_column(columns[i], all, room)),
                     &places);
    return places;
}

/* The panels get less room than they like before their text gets too small, but not so little that they would
 * show nothing. */
Enlargement arrangement_enlargement(const Arrangement *arrangement, Rect area, float least_text_size) {
    Need need = need_of(arrangement);
    float by_width = area.width / (need.width + need.gaps),
          zoom = arrangement->zoom > 0 ? arrangement->zoom : 1;
    float ample = MIN(by_width, area.height / MAX(need.height, AMPLE_HEIGHT));
    float most = MIN(by_width, area.height / need.height) / LEAST_SHARE;
    float factor = MAX(LEAST_ENLARGEMENT, MIN(MAX(ample, least_text_size / SMALL_TEXT_SIZE), most));
    return (Enlargement){factor * zoom, MIN(least_text_size / factor, SMALL_TEXT_SIZE)};
}

static bool shows_whole_source(const Arrangement *arrangement, const Scene *scene, Rect area,
                               float least_text_size) {
    const LonePanel *source = lone_panel_named("source");
    Enlargement enlargement = arrangement_enlargement(arrangement, area, least_text_size);
    Scene enlarged = *scene;
    enlarged.least_text_size = enlargement.least_text_size;
    Places places = places_of(arrangement, &enlarged, rect_scale(area, 1 / enlargement.factor));
    for (size_t i = 0; i < places.count; i++)
        if (arrangement_panel(arrangement, i) == source)
            return try_panel(source, &enlarged, scene->view, places.rects[i]).panes[PANE_SOURCE].limit == 0;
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

Arrangement arrangement_for_question(const Arrangement *arrangement, const Scene *scene, Rect area,
                                     float least_text_size) {
    if (shows_whole_source(arrangement, scene, area, least_text_size)) return *arrangement;
    Arrangement apart = with_source_alone(arrangement);
    return shows_whole_source(&apart, scene, area, least_text_size) ? apart : *arrangement;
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

/* Where a pane scrolls, its bar says that there is more, and half a line would only look broken. */
static void remove_half_lines(Scene *scene, size_t first) {
    for (const Extent *pane = scene->picture->panes; pane < scene->picture->panes + PANE_COUNT; pane++) {
        for (size_t i = scene->list->items->len; pane->limit > 0 && i-- > first;) {
            const Item *item = draw_list_item(scene->list, i);
            Rect ink = item_ink(item, scene->ruler);
            if (rect_overlaps(ink, pane->rect) && rect_intersect(ink, item->clip).height < ink.height - 0.5F)
                g_array_remove_index(scene->list->items, (guint)i);
        }
    }
}

static void draw_enlarged(const Arrangement *arrangement, Scene *scene, Rect area, Enlargement enlargement,
                          bool may_enlarge) {
    float factor = enlargement.factor;
    Scaling scaling = begin_scaling(scene, factor);
    area = rect_scale(area, 1 / factor);
    scene->least_text_size = enlargement.least_text_size;
    Places places = places_of(arrangement, scene, area);
    for (size_t i = 0; i < places.count; i++) {
        const LonePanel *panel = arrangement_panel(arrangement, i);
        if (scene->view->slide->highlight_count)
            scroll_to_rings(panel, scene, places.rects[i], scaling.inner);
        panel->draw(scene, places.rects[i]);
    }
    if (is_projected(scene)) remove_half_lines(scene, scaling.items);
    draw_arrows(scene, area);
    scene->least_text_size = 0;
    end_scaling(scene, scaling, factor);
    remove_controls(scene->picture, scaling.zones, may_enlarge);
}

static size_t count_rings(const Arrangement *arrangement, const Scene *scene, Rect area,
                          Enlargement enlargement) {
    const Slide *slide = scene->view->slide;
    Sketch sketch = sketch_begin(scene, scene->view, area);
    draw_enlarged(arrangement, &sketch.scene, area, enlargement, false);
    size_t count = 0;
    for (size_t i = 0; i < slide->highlight_count; i++)
        count += !rect_is_empty(highlight_place(&sketch.scene, &slide->highlights[i]));
    sketch_end(&sketch);
    return count;
}

/* What a stop points at had better be small than absent, unless the user has asked for large. */
static Enlargement showing_rings(const Arrangement *arrangement, const Scene *scene, Rect area,
                                 Enlargement usual) {
    size_t wanted = scene->view->slide->highlight_count, most = 0;
    if (wanted == 0 || usual.least_text_size == 0 || scene->view->zoom > 1) return usual;
    float least_factor = arrangement_enlargement(arrangement, area, 0).factor;
    Enlargement best = usual;
    for (Enlargement tried = usual;; tried.factor = MAX(tried.factor * SHRINKING, least_factor)) {
        size_t count = count_rings(arrangement, scene, area, tried);
        if (count > most) best = tried;
        most = MAX(most, count);
        if (most == wanted || tried.factor <= least_factor) return best;
    }
}

void arrangement_draw(const Arrangement *arrangement, Scene *scene, Rect area, Enlargement enlargement,
                      bool may_enlarge) {
    draw_enlarged(arrangement, scene, area, showing_rings(arrangement, scene, area, enlargement),
                  may_enlarge);
    if (scene->is_question_open && scene->picture->panes[PANE_SOURCE].limit > 0)
        draw_note_cut(scene->list, _("Source"));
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
