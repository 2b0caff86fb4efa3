/* Data flow, backwards: which local slots will be read again. The fields of a replaced object count as read
 * for as long as a variable holds it, so they keep their objects alive as it would have, and can be shown. */
#pragma once

#include "compiler/body.h"

typedef struct {
    size_t words; /* for each instruction */
    uint64_t *bits;
} Liveness;

/* Needs fresh facts, and lasts as long as they do. */
Liveness liveness_find(Body *body);

static inline bool is_live_before(const Liveness *liveness, const Op *op, uint32_t local) {
    return liveness->bits[op->index * liveness->words + local / 64] >> local % 64 & 1;
}
