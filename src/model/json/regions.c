/* The part of a state that tells of regions, and of the concurrent cycle. */
#include "model/heap/regions.h"
#include "model/json/parts.h"

static void add_ids(cJSON *array, const GPtrArray *objects, bool (*is_wanted)(const ModelObject *object)) {
    for (uint32_t i = 0; i < objects->len; i++) {
        const ModelObject *object = objects->pdata[i];
        if (is_wanted(object)) cJSON_AddItemToArray(array, json_of_object_id(object->id));
    }
}

static bool has_stayed(const ModelObject *object) {
    return !object->has_moved && !object->is_freed;
}

static bool has_moved(const ModelObject *object) {
    return object->has_moved;
}

static bool is_grey(const ModelObject *object) {
    return object->is_grey;
}

static bool is_black(const ModelObject *object) {
    return object->is_marked_by_cycle && !object->is_grey;
}

static bool is_queued(const ModelObject *object) {
    return object->is_queued;
}

static void add_region(cJSON *item, const ModelHeap *heap, const ModelRegion *region) {
    const RegionEvent *state = &region->state;
    g_autofree char *kind = g_ascii_strdown(region_kind_name(state->kind), -1);
    json_add_count(item, "index", state->index);
    cJSON_AddStringToObject(item, "kind", kind);
    if (state->kind <= REGION_FREE) return;
    json_add_count(item, "used", state->used);
    if (state->kind >= REGION_OLD) json_add_count(item, "marked", state->marked);
    if (state->mark_top) json_add_count(item, "mark_top", state->mark_top);
    if (state->is_chosen) cJSON_AddTrueToObject(item, "in_collection_set");
    if (state->is_candidate) cJSON_AddTrueToObject(item, "candidate");
    if (state->has_remembered_set) json_add_count(item, "remembered", state->remembered_count);
    cJSON *cards = region_listed_cards(state) ? cJSON_AddArrayToObject(item, "remembered_cards") : NULL;
    for (uint32_t i = 0; i < region_listed_cards(state); i++)
        cJSON_AddItemToArray(cards, cJSON_CreateNumber(region->cards[i]));
    g_autoptr(GPtrArray) residents = model_region_residents(heap, state->index),
                         arrivals = model_region_arrivals(heap, state->index);
    cJSON *objects = cJSON_AddArrayToObject(item, "objects");
    add_ids(objects, residents, has_stayed);
    add_ids(objects, arrivals, has_moved);
}

static void add_cycle(cJSON *item, const ModelHeap *heap) {
    static const char *const phases[] = {"start", "root_regions", "mark", "remark", "rebuild", "cleanup"};
    const GPtrArray *old = model_space_with(heap, ROLE_OLD)->objects;
    json_add_count(item, "number", heap->cycle.id);
    cJSON_AddStringToObject(item, "phase", phases[heap->cycle.phase]);
    add_ids(cJSON_AddArrayToObject(item, "grey"), old, is_grey);
    add_ids(cJSON_AddArrayToObject(item, "black"), old, is_black);
    add_ids(cJSON_AddArrayToObject(item, "queued"), old, is_queued);
    if (heap->cycle.lost) cJSON_AddItemToObject(item, "lost", json_of_object_id(heap->cycle.lost));
}

void json_add_regions(cJSON *parent, const Model *model) {
    const ModelHeap *heap = &model->heap;
    if (!heap->region_size) return;
    json_add_count(parent, "region_size", heap->region_size);
    json_add_count(parent, "young_regions", heap->limits.young_regions);
    json_add_count(parent, "marking_threshold", heap->limits.marking_threshold);
    if (heap->cycle.is_running) add_cycle(cJSON_AddObjectToObject(parent, "cycle"), heap);
    cJSON *regions = cJSON_AddArrayToObject(parent, "regions");
    for (uint32_t index = 0; index < heap->regions->len; index++)
        add_region(json_append_object(regions), heap, model_region(heap, index));
}

void json_add_region_step(cJSON *parent, const GcRegionEvent *step) {
    static const char *const fates[] = {"chosen", "merged", "reclaimed", "empty", "candidate", "pruned"};
    json_add_count(parent, "region", step->region);
    cJSON_AddStringToObject(parent, "fate", fates[step->fate]);
}
