/* The bytes in rows. Each item has a band of its own, and its bytes have the colour of its kind. */
#include "ui/class_file/class_file_page.h"

typedef struct {
    uint32_t columns;
    bool has_letters;
    float cell; /* the width of a byte */
} Grid;

/* In cells: */
#define MARGIN 2.1F
#define LETTER 0.36F

static float cells_of(Grid grid) {
    return MARGIN + (float)grid.columns * (1 + (grid.has_letters ? LETTER : 0)) +
           (grid.has_letters ? 0.5F : 0);
}

float hex_panel_width(float window_width) {
    return window_width >= 1400 ? 730 : window_width >= 1200 ? 620 : window_width >= 940 ? 470 : 280;
}

static Grid grid_for(float width) {
    Grid grid = {width >= 420 ? 16 : 8, width >= 560 || (width < 420 && width >= 310), 0};
    grid.cell = MIN(30, width / cells_of(grid));
    return grid;
}

static Rect cell_at(Rect row, Grid grid, uint32_t column) {
    return (Rect){row.x + (MARGIN + (float)column) * grid.cell, row.y, grid.cell, row.height};
}

static Rect letter_at(Rect row, Grid grid, uint32_t column) {
    return (Rect){cell_at(row, grid, grid.columns).x + (0.5F + LETTER * (float)column) * grid.cell, row.y,
                  LETTER * grid.cell, row.height};
}

/* Behind what the item has in the row that starts at `start`. */
static void draw_band(Scene *scene, Rect row, Grid grid, uint32_t start, const ClassItem *item, Style style) {
    uint32_t first = MAX(item->offset, start), end = MIN(item->offset + item->size, start + grid.columns);
    if (first < end)
        draw_box(
            scene->list,
            rect_inset(rect_union(cell_at(row, grid, first - start), cell_at(row, grid, end - 1 - start)),
                       1.5F, 1.5F),
            style);
}

static void draw_byte(Scene *scene, Rect row, Grid grid, uint32_t offset, const Inspection *inspection) {
    const Theme *theme = scene->theme;
    const Structure *structure = &inspection->structure;
    const ClassItem *leaf = structure_leaf_at(structure, offset);
    uint8_t value = inspection->copy[offset];
    Rect cell = cell_at(row, grid, offset % grid.columns),
         letter = letter_at(row, grid, offset % grid.columns);
    bool is_changed = inspection_is_changed_at(inspection, offset);
    Color color = item_color(scene, structure, leaf);
    float size = roundf(grid.cell * 1.08F) / 2;
    if (is_changed) draw_box(scene->list, rect_inset(cell, 1.5F, 1.5F), filled(theme->error.ink, 5));
    put_text(scene, cell, ALIGN_CENTER, is_changed ? mono_bold(size) : mono(size),
             is_changed ? theme->on_accent : color, format(scene, "%02x", value));
    scene_on_click(scene, cell, page_action(INSPECT_BYTE, offset));
    explain_item(scene, cell, structure, leaf, offset);
    if (!grid.has_letters) return;
    bool is_letter = leaf->format->form == FORM_TEXT && g_ascii_isprint(value);
    if (item_covers(inspection->item, offset))
        draw_box(scene->list, rect_inset(letter, 0, 1.5F), filled(theme->touch.wash, 0));
    put_text(scene, letter, ALIGN_CENTER, mono(size), is_letter ? color : color_fade(theme->comment, 0.6F),
             is_letter ? format(scene, "%c", value) : "·");
    scene_on_click(scene, letter, page_action(INSPECT_BYTE, offset));
}

static void draw_row(Scene *scene, Rect row, Grid grid, uint32_t start, const ClassFilePage *page) {
    const Theme *theme = scene->theme;
    const Inspection *inspection = page->inspection;
    const Structure *structure = &inspection->structure;
    const ClassItem *link = inspection_link(inspection, inspection->item);
    uint32_t end = MIN(start + grid.columns, (uint32_t)structure->bytes.size);
    Rect margin = {row.x, row.y, (MARGIN - 0.3F) * grid.cell, row.height};
    put_fitted(scene, margin, ALIGN_RIGHT, mono(roundf(grid.cell) / 2), 9, theme->comment,
               format(scene, "%04x", start));
    for (uint32_t offset = start; offset < end;) {
        const ClassItem *leaf = structure_leaf_at(structure, offset);
        draw_band(scene, row, grid, start, leaf, filled(color_mix(theme->inset, theme->border, 0.3F), 5));
        offset = leaf->offset + leaf->size;
    }
    if (page->pointed) draw_band(scene, row, grid, start, page->pointed, filled(theme->accent.wash, 5));
    draw_band(scene, row, grid, start, inspection->item, filled(theme->touch.wash, 5));
    if (link) draw_band(scene, row, grid, start, link, dashed((Color){0}, theme->accent.ink, 5));
    for (uint32_t offset = start; offset < end; offset++) draw_byte(scene, row, grid, offset, inspection);
    if (inspection->offset - start >= end - start || !item_covers(inspection->item, inspection->offset))
        return;
    Rect cursor = rect_inset(cell_at(row, grid, inspection->offset - start), 0.5F, 0.5F);
    draw_begin(scene->list, (Group){.key = key_of("selected byte", 0), .rect = cursor});
    draw_box(scene->list, cursor, outlined((Tone){.ink = theme->touch.ink}, 5));
    draw_end(scene->list);
}

void hex_panel(Scene *scene, Rect area, const ClassFilePage *page) {
    const Inspection *inspection = page->inspection;
    size_t size = inspection->structure.bytes.size;
    Rect inside = panel_begin_noted(
        scene, area, NULL, _("Bytes"),
        _("The file as it lies on the disk, in hexadecimal. Blue bytes are indexes, violet ones tags and "
          "opcodes, and green ones text."),
        format(scene, _("0x%04x of %s bytes"), inspection->offset, format_count(scene, size)));
    Grid grid = grid_for(inside.width);
    float height = roundf(grid.cell * 0.92F);
    size_t count = (size + grid.columns - 1) / grid.columns;
    RowRange range = rows_begin(scene, inside, PANE_BYTES, height, count,
                                MIN(inspection->offset / grid.columns, count - 1));
    for (size_t i = range.first; i < range.end; i++)
        draw_row(scene, row_at(range.content, height, i), grid, (uint32_t)i * grid.columns, page);
    scroll_end(scene);
    draw_end(scene->list);
}
