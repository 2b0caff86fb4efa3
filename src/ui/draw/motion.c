#include "ui/draw/motion.h"

enum { NO_PARTNER = -1, SAMPLES_PER_LINE = 96 };

/* One of the two pictures, and what each part of it corresponds to in the other. */
typedef struct {
    const DrawList *list;
    bool is_earlier;
    int *item_partners, *group_partners;
    Position *shifts;   /* how far each group is, at this time, from where its own picture has it */
    Layer *layers;      /* of each group in the earlier picture, which raises what is about to move */
    bool *is_receiving; /* for each group: a value is on its way there */
} Side;

typedef struct {
    Side before, after;
    float time, progress; /* the latter starts and stops gently */
    DrawList *out;
} Motion;

/* Rises smoothly from 0 to 1 while time goes from `start` to `end`. */
static float ramp(float time, float start, float end) {
    float part = clamp((time - start) / (end - start), 0, 1);
    return part * part * (3 - 2 * part);
}

/* ---- Finding partners ---- */

static Key item_key(const DrawList *list, size_t index) {
    const Item *item = draw_list_item(list, index);
    Key key = key_with(draw_list_group(list, item->group)->key, item->kind);
    return key_with(key, item->text ? g_str_hash(item->text) : item->arrow_target);
}

static Key group_key(const DrawList *list, size_t index) {
    return draw_list_group(list, index)->key;
}

typedef struct {
    Key key;
    int index;
} Entry;

static int compare_entries(const void *first, const void *second) {
    const Entry *a = first, *b = second;
    return a->key != b->key ? (a->key < b->key ? -1 : 1) : a->index - b->index;
}

static Entry *sort_by_key(const DrawList *list, size_t count, Key (*key_at)(const DrawList *, size_t)) {
    Entry *entries = g_new(Entry, count + 1);
    for (size_t i = 0; i < count; i++) entries[i] = (Entry){key_at(list, i), (int)i};
    qsort(entries, count, sizeof *entries, compare_entries);
    return entries;
}

/* Among equal keys the first goes with the first, the second with the second. */
static void pair_up(const Entry *old, size_t old_count, int *old_partners, const Entry *new, size_t new_count,
                    int *new_partners) {
    for (size_t i = 0; i < old_count; i++) old_partners[i] = NO_PARTNER;
    for (size_t i = 0; i < new_count; i++) new_partners[i] = NO_PARTNER;
    for (size_t i = 0, j = 0; i < old_count && j < new_count;) {
        Key old_key = old[i].key, new_key = new[j].key;
        if (old_key == new_key) {
            old_partners[old[i].index] = new[j].index;
            new_partners[new[j].index] = old[i].index;
        }
        i += old_key <= new_key;
        j += new_key <= old_key;
    }
}

static void find_partners(Side *before, Side *after) {
    const DrawList *old = before->list, *new = after->list;
    g_autofree Entry *old_items = sort_by_key(old, old->items->len, item_key);
    g_autofree Entry *new_items = sort_by_key(new, new->items->len, item_key);
    pair_up(old_items, old->items->len, before->item_partners, new_items, new->items->len,
            after->item_partners);
    g_autofree Entry *old_groups = sort_by_key(old, old->groups->len, group_key);
    g_autofree Entry *new_groups = sort_by_key(new, new->groups->len, group_key);
    pair_up(old_groups, old->groups->len, before->group_partners, new_groups, new->groups->len,
            after->group_partners);
}

static Side side_new(const DrawList *list, bool is_earlier, Arena *arena) {
    size_t groups = list->groups->len;
    return (Side){list,
                  is_earlier,
                  ARENA_NEW(arena, int, list->items->len + 1),
                  ARENA_NEW(arena, int, groups),
                  ARENA_NEW(arena, Position, groups),
                  ARENA_NEW(arena, Layer, groups),
                  ARENA_NEW(arena, bool, groups)};
}

static Position detour_of(const Group *group, float progress) {
    return position_on_curve((Position[]){{0, 0}, group->bends[0], group->bends[1], {0, 0}}, progress);
}

/* `away` is 0 when the side's own picture is showing. A group with no partner rides on its parent. */
static void place_groups(Side *side, const Side *other, float away) {
    for (size_t i = 1; i < side->list->groups->len; i++) {
        const Group *group = draw_list_group(side->list, i);
        Position base = side->shifts[group->parent], way = group->entrance;
        side->layers[i] = side->layers[group->parent];
        if (side->group_partners[i] != NO_PARTNER) {
            const Group *partner = draw_list_group(other->list, (size_t)side->group_partners[i]);
            Rect there = partner->rect;
            side->layers[i] = side->is_earlier ? group->layer : partner->layer;
            base = side->is_earlier ? detour_of(group, away) : detour_of(partner, 1 - away);
            way = (Position){there.x - group->rect.x, there.y - group->rect.y};
        }
        side->shifts[i] = (Position){base.x + way.x * away, base.y + way.y * away};
    }
}

/* ---- Items ---- */

static float line_length(const Item *line) {
    float length = 0;
    for (size_t i = 1; i < line->point_count; i++)
        length += position_distance(line->points[i - 1], line->points[i]);
    return length;
}

static Position point_along(const Item *line, float distance) {
    for (size_t i = 1; i < line->point_count; i++) {
        float part = position_distance(line->points[i - 1], line->points[i]);
        if (distance < part) return position_mix(line->points[i - 1], line->points[i], distance / part);
        distance -= part;
    }
    return line->points[line->point_count - 1];
}

static void mix_points(const Motion *motion, const Item *old, const Item *new, Item *item) {
    bool is_alike = old->point_count == new->point_count;
    float old_length = line_length(old), new_length = line_length(new);
    item->point_count = is_alike ? new->point_count : SAMPLES_PER_LINE;
    item->points = ARENA_NEW(&motion->out->arena, Position, item->point_count);
    for (size_t i = 0; i < item->point_count; i++) {
        float part = (float)i / (SAMPLES_PER_LINE - 1);
        Position from = is_alike ? old->points[i] : point_along(old, part * old_length);
        Position to = is_alike ? new->points[i] : point_along(new, part * new_length);
        item->points[i] = position_mix(from, to, motion->progress);
    }
}

static Item glide(const Motion *motion, const Item *old, const Item *new) {
    float progress = motion->progress;
    Item item = progress < 0.5F ? *old : *new;
    item.layer = old->layer;
    item.rect = rect_mix(old->rect, new->rect, progress);
    const Group *group = draw_list_group(motion->before.list, old->group);
    Position detour = detour_of(group, progress);
    /* What flies keeps its size, even if it has to be cut to fit where it lands. */
    if (group->bends[0].x != 0 || group->bends[0].y != 0) {
        Rect size = rect_mix(old->rect, new->rect, ramp(motion->time, 0.85F, 1));
        item.rect = (Rect){item.rect.x, item.rect.y, size.width, size.height};
    }
    item.rect.x += detour.x;
    item.rect.y += detour.y;
    item.clip = rect_mix(old->clip, new->clip, progress);
    item.font.size = mix(old->font.size, new->font.size, progress);
    item.style.fill = color_mix(old->style.fill, new->style.fill, progress);
    item.style.stroke = color_mix(old->style.stroke, new->style.stroke, progress);
    item.style.stroke_width = mix(old->style.stroke_width, new->style.stroke_width, progress);
    if (item.points) mix_points(motion, old, new, &item);
    return item;
}

static Position shift_of(const Side *side, const Group *group) {
    return side->shifts[group - draw_list_group(side->list, 0)];
}

/* An item that only one picture has. It moves with its group, and an arrow's tip with its target. */
static Item fade(const Motion *motion, const Side *side, const Item *original, float opacity) {
    Item item = *original;
    Position shift = side->shifts[item.group];
    const Group *target = item.arrow_target ? draw_list_find(side->list, item.arrow_target) : NULL;
    if (item.layer == LAYER_CARDS || item.layer == LAYER_RAISED)
        item.layer = MAX(LAYER_CARDS, side->layers[item.group]);
    item.rect.x += shift.x;
    item.rect.y += shift.y;
    item.style.fill = color_fade(item.style.fill, opacity);
    item.style.stroke = color_fade(item.style.stroke, opacity);
    if (item.points) item.points = ARENA_NEW(&motion->out->arena, Position, item.point_count);
    for (size_t i = 0; item.points && i < item.point_count; i++) {
        float part = (float)i / (float)(item.point_count - 1);
        Position way = target ? position_mix(shift, shift_of(side, target), part) : shift;
        item.points[i] = (Position){original->points[i].x + way.x, original->points[i].y + way.y};
    }
    return item;
}

static float opacity_of_new(const Motion *motion, const Item *item) {
    if (item->arrow_target || (item->text && motion->after.is_receiving[item->group]))
        return ramp(motion->time, 0.75F, 1);
    return ramp(motion->time, item->text ? 0.35F : 0.15F, 0.8F);
}

/* Adds the vanishing items from `index` on, up to the next one that stays: so each keeps its depth. */
static void add_vanishing(const Motion *motion, size_t index) {
    const Side *side = &motion->before;
    for (; index < side->list->items->len && side->item_partners[index] == NO_PARTNER; index++) {
        const Item *old = draw_list_item(side->list, index);
        bool is_replaced = side->group_partners[old->group] != NO_PARTNER;
        float gone = draw_list_group(side->list, old->group)->lingers
                         ? ramp(motion->time, 0.7F, 0.95F)
                         : ramp(motion->time, 0.05F, is_replaced ? 0.4F : 0.6F);
        Item item = fade(motion, side, old, 1 - gone);
        g_array_append_val(motion->out->items, item);
    }
}

static void add_items(const Motion *motion) {
    add_vanishing(motion, 0);
    for (size_t i = 0; i < motion->after.list->items->len; i++) {
        const Item *new = draw_list_item(motion->after.list, i);
        int partner = motion->after.item_partners[i];
        Item item = partner == NO_PARTNER
                        ? fade(motion, &motion->after, new, opacity_of_new(motion, new))
                        : glide(motion, draw_list_item(motion->before.list, (size_t)partner), new);
        g_array_append_val(motion->out->items, item);
        if (partner != NO_PARTNER) add_vanishing(motion, (size_t)partner + 1);
    }
    for (size_t i = 0; i < motion->out->items->len; i++) draw_list_item(motion->out, i)->group = 0;
}

/* ---- Travelling values ---- */

static void add_traveller(Motion *motion, Travel travel, const TravelLook *look) {
    const Group *from = draw_list_find(motion->before.list, travel.from);
    const Group *to = draw_list_find(motion->after.list, travel.to);
    if (!from || !to || (!travel.value && !to->value)) return;
    motion->after.is_receiving[to - draw_list_group(motion->after.list, 0)] = true;

    DrawList *out = motion->out;
    const char *value =
        text_shorten(look->ruler, look->font, travel.value ? travel.value : to->value, 200, &out->arena);
    float width = text_width(look->ruler, look->font, value);
    float opacity = ramp(motion->time, 0, 0.1F) - ramp(motion->time, 0.85F, 1);
    Position center =
        position_mix(rect_center(from->rect), rect_center(to->rect), ramp(motion->time, 0, 0.88F));
    Style box = look->box;
    box.fill = color_fade(box.fill, opacity);
    box.stroke = color_fade(box.stroke, opacity);
    draw_box(out, rect_around(center, MAX(width + 24, 56), look->font.size + 14), box);
    draw_text(out, rect_around(center, width, look->font.size), value, look->font, box.stroke);
}

DrawList *motion_between(const DrawList *before, const DrawList *after, float time, const TravelLook *look) {
    g_auto(Arena) scratch = {0};
    Motion motion = {side_new(before, true, &scratch), side_new(after, false, &scratch), time,
                     ramp(time, 0, 1), draw_list_new(draw_list_group(after, 0)->rect)};
    find_partners(&motion.before, &motion.after);
    place_groups(&motion.before, &motion.after, motion.progress);
    place_groups(&motion.after, &motion.before, 1 - motion.progress);
    motion.out->layer = LAYER_FLYING;
    for (size_t i = 0; i < before->travels->len; i++)
        add_traveller(&motion, g_array_index(before->travels, Travel, i), look);
    add_items(&motion);
    return motion.out;
}
