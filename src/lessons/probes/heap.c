/* Probes of the heap: its spaces, its collections and its regions. */
#include "lessons/probes/probes.h"

#include "model/explain/textbook.h"
#include "model/heap/cost.h"
#include "model/heap/regions.h"
#include "model/heap/roots.h"
#include "model/json/parts.h"

/* ---- Spaces ---- */

static const ModelSpace *asked_space(const Probed *probed) {
    return &probed->model->heap.spaces[probed->space];
}

static Finding ask_name(const Probed *probed) {
    return found_space(probed->model, probed->space);
}

static Finding ask_used(const Probed *probed) {
    return found_size(asked_space(probed)->used);
}

static Finding ask_free(const Probed *probed) {
    return found_size(asked_space(probed)->capacity - asked_space(probed)->used);
}

static Finding ask_jdk(const Probed *probed) {
    return found_size(asked_space(probed)->runtime.bytes);
}

static Finding ask_capacity(const Probed *probed) {
    return found_size(asked_space(probed)->capacity);
}

/* Without those that a collection has just moved away. */
static GPtrArray *objects_in(const Probed *probed) {
    const GPtrArray *listed = asked_space(probed)->objects;
    GPtrArray *objects = g_ptr_array_new();
    for (size_t i = 0; i < listed->len; i++) {
        const ModelObject *object = listed->pdata[i];
        if (object->space == probed->space && !object->is_freed) g_ptr_array_add(objects, listed->pdata[i]);
    }
    return objects;
}

static Finding ask_count(const Probed *probed) {
    g_autoptr(GPtrArray) objects = objects_in(probed);
    return found_number(objects->len);
}

static Finding ask_objects(const Probed *probed) {
    g_autoptr(GPtrArray) objects = objects_in(probed);
    GPtrArray *names = list_new();
    for (size_t i = 0; i < objects->len; i++) g_ptr_array_add(names, name_object(objects->pdata[i]));
    return found_list(names, N_("none"));
}

static Finding ask_garbage(const Probed *probed) {
    return found_size(model_garbage_bytes(probed->model, probed->space));
}

static Finding ask_free_blocks(const Probed *probed) {
    g_auto(FreeMemory) memory = model_free_memory(probed->model);
    return found_number(memory.blocks ? memory.blocks->len : 0);
}

static Finding ask_largest_block(const Probed *probed) {
    g_auto(FreeMemory) memory = model_free_memory(probed->model);
    return found_size(memory.largest);
}

static Finding ask_heap(const Probed *probed) {
    uint64_t capacity = 0;
    for (SpaceId space = 0; space < MOST_SPACES; space++)
        capacity += probed->model->heap.spaces[space].capacity;
    return found_size(capacity);
}

static Finding ask_busy_workers(const Probed *probed) {
    const ModelWorkers *workers = &probed->model->workers;
    int64_t count = 0;
    for (uint32_t i = 0; probed->model->collecting.is_active && i < workers->list->len; i++)
        count += model_worker(workers, i)->act_count > 0;
    return found_number(count);
}

static Finding ask_time_share(const Probed *probed) {
    uint32_t share = probed->model->heap.limits.time_share;
    return (Finding){.text = spell_share(share), .is_number = true, .number = share * 100 / WHOLE_SHARE};
}

static Finding ask_overhead_count(const Probed *probed) {
    return found_number(probed->model->heap.limits.overhead_count);
}

static Finding ask_threshold(const Probed *probed) {
    return found_number(probed->model->heap.limits.tenuring_threshold);
}

static Finding ask_dirty_cards(const Probed *probed) {
    return found_number((int64_t)model_dirty_cards(probed->model, 0, probed->model->heap.cards->len));
}

static Finding ask_tlabs(const Probed *probed) {
    return found_number(probed->model->heap.tlabs->len);
}

static Finding ask_direct(const Probed *probed) {
    const GArray *blocks = probed->model->heap.native_blocks;
    uint64_t bytes = 0;
    for (size_t i = 0; i < blocks->len; i++) bytes += g_array_index(blocks, NativeBlockEvent, i).size;
    return found_size(bytes);
}

/* ---- Collections ---- */

/* The one that is running, or else the last; NULL before the first. */
static const Collection *latest_collection(const Model *model) {
    const GArray *finished = model->timeline.collections;
    if (model->collecting.is_active) return &model->collecting.collection;
    return finished->len ? &g_array_index(finished, CollectedEvent, finished->len - 1).collection : NULL;
}

static Finding ask_collections(const Probed *probed) {
    return found_number(probed->model->timeline.collection_count);
}

/* Its number is in microseconds. */
static Finding found_duration(uint64_t nanoseconds) {
    return (Finding){
        .text = spell_duration(nanoseconds), .is_number = true, .number = (int64_t)nanoseconds / 1000};
}

static Finding ask_last_pause(const Probed *probed) {
    const GArray *pauses = probed->model->timeline.collections;
    return pauses->len ? found_duration(g_array_index(pauses, CollectedEvent, pauses->len - 1).duration)
                       : found_term(N_("none"));
}

static Finding ask_longest_pause(const Probed *probed) {
    return found_duration(model_collector_cost(probed->model).longest_pause);
}

static Finding ask_paused(const Probed *probed) {
    return found_duration(model_collector_cost(probed->model).paused);
}

static Finding ask_work_done(const Probed *probed) {
    return found_duration(model_collector_cost(probed->model).work);
}

static Finding ask_collection(const Probed *probed) {
    const Collection *collection = latest_collection(probed->model);
    if (!collection) return found_term(N_("none"));
    if (collection->kind == COLLECTION_FULL) return found_term(N_("full collection"));
    if (collection->kind == COLLECTION_MIXED) return found_term(N_("mixed collection"));
    return kind_is_young(collection->kind) ? found_term(N_("young collection"))
                                           : found_text(g_strdup(collection_kind_name(collection->kind)));
}

static Finding ask_cause(const Probed *probed) {
    const Collection *collection = latest_collection(probed->model);
    return collection ? found_text(g_strdup(collection_cause_name(collection->cause)))
                      : found_term(N_("none"));
}

static Finding ask_phase(const Probed *probed) {
    const ModelCollection *collecting = &probed->model->collecting;
    if (!collecting->is_active || !collecting->has_phase) return found_term(N_("none"));
    return found_text(g_strdup(json_phase_name(collecting->phase)));
}

/* ---- Regions ---- */

static Finding ask_region(const Probed *probed) {
    const ModelRegion *region =
        model_region_at(&probed->model->heap, (Address){probed->object->space, probed->object->offset});
    return region ? found_number(region->state.index) : found_term(N_("none"));
}

static Finding ask_regions(const Probed *probed) {
    RegionCounts counts = model_region_counts(&probed->model->heap);
    SpaceRole role = model_space_role(&probed->model->heap, probed->space);
    return found_number(role == ROLE_RUNTIME ? 0
                                             : counts.by_kind[role == ROLE_EDEN       ? REGION_EDEN
                                                              : role == ROLE_SURVIVOR ? REGION_SURVIVOR
                                                                                      : REGION_OLD]);
}

static Finding ask_free_regions(const Probed *probed) {
    return found_number(model_region_counts(&probed->model->heap).by_kind[REGION_FREE]);
}

static Finding ask_humongous_regions(const Probed *probed) {
    RegionCounts counts = model_region_counts(&probed->model->heap);
    return found_number(counts.by_kind[REGION_HUMONGOUS] + counts.by_kind[REGION_CONTINUED]);
}

static Finding ask_candidates(const Probed *probed) {
    return found_number(model_region_counts(&probed->model->heap).candidates);
}

static Finding ask_subject_region(const Probed *probed) {
    return model_is_at(probed->model, EVENT_GC_REGION) ? found_number(probed->model->current.gc_region.region)
                                                       : found_term(N_("none"));
}

const ProbeKind heap_probes[] = {
    {"name", ABOUT_SPACE, ask_name, N_("the space that is %s")},
    {"used", ABOUT_SPACE, ask_used, N_("the used part of %s")},
    {"free", ABOUT_SPACE, ask_free, N_("the free part of %s")},
    {"jdk", ABOUT_SPACE, ask_jdk, N_("the share of the JDK's own objects in %s")},
    {"capacity", ABOUT_SPACE, ask_capacity, N_("the capacity of %s")},
    {"count", ABOUT_SPACE, ask_count, N_("the number of objects in %s")},
    {"objects", ABOUT_SPACE, ask_objects, N_("the content of %s")},
    {"garbage", ABOUT_SPACE, ask_garbage, N_("the garbage in %s")},
    {"heap", ABOUT_RUN, ask_heap, N_("the heap's capacity")},
    {"free-blocks", ABOUT_RUN, ask_free_blocks, N_("the number of free blocks")},
    {"largest-block", ABOUT_RUN, ask_largest_block, N_("the largest free block")},
    {"threshold", ABOUT_RUN, ask_threshold, N_("the tenuring threshold")},
    {"dirty-cards", ABOUT_RUN, ask_dirty_cards, N_("the number of dirty cards")},
    {"tlabs", ABOUT_RUN, ask_tlabs, N_("the number of TLABs")},
    {"direct", ABOUT_RUN, ask_direct, N_("the direct memory in use")},
    {"collections", ABOUT_RUN, ask_collections, N_("the number of collections")},
    {"collection", ABOUT_RUN, ask_collection, N_("the latest collection")},
    {"busy-workers", ABOUT_RUN, ask_busy_workers, N_("the number of workers that have had work")},
    {"time-share", ABOUT_RUN, ask_time_share, N_("the share of the time in pauses")},
    {"overhead-count", ABOUT_RUN, ask_overhead_count, N_("the count towards the overhead limit")},
    {"last-pause", ABOUT_RUN, ask_last_pause, N_("the last pause")},
    {"longest-pause", ABOUT_RUN, ask_longest_pause, N_("the longest pause")},
    {"paused", ABOUT_RUN, ask_paused, N_("the sum of the pauses")},
    {"work-done", ABOUT_RUN, ask_work_done, N_("the collector's work")},
    {"cause", ABOUT_RUN, ask_cause, N_("the cause of the collection")},
    {"phase", ABOUT_RUN, ask_phase, N_("the collector's phase")},
    {"region", ABOUT_OBJECT, ask_region, N_("the region of %s")},
    {"regions", ABOUT_SPACE, ask_regions, N_("the number of regions of %s")},
    {"free-regions", ABOUT_RUN, ask_free_regions, N_("the number of free regions")},
    {"humongous-regions", ABOUT_RUN, ask_humongous_regions, N_("the number of humongous regions")},
    {"candidates", ABOUT_RUN, ask_candidates, N_("the number of candidates")},
    {"next-region", ABOUT_RUN, ask_subject_region, N_("the region that the next step is about")},
    {0},
};
