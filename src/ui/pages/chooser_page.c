#include "ui/pages/chooser_page.h"

#define ROW_HEIGHT 34.0F

static void draw_icon(Scene *scene, Rect room, bool is_folder) {
    const Theme *theme = scene->theme;
    Rect body = rect_around(rect_center(room), is_folder ? 18 : 13, is_folder ? 13 : 17);
    if (is_folder) draw_box(scene->list, (Rect){body.x, body.y - 2, 8, 6}, filled(theme->muted, 2));
    draw_box(scene->list, body, is_folder ? filled(theme->muted, 2.5F) : outlined(theme->accent, 2.5F));
}

static void draw_places(Scene *scene, Rect rest, const ChooserPage *page) {
    button(scene, cut_top(&rest, 38), _("Cancel"), BUTTON_PLAIN, (Action){.kind = ACTION_CLOSE});
    take_sidebar_heading(scene, &rest, _("Places"));
    for (size_t i = 0; i < page->places->len && rest.height >= ROW_HEIGHT; i++) {
        Rect row = draw_choice_row(scene, cut_top(&rest, ROW_HEIGHT), false, page_action(CHOOSER_PLACE, i));
        put_text(scene, row, ALIGN_LEFT, medium(14), scene->theme->text,
                 g_array_index(page->places, FileRow, i).name);
    }
}

/* The end of a path says more than its start. */
static const char *end_within(Scene *scene, Font font, const char *text, float width) {
    float excess = measure(scene, font, text) - width;
    if (excess <= 0) return text;
    for (excess += measure(scene, font, "…"); *text && excess > 0; text = g_utf8_next_char(text))
        excess -= scene->ruler->advance(scene->ruler->context, font.face, g_utf8_get_char(text)) * font.size;
    return format(scene, "…%s", text);
}

static void draw_field(Scene *scene, Rect area) {
    const Theme *theme = scene->theme;
    const char *both = format(scene, "%s%s", scene->view->input.typed->str, scene->view->input.composed->str);
    draw_box(scene->list, area, outlined((Tone){theme->accent.ink, theme->panel}, 8));
    Rect row = rect_inset(area, 12, 9);
    const char *typed =
        end_within(scene, sans(15), text_printable(both, strlen(both), &scene->list->arena), row.width - 4);
    cut_left(&row, put_text(scene, row, ALIGN_LEFT, sans(15), theme->text, typed).width);
    scene->picture->caret = cut_left(&row, 1.5F);
    draw_box(scene->list, scene->picture->caret, filled(theme->accent.ink, 0));
    if (!*both)
        put_text(scene, rect_inset(row, 4, 0), ALIGN_LEFT, sans(15), theme->muted,
                 _("Type part of a name, or a path"));
}

static void draw_rows(Scene *scene, Rect area, const ChooserPage *page) {
    const Theme *theme = scene->theme;
    size_t count = page->rows->len;
    RowRange range = rows_begin(scene, area, PANE_PAGE, ROW_HEIGHT, count, page->chosen);
    for (size_t i = range.first; i < range.end; i++) {
        const FileRow *file = &g_array_index(page->rows, FileRow, i);
        Rect row = draw_choice_row(scene, row_at(range.content, ROW_HEIGHT, i), i == page->chosen,
                                   page_action(CHOOSER_ROW, i));
        draw_icon(scene, cut_left(&row, 20), !file->kind);
        cut_left(&row, 10);
        if (file->kind) take_right(scene, &row, sans(13), theme->muted, file->kind);
        put_text(scene, row, ALIGN_LEFT, medium(15), theme->text, file->name);
    }
    scroll_end(scene);
}

void chooser_page_draw(Scene *scene, Rect rest, const ChooserPage *page) {
    const KeyHint hints[] = {
        {"↑ ↓", _("choose")}, {_("Enter"), _("open")}, {"←", _("folder above")}, {"Esc", _("cancel")}};
    const Theme *theme = scene->theme;
    take_page_header(scene, &rest, _("Open a program, a recording or a lesson"));
    take_page_footer(scene, &rest, hints, G_N_ELEMENTS(hints));
    draw_places(scene, take_page_sidebar(scene, &rest), page);

    rest = rect_inset(rest, MAX(PAGE_MARGIN, (rest.width - 960) / 2), 14);
    Rect row = share_top(&rest, 38);
    button(scene, share_left(&row, 44), "↑", BUTTON_PLAIN, page_action(CHOOSER_UP, 0));
    put_text(scene, row, ALIGN_LEFT, bold(17), theme->text,
             end_within(scene, bold(17), page->folder, row.width));
    draw_field(scene, share_top(&rest, 38));
    draw_box(scene->list, rest, bordered(theme->panel, theme->border, 10));
    rest = rect_inset(rest, PANEL_PADDING + 2, PANEL_PADDING);
    draw_rows(scene, rest, page);
    if (!page->rows->len)
        put_hint(scene, rest,
                 page->problem ? page->problem
                               : _("There is no .java, .class, .jar, .jvms, .hprof or .json file here."));
}
