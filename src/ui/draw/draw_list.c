#include "ui/draw/draw_list.h"

DrawList *draw_list_new(Rect bounds) {
    DrawList *list = g_new0(DrawList, 1);
    list->items = g_array_new(false, false, sizeof(Item));
    list->groups = g_array_new(false, false, sizeof(Group));
    list->travels = g_array_new(false, false, sizeof(Travel));
    list->cuts = g_ptr_array_new();
    list->clip = bounds;
    draw_begin(list, (Group){.key = key_of("picture", 0), .rect = bounds});
    return list;
}

void draw_list_free(DrawList *list) {
    if (!list) return;
    g_array_unref(list->items);
    g_array_unref(list->groups);
    g_array_unref(list->travels);
    g_ptr_array_unref(list->cuts);
    arena_clear(&list->arena);
    g_free(list);
}

const Group *draw_list_find(const DrawList *list, Key key) {
    for (size_t i = 0; i < list->groups->len; i++)
        if (draw_list_group(list, i)->key == key) return draw_list_group(list, i);
    return NULL;
}

static bool item_looks_alike(const Item *a, const Item *b) {
    return a->rect.x == b->rect.x && a->rect.y == b->rect.y && a->rect.width == b->rect.width &&
           a->rect.height == b->rect.height && g_strcmp0(a->text, b->text) == 0 &&
           memcmp(&a->style.fill, &b->style.fill, sizeof(Color)) == 0 &&
           memcmp(&a->style.stroke, &b->style.stroke, sizeof(Color)) == 0;
}

bool draw_list_looks_alike(const DrawList *list, const DrawList *other) {
    if (list->items->len != other->items->len) return false;
    for (size_t i = 0; i < list->items->len; i++)
        if (!item_looks_alike(draw_list_item(list, i), draw_list_item(other, i))) return false;
    return true;
}

void draw_begin(DrawList *list, Group group) {
    group.parent = list->group;
    group.outer_layer = list->layer;
    list->layer = group.layer = MAX(group.layer, list->layer);
    list->group = list->groups->len;
    g_array_append_val(list->groups, group);
}

void draw_end(DrawList *list) {
    list->layer = draw_list_group(list, list->group)->outer_layer;
    list->group = draw_list_group(list, list->group)->parent;
}

static void add(DrawList *list, Item item) {
    item.layer = list->layer;
    item.clip = list->clip;
    item.group = list->group;
    g_array_append_val(list->items, item);
}

void draw_box(DrawList *list, Rect rect, Style style) {
    if (rect_overlaps(rect, list->clip)) add(list, (Item){.kind = ITEM_BOX, .rect = rect, .style = style});
}

void draw_image(DrawList *list, Rect rect, Image *image) {
    add(list, (Item){.kind = ITEM_BOX, .rect = rect, .style.fill = {255, 255, 255, 255}, .image = image});
}

void draw_text(DrawList *list, Rect rect, const char *text, Font font, Color color) {
    if (!rect_overlaps(rect, list->clip)) return;
    add(list, (Item){.kind = ITEM_TEXT, .rect = rect, .text = text, .font = font, .style.fill = color});
}

static void add_with_points(DrawList *list, Item item, const Position *points, size_t count) {
    item.points = arena_copy(&list->arena, points, count * sizeof *points);
    item.point_count = (uint32_t)count;
    add(list, item);
}

void draw_line(DrawList *list, const Position *points, size_t count, Style style) {
    draw_arrow(list, points, count, style, 0);
}

void draw_arrow(DrawList *list, const Position *points, size_t count, Style style, Key target) {
    add_with_points(list, (Item){.kind = ITEM_LINE, .style = style, .arrow_target = target}, points, count);
}

void draw_polygon(DrawList *list, const Position *points, size_t count, Color color) {
    add_with_points(list, (Item){.kind = ITEM_POLYGON, .style.fill = color}, points, count);
}

void draw_travel(DrawList *list, Travel travel) {
    g_array_append_val(list->travels, travel);
}

void draw_note_cut(DrawList *list, const char *text) {
    g_ptr_array_add(list->cuts, arena_strdup(&list->arena, text));
}

void item_arrowhead(const Item *arrow, Position corners[3]) {
    const float length = 7, half_width = 4.2F, overshoot = 2;
    size_t last = arrow->point_count - 1, earlier = last - 1;
    Position end = arrow->points[last];
    while (earlier > 0 && position_distance(arrow->points[earlier], end) < 2) earlier--;
    float distance = MAX(position_distance(arrow->points[earlier], end), 0.01F);
    Position along = {(end.x - arrow->points[earlier].x) / distance,
                      (end.y - arrow->points[earlier].y) / distance};
    Position tip = {end.x + along.x * overshoot, end.y + along.y * overshoot};
    Position base = {tip.x - along.x * length, tip.y - along.y * length};
    corners[0] = tip;
    corners[1] = (Position){base.x - along.y * half_width, base.y + along.x * half_width};
    corners[2] = (Position){base.x + along.y * half_width, base.y - along.x * half_width};
}

static Rect moved(Rect rect, Position offset) {
    return (Rect){rect.x + offset.x, rect.y + offset.y, rect.width, rect.height};
}

static const char *copy_text(DrawList *list, const char *text) {
    return text ? arena_strdup(&list->arena, text) : NULL;
}

void draw_list_take_in(DrawList *list, const DrawList *other, Position offset, uint64_t number) {
    uint32_t first = list->groups->len;
    for (size_t i = 0; i < other->groups->len; i++) {
        Group group = *draw_list_group(other, i);
        group.key = key_with(group.key, number);
        group.rect = moved(group.rect, offset);
        group.parent = i ? group.parent + first : 0;
        group.value = copy_text(list, group.value);
        g_array_append_val(list->groups, group);
    }
    for (size_t i = 1; i < other->items->len; i++) {
        Item item = *draw_list_item(other, i);
        item.group += first;
        item.rect = moved(item.rect, offset);
        item.clip = moved(item.clip, offset);
        item.text = copy_text(list, item.text);
        item.uncut_text = copy_text(list, item.uncut_text);
        if (item.arrow_target) item.arrow_target = key_with(item.arrow_target, number);
        if (item.points)
            item.points = arena_copy(&list->arena, item.points, item.point_count * sizeof *item.points);
        for (size_t at = 0; item.points && at < item.point_count; at++)
            item.points[at] = (Position){item.points[at].x + offset.x, item.points[at].y + offset.y};
        g_array_append_val(list->items, item);
    }
    for (guint i = 0; i < other->cuts->len; i++) draw_note_cut(list, other->cuts->pdata[i]);
    for (guint i = 0; i < other->travels->len; i++) {
        Travel travel = g_array_index(other->travels, Travel, i);
        draw_travel(list, (Travel){key_with(travel.from, number), key_with(travel.to, number),
                                   copy_text(list, travel.value)});
    }
}
