#include "app/page/describe.h"

#include "app/page/field.h"
#include "app/page/outline.h"
#include "model/explain/explanation.h"

/* A page takes long to lay out a flood of lines, so it gets few while they are still coming. */
enum { CONSOLE_BYTES = 32 * 1024, CONSOLE_BYTES_WHILE_RUNNING = 1024 };

static cJSON *append_object(cJSON *array) {
    cJSON *item = cJSON_CreateObject();
    cJSON_AddItemToArray(array, item);
    return item;
}

/* ---- The picture ---- */

/* A button may lie under a dialog. */
static bool is_on_top(const Picture *picture, const Zone *zone) {
    Action top = picture_action_at(picture, rect_center(zone->rect));
    return top.kind == zone->action.kind && top.subject == zone->action.subject &&
           top.index == zone->action.index;
}

/* A sign or a panel's title does not say by itself what a click does. */
static char *label_of_zone(const Zone *zone) {
    ActionKind kind = zone->action.kind;
    if (kind == ACTION_ENLARGE) return g_strdup_printf(_("Enlarge: %s"), zone->label);
    if (kind == ACTION_ADJUST_SETTING)
        return g_strjoin(" ", _(setting_info((Setting)zone->action.subject)->label), zone->label, NULL);
    bool is_sign = g_utf8_strlen(zone->label, -1) <= 1;
    return g_strdup(is_sign && kind < ACTION_LISTED_END ? _(action_info(kind)->help) : zone->label);
}

static void add_buttons(cJSON *buttons, const Picture *picture) {
    for (guint i = 0; i < picture->zones->len; i++) {
        const Zone *zone = &g_array_index(picture->zones, Zone, i);
        if (!zone->label || !is_on_top(picture, zone)) continue;
        g_autofree char *label = label_of_zone(zone);
        Rect rect = zone->rect;
        cJSON *button = append_object(buttons);
        cJSON_AddStringToObject(button, "label", label);
        cJSON_AddItemToObject(button, "rect",
                              cJSON_CreateFloatArray((float[]){rect.x, rect.y, rect.width, rect.height}, 4));
    }
}

static bool has_scrolling_at(const Picture *picture, Position position) {
    for (Pane pane = 0; pane < PANE_COUNT; pane++)
        if (picture->panes[pane].limit > 0 && rect_contains(picture->panes[pane].rect, position)) return true;
    for (SpaceId space = 0; space < SPACE_COUNT; space++)
        if (rect_contains(picture->spaces[space].rect, position)) return true;
    return rect_contains(picture->viewport.area, position);
}

void describe_front(cJSON *state, Front front) {
    const View *view = front.view;
    cJSON *buttons = cJSON_AddArrayToObject(state, "buttons");
    if (front.picture) add_buttons(buttons, front.picture);
    cJSON_AddBoolToObject(state, "canClick", front.can_click);
    cJSON_AddBoolToObject(state, "canScroll",
                          front.picture && has_scrolling_at(front.picture, view->pointer.position));
    Field field = field_of(view);
    cJSON *typing = cJSON_AddObjectToObject(state, "field");
    cJSON_AddStringToObject(typing, "label", field.label ? field.label : "");
    cJSON_AddStringToObject(typing, "text", field.text);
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
