#include "model/state/workers.h"

void workers_fold(ModelWorkers *workers, const Event *event) {
    if (event->type == EVENT_WORKER) {
        workers->pause.acting = event->worker.index;
        model_worker(workers, workers->pause.acting)->state = event->worker;
    } else if (event->type == EVENT_DENSE_PREFIX) {
        workers->pause.dense_prefix = event->dense_prefix;
    } else {
        workers->pause.has_sizing = true;
        workers->pause.sizing = event->sizing;
    }
}

static uint64_t next_column(const ModelWorker *worker) {
    return worker->act_count ? worker_act(worker, 0)->column + 1 : 0;
}

static uint32_t subject_of(const Event *step) {
    switch (step->type) {
    case EVENT_GC_CARDS: return step->gc_cards.first;
    case EVENT_GC_MARK: return step->gc_mark.object;
    case EVENT_GC_MOVE: return step->gc_move.object;
    default: return step->gc_summarised.object;
    }
}

/* The steps of a compaction come in the order of their addresses, though the regions are filled side by side.
 */
static void add_act(ModelWorkers *workers, const Event *step, bool is_compacting) {
    ModelWorker *worker = model_worker(workers, workers->pause.acting);
    const WorkerEvent *state = &worker->state;
    Act act = {step->step.number,
               MAX(workers->pause.column, next_column(worker)),
               step->type,
               subject_of(step),
               .to = step->type == EVENT_GC_MOVE ? step->gc_move.to : 0,
               .is_stolen = state->has_stolen && state->steal_count > worker->steals_shown,
               .victim = state->victim};
    if (!is_compacting) workers->pause.column = act.column;
    workers->pause.end_column = MAX(workers->pause.end_column, act.column + 1);
    worker->steals_shown = state->steal_count;
    worker->acts[worker->act_count++ % REMEMBERED_ACTS] = act;
}

void workers_fold_step(ModelWorkers *workers, const Event *step, bool is_compacting) {
    if (step->type == EVENT_GC_BEGIN) {
        *workers = (ModelWorkers){.list = g_array_set_size(workers->list, 0)};
        g_array_set_size(workers->list, step->gc_begin.collection.worker_count);
    } else if (step->type == EVENT_GC_PHASE) {
        workers->pause.column = workers->pause.end_column;
    } else if (workers->list->len && event_is_act(step->type)) {
        add_act(workers, step, is_compacting);
    }
}
