#include "app/time/source.h"

#include "app/record/playback.h"

struct Source {
    Origin *origin;
    Playback *playback;

    Channel *channel;
    GThread *thread;
    Error error; /* the thread's own */
    bool is_at_gate;

    /* A gap opens with a `skipping` event, and closes with the next step. */
    bool is_skip_requested, is_gap_ahead, is_in_gap;
    SkipTarget skip;
};

/* ---- The VM's thread ---- */

/* Says it as the VM would, so that the viewer has one way of learning that a run is over. */
static void send_failure(Source *source, const char *message) {
    Event event = {.type = EVENT_END,
                   .tail = {(const uint8_t *)message, strlen(message) + 1},
                   .end = {.reason = END_FAILED, .exit_status = 1}};
    channel_send(source->channel, &event);
    channel_flush(source->channel);
}

static bool is_closed(void *channel) {
    return channel_is_closed(channel);
}

static void *run(void *context) {
    Source *source = context;
    VmOptions options;
    if (!origin_prepare(source->origin, (Interest){is_closed, source->channel}, &options)) {
        send_failure(source, source->origin->error.message);
        return NULL;
    }
    Vm *vm = vm_new(&options, source->channel, &source->error);
    if (vm) {
        vm_run(vm, &source->error);
        vm_free(vm);
    } else {
        send_failure(source, source->error.message);
    }
    return NULL;
}

/* ---- The viewer's side ---- */

Source *source_new(Origin *origin) {
    Source *source = g_new0(Source, 1);
    source->origin = origin;
    if (origin->recording) {
        source->playback = playback_new(origin->recording);
    } else {
        source->channel = channel_new(origin->ring_size);
        source->thread = g_thread_new("vm", run, source);
    }
    return source;
}

static void join(Source *source) {
    if (source->thread) g_thread_join(g_steal_pointer(&source->thread));
}

void source_free(Source *source) {
    if (!source) return;
    if (source->channel) channel_close(source->channel);
    join(source);
    g_clear_pointer(&source->channel, channel_free);
    g_clear_pointer(&source->playback, playback_free);
    error_clear(&source->error);
    g_free(source);
}

void source_skip(Source *source, SkipTarget target) {
    if (!source->channel || source_is_skipping(source)) return;
    channel_skip(source->channel, target);
    source->skip = target;
    source->is_skip_requested = source->is_gap_ahead = true;
}

void source_withdraw_skip(Source *source) {
    if (!source->is_skip_requested) return;
    source->is_skip_requested = false;
    source->is_gap_ahead &= channel_end_skip(source->channel);
}

bool source_is_skipping(const Source *source) {
    return source->is_skip_requested || source->is_gap_ahead || source->is_in_gap;
}

bool source_is_at_gate(const Source *source) {
    return source->is_at_gate;
}

static void follow_skip(Source *source, const Event *event) {
    if (event->type == EVENT_SKIPPING) {
        source->is_gap_ahead = false;
        source->is_in_gap = true;
    } else if (event_is_step(event->type) || event->type == EVENT_END) {
        bool has_declined = event->type == EVENT_END || event->step.number >= source->skip.step;
        if (source->is_in_gap || has_declined) source_withdraw_skip(source);
        source->is_in_gap = false;
    }
}

/* Only the thread's own error tells a mistake in the call from any other failure. */
static void take_failure(Source *source, const Event *end) {
    Error *error = &source->origin->error;
    join(source);
    if (!error->message) (source->error.is_usage ? error_set_usage : error_set)(error, "%s", end->tail.data);
}

const Stride *source_next_stride(Source *source, uint64_t most) {
    return source->channel && !source_is_skipping(source) ? channel_receive_stride(source->channel, most)
                                                          : NULL;
}

bool source_next(Source *source, const Model *model, Event *event, int64_t timeout_microseconds) {
    if (source->is_at_gate) {
        channel_open_gate(source->channel);
        source->is_at_gate = false;
    }
    if (source->playback)
        playback_next(source->playback, model, event);
    else if (!channel_receive(source->channel, event, timeout_microseconds))
        return false;
    if (source_is_skipping(source)) follow_skip(source, event);
    if (event->type == EVENT_GATE) source->is_at_gate = true;
    if (event->type == EVENT_END && event->end.reason == END_FAILED) take_failure(source, event);
    return true;
}
