#include "model/heap/colours.h"

/* The pause that starts a cycle first evacuates, and then marks for the cycle. */
bool model_pause_has_colours(const Model *model) {
    const CycleEvent *cycle = &model->heap.cycle;
    return model->collecting.is_active && collection_traces(&model->collecting.collection) &&
           !(cycle->is_running && cycle->phase == CYCLE_START);
}

/* Whether the pause frees it unless it reaches it. */
static bool is_condemned(const Model *model, const ModelObject *object) {
    Address origin = object_origin(object);
    const ModelRegion *region = model_region_at(&model->heap, origin);
    if (origin.space == SPACE_RUNTIME) return false;
    return model->collecting.collection.kind == COLLECTION_FULL ||
           model_space_role(&model->heap, origin.space) < ROLE_OLD || (region && region->state.is_chosen);
}

static MarkingColour colour_in_pause(const Model *model, const ModelObject *object) {
    if (!is_condemned(model, object)) return COLOUR_EXEMPT;
    bool is_swept_past = !object->is_freed && object->offset < model->collecting.swept_to;
    if (!object->is_marked && !object->has_moved && !is_swept_past) return COLOUR_WHITE;
    return object->is_unscanned ? COLOUR_GREY : COLOUR_BLACK;
}

MarkingColour model_colour(const Model *model, const ModelObject *object) {
    if (object_id_is_runtime(object->id)) return COLOUR_NONE;
    return model_pause_has_colours(model) ? colour_in_pause(model, object)
                                          : model_cycle_colour(&model->heap, object);
}

bool model_presumes_alive(const Model *model, const ModelObject *object) {
    const ModelCollection *collecting = &model->collecting;
    if (object->is_freed) return false;
    if (model_is_freeing(model)) return object->reference_count || object_id_is_runtime(object->id);
    if (!model_has_colours(model)) return false;
    if (!model_pause_has_colours(model) || !collecting->has_traced) return true;
    return object_id_is_runtime(object->id) ? collecting->collection.kind != COLLECTION_FULL
                                            : colour_in_pause(model, object) != COLOUR_WHITE;
}

GreyObjects model_grey_objects(const Model *model, size_t most) {
    GreyObjects grey = {g_ptr_array_new(), 0};
    if (model_pause_has_colours(model)) {
        ModelObject *coming = model_heap_find(&model->heap, model_followed(model).target),
                    *holder = model_heap_find(&model->heap, model_followed(model).holder);
        bool is_listed_early = coming && coming->is_unscanned;
        work_list_read(&model->collecting.work, &model->heap, grey.objects, most + 1);
        if (is_listed_early) g_ptr_array_remove(grey.objects, coming);
        if (holder && holder->is_unscanned) {
            g_ptr_array_remove(grey.objects, holder);
            g_ptr_array_insert(grey.objects, 0, holder);
        }
        g_ptr_array_set_size(grey.objects, (int)MIN(grey.objects->len, most));
        grey.count = model->collecting.work.count - is_listed_early;
        return grey;
    }
    const GPtrArray *old = model_space_with(&model->heap, ROLE_OLD)->objects;
    for (guint i = 0; model->heap.cycle.is_running && i < old->len; i++)
        if (((const ModelObject *)old->pdata[i])->is_grey && grey.count++ < most)
            g_ptr_array_add(grey.objects, old->pdata[i]);
    return grey;
}
