/* Serial's policy: where an object goes when Eden's fast path will not do, and which collection to run. */
#include "vm/gc/serial/serial.h"

#include "vm/flags/flag_table.h"

#define OLD_FREE_MINIMUM 10000
enum { PROMOTION_LEAST_WEIGHT = 10 };
enum { DEAD_SPACE_PERCENT = 5, COLLECTIONS_PER_THOROUGH_ONE = 4 };

extern const Collector serial_collector;

static HeapPlan plan(const HeapOptions *options) {
    GenerationSizes sizes = generation_sizes_choose(options, HOTSPOT_UNIT);
    uint64_t survivor = serial_survivor_size(&sizes, sizes.initial_young),
             max_survivor = serial_survivor_size(&sizes, sizes.max_young);
    return (HeapPlan){&serial_collector.shape,
                      {sizes.initial_young - 2 * survivor, survivor, survivor, sizes.initial_old},
                      {sizes.max_young - 2 * max_survivor, max_survivor, max_survivor, sizes.max_old},
                      .min_size = sizes.min_heap};
}

static bool check(const HeapOptions *options, Error *error) {
    return !options->parallel.scavenges_before_full ||
           flag_refuse("-XX:+ScavengeBeforeFullGC", REFUSED_POLICY, error);
}

static void init(Heap *heap, const HeapOptions *options) {
    Serial serial = {generation_sizes_choose(options, HOTSPOT_UNIT),
                     .tenuring_threshold = options->max_tenuring_threshold};
    heap->collector_state = g_memdup2(&serial, sizeof serial);
    heap->allocation_space = &heap->spaces[SPACE_EDEN];
    serial_divide_young(heap, serial.sizes.initial_young);
}

static void add_limits(const Vm *vm, LimitsEvent *limits) {
    limits->tenuring_threshold = serial_of(&vm->heap)->tenuring_threshold;
    limits->desired_survivor_size = serial_desired_survivor_size(&vm->heap, &vm->options.heap);
    limits->max_tenuring_threshold = vm->options.heap.max_tenuring_threshold;
    limits->pretenure_size_threshold = vm->options.heap.pretenure_size_threshold;
}

/* ---- Pauses ---- */

static size_t old_available(const Heap *heap) {
    return (size_t)(heap->spaces[SPACE_OLD].limit - heap->spaces[SPACE_OLD].top);
}

/* The promotion guarantee: Old has room for what is usually promoted, or for all that could be. */
static bool is_young_collection_safe(const Heap *heap) {
    size_t young_used = space_used(&heap->spaces[SPACE_EDEN]) + space_used(heap->from);
    return space_used(heap->to) == 0 &&
           old_available(heap) >= MIN(average_padded(&serial_of(heap)->promoted), young_used);
}

static void begin_pause(Safepoint *safepoint, CollectionKind kind, FullReason reason) {
    const Heap *heap = &safepoint->thread->vm->heap;
    bool is_young = kind == COLLECTION_YOUNG;
    pause_begin(safepoint, (Collection){.kind = kind,
                                        .reason = reason,
                                        .is_skipped = is_young && !is_young_collection_safe(heap),
                                        .old_available = old_available(heap),
                                        .usual_promotion = average_padded(&serial_of(heap)->promoted),
                                        .phases = is_young ? YOUNG_PHASES : FULL_PHASES});
}

/* If an allocation cannot be served yet, one more collection follows before the threads go on. */
static void end_pause(Safepoint *safepoint) {
    const Heap *heap = &safepoint->thread->vm->heap;
    bool has_no_room = safepoint->cause == CAUSE_ALLOCATION_FAILURE &&
                       safepoint->size > MAX(space_free(&heap->spaces[SPACE_EDEN]), old_available(heap));
    pause_end(safepoint, has_no_room && safepoint->pause.collection.reason != FULL_LAST_RESORT
                             ? THEN_STAY_STOPPED
                             : THEN_RESUME);
}

static const char *const phase_titles[] = {
    [GC_PHASE_MARK] = "Phase 1: Mark live objects",
    [GC_PHASE_ADDRESSES] = "Phase 2: Compute new object addresses",
    [GC_PHASE_ADJUST] = "Phase 3: Adjust pointers",
    [GC_PHASE_MOVE] = "Phase 4: Move objects",
};

/* Slides what is alive into Old, as far as it fits. The last resort before OutOfMemoryError clears every soft
 * reference and leaves no dead space. */
static void mark_and_compact(Thread *thread, bool is_last_resort) {
    Vm *vm = thread->vm;
    Heap *heap = &vm->heap;
    Space *old = &heap->spaces[SPACE_OLD];
    bool is_thorough = ++serial_of(heap)->full_count % COLLECTIONS_PER_THOROUGH_ONE == 0 || is_last_resort;
    FullPhases full = {thread, .titles = phase_titles};
    full_phase_begin(&full, GC_PHASE_MARK);
    full.folded_bytes = mark_whole_heap(thread, is_last_resort);
    bool unloads = loaders_let_go(thread);
    compact_heap(thread, (Space *[]){old, &heap->spaces[SPACE_EDEN], heap->from, heap->to, NULL},
                 is_thorough ? 0 : space_capacity(old) * DEAD_SPACE_PERCENT / 100, full_phase_begin, &full);
    summary_take_step(thread, (Event){.type = EVENT_GC_FINISH});
    if (unloads) metaspace_unload(vm);
    compaction_reset_cards(heap, old);
    compaction_reset_cards(heap, &heap->spaces[SPACE_RUNTIME]);
    full_phase_end(&full);
}

static void collect_full(Safepoint *safepoint, FullReason reason) {
    Vm *vm = safepoint->thread->vm;
    Heap *heap = &vm->heap;
    begin_pause(safepoint, COLLECTION_FULL, reason);
    mark_and_compact(safepoint->thread, reason == FULL_LAST_RESORT);
    serial_resize_old(vm, safepoint->before.by_role[ROLE_OLD].capacity);
    serial_resize_young(vm);

    serial_of(heap)->is_tight = space_used(&heap->spaces[SPACE_EDEN]) > 0 && !is_young_collection_safe(heap);
    end_pause(safepoint);
}

/* Why the young collection that has just run was not enough, or FULL_AS_ASKED if it was. */
static FullReason judge_young(const Safepoint *safepoint, const CollectedEvent *pause) {
    const Heap *heap = &safepoint->thread->vm->heap;
    const Space *old = &heap->spaces[SPACE_OLD];
    if (pause->collection.is_skipped) return FULL_YOUNG_SKIPPED;
    if (pause->has_failed) return FULL_YOUNG_FAILED;
    if (safepoint->size > space_free(&heap->spaces[SPACE_EDEN])) return FULL_STILL_NO_ROOM;
    if (space_capacity(old) > pause->before.by_role[ROLE_OLD].capacity) return FULL_OLD_GREW;
    return space_free(old) < generation_sizes_scale(&serial_of(heap)->sizes, OLD_FREE_MINIMUM)
               ? FULL_OLD_NEARLY_FULL
               : FULL_AS_ASKED;
}

static void collect_young_first(Safepoint *safepoint) {
    Vm *vm = safepoint->thread->vm;
    Heap *heap = &vm->heap;
    CollectedEvent *pause = &safepoint->pause;
    begin_pause(safepoint, COLLECTION_YOUNG, FULL_AS_ASKED);
    if (!pause->collection.is_skipped) pause->has_failed = !serial_collect_young(safepoint->thread);
    average_add(&serial_of(heap)->promoted,
                (float)(space_used(&heap->spaces[SPACE_OLD]) - pause->before.by_role[ROLE_OLD].used),
                PROMOTION_LEAST_WEIGHT);
    FullReason reason = judge_young(safepoint, pause);
    if (reason == FULL_AS_ASKED) {
        serial_resize_young(vm);
        end_pause(safepoint);
    } else {
        pause_end(safepoint, THEN_RUN_ON);
        collect_full(safepoint, reason);
    }
}

static void collect(Thread *thread, CollectionCause cause, size_t size) {
    const Heap *heap = &thread->vm->heap;
    Safepoint safepoint = {thread, cause, .size = size};
    if (cause == CAUSE_STRESS && !serial_of(heap)->is_tight &&
        (heap->collection_count + 1) % STRESS_COLLECTIONS_PER_FULL) {
        collect_young_first(&safepoint);
    } else {
        collect_full(&safepoint, cause == CAUSE_METASPACE_LAST_RESORT ? FULL_LAST_RESORT : FULL_AS_ASKED);
    }
}

/* ---- Allocation ---- */

static uint8_t *try_spaces(Heap *heap, size_t size, bool is_pretenured, bool may_use_old) {
    uint8_t *room = is_pretenured ? NULL : heap_take(heap, &heap->spaces[SPACE_EDEN], size);
    if (!room && serial_of(heap)->is_tight && !is_pretenured) room = heap_take(heap, heap->from, size);
    return room || !may_use_old ? room : heap_take(heap, &heap->spaces[SPACE_OLD], size);
}

static bool is_bigger_than_eden(const Heap *heap, size_t size) {
    return size > space_capacity(&heap->spaces[SPACE_EDEN]);
}

/* HotSpot's slow path: each remedy is tried only when the milder ones have failed. */
static uint8_t *find_room_outside_tlab(Thread *thread, size_t size, bool is_pretenured) {
    Heap *heap = &thread->vm->heap;
    uint8_t *room = try_spaces(heap, size, is_pretenured,
                               is_pretenured || serial_of(heap)->is_tight || is_bigger_than_eden(heap, size));
    if (room) return room;

    Safepoint safepoint = {thread, CAUSE_ALLOCATION_FAILURE, .size = size};
    if (is_pretenured || serial_of(heap)->is_tight) {
        collect_full(&safepoint, is_pretenured ? FULL_PRETENURED : FULL_TIGHT);
    } else {
        collect_young_first(&safepoint);
    }
    room = try_spaces(heap, size, is_pretenured, true);
    if (room) return room;

    serial_grow_old(heap, size);
    room = heap_take(heap, &heap->spaces[SPACE_OLD], size);
    if (room) return room;

    collect_full(&safepoint, FULL_LAST_RESORT);
    return try_spaces(heap, size, is_pretenured, true);
}

static uint8_t *allocate(Thread *thread, size_t size, Placement *placement) {
    Vm *vm = thread->vm;
    Heap *heap = &vm->heap;
    size_t threshold = vm->options.heap.pretenure_size_threshold;
    bool is_pretenured = threshold && size >= threshold;
    uint8_t *room = find_room_outside_tlab(thread, size, is_pretenured);
    if (room && !heap_is_young(heap, room)) {
        *placement = is_pretenured                     ? PLACED_PRETENURED
                     : is_bigger_than_eden(heap, size) ? PLACED_TOO_BIG
                                                       : PLACED_EDEN_FULL;
    }
    return room;
}

const Collector serial_collector = {
    .shape = SHAPE_OF_GENERATIONS("serial"),
    .title = "Serial",
    .flag = "UseSerialGC",
    .pool_names = {"Eden Space", "Survivor Space", "Tenured Gen"},
    .manager_names = {"Copy", "MarkSweepCompact"},
    .plan = plan,
    .init = init,
    .allocate = allocate,
    .collect = collect,
    .check = check,
    .add_limits = add_limits,
    .log_warnings = serial_log_warnings,
    .log_change = serial_log_change,
    .log_heap = serial_log_heap,
};
