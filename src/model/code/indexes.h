/* Which int variables stand for positions in an array or a list. The bytecode tells: one that is used as an
 * index does, and so do those that it is worked out from or copied to, like the bounds of a binary search. */
#pragma once

#include "model/state/values.h"

typedef struct {
    const char *name; /* in modified UTF-8 */
    int32_t value;
    ObjectId indexed;
    bool is_bound; /* it is only related to an index */
} IndexVariable;

/* Appends those of a frame, as they now are, to an array of IndexVariable. They may repeat. */
void frame_find_indexes(const Model *model, const ModelFrame *frame, GArray *indexes);
