/* A chain is a row from left to right, and a ring is cut open where it is entered. Where chains run together,
 * the longest keeps the first row and the others get rows below it. */
#include "ui/layout/structure.h"

#define GAP 38.0F
#define ROW_GAP 6.0F
#define WRAP_GAP 16.0F    /* more, for the arrow to the next line */
#define WRAP_MARGIN 14.0F /* at both sides, for the same */

typedef struct {
    uint32_t next;          /* NO_VERTEX for the last of all */
    uint32_t longest;       /* the referrer at the end of the longest chain into it */
    uint32_t length;        /* of that chain */
    uint32_t row, distance; /* the latter from the last of all */
} Bead;

typedef struct {
    float start, before, after; /* its position, and how far its nodes reach either way */
} Lane;

static void cut_ring(const Structure *structure, Bead *beads) {
    uint32_t at = 0;
    for (uint32_t i = structure->count; i-- > 0;)
        if (!structure->vertices[i].referrer_count) at = i;
    bool *is_seen = ARENA_NEW(structure->arena, bool, structure->count);
    for (; beads[at].next != NO_VERTEX; at = beads[at].next) {
        is_seen[at] = true;
        if (is_seen[beads[at].next]) {
            beads[at].next = NO_VERTEX;
            return;
        }
    }
}

/* Gives the vertices in an order in which each comes after all that lead to it. */
static uint32_t *measure_chains(const Structure *structure, Bead *beads) {
    uint32_t count = structure->count, listed = 0;
    uint32_t *order = ARENA_NEW(structure->arena, uint32_t, count),
             *awaited = ARENA_NEW(structure->arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        if (beads[i].next != NO_VERTEX) awaited[beads[i].next]++;
    for (uint32_t i = 0; i < count; i++)
        if (!awaited[i]) order[listed++] = i;
    for (uint32_t i = 0; i + 1 < count; i++) {
        const Bead *bead = &beads[order[i]];
        Bead *next = &beads[bead->next];
        if (bead->length >= next->length) {
            next->length = bead->length + 1;
            next->longest = order[i];
        }
        if (!--awaited[bead->next]) order[listed++] = bead->next;
    }
    return order;
}

/* Gives how many rows there are. A branch takes the first one that is free above its whole length. */
static uint32_t assign_rows(const Structure *structure, Bead *beads, const uint32_t *order) {
    uint32_t *free_from = ARENA_NEW(structure->arena, uint32_t, structure->count), rows = 1;
    for (uint32_t i = structure->count - 1; i-- > 0;)
        beads[order[i]].distance = beads[beads[order[i]].next].distance + 1;
    for (uint32_t i = structure->count - 1; i-- > 0;) {
        Bead *bead = &beads[order[i]];
        bead->row = beads[bead->next].row;
        if (beads[bead->next].longest == order[i]) continue;
        do bead->row++;
        while (free_from[bead->row] > bead->distance);
        free_from[bead->row] = bead->distance + bead->length + 1;
        rows = MAX(rows, bead->row + 1);
    }
    return rows;
}

static void widen(Lane *lane, float before, float after) {
    lane->before = MAX(lane->before, before);
    lane->after = MAX(lane->after, after);
}

static void space_out(Lane *lanes, uint32_t count, float gap) {
    for (uint32_t i = 1; i < count; i++)
        lanes[i].start = lanes[i - 1].start + lanes[i - 1].after + gap + lanes[i].before;
}

void arrange_in_rows(Structure *structure, float width) {
    uint32_t count = structure->count;
    Bead *beads = ARENA_NEW(structure->arena, Bead, count);
    float widest = 0, gap = GAP * structure->spacing;
    for (uint32_t i = 0; i < count; i++) {
        const Vertex *vertex = &structure->vertices[i];
        beads[i].next = vertex->arc_count ? vertex->arcs[0].to : NO_VERTEX;
        widest = MAX(widest, vertex->extent.width);
    }
    cut_ring(structure, beads);
    const uint32_t *order = measure_chains(structure, beads);
    uint32_t length = beads[order[count - 1]].length, *columns = ARENA_NEW(structure->arena, uint32_t, count);
    bool is_one_chain = assign_rows(structure, beads, order) == 1;
    bool wraps = is_one_chain && (float)count * (widest + gap) - gap > width;
    uint32_t across = wraps ? (uint32_t)MAX(2, (width - 2 * WRAP_MARGIN + gap) / (widest + gap)) : count;

    Lane *xs = ARENA_NEW(structure->arena, Lane, count), *ys = ARENA_NEW(structure->arena, Lane, count);
    for (uint32_t i = 0; i < count; i++) {
        const Vertex *vertex = &structure->vertices[i];
        columns[i] = (length - beads[i].distance) % across;
        beads[i].row += (length - beads[i].distance) / across;
        widen(&xs[columns[i]], -vertex->extent.x, rect_right(vertex->extent));
        widen(&ys[beads[i].row], vertex->node->axis - vertex->extent.y,
              rect_bottom(vertex->extent) - vertex->node->axis);
    }
    space_out(xs, count, gap);
    space_out(ys, count, (is_one_chain ? WRAP_GAP : ROW_GAP) * structure->spacing);
    for (uint32_t i = 0; i < count; i++) {
        Vertex *vertex = &structure->vertices[i];
        vertex->at = (Position){xs[columns[i]].start, ys[beads[i].row].start - vertex->node->axis};
        if (wraps) vertex->extent = rect_inset(vertex->extent, -WRAP_MARGIN, 0);
    }
}
