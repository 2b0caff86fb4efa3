#include "ui/widgets/widgets.h"

#define TEXT_GAP 8.0F
#define LINE_SPACING 1.3F
#define ROW_OVERHANG 4.0F /* into the padding below, if one more row then fits */

/* ---- Text ---- */

float measure(const Scene *scene, Font font, const char *text) {
    return text_width(scene->ruler, legible(scene, font), text);
}

Font fitting(const Scene *scene, Font font, float least_size, const char *text, float width) {
    float needed = measure(scene, font, text);
    if (needed > width) font.size = MAX(least_size, floorf(2 * font.size * width / needed) / 2);
    return legible(scene, font);
}

const char *method_name_within(const Scene *scene, const char *name, Font font, float width) {
    const char *dot = name + strcspn(name, ".(");
    return *dot == '.' && dot[1] != '<' && measure(scene, font, name) > width ? dot + 1 : name;
}

const char *name_within(Scene *scene, const char *name, Font font, float width) {
    const char *brief = method_name_within(scene, name, font, width);
    if (measure(scene, font, brief) <= width) return brief;
    const char *bare = format(scene, "%.*s", (int)strcspn(brief, "("), brief), *dot = strrchr(bare, '.');
    return dot && measure(scene, font, bare) > width ? dot + 1 : bare;
}

Rect put_text(Scene *scene, Rect area, Align align, Font font, Color color, const char *text) {
    bool has_height = area.height >= font.size;
    font = legible(scene, font);
    const char *shown = text_shorten(scene->ruler, font, text, area.width, &scene->list->arena);
    float width = MIN(measure(scene, font, shown), area.width);
    Rect rect = {area.x + (area.width - width) * (float)align / 2, rect_center(area).y - font.size / 2, width,
                 font.size};
    const char *uncut = strcmp(shown, text) != 0 ? arena_strdup(&scene->list->arena, text) : NULL;
    guint count = scene->list->items->len;
    if (*shown && has_height) draw_text(scene->list, rect, shown, font, color);
    if (scene->list->items->len > count) draw_list_item(scene->list, count)->uncut_text = uncut;
    if (*text && (uncut || !has_height) && scene_shows(scene, rect_inset(area, -1, -1)))
        draw_note_cut(scene->list, text);
    if (uncut && scene_is_pointed_at(scene, area)) scene->uncut_text = uncut;
    return (Rect){rect.x, area.y, width, area.height};
}

Rect put_fitted(Scene *scene, Rect area, Align align, Font font, float least_size, Color color,
                const char *text) {
    return put_text(scene, area, align, fitting(scene, font, least_size, text, area.width), color, text);
}

Rect take_left(Scene *scene, Rect *row, Font font, Color color, const char *text) {
    Rect rect = put_text(scene, *row, ALIGN_LEFT, font, color, text);
    cut_left(row, rect.width + TEXT_GAP);
    return rect;
}

Rect take_right(Scene *scene, Rect *row, Font font, Color color, const char *text) {
    Rect rect = put_text(scene, *row, ALIGN_RIGHT, font, color, text);
    cut_right(row, rect.width + TEXT_GAP);
    return rect;
}

Rect put_note(Scene *scene, Rect row, Font font, Color color, const char *text) {
    float width = measure(scene, font, text);
    if (row.width < (is_projected(scene) ? width : MIN(width, 7 * font.size))) return (Rect){0};
    return put_text(scene, row, ALIGN_RIGHT, font, color, text);
}

float paragraph_height(Scene *scene, Font font, const char *text, float width) {
    font = legible(scene, font);
    g_autoptr(GPtrArray) lines = text_wrap(scene->ruler, font, text, width, &scene->list->arena);
    return (float)lines->len * font.size * LINE_SPACING;
}

Font fitting_paragraph(Scene *scene, Font font, float least_size, const char *text, Rect area) {
    while (font.size > least_size && paragraph_height(scene, font, text, area.width) > area.height)
        font.size -= 1;
    return font;
}

void put_paragraph(Scene *scene, Rect area, Align align, Font font, Color color, const char *text) {
    font = legible(scene, font);
    g_autoptr(GPtrArray) lines = text_wrap(scene->ruler, font, text, area.width, &scene->list->arena);
    float height = font.size * LINE_SPACING;
    size_t count = MIN(lines->len, (size_t)(area.height / height + 0.01F));
    area.y += (area.height - (float)count * height) / 2;
    for (size_t i = 0; i < count; i++) {
        bool is_cut = i + 1 == count && count < lines->len;
        const char *line = is_cut ? format(scene, "%s …", (char *)lines->pdata[i]) : lines->pdata[i];
        put_text(scene, row_at(area, height, i), align, font, color, line);
    }
    if (count < lines->len && scene_shows(scene, area)) draw_note_cut(scene->list, text);
    if (count < lines->len && scene_is_pointed_at(scene, area)) scene->uncut_text = format(scene, "%s", text);
}

void put_hint(Scene *scene, Rect area, const char *text) {
    area = rect_inset(area, 6, 0);
    if (is_projected(scene) && paragraph_height(scene, sans(13), text, area.width) > area.height) return;
    put_paragraph(scene, area, ALIGN_CENTER, sans(13), scene->theme->muted, text);
}

/* ---- Panels and buttons ---- */

Rect share_left(Rect *rest, float width) {
    Rect share = cut_left(rest, roundf(width));
    cut_left(rest, PANEL_GAP);
    return share;
}

Rect share_right(Rect *rest, float width) {
    Rect share = cut_right(rest, roundf(width));
    cut_right(rest, PANEL_GAP);
    return share;
}

Rect share_top(Rect *rest, float height) {
    Rect share = cut_top(rest, roundf(height));
    cut_top(rest, PANEL_GAP);
    return share;
}

Rect share_bottom(Rect *rest, float height) {
    Rect share = cut_bottom(rest, roundf(height));
    cut_bottom(rest, PANEL_GAP);
    return share;
}

void on_labelled_click(Scene *scene, Rect rect, Action action, const char *label) {
    GArray *zones = scene->picture->zones;
    guint count = zones->len;
    scene_on_click(scene, rect, action);
    if (zones->len > count) g_array_index(zones, Zone, count).label = format(scene, "%s", label);
}

Panel panel_begin(Scene *scene, Rect area, const char *name, const char *title, const char *help) {
    const Theme *theme = scene->theme;
    bool is_low = area.height < 100;
    draw_begin(scene->list, (Group){.key = key_of(help, 0), .rect = area});
    draw_box(scene->list, area, bordered(theme->panel, theme->border, 10));
    if (name) name_part(scene, name, area);
    Rect header = rect_inset(cut_top(&area, is_low ? 30 : PANEL_TITLE_HEIGHT), PANEL_PADDING + 2, 0);
    cut_top(&header, 3);
    Rect label = take_left(scene, &header, bold(14.5F), theme->text, title);
    scene_help(scene, label, title, help);
    if (name)
        on_labelled_click(scene, rect_around(rect_center(label), label.width + 12, 30.5F),
                          (Action){.kind = ACTION_ENLARGE, .subject = landmark_key(name)}, title);
    cut_bottom(&area, is_low ? 6 : PANEL_PADDING);
    return (Panel){header, rect_inset(area, PANEL_PADDING, 0)};
}

Rect panel_begin_noted(Scene *scene, Rect area, const char *name, const char *title, const char *help,
                       const char *note) {
    Panel panel = panel_begin(scene, area, name, title, help);
    put_note(scene, panel.header, sans(13), scene->theme->muted, note);
    return panel.inside;
}

static void button_help(Scene *scene, Rect rect, ActionKind kind) {
    if (kind >= ACTION_LISTED_END) return;
    const ActionInfo *info = action_info(kind);
    ActionKind reverse = action_reversed(kind);
    scene_help(scene, rect, _(info->help),
               reverse ? format(scene, _("Key: %s. Backwards: %s, or a right click."), _(info->key_names),
                                _(action_info(reverse)->key_names))
                       : format(scene, _("Key: %s"), _(info->key_names)));
}

void button(Scene *scene, Rect rect, const char *label, ButtonLook look, Action action) {
    if (scene->view->is_film) return;
    const Theme *theme = scene->theme;
    const struct {
        Color fill, border, text;
    } looks[] = {
        [BUTTON_PLAIN] = {theme->inset, theme->border, theme->text},
        [BUTTON_PRIMARY] = {theme->accent.ink, theme->accent.ink, theme->on_accent},
        [BUTTON_QUIET] = {theme->panel, theme->panel, theme->muted},
        [BUTTON_CHOSEN] = {theme->accent.wash, theme->accent.wash, theme->accent.ink},
        [BUTTON_DISABLED] = {theme->panel, theme->border, color_fade(theme->muted, 0.55F)},
    };
    bool is_lit = look != BUTTON_DISABLED && scene_is_pointed_at(scene, rect);
    Color fill = color_mix(looks[look].fill, theme->text, is_lit ? 0.08F : 0);
    Rect inside = rect_inset(rect, 3, 0);
    draw_begin(scene->list,
               (Group){.key = key_with(key_of("button", action.kind), action.subject), .rect = rect});
    draw_box(scene->list, rect, bordered(fill, looks[look].border, 7));
    put_fitted(scene, inside, ALIGN_CENTER, medium(rect.height < 26 ? 12.5F : 14), 11, looks[look].text,
               label);
    draw_end(scene->list);
    if (look != BUTTON_DISABLED) on_labelled_click(scene, rect, action, label);
    if (action_reversed(action.kind))
        scene_on_second_click(scene, rect, (Action){.kind = action_reversed(action.kind)});
    button_help(scene, rect, action.kind);
}

void draw_usage_bar(Scene *scene, Rect bar, Usage usage, Color ink, Color ground) {
    Rect used = bar;
    used.width =
        usage.used ? MAX(2, bar.width * (float)usage.used / (float)MAX(usage.capacity, usage.used)) : 1;
    draw_box(scene->list, bar, filled(ground, 3));
    /* An empty bar still has a filling, which then has something to grow from and to shrink to. */
    draw_box(scene->list, used, filled(usage.used ? ink : (Color){0}, 3));
}

/* ---- Scrolling ---- */

/* Moves on by half a page at a time, so that most steps do not scroll at all. */
static float following_offset(Scrolling scrolling, float page) {
    float beyond = scrolling.focus.bottom + MIN(scrolling.row, page / 4) - (scrolling.context + page);
    float offset = scrolling.context + (beyond > 0 ? ceilf(beyond / (page / 2)) * (page / 2) : 0);
    return MIN(offset, scrolling.focus.top);
}

static void draw_scroll_bar(Scene *scene, Pane pane) {
    const Extent *extent = &scene->picture->panes[pane];
    Rect track = {rect_right(extent->rect) + 4, extent->rect.y, 4, extent->rect.height}, thumb = track;
    thumb.height = MAX(MIN(18, track.height), track.height * track.height / (track.height + extent->limit));
    thumb.y += (track.height - thumb.height) * extent->offset / extent->limit;
    draw_begin(scene->list, (Group){.key = key_of("scroll bar", pane), .rect = track});
    draw_box(scene->list, track, filled(color_fade(scene->theme->border, 0.5F), 2));
    draw_box(scene->list, thumb, filled(color_fade(scene->theme->muted, 0.55F), 2));
    draw_end(scene->list);
    scene_on_click(scene, rect_inset(track, -5, 0), (Action){.kind = ACTION_DRAG_SCROLL, .subject = pane});
}

Rect scroll_begin(Scene *scene, Rect area, Scrolling scrolling) {
    float row = MAX(scrolling.row, 1);
    if (scrolling.height > area.height + 0.5F) area.height = floorf((area.height + ROW_OVERHANG) / row) * row;
    const Scroll *scroll = &scene->view->scrolls[scrolling.pane];
    float limit = scrolling.height > area.height + 0.5F ? scrolling.height - area.height : 0;
    float wanted = scroll->is_held ? scroll->offset : following_offset(scrolling, MAX(area.height, 1));
    float offset = clamp(roundf(wanted / row) * row, 0, limit);
    scene->picture->panes[scrolling.pane] = (Extent){area, offset, limit, row};
    if (limit > 0 && area.height > 0) draw_scroll_bar(scene, scrolling.pane);

    Rect content = {area.x, area.y - offset, area.width, scrolling.height};
    draw_begin(scene->list, (Group){.key = key_of("pane", scrolling.pane), .rect = content});
    scene->list->clip = rect_inset(area, -4, 0);
    return content;
}

void scroll_end(Scene *scene) {
    scene->list->clip = draw_list_group(scene->list, 0)->rect;
    draw_end(scene->list);
}

RowRange rows_in_sight(const Scene *scene, Rect content, float row, size_t count) {
    float above = scene->list->clip.y - content.y;
    return (RowRange){content, (size_t)MAX(0, roundf(above / row)),
                      MIN(count, (size_t)MAX(0, roundf((above + scene->list->clip.height) / row)))};
}

RowRange rows_begin(Scene *scene, Rect area, Pane pane, float row, size_t count, size_t focus) {
    Scrolling scrolling = {pane, (float)count * row, row, row_span(row, focus), 0};
    return rows_in_sight(scene, scroll_begin(scene, area, scrolling), row, count);
}

void highlight_row(Scene *scene, Rect row, Key key, Color color) {
    draw_begin(scene->list, (Group){.key = key, .rect = row});
    draw_box(scene->list, rect_inset(row, -3, 0), filled(color, 5));
    draw_end(scene->list);
}

/* ---- What floats ---- */

void begin_sheet(Scene *scene, const char *name, Rect rect) {
    const Theme *theme = scene->theme;
    draw_begin(scene->list, (Group){.key = key_of(name, 0), .rect = rect, .layer = LAYER_OVERLAY});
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
    scene_on_second_click(scene, window, (Action){.kind = ACTION_NONE});
    begin_sheet(scene, name, rect);
}
