/* Where the panels go, and the parts that they share. */
#include "ui/panels/why/why.h"

#include "model/library.h"
#include "ui/panels/panels.h"
#include "ui/panels/value_cell.h"

#define COLUMN_WIDTH 340.0F
#define LEAST_WINDOW_FOR_COLUMN 1400.0F
#define SOURCE_HEIGHT 112.0F
#define LEAST_PANEL_HEIGHT 380.0F

enum { SUMMARY_LENGTH = 16 };

void why_panel(Scene *scene, Rect area) {
    scene_on_click(scene, area, ask_action(ASK_NOTHING, 0));
    (scene->view->selected ? life_panel : census_panel)(scene, area);
}

static bool has_room_for_column(const Scene *scene) {
    return draw_list_group(scene->list, 0)->rect.width >= LEAST_WINDOW_FOR_COLUMN;
}

void why_take_column(Scene *scene, Rect *rest) {
    if (why_is_open(scene) && has_room_for_column(scene)) why_panel(scene, share_right(rest, COLUMN_WIDTH));
}

bool why_share_column(Scene *scene, Rect column) {
    if (!why_is_open(scene) || has_room_for_column(scene)) return false;
    if (scene->code && column.height >= SOURCE_HEIGHT + LEAST_PANEL_HEIGHT)
        source_panel(scene,
                     share_top(&column, MAX(SOURCE_HEIGHT, column.height - 1.3F * LEAST_PANEL_HEIGHT)));
    why_panel(scene, column);
    return true;
}

void take_close_button(Scene *scene, Rect *row) {
    if (!scene_has_buttons(scene)) return;
    Rect rect = rect_inset(cut_right(row, 24), 0, (row->height - 22) / 2);
    button(scene, rect, "×", BUTTON_PLAIN, ask_action(ASK_CLOSE, 0));
    scene_help(scene, rect, _("Close"), format(scene, _("Key: %s"), _(action_info(ACTION_CLOSE)->key_names)));
    cut_right(row, 6);
}

void draw_object_link(Scene *scene, Rect rect, const ModelObject *object) {
    const Theme *theme = scene->theme;
    Tone tone = object_tone(scene, object);
    bool is_selected = object->id == scene->view->selected;
    Style style = outlined(
        (Tone){tone.ink, is_selected || scene_is_pointed_at(scene, rect) ? tone.wash : theme->panel}, 6);
    style.stroke_width = is_selected ? 2 : 1.2F;
    draw_box(scene->list, rect, style);
    Rect row = rect_inset(rect, 7, 0);
    const char *type = keep(scene, spell_object_type(object));
    take_left(scene, &row, mono_bold(12.5F), tone.ink, keep(scene, spell_object_id(object->id)));
    take_left(scene, &row, fitting(scene, mono(12.5F), 10.5F, type, row.width), theme->text, type);
    const char *summary = keep(scene, library_summary(scene->model, object, SUMMARY_LENGTH));
    if (summary) put_note(scene, row, mono(11.5F), theme->muted, summary);
    object_tooltip(scene, rect, object);
    scene_on_click(scene, rect, ask_action(ASK_OBJECT, object->id));
}
