#include "vm/flags/ergonomics.h"

#include "platform/memory.h"
#include "vm/gc/collector.h"

enum { PERCENT = 100, FULLY_OPTIMISED_LEVEL = 4 };

static bool is_given(const Flags *flags, const char *name) {
    return flags_value(flags, name)->is_given;
}

static size_t size_of(const Flags *flags, const char *name) {
    return (size_t)MIN(flags_number(flags, name), SIZE_MAX);
}

/* 0 if the flag is not given, and so never 0 if it is. */
static uint64_t given_size(const Flags *flags, const char *name) {
    return is_given(flags, name) ? MAX(flags_number(flags, name), 1) : 0;
}

static uint32_t count_of(const Flags *flags, const char *name) {
    return (uint32_t)flags_number(flags, name);
}

int ergonomics_processor_count(const Flags *flags) {
    int count = (int)flags_number(flags, "ActiveProcessorCount");
    return count > 0 ? count : DEFAULT_PROCESSOR_COUNT;
}

/* ---- A heap that is a share of the machine's memory ---- */

static bool asks_for_share(const Flags *flags) {
    static const char *const names[] = {
        "MaxRAM",         "MaxRAMPercentage",     "MaxRAMFraction",     "MinRAMPercentage",
        "MinRAMFraction", "InitialRAMPercentage", "InitialRAMFraction", "ErgoHeapSizeLimit"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (is_given(flags, names[i])) return true;
    return false;
}

uint64_t ergonomics_machine_memory(const Flags *flags) {
    return physical_memory(flags_is_on(flags, "UseContainerSupport"));
}

static uint64_t machine_memory(const Flags *flags) {
    return is_given(flags, "MaxRAM") ? flags_number(flags, "MaxRAM") : ergonomics_machine_memory(flags);
}

static uint64_t share_of(const Flags *flags, uint64_t memory, const char *percentage, const char *fraction) {
    double percent = is_given(flags, fraction) && !is_given(flags, percentage)
                         ? PERCENT / (double)flags_number(flags, fraction)
                         : flags_value(flags, percentage)->real;
    return (uint64_t)MIN((double)memory * percent / PERCENT, (double)(UINT64_MAX / 2));
}

/* MinRAMPercentage is no minimum: it takes the place of MaxRAMPercentage on a machine with little memory. */
static void take_share_of_memory(const Flags *flags, HeapOptions *heap) {
    uint64_t memory = machine_memory(flags);
    if (!heap->max_size) {
        uint64_t modest = flags_number(flags, "MaxHeapSize"),
                 limit = flags_number(flags, "ErgoHeapSizeLimit");
        uint64_t max = share_of(flags, memory, "MinRAMPercentage", "MinRAMFraction");
        if (max >= modest) max = MAX(share_of(flags, memory, "MaxRAMPercentage", "MaxRAMFraction"), modest);
        if (limit) max = MIN(max, limit);
        heap->max_size = MAX(MAX(max, 1), heap->initial_size ? heap->initial_size : heap->min_size);
        heap->is_max_ergonomic = true;
    }
    if (heap->initial_size) return;
    uint64_t share = share_of(flags, memory, "InitialRAMPercentage", "InitialRAMFraction");
    uint64_t least = MAX(flags_number(flags, "NewSize") + flags_number(flags, "OldSize"), heap->min_size);
    heap->initial_size = MIN(MAX(share, least), heap->max_size);
}

/* ---- The VM's parts ---- */

/* For a flag whose default depends on the collector. */
static uint32_t count_or(const Flags *flags, const char *name, uint32_t usual) {
    uint64_t number = is_given(flags, name) ? flags_number(flags, name) : 0;
    return number ? (uint32_t)MIN(number, UINT32_MAX) : usual;
}

static G1Options g1_options(const Flags *flags) {
    enum { USUAL_PAUSE_GOAL = 200, USUAL_TIME_RATIO = 12 };
    return (G1Options){
        .region_size = flags_number(flags, "G1HeapRegionSize"),
        .pause_goal_milliseconds = count_or(flags, "MaxGCPauseMillis", USUAL_PAUSE_GOAL),
        .time_ratio = count_or(flags, "GCTimeRatio", USUAL_TIME_RATIO),
        .least_young_percent = count_of(flags, "G1NewSizePercent"),
        .most_young_percent = count_of(flags, "G1MaxNewSizePercent"),
        .reserve_percent = count_of(flags, "G1ReservePercent"),
        .confidence_percent = count_of(flags, "G1ConfidencePercent"),
        .growth_percent = count_of(flags, "G1ExpandByPercentOfAvailable"),
        .threshold_percent = count_of(flags, "InitiatingHeapOccupancyPercent"),
        .threshold_samples = count_of(flags, "G1AdaptiveIHOPNumInitialSamples"),
        .queue_length = (uint32_t)MIN(flags_number(flags, "G1SATBBufferSize"), UINT32_MAX),
        .live_threshold_percent = count_of(flags, "G1MixedGCLiveThresholdPercent"),
        .waste_percent = count_of(flags, "G1HeapWastePercent"),
        .mixed_pause_count = (uint32_t)MIN(flags_number(flags, "G1MixedGCCountTarget"), UINT32_MAX),
        .most_old_percent = count_of(flags, "G1OldCSetRegionThresholdPercent"),
        .has_new_ratio = is_given(flags, "NewRatio"),
        .adapts_threshold = flags_is_on(flags, "G1UseAdaptiveIHOP"),
        .reclaims_eagerly = flags_is_on(flags, "G1EagerReclaimHumongousObjects"),
        .pauses_preventively = flags_is_on(flags, "G1UsePreventiveGC"),
        .unloads_concurrently = flags_is_on(flags, "ClassUnloadingWithConcurrentMark"),
        .marks_on_request = flags_is_on(flags, "ExplicitGCInvokesConcurrent"),
    };
}

static ParallelOptions parallel_options(const Flags *flags) {
    return (ParallelOptions){
        .worker_count = count_of(flags, "ParallelGCThreads"),
        .initial_survivor_ratio = flags_number(flags, "InitialSurvivorRatio"),
        .min_survivor_ratio = flags_number(flags, "MinSurvivorRatio"),
        .initial_tenuring_threshold = count_of(flags, "InitialTenuringThreshold"),
        .young_plab_words = given_size(flags, "YoungPLABSize"),
        .old_plab_words = given_size(flags, "OldPLABSize"),
        .is_adaptive = flags_is_on(flags, "UseAdaptiveSizePolicy"),
        .scavenges_before_full = flags_is_on(flags, "ScavengeBeforeFullGC"),
    };
}

static HeapOptions heap_options(const Flags *flags) {
    HeapOptions heap = {
        .initial_size = flags_number(flags, "InitialHeapSize"),
        .min_size = flags_number(flags, "MinHeapSize"),
        .max_size = given_size(flags, "MaxHeapSize"),
        .young_size = given_size(flags, "NewSize"),
        .max_young_size = given_size(flags, "MaxNewSize"),
        .old_size = given_size(flags, "OldSize"),
        .pretenure_size_threshold = size_of(flags, "PretenureSizeThreshold"),
        .new_ratio = count_of(flags, "NewRatio"),
        .survivor_ratio = count_of(flags, "SurvivorRatio"),
        .max_tenuring_threshold = count_of(flags, "MaxTenuringThreshold"),
        .target_survivor_ratio = count_of(flags, "TargetSurvivorRatio"),
        .min_free_ratio = count_of(flags, "MinHeapFreeRatio"),
        .max_free_ratio = count_of(flags, "MaxHeapFreeRatio"),
        .soft_milliseconds_per_mb = count_of(flags, "SoftRefLRUPolicyMSPerMB"),
        .metaspace_size = given_size(flags, "MetaspaceSize"),
        .max_metaspace_size = given_size(flags, "MaxMetaspaceSize"),
        .class_space_size = given_size(flags, "CompressedClassSpaceSize"),
        .max_direct_memory_size = size_of(flags, "MaxDirectMemorySize"),
        .tlab_size = size_of(flags, "TLABSize"),
        .tlab_waste_fraction = count_of(flags, "TLABRefillWasteFraction"),
        .shrinks_in_steps = flags_is_on(flags, "ShrinkHeapInSteps"),
        .use_tlab = flags_is_on(flags, "UseTLAB"),
        .resize_tlab = flags_is_on(flags, "ResizeTLAB"),
        .use_compressed_oops = flags_is_on(flags, "UseCompressedOops"),
        .uses_shared_spaces = flags_is_on(flags, "UseSharedSpaces"),
        .disable_explicit_gc = flags_is_on(flags, "DisableExplicitGC"),
        .class_unloading = flags_is_on(flags, "ClassUnloading"),
        .g1 = g1_options(flags),
        .parallel = parallel_options(flags),
    };
    if (asks_for_share(flags)) take_share_of_memory(flags, &heap);
    return heap;
}

static bool asks_for_compiler(const Flags *flags) {
    for (size_t i = 0; i < flag_count(); i++)
        if (flag_at(i)->treatment == STEERS_COMPILER && flags->values[i].is_given) return true;
    return flags_is_on(flags, "PrintCompilation") || flags_is_on(flags, "PrintInlining") ||
           flags_is_on(flags, "PrintAssembly");
}

/* Below the last tier there is only C1, which inlines but has no escape analysis. */
static CompilerOptions compiler_options(const Flags *flags) {
    uint32_t level = flags_is_on(flags, "TieredCompilation") ? count_of(flags, "TieredStopAtLevel")
                                                             : FULLY_OPTIMISED_LEVEL;
    double scaling = flags_value(flags, "CompileThresholdScaling")->real;
    double threshold =
        flags->execution == EXECUTION_COMPILED ? 0 : count_of(flags, "CompileThreshold") * scaling;
    bool is_wanted = flags->execution == EXECUTION_UNSAID ? asks_for_compiler(flags)
                                                          : flags->execution != EXECUTION_INTERPRETED;
    return (CompilerOptions){
        .is_mixed = is_wanted && level > 0 && scaling > 0 && flags_is_on(flags, "UseCompiler"),
        .threshold = (uint32_t)MIN(threshold, INT32_MAX / 2.0),
        .optimisations = {.inlines = flags_is_on(flags, "Inline"),
                          .does_escape_analysis =
                              level == FULLY_OPTIMISED_LEVEL && flags_is_on(flags, "DoEscapeAnalysis"),
                          .eliminates_allocations = flags_is_on(flags, "EliminateAllocations"),
                          .eliminates_locks = flags_is_on(flags, "EliminateLocks")},
        .prints = flags_is_on(flags, "PrintCompilation"),
    };
}

static const char *find_foreign_flag(const Flags *flags, const Collector *collector) {
    if (flags->collector && !collector->flag) return flags->collector;
    for (const char *const *name = collector->foreign_flags; name && *name; name++)
        if (is_given(flags, *name)) return g_str_equal(*name, "NewSize") ? "NewSize (-Xmn)" : *name;
    return NULL;
}

void ergonomics_apply(Flags *flags, VmOptions *options) {
    HeapOptions own = options->heap; /* these are no flags of HotSpot's */
    size_t stack_kilobytes = MIN(size_of(flags, "ThreadStackSize"), SIZE_MAX / KB);
    const Collector *collector =
        flags->collector && own.collector->flag ? collector_with_flag(flags->collector) : own.collector;
    if (collector->set_defaults) collector->set_defaults(flags);
    options->heap = heap_options(flags);
    options->heap.collector = collector;
    options->heap.collect_at_every_allocation = own.collect_at_every_allocation;
    options->heap.lacks_satb_barrier = own.lacks_satb_barrier;
    options->heap.foreign_flag = find_foreign_flag(flags, collector);
    options->compiler = compiler_options(flags);
    options->compiler.prints &= !options->is_quiet;
    options->stack_size = stack_kilobytes ? stack_kilobytes * KB : MB;
    size_t depth = (size_t)flags_number(flags, "MaxJavaStackTraceDepth");
    options->backtrace_depth = !flags_is_on(flags, "StackTraceInThrowable") ? 0 : depth ? depth : SIZE_MAX;
    options->has_compact_strings = flags_is_on(flags, "CompactStrings");
    options->enables_preview = flags->enables_preview;
}

/* ---- What the VM has chosen ---- */

/* HotSpot prints its command line before it rounds the heap and divides it. */
static void note_heap(Flags *flags, const HeapOptions *heap) {
    HeapBounds bounds = vm_heap_bounds(heap);
    if (heap->collector->flag) flags_set_default(flags, "UseSerialGC", false);
    if (heap->collector->flag) flags_choose(flags, heap->collector->flag, true);
    flags_choose(flags, "UseCompressedClassPointers", true);
    flags_choose(flags, "UseCompressedOops", heap->use_compressed_oops);
    flags_choose(flags, "MinHeapSize", bounds.min_size);
    flags_choose(flags, "InitialHeapSize", bounds.initial_size);
    flags_choose(flags, "MaxHeapSize", bounds.max_size);
    if (asks_for_share(flags)) flags_choose(flags, "MaxRAM", machine_memory(flags));
    flags_report_changed(flags);

    HeapPlan plan = vm_heap_plan(heap);
    size_t initial = heap_plan_total(plan.initial), max = heap_plan_total(plan.max);
    flags_choose(flags, "MinHeapSize", plan.min_size);
    flags_choose(flags, "InitialHeapSize", initial);
    flags_choose(flags, "MaxHeapSize", max);
    if (!is_given(flags, "SoftMaxHeapSize")) flags_choose(flags, "SoftMaxHeapSize", max);
    if (heap->collector->note_flags) heap->collector->note_flags(flags, heap);
    if (heap->collector->note_flags || !shape_has(plan.shape, ROLE_OLD)) return;
    SpaceId old = shape_find(plan.shape, ROLE_OLD);
    flags_choose(flags, "NewSize", initial - plan.initial[old]);
    flags_choose(flags, "MaxNewSize", max - plan.max[old]);
    flags_choose(flags, "OldSize", plan.initial[old]);
}

Flags *ergonomics_settle(VmOptions *options, int jdk, Error *error) {
    g_autoptr(Flags) flags = flags_read(options->flags, options->environment_flags, jdk, error);
    if (!flags) return NULL;
    ergonomics_apply(flags, options);
    if (!vm_check_heap(&options->heap, error)) return NULL;
    note_heap(flags, &options->heap);
    flags_report_all(flags);
    return g_steal_pointer(&flags);
}
