#include "ui/debugging_input.h"

#include "ui/widgets/scene.h"

#define SHORTEST_DRAG 5.0F

/* 0 for any other input. */
static uint32_t key_of_input(Input input, const View *view) {
    return input.kind == INPUT_KEY && !view->input.composed->len ? input.key : 0;
}

static bool filter_form(Input input, View *view, Action *action) {
    BreakpointForm *form = &view->debugging.form;
    uint32_t key = key_of_input(input, view) & ~KEY_SHIFT;
    if (key == KEY_TAB || key == KEY_UP || key == KEY_DOWN) form->focus = (form->focus + 1) % FIELD_COUNT;
    return input_edit_field(input, view, form->fields[form->focus], ACTION_APPLY_BREAKPOINT, action);
}

static bool filter_picker(Input input, View *view, Action *action) {
    Picker *picker = &view->debugging.picker;
    uint32_t key = key_of_input(input, view);
    size_t length = picker->text->len;
    if (!input_edit_field(input, view, picker->text, ACTION_PICK, action)) return false;
    g_autoptr(GArray) matches = picker_matches(picker);
    if (picker->text->len != length) picker->chosen = 0;
    if (key == KEY_UP && picker->chosen > 0) picker->chosen--;
    if (key == KEY_DOWN && picker->chosen + 1 < matches->len) picker->chosen++;
    view->scrolls[PANE_PAGE].is_held = false;
    if (action->kind == ACTION_PICK)
        action->subject =
            picker->chosen < matches->len ? g_array_index(matches, uint32_t, picker->chosen) : UINT32_MAX;
    return true;
}

static bool filter_finder(Input input, View *view, Action *action) {
    GString *text = view->debugging.finder.text;
    uint32_t key = key_of_input(input, view);
    size_t length = text->len;
    if (!input_edit_field(input, view, text, ACTION_FIND_NEXT, action)) return false;
    if (key == KEY_UP || key == (KEY_SHIFT | KEY_ENTER))
        *action = (Action){ACTION_FIND_NEXT, .index = -1};
    else if (key == KEY_DOWN || key == KEY_ENTER || text->len != length)
        *action = (Action){ACTION_FIND_NEXT, .index = text->len == length};
    return true;
}

/* A row of the source tells its line by what a right click on it would copy. */
static void drag_selection(Input input, View *view, const Picture *picture) {
    LineSelection *selection = &view->debugging.selection;
    Position pointer = view->pointer.position;
    Action under = picture_second_action_at(picture, pointer);
    int line = under.kind == ACTION_COPY && under.subject == COPY_LINE ? (int)under.index : 0;
    if (input.kind == INPUT_PRESS && picture_action_at(picture, pointer).kind == ACTION_NONE)
        *selection = (LineSelection){line, 0, line != 0, pointer.x};
    if (input.kind == INPUT_RELEASE) selection->is_dragged = false;
    if (input.kind == INPUT_MOVE && selection->is_dragged && line &&
        (selection->end || line != selection->anchor ||
         fabsf(pointer.x - selection->pressed_x) > SHORTEST_DRAG))
        selection->end = line;
}

bool filter_debugging(Input input, View *view, const Picture *picture, Action *action) {
    const Debugging *debugging = &view->debugging;
    uint32_t key = key_of_input(input, view);
    if (debugging->form.is_open) return filter_form(input, view, action);
    if (debugging->picker.purpose) return filter_picker(input, view, action);
    drag_selection(input, view, picture);
    if (debugging->finder.is_open) return filter_finder(input, view, action);
    if (!debugging->earlier_input || (key & ~KEY_SHIFT) != KEY_TAB) return false;
    *action = (Action){.kind = ACTION_TYPE_AGAIN, .subject = key != KEY_TAB};
    return true;
}
