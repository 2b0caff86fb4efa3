#include "vm/heap/heap.h"

#include "base/pages.h"

#define RUNTIME_FIRST_CAPACITY (16 * MB)
#define RUNTIME_LIMIT (1 * GB)
#define MIN_GROWTH (192 * KB)

static Space space_at(SpaceId id, uint8_t *bottom, size_t capacity, size_t limit) {
    return (Space){
        .id = id, .bottom = bottom, .top = bottom, .end = bottom + capacity, .limit = bottom + limit};
}

bool heap_init(Heap *heap, const HeapOptions *options, Error *error) {
    HeapSizes *sizes = &heap->sizes;
    if (!heap_sizes_choose(options, sizes, error)) return false;
    /* Old starts on a card of its own, and nothing lies where null points. */
    size_t young_start = CARD_SIZE + RUNTIME_LIMIT,
           old_start = align_up(young_start + sizes->max_young, CARD_SIZE);
    heap->reserved = align_up(old_start + sizes->max_old, CARD_SIZE);
    heap->base = pages_reserve(heap->reserved);
    if (!heap->base || !card_table_init(&heap->cards, heap->base, heap->reserved)) {
        return error_set(error, "The system has no room for a heap of %zu MB. Choose a smaller -Xmx.",
                         heap->reserved / MB);
    }
    heap->spaces[SPACE_RUNTIME] =
        space_at(SPACE_RUNTIME, heap->base + CARD_SIZE, RUNTIME_FIRST_CAPACITY, RUNTIME_LIMIT);
    heap->spaces[SPACE_EDEN] = space_at(SPACE_EDEN, heap->base + young_start, 0, 0);
    heap->spaces[SPACE_OLD] = space_at(SPACE_OLD, heap->base + old_start, sizes->initial_old, sizes->max_old);
    heap_divide_young(heap, sizes->initial_young);
    heap->fast_size_limit = options->pretenure_size_threshold ? options->pretenure_size_threshold : SIZE_MAX;
    if (options->collect_at_every_allocation) heap->fast_size_limit = 0;
    heap->tenuring_threshold = options->max_tenuring_threshold;
    heap->free_after_full = heap_max_capacity(heap);
    heap->roots = g_ptr_array_new();
    g_ptr_array_add(heap->roots, &heap->pending_references);
    return true;
}

void heap_clear(Heap *heap) {
    pages_release(heap->base, heap->reserved);
    card_table_clear(&heap->cards);
    if (heap->roots) g_ptr_array_unref(heap->roots);
}

void heap_divide_young(Heap *heap, size_t size) {
    size_t survivor = heap_sizes_survivor(&heap->sizes, size);
    size_t max_survivor = heap_sizes_survivor(&heap->sizes, heap->sizes.max_young);
    Space *eden = &heap->spaces[SPACE_EDEN];
    eden->end = eden->bottom + size - 2 * survivor;
    eden->limit = MAX(eden->end, eden->bottom + heap->sizes.max_young - 2 * max_survivor);
    heap->from = &heap->spaces[SPACE_S0];
    heap->to = &heap->spaces[SPACE_S1];
    *heap->from = space_at(SPACE_S0, eden->end, survivor, max_survivor);
    *heap->to = space_at(SPACE_S1, eden->end + survivor, survivor, max_survivor);
}

void heap_grow_old(Heap *heap, size_t size) {
    Space *old = &heap->spaces[SPACE_OLD];
    size_t growth = align_up(MAX(size, heap_sizes_scale(&heap->sizes, MIN_GROWTH)), heap->sizes.page);
    old->end += MIN(growth, (size_t)(old->limit - old->end));
}

uint8_t *heap_take(Heap *heap, Space *space, size_t size) {
    if (size > space_free(space)) return NULL;
    uint8_t *start = space->top;
    space->top += size;
    if (!heap_is_young(heap, start)) card_table_note_object(&heap->cards, start, size);
    return start;
}

size_t heap_used(const Heap *heap) {
    return space_used(&heap->spaces[SPACE_EDEN]) + space_used(heap->from) +
           space_used(&heap->spaces[SPACE_OLD]);
}

size_t heap_capacity(const Heap *heap) {
    return space_capacity(&heap->spaces[SPACE_EDEN]) + space_capacity(heap->from) +
           space_capacity(&heap->spaces[SPACE_OLD]);
}

size_t heap_max_capacity(const Heap *heap) {
    const HeapSizes *sizes = &heap->sizes;
    return sizes->max_young - heap_sizes_survivor(sizes, sizes->max_young) + sizes->max_old;
}
