/* Parallel's flags, which collection to run, and where an object goes when Eden's fast path will not do. */
#include "vm/gc/parallel/parallel.h"

#include "vm/flags/ergonomics.h"
#include "vm/trace/describe.h"

#define UNIT (512 * KB)

enum { LEAST_PLAB_WORDS = 256, LEAST_SCALED_PLAB_WORDS = 4, MOST_PLAB_WORDS = 1 << 27 };
enum { YOUNG_PLAB_WORDS = 4096, OLD_PLAB_WORDS = 1024 };
enum { DEATH_MARCH_LENGTH = 64 };

extern const Collector parallel_collector;

/* ---- Flags ---- */

/* One for each of the first 8 processors, and five for every 8 more. */
static uint32_t default_worker_count(const Flags *flags) {
    uint64_t count = (uint64_t)ergonomics_processor_count(flags);
    return (uint32_t)MIN(count <= 8 ? count : 8 + (count - 8) * 5 / 8, MOST_WORKERS);
}

static void set_defaults(Flags *flags) {
    flags_set_default(flags, "ParallelGCThreads", default_worker_count(flags));
    flags_set_default(flags, "ScavengeBeforeFullGC", true);
    flags_set_default(flags, "MarkSweepDeadRatio", 1);
    flags_set_default(
        flags, "InitialTenuringThreshold",
        MIN(flags_number(flags, "InitialTenuringThreshold"), flags_number(flags, "MaxTenuringThreshold")));
    if (flags_value(flags, "SurvivorRatio")->is_given) {
        flags_set_default(flags, "InitialSurvivorRatio", flags_number(flags, "SurvivorRatio") + 2);
        flags_set_default(flags, "MinSurvivorRatio", flags_number(flags, "SurvivorRatio") + 2);
    }
    if (flags_is_on(flags, "UseAdaptiveSizePolicy")) {
        flags_set_default(flags, "MinHeapFreeRatio", 0);
        flags_set_default(flags, "MaxHeapFreeRatio", 100);
    }
}

static bool check_plab(const HeapOptions *options, const char *flag, uint64_t words, Error *error) {
    unsigned least = vm_heap_bounds(options).is_scale_model ? LEAST_SCALED_PLAB_WORDS : LEAST_PLAB_WORDS;
    return !words || (words >= least && words <= MOST_PLAB_WORDS) ||
           error_set_usage(error, _("-XX:%s counts words of 8 bytes, from %u to %u."), flag, least,
                           (unsigned)MOST_PLAB_WORDS);
}

static bool check(const HeapOptions *options, Error *error) {
    const ParallelOptions *own = &options->parallel;
    if (own->worker_count < 1 || own->worker_count > MOST_WORKERS)
        return error_set_usage(error,
                               _("The Parallel collector has 1 to %d workers. Change -XX:ParallelGCThreads."),
                               MOST_WORKERS);
    if (own->initial_tenuring_threshold > options->max_tenuring_threshold)
        return error_set_usage(
            error, _("-XX:InitialTenuringThreshold (%u) must not exceed -XX:MaxTenuringThreshold (%u)."),
            own->initial_tenuring_threshold, options->max_tenuring_threshold);
    return check_plab(options, "YoungPLABSize", own->young_plab_words, error) &&
           check_plab(options, "OldPLABSize", own->old_plab_words, error);
}

/* ---- The heap ---- */

/* Its `max` has the survivor spaces at their largest. Eden can have what they do not take. */
static HeapPlan plan(const HeapOptions *options) {
    const ParallelOptions *own = &options->parallel;
    GenerationSizes sizes = generation_sizes_choose(options, UNIT);
    uint64_t survivor = parallel_survivor_size(&sizes, sizes.initial_young, own->initial_survivor_ratio);
    uint64_t most = own->is_adaptive
                        ? parallel_survivor_size(&sizes, sizes.max_young, own->min_survivor_ratio)
                        : survivor;
    return (HeapPlan){&parallel_collector.shape,
                      {sizes.initial_young - 2 * survivor, survivor, survivor, sizes.initial_old},
                      {sizes.max_young - 2 * most, most, most, sizes.max_old},
                      .min_size = sizes.min_heap};
}

/* A scale model has none unless they are asked for, just as it has no TLABs. */
static size_t plab_size(const Heap *heap, uint64_t asked_words, size_t usual_words) {
    return WORD_SIZE * (asked_words || heap->is_scale_model ? (size_t)asked_words : usual_words);
}

static void init(Heap *heap, const HeapOptions *options) {
    Parallel *parallel = heap->collector_state = g_new0(Parallel, 1);
    parallel->sizes = generation_sizes_choose(options, UNIT);
    parallel->plab_sizes[PLAB_OF_TO] = plab_size(heap, options->parallel.young_plab_words, YOUNG_PLAB_WORDS);
    parallel->plab_sizes[PLAB_OF_OLD] = plab_size(heap, options->parallel.old_plab_words, OLD_PLAB_WORDS);
    heap->allocation_space = &heap->spaces[SPACE_EDEN];
    layout_init(heap, options);
    policy_init(&parallel->policy, heap, options);
}

static void clear(Heap *heap) {
    workers_clear(&parallel_of(heap)->workers);
}

static size_t pool_limit(const Heap *heap, SpaceRole role) {
    const GenerationSizes *sizes = &parallel_of(heap)->sizes;
    return role == ROLE_OLD    ? sizes->max_old
           : role == ROLE_EDEN ? sizes->max_young - space_capacity(heap->from) - space_capacity(heap->to)
                               : space_capacity(heap->from);
}

static void add_limits(const Vm *vm, LimitsEvent *limits) {
    const Parallel *parallel = parallel_of(&vm->heap);
    limits->max_tenuring_threshold = vm->options.heap.max_tenuring_threshold;
    limits->worker_count = vm->options.heap.parallel.worker_count;
    limits->to_plab_size = parallel->plab_sizes[PLAB_OF_TO];
    limits->old_plab_size = parallel->plab_sizes[PLAB_OF_OLD];
    limits->is_adaptive = vm->options.heap.parallel.is_adaptive;
    policy_add_limits(vm, limits);
}

static void describe_workers(Vm *vm) {
    workers_describe(&parallel_of(&vm->heap)->workers);
}

/* ---- Pauses ---- */

/* Unless their number is given, a pause takes two for each of the program's threads, or more for a large
 * heap. */
static uint32_t choose_worker_count(const Vm *vm) {
    uint32_t all = vm->options.heap.parallel.worker_count, last = parallel_of(&vm->heap)->workers.count;
    if (flags_value(vm->flags, "ParallelGCThreads")->is_given ||
        !flags_is_on(vm->flags, "UseDynamicNumberOfGCThreads"))
        return all;
    uint64_t for_heap = heap_capacity(&vm->heap) / flags_number(vm->flags, "HeapSizePerGCThread");
    uint32_t wanted = (uint32_t)MIN(MAX(2 * (uint64_t)MAX(vm->scheduler.non_daemon_count, 1), for_heap), all);
    return wanted < last ? (wanted + last) / 2 : wanted;
}

static void begin_pause(Safepoint *safepoint, CollectionKind kind, FullReason reason) {
    Vm *vm = safepoint->thread->vm;
    Parallel *parallel = parallel_of(&vm->heap);
    workers_begin(&parallel->workers, vm, choose_worker_count(vm));
    pause_begin(safepoint, (Collection){.kind = kind,
                                        .reason = reason,
                                        .old_available = space_free(vm->heap.tenured),
                                        .usual_promotion = average_padded(&parallel->policy.promoted),
                                        .phases = kind == COLLECTION_YOUNG ? YOUNG_PHASES : FULL_PHASES,
                                        .worker_count = parallel->workers.count});
}

/* Gives the reason for a full collection, or FULL_AS_ASKED if none is needed. It is not even tried unless Old
 * has room for what is usually promoted, or for all that could be. */
static FullReason collect_young(Safepoint *safepoint) {
    const Heap *heap = &safepoint->thread->vm->heap;
    size_t young_used = space_used(&heap->spaces[SPACE_EDEN]) + space_used(heap->from);
    size_t expected = MIN(average_padded(&parallel_of(heap)->policy.promoted), young_used);
    if (space_used(heap->to) > 0 || expected >= space_free(heap->tenured)) return FULL_YOUNG_SKIPPED;
    begin_pause(safepoint, COLLECTION_YOUNG, FULL_AS_ASKED);
    safepoint->pause.has_failed = !parallel_scavenge(safepoint);
    pause_end(safepoint, THEN_STAY_STOPPED);
    return safepoint->pause.has_failed ? FULL_YOUNG_FAILED : FULL_AS_ASKED;
}

static void collect_full(Safepoint *safepoint, FullReason reason) {
    const Policy *policy = &parallel_of(&safepoint->thread->vm->heap)->policy;
    bool is_near_limit = policy->overhead_count == OVERHEAD_LIMIT - 1 && reason != FULL_LAST_RESORT;
    begin_pause(safepoint, COLLECTION_FULL, is_near_limit ? FULL_NEAR_OVERHEAD_LIMIT : reason);
    parallel_compact(safepoint);
    pause_end(safepoint, THEN_STAY_STOPPED);
}

/* A young collection goes first, which leaves the full one less to do. */
static void collect_both(Safepoint *safepoint, FullReason reason) {
    if (safepoint->thread->vm->options.heap.parallel.scavenges_before_full) collect_young(safepoint);
    collect_full(safepoint, reason);
}

static void collect(Thread *thread, CollectionCause cause, size_t size) {
    Safepoint safepoint = {thread, cause, size,
                           .operation = cause == CAUSE_SYSTEM_GC ? "ParallelGCSystemGC" : NULL};
    if (cause != CAUSE_STRESS) {
        collect_both(&safepoint, cause == CAUSE_METASPACE_LAST_RESORT ? FULL_LAST_RESORT : FULL_AS_ASKED);
    } else {
        bool is_full_due = (thread->vm->heap.collection_count + 1) % STRESS_COLLECTIONS_PER_FULL == 0;
        FullReason reason = is_full_due ? FULL_AS_ASKED : collect_young(&safepoint);
        if (is_full_due || reason != FULL_AS_ASKED) collect_full(&safepoint, reason);
    }
    gc_log_safepoint(thread->vm, &safepoint);
}

/* ---- Allocation ---- */

static uint8_t *take_from_eden(Heap *heap, size_t size) {
    return heap_take(heap, &heap->spaces[SPACE_EDEN], size);
}

static uint8_t *take_from_old(Heap *heap, size_t size) {
    return parallel_make_room_in_old(heap, size) ? heap_take(heap, heap->tenured, size) : NULL;
}

static bool belongs_in_eden(const Heap *heap, size_t size) {
    return size / WORD_SIZE < space_capacity(&heap->spaces[SPACE_EDEN]) / WORD_SIZE / 2;
}

/* A large object is not worth a collection. Nor are the next few small ones, once a full collection has left
 * no room in Eden: HotSpot calls that a death march. */
static uint8_t *find_room_without_pause(Heap *heap, size_t size) {
    uint8_t *room = take_from_eden(heap, size);
    if (room || !belongs_in_eden(heap, size)) return room ? room : take_from_old(heap, size);
    uint32_t *march = &parallel_of(heap)->death_march;
    *march = *march > 0 && *march < DEATH_MARCH_LENGTH ? *march + 1 : 0;
    return *march ? take_from_old(heap, size) : NULL;
}

/* HotSpot's slow path: each remedy is tried only when the milder ones have failed. */
static uint8_t *collect_for_allocation(Safepoint *safepoint) {
    Heap *heap = &safepoint->thread->vm->heap;
    const Space *eden = &heap->spaces[SPACE_EDEN];
    size_t size = safepoint->size;
    FullReason reason = collect_young(safepoint);
    if (reason != FULL_AS_ASKED) {
        safepoint->cause = CAUSE_ERGONOMICS;
        collect_full(safepoint, reason);
        safepoint->cause = CAUSE_ALLOCATION_FAILURE;
    } else if (size > space_free(eden)) {
        collect_both(safepoint, FULL_STILL_NO_ROOM);
    }
    uint8_t *room = take_from_eden(heap, size);
    uint32_t *march = &parallel_of(heap)->death_march;
    *march = room ? 0 : MAX(*march, (uint32_t)belongs_in_eden(heap, size));
    if (!room) room = take_from_old(heap, size);
    if (room) return room;
    collect_both(safepoint, FULL_LAST_RESORT);
    room = take_from_eden(heap, size);
    return room ? room : take_from_old(heap, size);
}

static uint8_t *allocate(Thread *thread, size_t size, Placement *placement) {
    Vm *vm = thread->vm;
    Heap *heap = &vm->heap;
    uint8_t *room = find_room_without_pause(heap, size);
    if (!room) {
        Safepoint safepoint = {thread, CAUSE_ALLOCATION_FAILURE, size,
                               .operation = "ParallelGCFailedAllocation"};
        room = collect_for_allocation(&safepoint);
        gc_log_safepoint(vm, &safepoint);
    }
    Policy *policy = &parallel_of(heap)->policy;
    heap->is_over_overhead_limit = policy->overhead_count == OVERHEAD_LIMIT;
    if (heap->is_over_overhead_limit) {
        policy->overhead_count = 0;
        if (vm->tracer.is_on) describe_collector(vm);
        if (room) object_make_filler(vm, room, size);
        return NULL;
    }
    if (room && !heap_is_young(heap, room))
        *placement = size > space_capacity(&heap->spaces[SPACE_EDEN]) ? PLACED_TOO_BIG
                     : belongs_in_eden(heap, size)                    ? PLACED_EDEN_FULL
                                                                      : PLACED_HALF_EDEN;
    return room;
}

const Collector parallel_collector = {
    .shape = SHAPE_OF_GENERATIONS("parallel"),
    .title = "Parallel",
    .flag = "UseParallelGC",
    .foreign_flags =
        (const char *const[]){
            "AdaptiveSizeMajorGCDecayTimeScale", "AdaptiveSizeThroughPutPolicy", "AdaptiveTimeWeight",
            "MaxGCMinorPauseMillis", "PSChunkLargeArrays", "ParGCArrayScanChunk",
            "ParallelOldDeadWoodLimiterMean", "ParallelOldDeadWoodLimiterStdDev", "PausePadding",
            "SurvivorPadding", "UseAdaptiveGenerationSizePolicyAtMajorCollection",
            "UseAdaptiveGenerationSizePolicyAtMinorCollection", "UseAdaptiveSizeDecayMajorGCCost", NULL},
    .refusal =
        N_("%s is not supported with Parallel: it changes a rule that is fixed in jvmscope. Leave it out."),
    .pool_names = {"PS Eden Space", "PS Survivor Space", "PS Old Gen"},
    .manager_names = {"PS Scavenge", "PS MarkSweep"},
    .logged_alignment = UNIT,
    .lists_heap_outside_pause = true,
    .plan = plan,
    .init = init,
    .allocate = allocate,
    .collect = collect,
    .set_defaults = set_defaults,
    .check = check,
    .describe_workers = describe_workers,
    .pool_limit = pool_limit,
    .clear = clear,
    .add_limits = add_limits,
    .log_setup = parallel_log_setup,
    .log_warnings = parallel_log_warnings,
    .log_change = parallel_log_change,
    .log_heap = parallel_log_heap,
};
