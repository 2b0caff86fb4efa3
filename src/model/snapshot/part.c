#include "model/snapshot/part.h"

Part *part_new(size_t size, size_t *tally) {
    Part *part = g_malloc(sizeof *part + size);
    *part = (Part){.size = size, .tally = tally, .holders = 1};
    *tally += sizeof *part + size;
    return part;
}

void part_release(void *part) {
    Part *shared = part;
    if (--shared->holders) return;
    *shared->tally -= sizeof *shared + shared->size;
    g_free(shared);
}

Part *part_keep(Part *earlier, Bytes bytes, size_t *tally) {
    if (earlier && part_equals(earlier, bytes)) return part_share(earlier);
    Part *part = part_new(bytes.size, tally);
    if (bytes.size) memcpy(part->bytes, bytes.data, bytes.size);
    return part;
}
