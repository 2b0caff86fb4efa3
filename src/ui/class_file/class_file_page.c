#include "ui/class_file/class_file_page.h"

#include "model/class_file/meaning.h"

#define TOOL_HEIGHT 32.0F
#define MATCH_HEIGHT 30.0F
#define NARROW 760.0F

Color item_color(const Scene *scene, const Structure *structure, const ClassItem *item) {
    const Theme *theme = scene->theme;
    if (item_is_wrong(structure, item)) return theme->error.ink;
    switch (item->format->form) {
    case FORM_CONSTANT:
    case FORM_BOOTSTRAP:
    case FORM_PC:
    case FORM_BRANCH: return theme->accent.ink;
    case FORM_TEXT: return theme->string;
    case FORM_TAG:
    case FORM_OPCODE: return theme->keyword;
    case FORM_SIGNED:
    case FORM_REAL: return theme->literal;
    default: return theme->text;
    }
}

void explain_item(Scene *scene, Rect rect, const Structure *structure, const ClassItem *item,
                  uint32_t offset) {
    if (scene_is_pointed_at(scene, rect))
        scene_help(scene, rect, keep(scene, item_title(structure, item)),
                   keep(scene, item_sentence(structure, item, offset)));
}

/* ---- Tools ---- */

typedef struct {
    const char *label, *help;
    ButtonLook look;
    Action action;
} Tool;

static void take_tool(Scene *scene, Rect *row, Rect (*cut)(Rect *, float), Tool tool) {
    Rect rect = cut(row, roundf(measure(scene, medium(14), tool.label)) + (row->width < 340 ? 14 : 22));
    cut(row, 5);
    button(scene, rect, tool.label, tool.look, tool.action);
    if (tool.help) scene_help(scene, rect, tool.label, tool.help);
}

static ButtonLook look_of(bool is_possible) {
    return is_possible ? BUTTON_PLAIN : BUTTON_DISABLED;
}

static void take_editing_tools(Scene *scene, Rect *row, const Inspection *inspection) {
    bool has_changes = inspection->changes->len, has_byte = item_covers(inspection->item, inspection->offset);
    const char *typing =
        _("Changes the selected byte in a copy of the file. You can also type two hex digits.");
    const Tool tools[] = {
        {_("Save a copy"), _("Writes the changed class into a new folder. The original stays as it is."),
         look_of(has_changes), page_action(INSPECT_SAVE, 0)},
        {_("Undo"), _("Takes back the last change."), look_of(has_changes), page_action(INSPECT_UNDO, 0)},
        {"+1", typing, look_of(has_byte), page_action(INSPECT_MORE, 0)},
        {"−1", typing, look_of(has_byte), page_action(INSPECT_LESS, 0)}};
    for (size_t i = 0; i < G_N_ELEMENTS(tools); i++) take_tool(scene, row, cut_right, tools[i]);
}

static void take_stepping_tools(Scene *scene, Rect *row, const Verification *verification) {
    take_tool(scene, row, cut_right,
              (Tool){_(action_info(ACTION_STEP)->label), NULL,
                     verification->step + 1 < verification->step_count ? BUTTON_PRIMARY : BUTTON_DISABLED,
                     page_action(INSPECT_NEXT, 0)});
    take_tool(scene, row, cut_right,
              (Tool){_(action_info(ACTION_BACK)->label), NULL, look_of(verification->step > 0),
                     page_action(INSPECT_PREVIOUS, 0)});
}

static void take_tools(Scene *scene, Rect *rest, const ClassFilePage *page) {
    const Inspection *inspection = page->inspection;
    bool verifies = inspection->method >= 0;
    Rect row = share_top(rest, TOOL_HEIGHT);
    ActionKind way_out = page->can_close ? ACTION_CLOSE : ACTION_GALLERY;
    take_tool(scene, &row, cut_left,
              (Tool){_(action_info(way_out)->label), NULL, BUTTON_PLAIN, {.kind = way_out}});
    if (page->class_count > 1)
        take_tool(scene, &row, cut_left,
                  (Tool){format(scene, _("%s classes…"), format_count(scene, page->class_count)),
                         _("Opens another of the classes."), BUTTON_PLAIN, page_action(INSPECT_FIND, 0)});
    cut_left(&row, row.width < 340 ? 0 : 12);
    take_tool(scene, &row, cut_left,
              (Tool){_("Bytes"), _("Shows each byte beside what it means."),
                     verifies ? BUTTON_PLAIN : BUTTON_CHOSEN, page_action(INSPECT_BYTES, 0)});
    take_tool(scene, &row, cut_left,
              (Tool){_("Verifier"),
                     _("Steps through a method as the verifier does: with types in place of values."),
                     verifies ? BUTTON_CHOSEN : look_of(inspection_likely_method(inspection) >= 0),
                     page_action(INSPECT_VERIFIER, 0)});
    if (row.width < 280) row = share_top(rest, TOOL_HEIGHT);
    if (verifies)
        take_stepping_tools(scene, &row, &inspection->verification);
    else
        take_editing_tools(scene, &row, inspection);
}

/* ---- Sentences ---- */

static void draw_verdict(Scene *scene, Rect area, const ClassFilePage *page) {
    const ClassVerdict *verdict = &page->inspection->verdict;
    const Theme *theme = scene->theme;
    if (page->notice) {
        draw_page_strip(scene, area, ".class", theme->accent, page->notice, 16);
        return;
    }
    const char *badge = verdict->error                     ? _("refused")
                        : verdict->kind == CLASS_IS_MODULE ? "module"
                                                           : _("accepted");
    draw_page_strip(scene, area, badge, verdict->error ? theme->error : theme->ready,
                    keep(scene, class_verdict_sentence(verdict)), 16);
    if (verdict->method < 0) return;
    scene_on_click(scene, area, page_action(INSPECT_FAULT, 0));
    scene_help(scene, area, badge, _("Click to see the verifier at that instruction."));
}

/* ---- Choosing a class ---- */

static void draw_matches(Scene *scene, Rect window, const ClassFilePage *page) {
    const Theme *theme = scene->theme;
    Rect rect = rect_around(rect_center(window), MIN(680, window.width - 24), MIN(560, window.height - 24));
    begin_dialog(scene, "classes", rect, window);
    Rect rest = rect_inset(rect, 16, 14), field = share_top(&rest, 38);
    const char *typed =
        format(scene, "%s%s", scene->view->debugging.finder.text->str, scene->view->input.composed->str);
    draw_box(scene->list, field, outlined((Tone){theme->accent.ink, theme->panel}, 8));
    field = rect_inset(field, 12, 9);
    cut_left(&field, put_text(scene, field, ALIGN_LEFT, sans(15), theme->text, typed).width);
    scene->picture->caret = cut_left(&field, 1.5F);
    draw_box(scene->list, scene->picture->caret, filled(theme->accent.ink, 0));
    if (!*typed)
        put_text(scene, rect_inset(field, 4, 0), ALIGN_LEFT, sans(15), theme->muted,
                 _("Type part of a class's name"));

    RowRange range = rows_begin(scene, rest, PANE_KEYS, MATCH_HEIGHT, page->matches->len, page->chosen_match);
    for (size_t i = range.first; i < range.end; i++) {
        Rect row = draw_choice_row(scene, row_at(range.content, MATCH_HEIGHT, i), i == page->chosen_match,
                                   page_action(INSPECT_CLASS, i));
        put_fitted(scene, row, ALIGN_LEFT, mono(14), 11, theme->text, page->matches->pdata[i]);
    }
    scroll_end(scene);
    draw_end(scene->list);
}

/* ---- The page ---- */

static void take_hints(Scene *scene, Rect *rest, bool verifies) {
    const KeyHint of_bytes[] = {
        {"← →", _("byte")},         {"↑ ↓", _("item")},   {_("Enter"), _("unfold, or follow a link")},
        {"Backspace", _("return")}, {"0–F", _("change")}, {"U", _("undo")},
        {"V", _("verifier")}};
    const KeyHint of_verifier[] = {
        {"← →", _("one step")}, {"↑ ↓", _("method")}, {"End", _("to the end")}, {"V", _("bytes")}};
    if (verifies)
        take_page_footer(scene, rest, of_verifier, G_N_ELEMENTS(of_verifier));
    else
        take_page_footer(scene, rest, of_bytes, G_N_ELEMENTS(of_bytes));
}

void class_file_page_draw(Scene *scene, Rect window, const ClassFilePage *page) {
    const Inspection *inspection = page->inspection;
    bool verifies = inspection->method >= 0;
    Rect rest = window;
    draw_box(scene->list, window, filled(scene->theme->background, 0));
    if (!scene->view->hides_header && !page->is_still) take_page_header(scene, &rest, page->name);
    if (!page->is_compact && !page->is_still && window.height > 600) take_hints(scene, &rest, verifies);
    rest = rect_inset(rest, PANEL_GAP, PANEL_GAP);
    if (!page->is_still) take_tools(scene, &rest, page);
    if (!page->is_compact)
        draw_page_strip(scene, share_top(&rest, 58), keep(scene, inspection_badge(inspection)),
                        scene->theme->touch, keep(scene, inspection_sentence(inspection)), 18);
    draw_verdict(scene, share_bottom(&rest, 46), page);
    if (verifies) {
        verifier_panels(scene, rest, page);
    } else {
        hex_panel(scene,
                  rest.width < NARROW && rest.height > rest.width
                      ? share_top(&rest, rest.height * 0.45F)
                      : share_left(&rest, hex_panel_width(rest.width)),
                  page);
        structure_panel(scene, rest, page);
    }
    if (scene->view->debugging.finder.is_open) draw_matches(scene, window, page);
}
