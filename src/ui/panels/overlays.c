/* What floats above the panels: help on the thing under the pointer, and the list of keys. */
#include "ui/panels/panels.h"

#define HELP_WIDTH 360.0F
#define HELP_PADDING 12.0F
#define KEY_ROW_HEIGHT 30.0F

void begin_sheet(Scene *scene, const char *name, Rect rect) {
    const Theme *theme = scene->theme;
    draw_begin(scene->list, (Group){.key = key_of(name, 0), .rect = rect});
    for (int ring = 1; ring <= 4; ring++) {
        float spread = 1.5F * (float)ring;
        Rect shadow = rect_inset(rect, -spread, -spread);
        shadow.y += 3;
        draw_box(scene->list, shadow, filled(color_fade(theme->shadow, 0.14F), 10 + spread));
    }
    draw_box(scene->list, rect, bordered(theme->panel, theme->border, 10));
}

void begin_dialog(Scene *scene, const char *name, Rect rect, Rect window) {
    scene->list->layer = LAYER_OVERLAY;
    draw_box(scene->list, window, filled(scene->theme->shadow, 0));
    scene_on_click(scene, window, (Action){.kind = ACTION_CLOSE});
    begin_sheet(scene, name, rect);
}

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

    Rect rect = beside_pointer(scene->view->pointer, width + 2 * HELP_PADDING, height + 16, window);
    scene->list->layer = LAYER_OVERLAY;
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
    put_text(scene, row, ALIGN_LEFT, fitting(scene, sans(14.5F), 11.5F, _(info->help), row.width),
             theme->text, _(info->help));
    draw_end(scene->list);
}

void keys_overlay(Scene *scene, Rect window) {
    size_t count = ACTION_LISTED_END - 1, rows = (count + 1) / 2;
    float row_height = MIN(KEY_ROW_HEIGHT, (window.height - 92) / (float)rows);
    float height = (float)rows * row_height;
    Rect rect = rect_around(rect_center(window), MIN(860, window.width - 24), height + 76);
    begin_dialog(scene, "keys", rect, window);
    Rect rest = rect_inset(rect, 18, 14), title = cut_top(&rest, 34);
    take_left(scene, &title, bold(18), scene->theme->text, _("Keys"));
    put_note(scene, title, sans(13), scene->theme->muted, _("Every row can be clicked too."));
    cut_top(&rest, 10);
    const Rect columns[] = {{rest.x, rest.y, rest.width / 2 - 8, height},
                            {rest.x + rest.width / 2 + 8, rest.y, rest.width / 2 - 8, height}};
    for (size_t i = 0; i < count; i++)
        draw_key_row(scene, row_at(columns[i / rows], row_height, i % rows), (ActionKind)(i + 1));
    draw_end(scene->list);
}
