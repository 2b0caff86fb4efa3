/* What floats above the panels: help on the thing under the pointer, and the list of keys. */
#include "ui/panels/panels.h"

#define HELP_WIDTH 360.0F
#define HELP_PADDING 12.0F
#define KEY_ROW_HEIGHT 30.0F
#define LEAST_KEY_ROW_HEIGHT 23.0F
#define KEY_COLUMN_WIDTH 420.0F
#define LEAST_KEY_COLUMN_WIDTH 370.0F

/* Below the pointer, or above it if there is no room. */
static Rect beside_pointer(Position pointer, float width, float height, Rect window) {
    Rect room = rect_inset(window, 8, 8);
    float y = pointer.y + 22 + height <= rect_bottom(room) ? pointer.y + 22 : pointer.y - 14 - height;
    return (Rect){clamp(pointer.x - 16, room.x, rect_right(room) - width), MAX(y, room.y), width, height};
}

void help_overlay(Scene *scene, Rect window) {
    const Theme *theme = scene->theme;
    bool repeats = scene->uncut_text && scene->help_title && strstr(scene->help_title, scene->uncut_text);
    const struct {
        const char *text;
        Font font;
        Color color;
    } parts[] = {{scene->help_title, bold(14), theme->text},
                 {repeats ? NULL : scene->uncut_text, mono(13), theme->text},
                 {scene->help_text, sans(13.5F), theme->muted}};
    float width = 0, height = 0, heights[G_N_ELEMENTS(parts)] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        if (!parts[i].text) continue;
        width = MAX(width, MIN(measure(scene, parts[i].font, parts[i].text) + 1, HELP_WIDTH));
        heights[i] =
            MIN(paragraph_height(scene, parts[i].font, parts[i].text, HELP_WIDTH), window.height / 4) + 4;
        height += heights[i];
    }
    if (width == 0) return;

    Rect rect = beside_pointer(scene->view->pointer.position, width + 2 * HELP_PADDING, height + 16, window);
    begin_sheet(scene, "help", rect);
    Rect rest = rect_inset(rect, HELP_PADDING, 8);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        if (parts[i].text)
            put_paragraph(scene, cut_top(&rest, heights[i]), ALIGN_LEFT, parts[i].font, parts[i].color,
                          parts[i].text);
    draw_end(scene->list);
}

static void draw_key_row(Scene *scene, Rect row, ActionKind kind) {
    const Theme *theme = scene->theme;
    const ActionInfo *info = action_info(kind);
    if (scene_is_pointed_at(scene, row))
        highlight_row(scene, row, key_of("pointed key", 0), theme->accent.wash);
    scene_on_click(scene, row, (Action){.kind = kind});
    draw_begin(scene->list, (Group){.key = key_of("key", kind), .rect = row});
    Rect cap = rect_inset(cut_left(&row, 88), 2, 3);
    cut_left(&row, 8);
    draw_box(scene->list, cap, bordered(theme->inset, theme->border, 6));
    put_text(scene, cap, ALIGN_CENTER, medium(13), theme->text, _(info->key_names));
    put_fitted(scene, row, ALIGN_LEFT, sans(14.5F), 11.5F, theme->text, _(info->help));
    draw_end(scene->list);
}

void keys_overlay(Scene *scene, Rect window) {
    size_t count = ACTION_LISTED_END - 1,
           columns = (size_t)clamp((window.width - 60) / LEAST_KEY_COLUMN_WIDTH, 2, 3);
    size_t rows = (count + columns - 1) / columns;
    float row_height = clamp((window.height - 92) / (float)rows, LEAST_KEY_ROW_HEIGHT, KEY_ROW_HEIGHT);
    float height = (float)rows * row_height;
    Rect rect =
        rect_around(rect_center(window), MIN((float)columns * KEY_COLUMN_WIDTH + 36, window.width - 24),
                    MIN(height + 76, window.height - 16));
    begin_dialog(scene, "keys", rect, window);
    Rect rest = rect_inset(rect, 18, 14), title = cut_top(&rest, 34);
    take_left(scene, &title, bold(18), scene->theme->text, _("Keys"));
    put_note(scene, title, sans(13), scene->theme->muted, _("Every row can be clicked too."));
    cut_top(&rest, 10);
    Rect content =
        scroll_begin(scene, rest, (Scrolling){.pane = PANE_KEYS, .height = height, .row = row_height});
    RowRange shown = rows_in_sight(scene, content, row_height, rows);
    float width = (content.width + 12) / (float)columns;
    for (size_t i = 0; i < count; i++) {
        size_t column = i / rows, row = i % rows;
        Rect place = {content.x + width * (float)column, content.y, width - 12, height};
        if (row >= shown.first && row < shown.end)
            draw_key_row(scene, row_at(place, row_height, row), (ActionKind)(i + 1));
    }
    scroll_end(scene);
    draw_end(scene->list);
}
