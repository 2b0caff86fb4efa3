/* Where an evacuation puts its copies: into survivor regions, or into old ones.
 *
 * So that its workers need not agree on every object, HotSpot gives each a buffer, a PLAB, as it gives each
 * thread a TLAB. One worker has no use for that, but what is lost at the ends of the buffers decides how many
 * regions the copies take. A scale model has none. */
#pragma once

#include "vm/gc/g1/g1.h"

typedef struct {
    Vm *vm;
    RegionKind kind;
    HeapRegion *region; /* the one that is being filled, or NULL */
    uint32_t regions_left;
    GPtrArray *taken; /* of HeapRegion */

    Space buffer;
    size_t buffer_size;
    size_t buffered_bytes, region_end_bytes; /* from which the next pause's size follows */
} Destination;

/* It goes on filling `region` unless that is NULL or full, and takes so many more at most. */
Destination destination_open(Vm *vm, RegionKind kind, HeapRegion *region, uint32_t most_regions);

/* Leaves `region` and `taken`, which the caller frees. */
void destination_close(Destination *destination);

Space *destination_find_room_slowly(Destination *destination, size_t size);

/* The space at whose top the object is to go. NULL if there is none. */
static ALWAYS_INLINE Space *destination_find_room(Destination *destination, size_t size) {
    return size <= space_free(&destination->buffer) ? &destination->buffer
                                                    : destination_find_room_slowly(destination, size);
}

/* After an object has been put there. */
static ALWAYS_INLINE void destination_note_copy(Destination *destination, const Space *space, size_t size) {
    if (space != &destination->buffer) g1_note_use(g1_of(&destination->vm->heap), destination->region, size);
}
