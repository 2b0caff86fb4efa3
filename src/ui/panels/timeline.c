/* The run so far, with a mark for each class load, collection, exception and output; and the speed. */
#include "ui/panels/landmarks.h"
#include "ui/panels/panels.h"

enum { SHORTEST_SCALE = 64 };

/* How long the run will be is not known, so the scale doubles whenever the run outgrows it. */
static uint64_t scale_of(const Model *model) {
    if (model->phase == PHASE_ENDED) return MAX(model->step, 1);
    uint64_t scale = SHORTEST_SCALE;
    while (scale <= model->step) scale *= 2;
    return scale;
}

static float x_of(const Scene *scene, Rect track, uint64_t step) {
    return track.x + track.width * (float)MIN(1, (double)step / (double)scale_of(scene->model));
}

static Color color_of(const Theme *theme, MarkKind kind) {
    const Color colors[] = {[MARK_CLASS_LOAD] = theme->metaspace.ink,
                            [MARK_COLLECTION] = theme->eden.ink,
                            [MARK_EXCEPTION] = theme->error.ink,
                            [MARK_OUTPUT] = theme->muted};
    return colors[kind];
}

static const char *name_of(MarkKind kind) {
    const char *names[] = {[MARK_CLASS_LOAD] = _("class load"),
                           [MARK_COLLECTION] = _("collection"),
                           [MARK_EXCEPTION] = _("exception"),
                           [MARK_OUTPUT] = _("output")};
    return names[kind];
}

/* The kinds differ in shape as well as in colour. */
static void draw_mark(Scene *scene, Position at, MarkKind kind) {
    Color color = color_of(scene->theme, kind);
    float x = at.x, y = at.y;
    if (kind == MARK_CLASS_LOAD)
        draw_polygon(scene->list, (Position[]){{x, y - 4.5F}, {x + 4.5F, y}, {x, y + 4.5F}, {x - 4.5F, y}}, 4,
                     color);
    else if (kind == MARK_EXCEPTION)
        draw_polygon(scene->list, (Position[]){{x, y - 4.5F}, {x + 4.5F, y + 4}, {x - 4.5F, y + 4}}, 3,
                     color);
    else
        draw_box(scene->list, rect_around(at, kind == MARK_COLLECTION ? 8 : 2, 8), filled(color, 4));
}

static void draw_marks(Scene *scene, Rect track, MarkKind kind) {
    const GArray *marks = scene->model->timeline.marks[kind];
    float y = rect_center(track).y + (kind == MARK_CLASS_LOAD || kind == MARK_EXCEPTION ? -9 : 9),
          last = -INFINITY;
    draw_begin(scene->list, (Group){.key = key_of("marks", kind), .rect = track});
    for (size_t i = 0; i < marks->len; i++) {
        uint64_t step = g_array_index(marks, Mark, i).step;
        Position at = {x_of(scene, track, step), y};
        if (at.x < last + 4) continue;
        last = at.x;
        draw_mark(scene, at, kind);
        if (scene_is_pointed_at(scene, rect_around(at, 10, 12)))
            scene_help(scene, rect_around(at, 10, 12), name_of(kind),
                       format(scene, _("At step %s."), format_count(scene, step)));
    }
    draw_end(scene->list);
}

static void take_speed(Scene *scene, Rect *row) {
    double speed = scene->view->speed;
    Rect room = rect_inset(cut_right(row, 138), 0, (row->height - 20) / 2);
    cut_right(row, 12);
    button(scene, cut_left(&room, 22), "−", BUTTON_PLAIN, (Action){.kind = ACTION_SLOWER});
    button(scene, cut_right(&room, 22), "+", BUTTON_PLAIN, (Action){.kind = ACTION_FASTER});
    put_text(scene, room, ALIGN_CENTER, sans(12.5F), scene->theme->muted,
             format(scene, speed == 1 ? _("%g step/s") : _("%g steps/s"), speed));
}

void take_step_and_speed(Scene *scene, Rect *row) {
    if (row->width > 220 && scene->view->speed > 0) take_speed(scene, row);
    take_right(scene, row, medium(13), scene->theme->text,
               format(scene, scene->model->phase == PHASE_ENDED ? _("ended after %s steps") : _("step %s"),
                      format_count(scene, scene->model->step)));
}

static void draw_legend(Scene *scene, Rect row) {
    for (MarkKind kind = 0; kind < MARK_KIND_COUNT; kind++) {
        if (scene->model->timeline.marks[kind]->len == 0 ||
            row.width < measure(scene, sans(12), name_of(kind)) + 22)
            continue;
        cut_left(&row, 8);
        draw_begin(scene->list, (Group){.key = key_of("legend", kind), .rect = row});
        draw_mark(scene, rect_center(cut_left(&row, 14)), kind);
        take_left(scene, &row, sans(12), scene->theme->muted, name_of(kind));
        draw_end(scene->list);
    }
}

void timeline_panel(Scene *scene, Rect area) {
    const Theme *theme = scene->theme;
    const Model *model = scene->model;
    Rect row;
    Rect inside = panel_begin(scene, area, _("Timeline"),
                              _("A step is one instruction, one call into the library, one stage of loading "
                                "a class, or one move of the collector."),
                              &row);
    name_panel(scene, "timeline");
    take_step_and_speed(scene, &row);
    draw_legend(scene, row);

    Rect track = rect_around(rect_center(inside), inside.width - 10, 6), done = track;
    done.width = MAX(x_of(scene, track, model->step) - track.x, 1);
    draw_box(scene->list, track, bordered(theme->inset, theme->border, 3));
    draw_box(scene->list, done, filled(theme->accent.ink, 3));
    for (MarkKind kind = 0; kind < MARK_KIND_COUNT; kind++) draw_marks(scene, track, kind);
    draw_box(scene->list, rect_around((Position){rect_right(done), rect_center(track).y}, 4, 16),
             filled(theme->accent.ink, 2));
    draw_end(scene->list);
}
