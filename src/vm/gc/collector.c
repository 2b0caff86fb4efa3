/* The table of collectors, and what happens around every pause, whichever of them it belongs to. */
#include "vm/gc/shared.h"

#include "vm/heap/allocate.h"

extern const Collector serial_collector, parallel_collector, g1_collector, mark_sweep_collector,
    mark_compact_collector, copying_collector, reference_counting_collector;

static const Collector *const collectors[] = {&serial_collector,
                                              &parallel_collector,
                                              &g1_collector,
                                              &mark_sweep_collector,
                                              &mark_compact_collector,
                                              &copying_collector,
                                              &reference_counting_collector};

const Collector *collector_at(size_t index) {
    return index < G_N_ELEMENTS(collectors) ? collectors[index] : NULL;
}

const Collector *collector_default(void) {
    return collectors[0];
}

const Collector *collector_with_flag(const char *flag) {
    const Collector *const *collector = collectors;
    while (g_strcmp0((*collector)->flag, flag) != 0) collector++;
    return *collector;
}

bool vm_find_collector(const char *name, const Collector **collector, Error *error) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(collectors); i++) {
        g_string_append_printf(names, "%s%s", i ? ", " : "", collectors[i]->shape.collector);
        if (!g_str_equal(name, collectors[i]->shape.collector)) continue;
        *collector = collectors[i];
        return true;
    }
    return error_set_usage(error, _("There is no collector called '%s'. Choose one of: %s."), name,
                           names->str);
}

bool vm_is_textbook_model(const Collector *collector) {
    return !collector->flag;
}

void vm_add_java_options(const Collector *collector, GPtrArray *words) {
    g_ptr_array_add(words,
                    g_strconcat("-XX:+", (collector->flag ? collector : collector_default())->flag, NULL));
    for (const char *const *word = collector->java_options; word && *word; word++)
        g_ptr_array_add(words, g_strdup(*word));
}

/* ---- When to collect ---- */

static uint8_t *find_room_in_heap(Thread *thread, size_t size, Placement *placement) {
    const Heap *heap = &thread->vm->heap;
    return heap->uses_tlabs && heap->has_array_classes ? tlab_take(thread, size, placement)
                                                       : heap->collector->allocate(thread, size, placement);
}

static void tidy_runtime_region(Thread *thread) {
    const Collector *collector = thread->vm->heap.collector;
    mark_runtime_region(thread->vm);
    compact_runtime_region(thread);
    if (collector->after_runtime_compaction) collector->after_runtime_compaction(thread->vm);
}

static uint8_t *find_room_in_runtime_region(Thread *thread, size_t size) {
    Heap *heap = &thread->vm->heap;
    Space *runtime = &heap->spaces[SPACE_RUNTIME];
    if (size > space_free(runtime)) {
        if (!heap->cycle.is_running) tidy_runtime_region(thread); /* whose marks go by address */
        size_t wanted = MAX(space_capacity(runtime), 2 * (space_used(runtime) + size));
        runtime->end = runtime->bottom + MIN(wanted, (size_t)(runtime->limit - runtime->bottom));
    }
    return heap_take(heap, runtime, size);
}

uint8_t *gc_find_room(Thread *thread, size_t size, Placement *placement) {
    const Vm *vm = thread->vm;
    if (vm->options.heap.collect_at_every_allocation && vm->tracer.has_begun)
        vm->heap.collector->collect(thread, CAUSE_STRESS, 0);
    return find_room_in_heap(thread, size, placement);
}

uint8_t *gc_find_runtime_room(Thread *thread, size_t size, Placement *placement) {
    Vm *vm = thread->vm;
    Heap *heap = &vm->heap;
    if (heap->is_scale_model || thread->is_out_of_memory) return find_room_in_runtime_region(thread, size);
    bool is_archived = vm->phase == PHASE_BOOT && ballast_has_archive(vm);
    uint8_t *room = is_archived ? heap_take(heap, heap->tenured, size) : NULL;
    if (!room) room = find_room_in_heap(thread, size, placement);
    return room || !heap->must_find_room ? room : find_room_in_runtime_region(thread, size);
}

void gc_collect_on_request(Thread *thread) {
    if (!thread->vm->options.heap.disable_explicit_gc)
        thread->vm->heap.collector->collect(thread, CAUSE_SYSTEM_GC, 0);
}

void gc_collect_for_metaspace(Thread *thread, size_t size, bool is_last_resort) {
    thread->vm->heap.collector->collect(thread,
                                        is_last_resort ? CAUSE_METASPACE_LAST_RESORT : CAUSE_METASPACE, size);
}

/* ---- Time ---- */

enum { SCALE_OF_MODELS = 256 };

int64_t gc_time_for(const Heap *heap, uint64_t work) {
    return (int64_t)(heap->is_scale_model ? work * SCALE_OF_MODELS : work);
}

int64_t gc_time_since(const Vm *vm, uint64_t work) {
    return gc_time_for(&vm->heap, vm->heap.gc_work - work);
}

/* Under --gc-stress there are so many pauses that their work would upset a program's timeouts. */
int64_t pause_duration(const Safepoint *safepoint) {
    int64_t working = gc_time_since(safepoint->thread->vm, safepoint->earlier_work);
    return COST_OF_PAUSE + (safepoint->cause == CAUSE_STRESS ? 0 : working);
}

static void let_time_pass(Safepoint *safepoint) {
    Vm *vm = safepoint->thread->vm;
    Heap *heap = &vm->heap;
    uint64_t duration = safepoint->pause.duration = (uint64_t)pause_duration(safepoint);
    vm->os.idle_time += (int64_t)duration;
    safepoint->pause.cost = heap->cost =
        (CollectorCost){MAX(heap->cost.longest_pause, duration), heap->cost.paused + duration,
                        (uint64_t)gc_time_for(heap, heap->gc_work + heap->overlapped_work) +
                            (uint64_t)heap->collection_count * COST_OF_PAUSE};
}

/* ---- Pauses ---- */

#ifndef HEAP_CHECKS
#define HEAP_CHECKS false
#endif

/* Most young collections are spared the walk through Old, and most under --gc-stress the whole check, since
 * it would take far longer than they do. The strides are primes, to fall in step with no collector's own. */
static void check_heap(Vm *vm, const Collection *collection, const char *when) {
    enum { ALWAYS_THOROUGH = 8, THOROUGH_STRIDE = 61, STRESS_STRIDE = 13 };
    bool is_due = collection->number < ALWAYS_THOROUGH || collection->number % THOROUGH_STRIDE == 0;
    if (!HEAP_CHECKS || (collection->cause == CAUSE_STRESS && !is_due && collection->number % STRESS_STRIDE))
        return;
    char *problem = heap_check(vm, is_due || !kind_spares_old(collection->kind));
    if (problem) g_error("%s GC(%u), %s", when, collection->id, problem);
}

static uint64_t footprint_of(const Heap *heap) {
    uint64_t bytes = 0;
    for (const Space *space = heap->spaces; space->role != ROLE_RUNTIME; space++)
        bytes += space_capacity(space);
    return bytes;
}

void pause_begin(Safepoint *safepoint, Collection collection) {
    Vm *vm = safepoint->thread->vm;
    Heap *heap = &vm->heap;
    bool follows_failure = safepoint->pause.has_failed; /* which leaves objects forwarded */
    collection.number = heap->collection_count;
    collection.id = heap->pause_id = safepoint->is_of_cycle ? heap->cycle.id : heap->next_id++;
    collection.cause = safepoint->cause;
    collection.requested = safepoint->size;
    safepoint->pause = (CollectedEvent){.first_step = vm->tracer.step_count,
                                        .collection = collection,
                                        .before = heap_usage(heap),
                                        .footprint_before = footprint_of(heap),
                                        .program_steps = vm->tracer.step_count - vm->tracer.unpaused_steps -
                                                         heap->pause_steps};
    safepoint->earlier_work = heap->gc_work;
    safepoint->earlier_overlap = heap->overlapped_work;
    steps_begin_pause(safepoint->thread, collection);
    heap->folded_from = vm->tracer.step_count + pause_most_steps(vm);
    heap->collection_count++;
    heap_note_peak(heap);
    (safepoint->is_of_cycle ? tlabs_make_walkable : tlabs_retire_all)(vm);
    if (!safepoint->runs_on) {
        safepoint->before = safepoint->pause.before;
        safepoint->metaspace_before = vm->metaspace.usage;
    }
    gc_log_begin(vm, safepoint);
    if (!follows_failure) check_heap(vm, &collection, "before");
}

void pause_end(Safepoint *safepoint, PauseSequel sequel) {
    Vm *vm = safepoint->thread->vm;
    CollectedEvent *pause = &safepoint->pause;
    if (!pause->has_failed) check_heap(vm, &pause->collection, "after");
    if (pause->collection.kind == COLLECTION_FULL || pause->collection.kind == COLLECTION_REMARK) {
        metaspace_raise_trigger(vm);
        vm->heap.free_after_full = heap_capacity(&vm->heap) - heap_used(&vm->heap);
    }
    if (!safepoint->is_of_cycle) tlabs_resize_all(vm);
    references_advance_clock(vm);
    pause->next_step = vm->tracer.step_count;
    pause->after = heap_usage(&vm->heap);
    pause->footprint_after = footprint_of(&vm->heap);
    safepoint->runs_on = sequel == THEN_RUN_ON;
    vm->heap.pause_steps += pause->next_step - pause->first_step;
    let_time_pass(safepoint);
    gc_log_end(vm, safepoint, sequel);
    management_note_pause(vm, pause, &safepoint->metaspace_before, (int64_t)pause->duration);
    steps_end_pause(safepoint->thread, pause);
}

/* ---- Concurrent cycles ---- */

void cycle_begin(Thread *thread) {
    Heap *heap = &thread->vm->heap;
    heap->cycle = (CycleEvent){heap->next_id++, .is_running = true,
                               .lacks_barrier = thread->vm->options.heap.lacks_satb_barrier};
    if (thread->vm->tracer.is_on) trace_cycle(thread->vm, 0);
    step_take_phase(thread, GC_PHASE_MARK);
}

void cycle_take_mark_step(Thread *thread, const Object *object, const Object *holder) {
    GcMarkEvent mark = {.object = object->number, .referrer = holder ? holder->number : 0};
    summary_take_step(thread, (Event){EVENT_GC_MARK, .gc_mark = mark});
}

void cycle_tell_colour(Vm *vm, Ref object, CycleColour colour) {
    if (!vm->tracer.is_on) return;
    vm->heap.cycle.colour = colour;
    trace_cycle(vm, object_number(vm, object));
    vm->heap.cycle.colour = CYCLE_BLACK;
}

void cycle_end(Vm *vm) {
    vm->heap.cycle = (CycleEvent){.id = vm->heap.cycle.id};
    if (vm->tracer.is_on) trace_cycle(vm, 0);
}

/* ---- Marking and copying ---- */

void gc_announce_mark(Thread *thread, const Object *object, ObjectId holder, uint64_t *folded_bytes) {
    const Vm *vm = thread->vm;
    if (summary_hides(&vm->tracer.summary, vm, object->number)) *folded_bytes += object_size(vm, object);
    summary_take_step(thread,
                      (Event){EVENT_GC_MARK, .gc_mark = {.object = object->number, .referrer = holder}});
}

void gc_announce_copy(Thread *thread, const Object *object, const Object *holder, const uint8_t *target,
                      uint32_t age, Placement placement) {
    const Space *space = heap_space_of(&thread->vm->heap, target);
    GcMoveEvent move = {.object = object->number,
                        .referrer = holder ? holder->number : 0,
                        .to = space->id,
                        .offset = space_offset(space, target),
                        .new_age = age,
                        .reason = placement};
    summary_take_step(thread, (Event){EVENT_GC_MOVE, .gc_move = move});
}

uint32_t gc_tenuring_threshold(const size_t bytes_by_age[MAX_AGE + 1], size_t desired_size,
                               const HeapOptions *options) {
    uint32_t age = 1;
    for (size_t total = 0; age <= MAX_AGE; age++) {
        total += bytes_by_age[age];
        if (total > desired_size) break;
    }
    return MIN(age, options->max_tenuring_threshold);
}

void gc_empty(Vm *vm, Space *space) {
    enum { POISON = 0xBD };
    if (vm->tracer.is_on) trace_freed(vm, space);
    if (vm->options.heap.collect_at_every_allocation) memset(space->bottom, POISON, space_used(space));
    space->top = space->bottom;
}

void gc_swap_from_and_to(Heap *heap) {
    Space *survivors = heap->to;
    heap->to = heap->from;
    heap->from = survivors;
}
