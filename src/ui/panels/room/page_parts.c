#include "ui/panels/room/page_parts.h"

#define HINT_GAP 26.0F
#define CAP_PADDING 9.0F

Scene page_begin(const View *view, const Theme *theme, const Ruler *ruler, Rect bounds) {
    Picture *picture = g_new0(Picture, 1);
    picture->list = draw_list_new(bounds);
    picture->zones = g_array_new(false, false, sizeof(Zone));
    picture->second_zones = g_array_new(false, false, sizeof(Zone));
    return (Scene){.view = view, .theme = theme, .ruler = ruler, .picture = picture, .list = picture->list};
}

Picture *page_end(Scene *scene) {
    if (scene->view->shows_help) help_overlay(scene, draw_list_group(scene->list, 0)->rect);
    return scene->picture;
}

static void take_tool(Scene *scene, Rect *row, ActionKind kind) {
    const char *label =
        kind == ACTION_THEME && scene->view->is_dark ? _("Light") : _(action_info(kind)->label);
    button(scene, cut_right(row, roundf(measure(scene, medium(14), label)) + 18), label, BUTTON_QUIET,
           (Action){.kind = kind});
    cut_right(row, 4);
}

void take_page_header(Scene *scene, Rect *rest, const char *title) {
    static const ActionKind tools[] = {ACTION_FULL_SCREEN, ACTION_ZOOM_IN, ACTION_ZOOM_OUT, ACTION_THEME,
                                       ACTION_LANGUAGE};
    const Theme *theme = scene->theme;
    draw_box(scene->list, *rest, filled(theme->background, 0));
    Rect area = cut_top(rest, rest->height < 640 ? 42 : 52);
    draw_box(scene->list, area, filled(theme->panel, 0));
    draw_box(scene->list, cut_bottom(&area, 1), filled(theme->border, 0));
    Rect row = rect_inset(area, 10, (area.height - 31) / 2);
    for (size_t i = 0; i < G_N_ELEMENTS(tools); i++) take_tool(scene, &row, tools[i]);
    cut_left(&row, 6);
    take_left(scene, &row, bold(17), theme->accent.ink, "jvmscope");
    cut_left(&row, 6);
    take_left(scene, &row, medium(14.5F), theme->text, title);
}

Rect take_page_sidebar(Scene *scene, Rect *rest) {
    Rect area = cut_left(rest, roundf(clamp(rest->width * 0.21F, 190, 280)));
    draw_box(scene->list, area, filled(scene->theme->panel, 0));
    draw_box(scene->list, cut_right(&area, 1), filled(scene->theme->border, 0));
    return rect_inset(area, 14, 14);
}

static float cap_width(const Scene *scene, KeyHint hint) {
    return roundf(MAX(measure(scene, medium(13), hint.keys), 10) + 2 * CAP_PADDING);
}

float key_hints_width(const Scene *scene, const KeyHint *hints, size_t count) {
    float width = -HINT_GAP;
    for (size_t i = 0; i < count; i++)
        width += cap_width(scene, hints[i]) + 8 + measure(scene, sans(14), hints[i].meaning) + HINT_GAP;
    return width;
}

void draw_key_hints(Scene *scene, Rect row, const KeyHint *hints, size_t count) {
    const Theme *theme = scene->theme;
    while (count > 1 && key_hints_width(scene, hints, count) > row.width) count--;
    row = rect_around(rect_center(row), key_hints_width(scene, hints, count) + 1, 26);
    for (size_t i = 0; i < count; i++) {
        Rect cap = cut_left(&row, cap_width(scene, hints[i]));
        draw_box(scene->list, cap, bordered(theme->inset, theme->border, 6));
        put_text(scene, cap, ALIGN_CENTER, medium(13), theme->text, hints[i].keys);
        cut_left(&row, 8);
        cut_left(&row,
                 put_text(scene, row, ALIGN_LEFT, sans(14), theme->muted, hints[i].meaning).width + HINT_GAP);
    }
}

void take_page_footer(Scene *scene, Rect *rest, const KeyHint *hints, size_t count) {
    Rect area = cut_bottom(rest, 46);
    draw_box(scene->list, area, filled(scene->theme->panel, 0));
    draw_box(scene->list, cut_top(&area, 1), filled(scene->theme->border, 0));
    draw_key_hints(scene, rect_inset(area, 12, 0), hints, count);
}

void take_sidebar_heading(Scene *scene, Rect *rest, const char *text) {
    cut_top(rest, 12);
    put_text(scene, rect_inset(cut_top(rest, 26), 10, 0), ALIGN_LEFT, bold(13), scene->theme->muted, text);
}

Rect draw_choice_row(Scene *scene, Rect row, bool is_chosen, Action action) {
    const Theme *theme = scene->theme;
    if (is_chosen || scene_is_pointed_at(scene, row))
        draw_box(scene->list, row, filled(is_chosen ? theme->accent.wash : theme->inset, 7));
    scene_on_click(scene, row, action);
    return rect_inset(row, 10, 0);
}
