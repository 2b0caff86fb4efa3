/* Where an object goes when its TLAB will not do, and which pause to run. */
#include "vm/gc/g1/g1.h"

#include "vm/trace/describe.h"

/* Under --gc-stress. They are primes, so that a full collection meets a cycle in any of its phases. */
enum { STRESS_PAUSES_PER_CYCLE = 61, STRESS_PAUSES_PER_FULL = 509 };

extern const Collector g1_collector;

/* ---- The start and the end ---- */

static HeapPlan plan(const HeapOptions *options) {
    HeapBounds bounds = vm_heap_bounds(options);
    size_t region_size = g1_choose_region_size(options);
    uint64_t unit = bounds.is_scale_model ? region_size : MAX(region_size, HOTSPOT_MIN_HEAP);
    uint64_t initial = align_up(MAX(bounds.initial_size, SMALLEST_HEAP), unit);
    uint64_t young = g1_young_bounds(options, region_size, (uint32_t)(initial / region_size)).least *
                     (uint64_t)region_size;
    young = MIN(young, initial);
    return (HeapPlan){&g1_collector.shape,
                      {young, 0, initial - young},
                      {0, 0, align_up(bounds.max_size, unit)},
                      align_up(MAX(bounds.min_size, SMALLEST_HEAP), unit),
                      region_size};
}

static void note_flags(Flags *flags, const HeapOptions *options) {
    size_t region_size = g1_choose_region_size(options);
    uint32_t count = (uint32_t)(plan(options).max[SPACE_OLD] / region_size);
    flags_choose(flags, "G1HeapRegionSize", region_size);
    flags_choose(flags, "MinHeapDeltaBytes", region_size);
    flags_choose(flags, "MaxNewSize",
                 g1_young_bounds(options, region_size, count).most * (uint64_t)region_size);
    flags_set_default(flags, "MaxGCPauseMillis", options->g1.pause_goal_milliseconds);
    flags_set_default(flags, "GCPauseIntervalMillis", (uint64_t)options->g1.pause_goal_milliseconds + 1);
    flags_set_default(flags, "GCTimeRatio", options->g1.time_ratio);
    flags_set_default(flags, "ParallelGCThreads", 1);
    flags_set_default(flags, "ConcGCThreads", 1);
}

static void init(Heap *heap, const HeapOptions *options) {
    G1 *g1 = heap->collector_state = g_new(G1, 1);
    *g1 = (G1){heap, options, g1_choose_region_size(options), .eden = g_ptr_array_new(),
               .survivors = g_ptr_array_new()};
    heap->allocation_space = &heap->spaces[SPACE_EDEN];
    heap->from = &heap->spaces[SPACE_SURVIVOR];
    g1_lay_out_regions(g1);
    g1_policy_init(g1);
    g1_plan_next_pause(g1);
}

static void clear(Heap *heap) {
    G1 *g1 = g1_of(heap);
    FOR_EACH_REGION(g1, region) g_clear_pointer(&region->remembered, g_hash_table_unref);
    g_clear_pointer(&g1->marking, g1_marking_free);
    g1_policy_clear(&g1->policy);
    g_ptr_array_unref(g1->eden);
    g_ptr_array_unref(g1->survivors);
    g_free(g1->notes);
    g_free(heap->regions.list);
}

static void add_limits(const Vm *vm, LimitsEvent *limits) {
    const G1 *g1 = g1_of(&vm->heap);
    limits->tenuring_threshold = g1->policy.tenuring_threshold;
    limits->desired_survivor_size = g1->policy.desired_survivor_size;
    limits->max_tenuring_threshold = g1->options->max_tenuring_threshold;
    limits->marking_threshold = g1_marking_threshold(g1);
    limits->young_regions = g1->policy.young_target;
    limits->least_old_regions = g1->policy.least_old_regions;
    limits->most_old_regions = g1_most_old_regions(g1);
    limits->live_threshold_percent = g1->options->g1.live_threshold_percent;
    limits->pause_goal_milliseconds = g1->options->g1.pause_goal_milliseconds;
}

/* ---- Pauses ---- */

static bool has_regions_left(const G1 *g1) {
    return g1->counts[REGION_FREE] + g1->counts[REGION_UNCOMMITTED] > 0;
}

void g1_begin_pause(Safepoint *safepoint, Collection collection) {
    G1 *g1 = g1_of(&safepoint->thread->vm->heap);
    memcpy(g1->counts_before, g1->counts, sizeof g1->counts);
    pause_begin(safepoint, collection);
}

void g1_end_pause(Safepoint *safepoint) {
    const G1 *g1 = g1_of(&safepoint->thread->vm->heap);
    bool has_no_room = safepoint->size && !has_regions_left(g1);
    safepoint->pause.survivor_regions = g1->counts[REGION_SURVIVOR];
    safepoint->pause.old_regions = g1->counts[REGION_OLD];
    safepoint->pause.humongous_regions = g1_old_regions(g1) - g1->counts[REGION_OLD];
    pause_end(safepoint, has_no_room && safepoint->pause.collection.reason != FULL_LAST_RESORT
                             ? THEN_STAY_STOPPED
                             : THEN_RESUME);
}

static void collect_young(Safepoint *safepoint) {
    const Heap *heap = &safepoint->thread->vm->heap;
    const Policy *policy = &g1_of(heap)->policy;
    g1_cycle_await_root_regions(safepoint->thread);
    g1_evacuate(safepoint, policy->phase == MIXED                           ? COLLECTION_MIXED
                           : policy->phase == BEFORE_MIXED                  ? COLLECTION_PREPARE_MIXED
                           : policy->wants_cycle && !heap->cycle.is_running ? COLLECTION_CONCURRENT_START
                                                                            : COLLECTION_NORMAL);
}

/* Nothing happens if one is running. */
static void start_cycle(Thread *thread, CollectionCause cause, size_t size) {
    G1 *g1 = g1_of(&thread->vm->heap);
    if (g1->heap->cycle.is_running) return;
    g1->policy.wants_cycle = true;
    Safepoint safepoint = {thread, cause, size, .operation = "G1TryInitiateConcMark"};
    collect_young(&safepoint);
    if (has_regions_left(g1)) return;
    safepoint.cause = CAUSE_COMPACTION;
    log_line(thread->vm, "gc,ergo", LOG_INFO, "Attempting full compaction clearing soft references");
    g1_collect_full(&safepoint, FULL_LAST_RESORT);
}

static void await_end_of_cycle(Thread *thread) {
    Heap *heap = &thread->vm->heap;
    for (uint32_t id = heap->cycle.id; heap->cycle.is_running && heap->cycle.id == id;)
        scheduler_wait(thread, (Awaited){.kind = AWAITS_COLLECTION}, &g1_of(heap)->awaiting_cycle,
                       WAIT_FOREVER);
}

/* With -XX:+ExplicitGCInvokesConcurrent. A cycle that is running began too early to see the latest garbage.
 */
static void run_whole_cycle(Thread *thread) {
    G1 *g1 = g1_of(&thread->vm->heap);
    await_end_of_cycle(thread);
    g1_drop_candidates(g1);
    start_cycle(thread, CAUSE_SYSTEM_GC, 0);
    await_end_of_cycle(thread);
}

/* A cycle unloads classes too, but the class cannot wait for it if metaspace is at its limit. */
static void collect_for_metaspace(Safepoint *safepoint) {
    const Vm *vm = safepoint->thread->vm;
    uint64_t limit = vm->options.heap.max_metaspace_size;
    start_cycle(safepoint->thread, CAUSE_METASPACE, safepoint->size);
    if (limit && metaspace_committed(&vm->metaspace.usage) + metaspace_commit(safepoint->size) > limit)
        g1_collect_full(safepoint, FULL_AS_ASKED);
}

static void collect_for_stress(Safepoint *safepoint) {
    const Heap *heap = &safepoint->thread->vm->heap;
    g1_of(heap)->policy.wants_cycle |= heap->collection_count % STRESS_PAUSES_PER_CYCLE == 1;
    if ((heap->collection_count + 1) % STRESS_PAUSES_PER_FULL == 0)
        g1_collect_full(safepoint, FULL_AS_ASKED);
    else
        collect_young(safepoint);
}

static void collect(Thread *thread, CollectionCause cause, size_t size) {
    Safepoint safepoint = {thread, cause, size, .operation = size ? NULL : "G1CollectFull"};
    if (cause == CAUSE_STRESS)
        collect_for_stress(&safepoint);
    else if (cause == CAUSE_METASPACE)
        collect_for_metaspace(&safepoint);
    else if (cause == CAUSE_SYSTEM_GC && thread->vm->options.heap.g1.marks_on_request)
        run_whole_cycle(thread);
    else
        g1_collect_full(&safepoint, cause == CAUSE_METASPACE_LAST_RESORT ? FULL_LAST_RESORT : FULL_AS_ASKED);
}

/* ---- Allocation ---- */

static size_t room_in(const HeapRegion *region) {
    return region ? space_free(&region->space) : 0;
}

/* `*size` bytes, or fewer down to `least`. NULL if not even that many are left. */
static uint8_t *take_from(G1 *g1, HeapRegion *region, size_t least, size_t *size) {
    if (room_in(region) < least) return NULL;
    *size = MIN(*size, room_in(region));
    g1_note_use(g1, region, *size);
    return heap_take(g1->heap, &region->space, *size);
}

static uint8_t *take_in_eden(G1 *g1, size_t least, size_t *size) {
    return take_from(g1, room_in(g1->retained_eden) >= least ? g1->retained_eden : g1->current_eden, least,
                     size);
}

/* Of the two regions that Eden has been filling, it keeps one if that has room for a TLAB. */
static void retire_eden_region(Vm *vm) {
    G1 *g1 = g1_of(&vm->heap);
    HeapRegion *retired = g1->current_eden;
    if (room_in(retired) >= MAX(room_in(g1->retained_eden), SMALLEST_TLAB)) {
        retired = g1->retained_eden;
        g1->retained_eden = g1->current_eden;
    }
    if (retired) g1_fill_region(vm, retired);
}

static bool is_humongous(const G1 *g1, size_t size) {
    return size > g1->region_size / 2;
}

static uint8_t *take_in_new_regions(Vm *vm, size_t size) {
    G1 *g1 = g1_of(&vm->heap);
    if (is_humongous(g1, size)) return g1_take_humongous(g1, size);
    bool may_take = g1->eden->len + g1->survivors->len < g1->policy.young_target;
    HeapRegion *region = may_take ? g1_take_region(g1, REGION_EDEN) : NULL;
    if (!region) return NULL;
    retire_eden_region(vm);
    g_ptr_array_add(g1->eden, g1->current_eden = region);
    return take_from(g1, region, size, &size);
}

static uint8_t *take_after_pause(Vm *vm, size_t size) {
    G1 *g1 = g1_of(&vm->heap);
    if (g1->counts[REGION_FREE] == 0 && !is_humongous(g1, size)) g1_grow(g1, 1);
    uint8_t *room = take_in_new_regions(vm, size);
    if (room && is_humongous(g1, size)) g1->policy.wants_cycle |= g1_needs_cycle(g1, 0);
    return room;
}

/* Each remedy is tried only when the milder ones have failed. */
static uint8_t *find_regions(Thread *thread, size_t size) {
    Vm *vm = thread->vm;
    G1 *g1 = g1_of(&vm->heap);
    bool is_preventive = g1_needs_preventive_pause(g1, g1_regions_for(g1, size));
    uint8_t *room = is_preventive ? NULL : take_in_new_regions(vm, size);
    if (room) return room;

    CollectionCause cause = is_preventive            ? CAUSE_PREVENTIVE
                            : is_humongous(g1, size) ? CAUSE_HUMONGOUS
                                                     : CAUSE_EVACUATION;
    Safepoint safepoint = {thread, cause, size, .operation = "G1CollectForAllocation"};
    collect_young(&safepoint);
    room = take_after_pause(vm, size);
    if (room) return room;

    safepoint.cause = CAUSE_COMPACTION;
    log_line(vm, "gc,ergo", LOG_INFO, "Attempting full compaction");
    g1_collect_full(&safepoint, FULL_AS_ASKED);
    room = take_after_pause(vm, size);
    if (room) return room;

    log_line(vm, "gc,ergo", LOG_INFO, "Attempting maximum full compaction clearing soft references");
    g1_collect_full(&safepoint, FULL_LAST_RESORT);
    return take_after_pause(vm, size);
}

/* A TLAB never begins a region: the object that wanted it does. */
static uint8_t *take_buffer(Thread *thread, size_t least, size_t *size) {
    G1 *g1 = g1_of(&thread->vm->heap);
    size_t room = room_in(g1->current_eden);
    *size = MIN(*size, MIN(g1->region_size / 2, room >= SMALLEST_TLAB ? room : SIZE_MAX));
    return *size < least ? NULL : take_in_eden(g1, least, size);
}

static uint8_t *allocate(Thread *thread, size_t size, Placement *placement) {
    G1 *g1 = g1_of(&thread->vm->heap);
    uint8_t *room = is_humongous(g1, size) ? NULL : take_in_eden(g1, size, &size);
    if (room) return room;
    if (is_humongous(g1, size) && g1_needs_cycle(g1, size)) start_cycle(thread, CAUSE_HUMONGOUS, size);
    room = find_regions(thread, size);
    if (room && is_humongous(g1, size)) *placement = PLACED_HUMONGOUS;
    if (thread->vm->tracer.is_on)
        describe_collector(thread->vm); /* a heap that grows moves its marking threshold */
    return room;
}

const Collector g1_collector = {
    .shape = {"g1", 3, {{N_("Eden"), ROLE_EDEN}, {N_("Survivor"), ROLE_SURVIVOR}, {N_("Old"), ROLE_OLD}}},
    .title = "G1",
    .flag = "UseG1GC",
    .java_options =
        (const char *const[]){"-XX:ParallelGCThreads=1", "-XX:ConcGCThreads=1", "-Xshare:off", NULL},
    .foreign_flags = (const char *const[]){"UseStringDeduplication", "G1PeriodicGCInterval", NULL},
    .refusal = N_("%s is not supported with G1: jvmscope does not have that part of it. Leave it out."),
    .pool_names = {"G1 Eden Space", "G1 Survivor Space", "G1 Old Gen"},
    .manager_names = {"G1 Young Generation", "G1 Old Generation"},
    .plan = plan,
    .init = init,
    .allocate = allocate,
    .collect = collect,
    .check = g1_check_options,
    .note_flags = note_flags,
    .take_buffer = take_buffer,
    .clear = clear,
    .is_marked = g1_is_marked,
    .describe_cycle = g1_describe_cycle,
    .add_limits = add_limits,
    .log_setup = g1_log_setup,
    .log_warnings = g1_log_warnings,
    .log_change = g1_log_change,
    .log_heap = g1_log_heap,
};
