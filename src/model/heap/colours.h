/* What the collector knows of each object while it traces, in a pause or in a concurrent cycle: Dijkstra's
 * three colours. It cannot tell garbage from what it has yet to reach, and so neither does a picture. */
#pragma once

#include "model/heap/reachability.h"
#include "model/heap/regions.h"

/* Whether the colours are those of the running pause. Otherwise they are the cycle's, if one is running. */
bool model_pause_has_colours(const Model *model);

static inline bool model_has_colours(const Model *model) {
    return model->heap.cycle.is_running || model_pause_has_colours(model);
}

/* COLOUR_NONE for a runtime object, whose marks take no steps. */
MarkingColour model_colour(const Model *model, const ModelObject *object);

/* Whether the collector is at work, and has yet to find the object to be garbage or never will. */
bool model_presumes_alive(const Model *model, const ModelObject *object);

/* Whether the current step is the collector's, in a pause or outside one. */
static inline bool model_is_at_collector(const Model *model) {
    return model->collecting.is_active ||
           (model->phase == MODEL_AT_STEP && event_is_unpaused(model->current.type));
}

/* Whether it is one of those in which reference counting frees what the program has just dropped. */
static inline bool model_is_freeing(const Model *model) {
    return !model->collecting.is_active && !model->heap.cycle.is_running && model_is_at_collector(model);
}

/* Whether the collector sets to work here: a pause begins, or a count has fallen to 0 by the program's doing.
 */
static inline bool model_is_at_collection(const Model *model) {
    return model_is_at(model, EVENT_GC_BEGIN) ||
           (model_is_at(model, EVENT_GC_RELEASE) && !model->current.gc_release.referrer) ||
           (model_is_at(model, EVENT_GC_REFERENCE) && model_is_freeing(model));
}

/* The reference that the current step follows. */
static inline Followed model_followed(const Model *model) {
    bool slides = model->collecting.is_active && model->collecting.has_traced;
    return model->phase == MODEL_AT_STEP && !slides ? step_follows(&model->current) : (Followed){0};
}

/* The grey objects, of which some are listed, as far as is known in the order in which they will be scanned.
 */
typedef struct {
    GPtrArray *objects;
    uint64_t count;
} GreyObjects;

GreyObjects model_grey_objects(const Model *model, size_t most);

static inline void grey_objects_clear(GreyObjects *grey) {
    g_ptr_array_unref(grey->objects);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GreyObjects, grey_objects_clear)
