/* After each collection the policy asks, in this order: are the pauses short enough, and does collecting take
 * a small enough share of the time? It shrinks a generation for the first and lets it grow for the second.
 * Once both hold it gives memory back. HotSpot measures those times, and here they are the virtual clock's.
 */
#include "vm/gc/parallel/parallel.h"

#include "vm/flags/flags.h"
#include "vm/trace/describe.h"

enum { TIME_WEIGHT = 25, SIZE_WEIGHT = 10, SAMPLES_TO_TRUST = 5, INTERVALS_BEFORE_DECAY = 10, PERCENT = 100 };

/* A scale model has no unit to speak of, so there no space gets less than this share of the young generation.
 */
enum { LEAST_SHARE = 16 };

static Policy *policy_of(const Vm *vm) {
    return &parallel_of(&vm->heap)->policy;
}

static const GenerationSizes *sizes_of(const Vm *vm) {
    return &parallel_of(&vm->heap)->sizes;
}

static double fraction(const Vm *vm, const char *flag) {
    return (double)flags_number(vm->flags, flag) / PERCENT;
}

void policy_init(Policy *policy, const Heap *heap, const HeapOptions *options) {
    const uint64_t *initial = heap->plan.initial;
    bool adapts_threshold = options->parallel.is_adaptive && options->max_tenuring_threshold <= MAX_AGE;
    *policy = (Policy){.eden_size = initial[SPACE_EDEN],
                       .survivor_size = initial[SPACE_S0],
                       .promotion_size = MIN(initial[SPACE_EDEN], initial[SPACE_OLD]),
                       .tenuring_threshold = adapts_threshold ? options->parallel.initial_tenuring_threshold
                                                              : options->max_tenuring_threshold};
}

/* ---- What the collections cost ---- */

static void trend_add(Trend *trend, double size, double pause) {
    double difference = size - trend->mean_size;
    trend->count++;
    trend->mean_size += difference / trend->count;
    trend->mean_pause += (pause - trend->mean_pause) / trend->count;
    trend->covariance += difference * (pause - trend->mean_pause);
}

/* When the running pause began. A scale model's program stands for a larger one, just as its heap does. */
static double pause_start(const Vm *vm) {
    double paused = (double)vm->heap.cost.paused, scale = (double)gc_time_for(&vm->heap, 1);
    return (((double)os_uptime(vm) - paused) * scale + paused) / NANOSECONDS_PER_SECOND;
}

static bool is_for_lack_of_room(const Safepoint *safepoint) {
    CollectionCause cause = safepoint->cause;
    return cause == CAUSE_ALLOCATION_FAILURE || cause == CAUSE_ERGONOMICS ||
           (cause == CAUSE_SYSTEM_GC &&
            flags_is_on(safepoint->thread->vm->flags, "UseAdaptiveSizePolicyWithSystemGC"));
}

void policy_note_pause(const Safepoint *safepoint) {
    const Vm *vm = safepoint->thread->vm;
    Policy *policy = policy_of(vm);
    bool is_young = safepoint->pause.collection.kind == COLLECTION_YOUNG;
    Timing *timing = is_young ? &policy->young : &policy->full;
    double pause = (double)pause_duration(safepoint) / NANOSECONDS_PER_SECOND, end = pause_start(vm) + pause;
    double interval = end - timing->last_end;
    timing->last_end = end;
    if (!is_for_lack_of_room(safepoint)) return;
    average_add(&timing->pause, (float)pause, TIME_WEIGHT);
    average_add(&timing->interval, (float)interval, TIME_WEIGHT);
    average_add(&timing->cost, (float)(pause / interval), TIME_WEIGHT);
    trend_add(&timing->trend, (double)(is_young ? policy->eden_size : policy->promotion_size), pause);
}

static double usual_pause(const Timing *timing) {
    return timing->pause.mean + timing->pause.deviation;
}

static double total_cost(const Policy *policy) {
    return MIN(policy->young.cost.mean + policy->full.cost.mean, 1);
}

/* Full collections that have long ceased count for less and less. */
static double recent_cost(const Policy *policy) {
    const Timing *full = &policy->full;
    double since = policy->young.last_end - full->last_end,
           span = INTERVALS_BEFORE_DECAY * full->interval.mean;
    return MIN(policy->young.cost.mean + full->cost.mean * (since > span ? span / since : 1), 1);
}

static double cost_goal(const Vm *vm) {
    return 1 / (1 + (double)flags_number(vm->flags, "GCTimeRatio"));
}

static uint32_t as_share(double cost) {
    return (uint32_t)lround(cost * WHOLE_SHARE);
}

static bool has_enough_samples(const Policy *policy) {
    return policy->young.cost.sample_count >= SAMPLES_TO_TRUST;
}

void policy_add_limits(const Vm *vm, LimitsEvent *limits) {
    const Policy *policy = policy_of(vm);
    uint64_t pause_goal = flags_number(vm->flags, "MaxGCPauseMillis");
    limits->tenuring_threshold = policy->tenuring_threshold;
    limits->desired_survivor_size = policy->survivor_size;
    limits->pause_goal_milliseconds = pause_goal <= UINT32_MAX ? (uint32_t)pause_goal : 0;
    limits->time_share = as_share(recent_cost(policy));
    limits->time_share_goal = as_share(cost_goal(vm));
    limits->overhead_count = policy->overhead_count;
}

/* ---- The goals ---- */

static double longer_pause(const Policy *policy) {
    return MAX(usual_pause(&policy->young), usual_pause(&policy->full));
}

static SizingGoal choose_goal(const Vm *vm) {
    const Policy *policy = policy_of(vm);
    if (longer_pause(policy) * 1000 > (double)flags_number(vm->flags, "MaxGCPauseMillis"))
        return SIZING_PAUSE;
    if (recent_cost(policy) > cost_goal(vm)) return SIZING_THROUGHPUT;
    bool saves_memory =
        flags_is_on(vm->flags, "UseAdaptiveSizePolicyFootprintGoal") && has_enough_samples(policy);
    return saves_memory ? SIZING_FOOTPRINT : SIZING_NONE;
}

/* The flags that say how fast a generation changes. */
typedef struct {
    const char *increment, *supplement, *decay;
} Pace;

static const Pace young_pace = {"YoungGenerationSizeIncrement", "YoungGenerationSizeSupplement",
                                "YoungGenerationSizeSupplementDecay"},
                  old_pace = {"TenuredGenerationSizeIncrement", "TenuredGenerationSizeSupplement",
                              "TenuredGenerationSizeSupplementDecay"};

/* The next size of Eden or of the room in Old, where `other` is that of the other. Each grows by the share
 * that its collections have in the cost, and only the one with the longer pauses shrinks for them. */
static size_t pursue(const Vm *vm, SizingGoal goal, const Timing *timing, const Pace *pace, size_t size,
                     size_t other) {
    const Policy *policy = policy_of(vm);
    uint64_t unit = sizes_of(vm)->unit;
    double increment = (double)size * fraction(vm, pace->increment), wanted = (double)size;
    double decrement = increment / (double)flags_number(vm->flags, "AdaptiveSizeDecrementScaleFactor");
    if (goal == SIZING_THROUGHPUT) {
        increment += ldexp((double)size * fraction(vm, pace->supplement), -(int)timing->halvings);
        wanted += (double)align_up((uint64_t)increment, unit) * timing->cost.mean / total_cost(policy);
    } else if (goal == SIZING_FOOTPRINT) {
        wanted -= decrement * (double)size / ((double)size + (double)other);
    } else if (goal == SIZING_PAUSE && usual_pause(timing) >= longer_pause(policy) &&
               timing->trend.covariance >= 0) {
        wanted -= (double)align_down((uint64_t)decrement, unit);
    }
    return size_saturated(align_up(MAX((uint64_t)wanted, unit), unit));
}

static void wear_supplement(const Vm *vm, Timing *timing, const Pace *pace) {
    timing->halvings += timing->pause.sample_count % flags_number(vm->flags, pace->decay) == 0;
}

static size_t least_space(const Vm *vm) {
    const GenerationSizes *sizes = sizes_of(vm);
    return vm->heap.is_scale_model ? parallel_survivor_size(sizes, sizes->initial_young, LEAST_SHARE)
                                   : sizes->unit;
}

static size_t size_of(const Extent *extent) {
    return (size_t)(extent->end - extent->start);
}

static size_t most_for_eden(const Layout *layout, size_t young) {
    return young - MIN(young, size_of(&layout->from) + size_of(&layout->to));
}

static void adapt_eden(const Vm *vm, SizingGoal goal, const Layout *layout, size_t most_young) {
    Policy *policy = policy_of(vm);
    size_t present = size_of(&layout->eden),
           most = align_down(most_for_eden(layout, most_young), sizes_of(vm)->unit);
    size_t wanted =
        MAX(pursue(vm, goal, &policy->young, &young_pace, present, policy->promotion_size), least_space(vm));
    policy->eden_size = wanted > most ? MAX(most, present) : wanted;
    average_add(&policy->live_in_eden, (float)layout->eden.used, SIZE_WEIGHT);
}

static void conclude(Vm *vm, SizingEvent sizing, Layout *layout, bool is_full) {
    const Policy *policy = policy_of(vm);
    layout_resize_young(layout, sizes_of(vm), (int64_t)policy->eden_size, (int64_t)policy->survivor_size);
    sizing.eden_size = size_of(&layout->eden);
    sizing.wanted_eden_size = policy->eden_size;
    sizing.to_size = size_of(&layout->to);
    sizing.old_size = layout->old_size;
    sizing.tenuring_threshold = policy->tenuring_threshold;
    sizing.time_share = as_share(recent_cost(policy));
    sizing.overhead_count = policy->overhead_count;
    sizing.usual_pause = (uint64_t)(longer_pause(policy) * NANOSECONDS_PER_SECOND);
    parallel_log_sizing(vm, &sizing, is_full);
    if (vm->tracer.is_on) describe_send(vm, (Event){EVENT_SIZING, .sizing = sizing});
}

/* ---- After a young collection ---- */

/* A lower threshold makes young collections cheaper, and full ones more frequent. */
static ThresholdChange balance_costs(const Vm *vm) {
    double young = policy_of(vm)->young.cost.mean, full = policy_of(vm)->full.cost.mean;
    double tolerance = 1 + fraction(vm, "ThresholdTolerance");
    return young > full * tolerance   ? THRESHOLD_LOWERED_FOR_COST
           : full > young * tolerance ? THRESHOLD_RAISED_FOR_COST
                                      : THRESHOLD_KEPT;
}

static ThresholdChange adapt_survivors(const Vm *vm, bool has_overflowed, size_t most_young) {
    Policy *policy = policy_of(vm);
    const HeapOptions *options = &vm->options.heap;
    if (!has_enough_samples(policy) || !flags_is_on(vm->flags, "UsePSAdaptiveSurvivorSizePolicy"))
        return THRESHOLD_KEPT;
    size_t most = parallel_survivor_size(sizes_of(vm), most_young, options->parallel.min_survivor_ratio);
    size_t wanted = MAX(align_up(average_padded(&policy->survived), sizes_of(vm)->unit), least_space(vm));
    policy->survivor_size = MIN(wanted, most);
    ThresholdChange change = has_overflowed || wanted > most ? THRESHOLD_LOWERED_FOR_ROOM : balance_costs(vm);
    bool rises = change == THRESHOLD_RAISED_FOR_COST;
    bool is_at_limit = rises ? policy->tenuring_threshold >= options->max_tenuring_threshold
                             : policy->tenuring_threshold <= 1;
    if (change == THRESHOLD_KEPT || is_at_limit || flags_is_on(vm->flags, "NeverTenure"))
        return THRESHOLD_KEPT;
    policy->tenuring_threshold += rises ? 1 : -1;
    return change;
}

/* If the free ratios hold Old back, the young generation keeps in proportion to it. */
static size_t most_for_young(const Vm *vm, const Layout *layout) {
    const HeapOptions *options = &vm->options.heap;
    bool has_ratios = options->min_free_ratio > 0 || options->max_free_ratio < PERCENT;
    return MIN(has_ratios ? layout->old_size / options->new_ratio : SIZE_MAX, sizes_of(vm)->max_young);
}

void policy_review_young(const Safepoint *safepoint, Layout *layout, bool has_overflowed) {
    Vm *vm = safepoint->thread->vm;
    Policy *policy = policy_of(vm);
    size_t promoted = space_used(vm->heap.tenured) - safepoint->pause.before.by_role[ROLE_OLD].used;
    size_t survived = (size_t)layout->from.used + (has_overflowed ? promoted : 0);
    average_add(&policy->promoted, (float)promoted, SIZE_WEIGHT);
    average_add(&policy->survived, (float)MAX(survived, 1),
                SIZE_WEIGHT); /* a 0 would not count as a deviation */
    policy->overhead_count = 0;
    if (!vm->options.heap.parallel.is_adaptive) return;

    size_t most_young = most_for_young(vm, layout);
    SizingEvent sizing = {.threshold_change = adapt_survivors(vm, has_overflowed, most_young)};
    if (is_for_lack_of_room(safepoint)) {
        sizing.goal = choose_goal(vm);
        adapt_eden(vm, sizing.goal, layout, most_young);
        if (has_enough_samples(policy)) wear_supplement(vm, &policy->young, &young_pace);
    }
    conclude(vm, sizing, layout, false);
}

/* ---- After a full collection ---- */

static double usual_room_in_old(const Vm *vm) {
    return MAX((double)sizes_of(vm)->max_old - policy_of(vm)->live_in_old.mean, 0);
}

/* The room with which so many percent of Old would be free. */
static double room_for(size_t used, uint32_t percent) {
    return percent < PERCENT ? (double)used * percent / (PERCENT - percent) : INFINITY;
}

static void adapt_old(const Vm *vm, SizingGoal goal, Layout *layout) {
    Policy *policy = policy_of(vm);
    const GenerationSizes *sizes = sizes_of(vm);
    const HeapOptions *options = &vm->options.heap;
    size_t used = space_used(vm->heap.tenured), present = policy->promotion_size;
    average_add(&policy->live_in_old, (float)used, SIZE_WEIGHT);
    size_t most = MAX(align_down((uint64_t)usual_room_in_old(vm), sizes->unit), present);
    policy->promotion_size =
        MIN(pursue(vm, goal, &policy->full, &old_pace, present, size_of(&layout->eden)), most);
    double room = MAX((double)policy->promotion_size + (double)average_padded(&policy->promoted),
                      room_for(used, options->min_free_ratio));
    double size = (double)used + MIN(room, room_for(used, options->max_free_ratio));
    layout->old_size = align_up(
        (uint64_t)CLAMP(size, (double)MAX(sizes->min_old, sizes->unit), (double)sizes->max_old), sizes->unit);
}

/* The program hardly runs between two full collections, and those leave hardly any room. */
static bool is_futile(const Vm *vm, const Layout *layout) {
    const Policy *policy = policy_of(vm);
    double eden = (double)most_for_eden(layout, sizes_of(vm)->max_young),
           least = fraction(vm, "GCHeapFreeLimit");
    return flags_is_on(vm->flags, "UseGCOverheadLimit") && total_cost(policy) > fraction(vm, "GCTimeLimit") &&
           usual_room_in_old(vm) < least * (double)sizes_of(vm)->max_old &&
           MAX(eden - MIN((double)layout->eden.used, policy->live_in_eden.mean), 0) < least * eden;
}

void policy_review_full(const Safepoint *safepoint, Layout *layout) {
    Vm *vm = safepoint->thread->vm;
    Policy *policy = policy_of(vm);
    if (!vm->options.heap.parallel.is_adaptive || !is_for_lack_of_room(safepoint)) return;
    if (!layout->from.used) layout_swap_survivors(layout); /* in case To is not empty */
    SizingGoal goal = choose_goal(vm);
    adapt_eden(vm, goal, layout, sizes_of(vm)->max_young);
    adapt_old(vm, goal, layout);
    wear_supplement(vm, &policy->full, &old_pace);
    if (safepoint->cause != CAUSE_SYSTEM_GC)
        policy->overhead_count = is_futile(vm, layout) ? MIN(policy->overhead_count + 1, OVERHEAD_LIMIT) : 0;
    conclude(vm, (SizingEvent){.goal = goal}, layout, true);
}
