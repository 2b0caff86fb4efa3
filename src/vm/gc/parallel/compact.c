/* The full collection. From the live bytes of each region, the summary works out where everything goes: Old
 * slides down except for its dense prefix, and the young generation follows it for as many regions as fit. */
#include "vm/gc/parallel/parallel.h"

#include "vm/flags/flags.h"
#include "vm/trace/describe.h"

enum { REGION_SHIFT = 19, LEAST_REGION_SHIFT = 6, REGIONS_IN_SCALE_MODEL = 32 };

typedef struct {
    Vm *vm;
    SummaryTable table;
    FullPhases phases;
    const uint8_t *region_start, *region_end; /* of the region that the current worker fills */
} Full;

static size_t region_size(const Full *full) {
    return (size_t)1 << full->table.shift;
}

static size_t regions_for(const Full *full, size_t bytes) {
    return (size_t)(align_up(bytes, region_size(full)) >> full->table.shift);
}

static size_t live_in(const Full *full, const Space *space) {
    size_t live = 0;
    for (size_t i = 0; i < regions_for(full, space_used(space)); i++)
        live += full->table.by_space[space->id][i].live;
    return live;
}

/* ---- The dense prefix ---- */

static double bell_curve(double density) {
    const double mean = 0.5, deviation = 0.8;
    return exp(-0.5 * pow((density - mean) / deviation, 2)) / (deviation * sqrt(2 * G_PI));
}

/* The most garbage that may stay: 1% of Old if that is empty or full, and 10% if half of it is alive. */
static size_t dead_limit(const Space *old, size_t live) {
    double capacity = (double)space_capacity(old),
           share = bell_curve((double)live / capacity) - bell_curve(1) + 0.01;
    return MIN((size_t)(capacity * share), space_used(old) - live);
}

/* A region from `low` to `high` that has about so much garbage below it. */
static size_t search_by_garbage(const size_t *dead_below, size_t low, size_t high, size_t dead) {
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (middle > low && dead_below[middle] > dead)
            high = middle - 1;
        else if (dead_below[middle] < dead)
            low = middle + 1;
        else
            return middle;
    }
    return low;
}

/* Ends where the most is won for the work: what lies above has to move, and all that is alive to be adjusted.
 */
static DensePrefixEvent choose_dense_prefix(const Full *full, size_t live, bool is_thorough) {
    const Space *old = full->vm->heap.tenured;
    const SummaryRegion *regions = full->table.by_space[SPACE_OLD];
    size_t size = region_size(full), count = regions_for(full, space_used(old)), best = 0;
    g_autofree size_t *dead_below = g_new(size_t, count);
    for (size_t i = 0, started = 0; i < count; started += regions[i++].live) {
        dead_below[i] = i * size - (started - regions[i].overhang);
        if (dead_below[i] == 0 && i * size < live) best = i;
    }
    size_t end = is_thorough ? 0 : search_by_garbage(dead_below, best, count - 1, dead_limit(old, live));
    double best_gain = 0;
    for (size_t i = best; i < end; i++) {
        size_t moved = live - (i * size - dead_below[i]);
        double gain =
            (double)(space_used(old) - live - dead_below[i]) / ((double)live + 0.25 * (double)moved);
        if (gain <= best_gain) continue;
        best_gain = gain;
        best = i;
    }
    return (DensePrefixEvent){best * size, dead_below[best], size};
}

/* Whether it leaves no dead space. */
static bool is_thorough(const Safepoint *safepoint, size_t all_live) {
    const Vm *vm = safepoint->thread->vm;
    const Parallel *parallel = parallel_of(&vm->heap);
    return collection_clears_all_soft(&safepoint->pause.collection) ||
           all_live > space_capacity(vm->heap.tenured) ||
           (safepoint->cause == CAUSE_SYSTEM_GC &&
            flags_is_on(vm->flags, "UseMaximumCompactionOnSystemGC")) ||
           parallel->full_count == flags_number(vm->flags, "HeapFirstMaximumCompactionCount") ||
           parallel->full_count - parallel->last_thorough >
               flags_number(vm->flags, "HeapMaximumCompactionInterval");
}

/* ---- The summary ---- */

/* The first region that does not fit stays in its own space, which is then the next to be filled. */
static void summarise_young(const Full *full, Space *const *spaces, CompactionSummary *summary) {
    const Space *target = spaces[0];
    for (Space *const *source = spaces + 1; *source; source++) {
        summary->ends[(*source)->id] = (*source)->bottom;
        for (size_t i = 0; i < regions_for(full, space_used(*source)); i++) {
            size_t live = full->table.by_space[(*source)->id][i].live;
            if (live > (size_t)(target->end - summary->ends[target->id])) target = *source;
            summary->ends[target->id] += live;
        }
    }
}

static void summarise(const Full *full, const Safepoint *safepoint, Space *const *spaces,
                      CompactionSummary *summary) {
    Vm *vm = full->vm;
    Parallel *parallel = parallel_of(&vm->heap);
    const Space *old = spaces[0];
    size_t live = live_in(full, old), all_live = live;
    for (Space *const *space = spaces + 1; *space; space++) all_live += live_in(full, *space);
    DensePrefixEvent prefix = {.region_size = region_size(full)};
    if (live > 0) {
        bool leaves_no_garbage = is_thorough(safepoint, all_live);
        if (leaves_no_garbage) parallel->last_thorough = parallel->full_count;
        prefix = choose_dense_prefix(full, live, leaves_no_garbage);
    }
    summary->dense_prefix_end = old->bottom + prefix.size;
    summary->ends[SPACE_OLD] = old->bottom + prefix.dead_bytes + live;
    summarise_young(full, spaces, summary);
    if (vm->tracer.is_on) describe_send(vm, (Event){EVENT_DENSE_PREFIX, .dense_prefix = prefix});
}

/* ---- The phases ---- */

static const char *const phase_titles[] = {
    [GC_PHASE_MARK] = "Marking Phase",
    [GC_PHASE_ADDRESSES] = "Summary Phase",
    [GC_PHASE_ADJUST] = "Adjust Roots",
    [GC_PHASE_MOVE] = "Compaction Phase",
};

/* compaction.c has a pass for the addresses and one for the references. HotSpot's workers do both as they go.
 */
static void begin_phase(void *context, GcPhase phase) {
    Full *full = context;
    Workers *workers = &parallel_of(&full->vm->heap)->workers;
    if (phase != GC_PHASE_ADDRESSES) workers_share_evenly(workers);
    workers_join(workers);
    full_phase_begin(&full->phases, phase);
}

/* To fill a region is one job. */
static void before_move(void *context, const uint8_t *target) {
    Full *full = context;
    if (full->region_start && target >= full->region_start && target < full->region_end) return;
    const Space *space = heap_space_of(&full->vm->heap, target);
    full->region_start = space->bottom + align_down(space_offset(space, target), region_size(full));
    full->region_end = full->region_start + region_size(full);
    workers_claim(&parallel_of(&full->vm->heap)->workers);
}

static uint32_t choose_region_shift(const Heap *heap) {
    if (!heap->is_scale_model) return REGION_SHIFT;
    uint32_t shift = g_bit_storage(space_max_capacity(heap->tenured) / REGIONS_IN_SCALE_MODEL);
    return CLAMP(shift, LEAST_REGION_SHIFT, REGION_SHIFT);
}

void parallel_compact(const Safepoint *safepoint) {
    Thread *thread = safepoint->thread;
    Vm *vm = thread->vm;
    Heap *heap = &vm->heap;
    Space *const spaces[] = {heap->tenured, &heap->spaces[SPACE_EDEN], heap->from, heap->to, NULL};
    Full full = {vm, {.shift = choose_region_shift(heap)}, .phases = {thread, .titles = phase_titles}};
    for (SpaceId id = 0; id < GENERATION_SPACES; id++)
        full.table.by_space[id] = g_new0(SummaryRegion, regions_for(&full, space_used(&heap->spaces[id])));
    parallel_of(heap)->full_count++;

    full_phase_begin(&full.phases, GC_PHASE_MARK);
    full.phases.folded_bytes =
        parallel_mark(thread, collection_clears_all_soft(&safepoint->pause.collection), &full.table);
    bool unloads = loaders_let_go(thread);
    CompactionSummary summary = {.before_move = before_move};
    summarise(&full, safepoint, spaces, &summary);
    for (SpaceId id = 0; id < GENERATION_SPACES; id++) g_free(full.table.by_space[id]);
    compact_as_summarised(thread, spaces, &summary, begin_phase, &full);
    workers_join(&parallel_of(heap)->workers);
    full_phase_end(&full.phases);
    log_line(vm, "gc,phases,start", LOG_INFO, "GC(%u) Post Compact", gc_log_number(vm));
    log_line(vm, "gc,phases", LOG_INFO, "GC(%u) Post Compact 0.000ms", gc_log_number(vm));

    policy_note_pause(safepoint);
    Layout layout = layout_of(heap);
    policy_review_full(safepoint, &layout);
    summary_take_step(thread, (Event){.type = EVENT_GC_FINISH});
    if (unloads) metaspace_unload(vm);
    compaction_reset_cards(heap, heap->tenured);
    compaction_reset_cards(heap, &heap->spaces[SPACE_RUNTIME]);
    layout_apply(&layout, heap);
}
