/* The selected object: what it is, why it is alive, and what has happened to it. */
#include "model/library.h"
#include "ui/panels/landmarks.h"
#include "ui/panels/value_cell.h"
#include "ui/panels/why/sheet.h"
#include "ui/panels/why/why.h"

#define CARD_HEIGHT 54.0F
#define HEADING_HEIGHT 32.0F

enum { SUMMARY_LENGTH = 40 };

void sheet_heading(Sheet *sheet, const char *title, const char *note, const char *help) {
    Scene *scene = sheet->scene;
    Rect row;
    if (!sheet_take(sheet, HEADING_HEIGHT, &row)) return;
    row = rect_inset(row, 2, 0);
    cut_top(&row, 8);
    scene_help(scene, take_left(scene, &row, bold(13), scene->theme->muted, title), title, help);
    put_note(scene, row, sans(12.5F), scene->theme->muted, note);
}

void sheet_paragraph(Sheet *sheet, Color color, const char *text) {
    Rect area;
    float height = paragraph_height(sheet->scene, sans(13), text, sheet->content.width - 4);
    if (sheet_take(sheet, height + 4, &area))
        put_paragraph(sheet->scene, rect_inset(area, 2, 0), ALIGN_LEFT, sans(13), color, text);
}

/* NULL until its first chapter has been found. */
static const Story *story_of(const Scene *scene) {
    const Story *story = scene->view->questions.story;
    return story && story->object == scene->view->selected && story->chapters->len ? story : NULL;
}

static bool is_unborn(const Scene *scene) {
    return scene->view->selected >= scene->model->heap.next_object &&
           !object_id_is_runtime(scene->view->selected);
}

static const char *describe_state(Scene *scene, const ModelObject *object) {
    bool is_summarised = scene->model->heap.is_summarised;
    if (!object)
        return is_unborn(scene) ? _("not allocated yet")
               : is_summarised  ? _("summarised, or freed")
                                : _("freed");
    if (scene->view->is_marking ||
        (is_summarised && model_traced_reach(scene->model, object) != REACH_STRONG))
        return "";
    Reach reach = model_reach(scene->model, object);
    return reach == REACH_STRONG ? _("alive") : reach == REACH_WEAK ? _("weakly held") : _("garbage");
}

static void draw_card(Scene *scene, Rect rect, const ModelObject *object) {
    const Theme *theme = scene->theme;
    const Story *story = story_of(scene);
    Tone tone = object ? object_tone(scene, object) : theme->garbage;
    bool is_alive = object && scene_reach(scene, object) == REACH_STRONG;
    draw_box(scene->list, rect, is_alive ? filled(tone.wash, 8) : dashed(tone.wash, tone.ink, 8));
    Rect lower = rect_inset(rect, 12, 5), upper = cut_top(&lower, 25);
    const char *type = object ? keep(scene, spell_object_type(object)) : story ? story->type : "";
    take_left(scene, &upper, mono_bold(17), tone.ink, keep(scene, spell_object_id(scene->view->selected)));
    if (object || story)
        take_right(scene, &upper, sans(13), theme->muted,
                   keep(scene, spell_size(object ? object->size : story->size)));
    put_text(scene, upper, ALIGN_LEFT, fitting(scene, mono_bold(17), 12, type, upper.width), theme->text,
             type);

    take_left(scene, &lower, bold(13), tone.ink, describe_state(scene, object));
    if (!object) return;
    take_left(scene, &lower, sans(13), theme->muted,
              object->space == SPACE_RUNTIME
                  ? _("in the runtime region")
                  : format(scene, _("in %s, age %u"), spell_space(object->space), object->age));
    const char *summary = keep(scene, library_summary(scene->model, object, SUMMARY_LENGTH));
    if (summary) put_note(scene, lower, mono(12.5F), theme->text, summary);
}

static void lay_out(Sheet *sheet) {
    Scene *scene = sheet->scene;
    const Hold *hold = scene->view->is_finding_path ? NULL : model_hold(scene->model, scene->view->selected);
    const Story *story = story_of(scene);
    if (hold) add_path(sheet, hold);
    if (scene->view->is_finding_path)
        sheet_paragraph(sheet, scene->theme->muted, _("Looking for a path from a root…"));
    sheet_heading(
        sheet, _("Life story"), story && !scene->view->slide ? _("click to go there") : "",
        _("All that happens to the object, as far as the program has run. What lies ahead is pale."));
    const Story *begun = scene->view->questions.story;
    if (story) add_story(sheet, story);
    if (begun && begun->object == scene->view->selected && begun->has_gaps)
        sheet_paragraph(sheet, scene->theme->muted,
                        _("While the heap is summarised, not all that happens to it can be followed."));
    else if (story)
        return;
    else if (object_id_is_runtime(scene->view->selected))
        sheet_paragraph(sheet, scene->theme->muted,
                        _("The JDK made it for its own use, which takes no steps."));
    else
        sheet_paragraph(sheet, scene->theme->muted,
                        is_unborn(scene) ? _("It begins when the object is allocated.") : _("Looking back…"));
}

static void draw_title(Scene *scene, Rect row) {
    take_close_button(scene, &row);
    if (!scene_has_buttons(scene)) return;
    const Questions *questions = &scene->view->questions;
    const char *label = questions->shows_census ? _("‹ Live objects") : _("Live objects");
    Rect rect = cut_right(&row, measure(scene, medium(12.5F), label) + 18);
    button(scene, rect_inset(rect, 0, (rect.height - 22) / 2), label, BUTTON_PLAIN,
           ask_action(ASK_CENSUS, questions->census_kind));
}

void life_panel(Scene *scene, Rect area) {
    Rect title_rest;
    Rect rest =
        panel_begin(scene, area, _("Object"),
                    _("The selected object: why it is alive, and what happens to it from its allocation to "
                      "the collection that frees it."),
                    &title_rest);
    name_panel(scene, "life");
    draw_title(scene, title_rest);
    if (scene->view->selected) {
        draw_card(scene, cut_top(&rest, CARD_HEIGHT), model_object(scene->model, scene->view->selected));
        Sheet measured = {scene, rest, .draws = false};
        lay_out(&measured);
        Rect content = scroll_begin(
            scene, rest, (Scrolling){.pane = PANE_WHY, .height = measured.used, .focus = measured.focus});
        lay_out(&(Sheet){scene, content, .draws = true});
        scroll_end(scene);
    } else {
        put_hint(scene, rest, _("Click an object to see why it is alive."));
    }
    draw_end(scene->list);
}
