/* A VM as the source of a run's events. Compiling and booting happen on its task too. */
#include "replay/source/source.h"

#include "platform/task.h"

typedef struct {
    Source source;
    Channel *channel;
    Task *task;
    Error error; /* the task's own */
} LiveSource;

/* ---- The VM's task ---- */

/* Says it as the VM would, so that the viewer has one way of learning that a run is over. */
static void send_failure(LiveSource *live, const char *message) {
    Event event = {.type = EVENT_END,
                   .tail = {(const uint8_t *)message, strlen(message) + 1},
                   .end = {.reason = END_FAILED, .exit_status = 1}};
    channel_send(live->channel, &event);
    channel_flush(live->channel);
}

static bool is_closed(void *channel) {
    return channel_is_closed(channel);
}

static void *run(void *context) {
    LiveSource *live = context;
    VmOptions options;
    if (!debuggee_prepare(live->source.debuggee, (Cancellable){is_closed, live->channel}, &options)) {
        send_failure(live, live->source.debuggee->error.message);
        return NULL;
    }
    Vm *vm = vm_new(&options, live->channel, &live->error);
    if (vm) {
        vm_run(vm, &live->error);
        vm_free(vm);
    } else {
        send_failure(live, live->error.message);
    }
    return NULL;
}

/* ---- The viewer's side ---- */

static Source *start(Debuggee *debuggee) {
    LiveSource *live = g_new(LiveSource, 1);
    *live = (LiveSource){{.debuggee = debuggee}, .channel = channel_new(debuggee->ring_size)};
    live->task = task_start("vm", run, live);
    return &live->source;
}

static void join(LiveSource *live) {
    if (live->task) task_join(g_steal_pointer(&live->task));
}

static void stop(Source *source) {
    LiveSource *live = (LiveSource *)source;
    channel_close(live->channel);
    join(live);
    channel_free(live->channel);
    error_clear(&live->error);
    g_free(live);
}

/* Only the task's own error tells a mistake in the call from any other failure. */
static bool next(Source *source, G_GNUC_UNUSED const Model *model, Event *event,
                 int64_t timeout_microseconds) {
    LiveSource *live = (LiveSource *)source;
    if (source->is_at_gate) channel_open_gate(live->channel);
    if (!channel_receive(live->channel, event, timeout_microseconds)) return false;
    if (event->type != EVENT_END || event->end.reason != END_FAILED) return true;
    join(live);
    Error *error = &source->debuggee->error;
    if (!error->message && live->error.is_usage) error_set_usage(error, "%s", event->tail.data);
    return true;
}

static const Stride *next_stride(Source *source, uint64_t most) {
    return channel_receive_stride(((LiveSource *)source)->channel, most);
}

static void skip(Source *source, SkipTarget target) {
    channel_skip(((LiveSource *)source)->channel, target);
}

static bool end_skip(Source *source) {
    return channel_end_skip(((LiveSource *)source)->channel);
}

const SourceType live_source = {start, stop, next, next_stride, skip, end_skip};
