#include "replay/source/source.h"

#include "model/folding/fold.h"

Source *source_new(Debuggee *debuggee) {
    Source *source = debuggee->source_type->open(debuggee);
    source->type = debuggee->source_type;
    return source;
}

void source_free(Source *source) {
    if (source) source->type->free(source);
}

bool source_skip(Source *source, SkipTarget target) {
    if (source_is_skipping(source)) return true;
    source->skip_step = target.step;
    return source->is_skip_requested = source->is_gap_ahead = source->type->skip(source, target);
}

void source_withdraw_skip(Source *source) {
    if (!source->is_skip_requested) return;
    source->is_skip_requested = false;
    source->is_gap_ahead &= source->type->end_skip(source);
}

bool source_is_skipping(const Source *source) {
    return source->is_skip_requested || source->is_gap_ahead || source->is_in_gap;
}

static void follow_skip(Source *source, const Event *event) {
    if (event->type == EVENT_SKIPPING) {
        source->is_gap_ahead = false;
        source->is_in_gap = true;
    } else if (event_is_step(event->type) || event->type == EVENT_END) {
        bool has_declined = event->type == EVENT_END || event->step.number >= source->skip_step;
        if (source->is_in_gap || has_declined) source_withdraw_skip(source);
        source->is_in_gap = false;
    }
}

/* follow_skip must see the step that closes a gap, and the first beyond the target. */
static bool may_end_skip(const Source *source, uint64_t step) {
    return source->is_in_gap || (source_is_skipping(source) && step >= source->skip_step);
}

const Stride *source_next_stride(Source *source, const Model *model, uint64_t most,
                                 const StrideObserver *observer) {
    const Hop *hops = source->type->peek_hops ? source->type->peek_hops(source, &most) : NULL;
    if (!hops || may_end_skip(source, model->step + most)) return NULL;
    most = model_longest_stride(model, hops, most);
    if (observer->see && !(most = observer->longest(observer->context, hops, most))) return NULL;
    const Stride *stride = source->type->take_stride(source, most);
    if (observer->see) observer->see(observer->context, stride);
    return stride;
}

bool source_next(Source *source, const Model *model, Event *event, int64_t timeout_microseconds) {
    bool has_come = source->type->next(source, model, event, timeout_microseconds);
    source->is_at_gate = has_come && event->type == EVENT_GATE;
    if (!has_come) return false;
    if (event->type == EVENT_LANDMARK && event->landmark.kind == LANDMARK_FAILURE)
        debuggee_note_failure(source->debuggee, event->landmark.step);
    if (source_is_skipping(source)) follow_skip(source, event);
    if (event->type == EVENT_END && event->end.reason == END_FAILED && !source->debuggee->error.message)
        error_set(&source->debuggee->error, "%s", event->tail.data);
    return true;
}

/* ---- Reruns ---- */

enum { EVENTS_PER_CLOCK_READING = 256 };

struct Rerun {
    Source *source;
    Model *model;
    uint64_t last_step;
    Listener listener;
};

Rerun *rerun_new(Debuggee *debuggee, uint64_t last_step, Listener listener) {
    Rerun *rerun = g_new(Rerun, 1);
    *rerun = (Rerun){source_new(debuggee), model_new(), last_step, listener};
    return rerun;
}

static bool is_whole(const Rerun *rerun) {
    const Model *model = rerun->model;
    return model->phase == MODEL_ENDED || (model->phase == MODEL_AT_STEP && model->step >= rerun->last_step);
}

void rerun_free(Rerun *rerun) {
    if (!rerun) return;
    source_free(rerun->source);
    rerun->listener.on_end(rerun->listener.context, is_whole(rerun));
    model_free(rerun->model);
    g_free(rerun);
}

static bool takes_stride(Rerun *rerun) {
    Model *model = rerun->model;
    const StrideObserver *observer = &rerun->listener.strides;
    const Stride *stride =
        observer->see ? source_next_stride(rerun->source, model, rerun->last_step - model->step, observer)
                      : NULL;
    if (stride) model_fold_stride(model, stride);
    return stride;
}

bool rerun_work(Rerun *rerun, int64_t deadline) {
    int64_t left = 1;
    for (uint32_t count = 0; left > 0 && !is_whole(rerun); count++) {
        if (count % EVENTS_PER_CLOCK_READING == 0) left = deadline - g_get_monotonic_time();
        if (takes_stride(rerun)) continue;
        Event event;
        if (!source_next(rerun->source, rerun->model, &event, MAX(left, 0))) break;
        rerun->listener.observer(rerun->listener.context, rerun->model, &event);
        model_fold(rerun->model, &event);
    }
    return is_whole(rerun);
}
