/* Eden starts at the bottom of the young generation, and the survivor spaces lie above it in either order.
 * From holds objects and cannot move, so a change of sizes may take several collections. */
#include "vm/gc/parallel/parallel.h"

enum { LEAST_SURVIVOR_RATIO = 3 };

uint64_t parallel_survivor_size(const GenerationSizes *sizes, uint64_t young, uint64_t ratio) {
    return MAX(align_down(young / MAX(ratio, LEAST_SURVIVOR_RATIO), sizes->unit), sizes->unit);
}

void layout_init(Heap *heap, const HeapOptions *options) {
    const GenerationSizes *sizes = &parallel_of(heap)->sizes;
    Space *eden = &heap->spaces[SPACE_EDEN];
    size_t survivor = heap->plan.initial[SPACE_S0], most = MAX(survivor, heap->plan.max[SPACE_S0]);
    eden->limit =
        options->parallel.is_adaptive ? eden->bottom + sizes->max_young - 2 * sizes->unit : eden->end;
    heap->from = &heap->spaces[SPACE_S0];
    heap->to = &heap->spaces[SPACE_S1];
    space_place(heap->to, eden->end, survivor, most);
    space_place(heap->from, heap->to->end, survivor, most);
    parallel_of(heap)->young_size = (int64_t)sizes->initial_young;
}

static Extent extent_of(const Heap *heap, Space *space) {
    const uint8_t *base = heap->spaces[SPACE_EDEN].bottom;
    return (Extent){space, space->bottom - base, space->end - base, space->top - space->bottom};
}

Layout layout_of(Heap *heap) {
    return (Layout){extent_of(heap, &heap->spaces[SPACE_EDEN]), extent_of(heap, heap->from),
                    extent_of(heap, heap->to), parallel_of(heap)->young_size, space_capacity(heap->tenured)};
}

void layout_swap_survivors(Layout *layout) {
    Extent survivors = layout->to;
    layout->to = layout->from;
    layout->from = survivors;
}

static Space *place(const Heap *heap, Extent extent) {
    Space *space = extent.space;
    space_place(space, heap->spaces[SPACE_EDEN].bottom + extent.start, (size_t)(extent.end - extent.start),
                space_max_capacity(space));
    space->top += extent.used;
    return space;
}

void layout_apply(const Layout *layout, Heap *heap) {
    place(heap, layout->eden);
    heap->from = place(heap, layout->from);
    heap->to = place(heap, layout->to);
    heap->tenured->end = heap->tenured->bottom + layout->old_size;
    parallel_of(heap)->young_size = layout->young_size;
}

/* ---- Resizing ---- */

/* A space keeps one unit even if it is empty. */
static int64_t least_end(const Extent *extent, const GenerationSizes *sizes) {
    return extent->start + (int64_t)align_up((uint64_t)MAX(extent->used, 1), sizes->unit);
}

static void resize_generation(Layout *layout, const GenerationSizes *sizes, int64_t wanted) {
    Extent *upper = layout->from.end > layout->to.end ? &layout->from : &layout->to;
    layout->young_size =
        MAX(CLAMP(wanted, (int64_t)sizes->min_young, (int64_t)sizes->max_young), least_end(upper, sizes));
    upper->end = MIN(upper->end, layout->young_size);
}

/* To goes to the top, and may take from From what that does not use. */
static void place_to_above(Layout *layout, const GenerationSizes *sizes, int64_t survivor) {
    Extent *from = &layout->from, *to = &layout->to;
    to->end = layout->young_size;
    if (to->end - survivor < from->end) from->end = least_end(from, sizes);
    to->start = MAX(to->end - survivor, from->end);
}

/* It leaves room above itself for From to grow into, when that is To in its turn. */
static void place_to_below(Layout *layout, const GenerationSizes *sizes, int64_t survivor) {
    Extent *to = &layout->to;
    to->end = MIN(layout->young_size - survivor, layout->from.start);
    to->start = MAX(to->end - survivor, (int64_t)sizes->unit);
}

void layout_resize_young(Layout *layout, const GenerationSizes *sizes, int64_t eden, int64_t survivor) {
    Extent *from = &layout->from, *to = &layout->to;
    int64_t wanted = eden + 2 * survivor;
    resize_generation(layout, sizes, wanted);
    bool is_as_wanted =
        layout->eden.end == eden && from->end - from->start == survivor && to->end - to->start == survivor;
    if (is_as_wanted || layout->eden.used || to->used) return;
    (from->start < to->start ? place_to_above : place_to_below)(layout, sizes, survivor);
    int64_t room = MIN(from->start, to->start);
    layout->eden.end = wanted <= (int64_t)sizes->min_young ? room : MIN(eden, room);
}

bool parallel_make_room_in_old(Heap *heap, size_t size) {
    Space *old = heap->tenured;
    if (size > space_free(old))
        old->end += MIN(align_up(size, parallel_of(heap)->sizes.unit), (uint64_t)(old->limit - old->end));
    return size <= space_free(old);
}
