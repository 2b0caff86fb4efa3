#include "ui/widgets/breakpoints.h"

#define CHIP_HEIGHT 20.0F

static Tone tone_of(const Scene *scene, const Breakpoint *breakpoint) {
    return breakpoint && breakpoint->filter ? scene->theme->touch : scene->theme->error;
}

/* `index` is that of the breakpoint there, or -1. */
static Color offer(Scene *scene, Rect rect, Action action, int index, bool can_be_met) {
    const Theme *theme = scene->theme;
    const Breakpoint *breakpoint =
        index < 0 ? NULL : breakpoint_at(scene->view->transport.breakpoints, (size_t)index);
    Tone tone = tone_of(scene, breakpoint);
    Rect badge = {rect.x - 1, rect_center(rect).y - 8, rect.width + 5, 16}, target = rect_inset(rect, -4, 0);
    scene_on_click(scene, target, action);
    action.kind = action.kind == ACTION_BREAK_LINE ? ACTION_EDIT_LINE : ACTION_EDIT_INSTRUCTION;
    scene_on_second_click(scene, target, action);
    scene_help(
        scene, target,
        breakpoint && breakpoint->filter ? keep(scene, breakpoint_spell(breakpoint)) : _("Breakpoint"),
        !breakpoint
            ? _("Click to stop here, going forwards (C) or backwards (Shift+C). Right-click for a condition.")
        : can_be_met ? _("Click to remove it. Right-click for a condition or a hit count.")
                     : _("No code that is loaded so far starts on this line. Click to remove it."));
    if (breakpoint && breakpoint->filter)
        put_text(scene, (Rect){rect_right(badge), rect.y, 8, rect.height}, ALIGN_CENTER, bold(11), tone.ink,
                 "?");
    if (breakpoint && can_be_met) {
        draw_box(scene->list, badge, filled(tone.ink, 5));
        return theme->on_accent;
    }
    if (!breakpoint && !scene_is_pointed_at(scene, target)) return theme->comment;
    draw_box(scene->list, badge, breakpoint ? dashed(theme->panel, tone.ink, 5) : filled(tone.wash, 5));
    return tone.ink;
}

Color offer_line_breakpoint(Scene *scene, Rect rect, uint64_t file, const char *path, uint32_t line) {
    const Breakpoints *breakpoints = scene->view->transport.breakpoints;
    int index = breakpoints_find_line(breakpoints, path, line);
    return offer(scene, rect, (Action){ACTION_BREAK_LINE, file, line}, index,
                 index >= 0 && breakpoint_has_code(breakpoint_at(breakpoints, (size_t)index), scene->model));
}

Color offer_instruction_breakpoint(Scene *scene, Rect rect, const ModelMethod *method, uint32_t pc) {
    return offer(scene, rect, (Action){ACTION_BREAK_INSTRUCTION, method->id, pc},
                 breakpoints_find_instruction(scene->view->transport.breakpoints, method, pc), true);
}

/* ---- Watches ---- */

void offer_watch(Scene *scene, Rect rect, Location place) {
    if (!place_can_be_watched(place)) return;
    uint32_t holder = place.kind == LOCATION_STATIC ? place.class_id : place.object;
    scene_on_second_click(scene, rect,
                          (Action){ACTION_WATCH, (uint64_t)place.kind << 32 | holder, place.index});
    if (breakpoints_have_watch(scene->view->transport.breakpoints, place))
        draw_box(scene->list, rect, outlined((Tone){.ink = scene->theme->error.ink}, 4));
}

Location location_of_watch(Action action) {
    Location place = {.kind = (LocationKind)(action.subject >> 32), .index = (uint32_t)action.index};
    *(place.kind == LOCATION_STATIC ? &place.class_id : &place.object) = (uint32_t)action.subject;
    return place;
}

/* ---- The list ---- */

static Rect take_chip(Rect *row, float width) {
    cut_left(row, 5);
    return rect_inset(cut_left(row, width), 0, (row->height - CHIP_HEIGHT) / 2);
}

static void draw_chip(Scene *scene, Rect chip, size_t index, const char *label) {
    const Breakpoint *breakpoint = breakpoint_at(scene->view->transport.breakpoints, index);
    bool is_watch = breakpoint->kind == BREAK_AT_WRITE;
    Tone tone = tone_of(scene, breakpoint);
    draw_begin(scene->list,
               (Group){.key = key_of("breakpoint", g_str_hash(breakpoint->label)), .rect = chip});
    draw_box(scene->list, chip, filled(tone.wash, CHIP_HEIGHT / 2));
    scene_on_click(scene, chip, (Action){.kind = ACTION_DROP_BREAKPOINT, .subject = index});
    if (!is_watch)
        scene_on_second_click(scene, chip, (Action){.kind = ACTION_EDIT_BREAKPOINT, .subject = index});
    scene_help(scene, chip, is_watch ? _("Watchpoint") : _("Breakpoint"),
               is_watch ? _("Click to remove it.")
                        : _("Click to remove it. Right-click for a condition or a hit count."));
    Rect rest = rect_inset(chip, 8, 0);
    put_text(scene, cut_right(&rest, 12), ALIGN_RIGHT, sans(13), tone.ink, "×");
    put_text(scene, rest, ALIGN_LEFT, mono(12), tone.ink, label);
    draw_end(scene->list);
}

void take_breakpoints(Scene *scene, Rect *row) {
    const Breakpoints *breakpoints = scene->view->transport.breakpoints;
    if (row->width < 90) return;
    button(scene, take_chip(row, 26), "←", is_at_start(scene) ? BUTTON_DISABLED : BUTTON_PLAIN,
           (Action){.kind = ACTION_CONTINUE_BACK});
    button(scene, take_chip(row, 26), "→",
           scene->model->phase == MODEL_ENDED ? BUTTON_DISABLED : BUTTON_PLAIN,
           (Action){.kind = ACTION_CONTINUE});
    for (size_t i = 0; i < breakpoints->len; i++) {
        const char *label = keep(scene, breakpoint_spell(breakpoint_at(breakpoints, i)));
        /* A condition is cut before its breakpoint is left out. */
        float least = measure(scene, mono(12), breakpoint_at(breakpoints, i)->label) + 30;
        float width = clamp(row->width / (float)(breakpoints->len - i) - 35, least,
                            measure(scene, mono(12), label) + 30);
        if (width + 35 > row->width) {
            cut_left(row, 5);
            take_left(scene, row, medium(12), scene->theme->error.ink,
                      format(scene, "+%zu", breakpoints->len - i));
            return;
        }
        draw_chip(scene, take_chip(row, width), i, label);
    }
}
