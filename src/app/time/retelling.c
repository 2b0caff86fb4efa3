#include "app/time/retelling.h"
#include "model/folding/fold.h"

enum { EVENTS_PER_CLOCK_READING = 256 };

struct Retelling {
    Source *source;
    Model *model;
    uint64_t last_step;
    Listener listener;
};

Retelling *retelling_new(Origin *origin, uint64_t last_step, Listener listener) {
    Retelling *retelling = g_new(Retelling, 1);
    *retelling = (Retelling){source_new(origin), model_new(), last_step, listener};
    return retelling;
}

static bool is_whole(const Retelling *retelling) {
    const Model *model = retelling->model;
    return model->phase == MODEL_ENDED ||
           (model->phase == MODEL_AT_STEP && model->step >= retelling->last_step);
}

void retelling_free(Retelling *retelling) {
    if (!retelling) return;
    source_free(retelling->source);
    retelling->listener.on_end(retelling->listener.context, is_whole(retelling));
    model_free(retelling->model);
    g_free(retelling);
}

bool retelling_work(Retelling *retelling, int64_t deadline) {
    int64_t left = 1;
    for (uint32_t count = 0; left > 0 && !is_whole(retelling); count++) {
        if (count % EVENTS_PER_CLOCK_READING == 0) left = deadline - g_get_monotonic_time();
        Event event;
        if (!source_next(retelling->source, retelling->model, &event, MAX(left, 0))) break;
        retelling->listener.observer(retelling->listener.context, retelling->model, &event);
        model_fold(retelling->model, &event);
    }
    return is_whole(retelling);
}
