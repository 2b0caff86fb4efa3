#include "vm/gc/g1/destination.h"

#define FIRST_SURVIVOR_BUFFER (32 * KB)
#define FIRST_OLD_BUFFER (8 * KB)

/* A tenth of what is copied may be lost, and the last buffer is half empty on average. */
enum { BUFFERS_PER_PAUSE = 5, WASTE_FRACTION = 10, SIZE_WEIGHT = 75 };

static Average *usual_size(const Destination *destination) {
    return &g1_of(&destination->vm->heap)->buffer_sizes[destination->kind == REGION_OLD];
}

Destination destination_open(Vm *vm, RegionKind kind, HeapRegion *region, uint32_t most_regions) {
    if (region && space_free(&region->space) == 0) region = NULL;
    Destination destination = {vm, kind, region, most_regions, .taken = g_ptr_array_new()};
    const Average *usual = usual_size(&destination);
    size_t size = usual->sample_count  ? align_down((size_t)usual->mean, WORD_SIZE)
                  : kind == REGION_OLD ? FIRST_OLD_BUFFER
                                       : FIRST_SURVIVOR_BUFFER;
    if (!vm->heap.is_scale_model)
        destination.buffer_size = CLAMP(size, SMALLEST_TLAB + FILLER_ROOM, g1_of(&vm->heap)->region_size / 2);
    return destination;
}

static void retire_buffer(Destination *destination) {
    Space *buffer = &destination->buffer;
    if (!buffer->bottom) return;
    size_t rest = (size_t)(buffer->limit - buffer->top);
    object_make_filler(destination->vm, buffer->top, rest);
    if (buffer->has_cards) card_table_note_object(&destination->vm->heap.cards, buffer->top, rest);
    destination->buffered_bytes += space_used(buffer);
    *buffer = (Space){0};
}

void destination_close(Destination *destination) {
    retire_buffer(destination);
    size_t used =
        destination->buffered_bytes - MIN(destination->region_end_bytes, destination->buffered_bytes);
    average_add(usual_size(destination), (float)used / BUFFERS_PER_PAUSE, SIZE_WEIGHT);
}

static void retire_region(Destination *destination) {
    HeapRegion *region = destination->region;
    size_t rest = space_free(&region->space);
    destination->region_end_bytes += rest;
    if (!destination->vm->heap.is_scale_model) g1_fill_region(destination->vm, region);
}

/* Once something has found no room, nothing more goes to any region. */
static bool has_region_with(Destination *destination, size_t size) {
    HeapRegion *region = destination->region;
    if (region && size <= space_free(&region->space)) return true;
    if (region) retire_region(destination);
    region = destination->regions_left
                 ? g1_take_region_or_grow(g1_of(&destination->vm->heap), destination->kind)
                 : NULL;
    destination->region = region;
    destination->regions_left = region ? destination->regions_left - 1 : 0;
    if (region) g_ptr_array_add(destination->taken, region);
    return region;
}

/* A large object goes outside the buffer, which then need not be given up. */
Space *destination_find_room_slowly(Destination *destination, size_t size) {
    bool is_small = (size + FILLER_ROOM) * WASTE_FRACTION < destination->buffer_size;
    if (is_small) retire_buffer(destination);
    if (!has_region_with(destination, size + (is_small ? FILLER_ROOM : 0))) return NULL;
    Space *space = &destination->region->space;
    if (!is_small) return space;
    size_t taken = MIN(destination->buffer_size, space_free(space));
    destination->buffer.has_cards = space->has_cards;
    space_place(&destination->buffer, space->top, taken - FILLER_ROOM, taken);
    space->top += taken;
    g1_note_use(g1_of(&destination->vm->heap), destination->region, taken);
    return &destination->buffer;
}
