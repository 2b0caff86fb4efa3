#include "replay/source/relay.h"

#include "debug/stop_request.h"
#include "platform/memory.h"
#include "platform/process.h"
#include "platform/task.h"

#define GLANCE_INTERVAL G_TIME_SPAN_MILLISECOND
#define LONGEST_INTERVAL (2 * G_TIME_SPAN_SECOND) /* most faults may have been the viewer's */

/* Round figures for what a checkpoint costs its VM. */
enum {
    MICROSECONDS_PER_FORK = 3000, /* with the wait for the viewer */
    MICROSECONDS_PER_MB = 20,     /* to copy the page tables */
    MICROSECONDS_PER_FAULT = 2,   /* to copy a page that it writes to afterwards */
    TIME_PER_COST = 10,           /* from one to the next */
};

/* ---- The channel across a link. Each function of the proxy follows the one that serves it. ---- */

static void serve_events(const RemoteRequest *request) {
    Relay *relay = request->context;
    channel_write(relay->channel, (Bytes){request->attachment->bytes->data, request->attachment->bytes->len});
    if (request->arguments) *(ViewerCommands *)request->arguments = channel_commands(relay->channel);
}

static void glance(Relay *relay) {
    ViewerCommands commands = {0};
    REMOTE_CALL(&relay->remote, serve_events, commands);
    channel_set_commands(relay->channel, commands);
    relay->next_glance = g_get_monotonic_time() + GLANCE_INTERVAL;
}

/* Waiting for an answer to each batch would halve the speed of tracing. */
static void write_events(void *context, Bytes events) {
    Relay *relay = context;
    message_copy(&relay->remote.attachment, (void *)events.data, events.size);
    if (g_get_monotonic_time() >= relay->next_glance)
        glance(relay);
    else
        remote_post(&relay->remote, serve_events);
}

static void serve_gate(const RemoteRequest *request) {
    channel_await_gate(((Relay *)request->context)->channel);
}

static void await_gate(void *context) {
    Relay *relay = context;
    remote_post(&relay->remote, serve_gate);
    glance(relay);
}

typedef struct {
    SkipTarget earliest, target;
    bool is_taken, has_stops;
} SkipCall;

static void serve_skip(const RemoteRequest *request) {
    Relay *relay = request->context;
    SkipCall *call = request->arguments;
    call->is_taken = channel_take_skip(relay->channel, call->earliest, &call->target, &relay->stops);
    call->has_stops = relay->stops != NULL;
    if (relay->stops) stop_request_copy(request->reply, relay->stops);
}

static bool take_skip(void *context, SkipTarget earliest, SkipTarget *target, StopRequest **stops) {
    Relay *relay = context;
    SkipCall call = {.earliest = earliest};
    REMOTE_CALL(&relay->remote, serve_skip, call);
    if (call.is_taken) *target = call.target;
    if (call.has_stops) *stops = stop_request_copy(&relay->remote.reply, NULL);
    glance(relay);
    return call.is_taken;
}

static void serve_stops(const RemoteRequest *request) {
    g_autoptr(StopRequest) stops = g_steal_pointer(&((Relay *)request->context)->stops);
    stop_request_copy_progress(request->attachment, stops);
}

static void return_stops(void *context, StopRequest *stops) {
    Relay *relay = context;
    stop_request_copy_progress(&relay->remote.attachment, stops);
    remote_post(&relay->remote, serve_stops);
}

static void serve_end(const RemoteRequest *request) {
    ((Relay *)request->context)->has_vm_finished = true;
}

void relay_end_run(Relay *relay) {
    if (!relay->is_resumed) return;
    remote_post(&relay->remote, serve_end);
    process_exit_copy(relay->remote.link);
}

bool relay_serve(Relay *relay, ProcessLink vm) {
    signals_block_for_writes();
    relay->vm = vm;
    remote_serve(vm, relay);
    links_close(&vm, 1);
    g_clear_pointer(&relay->stops, stop_request_unref);
    return relay->has_vm_finished;
}

/* ---- Checkpoints ---- */

/* Returns only in the copies that it makes of itself, with their link. */
static ProcessLink sleep_as_checkpoint(ProcessLink link) {
    g_autoptr(GByteArray) call = g_byte_array_new();
    for (ProcessLink vm;;) {
        ForkOutcome outcome = link_receive(link, call) ? process_fork(&vm) : FORK_FAILED;
        if (outcome == FORK_IN_CHILD) return vm;
        if (outcome == FORK_FAILED || !link_send_link(link, vm)) process_exit_copy(link);
    }
}

static void resume(Relay *relay, ProcessLink link) {
    static const ViewerProxy proxy = {write_events, await_gate, take_skip, return_stops};
    relay->is_resumed = true;
    remote_init(&relay->remote, link);
    journal_make_remote(relay->debuggee->journal, &relay->remote);
    channel_set_proxy(relay->channel, &proxy, relay);
    glance(relay);
}

/* These two are for while the viewer is held. The second releases it. */
static bool is_wanted(const Relay *relay, const Checkpoint *checkpoint) {
    return relay->model && checkpoints_want(&relay->debuggee->checkpoints, checkpoint);
}

static void keep(Relay *relay, const Checkpoint *checkpoint) {
    g_autoptr(GArray) evicted = g_array_new(false, false, sizeof(ProcessLink));
    checkpoints_add(&relay->debuggee->checkpoints, *checkpoint, relay->model, evicted);
    channel_release_viewer(relay->channel);
    links_close((const ProcessLink *)evicted->data, evicted->len);
}

/* The viewer's thread is held, so that it has no lock which the copy could come to need. */
static ForkOutcome fork_beside_viewer(Relay *relay, Checkpoint *checkpoint) {
    if (!channel_hold_viewer(relay->channel)) return FORK_FAILED;
    ForkOutcome outcome = is_wanted(relay, checkpoint) ? process_fork(&checkpoint->link) : FORK_FAILED;
    if (outcome == FORK_IN_PARENT) keep(relay, checkpoint);
    if (outcome == FORK_FAILED) channel_release_viewer(relay->channel);
    return outcome;
}

static void serve_checkpoint(const RemoteRequest *request) {
    Relay *relay = request->context;
    Checkpoint checkpoint;
    MESSAGE_COPY(request->attachment, checkpoint);
    if (!link_receive_link(relay->vm, &checkpoint.link)) return;
    bool is_held = channel_hold_viewer(relay->channel);
    if (is_held && is_wanted(relay, &checkpoint)) {
        keep(relay, &checkpoint);
        return;
    }
    channel_release_viewer(relay->channel);
    links_close(&checkpoint.link, 1);
}

static ForkOutcome fork_apart(Relay *relay, Checkpoint *checkpoint) {
    channel_flush(relay->channel);
    ForkOutcome outcome = process_fork(&checkpoint->link);
    if (outcome != FORK_IN_PARENT) return outcome;
    MESSAGE_COPY(&relay->remote.attachment, *checkpoint);
    remote_post(&relay->remote, serve_checkpoint);
    link_send_link(relay->remote.link, checkpoint->link);
    return outcome;
}

/* In microseconds. The next one will be followed by about as many faults as the last has been. */
static int64_t cost_of(const Relay *relay, Footprint footprint) {
    uint64_t faults = (footprint.faulted - relay->faulted) / page_size();
    return (int64_t)(MICROSECONDS_PER_FORK + footprint.resident / MB * MICROSECONDS_PER_MB +
                     faults * MICROSECONDS_PER_FAULT);
}

/* By the processor's time, so that a busy machine takes no more of them. */
static bool is_due(const Relay *relay) {
    return relay->debuggee->checkpoints.spacing ||
           (double)((unsigned long)clock() - (unsigned long)relay->offered_at) * G_USEC_PER_SEC /
                   CLOCKS_PER_SEC >=
               (double)relay->interval;
}

static bool take_checkpoint(Checkpointer *checkpointer, uint64_t instructions) {
    Relay *relay = (Relay *)checkpointer;
    checkpointer->due_instruction = instructions + checkpoints_spacing(&relay->debuggee->checkpoints);
    if (!is_due(relay)) return false;
    Checkpoint checkpoint = {.footprint = process_footprint(), .instructions = instructions};
    relay->interval = MIN(TIME_PER_COST * cost_of(relay, checkpoint.footprint), LONGEST_INTERVAL);
    bool is_resumed =
        (relay->is_resumed ? fork_apart : fork_beside_viewer)(relay, &checkpoint) == FORK_IN_CHILD;
    if (is_resumed) resume(relay, sleep_as_checkpoint(checkpoint.link));
    relay->faulted = is_resumed ? 0 : checkpoint.footprint.faulted;
    relay->offered_at = clock();
    return is_resumed;
}

void relay_init(Relay *relay, Debuggee *debuggee, Channel *channel) {
    *relay = (Relay){{checkpoints_spacing(&debuggee->checkpoints), .take = take_checkpoint},
                     debuggee,
                     .channel = channel,
                     .faulted = process_footprint().faulted};
    if (!tasks_are_cooperative()) channel_set_checkpointer(channel, &relay->checkpointer);
}
