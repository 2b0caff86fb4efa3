#include "app/page/describe.h"

#include "app/page/field.h"
#include "app/page/outline.h"
#include "app/page/picture_text.h"
#include "model/explain/explanation.h"

/* A page takes long to lay out a flood of lines, so it gets few while they are still coming. */
enum { CONSOLE_BYTES = 32 * 1024, CONSOLE_BYTES_WHILE_RUNNING = 1024 };

/* ---- The picture ---- */

static bool has_scrolling_at(const Picture *picture, Position position) {
    for (Pane pane = 0; pane < PANE_COUNT; pane++)
        if (picture->panes[pane].limit > 0 && rect_contains(picture->panes[pane].rect, position)) return true;
    for (SpaceId space = 0; space < SPACE_COUNT; space++)
        if (rect_contains(picture->spaces[space].rect, position)) return true;
    return rect_contains(picture->viewport.area, position);
}

/* Nobody can read, or aim at, what is being played. */
static void add_pictures(cJSON *state, Front front) {
    const PlacedPicture pictures[] = {{.picture = front.picture}, front.sides[0], front.sides[1]};
    const char *const names[] = {NULL, _("First run"), _("Second run")};
    bool has_two_runs = front.sides[0].picture && front.sides[1].picture;
    bool is_running = front.view->transport.is_running;
    cJSON *buttons = cJSON_AddArrayToObject(state, "buttons"),
          *panels = is_running ? NULL : cJSON_AddArrayToObject(state, "picture");
    for (size_t i = 0; i < G_N_ELEMENTS(pictures); i++) {
        if (!pictures[i].picture) continue;
        picture_add_buttons(buttons, pictures[i], is_running);
        if (panels)
            picture_add_panels(i && has_two_runs ? outline_add_line(panels, "%s", names[i]) : panels,
                               pictures[i].picture);
    }
}

void describe_front(cJSON *state, Front front) {
    const View *view = front.view;
    add_pictures(state, front);
    cJSON_AddBoolToObject(state, "canClick", front.can_click);
    cJSON_AddBoolToObject(state, "canScroll",
                          front.picture && has_scrolling_at(front.picture, view->pointer.position));
    Field field = field_of(view);
    cJSON *typing = cJSON_AddObjectToObject(state, "field");
    cJSON_AddStringToObject(typing, "label", field.label ? field.label : "");
    g_autoptr(GString) text = g_string_new(field.text);
    g_string_replace(text, "\n", FIELD_LINE_END, 0);
    cJSON_AddStringToObject(typing, "text", text->str);
    cJSON_AddBoolToObject(typing, "isSelected",
                          view->text_box && view->text_box->caret != view->text_box->anchor);
    cJSON_AddBoolToObject(typing, "takesTab", field.takes_tab);
    cJSON_AddStringToObject(state, "notice", view->recording.notice ? view->recording.notice : "");
}

/* ---- The step ---- */

static const char *end_of_console(const Console *console, size_t size) {
    const GString *text = console->text;
    return text->len <= size ? text->str : g_utf8_find_next_char(text->str + text->len - size, NULL);
}

void describe_step(cJSON *state, Session *session, const View *view) {
    const Model *model = session_model(session);
    if (model->phase == MODEL_KEYFRAME) return;
    g_autoptr(Explanation) explanation = view_explanation(view, model);
    cJSON_AddStringToObject(state, "sentence", explanation->sentence);
    cJSON_AddStringToObject(state, "badge", explanation->badge);
    bool is_running =
        !session_awaits_typing(session) && (view->transport.is_running || !session_is_at_rest(session));
    size_t console_size =
        is_running && view->transport.is_running ? CONSOLE_BYTES_WHILE_RUNNING : CONSOLE_BYTES;
    cJSON_AddStringToObject(state, "console", end_of_console(&model->console, console_size));
    if (is_running) return;
    const ModelFrame *frame = model_current_frame(model);
    cJSON_AddItemToObject(state, "outline",
                          outline_new(model, frame ? session_source(session, frame->method->owner) : NULL));
}
