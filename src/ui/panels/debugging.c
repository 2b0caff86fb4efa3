#include "ui/panels/debugging.h"

#include "ui/widgets/text_field.h"

#define DIALOG_WIDTH 540.0F
#define PADDING 18.0F
#define FIELD_HEIGHT 38.0F
#define PICKER_ROW_HEIGHT 30.0F
#define OFFER_HEIGHT 44.0F

enum { MOST_PICKER_ROWS = 12 };

/* Returns the room below its title. Close it with draw_end. */
static Rect begin_titled_dialog(Scene *scene, Rect window, float height, const char *title) {
    Rect rect = rect_around(rect_center(window), MIN(DIALOG_WIDTH, window.width - 24),
                            MIN(height + 34 + 2 * PADDING, window.height - 16));
    begin_dialog(scene, "debugging", rect, window);
    scene_on_click(scene, rect, (Action){.kind = ACTION_NONE});
    Rect rest = rect_inset(rect, PADDING, PADDING), row = cut_top(&rest, 34);
    cut_bottom(&row, 8);
    put_text(scene, row, ALIGN_LEFT, bold(18), scene->theme->text, title);
    return rest;
}

/* ---- A breakpoint's form ---- */

static void take_field(Scene *scene, Rect *rest, FormField field, const char *label, const char *hint) {
    const BreakpointForm *form = &scene->view->debugging.form;
    put_text(scene, cut_top(rest, 24), ALIGN_LEFT, medium(13.5F), scene->theme->text, label);
    Rect box = cut_top(rest, FIELD_HEIGHT);
    text_field(scene, box, form->fields[field], hint, form->focus == field);
    scene_on_click(scene, box, (Action){.kind = ACTION_FOCUS_FIELD, .subject = field});
    cut_top(rest, 10);
}

static void draw_form(Scene *scene, Rect window) {
    const BreakpointForm *form = &scene->view->debugging.form;
    const Breakpoint *breakpoint = breakpoint_at(scene->view->transport.breakpoints, form->index);
    Rect rest = begin_titled_dialog(scene, window, 2 * (FIELD_HEIGHT + 34) + 100,
                                    format(scene, _("Breakpoint at %s"), breakpoint->label));
    take_field(scene, &rest, FIELD_CONDITION, _("Stop only if"), _("always; or write i > 0 && a[i] == null"));
    take_field(scene, &rest, FIELD_HIT_COUNT, _("Hit count"),
               _("each time; or write 5 for the fifth, or >=5"));
    Rect buttons = cut_bottom(&rest, 32);
    button(scene, cut_right(&buttons, 84), _("Apply"), BUTTON_PRIMARY,
           (Action){.kind = ACTION_APPLY_BREAKPOINT});
    cut_right(&buttons, 8);
    button(scene, cut_right(&buttons, 84), _("Cancel"), BUTTON_PLAIN, (Action){.kind = ACTION_CLOSE});
    button(scene, cut_left(&buttons, 84), _("Remove"), BUTTON_PLAIN,
           (Action){.kind = ACTION_DROP_BREAKPOINT, .subject = form->index});
    cut_bottom(&rest, 8);
    const char *text = form->problem
                           ? form->problem
                           : _("A condition is Java that only reads: variables, fields, elements, length, "
                               "size() and equals(). Hits count from the start of the run.");
    put_paragraph(scene, rest, ALIGN_LEFT, fitting_paragraph(scene, sans(14), 11, text, rest),
                  form->problem ? scene->theme->error.ink : scene->theme->muted, text);
    draw_end(scene->list);
}

/* ---- A list to pick from ---- */

static void draw_picker_row(Scene *scene, Rect row, uint32_t index, bool is_chosen) {
    const Theme *theme = scene->theme;
    const PickerRow *own = &g_array_index(scene->view->debugging.picker.rows, PickerRow, index);
    draw_begin(scene->list, (Group){.key = key_of("picker row", index), .rect = row});
    if (is_chosen || scene_is_pointed_at(scene, row))
        draw_box(scene->list, row, filled(is_chosen ? theme->accent.wash : theme->inset, 7));
    scene_on_click(scene, row, (Action){.kind = ACTION_PICK, .subject = index});
    row = rect_inset(row, 10, 0);
    if (own->note) take_right(scene, &row, sans(12.5F), theme->muted, _(own->note));
    const char *label = text_printable(own->label, strlen(own->label), &scene->list->arena), *tail = label;
    /* The end of a name says more than its package does. */
    while (strpbrk(tail, "./") && measure(scene, mono(14), tail) + 10 > row.width)
        tail = strpbrk(tail, "./") + 1;
    put_text(scene, row, ALIGN_LEFT, mono(14), theme->text,
             tail == label ? label : format(scene, "…%s", tail));
    draw_end(scene->list);
}

static void draw_picker(Scene *scene, Rect window) {
    const Picker *picker = &scene->view->debugging.picker;
    Rect rest = begin_titled_dialog(
        scene, window,
        FIELD_HEIGHT + 10 + PICKER_ROW_HEIGHT * (float)CLAMP(picker->rows->len, 2, MOST_PICKER_ROWS),
        picker->purpose == ACTION_SOURCES ? _("Show a source file") : _("Choose what to run"));
    text_field(scene, cut_top(&rest, FIELD_HEIGHT), picker->text, _("type a part of its name"), true);
    cut_top(&rest, 10);
    g_autoptr(GArray) matches = picker_matches(picker);
    if (matches->len == 0) put_hint(scene, rest, _("Nothing has such a name."));
    RowRange rows = rows_begin(scene, rest, PANE_PAGE, PICKER_ROW_HEIGHT, matches->len, picker->chosen);
    for (size_t i = rows.first; i < rows.end; i++)
        draw_picker_row(scene, row_at(rows.content, PICKER_ROW_HEIGHT, i),
                        g_array_index(matches, uint32_t, i), i == picker->chosen);
    scroll_end(scene);
    draw_end(scene->list);
}

/* ---- Input that is offered again ---- */

static void take_offer_button(Scene *scene, Rect *row, const char *label, ButtonLook look, bool is_all) {
    button(scene, cut_right(row, measure(scene, medium(14), label) + 22), label, look,
           (Action){.kind = ACTION_TYPE_AGAIN, .subject = is_all});
    cut_right(row, 8);
}

/* It stands above the console, or where that usually is. */
static void draw_offer(Scene *scene, Rect window) {
    const char *input = scene->view->debugging.earlier_input;
    const Group *console = draw_list_find(scene->list, landmark_key("console"));
    Rect room = rect_inset(window, PANEL_GAP, PANEL_GAP);
    float bottom = console && console->rect.y > 2 * OFFER_HEIGHT ? console->rect.y - 6 : rect_bottom(room);
    float width = MIN(DIALOG_WIDTH, room.width), right = rect_right(console ? console->rect : room);
    Rect rect = {MAX(right - width, room.x), bottom - OFFER_HEIGHT, width, OFFER_HEIGHT};
    begin_sheet(scene, "earlier input", rect);
    Rect row = rect_inset(rect, 12, 8);
    unsigned count = 1;
    for (const char *end = strchr(input, '\n'); end && end[1]; end = strchr(end + 1, '\n')) count++;
    if (count > 1)
        take_offer_button(scene, &row, format(scene, _("All %u (Shift+Tab)"), count), BUTTON_PLAIN, true);
    take_offer_button(scene, &row, _("Again (Tab)"), BUTTON_PRIMARY, false);
    take_left(scene, &row, sans(13.5F), scene->theme->muted, _("Typed last time:"));
    size_t length = strcspn(input, "\n");
    put_text(scene, row, ALIGN_LEFT, mono(14), scene->theme->accent.ink,
             length ? text_printable(input, length, &scene->list->arena) : "\"\"");
    draw_end(scene->list);
}

void debugging_overlays(Scene *scene, Rect window) {
    const Debugging *debugging = &scene->view->debugging;
    if (debugging->earlier_input) draw_offer(scene, window);
    if (debugging->form.is_open && debugging->form.index < scene->view->transport.breakpoints->len)
        draw_form(scene, window);
    if (debugging->picker.purpose) draw_picker(scene, window);
}
