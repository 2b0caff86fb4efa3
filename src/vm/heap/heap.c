#include "vm/heap/heap.h"

#include "platform/memory.h"
#include "vm/heap/tlab.h"

#define RUNTIME_FIRST_CAPACITY (16 * MB)
#define RUNTIME_LIMIT (1 * GB)
#define RUNTIME_LEAST_LIMIT (64 * MB)
#define ROOM_FOR_THE_REST (1 * GB)
#define MIN_GROWTH (192 * KB)

static Space space_at(SpaceId id, uint8_t *bottom, size_t capacity, size_t limit) {
    return (Space){
        .id = id, .bottom = bottom, .top = bottom, .end = bottom + capacity, .limit = bottom + limit};
}

/* Nothing lies where null points, and Old starts on a card of its own. */
static size_t old_start_after(const HeapSizes *sizes, size_t runtime_limit) {
    return align_up(CARD_SIZE + runtime_limit + sizes->max_young, CARD_SIZE);
}

static size_t size_with(const HeapSizes *sizes, size_t runtime_limit) {
    return align_up(old_start_after(sizes, runtime_limit) + sizes->max_old, CARD_SIZE);
}

/* Under a cap on the process's memory, the runtime region makes do with less, and leaves room for the rest.
 */
static size_t choose_runtime_limit(const HeapSizes *sizes) {
    size_t limit = RUNTIME_LIMIT;
    while (limit > RUNTIME_LEAST_LIMIT && !pages_have_room(size_with(sizes, limit) + ROOM_FOR_THE_REST))
        limit /= 2;
    return limit;
}

bool heap_init(Heap *heap, const HeapOptions *options, Error *error) {
    if (!vm_check_heap(options, error)) return false;
    heap->sizes = heap_sizes_choose(options);
    const HeapSizes *sizes = &heap->sizes;
    size_t runtime_limit = choose_runtime_limit(sizes);
    heap->reserved = size_with(sizes, runtime_limit);
    heap->base = pages_reserve_densely(heap->reserved);
    if (!heap->base || !card_table_init(&heap->cards, heap->base, heap->reserved)) {
        return error_set(error, _("The system has no room for a heap of %zu MB. Choose a smaller -Xmx."),
                         (sizes->max_young + sizes->max_old) / MB);
    }
    size_t young_start = CARD_SIZE + runtime_limit, old_start = old_start_after(sizes, runtime_limit);
    heap->spaces[SPACE_RUNTIME] =
        space_at(SPACE_RUNTIME, heap->base + CARD_SIZE, RUNTIME_FIRST_CAPACITY, runtime_limit);
    heap->spaces[SPACE_EDEN] = space_at(SPACE_EDEN, heap->base + young_start, 0, 0);
    heap->spaces[SPACE_OLD] = space_at(SPACE_OLD, heap->base + old_start, sizes->initial_old, sizes->max_old);
    heap_divide_young(heap, sizes->initial_young);
    heap->reference_size = options->use_compressed_oops ? REFERENCE_SIZE : WIDE_REFERENCE_SIZE;
    heap->uses_tlabs = options->use_tlab && !sizes->is_scale_model;
    average_add(&heap->allocating_threads, 1, TLAB_LEAST_WEIGHT);
    /* Inside a TLAB, HotSpot never asks whether an object should be pretenured. */
    heap->fast_size_limit =
        options->pretenure_size_threshold && !heap->uses_tlabs ? options->pretenure_size_threshold : SIZE_MAX;
    heap->fast_size_limit = MIN(heap->fast_size_limit, LEAST_CHARGED_SIZE);
    if (options->collect_at_every_allocation) heap->fast_size_limit = 0;
    heap->tenuring_threshold = options->max_tenuring_threshold;
    heap->free_after_full = heap_max_capacity(heap);
    sites_init(&heap->sites);
    heap->roots = g_array_new(FALSE, FALSE, sizeof(Root));
    heap->free_roots = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_array_append_vals(heap->roots, &(Root){.place = &heap->pending_references}, 1);
    return true;
}

void heap_clear(Heap *heap) {
    pages_release(heap->base, heap->reserved);
    card_table_clear(&heap->cards);
    sites_clear(&heap->sites);
    summary_clear(&heap->summary);
    g_clear_pointer(&heap->roots, g_array_unref);
    g_clear_pointer(&heap->free_roots, g_array_unref);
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

static Usage usage_of(const Space *space) {
    return (Usage){space_used(space), space_capacity(space)};
}

HeapUsage heap_usage(const Heap *heap) {
    return (HeapUsage){usage_of(&heap->spaces[SPACE_EDEN]), usage_of(heap->from),
                       usage_of(&heap->spaces[SPACE_OLD])};
}

static void raise_peak(Usage *peak, Usage now) {
    *peak = (Usage){MAX(peak->used, now.used), MAX(peak->capacity, now.capacity)};
}

void heap_note_peak(Heap *heap) {
    HeapUsage now = heap_usage(heap);
    raise_peak(&heap->peak.eden, now.eden);
    raise_peak(&heap->peak.from, now.from);
    raise_peak(&heap->peak.old, now.old);
}

size_t heap_used(const Heap *heap) {
    HeapUsage usage = heap_usage(heap);
    return heap_usage_total(&usage).used;
}

size_t heap_capacity(const Heap *heap) {
    HeapUsage usage = heap_usage(heap);
    return heap_usage_total(&usage).capacity;
}

size_t heap_max_capacity(const Heap *heap) {
    const HeapSizes *sizes = &heap->sizes;
    return sizes->max_young - heap_sizes_survivor(sizes, sizes->max_young) + sizes->max_old;
}

size_t heap_desired_survivor_size(const Heap *heap, const HeapOptions *options) {
    return space_capacity(heap->to) / WORD_SIZE * options->target_survivor_ratio / 100 * WORD_SIZE;
}

size_t heap_direct_memory_limit(const Heap *heap, const HeapOptions *options) {
    return options->max_direct_memory_size ? options->max_direct_memory_size : heap_max_capacity(heap);
}
