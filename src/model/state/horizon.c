#include "model/state/horizon.h"

void horizon_init(Horizon *horizon) {
    *horizon = (Horizon){0};
    timeline_init(&horizon->timeline);
}

void horizon_clear(Horizon *horizon) {
    timeline_clear(&horizon->timeline);
}

void horizon_narrow(Horizon *horizon, const Model *model) {
    horizon->last_step = model_last_step(model);
    horizon->has_ended = model->phase == MODEL_ENDED;
    horizon->next_object = model->heap.next_object;
    horizon->collections_begun = model_collections_begun(model);
    timeline_copy(&horizon->timeline, &model->timeline);
}

void horizon_widen(Horizon *horizon, const Model *model) {
    if (!horizon->has_begun) {
        if (!model_is_settled(model)) return;
        horizon->has_begun = true;
        horizon->first_step = model->step;
        horizon->first_object = model->heap.next_object;
    }
    if (!horizon->has_ended && model_last_step(model) >= horizon->last_step) horizon_narrow(horizon, model);
}
