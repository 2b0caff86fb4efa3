#include "ui/widgets/breakpoints.h"

#define CHIP_HEIGHT 20.0F

static Color offer(Scene *scene, Rect rect, Action action, bool is_set, bool can_be_met) {
    const Theme *theme = scene->theme;
    Rect badge = {rect.x - 1, rect_center(rect).y - 8, rect.width + 5, 16}, target = rect_inset(rect, -4, 0);
    scene_on_click(scene, target, action);
    scene_help(scene, target, _("Breakpoint"),
               !is_set      ? _("Click to stop here, going forwards (C) or backwards (Shift+C).")
               : can_be_met ? _("Click to remove it.")
                            : _("No code that is loaded so far starts on this line. Click to remove it."));
    if (is_set && can_be_met) {
        draw_box(scene->list, badge, filled(theme->error.ink, 5));
        return theme->on_accent;
    }
    if (!is_set && !scene_is_pointed_at(scene, target)) return theme->comment;
    draw_box(scene->list, badge,
             is_set ? dashed(theme->panel, theme->error.ink, 5) : filled(theme->error.wash, 5));
    return theme->error.ink;
}

static bool has_code_on(const ClassFile *file, uint32_t line) {
    for (size_t i = 0; i < file->method_count; i++) {
        const Code *code = file->methods[i].code;
        for (size_t j = 0; code && j < code->line_count; j++)
            if (code->lines[j].line == line) return true;
    }
    return false;
}

static bool file_has_code_on(const ModelClass *class, uint32_t line) {
    const GPtrArray *classes = class->loader->classes;
    for (uint32_t i = 0; i < classes->len; i++) {
        const ClassFile *file = ((const ModelClass *)classes->pdata[i])->file;
        if (file && g_strcmp0(file->source_file, class->file->source_file) == 0 && has_code_on(file, line))
            return true;
    }
    return false;
}

Color offer_line_breakpoint(Scene *scene, Rect rect, uint32_t line) {
    const ModelClass *class = scene->frame->method->owner;
    bool is_set = breakpoints_find_line(scene->view->transport.breakpoints,
                                        keep(scene, source_path_of(class->name, class->file)), line) >= 0;
    return offer(scene, rect, (Action){ACTION_BREAK_LINE, class->id, line}, is_set,
                 is_set && file_has_code_on(class, line));
}

Color offer_instruction_breakpoint(Scene *scene, Rect rect, const ModelMethod *method, uint32_t pc) {
    return offer(scene, rect, (Action){ACTION_BREAK_INSTRUCTION, method->id, pc},
                 breakpoints_have_instruction(scene->view->transport.breakpoints, method, pc), true);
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

static void draw_chip(Scene *scene, Rect chip, const Breakpoint *breakpoint, size_t index) {
    const Tone tone = scene->theme->error;
    draw_begin(scene->list,
               (Group){.key = key_of("breakpoint", g_str_hash(breakpoint->label)), .rect = chip});
    draw_box(scene->list, chip, filled(tone.wash, CHIP_HEIGHT / 2));
    scene_on_click(scene, chip, (Action){.kind = ACTION_DROP_BREAKPOINT, .subject = index});
    scene_help(scene, chip, breakpoint->kind == BREAK_AT_WRITE ? _("Watchpoint") : _("Breakpoint"),
               _("Click to remove it."));
    Rect rest = rect_inset(chip, 8, 0);
    put_text(scene, cut_right(&rest, 12), ALIGN_RIGHT, sans(13), tone.ink, "×");
    put_text(scene, rest, ALIGN_LEFT, mono(12), tone.ink, breakpoint->label);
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
        float width = measure(scene, mono(12), breakpoint_at(breakpoints, i)->label) + 30;
        if (width + 35 > row->width) {
            cut_left(row, 5);
            take_left(scene, row, medium(12), scene->theme->error.ink,
                      format(scene, "+%zu", breakpoints->len - i));
            return;
        }
        draw_chip(scene, take_chip(row, width), breakpoint_at(breakpoints, i), i);
    }
}
