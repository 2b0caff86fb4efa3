/* The items as a tree, under the names that the JVM's specification gives them. */
#include "model/class_file/meaning.h"
#include "ui/class_file/class_file_page.h"

static void draw_twisty(Scene *scene, Rect cell, bool is_open) {
    Position at = rect_center(cell);
    const Position closed[] = {{at.x - 3, at.y - 4.5F}, {at.x + 4, at.y}, {at.x - 3, at.y + 4.5F}};
    const Position open[] = {{at.x - 4.5F, at.y - 3}, {at.x + 4.5F, at.y - 3}, {at.x, at.y + 4}};
    draw_polygon(scene->list, is_open ? open : closed, 3, scene->theme->muted);
}

static const char *on_one_line(Scene *scene, char *text) {
    const char *kept = keep(scene, g_strdelimit(text, "\n", ' '));
    return text_printable(kept, strlen(kept), &scene->list->arena);
}

static void draw_link(Scene *scene, Rect text, uint32_t index) {
    draw_box(scene->list, (Rect){text.x, rect_center(text).y + 8, text.width, 1},
             filled(color_fade(scene->theme->accent.ink, 0.6F), 0));
    scene_on_click(scene, rect_inset(text, -4, 0), page_action(INSPECT_LINK, index));
}

static void draw_row(Scene *scene, Rect row, const ClassItem *item, const ClassFilePage *page) {
    const Theme *theme = scene->theme;
    const Inspection *inspection = page->inspection;
    const Structure *structure = &inspection->structure;
    uint32_t index = structure_index(structure, item);
    bool has_parts = item->end > index + 1, is_open = has_parts && inspection_is_unfolded(inspection, item);
    bool is_wrong = item_is_wrong(structure, item), has_link = inspection_link(inspection, item);
    const ClassItem *pointed = page->pointed;
    if (item == inspection->item)
        highlight_row(scene, row, key_of("selected item", 0), theme->touch.wash);
    else if (pointed && (pointed == item ||
                         (!is_open && pointed > item && structure_index(structure, pointed) < item->end)))
        draw_box(scene->list, rect_inset(row, -3, 0), filled(theme->accent.wash, 5));
    scene_on_click(scene, row, page_action(has_parts ? INSPECT_FOLD : INSPECT_ITEM, index));
    explain_item(scene, row, structure, item, UINT32_MAX);

    Font font = mono(row.height >= 26 ? 15 : 13.5F);
    float indent = MIN((float)(item->depth - 1) * (row.width > 600 ? 16 : 10), row.width / 4);
    cut_left(&row, indent);
    Rect twisty = cut_left(&row, 18);
    if (has_parts) draw_twisty(scene, twisty, is_open);
    Color color = is_wrong                                 ? theme->error.ink
                  : item->format->form == FORM_INSTRUCTION ? theme->keyword
                                                           : theme->text;
    take_left(scene, &row, has_parts ? mono_bold(font.size) : font, color,
              on_one_line(scene, item_title(structure, item)));
    cut_left(&row, 4);
    const char *value = keep(scene, item_value(structure, item));
    if (*value) {
        Rect text = take_left(scene, &row, mono_bold(font.size), item_color(scene, structure, item), value);
        if (has_link) draw_link(scene, text, index);
    }
    if (row.width < 3 * font.size) return;
    bool links_meaning = has_link && !*value && item->format->form == FORM_INSTRUCTION;
    color = links_meaning                     ? theme->accent.ink
            : item->format->form == FORM_TEXT ? theme->string
                                              : theme->muted;
    Rect text = put_text(scene, row, ALIGN_LEFT, font, color,
                         on_one_line(scene, item_meaning(structure, item, false)));
    if (links_meaning) draw_link(scene, text, index);
}

void structure_panel(Scene *scene, Rect area, const ClassFilePage *page) {
    const Inspection *inspection = page->inspection;
    Rect inside = panel_begin_noted(scene, area, NULL, _("Structure"),
                                    _("What the bytes mean, in their order and under the names of the JVM's "
                                      "specification. An underlined index is a link."),
                                    page->name);
    float height = inside.width > 600 ? 26 : 23;
    size_t selected = inspection_row(inspection), count = inspection->rows->len;
    size_t parts = inspection_is_unfolded(inspection, inspection->item) ? 3 : 0;
    Scrolling scrolling = {PANE_PAGE,
                           (float)count * height,
                           height,
                           {(float)selected * height, (float)(selected + 1 + parts) * height},
                           0};
    RowRange range = rows_in_sight(scene, scroll_begin(scene, inside, scrolling), height, count);
    for (size_t i = range.first; i < range.end; i++)
        draw_row(scene, row_at(range.content, height, i), inspection->rows->pdata[i], page);
    scroll_end(scene);
    draw_end(scene->list);
}
