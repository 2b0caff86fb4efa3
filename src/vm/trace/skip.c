/* Decides when the tracer is on: from the program's first instruction, except while the viewer has asked to
 * skip ahead. It always comes on with a keyframe. */
#include "vm/interpreter/traps.h"
#include "vm/trace/describe.h"
#include "vm/trace/forecast.h"

/* A keyframe costs about as much as tracing this many steps, so a shorter skip gains nothing. */
#define SHORTEST_SKIP 20000
#define PROGRESS_MICROSECONDS 50000

void skip_sample_old(Vm *vm, bool forgets_earlier) {
    OldSample *samples = vm->tracer.old_samples, now = {vm->tracer.step_count, heap_tenured_used(&vm->heap)};
    if (samples[1].step < now.step) samples[0] = samples[1];
    if (forgets_earlier) samples[0] = now;
    samples[1] = now;
}

bool skip_has_spared_old(const Vm *vm) {
    const Tracer *tracer = &vm->tracer;
    OldSample before = tracer->old_samples[tracer->old_samples[1].step < tracer->step_count];
    return before.step < tracer->step_count && before.used == heap_tenured_used(&vm->heap);
}

void skip_turn_on(Vm *vm) {
    if (vm->tracer.stops) traps_remove(vm);
    g_clear_pointer(&vm->tracer.stops, stop_request_unref);
    vm->tracer.is_on = true;
    access_watch(&vm->heap, WATCHER_TRACER, true);
    vm->tracer.deadline = 0;
    describe_keyframe(vm);
}

void skip_send_progress(Vm *vm) {
    describe_send(vm, (Event){EVENT_SKIPPING, .skipping = {vm->tracer.step_count, tracer_next_object(vm)}});
    vm->tracer.next_progress_time = g_get_monotonic_time() + PROGRESS_MICROSECONDS;
}

/* The first step that is not to be skipped. */
static uint64_t skip_end(const Vm *vm) {
    return MIN(vm->tracer.target.step, vm->options.max_steps);
}

void skip_set_deadline(Vm *vm) {
    uint64_t choice_step = tracer_next_choice(vm).step;
    vm->tracer.deadline = MIN(skip_end(vm), choice_step);
}

void skip_turn_off(Vm *vm) {
    const StopRequest *stops = vm->tracer.stops;
    vm->tracer.is_on = false;
    access_watch(&vm->heap, WATCHER_TRACER, stops && stops->watchpoints->len);
    if (stops) traps_set(vm);
    skip_sample_old(vm, true);
    skip_set_deadline(vm);
    if (vm->tracer.channel) skip_send_progress(vm);
}

void skip_cut_short(Tracer *tracer) {
    tracer->target.step = tracer->deadline = 0;
}

bool skip_is_taken(Vm *vm) {
    SkipTarget earliest = {.step = vm->tracer.step_count + SHORTEST_SKIP,
                           .collection = vm->heap.collection_count,
                           .object = tracer_next_object(vm)};
    return channel_take_skip(vm->tracer.channel, earliest, &vm->tracer.target, &vm->tracer.stops);
}

bool skip_may_end_in(Vm *vm, Collection collection) {
    uint64_t distance = skip_end(vm) - vm->tracer.step_count;
    return collection.number >= vm->tracer.target.collection || pause_may_take(vm, &collection, distance);
}

bool skip_is_over(const Vm *vm) {
    ObjectId awaited = vm->tracer.target.object;
    return !channel_is_skipping(vm->tracer.channel) || (awaited && awaited < tracer_next_object(vm));
}

void tracer_hear_write(Vm *vm, Ref ref, size_t offset, size_t size) {
    Tracer *tracer = &vm->tracer;
    if (tracer->is_on) {
        trace_write(vm, ref, offset, size);
    } else if (!tracer->is_in_pause && traps_catch_write(vm, ref, offset, size)) {
        tracer->stops->has_seen_write = true;
        skip_cut_short(tracer);
    }
}
