/* Decides when the tracer is on: from the program's first instruction, except while the viewer has asked to
 * skip ahead. It always comes on with a keyframe. */
#include "vm/gc/collector.h"
#include "vm/heap/roots.h"
#include "vm/interpreter/traps.h"
#include "vm/trace/describe.h"

/* A keyframe costs about as much as tracing this many steps, so a shorter skip gains nothing. */
#define SHORTEST_SKIP 20000
#define PROGRESS_MICROSECONDS 50000

/* ---- How many steps a pause can take ---- */

/* There can be no keyframe in the middle of a pause, so a skip that may end inside one has to end before it.
 * The size of the spaces mostly settles it. If not, the objects that could survive are counted. That is far
 * quicker than a keyframe and a traced collection that nobody has asked for. */

enum {
    STEPS_OF_COPY = 1,
    STEPS_OF_COMPACTION = 4,                         /* mark, forward, adjust, move */
    MOST_STEPS_PER_OBJECT = STEPS_OF_COMPACTION + 1, /* and clear */
    STEPS_OF_PHASES = 16,
    STEPS_PER_REGION = 2, /* choose, merge */
};

typedef struct {
    Vm *vm;
    bool is_young;
    uint8_t *seen; /* a bit for each Ref */
    GArray *pending;
    uint64_t steps;
} Census;

static uint64_t steps_per_object(const Collection *collection) {
    return collection_compacts(collection) ? STEPS_OF_COMPACTION : STEPS_OF_COPY;
}

static void reach(void *context, Ref *place) {
    Census *census = context;
    Ref ref = *place;
    if (!ref || census->seen[ref / 8] & 1 << ref % 8) return;
    if (census->is_young && heap_space_of(&census->vm->heap, object_at(census->vm, ref))->has_cards) return;
    census->seen[ref / 8] |= 1 << ref % 8;
    g_array_append_val(census->pending, ref);
}

/* A young collection takes even their dead for roots. */
static void reach_from_all(Census *census, const Space *space) {
    for (uint8_t *at = space->bottom; at < space->top; at += object_size(census->vm, (Object *)at))
        object_visit_all(census->vm, (Object *)at, reach, census);
}

/* Weak references are followed too. Counting stops at `enough`. */
static uint64_t count_steps_of_survivors(Vm *vm, const Collection *collection, uint64_t enough) {
    g_autofree uint8_t *seen = g_malloc0(vm->heap.reserved / WORD_SIZE / 8 + 1);
    g_autoptr(GArray) pending = g_array_new(false, false, sizeof(Ref));
    Census census = {vm, kind_spares_old(collection->kind), seen, pending, 0};
    roots_visit(vm, reach, &census);
    for (const Space *part = NULL; census.is_young && (part = heap_next_part(&vm->heap, part));)
        if (part->has_cards) reach_from_all(&census, part);
    while (pending->len > 0 && census.steps < enough) {
        Object *object = object_at(vm, g_array_index(pending, Ref, --pending->len));
        if (!object_is_runtime(object))
            census.steps += steps_per_object(collection) + (object_referent(vm, object) != NULL);
        object_visit_all(vm, object, reach, &census);
    }
    return census.steps;
}

/* Those that are about no object: for phases, cards, loaders and regions. */
static uint64_t most_other_steps(const Vm *vm) {
    return STEPS_OF_PHASES + heap_tenured_used(&vm->heap) / CARD_SIZE + vm->metaspace.custom_loaders->len +
           (uint64_t)STEPS_PER_REGION * vm->heap.regions.count;
}

uint64_t pause_most_steps(const Vm *vm) {
    return (uint64_t)MOST_STEPS_PER_OBJECT * vm->options.max_objects + most_other_steps(vm);
}

/* False only if it is certain to take fewer. */
static bool pause_may_take(Vm *vm, const Collection *collection, uint64_t steps) {
    const Heap *heap = &vm->heap;
    size_t bytes = heap_used(heap) + (heap->to ? space_used(heap->to) : 0);
    uint64_t other_steps = most_other_steps(vm);
    if (steps <= other_steps) return true;
    steps -= other_steps;
    if (steps > pause_most_steps(vm)) return false;

    /* A Reference takes one step more, but is the size of two of the smallest objects. */
    if (kind_spares_old(collection->kind)) bytes -= heap_tenured_used(heap);
    bool trusts_marks = collection->kind != COLLECTION_FULL && !kind_spares_old(collection->kind);
    bool visits_dead = trusts_marks || collection->phases & PHASE_BIT(SWEEP);
    return bytes / sizeof(Object) * steps_per_object(collection) >= steps &&
           (visits_dead || count_steps_of_survivors(vm, collection, steps) >= steps);
}

/* ---- Skips ---- */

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

static void drop_stops(Vm *vm) {
    if (vm->tracer.stops) traps_remove(vm);
    g_clear_pointer(&vm->tracer.stops, stop_request_unref);
}

void skip_turn_on(Vm *vm) {
    if (vm->tracer.stops) channel_return_stops(vm->tracer.channel, vm->tracer.stops);
    drop_stops(vm);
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
    uint64_t choice_step = vm->heap.collector->before_step ? 0 : tracer_next_choice(vm).step;
    vm->tracer.deadline = MIN(skip_end(vm), choice_step);
    if (vm->tracer.next_sample) vm->tracer.deadline = MIN(vm->tracer.deadline, vm->tracer.next_sample);
}

void skip_turn_off(Vm *vm) {
    const StopRequest *stops = vm->tracer.stops;
    vm->tracer.is_on = false;
    access_watch(&vm->heap, WATCHER_TRACER, stops && stops->watchpoints->len);
    if (stops) vm->tracer.target.step = MIN(vm->tracer.target.step, stops->last_step);
    if (stops) traps_set(vm);
    skip_sample_old(vm, true);
    skip_set_deadline(vm);
    if (stops) skip_hear_turn(&vm->tracer, vm->scheduler.turn.thread);
    if (vm->tracer.channel) skip_send_progress(vm);
}

void skip_cut_short(Tracer *tracer) {
    tracer->target.step = tracer->deadline = 0;
}

bool skip_is_taken(Vm *vm) {
    if (!channel_is_skip_requested(vm->tracer.channel)) return false;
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

/* The copy of a mapped file would be shared with the checkpoint. */
void skip_offer_checkpoint(Vm *vm) {
    Checkpointer *checkpointer = channel_checkpointer(vm->tracer.channel);
    uint64_t instructions = vm->scheduler.instruction_count;
    if (!checkpointer || instructions < checkpointer->due_instruction || vm->outside.mappings.copies->len)
        return;
    skip_send_progress(vm);
    if (!checkpointer->take(checkpointer, instructions)) return;
    drop_stops(vm);
    (skip_is_taken(vm) ? skip_turn_off : skip_turn_on)(vm);
}

/* ---- Stops that need no trap ---- */

static void stop_or_note(Tracer *tracer) {
    if (tracer->stops->is_survey)
        tracer->stops->latest_stop = tracer->step_count;
    else
        skip_cut_short(tracer);
}

void skip_hear_step(Thread *thread, const Event *step) {
    Tracer *tracer = &thread->vm->tracer;
    if (tracer->stops->step_types & STEP_BIT(step->type) || traps_catch_step(thread, step))
        stop_or_note(tracer);
}

/* While the thread runs, a survey has noted its own last step. */
void skip_hear_turn(Tracer *tracer, ThreadId next) {
    StopRequest *stops = tracer->stops;
    if (next == stops->thread && stops->is_survey)
        stops->latest_stop = stops->last_step;
    else if (next == stops->thread ||
             (stops->thread && stops->is_survey && stops->latest_stop == stops->last_step))
        stop_or_note(tracer);
}

void tracer_hear_write(Vm *vm, Ref ref, size_t offset, size_t size) {
    Tracer *tracer = &vm->tracer;
    if (tracer->is_on) {
        trace_write(vm, ref, offset, size);
    } else if (!tracer->is_in_pause && traps_catch_write(vm, ref, offset, size)) {
        tracer->stops->has_seen_write |= !tracer->stops->is_survey;
        stop_or_note(tracer);
    }
}
