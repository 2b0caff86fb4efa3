/* The part of the object graph that the tracing panel shows. subgraph.c chooses it, and placing.c has
 * ui/layout place it. Neither goes by colours while all that the roots lead to has room, so nothing moves in
 * a pause. */
#pragma once

#include "ui/panels/tracing/tracing.h"

#define ROOT_TAG_HEIGHT 19.0F
#define ROOT_ARROW_LENGTH 14.0F
#define ROOT_TAG_FONT bold(12.5F)
#define NODE_TITLE_FONT mono_bold(13.5F)

enum { MOST_NODES = 96, MOST_EDGES = 240 };

typedef struct {
    const ModelObject *object; /* in a pause it may have been freed */
    const char *roots;         /* the names of those that hold it, or NULL */
    uint32_t hidden_targets;   /* how many of its references lead to objects that are left out */
    bool is_linked;
    const char *title;
    GraphLook look;
    Rect rect, tag; /* the latter for its roots */
} SubgraphNode;

typedef struct {
    uint32_t from, to;
    uint64_t offset; /* of the reference, in its holder */
    bool is_weak;
    bool leads_beside; /* to one of a column that hangs to its holder's right */
} SubgraphEdge;

typedef struct {
    SubgraphNode nodes[MOST_NODES]; /* those with an arrow first, and then by their objects' numbers */
    SubgraphEdge edges[MOST_EDGES]; /* by their holders, and then by their offsets */
    uint32_t node_count, linked_count, edge_count;
    uint64_t left_out; /* how many of the program's objects have no node */
    GraphLook look;    /* of the nodes that have an arrow */
} Subgraph;

uint64_t subgraph_object_count(const Model *model);

/* All that the roots lead to, and as many of the other objects as make `most`. False if the first are too
 * many. */
bool subgraph_choose_reachable(Subgraph *graph, Scene *scene, uint32_t most);

void subgraph_choose_around_work(Subgraph *graph, Scene *scene, const GreyObjects *grey, uint32_t most);

/* The index of the object's node, or -1. */
int subgraph_index(const Subgraph *graph, ObjectId id);

bool subgraph_has_edge(const Subgraph *graph, uint32_t from, uint32_t to);

/* Chooses as much as can be read in the area, and places it there. */
void subgraph_fit(Subgraph *graph, Scene *scene, Rect area);
