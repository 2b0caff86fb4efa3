/* The part of the object graph that the picture of marking shows, with a place in a grid for each object. */
#pragma once

#include "ui/widgets/widgets.h"

enum { MOST_MARKING_NODES = 64, MOST_MARKING_EDGES = 160 };

typedef struct {
    const ModelObject *object;
    const char *root; /* the name of a variable that holds it, in modified UTF-8; or NULL */
    int column, row;
} MarkingNode;

typedef struct {
    uint32_t from, to;
    uint64_t offset; /* of the reference, in its holder */
} MarkingEdge;

typedef struct {
    MarkingNode nodes[MOST_MARKING_NODES]; /* by their objects' numbers */
    MarkingEdge edges[MOST_MARKING_EDGES];
    uint32_t node_count, edge_count;
    bool is_partial; /* there was no room for all of Old */
} MarkingGraph;

/* Old's objects and the young ones that refer to them; or, of too many, those around the marker's work. */
void marking_graph_find(MarkingGraph *graph, const Scene *scene, uint32_t most);

/* The index of the object's node, or -1. */
int marking_graph_index(const MarkingGraph *graph, ObjectId id);

/* References run from left to right as far as they can. The grid must have a place for every node. */
void marking_graph_place(MarkingGraph *graph, int columns, int rows);
