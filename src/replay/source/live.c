/* A VM as the source of a run's events. Compiling and booting happen on its task too. */
#include "replay/source/source.h"

#include "model/folding/fold.h"
#include "platform/task.h"
#include "replay/source/relay.h"

typedef struct {
    Source source;
    Channel *channel;
    Task *task;
    Error error; /* the task's own */
    Relay relay;
    bool is_asleep; /* it has been resumed, and waits for an answer over this link: */
    ProcessLink vm;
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
        relay_end_run(&live->relay);
        vm_free(vm);
    } else {
        send_failure(live, live->error.message);
    }
    return NULL;
}

static void *relay_resumed(void *context) {
    LiveSource *live = context;
    if (!relay_serve(&live->relay, live->vm))
        send_failure(live, _("The system has ended the process that was running the program again, perhaps "
                             "for lack of memory. Restart the program."));
    return NULL;
}

/* ---- The viewer's side ---- */

static LiveSource *live_new(Debuggee *debuggee) {
    LiveSource *live = g_new(LiveSource, 1);
    *live = (LiveSource){{debuggee, .type = &live_source}, .channel = channel_new(debuggee->ring_size)};
    relay_init(&live->relay, debuggee, live->channel);
    return live;
}

static Source *start(Debuggee *debuggee) {
    LiveSource *live = live_new(debuggee);
    live->task = task_start("vm", run, live);
    return &live->source;
}

/* It is not served before it is read, since it would otherwise be tracing before it could be asked to skip.
 */
Source *source_resume(Debuggee *debuggee, const Checkpoint *checkpoint, Model *model) {
    ProcessLink vm;
    if (!checkpoints_resume(&debuggee->checkpoints, checkpoint, &vm)) return NULL;
    if (model) model_restore_past(model, checkpoint->past);
    LiveSource *live = live_new(debuggee);
    live->is_asleep = true;
    live->vm = vm;
    return &live->source;
}

static void join(LiveSource *live) {
    if (live->task) task_join(g_steal_pointer(&live->task));
}

static void stop(Source *source) {
    LiveSource *live = (LiveSource *)source;
    channel_close(live->channel);
    join(live);
    if (live->is_asleep) links_close(&live->vm, 1);
    channel_free(live->channel);
    error_clear(&live->error);
    g_free(live);
}

/* Only the task's own error tells a mistake in the call from any other failure. */
static bool next(Source *source, const Model *model, Event *event, int64_t timeout_microseconds) {
    LiveSource *live = (LiveSource *)source;
    if (G_UNLIKELY(live->is_asleep)) {
        live->is_asleep = false;
        live->task = task_start("relay", relay_resumed, live);
    }
    live->relay.model = model;
    if (source->is_at_gate) channel_open_gate(live->channel);
    if (!channel_receive(live->channel, event, timeout_microseconds)) return false;
    if (event->type != EVENT_END || event->end.reason != END_FAILED) return true;
    join(live);
    Error *error = &source->debuggee->error;
    if (!error->message && live->error.is_usage) error_set_usage(error, "%s", event->tail.data);
    return true;
}

static const Hop *peek_hops(Source *source, uint64_t *most) {
    return channel_peek_hops(((LiveSource *)source)->channel, most);
}

static const Stride *take_stride(Source *source, uint64_t most) {
    return channel_receive_stride(((LiveSource *)source)->channel, most);
}

static bool skip(Source *source, SkipTarget target) {
    channel_skip(((LiveSource *)source)->channel, target);
    return true;
}

static bool end_skip(Source *source) {
    return channel_end_skip(((LiveSource *)source)->channel);
}

const SourceType live_source = {start, stop, next, peek_hops, take_stride, skip, end_skip};
