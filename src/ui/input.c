#include "ui/input.h"

#include "ui/camera_input.h"
#include "ui/debugging_input.h"
#include "ui/state/file_format.h"
#include "ui/views/tables.h"

#define WHEEL_DISTANCE 60.0F
#define NO_ACTION ((Action){.kind = ACTION_NONE})

enum { LONGEST_FIELD = 400 };

/* ---- Forms and the console ---- */

static void erase_before(GString *text, size_t end) {
    const char *last = g_utf8_find_prev_char(text->str, text->str + end);
    if (last) g_string_erase(text, last - text->str, text->str + end - last);
}

static bool filter_heap_form(Input input, View *view, G_GNUC_UNUSED const Picture *picture, Action *action) {
    if (input.kind != INPUT_KEY || !view->heap_form.is_open) return false;
    *action = heap_form_press(&view->heap_form, input.key & ~KEY_SHIFT);
    return true;
}

static bool filter_outcomes(Input input, View *view, G_GNUC_UNUSED const Picture *picture, Action *action) {
    return input.kind == INPUT_KEY && outcome_table_press(view, input.key & ~KEY_SHIFT, action);
}

bool input_edit_field(Input input, View *view, GString *field, ActionKind enter, Action *action) {
    uint32_t key = input.key & ~KEY_SHIFT;
    if (input.kind == INPUT_TEXT) {
        g_autofree char *valid = g_strdelimit(g_utf8_make_valid(input.text, -1), "\r\n\t", ' ');
        g_string_truncate(view->input.composed, 0);
        if (field->len + strlen(valid) <= LONGEST_FIELD) g_string_append(field, valid);
    } else if (input.kind == INPUT_KEY && !view->input.composed->len) {
        if (key == KEY_BACKSPACE) erase_before(field, field->len);
        if (key == KEY_ENTER) action->kind = enter;
        if (key == KEY_ESCAPE || key & KEY_CONTROL) action->kind = action_for_key(key);
    }
    return input.kind == INPUT_TEXT || input.kind == INPUT_KEY;
}

static bool filter_jump_form(Input input, View *view, G_GNUC_UNUSED const Picture *picture, Action *action) {
    JumpForm *form = &view->transport.jump;
    return form->is_open && input_edit_field(input, view, form->text, ACTION_GO_TO_POINT, action);
}

/* What ends a line goes after all of it, wherever the caret is. */
static Action type_text(ConsoleInput *input, const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_string_truncate(input->composed, 0);
    if (strchr(valid, '\n') || !input->typed->len) input->tail = 0;
    g_string_insert(input->typed, (gssize)console_input_caret(input), valid);
    const char *newline = strrchr(input->typed->str, '\n');
    return newline ? (Action){.kind = ACTION_SEND_LINES, .index = newline + 1 - input->typed->str}
                   : NO_ACTION;
}

static void move_caret(ConsoleInput *input, uint32_t key) {
    const char *start = input->typed->str, *end = start + input->typed->len;
    const char *caret = start + console_input_caret(input);
    if (key == KEY_LEFT && caret > start) caret = g_utf8_prev_char(caret);
    if (key == KEY_RIGHT && caret < end) caret = g_utf8_next_char(caret);
    if (key == KEY_HOME || key == KEY_END) caret = key == KEY_HOME ? start : end;
    input->tail = (size_t)(end - caret);
}

/* While the user types, characters arrive as text. Once a line is begun, the keys that would move through the
 * run move in that line; Home and End always do, since they are too easily pressed out of habit. */
static bool filter_console(Input input, View *view, G_GNUC_UNUSED const Picture *picture, Action *action) {
    ConsoleInput *console = &view->input;
    uint32_t key = input.key & ~KEY_SHIFT, plain = key & ~KEY_CONTROL;
    if (!console->is_typing || (input.kind != INPUT_KEY && input.kind != INPUT_TEXT)) return false;
    if (input.kind == INPUT_KEY && (console->composed->len || key < KEY_RIGHT)) return true;
    if (input.kind == INPUT_TEXT || key == KEY_ENTER)
        *action = type_text(console, input.kind == INPUT_TEXT ? input.text : "\n");
    else if (key == KEY_BACKSPACE)
        erase_before(console->typed, console_input_caret(console));
    else if (plain >= (console->typed->len ? KEY_RIGHT : KEY_HOME) && plain <= KEY_END)
        move_caret(console, plain);
    else
        return false;
    return true;
}

static bool filter_formats(Input input, View *view, G_GNUC_UNUSED const Picture *picture, Action *action) {
    if (input.kind != INPUT_KEY || view->recording.state != RECORDING_CHOOSING || input.key < '1' ||
        input.key >= '1' + FORMAT_COUNT)
        return false;
    *action = (Action){.kind = ACTION_RECORD_AS, .subject = input.key - '1'};
    return true;
}

/* The first that takes an input has it alone. */
static InputFilter *const filters[] = {
    filter_heap_form, filter_jump_form, filter_debugging, filter_outcomes,
    filter_console,   filter_formats,   filter_camera,
};

/* ---- The mouse ---- */

static void drag_scroll_bar(View *view, const Picture *picture) {
    if (view->pointer.dragged == PANE_COUNT) return;
    const Extent *pane = &picture->panes[view->pointer.dragged];
    float part = (view->pointer.position.y - pane->rect.y) / MAX(pane->rect.height, 1);
    float offset = part * (pane->limit + pane->rect.height) - pane->rect.height / 2;
    view->scrolls[view->pointer.dragged] = (Scroll){true, clamp(offset, 0, pane->limit)};
}

static Action drag_timeline(View *view) {
    view->transport.scrubbed_to = track_step_at(&view->transport.scrubbed_track, view->pointer.position.x);
    return (Action){.kind = ACTION_GO_TO_STEP, .subject = view->transport.scrubbed_to};
}

static Action move(View *view, const Picture *picture) {
    drag_scroll_bar(view, picture);
    return view->transport.is_scrubbing ? drag_timeline(view) : NO_ACTION;
}

static Action release(View *view) {
    bool was_scrubbing = view->transport.is_scrubbing;
    view->pointer.dragged = PANE_COUNT;
    view->transport.is_scrubbing = false;
    return was_scrubbing ? (Action){.kind = ACTION_GO_TO_STEP, .subject = view->transport.scrubbed_to}
                         : NO_ACTION;
}

static Action click(View *view, const Picture *picture) {
    Action action = picture_action_at(picture, view->pointer.position);
    if (action.kind == ACTION_DRAG_SCROLL) {
        view->pointer.dragged = (Pane)action.subject;
        drag_scroll_bar(view, picture);
        return NO_ACTION;
    }
    if (action.kind != ACTION_CLOSE && action.kind != ACTION_KEYS) view->shows_keys = false;
    if (action.kind == ACTION_NONE) view->selected = 0;
    view->input.is_typing = false;
    view->transport.is_scrubbing = action.kind == ACTION_DRAG_TIMELINE;
    view->transport.scrubbed_track = picture->track;
    return view->transport.is_scrubbing ? drag_timeline(view) : action;
}

static void turn_wheel(View *view, const Picture *picture, float notches) {
    for (SpaceId space = 0; space < SPACE_COUNT; space++) {
        const Extent *cards = &picture->spaces[space];
        if (!rect_contains(cards->rect, view->pointer.position)) continue;
        SpaceZoom *zoom = &view->space_zooms[space];
        zoom->first = (size_t)clamp((float)zoom->first + roundf(notches * cards->row), 0, cards->limit);
        return;
    }
    for (Pane pane = 0; pane < PANE_COUNT; pane++) {
        const Extent *extent = &picture->panes[pane];
        if (!rect_contains(extent->rect, view->pointer.position) ||
            (view->shows_keys ? pane != PANE_KEYS : view->outcome_table.is_open && pane != PANE_OUTCOMES))
            continue;
        float offset = view->scrolls[pane].is_held ? view->scrolls[pane].offset : extent->offset;
        float distance = MIN(WHEEL_DISTANCE, extent->rect.height);
        view->scrolls[pane] = (Scroll){true, clamp(offset + notches * distance, 0, extent->limit)};
    }
}

/* Some actions are about whatever the pointer is on. */
static Action aim(Action action, const View *view, const Picture *picture) {
    if (action.kind == ACTION_ENLARGE && !action.subject)
        action.subject = lone_panel_pointed_at(picture, view);
    Action pointed =
        view->pointer.is_present ? picture_second_action_at(picture, view->pointer.position) : NO_ACTION;
    return action.kind == ACTION_WATCH && pointed.kind == ACTION_WATCH ? pointed : action;
}

Action input_interpret(Input input, View *view, const Picture *picture, float scale) {
    if (input.kind == INPUT_MOVE || input.kind == INPUT_PRESS || input.kind == INPUT_SECOND_PRESS) {
        view->pointer.position = (Position){input.position.x / scale, input.position.y / scale};
        view->pointer.is_present = true;
    }
    if (!view_takes_text(view)) g_string_truncate(view->input.composed, 0);
    Action action = NO_ACTION;
    for (size_t i = 0; i < G_N_ELEMENTS(filters); i++)
        if (filters[i](input, view, picture, &action)) return action;
    switch (input.kind) {
    case INPUT_KEY: return aim((Action){.kind = action_for_key(input.key)}, view, picture);
    case INPUT_ACTION: return aim(input.action, view, picture);
    case INPUT_TEXT: break;
    case INPUT_COMPOSITION:
        g_string_assign(view->input.composed, view_takes_text(view) ? input.text : "");
        break;
    case INPUT_MOVE: return move(view, picture);
    case INPUT_LEAVE: view->pointer.is_present = false; break;
    case INPUT_PRESS: return aim(click(view, picture), view, picture);
    case INPUT_SECOND_PRESS: return picture_second_action_at(picture, view->pointer.position);
    case INPUT_RELEASE: return release(view);
    case INPUT_WHEEL: turn_wheel(view, picture, input.notches); break;
    }
    return NO_ACTION;
}
