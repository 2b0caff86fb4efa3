/* One structure of a layout, as the ways of arranging it see it. */
#pragma once

#include "base/arena.h"
#include "ui/layout/layout.h"

#define NO_VERTEX UINT32_MAX

typedef struct {
    uint32_t to; /* among the vertices */
    uint32_t slot;
} Arc;

typedef struct {
    LayoutNode *node;
    Rect extent; /* with its labels and its parts, from its upper left corner */
    Arc *arcs;   /* none leads to itself, and no two to the same vertex */
    uint32_t arc_count, referrer_count;
    uint64_t oldest_referrer; /* its rank */
    Position cell;            /* in a graph, once that has been drawn */
    Position at;              /* the result: its upper left corner, from any origin */
} Vertex;

/* It is connected, and its vertices are in the order of their ranks. */
typedef struct {
    Vertex *vertices;
    uint32_t count;
    Arena *arena;
    float spacing;
    bool has_cells;
} Structure;

/* No vertex may have more than one arc. A long chain is wrapped at that width. */
void arrange_in_rows(Structure *structure, float width);

/* False if it is too far from being a tree. */
bool arrange_as_tree(Structure *structure);

void arrange_as_graph(Structure *structure);
