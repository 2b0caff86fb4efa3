/* All that is known of the run as a track, with a mark for each class load, collection, exception and output;
 * and the panel around it, with the step, the speed and the breakpoints. */
#include "ui/panels/panels.h"
#include "ui/widgets/breakpoints.h"
#include "ui/widgets/text_field.h"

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

/* ---- Marks ---- */

static const char *mark_name(MarkKind kind) {
    const char *names[] = {[MARK_CLASS_LOAD] = _("class load"),
                           [MARK_COLLECTION] = _("collection"),
                           [MARK_EXCEPTION] = _("exception"),
                           [MARK_OUTPUT] = _("output")};
    return names[kind];
}

/* The kinds differ in shape as well as in colour. */
static void draw_mark(Scene *scene, Position at, MarkKind kind) {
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

/* With a handle at the present step. It is centred in the area. */
static void draw_track(Scene *scene, Rect area) {
    const Theme *theme = scene->theme;
    const View *view = scene->view;
    Rect bar = rect_around(rect_center(area), MAX(area.width - HANDLE_SIZE, 1), 6);
    Track track = track_in(scene->subject->horizon, bar);
    if (view->transport.is_scrubbing) track.length = view->transport.scrubbed_track.length;
    scene->picture->track = track;
    Rect grip = rect_around(rect_center(area), area.width, 2 * MARK_DISTANCE + 10);
    scene_on_click(scene, grip, (Action){.kind = ACTION_DRAG_TIMELINE});
    if (scene_is_pointed_at(scene, grip))
        scene_help(
            scene, grip,
            format(scene, _("step %s"), format_count(scene, track_step_at(&track, view->pointer.position.x))),
            _("Click or drag to go to any step that is known so far."));

    Rect done = bar_up_to(&track, bar,
                          view->transport.is_scrubbing ? view->transport.scrubbed_to : scene->model->step);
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

/* ---- The panel ---- */

static const char *speed_label(Scene *scene) {
    const double million = 1e6, speed = scene->view->transport.speed;
    bool is_by_lines = view_steps_by_lines(scene->view);
    if (isinf(speed)) return _("full speed");
    if (speed >= million)
        return format(scene, is_by_lines ? _("%gM lines/s") : _("%gM steps/s"), speed / million);
    return is_by_lines ? format(scene, speed == 1 ? _("%g line/s") : _("%g lines/s"), speed)
                       : format(scene, speed == 1 ? _("%g step/s") : _("%g steps/s"), speed);
}

static void take_speed(Scene *scene, Rect *row) {
    Rect room = rect_inset(cut_right(row, 138), 0, (row->height - 20) / 2);
    cut_right(row, 12);
    button(scene, cut_left(&room, 22), "−", BUTTON_PLAIN, (Action){.kind = ACTION_SLOWER});
    button(scene, cut_right(&room, 22), "+", BUTTON_PLAIN, (Action){.kind = ACTION_FASTER});
    put_text(scene, room, ALIGN_CENTER, sans(12.5F), scene->theme->muted, speed_label(scene));
}

static const char *step_label(Scene *scene, float room) {
    const Horizon *horizon = scene->subject->horizon;
    const char *step = format_count(scene, scene->model->step);
    if (scene->model->phase == MODEL_ENDED) return format(scene, _("ended after %s steps"), step);
    const char *whole = format(scene, _("step %s of %s"), step, format_count(scene, horizon->last_step));
    return horizon->has_ended && measure(scene, medium(13), whole) <= room
               ? whole
               : format(scene, _("step %s"), step);
}

void take_step_and_speed(Scene *scene, Rect *row) {
    if (row->width > 270 && !scene->view->is_film && !scene->view->slide && scene->view->transport.speed > 0)
        take_speed(scene, row);
    Rect label = take_right(scene, row, medium(13), scene->theme->text, step_label(scene, row->width));
    scene_on_click(scene, label, (Action){.kind = ACTION_JUMP});
    scene_help(scene, label, _(action_info(ACTION_JUMP)->help),
               format(scene, _("Key: %s"), action_info(ACTION_JUMP)->key_names));
}

static void take_small_button(Scene *scene, Rect *row, ActionKind kind, ButtonLook look) {
    const char *label = _(action_info(kind)->label);
    float width = measure(scene, medium(12.5F), label) + 18;
    if (row->width < width + 12) return;
    cut_right(row, 6);
    button(scene, rect_inset(cut_right(row, width), 0, (row->height - 20) / 2), label, look,
           (Action){.kind = kind});
}

static void take_legend(Scene *scene, Rect *row) {
    for (MarkKind kind = 0; kind < MARK_KIND_COUNT; kind++) {
        if (scene->subject->horizon->timeline.marks[kind]->len == 0 ||
            row->width < measure(scene, sans(12), mark_name(kind)) + 22)
            continue;
        cut_left(row, 8);
        draw_begin(scene->list, (Group){.key = key_of("legend", kind), .rect = *row});
        draw_mark(scene, rect_center(cut_left(row, 14)), kind);
        take_left(scene, row, sans(12), scene->theme->muted, mark_name(kind));
        draw_end(scene->list);
    }
}

void timeline_panel(Scene *scene, Rect area) {
    const View *view = scene->view;
    Panel panel = panel_begin(scene, area, "timeline", _("Timeline"),
                              _("A step is one instruction, one call into the library, one stage of loading "
                                "a class, or one move of the collector."));
    take_step_and_speed(scene, &panel.header);
    if (view->transport.breakpoints->len) take_breakpoints(scene, &panel.header);
    if (panel.header.width > 420 && view->transport.speed > 0) {
        take_small_button(scene, &panel.header, ACTION_JUMP, BUTTON_PLAIN);
        take_small_button(scene, &panel.header, ACTION_PLAY_BACK,
                          view->transport.is_playing_back ? BUTTON_CHOSEN
                          : is_at_start(scene)            ? BUTTON_DISABLED
                                                          : BUTTON_PLAIN);
    }
    take_legend(scene, &panel.header);
    draw_track(scene, panel.inside);
    draw_end(scene->list);
}

/* ---- Overlays ---- */

/* The form in which a point is typed, and the bar that shows how far the way to a step has come. */

#define FORM_WIDTH 460.0F
#define EXAMPLE_HEIGHT 22.0F
#define PADDING 18.0F

/* The examples are about the code on show. */
static void draw_examples(Scene *scene, Rect area) {
    const ModelMethod *method = scene->code ? scene->frame->method : NULL;
    const char *file = method ? method->owner->file->source_file : NULL;
    const char *line = file ? format(scene, "%s:%d", text_printable(file, strlen(file), &scene->list->arena),
                                     MAX(model_frame_line(scene->frame), 1))
                            : "Main.java:8";
    const char *name = method ? format(scene, "%s.%s", method->owner->short_name, method->name) : "Main.run";
    const char *examples[][2] = {{"120, end", _("a step, or the end")},
                                 {line, _("a line")},
                                 {name, _("a method; add @9 for its pc 9")},
                                 {"gc:0, gc:0:end", _("a collection")},
                                 {"exception, uncaught", _("where one is thrown")},
                                 {format(scene, "%s#3", line), _("the third time there")}};
    for (size_t i = 0; i < G_N_ELEMENTS(examples); i++) {
        Rect row = row_at(area, EXAMPLE_HEIGHT, i);
        put_text(scene, cut_left(&row, row.width * 0.5F), ALIGN_LEFT, mono(13), scene->theme->text,
                 examples[i][0]);
        put_text(scene, row, ALIGN_LEFT, sans(13), scene->theme->muted, examples[i][1]);
    }
}

void jump_overlay(Scene *scene, Rect window) {
    const char *problem = scene->view->transport.jump.problem;
    float width = MIN(FORM_WIDTH, window.width - 24), notes = 6 * EXAMPLE_HEIGHT;
    Rect rect = rect_around(rect_center(window), width, 2 * PADDING + 34 + 38 + 12 + notes);
    begin_dialog(scene, "jump", rect, window);
    scene_on_click(scene, rect, (Action){.kind = ACTION_NONE});
    Rect rest = rect_inset(rect, PADDING, PADDING), title = cut_top(&rest, 34), row = cut_top(&rest, 38);
    cut_bottom(&title, 8);
    put_text(scene, title, ALIGN_LEFT, bold(18), scene->theme->text, _("Go to a point"));
    button(scene, cut_right(&row, 64), _("Go"), BUTTON_PRIMARY, (Action){.kind = ACTION_GO_TO_POINT});
    cut_right(&row, 8);
    text_field(scene, row, scene->view->transport.jump.text, NULL, true);
    cut_top(&rest, 12);
    if (problem)
        put_paragraph(scene, rest, ALIGN_LEFT, sans(14), scene->theme->error.ink, problem);
    else
        draw_examples(scene, rest);
    draw_end(scene->list);
}

void seek_overlay(Scene *scene, Rect window) {
    enum { THOUSANDTHS = 1000 };
    const Theme *theme = scene->theme;
    Rect rect = rect_around(rect_center(window), MIN(FORM_WIDTH, window.width - 24), 92);
    begin_sheet(scene, "seek", rect);
    Rect rest = rect_inset(rect, PADDING, 16), row = cut_top(&rest, 30);
    button(scene, cut_right(&row, 72), _("Cancel"), BUTTON_PLAIN, (Action){.kind = ACTION_PLAY});
    put_text(scene, row, ALIGN_LEFT, medium(15), theme->text, _("Going through the run to find that step…"));
    Usage done = {(uint64_t)(scene->subject->seek_progress * THOUSANDTHS), THOUSANDTHS};
    draw_usage_bar(scene, rect_inset(cut_bottom(&rest, 16), 0, 4), done, theme->accent.ink,
                   theme->accent.wash);
    draw_end(scene->list);
}
