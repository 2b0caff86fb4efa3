/* A graph of no particular shape. Distances on the page are made to follow those in the graph: roughly by
 * multidimensional scaling against a few pivots (Brandes and Pich, 2006), and then better by stress
 * majorisation (Gansner, Koren and North, 2004). Neither starts from chance, so like graphs get like
 * pictures. The nodes then go to the cells of a grid, where they cannot overlap, and a small graph is
 * untangled there. */
#include "ui/layout/segment.h"
#include "ui/layout/structure.h"

#define GAP_ACROSS 40.0F
#define GAP_DOWN 14.0F
#define CELLS_PER_ARC 1.15F
#define LEAST_SPREAD 0.48F /* the root mean square radius, in cells, over the root of the number of nodes */

#define COST_OF_CROSSING 3.0F
#define COST_OF_GRAZING 4.0F /* an arc that runs over a node */
#define COST_OF_LENGTH 0.25F
#define COST_OF_STRAYING 0.5F
#define GRAZING_DISTANCE 0.42F

enum {
    MOST_PIVOTS = 24,
    POWER_ROUNDS = 40,
    MOST_ROUNDS = 60,
    ROUNDS_TIMES_NODES = 6000,
    MOST_UNTANGLED_ARCS = 80,
    UNTANGLING_ROUNDS = 3
};

typedef struct {
    int column, row;
} GridCell;

/* Arcs count in both directions here. */
typedef struct {
    uint32_t count, pivot_count;
    uint32_t *first, *neighbours; /* those of a node are from its `first` up to that of the next */
    float *distances;             /* for each pivot, to each node */
    Position *ideal, *at;         /* in cells */
    GridCell *cells;
    GHashTable *taken; /* by cell, its node plus 1 */
    Arena *arena;
} Drawing;

/* ---- Distances ---- */

static void add_neighbour(Drawing *drawing, uint32_t *ends, uint32_t node, uint32_t neighbour) {
    drawing->neighbours[ends[node]++] = neighbour;
}

static bool is_second_of_pair(const Structure *structure, uint32_t from, uint32_t to) {
    const Vertex *other = &structure->vertices[to];
    for (uint32_t i = 0; to < from && i < other->arc_count; i++)
        if (other->arcs[i].to == from) return true;
    return false;
}

static void list_neighbours(Drawing *drawing, const Structure *structure) {
    uint32_t *ends = ARENA_NEW(drawing->arena, uint32_t, drawing->count);
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < drawing->count; i++) {
            const Vertex *vertex = &structure->vertices[i];
            for (const Arc *arc = vertex->arcs; arc < vertex->arcs + vertex->arc_count; arc++) {
                if (is_second_of_pair(structure, i, arc->to)) continue;
                if (pass == 0) {
                    ends[i]++;
                    ends[arc->to]++;
                } else {
                    add_neighbour(drawing, ends, i, arc->to);
                    add_neighbour(drawing, ends, arc->to, i);
                }
            }
        }
        for (uint32_t i = 0; pass == 0 && i < drawing->count; i++) {
            drawing->first[i + 1] = drawing->first[i] + ends[i];
            ends[i] = drawing->first[i];
        }
        if (pass == 0)
            drawing->neighbours = ARENA_NEW(drawing->arena, uint32_t, drawing->first[drawing->count]);
    }
}

static uint32_t pivot_at(const Drawing *drawing, uint32_t index) {
    return index * drawing->count / drawing->pivot_count;
}

static float *distances_from(const Drawing *drawing, uint32_t pivot) {
    return drawing->distances + (size_t)pivot * drawing->count;
}

static void measure_distances(Drawing *drawing) {
    uint32_t *queue = ARENA_NEW(drawing->arena, uint32_t, drawing->count);
    for (uint32_t pivot = 0; pivot < drawing->pivot_count; pivot++) {
        float *distances = distances_from(drawing, pivot);
        queue[0] = pivot_at(drawing, pivot);
        for (uint32_t i = 0, listed = 1; i < listed; i++) {
            for (uint32_t j = drawing->first[queue[i]]; j < drawing->first[queue[i] + 1]; j++) {
                uint32_t next = drawing->neighbours[j];
                if (distances[next] > 0 || next == queue[0]) continue;
                distances[next] = distances[queue[i]] + 1;
                queue[listed++] = next;
            }
        }
    }
}

/* ---- Ideal positions ---- */

static float dot(const float *a, const float *b, uint32_t count) {
    float sum = 0;
    for (uint32_t i = 0; i < count; i++) sum += a[i] * b[i];
    return sum;
}

/* The squared distances, less the means of their rows and columns. */
static float *centre_twice(const Drawing *drawing) {
    uint32_t count = drawing->count, pivots = drawing->pivot_count;
    float *centred = ARENA_NEW(drawing->arena, float, pivots *count),
          *means = ARENA_NEW(drawing->arena, float, count);
    for (uint32_t pivot = 0; pivot < pivots; pivot++) {
        const float *distances = distances_from(drawing, pivot);
        float mean = dot(distances, distances, count) / (float)count;
        for (uint32_t i = 0; i < count; i++) {
            centred[pivot * count + i] = distances[i] * distances[i] - mean;
            means[i] += centred[pivot * count + i] / (float)pivots;
        }
    }
    for (uint32_t i = 0; i < pivots * count; i++) centred[i] -= means[i % count];
    return centred;
}

/* The strongest eigenvector that is at right angles to `other`, by power iteration. */
static void find_axis(float products[][MOST_PIVOTS], uint32_t size, const float *other, float *axis,
                      float seed) {
    for (uint32_t i = 0; i < size; i++) axis[i] = cosf(seed * (float)i);
    for (int round = 0; round < POWER_ROUNDS; round++) {
        float next[MOST_PIVOTS];
        for (uint32_t i = 0; i < size; i++) next[i] = dot(products[i], axis, size);
        float shared = dot(next, other, size);
        for (uint32_t i = 0; i < size; i++) next[i] -= shared * other[i];
        float length = MAX(sqrtf(dot(next, next, size)), 1e-6F);
        for (uint32_t i = 0; i < size; i++) axis[i] = next[i] / length;
    }
}

static float mean_radius(const Drawing *drawing) {
    float sum = 0;
    for (const Position *at = drawing->ideal; at < drawing->ideal + drawing->count; at++)
        sum += at->x * at->x + at->y * at->y;
    return MAX(sqrtf(sum / (float)drawing->count), 1e-6F);
}

static void scale_multidimensionally(Drawing *drawing) {
    uint32_t count = drawing->count, pivots = drawing->pivot_count;
    const float *centred = centre_twice(drawing);
    float products[MOST_PIVOTS][MOST_PIVOTS], across[MOST_PIVOTS], down[MOST_PIVOTS] = {0};
    for (uint32_t i = 0; i < pivots; i++)
        for (uint32_t j = 0; j <= i; j++)
            products[i][j] = products[j][i] =
                dot(centred + i * count, centred + j * count, count) / (float)count;
    find_axis(products, pivots, down, across, 0.7F);
    find_axis(products, pivots, across, down, 1.9F);
    for (uint32_t i = 0; i < pivots * count; i++) {
        drawing->ideal[i % count].x += centred[i] * across[i / count];
        drawing->ideal[i % count].y += centred[i] * down[i / count];
    }
    /* Nodes that the pivots cannot tell apart must start apart. */
    float spread =
        sqrtf(dot(drawing->distances, drawing->distances, pivots * count) / (float)(2 * pivots * count));
    float factor = spread / mean_radius(drawing);
    for (uint32_t i = 0; i < count; i++) {
        Position at = position_scale(drawing->ideal[i], factor);
        drawing->ideal[i] =
            (Position){at.x + 0.1F * cosf(2.4F * (float)i), at.y + 0.1F * sinf(2.4F * (float)i)};
    }
}

typedef struct {
    Position sum;
    float weight;
} Pull;

static void pull_to_distance(Pull *pull, Position at, Position other, float distance, float weight) {
    float stretch = distance / MAX(position_distance(at, other), 1e-3F);
    pull->sum.x += weight * mix(other.x, at.x, stretch);
    pull->sum.y += weight * mix(other.y, at.y, stretch);
    pull->weight += weight;
}

static void lower_stress(Drawing *drawing) {
    Position *ideal = drawing->ideal;
    float stood_for = (float)drawing->count / (float)drawing->pivot_count;
    for (uint32_t round = MIN(MOST_ROUNDS, ROUNDS_TIMES_NODES / drawing->count + 1); round-- > 0;) {
        for (uint32_t i = 0; i < drawing->count; i++) {
            Pull pull = {0};
            for (uint32_t j = drawing->first[i]; j < drawing->first[i + 1]; j++)
                pull_to_distance(&pull, ideal[i], ideal[drawing->neighbours[j]], 1, 1);
            for (uint32_t pivot = 0; pivot < drawing->pivot_count; pivot++) {
                float distance = distances_from(drawing, pivot)[i];
                if (distance > 1)
                    pull_to_distance(&pull, ideal[i], ideal[pivot_at(drawing, pivot)], distance,
                                     MIN(stood_for, distance) / (distance * distance));
            }
            ideal[i] = position_scale(pull.sum, 1 / pull.weight);
        }
    }
}

/* Turns it so that the oldest nodes are on the left, and mirrors it so that the very next are at the top. */
static void orient(Drawing *drawing) {
    Position *ideal = drawing->ideal, centre = {0}, old = {0};
    for (uint32_t i = 0; i < drawing->count; i++) centre = position_mix(centre, ideal[i], 1 / (float)(i + 1));
    for (uint32_t i = 0; i < drawing->count; i++) {
        ideal[i] = (Position){ideal[i].x - centre.x, ideal[i].y - centre.y};
        old = (Position){old.x - ideal[i].x / (float)(i + 1), old.y - ideal[i].y / (float)(i + 1)};
    }
    float angle = atan2f(old.y, old.x), cosine = cosf(angle), sine = sinf(angle), lean = 0;
    for (uint32_t i = 0; i < drawing->count; i++) {
        ideal[i] =
            (Position){ideal[i].x * cosine + ideal[i].y * sine, ideal[i].y * cosine - ideal[i].x * sine};
        lean += ideal[i].y * (i ? 1 / (float)i : -1);
    }
    float factor = MAX(CELLS_PER_ARC, LEAST_SPREAD * sqrtf((float)drawing->count) / mean_radius(drawing));
    for (uint32_t i = 0; i < drawing->count; i++)
        ideal[i] = (Position){ideal[i].x * factor, ideal[i].y * (lean > 0 ? -factor : factor)};
}

/* ---- The grid ---- */

/* Every other row is shifted by half a cell, so that fewer nodes stand in line. */
static Position middle_of(GridCell cell) {
    return (Position){(float)cell.column + (cell.row & 1 ? 0.5F : 0), (float)cell.row * 0.87F};
}

static void *key_of_cell(GridCell cell) {
    return GUINT_TO_POINTER((uint32_t)cell.row * 40503U + (uint32_t)cell.column);
}

static uint32_t node_in(const Drawing *drawing, GridCell cell) {
    return GPOINTER_TO_UINT(g_hash_table_lookup(drawing->taken, key_of_cell(cell))) - 1;
}

/* `node` may be NO_VERTEX. */
static void occupy(Drawing *drawing, GridCell cell, uint32_t node) {
    g_hash_table_insert(drawing->taken, key_of_cell(cell), GUINT_TO_POINTER(node + 1));
    if (node == NO_VERTEX) return;
    drawing->cells[node] = cell;
    drawing->at[node] = middle_of(cell);
}

static void take_nearest_cell(Drawing *drawing, uint32_t node) {
    Position ideal = drawing->ideal[node];
    GridCell near = {(int)lroundf(ideal.x), (int)lroundf(ideal.y / middle_of((GridCell){0, 1}).y)},
             best = near;
    float least = INFINITY;
    for (int reach = 0; reach <= 1 || least == INFINITY; reach++) {
        for (int row = -reach; row <= reach; row++) {
            for (int column = -reach; column <= reach; column += abs(row) == reach ? 1 : 2 * reach) {
                GridCell cell = {near.column + column, near.row + row};
                float distance = position_distance(middle_of(cell), ideal);
                if (distance >= least || node_in(drawing, cell) != NO_VERTEX) continue;
                least = distance;
                best = cell;
            }
        }
    }
    occupy(drawing, best, node);
}

/* ---- Untangling ---- */

static float cost_of_arc(const Drawing *drawing, uint32_t from, uint32_t to) {
    const Position *at = drawing->at;
    float cost = COST_OF_LENGTH * position_distance(at[from], at[to]);
    for (uint32_t i = 0; i < drawing->count; i++) {
        if (i == from || i == to) continue;
        if (distance_to_segment(at[i], at[from], at[to]) < GRAZING_DISTANCE) cost += COST_OF_GRAZING;
        for (uint32_t j = drawing->first[i]; j < drawing->first[i + 1]; j++) {
            uint32_t other = drawing->neighbours[j];
            if (other > i && other != from && other != to &&
                segments_cross(at[from], at[to], at[i], at[other]))
                cost += COST_OF_CROSSING;
        }
    }
    return cost;
}

/* All that depends on where the node is. */
static float cost_of_node(const Drawing *drawing, uint32_t node) {
    if (node == NO_VERTEX) return 0;
    const Position *at = drawing->at;
    float cost = COST_OF_STRAYING * position_distance(at[node], drawing->ideal[node]);
    for (uint32_t i = 0; i < drawing->count; i++) {
        for (uint32_t j = drawing->first[i]; j < drawing->first[i + 1]; j++) {
            uint32_t other = drawing->neighbours[j];
            if (i == node)
                cost += cost_of_arc(drawing, node, other);
            else if (other > i && other != node &&
                     distance_to_segment(at[node], at[i], at[other]) < GRAZING_DISTANCE)
                cost += COST_OF_GRAZING;
        }
    }
    return cost;
}

static void exchange(Drawing *drawing, GridCell a, GridCell b) {
    uint32_t was = node_in(drawing, a);
    occupy(drawing, a, node_in(drawing, b));
    occupy(drawing, b, was);
}

/* Tries the cells round the node, changing places with whatever is there. */
static bool move_if_better(Drawing *drawing, uint32_t node) {
    GridCell home = drawing->cells[node], best = home;
    float cost = cost_of_node(drawing, node), most_saved = 1;
    for (int i = 0; i < 9 && cost >= COST_OF_CROSSING; i++) {
        GridCell cell = {home.column + i % 3 - 1, home.row + i / 3 - 1};
        uint32_t other = node_in(drawing, cell);
        if (other == node) continue;
        float saved = cost + cost_of_node(drawing, other);
        exchange(drawing, home, cell);
        saved -= cost_of_node(drawing, node) + cost_of_node(drawing, other);
        exchange(drawing, home, cell);
        if (saved <= most_saved) continue;
        most_saved = saved;
        best = cell;
    }
    exchange(drawing, home, best);
    return most_saved > 1;
}

static void untangle(Drawing *drawing) {
    bool has_moved = drawing->first[drawing->count] <= 2 * MOST_UNTANGLED_ARCS;
    for (int round = 0; has_moved && round < UNTANGLING_ROUNDS; round++) {
        has_moved = false;
        for (uint32_t node = drawing->count; node-- > 0;) has_moved |= move_if_better(drawing, node);
    }
}

static void choose_cells(Structure *structure) {
    Arena *arena = structure->arena;
    uint32_t count = structure->count, pivots = MIN(count, MOST_PIVOTS);
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    Drawing drawing = {count,
                       pivots,
                       .first = ARENA_NEW(arena, uint32_t, count + 1),
                       .distances = ARENA_NEW(arena, float, pivots *count),
                       .ideal = ARENA_NEW(arena, Position, count),
                       .at = ARENA_NEW(arena, Position, count),
                       .cells = ARENA_NEW(arena, GridCell, count),
                       .taken = taken,
                       .arena = arena};
    list_neighbours(&drawing, structure);
    measure_distances(&drawing);
    scale_multidimensionally(&drawing);
    lower_stress(&drawing);
    orient(&drawing);
    for (uint32_t i = 0; i < count; i++) take_nearest_cell(&drawing, i);
    untangle(&drawing);
    for (uint32_t i = 0; i < count; i++)
        structure->vertices[i].cell = (Position){drawing.at[i].x, (float)drawing.cells[i].row};
    structure->has_cells = true;
}

void arrange_as_graph(Structure *structure) {
    if (!structure->has_cells) choose_cells(structure);
    Vertex *end = structure->vertices + structure->count;
    Rect cell = {0};
    for (const Vertex *vertex = structure->vertices; vertex < end; vertex++)
        cell = rect_union(cell, rect_moved(vertex->extent,
                                           (Position){-vertex->node->width / 2, -vertex->node->height / 2}));
    cell.width += GAP_ACROSS * structure->spacing;
    cell.height += GAP_DOWN * structure->spacing;
    for (Vertex *vertex = structure->vertices; vertex < end; vertex++)
        vertex->at = (Position){vertex->cell.x * cell.width - vertex->node->width / 2,
                                vertex->cell.y * cell.height - vertex->node->height / 2};
}
