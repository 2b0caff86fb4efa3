/* All that is known of the run, with a mark for each class load, collection, exception and output. */
#include "ui/panels/time/time.h"

#define HANDLE_SIZE 14.0F
#define MARK_DISTANCE 9.0F /* from the middle of the track */

enum { SHORTEST_LENGTH = 64 };

/* While it is not known how long the run will be, the scale doubles whenever the run outgrows it. */
static Track track_in(const Horizon *horizon, Rect rect) {
    uint64_t known = horizon->last_step - horizon->first_step, length = SHORTEST_LENGTH;
    while (length <= known && length <= UINT64_MAX / 2) length *= 2;
    return (Track){rect.x, rect.width, horizon->first_step, horizon->last_step,
                   horizon->has_ended ? MAX(known, 1) : length};
}

static float x_of(const Track *track, uint64_t step) {
    return track->x +
           track->width * (float)MIN(1, (double)(MAX(step, track->first_step) - track->first_step) /
                                            (double)track->length);
}

uint64_t track_step_at(const Track *track, float x) {
    double steps = round(clamp((x - track->x) / MAX(track->width, 1), 0, 1) * (double)track->length);
    return steps >= (double)(track->last_step - track->first_step) ? track->last_step
                                                                   : track->first_step + (uint64_t)steps;
}

/* ---- Marks ---- */

const char *mark_name(MarkKind kind) {
    const char *names[] = {[MARK_CLASS_LOAD] = _("class load"),
                           [MARK_COLLECTION] = _("collection"),
                           [MARK_EXCEPTION] = _("exception"),
                           [MARK_OUTPUT] = _("output")};
    return names[kind];
}

/* The kinds differ in shape as well as in colour. */
void draw_mark(Scene *scene, Position at, MarkKind kind) {
    const Theme *theme = scene->theme;
    float x = at.x, y = at.y;
    if (kind == MARK_CLASS_LOAD)
        draw_polygon(scene->list, (Position[]){{x, y - 4.5F}, {x + 4.5F, y}, {x, y + 4.5F}, {x - 4.5F, y}}, 4,
                     theme->metaspace.ink);
    else if (kind == MARK_EXCEPTION)
        draw_polygon(scene->list, (Position[]){{x, y - 4.5F}, {x + 4.5F, y + 4}, {x - 4.5F, y + 4}}, 3,
                     theme->error.ink);
    else if (kind == MARK_COLLECTION)
        draw_box(scene->list, rect_around(at, 8, 8), filled(theme->eden.ink, 4));
    else
        draw_box(scene->list, rect_around(at, 2, 8), filled(theme->muted, 4));
}

static void draw_marks(Scene *scene, const Track *track, Rect bar, MarkKind kind) {
    const GArray *marks = scene->subject->horizon->timeline.marks[kind];
    bool is_above = kind == MARK_CLASS_LOAD || kind == MARK_EXCEPTION;
    float y = rect_center(bar).y + (is_above ? -MARK_DISTANCE : MARK_DISTANCE), last = -INFINITY;
    draw_begin(scene->list, (Group){.key = key_of("marks", kind), .rect = bar});
    for (size_t i = 0; i < marks->len; i++) {
        uint64_t step = g_array_index(marks, Mark, i).step;
        Position at = {x_of(track, step), y};
        if (at.x < last + (kind == MARK_OUTPUT ? 4 : 10) || step < track->first_step) continue;
        last = at.x;
        draw_mark(scene, at, kind);
        Rect target = rect_around(at, 10, 9);
        scene_on_click(scene, target, (Action){.kind = ACTION_GO_TO_STEP, .subject = step});
        if (scene_is_pointed_at(scene, target))
            scene_help(scene, target, mark_name(kind),
                       format(scene, _("At step %s. Click to go there."), format_count(scene, step)));
    }
    draw_end(scene->list);
}

/* ---- The track ---- */

static Rect bar_up_to(const Track *track, Rect bar, uint64_t step) {
    bar.width = MAX(x_of(track, step) - bar.x, 1);
    return bar;
}

static void draw_handle(Scene *scene, Position at) {
    Rect handle = rect_around(at, HANDLE_SIZE, HANDLE_SIZE);
    draw_begin(scene->list, (Group){.key = key_of("timeline handle", 0), .rect = handle});
    draw_box(scene->list, rect_inset(handle, -1.5F, -1.5F), filled(scene->theme->panel, HANDLE_SIZE));
    draw_box(scene->list, handle, filled(scene->theme->accent.ink, HANDLE_SIZE / 2));
    draw_end(scene->list);
    scene_on_click(scene, handle, (Action){.kind = ACTION_DRAG_TIMELINE});
}

void draw_track(Scene *scene, Rect area) {
    const Theme *theme = scene->theme;
    const View *view = scene->view;
    Rect bar = rect_around(rect_center(area), MAX(area.width - HANDLE_SIZE, 1), 6);
    Track track = track_in(scene->subject->horizon, bar);
    scene->picture->track = track;
    Rect grip = rect_around(rect_center(area), area.width, 2 * MARK_DISTANCE + 10);
    scene_on_click(scene, grip, (Action){.kind = ACTION_DRAG_TIMELINE});
    if (scene_is_pointed_at(scene, grip))
        scene_help(scene, grip,
                   format(scene, _("step %s"), format_count(scene, track_step_at(&track, view->pointer.x))),
                   _("Click or drag to go to any step that is known so far."));

    Rect done = bar_up_to(&track, bar, view->is_scrubbing ? view->scrubbed_to : scene->model->step);
    draw_box(scene->list, bar, bordered(theme->inset, theme->border, 3));
    draw_box(scene->list, bar_up_to(&track, bar, track.last_step),
             filled(color_mix(theme->accent.wash, theme->accent.ink, 0.16F), 3));
    draw_box(scene->list, done, filled(theme->accent.ink, 3));
    for (MarkKind kind = 0; kind < MARK_KIND_COUNT; kind++) draw_marks(scene, &track, bar, kind);
    draw_handle(scene, (Position){rect_right(done), rect_center(bar).y});
}

void timeline_strip(Scene *scene, Rect area) {
    draw_begin(scene->list, (Group){.key = key_of("timeline strip", 0), .rect = area});
    draw_track(scene, rect_inset(area, 4, 0));
    draw_end(scene->list);
}
