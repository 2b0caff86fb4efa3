/* Bytes that snapshots share, and a tally of how many there are. */
#pragma once

#include "base/common.h"

typedef struct {
    size_t size;
    size_t *tally;
    uint32_t holders;
    uint32_t number; /* of the page of objects, if it is one */
    uint8_t bytes[];
} Part;

Part *part_new(size_t size, size_t *tally);
void part_release(void *part);

static inline Part *part_share(Part *part) {
    part->holders++;
    return part;
}

static inline bool part_equals(const Part *part, Bytes bytes) {
    return part->size == bytes.size && (bytes.size == 0 || memcmp(part->bytes, bytes.data, bytes.size) == 0);
}

/* `earlier` itself if it has these very bytes, and otherwise a copy of them. `earlier` may be NULL. */
Part *part_keep(Part *earlier, Bytes bytes, size_t *tally);
