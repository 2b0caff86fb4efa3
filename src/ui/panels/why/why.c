/* Where the panels go, and the parts that they share. */
#include "ui/panels/why/why.h"

#include "model/debugger/origin.h"
#include "ui/panels/panels.h"
#include "ui/widgets/value_cell.h"

enum { SUMMARY_LENGTH = 16 };

void why_panel(Scene *scene, Rect area) {
    scene_on_click(scene, area, ask_action(ASK_NOTHING, 0));
    (scene->view->selected ? life_panel : census_panel)(scene, area);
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
    take_left(scene, &row, mono_bold(12.5F), tone.ink, format_id(scene, object->id));
    take_left(scene, &row, fitting(scene, mono(12.5F), 10.5F, type, row.width), theme->text, type);
    const char *summary = format_summary(scene, object, SUMMARY_LENGTH);
    if (summary) put_note(scene, row, mono(11.5F), theme->muted, summary);
    object_tooltip(scene, rect, object);
    scene_on_click(scene, rect, ask_action(ASK_OBJECT, object->id));
}

/* ---- The origin of a value ---- */

/* A note that says why the picture has gone back to this step, with a way to return. */

#define HEIGHT 38.0F
#define PADDING 14.0F

static const char *describe(Scene *scene, const Trail *trail) {
    const char *value = keep(scene, spell_value(trail->value));
    switch (trail->kind) {
    case ORIGIN_UNKNOWN:
        return format(scene, _("Looking for the origin of %s, back to step %s…"), value,
                      format_count(scene, trail->searched_to));
    case ORIGIN_STEP: return format(scene, _("%s comes from this step."), value);
    case ORIGIN_LIBRARY: return format(scene, _("%s comes from the JDK's code in this call."), value);
    case ORIGIN_ZERO: return format(scene, _("%s has been there since this allocation."), value);
    case ORIGIN_START: return format(scene, _("%s was there before the first step."), value);
    default: return format(scene, _("%s was passed in when the thread started."), value);
    }
}

/* A search that is over at once should not flash a note. */
static bool is_worth_showing(const Scene *scene, const Trail *trail) {
    enum { NOTICEABLE_STEPS = 200000 };
    if (trail->kind != ORIGIN_UNKNOWN) return trail->step == scene->model->step;
    return trail->is_sent && trail->asked_at - trail->searched_to > NOTICEABLE_STEPS;
}

void trail_overlay(Scene *scene, Rect area) {
    const Trail *trail = scene->view->questions.trail;
    if (!trail || !is_worth_showing(scene, trail)) return;
    const char *text = describe(scene, trail);
    const char *way_back = trail->start > scene->model->step
                               ? format(scene, _("Return to step %s"), format_count(scene, trail->start))
                               : NULL;
    float button_width = way_back ? measure(scene, medium(12.5F), way_back) + 20 : 0;
    float width = MIN(measure(scene, medium(14), text) + 2 * PADDING + 8 + button_width, area.width);
    Rect rect = {rect_center(area).x - width / 2, rect_bottom(area) - HEIGHT - 6, width, HEIGHT};
    begin_sheet(scene, "trail", rect);
    scene_on_click(scene, rect, ask_action(ASK_NOTHING, 0));
    cut_left(&rect, PADDING);
    cut_right(&rect, 7);
    if (way_back)
        button(scene, rect_inset(cut_right(&rect, button_width), 0, 7), way_back, BUTTON_CHOSEN,
               (Action){.kind = ACTION_GO_TO_STEP, .subject = trail->start});
    put_text(scene, rect, ALIGN_LEFT, medium(14), scene->theme->text, text);
    draw_end(scene->list);
}
