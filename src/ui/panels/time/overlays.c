/* The form in which a point is typed, and the bar that shows how far the way to a step has come. */
#include "ui/panels/panels.h"
#include "ui/panels/time/time.h"

#define FORM_WIDTH 460.0F
#define EXAMPLE_HEIGHT 22.0F
#define PADDING 18.0F

static void draw_entry(Scene *scene, Rect box) {
    const Theme *theme = scene->theme;
    const View *view = scene->view;
    Font font = mono(16);
    draw_box(scene->list, box, outlined((Tone){theme->accent.ink, theme->inset}, 7));
    Rect inside = rect_inset(box, 11, 0);
    const char *typed = format(scene, "%s%s", view->jump.text->str, view->composed->str);
    const char *text = text_printable(typed, strlen(typed), &scene->list->arena);
    while (*text && measure(scene, font, text) > inside.width - 4) text = g_utf8_next_char(text);
    float end = inside.x + put_text(scene, inside, ALIGN_LEFT, font, theme->text, text).width;
    scene->picture->caret = (Rect){end + 1, box.y + 8, 2, box.height - 16};
    draw_box(scene->list, scene->picture->caret, filled(theme->accent.ink, 0));
}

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
                                 {format(scene, "%s#3", line), _("the third time there")}};
    for (size_t i = 0; i < G_N_ELEMENTS(examples); i++) {
        Rect row = row_at(area, EXAMPLE_HEIGHT, i);
        put_text(scene, cut_left(&row, row.width * 0.5F), ALIGN_LEFT, mono(13), scene->theme->text,
                 examples[i][0]);
        put_text(scene, row, ALIGN_LEFT, sans(13), scene->theme->muted, examples[i][1]);
    }
}

void jump_overlay(Scene *scene, Rect window) {
    const char *problem = scene->view->jump.problem;
    float width = MIN(FORM_WIDTH, window.width - 24), notes = 5 * EXAMPLE_HEIGHT;
    Rect rect = rect_around(rect_center(window), width, 2 * PADDING + 34 + 38 + 12 + notes);
    begin_dialog(scene, "jump", rect, window);
    scene_on_click(scene, rect, (Action){.kind = ACTION_NONE});
    Rect rest = rect_inset(rect, PADDING, PADDING), title = cut_top(&rest, 34), row = cut_top(&rest, 38);
    cut_bottom(&title, 8);
    put_text(scene, title, ALIGN_LEFT, bold(18), scene->theme->text, _("Go to a point"));
    button(scene, cut_right(&row, 64), _("Go"), BUTTON_PRIMARY, (Action){.kind = ACTION_GO_TO_POINT});
    cut_right(&row, 8);
    draw_entry(scene, row);
    cut_top(&rest, 12);
    if (problem)
        put_paragraph(scene, rest, ALIGN_LEFT, sans(14), scene->theme->error.ink, problem);
    else
        draw_examples(scene, rest);
    draw_end(scene->list);
}

void trip_overlay(Scene *scene, Rect window) {
    enum { THOUSANDTHS = 1000 };
    const Theme *theme = scene->theme;
    Rect rect = rect_around(rect_center(window), MIN(FORM_WIDTH, window.width - 24), 92);
    scene->list->layer = LAYER_OVERLAY;
    begin_sheet(scene, "trip", rect);
    Rect rest = rect_inset(rect, PADDING, 16), row = cut_top(&rest, 30);
    button(scene, cut_right(&row, 72), _("Cancel"), BUTTON_PLAIN, (Action){.kind = ACTION_PLAY});
    put_text(scene, row, ALIGN_LEFT, medium(15), theme->text, _("Going through the run to find that step…"));
    Usage done = {(uint64_t)(scene->subject->trip_progress * THOUSANDTHS), THOUSANDTHS};
    draw_usage_bar(scene, rect_inset(cut_bottom(&rest, 16), 0, 4), done, theme->accent.ink,
                   theme->accent.wash);
    draw_end(scene->list);
}
