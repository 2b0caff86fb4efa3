/* The room that is left is kept as a list of its largest rectangles, which may overlap (Jylänki, 2010). Where
 * a box fits into none, the boxes before it try their next best places, the latest first. */
#include "ui/layout/packing.h"

#define ENDLESS 1e7F

enum { MOST_SEARCHED_BOXES = 24, MOST_TRIES = 600 };

typedef struct {
    Position at;
    float cost;
} Spot;

typedef struct {
    const Packing *packing;
    uint32_t settled_count; /* of the boxes that are no strays */
    int tries_left;
} Search;

/* ---- The room ---- */

static Rect rect_at(const GArray *room, size_t index) {
    return g_array_index(room, Rect, index);
}

static GArray *room_of_page(float width, float height) {
    return g_array_append_vals(g_array_new(false, false, sizeof(Rect)), &(Rect){0, 0, width, height}, 1);
}

static bool encloses(Rect outer, Rect inner) {
    return outer.x <= inner.x && outer.y <= inner.y && rect_right(outer) >= rect_right(inner) &&
           rect_bottom(outer) >= rect_bottom(inner);
}

static void add_unless_enclosed(GArray *room, Rect rect) {
    if (rect_is_empty(rect)) return;
    for (size_t i = room->len; i-- > 0;) {
        if (encloses(rect_at(room, i), rect)) return;
        if (encloses(rect, rect_at(room, i))) g_array_remove_index(room, i);
    }
    g_array_append_val(room, rect);
}

static GArray *room_without(const GArray *room, const PackedBox *box) {
    Rect used = {box->at.x, box->at.y, box->width, box->height};
    GArray *rest = g_array_new(false, false, sizeof(Rect));
    for (size_t i = 0; i < room->len; i++)
        if (!rect_overlaps(rect_at(room, i), used))
            g_array_append_vals(rest, &g_array_index(room, Rect, i), 1);
    for (size_t i = 0; i < room->len; i++) {
        Rect free = rect_at(room, i);
        if (!rect_overlaps(free, used)) continue;
        Rect sides[] = {{free.x, free.y, free.width, used.y - free.y},
                        {free.x, free.y, used.x - free.x, free.height},
                        {rect_right(used), free.y, rect_right(free) - rect_right(used), free.height},
                        {free.x, rect_bottom(used), free.width, rect_bottom(free) - rect_bottom(used)}};
        for (size_t j = 0; j < G_N_ELEMENTS(sides); j++) add_unless_enclosed(rest, sides[j]);
    }
    return rest;
}

static bool holds(Rect rect, const PackedBox *box) {
    return rect.width >= box->width && rect.height >= box->height;
}

static bool has_room_for(const GArray *room, const PackedBox *box) {
    for (size_t i = 0; i < room->len; i++)
        if (holds(rect_at(room, i), box)) return true;
    return box->width == 0;
}

/* ---- Where a box may go ---- */

static int compare_spots(const void *first, const void *second) {
    const Spot *a = first, *b = second;
    float difference = a->cost != b->cost ? a->cost - b->cost : a->at.x - b->at.x;
    return (difference > 0) - (difference < 0);
}

static void add_spot(GArray *spots, Position at, float cost) {
    for (size_t i = 0; i < spots->len; i++)
        if (position_distance(g_array_index(spots, Spot, i).at, at) == 0) return;
    g_array_append_vals(spots, &(Spot){at, cost}, 1);
}

/* The best first. */
static GArray *list_spots(const GArray *room, const PackedBox *box) {
    GArray *spots = g_array_new(false, false, sizeof(Spot));
    const PackedBox *near = box->near;
    for (size_t i = 0; i < room->len; i++) {
        Rect rect = rect_at(room, i);
        if (!holds(rect, box)) continue;
        Position corner = {rect.x, rect.y};
        if (!near) {
            add_spot(spots, corner, corner.y);
            continue;
        }
        Position wanted = {near->at.x + (box->is_stray ? floorf((near->width - box->width) / 2) : 0),
                           near->at.y + near->height};
        Position nearest = {clamp(wanted.x, rect.x, rect_right(rect) - box->width), rect.y};
        add_spot(spots, nearest, position_distance(nearest, wanted));
        add_spot(spots, corner, position_distance(corner, wanted));
    }
    g_array_sort(spots, compare_spots);
    return spots;
}

/* ---- Packing ---- */

static bool place_from(Search *search, uint32_t index, const GArray *room) {
    const Packing *packing = search->packing;
    if (index <= search->settled_count && !has_room_for(room, &packing->spare)) return false;
    for (uint32_t i = index; i < packing->count; i++)
        if (!has_room_for(room, &packing->boxes[i])) return false;
    if (index == packing->count) return true;

    PackedBox *box = &packing->boxes[index];
    g_autoptr(GArray) spots = list_spots(room, box);
    for (size_t i = 0; i < spots->len && search->tries_left-- > 0; i++) {
        box->at = g_array_index(spots, Spot, i).at;
        g_autoptr(GArray) rest = room_without(room, box);
        if (place_from(search, index + 1, rest)) return true;
    }
    return false;
}

static bool place_each_at_its_best(const Packing *packing, float width, float height) {
    g_autoptr(GArray) room = room_of_page(width, height);
    for (PackedBox *box = packing->boxes; box < packing->boxes + packing->count; box++) {
        g_autoptr(GArray) spots = list_spots(room, box), before = room;
        room = NULL;
        if (!spots->len) return false;
        box->at = g_array_index(spots, Spot, 0).at;
        room = room_without(before, box);
    }
    return true;
}

bool pack_within_page(const Packing *packing) {
    Search search = {packing, 0, MOST_TRIES};
    float area = 0;
    for (const PackedBox *box = packing->boxes; box < packing->boxes + packing->count; box++) {
        area += box->width * box->height;
        search.settled_count += !box->is_stray;
    }
    if (area > packing->width * packing->height) return false;
    if (packing->count > MOST_SEARCHED_BOXES)
        return place_each_at_its_best(packing, packing->width, packing->height);
    g_autoptr(GArray) room = room_of_page(packing->width, packing->height);
    return place_from(&search, 0, room);
}

void pack_beyond_page(const Packing *packing) {
    float width = packing->width;
    for (uint32_t i = 0; i < packing->count; i++) width = MAX(width, packing->boxes[i].width);
    place_each_at_its_best(packing, width, ENDLESS);
}
