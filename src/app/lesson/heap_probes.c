/* What a lesson can ask about objects, spaces and collections. */
#include "app/lesson/probes.h"
#include "base/language.h"
#include "model/heap/hold.h"
#include "model/heap/object_layout.h"
#include "model/heap/reachability.h"
#include "model/heap/roots.h"
#include "model/state/spelling.h"

/* ---- Objects ---- */

static char *name_object(const ModelObject *object) {
    g_autofree char *id = spell_object_id(object->id), *type = spell_object_type(object);
    return g_strjoin(" ", id, type, NULL);
}

static Finding found_space(SpaceId space) {
    static const char *const names[] = {N_("Eden"), N_("S0"), N_("S1"), N_("Old"), N_("the runtime region")};
    return found_term(names[space]);
}

static Finding found_absence(const Probed *probed) {
    return value_object(probed->variable.value) ? found_term(N_("freed")) : found_text(g_strdup("null"));
}

static Finding ask_object(const Probed *probed) {
    return found_text(name_object(probed->object));
}

static Finding ask_size(const Probed *probed) {
    return found_size(probed->object->size);
}

static Finding ask_keeps(const Probed *probed) {
    return found_size(model_hold(probed->model, probed->object->id)->kept_bytes);
}

static Finding ask_age(const Probed *probed) {
    return found_number(probed->object->age);
}

static Finding ask_address(const Probed *probed) {
    return found_number((int64_t)probed->object->offset);
}

static Finding ask_lock_bits(const Probed *probed) {
    LockBits bits = mark_word_of(probed->model, probed->object).lock;
    return found_text(g_strdup_printf("%u%u", bits >> 1, bits & 1));
}

static Finding ask_space(const Probed *probed) {
    return probed->object ? found_space(probed->object->space) : found_absence(probed);
}

/* A static field lies in its class's Class object. */
static Finding ask_holder(const Probed *probed) {
    Location place = probed->variable.place;
    const ModelClass *class = model_class(probed->model, place.class_id);
    const ModelObject *holder = model_object(probed->model, class ? class->mirror : place.object);
    if (!holder) return found_term(N_("none"));
    return found_text(class ? g_strconcat(class->short_name, ".class", NULL) : name_object(holder));
}

static Finding ask_reach(const Probed *probed) {
    static const char *const names[] = {N_("garbage"), N_("weakly reachable"), N_("reachable")};
    return probed->object ? found_term(names[model_reach(probed->model, probed->object)])
                          : found_absence(probed);
}

static Finding ask_reason(const Probed *probed) {
    static const char *const reasons[] = {
        [PLACED_NEW] = N_("new"),
        [PLACED_SURVIVED] = N_("survived"),
        [PLACED_OLD_ENOUGH] = N_("old enough"),
        [PLACED_EARLY] = N_("promoted early"),
        [PLACED_OVERFLOW] = N_("promoted: no room in To"),
        [PLACED_COMPACTED] = N_("moved by a full GC"),
        [PLACED_PRETENURED] = N_("pretenured"),
        [PLACED_TOO_BIG] = N_("bigger than Eden"),
        [PLACED_EDEN_FULL] = N_("Eden was full"),
        [PLACED_STRANDED] = N_("fits nowhere"),
    };
    return found_term(reasons[probed->object->placement]);
}

/* ---- Spaces ---- */

static const ModelSpace *space_of(const Probed *probed) {
    return &probed->model->heap.spaces[probed->space];
}

static Finding ask_name(const Probed *probed) {
    return found_space(probed->space);
}

static Finding ask_used(const Probed *probed) {
    return found_size(space_of(probed)->used);
}

static Finding ask_free(const Probed *probed) {
    return found_size(space_of(probed)->capacity - space_of(probed)->used);
}

static Finding ask_jdk(const Probed *probed) {
    return found_size(space_of(probed)->runtime.bytes);
}

static Finding ask_capacity(const Probed *probed) {
    return found_size(space_of(probed)->capacity);
}

/* Without those that a collection has just moved away. */
static GPtrArray *objects_in(const Probed *probed) {
    const GPtrArray *listed = space_of(probed)->objects;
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
    g_autoptr(GPtrArray) objects = objects_in(probed);
    uint64_t bytes = 0;
    for (size_t i = 0; i < objects->len; i++) {
        const ModelObject *object = objects->pdata[i];
        if (model_reach(probed->model, object) == REACH_GARBAGE) bytes += object->size;
    }
    return found_size(bytes);
}

static Finding ask_heap(const Probed *probed) {
    HeapUsage usage = model_heap_usage(&probed->model->heap);
    return found_size(heap_usage_total(&usage).capacity + probed->model->heap.spaces[SPACE_S0].capacity);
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

static Finding ask_collection(const Probed *probed) {
    const Collection *collection = latest_collection(probed->model);
    if (!collection) return found_term(N_("none"));
    return found_term(collection->kind == COLLECTION_YOUNG ? N_("young collection") : N_("full collection"));
}

static Finding ask_cause(const Probed *probed) {
    const Collection *collection = latest_collection(probed->model);
    return collection ? found_text(g_strdup(collection_cause_name(collection->cause)))
                      : found_term(N_("none"));
}

static Finding ask_phase(const Probed *probed) {
    static const char *const phases[] = {"roots",      "cards",     "copies", "mark",
                                         "references", "addresses", "adjust", "move"};
    const ModelCollection *collecting = &probed->model->collecting;
    if (!collecting->is_active || !collecting->has_phase) return found_term(N_("none"));
    return found_text(g_strdup(phases[collecting->phase]));
}

const ProbeKind heap_probes[] = {
    {"object", ABOUT_OBJECT, ask_object, N_("the object of %s")},
    {"size", ABOUT_OBJECT, ask_size, N_("the size of %s")},
    {"keeps", ABOUT_OBJECT, ask_keeps, N_("the retained size of %s")},
    {"age", ABOUT_OBJECT, ask_age, N_("the age of %s")},
    {"address", ABOUT_OBJECT, ask_address, N_("the offset of %s")},
    {"lock-bits", ABOUT_OBJECT, ask_lock_bits, N_("the lock state of %s")},
    {"reason", ABOUT_OBJECT, ask_reason, N_("the reason for the place of %s")},
    {"space", ABOUT_VARIABLE, ask_space, N_("the space of %s")},
    {"reach", ABOUT_VARIABLE, ask_reach, N_("the reachability of %s")},
    {"holder", ABOUT_VARIABLE, ask_holder, N_("the holder of %s")},
    {"name", ABOUT_SPACE, ask_name, N_("the space that is %s")},
    {"used", ABOUT_SPACE, ask_used, N_("the used part of %s")},
    {"free", ABOUT_SPACE, ask_free, N_("the free part of %s")},
    {"jdk", ABOUT_SPACE, ask_jdk, N_("the share of the JDK's own objects in %s")},
    {"capacity", ABOUT_SPACE, ask_capacity, N_("the capacity of %s")},
    {"count", ABOUT_SPACE, ask_count, N_("the number of objects in %s")},
    {"objects", ABOUT_SPACE, ask_objects, N_("the content of %s")},
    {"garbage", ABOUT_SPACE, ask_garbage, N_("the garbage in %s")},
    {"heap", ABOUT_RUN, ask_heap, N_("the heap's capacity")},
    {"threshold", ABOUT_RUN, ask_threshold, N_("the tenuring threshold")},
    {"dirty-cards", ABOUT_RUN, ask_dirty_cards, N_("the number of dirty cards")},
    {"tlabs", ABOUT_RUN, ask_tlabs, N_("the number of TLABs")},
    {"direct", ABOUT_RUN, ask_direct, N_("the direct memory in use")},
    {"collections", ABOUT_RUN, ask_collections, N_("the number of collections")},
    {"collection", ABOUT_RUN, ask_collection, N_("the latest collection")},
    {"cause", ABOUT_RUN, ask_cause, N_("the cause of the collection")},
    {"phase", ABOUT_RUN, ask_phase, N_("the collector's phase")},
    {0},
};
