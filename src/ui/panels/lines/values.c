/* The parts of the line that has just run, each with its value, in the order in which they were worked out.
 */
#include "classfile/modified_utf8.h"
#include "ui/panels/lines/lines.h"

#define ROW_HEIGHT 30.0F
#define CHIP_GAP 6.0F
#define CHIP_PADDING 9.0F
#define CHIP_FONT mono(14)

int scene_line_just_run(const Scene *scene, const char *source_file) {
    const Line *line = scene_line(scene);
    g_autofree char *file = line && source_file ? modified_utf8_to_utf8(source_file) : NULL;
    return file && g_strcmp0(file, line->file) == 0 ? MAX(line->number, 0) : 0;
}

void take_toggle(Scene *scene, Rect *row, ActionKind action, bool is_on) {
    const char *label = _(action_info(action)->label);
    if (!scene_has_buttons(scene)) return;
    Rect room = cut_right(row, roundf(measure(scene, medium(12.5F), label)) + 18);
    button(scene, rect_around(rect_center(room), room.width, 22), label, is_on ? BUTTON_CHOSEN : BUTTON_PLAIN,
           (Action){.kind = action});
    cut_right(row, 8);
}

static float half_width(const Scene *scene, const char *text) {
    return ceilf(measure(scene, CHIP_FONT, text)) + 2 * CHIP_PADDING;
}

/* Where each chip lies, from the corner of the panel's inside. */
static GArray *lay_out(const Scene *scene, const GArray *values, float width) {
    GArray *chips = g_array_new(false, false, sizeof(Rect));
    Rect chip = {0, 0, 0, ROW_HEIGHT};
    for (uint32_t i = 0; i < values->len; i++) {
        const LineValue *value = &g_array_index(values, LineValue, i);
        chip.width = MIN(half_width(scene, value->expression) + half_width(scene, value->value), width);
        if (rect_right(chip) > width) chip = (Rect){0, rect_bottom(chip), chip.width, ROW_HEIGHT};
        g_array_append_val(chips, chip);
        chip.x += chip.width + CHIP_GAP;
    }
    return chips;
}

static void draw_chip(Scene *scene, Rect rect, const LineValue *value) {
    const Theme *theme = scene->theme;
    draw_begin(scene->list, (Group){.key = key_with(key_of(value->expression, scene->model->step),
                                                    g_str_hash(value->value)),
                                    .rect = rect});
    draw_box(scene->list, rect, bordered(theme->inset, theme->border, 6));
    Rect right =
        cut_right(&rect, MIN(half_width(scene, value->value),
                             MAX(rect.width / 2, rect.width - half_width(scene, value->expression))));
    draw_box(scene->list, rect_inset(right, 2, 2), filled(theme->touch.wash, 5));
    put_text(scene, rect_inset(rect, 4, 0), ALIGN_CENTER, CHIP_FONT, theme->text, value->expression);
    put_text(scene, rect_inset(right, 4, 0), ALIGN_CENTER, CHIP_FONT, theme->touch.ink, value->value);
    draw_end(scene->list);
}

static void draw_chips(Scene *scene, Rect area, const GArray *values) {
    g_autoptr(GArray) chips = lay_out(scene, values, area.width);
    float height = rect_bottom(g_array_index(chips, Rect, chips->len - 1));
    Rect content =
        scroll_begin(scene, area, (Scrolling){.pane = PANE_VALUES, .height = height, .row = ROW_HEIGHT});
    for (uint32_t i = 0; i < chips->len; i++) {
        Rect chip = rect_inset(g_array_index(chips, Rect, i), 0, 2);
        chip.x += content.x;
        chip.y += content.y;
        if (scene_shows(scene, chip)) draw_chip(scene, chip, &g_array_index(values, LineValue, i));
    }
    scroll_end(scene);
}

void values_panel(Scene *scene, Rect area) {
    const Line *line = scene_line(scene);
    Rect inside = panel_begin_noted(
        scene, area, "values", _("Values"),
        _("Each part of the line that has just run, with the value that it had when it was worked out."),
        _("in the order of evaluation"));
    if (line && line->values->len)
        draw_chips(scene, inside, line->values);
    else if (line)
        put_hint(scene, inside, _("This line has worked nothing out."));
    draw_end(scene->list);
}
