#include "ui/state/view.h"

void browsed_file_clear(BrowsedFile *browsed) {
    g_free(browsed->path);
    g_strfreev(browsed->lines);
    *browsed = (BrowsedFile){0};
}

const char *text_search(const char *text, const char *sought) {
    if (!*sought) return NULL;
    if (strpbrk(sought, G_CSET_A_2_Z)) return strstr(text, sought);
    for (size_t length = strlen(sought); *text; text++)
        if (g_ascii_tolower(*text) == *sought && g_ascii_strncasecmp(text, sought, length) == 0) return text;
    return NULL;
}

GArray *picker_matches(const Picker *picker) {
    GArray *matches = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t i = 0; i < picker->rows->len; i++)
        if (!picker->text->len ||
            text_search(g_array_index(picker->rows, PickerRow, i).label, picker->text->str))
            g_array_append_val(matches, i);
    return matches;
}

/* ---- As a feature of the view ---- */

static void clear_row(void *row) {
    g_free(((PickerRow *)row)->label);
}

static void init(View *view) {
    Debugging *debugging = &view->debugging;
    debugging->finder.text = g_string_new(NULL);
    for (FormField field = 0; field < FIELD_COUNT; field++)
        debugging->form.fields[field] = g_string_new(NULL);
    debugging->picker.text = g_string_new(NULL);
    debugging->picker.rows = g_array_new(false, false, sizeof(PickerRow));
    g_array_set_clear_func(debugging->picker.rows, clear_row);
}

static void clear(View *view) {
    Debugging *debugging = &view->debugging;
    browsed_file_clear(&debugging->browsed);
    g_string_free(debugging->finder.text, true);
    for (FormField field = 0; field < FIELD_COUNT; field++)
        g_string_free(debugging->form.fields[field], true);
    g_free(debugging->form.problem);
    g_string_free(debugging->picker.text, true);
    g_array_unref(debugging->picker.rows);
    g_free(debugging->earlier_input);
}

static void close_all(Debugging *debugging) {
    debugging->form.is_open = debugging->finder.is_open = false;
    debugging->picker.purpose = ACTION_NONE;
}

static void apply(View *view, Action action) {
    if (action.kind == ACTION_FOCUS_FIELD)
        view->debugging.form.focus = (FormField)(action.subject % FIELD_COUNT);
    if (action.kind == ACTION_DROP_BREAKPOINT) view->debugging.form.is_open = false;
    if (action.kind == ACTION_JUMP || action.kind == ACTION_TYPE) close_all(&view->debugging);
}

static bool takes_text(const View *view) {
    const Debugging *debugging = &view->debugging;
    return debugging->form.is_open || debugging->finder.is_open || debugging->picker.purpose;
}

static void reset(View *view) {
    close_all(&view->debugging);
    browsed_file_clear(&view->debugging.browsed);
    view->debugging.selection = (LineSelection){0};
}

/* What a search has found stays on show when the search is closed, so that a breakpoint can be set there. */
static bool close_topmost(View *view) {
    Debugging *debugging = &view->debugging;
    bool has_something = takes_text(view) || debugging->browsed.path || debugging->selection.end;
    if (takes_text(view))
        close_all(debugging);
    else
        reset(view);
    return has_something;
}

const ViewFeature debugging_feature = {init, clear, apply, close_topmost, reset, takes_text};
