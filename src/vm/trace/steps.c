/* Counts the steps, and decides when the tracer is on: from the program's first instruction, except while the
 * viewer has asked to skip ahead. It always comes on with a keyframe. */
#include "vm/interpreter/frame.h"
#include "vm/interpreter/traps.h"
#include "vm/trace/describe.h"
#include "vm/trace/forecast.h"

/* A keyframe costs about as much as tracing this many steps, so a shorter skip gains nothing. */
#define SHORTEST_SKIP 20000
#define PROGRESS_MICROSECONDS 50000
#define FLUSH_MICROSECONDS 2000 /* each flush wakes the viewer, and a turn can be very short */

void tracer_init(Tracer *tracer, Channel *channel) {
    *tracer = (Tracer){.channel = channel,
                       .target = SKIP_TO_END,
                       .unwinding_step = UINT64_MAX,
                       .cards_told = g_byte_array_new(),
                       .tail = g_byte_array_new()};
}

void tracer_clear(Tracer *tracer) {
    g_clear_pointer(&tracer->stops, stop_request_unref);
    g_byte_array_unref(tracer->cards_told);
    g_byte_array_unref(tracer->tail);
}

ObjectId tracer_next_object(const Vm *vm) {
    return vm->heap.next_number + 1;
}

static void send_keyframe(Vm *vm) {
    Tracer *tracer = &vm->tracer;
    uint64_t interval = vm->options.keyframe_interval;
    tracer->keyframe_count++;
    tracer->next_keyframe = interval ? tracer->step_count + interval : UINT64_MAX;
    describe_send(vm, (Event){EVENT_KEYFRAME, .keyframe = {tracer->step_count, vm->jdk->mark_layout,
                                                           tracer_next_object(vm)}});
    describe_metaspace(vm);
    describe_compiler(vm);
    describe_heap(vm);
    describe_all_threads(vm);
}

static size_t old_used(const Vm *vm) {
    return space_used(&vm->heap.spaces[SPACE_OLD]);
}

static void sample_old(Vm *vm, bool forgets_earlier) {
    OldSample *samples = vm->tracer.old_samples, now = {vm->tracer.step_count, old_used(vm)};
    if (samples[1].step < now.step) samples[0] = samples[1];
    if (forgets_earlier) samples[0] = now;
    samples[1] = now;
}

/* The model remembers of the step before only whether that has collected, or allocated in Old. */
static bool has_last_step_spared_old(const Vm *vm) {
    const Tracer *tracer = &vm->tracer;
    OldSample before = tracer->old_samples[tracer->old_samples[1].step < tracer->step_count];
    return before.step < tracer->step_count && before.used == old_used(vm);
}

static void turn_on(Vm *vm) {
    if (vm->tracer.stops) traps_remove(vm);
    g_clear_pointer(&vm->tracer.stops, stop_request_unref);
    vm->tracer.is_on = vm->tracer.hears_writes = true;
    vm->tracer.deadline = 0;
    send_keyframe(vm);
}

static void send_progress(Vm *vm) {
    describe_send(vm, (Event){EVENT_SKIPPING, .skipping = {vm->tracer.step_count, tracer_next_object(vm)}});
    vm->tracer.next_progress_time = g_get_monotonic_time() + PROGRESS_MICROSECONDS;
}

static ThreadChoice next_choice(Vm *vm) {
    Journal *journal = vm->options.journal;
    return journal ? journal_next_choice(journal, &vm->tracer.choice_index, vm->tracer.step_count)
                   : (ThreadChoice){.step = UINT64_MAX};
}

/* The first step that is not to be skipped. */
static uint64_t skip_end(const Vm *vm) {
    return MIN(vm->tracer.target.step, vm->options.max_steps);
}

static void set_skip_deadline(Vm *vm) {
    uint64_t choice_step = next_choice(vm).step;
    vm->tracer.deadline = MIN(skip_end(vm), choice_step);
}

static void turn_off(Vm *vm) {
    const StopRequest *stops = vm->tracer.stops;
    vm->tracer.is_on = false;
    vm->tracer.hears_writes = stops && stops->watchpoints->len;
    if (stops) traps_set(vm);
    sample_old(vm, true);
    set_skip_deadline(vm);
    if (vm->tracer.channel) send_progress(vm);
}

/* The next step is to be sent. */
static void end_skip(Tracer *tracer) {
    tracer->target.step = tracer->deadline = 0;
}

static bool is_skipping(const Tracer *tracer) {
    return tracer->channel && tracer->has_begun && !tracer->is_on;
}

static bool takes_skip(Vm *vm) {
    SkipTarget earliest = {.step = vm->tracer.step_count + SHORTEST_SKIP,
                           .collection = vm->heap.collection_count,
                           .object = tracer_next_object(vm)};
    return channel_take_skip(vm->tracer.channel, earliest, &vm->tracer.target, &vm->tracer.stops);
}

static void bring_up_to_date(Vm *vm, Thread *running) {
    describe_changed_spaces(vm);
    /* References cannot be followed in the middle of a collection, but then no stack changes either. */
    if (!vm->tracer.is_collecting) describe_changed_threads(vm, running);
}

static void begin(Vm *vm) {
    vm->tracer.has_begun = true;
    if (!vm->tracer.channel || takes_skip(vm)) {
        turn_off(vm);
    } else {
        turn_on(vm);
    }
}

/* Does all that is due before the next step, and tells whether that step is to be sent. */
static bool arrive(Thread *thread) {
    Vm *vm = thread->vm;
    Tracer *tracer = &vm->tracer;
    if (tracer->step_count < tracer->deadline) return false;
    if (tracer->step_count >= vm->options.max_steps || tracer_has_lost_viewer(tracer)) {
        if (!tracer->is_collecting) vm_halt(thread, END_STEP_LIMIT, 0);
        /* The collection is finished unseen, so that it can free what it holds. */
        vm_end(vm, END_STEP_LIMIT, 0);
        return false;
    }
    if (!tracer->is_on && tracer->step_count < tracer->target.step) {
        set_skip_deadline(vm); /* it was that of a choice */
        return false;
    }
    if (tracer->stops) tracer->stops->needs_no_lead_in = has_last_step_spared_old(vm);
    if (!tracer->is_on) turn_on(vm);
    bring_up_to_date(vm, thread);
    if (tracer->step_count >= tracer->next_keyframe && !tracer->is_collecting) {
        send_keyframe(vm);
        describe_changed_threads(vm, thread); /* a hop goes on from the frame that was described last */
    }
    return true;
}

static void send_step(Thread *thread, Event event) {
    event.step = (Step){thread->vm->tracer.step_count, thread->id};
    describe_send(thread->vm, event);
}

/* The chosen threads run first. When this one gets its turn again, another choice may be due. */
static void obey_choices(Thread *thread) {
    Vm *vm = thread->vm;
    for (ThreadChoice choice; (choice = next_choice(vm)).step == vm->tracer.step_count;) {
        vm->tracer.choice_index++;
        scheduler_yield_to(thread, choice.thread);
    }
}

static void allow_hops(Vm *vm, const Frame *frame) {
    Tracer *tracer = &vm->tracer;
    uint64_t choice_step = next_choice(vm).step;
    uint64_t turn_end = tracer->step_count + scheduler_allowance(&vm->scheduler, false);
    tracer->hop_deadline = MIN(MIN(turn_end, choice_step), MIN(tracer->next_keyframe, vm->options.max_steps));
    const Method *method = frame->method;
    bool fits = !method->decoded.has_subroutines && method->local_count + method->max_stack < UINT16_MAX;
    /* A summarised heap reveals its objects as the frames that hold them are described. */
    tracer->announced = fits && !vm->heap.summary.is_on ? frame->ip : NULL;
}

static void send_instruction(Thread *thread) {
    Vm *vm = thread->vm;
    if (!arrive(thread)) return;
    EventRoom room = channel_add(vm->tracer.channel, EVENT_INSTRUCTION, sizeof(InstructionEvent), 0);
    *(InstructionEvent *)room.fields =
        (InstructionEvent){{vm->tracer.step_count, thread->id}, scheduler_has_choice(&vm->scheduler)};
    allow_hops(vm, thread->frame);
}

void step_announce_instruction(Thread *thread) {
    Vm *vm = thread->vm;
    if (!vm->tracer.has_begun) begin(vm);
    obey_choices(thread);
    if (vm->tracer.is_on && takes_skip(vm)) turn_off(vm);
    send_instruction(thread);
}

void step_announce_stop(Thread *thread) {
    end_skip(&thread->vm->tracer);
    send_instruction(thread);
}

static void send_landmark(Vm *vm, Landmark kind) {
    if (vm->tracer.channel)
        describe_send(vm, (Event){EVENT_LANDMARK, .landmark = {vm->tracer.step_count, kind}});
}

static void note_landmark(Vm *vm, const Event *event) {
    Tracer *tracer = &vm->tracer;
    if (event->type == EVENT_CLASS_STAGE && event->class_stage.stage == STAGE_LOAD)
        send_landmark(vm, LANDMARK_CLASS_LOAD);
    if (event->type != EVENT_UNWIND) return;
    if (tracer->step_count != tracer->unwinding_step) send_landmark(vm, LANDMARK_EXCEPTION);
    tracer->unwinding_step = tracer->step_count + 1;
}

static void take(Thread *thread, const Event *event, const char *tail) {
    Tracer *tracer = &thread->vm->tracer;
    if (!tracer->has_begun) return;
    if (tracer->stops && !tracer->is_collecting && traps_catch_step(thread, event)) end_skip(tracer);
    bool is_sent = arrive(thread);
    note_landmark(thread->vm, event);
    if (is_sent) {
        if (tail) tail_add_text(thread->vm, tail);
        send_step(thread, *event);
    }
    tracer->step_count++;
}

void step_take_for_class(Thread *thread, ClassStageEvent event, const char *java_name) {
    take(thread, &(Event){EVENT_CLASS_STAGE, .class_stage = event}, java_name);
}

void step_take(Thread *thread, Event *event) {
    take(thread, event, NULL);
}

static bool may_hold_target(Vm *vm, Collection collection) {
    uint64_t distance = skip_end(vm) - vm->tracer.step_count;
    return collection.number >= vm->tracer.target.collection ||
           collection_may_take(vm, collection.kind, distance);
}

void steps_begin_collection(Thread *thread, Collection collection) {
    Vm *vm = thread->vm;
    Tracer *tracer = &vm->tracer;
    if (is_skipping(tracer) && may_hold_target(vm, collection)) turn_on(vm);
    step_take(thread, &(Event){EVENT_GC_BEGIN, .gc_begin = {.collection = collection}});
    tracer->is_collecting = true;
}

void step_take_phase(Thread *thread, GcPhase phase) {
    step_take(thread, &(Event){EVENT_GC_PHASE, .gc_phase = {.phase = phase}});
}

void steps_end_collection(Thread *thread, const CollectedEvent *pause) {
    Vm *vm = thread->vm;
    vm->tracer.is_collecting = false;
    sample_old(vm, true);
    if (vm->has_ended) vm_halt(thread, END_STEP_LIMIT, 0);
    if (vm->tracer.is_on) {
        describe_changed_spaces(vm);
        describe_limits(vm);
        trace_cards(vm, vm->heap.spaces[SPACE_OLD].bottom, vm->heap.spaces[SPACE_OLD].limit);
    }
    if (vm->tracer.channel && vm->tracer.has_begun)
        describe_send(vm, (Event){EVENT_COLLECTED, .collected = *pause});
}

void tracer_hear_write(Vm *vm, Ref ref, size_t offset, size_t size) {
    Tracer *tracer = &vm->tracer;
    if (tracer->is_on) {
        trace_write(vm, ref, offset, size);
    } else if (!tracer->is_collecting && traps_catch_write(vm, ref, offset, size)) {
        tracer->stops->has_seen_write = true;
        end_skip(tracer);
    }
}

void trace_output(Vm *vm, Stream stream, Bytes bytes) {
    if (!vm->tracer.channel) return;
    tail_add(vm, bytes.data, bytes.size);
    describe_send(vm, (Event){EVENT_OUTPUT, .output = {vm->tracer.step_count, stream}});
}

static bool is_skip_over(const Vm *vm) {
    ObjectId awaited = vm->tracer.target.object;
    return !channel_is_skipping(vm->tracer.channel) || (awaited && awaited < tracer_next_object(vm));
}

bool tracer_poll_viewer(Vm *vm) {
    Tracer *tracer = &vm->tracer;
    if (!tracer->channel) return true;
    if (tracer_has_lost_viewer(tracer)) return false;
    int64_t now = g_get_monotonic_time();
    sample_old(vm, false);
    if (tracer->is_on) {
        if (takes_skip(vm)) turn_off(vm);
    } else if (is_skipping(tracer) && is_skip_over(vm)) {
        turn_on(vm);
    } else if (is_skipping(tracer) && now >= tracer->next_progress_time) {
        send_progress(vm);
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
    if (is_awaited && tracer->is_on) bring_up_to_date(vm, NULL);
    if (is_awaited && is_skipping(tracer)) send_keyframe(vm);
    tracer->next_progress_time = is_awaited ? INT64_MAX : 0;
    describe_send(vm, (Event){EVENT_INPUT, .input = {is_awaited}});
    if (!is_awaited && is_skipping(tracer)) send_progress(vm);
    channel_flush(tracer->channel);
}

static void send_end(Vm *vm) {
    Tracer *tracer = &vm->tracer;
    if (tracer->is_on) bring_up_to_date(vm, NULL);
    bool repeats_state = tracer->is_on && vm->options.keyframe_interval && !tracer->is_collecting;
    if (is_skipping(tracer) || repeats_state) send_keyframe(vm);
    if (vm->end.reason == END_FAILED) tail_add(vm, vm->failure->str, vm->failure->len + 1);
    describe_send(vm, (Event){EVENT_END, .end = vm->end});
    channel_flush(tracer->channel);
}

void tracer_finish(Vm *vm) {
    Tracer *tracer = &vm->tracer;
    if (tracer->channel && !tracer_has_lost_viewer(tracer)) send_end(vm);
    tracer->channel = NULL;
    g_clear_pointer(&tracer->stops, stop_request_unref);
    tracer->is_on = tracer->hears_writes = false;
    tracer->deadline = UINT64_MAX;
}
