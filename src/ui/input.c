#include "ui/input.h"

#include "ui/state/file_format.h"
#include "ui/views/tables.h"

#define WHEEL_DISTANCE 60.0F
#define NO_ACTION ((Action){.kind = ACTION_NONE})

enum { LONGEST_POINT = 400 };

/* ---- The keyboard ---- */

static Action type_text(View *view, const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_string_truncate(view->input.composed, 0);
    g_string_append(view->input.typed, valid);
    const char *newline = strrchr(view->input.typed->str, '\n');
    return newline ? (Action){.kind = ACTION_SEND_LINES, .index = newline + 1 - view->input.typed->str}
                   : NO_ACTION;
}

static void erase_character(GString *text) {
    const char *last = g_utf8_find_prev_char(text->str, text->str + text->len);
    g_string_truncate(text, last ? (size_t)(last - text->str) : 0);
}

static Action type_point(View *view, const char *text) {
    g_autofree char *valid = g_strdelimit(g_utf8_make_valid(text, -1), "\r\n\t", ' ');
    g_string_truncate(view->input.composed, 0);
    if (view->transport.jump.text->len + strlen(valid) <= LONGEST_POINT)
        g_string_append(view->transport.jump.text, valid);
    return NO_ACTION;
}

static Action edit_point(View *view, uint32_t key) {
    if (view->input.composed->len) return NO_ACTION;
    if (key == KEY_ENTER) return (Action){.kind = ACTION_GO_TO_POINT};
    if (key == KEY_BACKSPACE) erase_character(view->transport.jump.text);
    return key == KEY_ESCAPE || key & KEY_CONTROL ? (Action){.kind = action_for_key(key)} : NO_ACTION;
}

/* While the user types, characters arrive as text, and Home and End are too easily pressed out of habit. */
static Action press_key(View *view, uint32_t key) {
    if (view->heap_form.is_open) return heap_form_press(&view->heap_form, key & ~KEY_SHIFT);
    if (view->transport.jump.is_open) return edit_point(view, key & ~KEY_SHIFT);
    if (view->input.is_typing) {
        key &= ~KEY_SHIFT;
        if (view->input.composed->len || key < KEY_RIGHT || key == KEY_HOME || key == KEY_END)
            return NO_ACTION;
        if (key == KEY_ENTER) return type_text(view, "\n");
        if (key == KEY_BACKSPACE) erase_character(view->input.typed);
    }
    if (view->recording.state == RECORDING_CHOOSING && key >= '1' && key < '1' + FORMAT_COUNT)
        return (Action){.kind = ACTION_RECORD_AS, .subject = key - '1'};
    return (Action){.kind = action_for_key(key)};
}

/* ---- The mouse ---- */

static void drag_scroll_bar(View *view, const Picture *picture) {
    if (view->pointer.dragged == PANE_COUNT) return;
    const Extent *pane = &picture->panes[view->pointer.dragged];
    float part = (view->pointer.position.y - pane->rect.y) / MAX(pane->rect.height, 1);
    float offset = part * (pane->limit + pane->rect.height) - pane->rect.height / 2;
    view->scrolls[view->pointer.dragged] = (Scroll){true, clamp(offset, 0, pane->limit)};
}

static Action drag_timeline(View *view, const Picture *picture) {
    view->transport.scrubbed_to = track_step_at(&picture->track, view->pointer.position.x);
    return (Action){.kind = ACTION_GO_TO_STEP, .subject = view->transport.scrubbed_to};
}

static Action move(View *view, const Picture *picture) {
    drag_scroll_bar(view, picture);
    return view->transport.is_scrubbing ? drag_timeline(view, picture) : NO_ACTION;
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
    return view->transport.is_scrubbing ? drag_timeline(view, picture) : action;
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
        if (!rect_contains(extent->rect, view->pointer.position) || (view->shows_keys && pane != PANE_KEYS))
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
    switch (input.kind) {
    case INPUT_KEY: return aim(press_key(view, input.key), view, picture);
    case INPUT_TEXT:
        return view->transport.jump.is_open ? type_point(view, input.text)
               : view->input.is_typing      ? type_text(view, input.text)
                                            : NO_ACTION;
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
