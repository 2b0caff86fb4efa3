/* What G1 decides by predicting. HotSpot measures its pauses; here they take the time of the virtual clock.
 */
#include "vm/gc/g1/g1.h"

/* ---- Predictions ---- */

#define SAMPLE_WEIGHT 0.3
#define FIRST_SURVIVAL 0.4
#define FIRST_NANOSECONDS_PER_BYTE 0.5
#define COPY_WASTE 1.1 /* HotSpot's workers copy into buffers, whose ends are lost */

enum { SAMPLES_TO_TRUST = 5, COST_OF_REGION = 1000 };

static void series_add(Series *series, double sample) {
    double difference = sample - series->mean, weight = series->count++ ? SAMPLE_WEIGHT : 1;
    series->mean += weight * difference;
    series->variance = (1 - weight) * (series->variance + weight * difference * difference);
}

/* It errs on the high side, and the more so the fewer samples there are. */
static double predict(const G1 *g1, const Series *series) {
    double deviation = sqrt(series->variance);
    if (series->count < SAMPLES_TO_TRUST)
        deviation = MAX(deviation, series->mean * (SAMPLES_TO_TRUST - series->count) / 2);
    return MAX(series->mean + deviation * g1->options->g1.confidence_percent / 100, 0);
}

static GArray *survival_new(void) {
    GArray *rates = g_array_new(false, true, sizeof(Series));
    series_add(&g_array_index(g_array_set_size(rates, 1), Series, 0), FIRST_SURVIVAL);
    return rates;
}

/* A region's age is the number of those that were filled after it. */
static double survival_at(const G1 *g1, const GArray *rates, uint32_t age) {
    return MIN(predict(g1, &g_array_index(rates, Series, MIN(age, rates->len - 1))), 1);
}

/* Ages beyond the pause's last learn from that one, but only between one cycle's mixed pauses and the next.
 */
static void survival_learn(const G1 *g1, GArray *rates, const GPtrArray *regions) {
    g_array_set_size(rates, MAX(rates->len, regions->len));
    bool is_usual = g1->policy.phase != MIXED && !g1->heap->cycle.is_running;
    for (uint32_t age = 0; regions->len && age < (is_usual ? rates->len : regions->len); age++) {
        const HeapRegion *region = regions->pdata[regions->len - 1 - MIN(age, regions->len - 1)];
        series_add(&g_array_index(rates, Series, age),
                   (double)g1_notes(g1, region)->survived_bytes / (double)g1->region_size);
    }
}

void g1_learn_survival(G1 *g1, size_t copied_bytes, int64_t copy_time) {
    survival_learn(g1, g1->policy.eden_survival, g1->eden);
    survival_learn(g1, g1->policy.survivor_survival, g1->survivors);
    if (copied_bytes) series_add(&g1->policy.nanoseconds_per_byte, (double)copy_time / (double)copied_bytes);
}

/* These give bytes. Like HotSpot, the first reckons with one region more. */
static double surviving_from_eden(const G1 *g1, uint32_t count) {
    bool has_paused = g1->policy.last_pause_end > 0;
    double regions = 0;
    for (uint32_t age = 0; age <= count; age++)
        regions += has_paused ? survival_at(g1, g1->policy.eden_survival, age) : FIRST_SURVIVAL;
    return regions * (double)g1->region_size;
}

static double surviving_from_survivors(const G1 *g1) {
    double bytes = 0;
    for (uint32_t age = 0; age < g1->survivors->len; age++) {
        const HeapRegion *region = g1->survivors->pdata[g1->survivors->len - 1 - age];
        bytes += (double)space_used(&region->space) * survival_at(g1, g1->policy.survivor_survival, age);
    }
    return bytes;
}

static HeapRegion *nth_best(const Policy *policy, uint32_t n) {
    return policy->candidates->pdata[policy->candidates->len - 1 - n];
}

static double surviving_from_old(const Policy *policy) {
    double bytes = 0;
    for (uint32_t n = 0; n < MIN(policy->least_old_regions, policy->candidates->len); n++)
        bytes += (double)nth_best(policy, n)->marked_bytes;
    return bytes;
}

/* These give nanoseconds. */
static double time_to_copy(const G1 *g1, double bytes) {
    return bytes * predict(g1, &g1->policy.nanoseconds_per_byte);
}

static double time_for_old_region(const G1 *g1, const HeapRegion *region) {
    uint64_t cards = g_hash_table_size(region->remembered);
    return COST_OF_REGION + (double)gc_time_for(g1->heap, cards * COST_OF_CARD) +
           time_to_copy(g1, (double)region->marked_bytes);
}

static double time_left_after_young(const G1 *g1, double from_eden) {
    return (double)g1->options->g1.pause_goal_milliseconds * NANOSECONDS_PER_MILLISECOND - COST_OF_PAUSE -
           time_to_copy(g1, from_eden + g1->policy.bytes_from_survivors);
}

void g1_policy_init(G1 *g1) {
    g1->policy = (Policy){.candidates = g_ptr_array_new(),
                          .eden_survival = survival_new(),
                          .survivor_survival = survival_new()};
    series_add(&g1->policy.nanoseconds_per_byte,
               FIRST_NANOSECONDS_PER_BYTE * (double)gc_time_for(g1->heap, 1));
}

void g1_policy_clear(Policy *policy) {
    g_ptr_array_unref(policy->candidates);
    g_array_unref(policy->eden_survival);
    g_array_unref(policy->survivor_survival);
}

/* ---- The young generation ---- */

static uint32_t percent_up(uint32_t count, uint32_t percent) {
    return (count * percent + 99) / 100;
}

YoungBounds g1_young_bounds(const HeapOptions *options, size_t region_size, uint32_t committed) {
    uint32_t least = MAX(committed * options->g1.least_young_percent / 100, 1),
             most = MAX(committed * options->g1.most_young_percent / 100, 1);
    uint32_t given_least = (uint32_t)CLAMP(options->young_size / region_size, 1, MOST_REGIONS),
             given_most = (uint32_t)CLAMP(options->max_young_size / region_size, given_least, MOST_REGIONS);
    if (options->young_size && options->max_young_size)
        return (YoungBounds){given_least, given_most, given_least == given_most};
    if (options->young_size) return (YoungBounds){given_least, MAX(most, given_least), false};
    if (options->max_young_size) return (YoungBounds){MIN(least, given_most), given_most, false};
    uint32_t share = (uint32_t)(committed / ((uint64_t)options->new_ratio + 1));
    return options->g1.has_new_ratio ? (YoungBounds){share, share, true} : (YoungBounds){least, most, false};
}

/* The survivors must be copied within the pause goal, and must have room to spare. */
static bool eden_fits(const G1 *g1, uint32_t count, uint32_t available) {
    double bytes = surviving_from_eden(g1, count);
    double caution = COPY_WASTE * 100 / MAX(g1->options->g1.confidence_percent, 1);
    return count < available && time_left_after_young(g1, bytes) >= 0 &&
           bytes * caution <= (double)(available - count) * (double)g1->region_size;
}

static uint32_t largest_eden(const G1 *g1, uint32_t least, uint32_t most, uint32_t available) {
    while (least < most) {
        uint32_t middle = (least + most + 1) / 2;
        if (eden_fits(g1, middle, available))
            least = middle;
        else
            most = middle - 1;
    }
    return least;
}

/* While mixed pauses go on, Eden is as small as it may be, which leaves their time to the old regions. */
void g1_plan_next_pause(G1 *g1) {
    const HeapOptions *options = g1->options;
    Policy *policy = &g1->policy;
    g_array_set_size(policy->survivor_survival, MAX(policy->survivor_survival->len, g1->survivors->len));
    policy->bytes_from_survivors = surviving_from_survivors(g1);
    policy->bytes_from_old = surviving_from_old(policy);

    YoungBounds bounds = g1_young_bounds(options, g1->region_size, g1_committed(g1));
    uint32_t survivors = g1->survivors->len, free = g1->counts[REGION_FREE];
    uint32_t available = free - MIN(percent_up(g1_committed(g1), options->g1.reserve_percent), free);
    uint32_t least = MAX(bounds.least, survivors + 1), wanted = least;
    if (!bounds.is_fixed && policy->phase != MIXED && bounds.most > least)
        wanted = survivors + largest_eden(g1, least - survivors, bounds.most - survivors, available);
    policy->unrestrained_young = wanted;
    policy->young_target = MIN(MAX(MIN(wanted, available), least), MOST_REGIONS);

    policy->most_survivors =
        (uint32_t)(((uint64_t)policy->young_target + options->survivor_ratio - 1) / options->survivor_ratio);
    policy->desired_survivor_size =
        size_saturated((uint64_t)policy->most_survivors * g1->region_size / WORD_SIZE *
                       options->target_survivor_ratio / 100 * WORD_SIZE);
    policy->tenuring_threshold =
        gc_tenuring_threshold(policy->bytes_by_age, policy->desired_survivor_size, options);
    g1_sum_spaces(g1);
}

bool g1_needs_preventive_pause(const G1 *g1, uint32_t count) {
    const Policy *policy = &g1->policy;
    bool has_any = g1->eden->len || g1->survivors->len || policy->candidates->len;
    if (!g1->options->g1.pauses_preventively || !has_any || count > g1->counts[REGION_FREE]) return false;
    double young = surviving_from_eden(g1, g1->eden->len) + policy->bytes_from_survivors;
    return g1_regions_for(g1, (uint64_t)(young * COPY_WASTE)) +
               g1_regions_for(g1, (uint64_t)(policy->bytes_from_old * COPY_WASTE)) >
           g1->counts[REGION_FREE] - count;
}

/* ---- When to mark ---- */

/* Once it has seen some cycles, G1 starts marking just early enough to be done before Old is full. */
size_t g1_marking_threshold(const G1 *g1) {
    const G1Options *options = &g1->options->g1;
    const Policy *policy = &g1->policy;
    double region_size = (double)g1->region_size, capacity = g1_committed(g1) * region_size;
    if (!options->adapts_threshold ||
        MIN(policy->marking_time.count, policy->old_growth_rate.count) < options->threshold_samples)
        return (size_t)(capacity * options->threshold_percent / 100);
    double spare_percent = MIN(options->reserve_percent + options->waste_percent, 100);
    double full = MIN(g1->heap->regions.count * region_size * (100 - spare_percent),
                      capacity * (100 - options->waste_percent)) /
                  100;
    double needed = predict(g1, &policy->marking_time) * predict(g1, &policy->old_growth_rate) +
                    policy->unrestrained_young * region_size;
    return (size_t)MAX(full - needed, 0);
}

bool g1_needs_cycle(const G1 *g1, size_t more) {
    return !g1->heap->cycle.is_running && g1->policy.phase == YOUNG_ONLY &&
           (uint64_t)g1_old_regions(g1) * g1->region_size + more > g1_marking_threshold(g1);
}

/* ---- Which old regions to take: garbage first ---- */

static size_t reclaimable_bytes(const G1 *g1, const HeapRegion *region) {
    return g1->region_size - region->marked_bytes;
}

/* By the bytes that are won for each nanosecond. Among equals the lower region is the better. */
static gint compare_efficiency(gconstpointer left, gconstpointer right, gpointer g1) {
    const HeapRegion *a = *(HeapRegion *const *)left, *b = *(HeapRegion *const *)right;
    double x = (double)reclaimable_bytes(g1, a) / time_for_old_region(g1, a),
           y = (double)reclaimable_bytes(g1, b) / time_for_old_region(g1, b);
    return x != y ? (x > y) - (x < y) : (a < b) - (a > b);
}

static uint32_t least_old_regions(const G1 *g1, uint32_t candidates) {
    uint64_t pauses = MAX(g1->options->g1.mixed_pause_count, 1);
    return (uint32_t)((candidates + pauses - 1) / pauses);
}

/* How many of the worst are not worth their time, since together they would win only G1HeapWastePercent. */
static uint32_t count_not_worth_it(const G1 *g1, const GPtrArray *ranked) {
    uint64_t allowed = (uint64_t)g1_committed(g1) * g1->region_size * g1->options->g1.waste_percent / 100,
             waste = 0;
    uint32_t least = least_old_regions(g1, ranked->len), count = 0;
    while (least < ranked->len && count <= ranked->len - least &&
           (waste += reclaimable_bytes(g1, ranked->pdata[count])) <= allowed)
        count++;
    return count;
}

void g1_choose_candidates(Thread *thread) {
    G1 *g1 = g1_of(&thread->vm->heap);
    Policy *policy = &g1->policy;
    GPtrArray *ranked = policy->candidates;
    FOR_EACH_REGION(g1, region) {
        if (region->kind != REGION_OLD || !region->remembered) continue;
        if (region != g1->retained_old && g1_is_worth_evacuating(g1, region->marked_bytes))
            g_ptr_array_add(ranked, region);
        else
            g1_keep_remembered_set(g1, region, false);
    }
    g_ptr_array_sort_with_data(ranked, compare_efficiency, g1);
    uint32_t pruned = count_not_worth_it(g1, ranked);
    for (uint32_t rank = ranked->len; rank-- > 0;) {
        HeapRegion *region = ranked->pdata[rank];
        g1_take_region_step(thread, region, rank < pruned ? REGION_IS_PRUNED : REGION_IS_CANDIDATE);
        if (rank < pruned) g1_keep_remembered_set(g1, region, false);
        region->is_candidate = rank >= pruned;
        g1_note_change(g1, region);
    }
    g_ptr_array_remove_range(ranked, 0, pruned);
    policy->least_old_regions = least_old_regions(g1, ranked->len);
    if (ranked->len) policy->phase = BEFORE_MIXED;
}

bool g1_is_worth_evacuating(const G1 *g1, size_t live_bytes) {
    return live_bytes < (uint64_t)g1->region_size * g1->options->g1.live_threshold_percent / 100;
}

void g1_drop_candidates(G1 *g1) {
    GPtrArray *candidates = g1->policy.candidates;
    for (guint i = 0; i < candidates->len; i++) g1_keep_remembered_set(g1, candidates->pdata[i], false);
    g_ptr_array_set_size(candidates, 0);
    g1->policy.phase = YOUNG_ONLY;
}

uint32_t g1_most_old_regions(const G1 *g1) {
    if (g1_young_bounds(g1->options, g1->region_size, g1_committed(g1)).is_fixed)
        return g1->policy.least_old_regions;
    return MAX(percent_up(g1_committed(g1), g1->options->g1.most_old_percent), g1->policy.least_old_regions);
}

uint32_t g1_count_old_regions(const G1 *g1) {
    const Policy *policy = &g1->policy;
    double time = time_left_after_young(g1, surviving_from_eden(g1, g1->eden->len));
    uint32_t count = 0;
    for (uint32_t most = MIN(g1_most_old_regions(g1), policy->candidates->len); count < most; count++) {
        time -= time_for_old_region(g1, nth_best(policy, count));
        if (time <= 0 && count >= policy->least_old_regions) break;
    }
    return count;
}

/* ---- The size of the heap ---- */

enum { LONG_PAUSES_TO_GROW = 4, PAUSES_TO_FORGET = 10 };

#define LEAST_PAUSE_SHARE 0.01
#define LEAST_GROWTH 0.2
#define MOST_GROWTH 2.0

/* A heap that is far below its maximum grows more readily. The longer the pauses, the more it grows. */
static void grow_if_pauses_are_long(G1 *g1, double share) {
    Policy *policy = &g1->policy;
    double goal = 1.0 / (1.0 + g1->options->g1.time_ratio),
           fullness = (double)g1_committed(g1) / g1->heap->regions.count;
    double threshold = fullness > 0.5 ? goal : MAX(goal * 2 * fullness, LEAST_PAUSE_SHARE);
    policy->long_pauses += share > threshold;
    policy->long_pause_shares += share > threshold ? share : 0;
    policy->pauses_since_long += policy->long_pauses > 0;
    if (policy->long_pauses == LONG_PAUSES_TO_GROW) {
        double excess = (policy->long_pause_shares / LONG_PAUSES_TO_GROW - threshold) / goal;
        double factor =
            excess < 1 ? MAX(excess, LEAST_GROWTH) : CLAMP(1 + (excess - 1.5) / 2, 1, MOST_GROWTH);
        uint32_t usual =
            MIN(g1->counts[REGION_UNCOMMITTED] * g1->options->g1.growth_percent / 100, g1_committed(g1));
        g1_grow(g1, MAX((uint32_t)ceil(usual * factor), 1));
    } else if (policy->pauses_since_long <= PAUSES_TO_FORGET) {
        return;
    }
    policy->long_pauses = policy->pauses_since_long = 0;
    policy->long_pause_shares = 0;
}

/* The regions of a heap of which so many percent would be free. */
static double regions_at(const G1 *g1, uint32_t free_percent) {
    double used = g1_committed(g1) - g1->counts[REGION_FREE];
    return free_percent < 100 ? MIN(used * 100 / (100 - free_percent), MOST_REGIONS) : MOST_REGIONS;
}

void g1_resize(G1 *g1) {
    uint32_t least = (uint32_t)ceil(regions_at(g1, g1->options->min_free_ratio)),
             committed = g1_committed(g1);
    uint32_t most = MAX((uint32_t)ceil(regions_at(g1, g1->options->max_free_ratio)),
                        g1_regions_for(g1, g1->heap->plan.min_size));
    if (committed < least) g1_grow(g1, least - committed);
    if (committed > most) g1_shrink(g1, committed - most);
}

/* ---- From one pause to the next ---- */

void g1_review_pause(const Safepoint *safepoint) {
    Vm *vm = safepoint->thread->vm;
    G1 *g1 = g1_of(&vm->heap);
    Policy *policy = &g1->policy;
    CollectionKind kind = safepoint->pause.collection.kind;
    int64_t start = os_uptime(vm), duration = pause_duration(safepoint);
    double running_time = (double)MAX(start - policy->last_pause_end, 1);
    if (kind != COLLECTION_MIXED)
        series_add(&policy->old_growth_rate, (double)policy->old_growth / running_time);
    if (kind == COLLECTION_MIXED && policy->marking_start)
        series_add(&policy->marking_time, (double)(start - policy->marking_start));
    if (kind == COLLECTION_MIXED) policy->marking_start = 0;
    if (kind == COLLECTION_CONCURRENT_START) policy->marking_start = start + duration;
    policy->last_pause_end = start + duration;
    policy->old_growth = 0;
    if (safepoint->cause != CAUSE_STRESS)
        grow_if_pauses_are_long(g1, (double)duration / (running_time + (double)duration));

    if (kind == COLLECTION_PREPARE_MIXED) policy->phase = MIXED;
    if (kind == COLLECTION_MIXED && policy->candidates->len == 0) policy->phase = YOUNG_ONLY;
    policy->wants_cycle =
        kind != COLLECTION_CONCURRENT_START && (policy->wants_cycle || g1_needs_cycle(g1, 0));
    g1_plan_next_pause(g1);
}

void g1_policy_reset(G1 *g1) {
    Policy *policy = &g1->policy;
    g_array_unref(policy->survivor_survival);
    policy->survivor_survival = survival_new();
    policy->marking_start = 0;
    policy->wants_cycle = g1_needs_cycle(g1, 0);
    g1_plan_next_pause(g1);
}
