#include "ui/draw/legibility.h"

#include "base/language.h"

#define ASCENT 0.8F /* of the font's size */
#define DESCENT 0.18F
#define THIN 2.0F
#define TOLERANCE 0.75F

Rect item_ink(const Item *item, const Ruler *ruler) {
    if (item->kind != ITEM_TEXT) return (Rect){0};
    size_t length = strlen(item->text), before = strspn(item->text, " "), after = 0;
    if (before == length) return (Rect){0};
    while (item->text[length - 1 - after] == ' ') after++;
    float size = item->font.size, space = text_width(ruler, item->font, " ");
    return (Rect){item->rect.x + (float)before * space, item_baseline(item) - ASCENT * size,
                  item->rect.width - (float)(before + after) * space, (ASCENT + DESCENT) * size};
}

static bool encloses(Rect outer, Rect inner) {
    return inner.x >= outer.x && inner.y >= outer.y && rect_right(inner) <= rect_right(outer) &&
           rect_bottom(inner) <= rect_bottom(outer);
}

/* A ring is in the way even below a text. Any other box is only if it lies on top, and is more than a rule.
 */
static bool box_crosses(const Item *box, Rect ink, bool is_on_top) {
    if (box->kind != ITEM_BOX || !rect_overlaps(rect_intersect(box->rect, box->clip), ink)) return false;
    float width = box->style.stroke_width;
    bool is_ring = box->layer == LAYER_RAISED && !box->style.fill.alpha && width >= THIN;
    if (!is_ring && (!is_on_top || box->rect.height < THIN)) return false;
    return box->style.fill.alpha == UINT8_MAX ||
           (width > 0 && !encloses(rect_inset(box->rect, width, width), ink));
}

static char *find_obstacle(const DrawList *list, const Ruler *ruler, size_t index, Rect ink) {
    const Item *text = draw_list_item(list, index);
    for (size_t i = 0; i < list->items->len; i++) {
        const Item *other = draw_list_item(list, i);
        if (i == index || !rect_overlaps(other->rect, ink)) continue;
        bool is_on_top = other->layer > text->layer || (other->layer == text->layer && i > index);
        if (is_on_top && rect_overlaps(rect_intersect(item_ink(other, ruler), other->clip), ink))
            return g_strdup_printf(_("\"%s\" overlaps \"%s\"."), other->text, text->text);
        if (box_crosses(other, ink, is_on_top))
            return g_strdup_printf(_("A ring or a box crosses \"%s\"."), text->text);
    }
    return NULL;
}

static char *tell_cut(const char *text) {
    return g_strdup_printf(_("\"%s\" has no room to be shown whole."), text);
}

void legibility_find_flaws(const DrawList *list, const Ruler *ruler, float least_size, GPtrArray *flaws) {
    const Item *smallest = NULL;
    for (guint i = 0; i < list->cuts->len; i++) g_ptr_array_add(flaws, tell_cut(list->cuts->pdata[i]));
    for (size_t i = 0; i < list->items->len; i++) {
        const Item *item = draw_list_item(list, i);
        Rect ink = rect_inset(item_ink(item, ruler), TOLERANCE, TOLERANCE);
        if (!rect_overlaps(ink, item->clip)) continue;
        if (!smallest || item->font.size < smallest->font.size) smallest = item;
        char *flaw = encloses(item->clip, ink) ? find_obstacle(list, ruler, i, ink) : tell_cut(item->text);
        if (flaw) g_ptr_array_add(flaws, flaw);
    }
    if (smallest && smallest->font.size < least_size)
        g_ptr_array_add(flaws, g_strdup_printf(_("\"%s\" is only %d pixels high."), smallest->text,
                                               (int)smallest->font.size));
}
