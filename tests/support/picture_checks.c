#include "support/picture_checks.h"

#define TOLERANCE 0.6F

const Item *picture_find_text(const Picture *picture, const char *part) {
    for (size_t i = 0; i < picture->list->items->len; i++) {
        const Item *item = draw_list_item(picture->list, i);
        if (item->text && strstr(item->text, part)) return item;
    }
    return NULL;
}

size_t picture_count_arrows(const Picture *picture) {
    size_t count = 0;
    for (size_t i = 0; i < picture->list->items->len; i++)
        count += draw_list_item(picture->list, i)->arrow_target != 0;
    return count;
}

static Rect visible_part(const Item *item) {
    return rect_inset(rect_intersect(item->rect, item->clip), TOLERANCE, TOLERANCE);
}

static bool leaves_its_groups(const DrawList *list, const Item *item) {
    Rect rect = visible_part(item);
    for (const Group *group = draw_list_group(list, item->group);;
         group = draw_list_group(list, group->parent)) {
        Rect inside = rect_intersect(rect, group->rect);
        if (inside.width < rect.width - TOLERANCE || inside.height < rect.height - TOLERANCE) return true;
        if (group == draw_list_group(list, 0)) return false;
    }
}

char *picture_find_flaw(const Picture *picture) {
    const DrawList *list = picture->list;
    for (size_t i = 0; i < list->items->len; i++) {
        const Item *item = draw_list_item(list, i);
        if (!item->text || rect_is_empty(visible_part(item))) continue;
        if (!g_utf8_validate(item->text, -1, NULL)) return g_strdup("a text is not UTF-8");
        if (leaves_its_groups(list, item)) return g_strdup_printf("\"%s\" leaves its place", item->text);
        for (size_t j = 0; j < i; j++) {
            const Item *other = draw_list_item(list, j);
            if (other->text && (other->layer == LAYER_OVERLAY) == (item->layer == LAYER_OVERLAY) &&
                rect_overlaps(visible_part(item), visible_part(other)))
                return g_strdup_printf("\"%s\" overlaps \"%s\"", item->text, other->text);
        }
    }
    return NULL;
}
