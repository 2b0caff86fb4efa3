/* Counts the steps, and announces each that the viewer wants to see. */
#include "vm/gc/collector.h"
#include "vm/interpreter/frame.h"
#include "vm/interpreter/traps.h"
#include "vm/memory_model/synchronization.h"
#include "vm/trace/describe.h"

static void begin(Vm *vm) {
    vm->tracer.has_begun = true;
    samples_start(vm);
    if (!vm->tracer.channel || skip_is_taken(vm)) {
        skip_turn_off(vm);
    } else {
        skip_turn_on(vm);
    }
}

/* Does all that is due before the next step, and tells whether that step is to be sent. */
static bool arrive(Thread *thread) {
    Vm *vm = thread->vm;
    Tracer *tracer = &vm->tracer;
    if (tracer->step_count < tracer->deadline) return false;
    if (tracer->step_count >= vm->options.max_steps || tracer_has_lost_viewer(tracer)) {
        if (!tracer->is_in_pause) vm_halt(thread, END_STEP_LIMIT, 0);
        /* The collection is finished unseen, so that it can free what it holds. */
        vm_end(vm, END_STEP_LIMIT, 0);
        return false;
    }
    if (!tracer->is_on && tracer->step_count < tracer->target.step) {
        skip_set_deadline(vm); /* it was that of a choice, or of a sample */
        return false;
    }
    if (tracer->stops) tracer->stops->needs_no_lead_in = skip_has_spared_old(vm);
    if (!tracer->is_on) skip_turn_on(vm);
    describe_changes(vm, thread);
    if (tracer->step_count >= tracer->next_keyframe && !tracer->is_in_pause) {
        describe_keyframe(vm);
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
    gc_before_step(thread, true);
    for (ThreadChoice choice; (choice = tracer_next_choice(vm)).step == vm->tracer.step_count;) {
        vm->tracer.choice_index++;
        scheduler_yield_to(thread, choice.thread);
        gc_before_step(thread, true);
    }
}

static void allow_hops(Vm *vm, const Frame *frame) {
    Tracer *tracer = &vm->tracer;
    uint64_t choice_step = tracer_next_choice(vm).step;
    uint64_t turn_end = tracer->step_count + scheduler_allowance(&vm->scheduler, false);
    tracer->hop_deadline = MIN(MIN(turn_end, choice_step), MIN(tracer->next_keyframe, vm->options.max_steps));
    if (tracer->next_sample) tracer->hop_deadline = MIN(tracer->hop_deadline, tracer->next_sample);
    const Method *method = frame->method;
    bool fits = !method->decoded.has_subroutines && method->local_count + method->max_stack < UINT16_MAX;
    /* A summarised heap reveals its objects as the frames that hold them are described. */
    tracer->announced =
        fits && !vm->tracer.summary.is_on && !vm->heap.collector->before_step ? frame->ip : NULL;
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
    samples_note_instruction(thread);
    if (vm->tracer.is_on && skip_is_taken(vm)) skip_turn_off(vm);
    send_instruction(thread);
}

void step_announce_stop(Thread *thread) {
    Tracer *tracer = &thread->vm->tracer;
    if (tracer->stops->is_survey && traps_note_stop(tracer->stops, tracer->step_count)) return;
    skip_cut_short(tracer);
    send_instruction(thread);
}

static void send_landmark(Vm *vm, Landmark kind) {
    if (vm->tracer.channel)
        describe_send(vm, (Event){EVENT_LANDMARK, .landmark = {vm->tracer.step_count, kind}});
}

static void note_landmark(Vm *vm, const Event *event) {
    if (event->type == EVENT_CLASS_STAGE && event->class_stage.stage == STAGE_LOAD)
        send_landmark(vm, LANDMARK_CLASS_LOAD);
    if (event->type == EVENT_UNWIND && event->unwind.kind != THROW_GOES_ON)
        send_landmark(vm, throw_is_failure(event->unwind.kind) ? LANDMARK_FAILURE : LANDMARK_EXCEPTION);
}

/* What is sent with a step, if it is. */
typedef struct {
    const char *text;
    Ref subjects[2];
    Version *versions;
    uint32_t version_count;
} Extras;

static void take(Thread *thread, const Event *event, Extras extras) {
    Tracer *tracer = &thread->vm->tracer;
    if (!tracer->has_begun) return;
    if (!tracer->is_in_pause) gc_before_step(thread, false);
    if (tracer->stops && !tracer->is_in_pause) skip_hear_step(thread, event);
    samples_note_step(thread->vm, event->type);
    bool is_sent = arrive(thread);
    note_landmark(thread->vm, event);
    if (is_sent) {
        for (int i = 0; i < 2; i++) summary_reveal(thread->vm, extras.subjects[i]);
        if (extras.text) tail_add_text(thread->vm, extras.text);
        if (extras.versions) memory_describe_versions(thread->vm, extras.versions, extras.version_count);
        send_step(thread, *event);
    } else if (tracer->stops) {
        traps_count_step(tracer->stops, event);
    }
    tracer->step_count++;
    tracer->unpaused_steps += !tracer->is_in_pause && event_is_unpaused(event->type);
}

void step_take_for_class(Thread *thread, ClassStageEvent event, const char *java_name) {
    take(thread, &(Event){EVENT_CLASS_STAGE, .class_stage = event}, (Extras){.text = java_name});
}

void step_take_unwind(Thread *thread, int32_t handler) {
    const Vm *vm = thread->vm;
    UnwindEvent unwind = {.exception = object_number(vm, thread->exception),
                          .handler = handler,
                          .kind = vm->tracer.channel ? throw_judge(thread, handler >= 0) : THROW_GOES_ON};
    take(thread, &(Event){EVENT_UNWIND, .unwind = unwind}, (Extras){0});
}

void step_take(Thread *thread, Event *event) {
    take(thread, event, (Extras){0});
}

void step_take_about(Thread *thread, Event event, Ref object, Ref other) {
    take(thread, &event, (Extras){.subjects = {object, other}});
}

void step_take_for_read(Thread *thread, ReadEvent event, Ref holder, Version *versions, uint32_t count) {
    take(thread, &(Event){EVENT_READ, .read = event}, (Extras){NULL, {holder}, versions, count});
}

void steps_begin_pause(Thread *thread, Collection collection) {
    Vm *vm = thread->vm;
    Tracer *tracer = &vm->tracer;
    memory_before_collection(thread, collection.kind == COLLECTION_FULL);
    if (tracer_is_skipping(tracer) && skip_may_end_in(vm, collection)) skip_turn_on(vm);
    step_take(thread, &(Event){EVENT_GC_BEGIN, .gc_begin = {.collection = collection}});
    tracer->is_in_pause = true;
}

void step_take_phase(Thread *thread, GcPhase phase) {
    step_take(thread, &(Event){EVENT_GC_PHASE, .gc_phase = {.phase = phase}});
}

void steps_end_pause(Thread *thread, const CollectedEvent *pause) {
    Vm *vm = thread->vm;
    vm->tracer.is_in_pause = false;
    skip_sample_old(vm, true);
    if (vm->has_ended) vm_halt(thread, END_STEP_LIMIT, 0);
    if (vm->tracer.is_on) {
        describe_changed_spaces(vm);
        describe_collector(vm);
    }
    if (vm->tracer.channel && vm->tracer.has_begun)
        describe_send(vm, (Event){EVENT_COLLECTED, .collected = *pause});
}
