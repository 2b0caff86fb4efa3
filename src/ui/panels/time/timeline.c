/* The panel around the track: the step, the speed, the breakpoints, and what the marks mean. */
#include "ui/panels/landmarks.h"
#include "ui/panels/panels.h"
#include "ui/panels/time/time.h"

static void take_speed(Scene *scene, Rect *row) {
    double speed = scene->view->speed;
    Rect room = rect_inset(cut_right(row, 138), 0, (row->height - 20) / 2);
    cut_right(row, 12);
    button(scene, cut_left(&room, 22), "−", BUTTON_PLAIN, (Action){.kind = ACTION_SLOWER});
    button(scene, cut_right(&room, 22), "+", BUTTON_PLAIN, (Action){.kind = ACTION_FASTER});
    put_text(scene, room, ALIGN_CENTER, sans(12.5F), scene->theme->muted,
             format(scene, speed == 1 ? _("%g step/s") : _("%g steps/s"), speed));
}

static const char *step_label(Scene *scene, float room) {
    const Horizon *horizon = scene->subject->horizon;
    const char *step = format_count(scene, scene->model->step);
    if (scene->model->phase == PHASE_ENDED) return format(scene, _("ended after %s steps"), step);
    const char *whole = format(scene, _("step %s of %s"), step, format_count(scene, horizon->last_step));
    return horizon->has_ended && measure(scene, medium(13), whole) <= room
               ? whole
               : format(scene, _("step %s"), step);
}

void take_step_and_speed(Scene *scene, Rect *row) {
    if (row->width > 270 && scene->view->speed > 0) take_speed(scene, row);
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
    Rect row;
    Rect inside = panel_begin(scene, area, _("Timeline"),
                              _("A step is one instruction, one call into the library, one stage of loading "
                                "a class, or one move of the collector."),
                              &row);
    name_panel(scene, "timeline");
    take_step_and_speed(scene, &row);
    if (view->breakpoints->len) take_breakpoints(scene, &row);
    if (row.width > 420 && view->speed > 0) {
        take_small_button(scene, &row, ACTION_JUMP, BUTTON_PLAIN);
        take_small_button(scene, &row, ACTION_PLAY_BACK,
                          view->is_playing_back ? BUTTON_CHOSEN
                          : is_at_start(scene)  ? BUTTON_DISABLED
                                                : BUTTON_PLAIN);
    }
    take_legend(scene, &row);
    draw_track(scene, inside);
    draw_end(scene->list);
}
