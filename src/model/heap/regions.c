#include "model/heap/regions.h"

const ModelRegion *model_region_at(const ModelHeap *heap, Address address) {
    bool has_one = heap->region_size && address.space != SPACE_RUNTIME;
    return has_one ? model_region(heap, address.offset / heap->region_size) : NULL;
}

static uint64_t offset_at(const GPtrArray *list, uint32_t index, bool by_origin) {
    const ModelObject *object = list->pdata[index];
    return by_origin ? object_origin(object).offset : object->offset;
}

/* A pause may change a region's kind, so the lists of all spaces are searched. */
static GPtrArray *objects_in(const ModelHeap *heap, uint32_t index, bool by_origin) {
    GPtrArray *objects = g_ptr_array_new();
    for (SpaceId space = 0; space < heap->shape.space_count; space++) {
        const GPtrArray *list =
            by_origin ? model_space_residents(&heap->spaces[space]) : heap->spaces[space].settled;
        uint64_t start = model_space_order(heap, space, index * heap->region_size);
        uint32_t low = 0, count = list ? list->len : 0;
        for (uint32_t high = count; low < high;) {
            uint32_t middle = (low + high) / 2;
            if (model_space_order(heap, space, offset_at(list, middle, by_origin)) < start)
                low = middle + 1;
            else
                high = middle;
        }
        for (; low < count && offset_at(list, low, by_origin) / heap->region_size == index; low++)
            g_ptr_array_add(objects, list->pdata[low]);
    }
    return objects;
}

GPtrArray *model_region_residents(const ModelHeap *heap, uint32_t index) {
    return objects_in(heap, index, true);
}

GPtrArray *model_region_arrivals(const ModelHeap *heap, uint32_t index) {
    return objects_in(heap, index, false);
}

RegionCounts model_region_counts(const ModelHeap *heap) {
    RegionCounts counts = {0};
    for (uint32_t index = 0; index < heap->regions->len; index++) {
        const RegionEvent *region = &model_region(heap, index)->state;
        counts.by_kind[region->kind]++;
        counts.committed += region->kind != REGION_UNCOMMITTED;
        counts.chosen += region->is_chosen;
        counts.candidates += region->is_candidate;
        counts.marked += region->marked;
        counts.markable += region->mark_top;
    }
    return counts;
}

MarkingColour model_cycle_colour(const ModelHeap *heap, const ModelObject *object) {
    if (!heap->cycle.is_running) return COLOUR_NONE;
    if (object->is_marked_by_cycle) return object->is_grey ? COLOUR_GREY : COLOUR_BLACK;
    const ModelRegion *region = model_region_at(heap, (Address){object->space, object->offset});
    return region && object->offset % heap->region_size >= region->state.mark_top ? COLOUR_EXEMPT
                                                                                  : COLOUR_WHITE;
}

const char *region_kind_name(RegionKind kind) {
    static const char *const names[] = {N_("uncommitted"), N_("free"),      N_("Eden"),     N_("Survivor"),
                                        N_("Old"),         N_("Humongous"), N_("continued")};
    return names[kind];
}
