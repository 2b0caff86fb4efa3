/* Which nodes of a graph the roots lead to, kept right as the graph changes.
 *
 * Each marked node hangs from one thing that keeps it alive, so that all form a tree under ROOTS. Losing any
 * other reference changes nothing. A node that loses its own looks for a referrer that is still in that tree,
 * and only if there is none does it die and pass the question on to its children. */
#pragma once

#include "model/reach/graph.h"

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
