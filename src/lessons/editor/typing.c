/* The box that has the keyboard. Each change goes into the draft at once, so there is nothing to confirm. */
#include "lessons/editor/editor_state.h"

#include "ui/widgets/text_area.h"

enum { LONGEST_PATH = 1000 };

static void tidy(Editor *editor) {
    g_auto(Error) error = {0};
    draft_begin(editor->draft);
    draft_tidy_texts(editor->draft);
    draft_end(editor->draft, true, true, &error);
}

/* What the VM says changes only with a probe, or with a question. */
static void finish_text(Editor *editor) {
    if (editor->has_typed && (editor->focus.kind == TEXT_QUESTION || strchr(editor->box.text->str, '{')))
        editor->tried_revision = editor->draft->revision - 1;
    editor->has_typed = false;
}

void editor_focus(Editor *editor, TextPlace place, bool selects_all) {
    View *view = editor_view(editor);
    finish_text(editor);
    if (editor->focus.kind && !place.kind) tidy(editor);
    editor->focus = place;
    view->text_box = place.kind ? &editor->box : NULL;
    g_string_truncate(view->input.composed, 0);
    if (!place.kind) return;
    g_autofree char *text = draft_text(editor->draft, selected_stop(editor), place);
    text_box_assign(&editor->box, text);
    if (selects_all) editor->box.anchor = 0;
    editor->box.label = _(text_info(place.kind)->label);
    editor->is_ringing = false;
}

/* From the run, the keyboard goes to the selected stop. */
void editor_focus_next(Editor *editor, int direction) {
    g_autoptr(GArray) places = draft_text_places(editor->draft);
    guint next = 0;
    for (guint i = places->len; i-- > 0;) {
        TextPlace place = g_array_index(places, TextPlace, i);
        if (!editor->focus.kind && place.kind >= TEXT_HEADING) next = i;
        if (text_places_are_equal(place, editor->focus))
            next = (i + (direction > 0 ? 1 : places->len - 1)) % places->len;
    }
    editor_focus(editor, g_array_index(places, TextPlace, next), true);
    view_follow(editor_view(editor));
}

static bool store(Editor *editor) {
    if (editor->sheet) return editor->box.text->len <= LONGEST_PATH;
    g_auto(Error) error = {0};
    g_autofree char *before = g_strdup(editor->draft->text);
    draft_begin(editor->draft);
    draft_set_text(editor->draft, editor->focus, editor->box.text->str);
    if (!draft_end(editor->draft, true, editor->has_typed, &error)) {
        editor_tell(editor, error.message, true);
        return false;
    }
    editor->has_typed |= !g_str_equal(before, editor->draft->text);
    return true;
}

/* The picture knows which place lies above or below the caret. */
static void move_by_row(Editor *editor, float direction, bool selects) {
    Position target = rect_center(editor->picture->caret);
    target.y += direction * TEXT_AREA_LINE;
    Action action = picture_action_at(editor->picture, target);
    bool is_inside = action.kind == ACTION_PAGE && action.subject == text_action(editor->focus).subject;
    text_box_move(&editor->box, is_inside ? (size_t)action.index : direction > 0 ? SIZE_MAX : 0, selects);
}

static void copy_selection(const Editor *editor) {
    const TextBox *box = &editor->box;
    g_autofree char *text =
        g_strndup(box->text->str + text_box_start(box), text_box_end(box) - text_box_start(box));
    if (*text && editor->screen->options.copy_text) editor->screen->options.copy_text(text);
}

static bool press(Editor *editor, uint32_t key, bool has_lines) {
    uint32_t plain = key & ~KEY_SHIFT;
    if (plain == KEY_UP || plain == KEY_DOWN) {
        move_by_row(editor, plain == KEY_UP ? -1 : 1, key & KEY_SHIFT);
    } else if (key == (KEY_CONTROL | 'c') || key == (KEY_CONTROL | 'x')) {
        copy_selection(editor);
        if (key == (KEY_CONTROL | 'x')) text_box_insert(&editor->box, "", false);
    } else if (key == (KEY_SHIFT | KEY_ENTER) ||
               (key == KEY_ENTER && (editor->focus.kind == TEXT_BODY || editor->focus.kind == TEXT_RECAP))) {
        if (has_lines) text_box_insert(&editor->box, "\n", true);
    } else if (!text_box_press(&editor->box, key)) {
        return plain < KEY_RIGHT || plain == KEY_PAGE_UP ||
               plain == KEY_PAGE_DOWN; /* a character comes as text */
    }
    return true;
}

bool editor_type(Editor *editor, Input input) {
    GString *composed = editor_view(editor)->input.composed;
    TextBox *box = &editor->box, before = *box;
    g_autofree char *text = g_strdup(box->text->str);
    bool has_lines = !editor->sheet && text_info(editor->focus.kind)->has_lines;
    if (input.kind == INPUT_COMPOSITION) {
        g_autofree char *valid = g_utf8_make_valid(input.text, -1);
        g_string_assign(composed, valid);
    } else if (input.kind == INPUT_TEXT) {
        g_string_truncate(composed, 0);
        if (*input.text) text_box_insert(box, input.text, has_lines);
    } else if (!composed->len && !press(editor, input.key, has_lines)) {
        return false;
    }
    if (!g_str_equal(text, box->text->str) && !store(editor)) {
        *box = before;
        g_string_assign(box->text, text);
    }
    view_follow(editor_view(editor));
    return true;
}
