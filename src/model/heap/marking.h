/* Which nodes of a graph the roots lead to, kept right as the graph changes.
 *
 * Each marked node hangs from one thing that keeps it alive, so that all form a tree under ROOTS. Losing any
 * other reference changes nothing. A node that loses its own looks for a referrer that is still in that tree,
 * and only if there is none does it die and pass the question on to its children. */
#pragma once

#include "model/heap/graph.h"

typedef struct Marking Marking;

/* Follows strong references only. It borrows the graph. */
Marking *marking_new(Graph *graph);

/* A copy of such a marking that follows the weak ones too. */
Marking *marking_new_with_weak(const Marking *strong);

/* Either is complete only once this has given true. It takes from `effort`, which counts objects. */
bool marking_spread_some(Marking *marking, size_t *effort);

void marking_free(Marking *marking);

/* Takes account of the graph's `changed`. */
void marking_update(Marking *marking);

bool marking_has(const Marking *marking, Node node);

/* ---- The forest ---- */

/* Rooted trees of numbered nodes, which can be joined and split, and which tell a node's root in logarithmic
 * time however deep it lies: the link-cut trees of Sleator and Tarjan. Number 0 is no node. */

/* All zero is a tree of one node. */
typedef struct {
    uint32_t up, child[2];
} ForestNode;

/* `node` must be a root, and `parent` must lie in another tree. */
void forest_link(ForestNode *nodes, uint32_t node, uint32_t parent);

/* Makes `node` the root of a tree of its own, with all that hangs from it. */
void forest_cut(ForestNode *nodes, uint32_t node);

uint32_t forest_root(ForestNode *nodes, uint32_t node);
