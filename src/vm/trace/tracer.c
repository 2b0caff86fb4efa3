/* The tracer's end of the channel: sending events, and keeping in touch with the viewer. */
#include "classfile/modified_utf8.h"
#include "debug/stop_request.h"
#include "vm/trace/describe.h"

#define FLUSH_MICROSECONDS 2000  /* each flush wakes the viewer, and a turn can be very short */
#define AWAITING_INPUT INT64_MAX /* as the time of the next progress */

void tracer_init(Tracer *tracer, Channel *channel) {
    *tracer = (Tracer){.channel = channel,
                       .target = SKIP_TO_END,
                       .cards_told = g_byte_array_new(),
                       .tail = g_byte_array_new()};
}

void tracer_clear(Tracer *tracer) {
    g_clear_pointer(&tracer->stops, stop_request_unref);
    g_byte_array_unref(tracer->cards_told);
    g_byte_array_unref(tracer->tail);
    summary_clear(&tracer->summary);
}

ObjectId tracer_next_object(const Vm *vm) {
    return vm->heap.next_number + 1;
}

ThreadChoice tracer_next_choice(Vm *vm) {
    Journal *journal = vm->options.journal;
    return journal ? journal_next_choice(journal, &vm->tracer.choice_index, vm->tracer.step_count)
                   : (ThreadChoice){.step = UINT64_MAX};
}

bool tracer_is_skipping(const Tracer *tracer) {
    return tracer->channel && tracer->has_begun && !tracer->is_on;
}

/* ---- Sending ---- */

void describe_send(Vm *vm, Event event) {
    GByteArray *tail = vm->tracer.tail;
    event.tail = (Bytes){tail->data, tail->len};
    channel_send(vm->tracer.channel, &event);
    tail->len = 0;
}

void tail_add(Vm *vm, const void *data, size_t size) {
    g_byte_array_append(vm->tracer.tail, data, (guint)size);
}

void tail_add_text(Vm *vm, const char *modified_utf8) {
    g_autofree char *text = modified_utf8_to_utf8(modified_utf8);
    tail_add(vm, text, strlen(text) + 1);
}

void describe_keyframe(Vm *vm) {
    Tracer *tracer = &vm->tracer;
    uint64_t interval = vm->options.keyframe_interval;
    tracer->keyframe_count++;
    tracer->next_keyframe = interval ? tracer->step_count + interval : UINT64_MAX;
    describe_send(vm, (Event){EVENT_KEYFRAME, .keyframe = {tracer->step_count, vm->jdk->mark_layout,
                                                           tracer_next_object(vm), tracer->unpaused_steps}});
    describe_metaspace(vm);
    describe_compiler(vm);
    describe_heap(vm);
    describe_all_threads(vm);
    memory_describe(vm);
}

void describe_changes(Vm *vm, Thread *running) {
    describe_changed_spaces(vm);
    /* References cannot be followed in the middle of a collection, but then no stack changes either. */
    if (!vm->tracer.is_in_pause) describe_changed_threads(vm, running);
}

void trace_output(Vm *vm, Stream stream, Bytes bytes) {
    if (!vm->tracer.channel) return;
    tail_add(vm, bytes.data, bytes.size);
    describe_send(vm, (Event){EVENT_OUTPUT, .output = {vm->tracer.step_count, stream}});
}

/* ---- Dealing with the viewer ---- */

bool tracer_poll_viewer(Vm *vm) {
    Tracer *tracer = &vm->tracer;
    if (!tracer->channel) return true;
    if (tracer_has_lost_viewer(tracer)) return false;
    int64_t now = g_get_monotonic_time();
    skip_sample_old(vm, false);
    if (tracer->is_on) {
        if (skip_is_taken(vm)) skip_turn_off(vm);
    } else if (tracer_is_skipping(tracer) && skip_is_over(vm)) {
        skip_turn_on(vm);
    } else if (tracer_is_skipping(tracer) && tracer->next_progress_time != AWAITING_INPUT) {
        if (now >= tracer->next_progress_time) skip_send_progress(vm);
        skip_offer_checkpoint(vm);
    }
    if (now >= tracer->next_flush_time) {
        channel_flush(tracer->channel);
        tracer->next_flush_time = now + FLUSH_MICROSECONDS;
    }
    return true;
}

bool tracer_await_viewer(Vm *vm) {
    Channel *channel = vm->tracer.channel;
    if (!channel) return true;
    describe_send(vm, (Event){EVENT_GATE, .gate = {vm->tracer.step_count}});
    channel_await_gate(channel);
    return !channel_is_closed(channel);
}

void tracer_await_input(Vm *vm, bool is_awaited) {
    Tracer *tracer = &vm->tracer;
    if (!tracer->channel) return;
    /* Whoever has to type should see where the program stands, even in the middle of a skip. */
    if (is_awaited && tracer->is_on) describe_changes(vm, NULL);
    if (is_awaited && tracer_is_skipping(tracer)) describe_keyframe(vm);
    tracer->next_progress_time = is_awaited ? AWAITING_INPUT : 0;
    describe_send(vm, (Event){EVENT_INPUT, .input = {is_awaited}});
    if (!is_awaited && tracer_is_skipping(tracer)) skip_send_progress(vm);
    channel_flush(tracer->channel);
}

static void send_end(Vm *vm) {
    Tracer *tracer = &vm->tracer;
    if (tracer->stops) channel_return_stops(tracer->channel, tracer->stops);
    if (tracer->is_on) describe_changes(vm, NULL);
    bool repeats_state = tracer->is_on && vm->options.keyframe_interval && !tracer->is_in_pause;
    if (tracer_is_skipping(tracer) || repeats_state) describe_keyframe(vm);
    if (vm->end.reason == END_FAILED) tail_add(vm, vm->failure->str, vm->failure->len + 1);
    describe_send(vm, (Event){EVENT_END, .end = vm->end});
    channel_flush(tracer->channel);
}

void tracer_finish(Vm *vm) {
    Tracer *tracer = &vm->tracer;
    if (tracer->channel && !tracer_has_lost_viewer(tracer)) send_end(vm);
    tracer->channel = NULL;
    g_clear_pointer(&tracer->stops, stop_request_unref);
    tracer->is_on = false;
    access_watch(&vm->heap, WATCHER_TRACER, false);
    tracer->deadline = UINT64_MAX;
}
