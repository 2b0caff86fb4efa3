/* The part of a state or a trace that tells of a collector's workers, and of its adaptive sizing. */
#include "model/json/parts.h"

static void add_share(cJSON *parent, const char *key, uint32_t share) {
    cJSON_AddNumberToObject(parent, key, (double)share / WHOLE_SHARE);
}

void json_add_sizing_policy(cJSON *parent, const Model *model) {
    const LimitsEvent *limits = &model->heap.limits;
    if (limits->worker_count) json_add_count(parent, "workers", limits->worker_count);
    if (!limits->is_adaptive) return;
    add_share(parent, "time_share", limits->time_share);
    add_share(parent, "time_share_goal", limits->time_share_goal);
    json_add_count(parent, "overhead_count", limits->overhead_count);
}

static void add_plab(cJSON *parent, const char *key, const Plab *plab) {
    if (!plab->size) return;
    cJSON *item = cJSON_AddObjectToObject(parent, key);
    json_add_count(item, "offset", plab->offset);
    json_add_count(item, "size", plab->size);
    json_add_count(item, "used", plab->used);
}

void json_add_workers(cJSON *parent, const Model *model) {
    const ModelWorkers *workers = &model->workers;
    cJSON *array = workers->list->len ? cJSON_AddArrayToObject(parent, "workers") : NULL;
    for (uint32_t i = 0; i < workers->list->len; i++) {
        const ModelWorker *worker = model_worker(workers, i);
        cJSON *item = json_append_object(array);
        json_add_count(item, "steps", worker->act_count);
        json_add_count(item, "busy", worker->state.busy_time);
        json_add_count(item, "tasks", worker->state.task_count);
        json_add_count(item, "steals", worker->state.steal_count);
        add_plab(item, "to_plab", &worker->state.plabs[PLAB_OF_TO]);
        add_plab(item, "old_plab", &worker->state.plabs[PLAB_OF_OLD]);
    }
}

void json_add_acting_worker(cJSON *parent, const Model *model) {
    const ModelWorkers *workers = &model->workers;
    if (!workers->list->len || !event_is_act(model->current.type)) return;
    const WorkerEvent *state = &model_worker(workers, workers->pause.acting)->state;
    json_add_count(parent, "worker", workers->pause.acting);
    if (state->has_stolen) json_add_count(parent, "stolen_from", state->victim);
}
