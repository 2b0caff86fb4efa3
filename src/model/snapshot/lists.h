/* The heap's lists of objects in a snapshot. Each is cut into runs of ids, a Part for each. Between
 * collections a list only grows at its end, so all its runs but the last are still those of `base`: the lists
 * that were last saved from the heap or restored to it, or NULL. */
#pragma once

#include "model/heap.h"

/* For each list, its Parts; or NULL if the heap does not have it now. */
GPtrArray *lists_save(ModelHeap *heap, const GPtrArray *base, size_t *tally);

/* The objects must have been restored already. */
void lists_restore(ModelHeap *heap, const GPtrArray *base, const GPtrArray *lists);
