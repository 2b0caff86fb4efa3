/* The Java virtual machine, as the rest of the program sees it. Several can run at once, each on a thread. */
#pragma once

#include "compiler/optimiser.h"
#include "events/channel.h"
#include "vm/outside/journal.h"

typedef struct Collector Collector;

/* For --collector. The error lists the names that there are. */
MUST_CHECK bool vm_find_collector(const char *name, const Collector **collector, Error *error);

/* HotSpot does not have it. */
bool vm_is_textbook_model(const Collector *collector);

/* Adds the options that make java collect in the same way; for a textbook model, as Serial does. */
void vm_add_java_options(const Collector *collector, GPtrArray *words);

typedef struct {
    uint64_t region_size;             /* -XX:G1HeapRegionSize; 0 to choose one */
    uint32_t pause_goal_milliseconds; /* -XX:MaxGCPauseMillis */
    uint32_t time_ratio;              /* -XX:GCTimeRatio */
    uint32_t least_young_percent;     /* -XX:G1NewSizePercent */
    uint32_t most_young_percent;      /* -XX:G1MaxNewSizePercent */
    uint32_t reserve_percent;         /* -XX:G1ReservePercent */
    uint32_t confidence_percent;      /* -XX:G1ConfidencePercent */
    uint32_t growth_percent;          /* -XX:G1ExpandByPercentOfAvailable */
    uint32_t threshold_percent;       /* -XX:InitiatingHeapOccupancyPercent */
    uint32_t threshold_samples;       /* -XX:G1AdaptiveIHOPNumInitialSamples */
    uint32_t queue_length;            /* -XX:G1SATBBufferSize */
    uint32_t live_threshold_percent;  /* -XX:G1MixedGCLiveThresholdPercent */
    uint32_t waste_percent;           /* -XX:G1HeapWastePercent */
    uint32_t mixed_pause_count;       /* -XX:G1MixedGCCountTarget */
    uint32_t most_old_percent;        /* -XX:G1OldCSetRegionThresholdPercent */
    bool has_new_ratio;               /* -XX:NewRatio is given */
    bool adapts_threshold;            /* -XX:+G1UseAdaptiveIHOP */
    bool reclaims_eagerly;            /* -XX:+G1EagerReclaimHumongousObjects */
    bool pauses_preventively;         /* -XX:+G1UsePreventiveGC */
    bool unloads_concurrently;        /* -XX:+ClassUnloadingWithConcurrentMark */
    bool marks_on_request;            /* -XX:+ExplicitGCInvokesConcurrent */
} G1Options;

/* Its policy reads the other flags by itself. */
typedef struct {
    uint32_t worker_count;               /* -XX:ParallelGCThreads */
    uint64_t initial_survivor_ratio;     /* -XX:InitialSurvivorRatio */
    uint64_t min_survivor_ratio;         /* -XX:MinSurvivorRatio */
    uint32_t initial_tenuring_threshold; /* -XX:InitialTenuringThreshold */
    uint64_t young_plab_words;           /* -XX:YoungPLABSize; 0 if it is not given, like the next */
    uint64_t old_plab_words;             /* -XX:OldPLABSize */
    bool is_adaptive;                    /* -XX:+UseAdaptiveSizePolicy */
    bool scavenges_before_full;          /* -XX:+ScavengeBeforeFullGC */
} ParallelOptions;

/* Sizes are in bytes, and 0 means that the flag was not given. */
typedef struct {
    const Collector *collector;        /* --collector */
    const char *foreign_flag;          /* one that was given, and that only other collectors have; or NULL */
    uint64_t initial_size;             /* -Xms, -XX:InitialHeapSize */
    uint64_t min_size;                 /* -Xms, -XX:MinHeapSize */
    uint64_t max_size;                 /* -Xmx */
    uint64_t young_size;               /* -Xmn, -XX:NewSize */
    uint64_t max_young_size;           /* -Xmn, -XX:MaxNewSize */
    uint64_t old_size;                 /* -XX:OldSize */
    size_t pretenure_size_threshold;   /* -XX:PretenureSizeThreshold */
    uint32_t new_ratio;                /* -XX:NewRatio, at least 1 */
    uint32_t survivor_ratio;           /* -XX:SurvivorRatio, at least 1 */
    uint32_t max_tenuring_threshold;   /* -XX:MaxTenuringThreshold, 0 to 16 */
    uint32_t target_survivor_ratio;    /* -XX:TargetSurvivorRatio, 0 to 100 */
    uint32_t min_free_ratio;           /* -XX:MinHeapFreeRatio, 0 to 100 */
    uint32_t max_free_ratio;           /* -XX:MaxHeapFreeRatio, 0 to 100 */
    uint32_t soft_milliseconds_per_mb; /* -XX:SoftRefLRUPolicyMSPerMB */
    uint64_t metaspace_size;           /* -XX:MetaspaceSize */
    uint64_t max_metaspace_size;       /* -XX:MaxMetaspaceSize */
    uint64_t class_space_size;         /* -XX:CompressedClassSpaceSize */
    size_t max_direct_memory_size;     /* -XX:MaxDirectMemorySize */
    size_t tlab_size;                  /* -XX:TLABSize */
    uint32_t tlab_waste_fraction;      /* -XX:TLABRefillWasteFraction, at least 1 */
    bool is_max_ergonomic;             /* max_size is a share of the machine's memory, and may be raised */
    bool shrinks_in_steps;             /* -XX:+ShrinkHeapInSteps */
    bool resize_tlab;                  /* -XX:+ResizeTLAB */
    bool class_unloading;              /* -XX:+ClassUnloading */
    bool uses_shared_spaces;           /* -Xshare:auto */
    bool use_tlab;                     /* -XX:+UseTLAB */
    bool use_compressed_oops;          /* -XX:+UseCompressedOops */
    bool disable_explicit_gc;          /* -XX:+DisableExplicitGC */
    bool collect_at_every_allocation;  /* --gc-stress, which exposes a reference that the collector misses */
    bool lacks_satb_barrier;           /* only a lesson can ask for that */
    G1Options g1;
    ParallelOptions parallel;
} HeapOptions;

typedef struct {
    bool is_mixed;      /* -Xmixed */
    uint32_t threshold; /* -XX:CompileThreshold */
    Optimisations optimisations;
    bool prints; /* -XX:+PrintCompilation */
} CompilerOptions;

/* Of the classes in assets/junit. They and all that they call, up to the tests themselves, are housekeeping.
 */
#define TEST_RUNNER_PACKAGE "jvmscope/junit/"

/* The strings and lists are borrowed for the life of the VM. Lists end with NULL, and NULL is an empty one.
 * What a flag decides follows from `flags`, and vm_new works it out again for its JDK. */
typedef struct {
    const char *java_home;
    const char *class_path;
    const char *main_class; /* NULL to run the jar that is the class path */
    const char *test_class; /* in internal form, if the main class only runs tests; otherwise NULL */
    char **arguments;
    char **flags;             /* java's options, each as one word, in the order in which they count */
    char **environment_flags; /* those among them that a variable of the environment holds */
    char **assertions;        /* those among them, in short: "-ea", "-da:pkg...", "-ea:Class", "-esa" */
    HeapOptions heap;
    CompilerOptions compiler;
    size_t stack_size;          /* -Xss */
    size_t backtrace_depth;     /* the most calls that a Throwable notes */
    bool has_compact_strings;   /* -XX:+CompactStrings */
    bool enables_preview;       /* --enable-preview */
    bool is_quiet;              /* the VM itself prints nothing, whatever the flags ask for */
    uint64_t seed;              /* of the thread schedule and the clock */
    MemoryModelId memory_model; /* --memory */
    const char *schedule;       /* --schedule, or NULL: see schedule/schedule.h */
    bool is_searched;           /* it is one of the many runs of a search, which has its console */
    bool seeks_races;           /* --races: in all of a sequential run, and even without a channel */
    uint32_t max_objects;       /* a heap that has more is summarised */
    uint64_t max_steps;         /* UINT64_MAX for no limit */
    bool into_library;          /* step through the JDK's code too */
    uint64_t keyframe_interval; /* steps between keyframes that repeat what the viewer knows; 0 for none */
    int input;                  /* the file descriptor behind System.in */
    Journal *journal;           /* NULL if the run will not be repeated */
    FileAccess file_access;     /* which files the program sees, and where its changes go */
    bool prints_output;         /* System.out and System.err reach the process's own, besides being events */
    bool sleeps_for_real;       /* when every thread sleeps, real time passes too; only without a channel */
    const _Atomic int *signal;  /* where a handler puts the signal that ends the run; or NULL */
} VmOptions;

/* HotSpot's defaults, with System.in on standard input. */
VmOptions vm_default_options(void);

/* -Xms and -Xmx, with their defaults filled in. */
typedef struct {
    uint64_t initial_size, min_size, max_size;
    bool is_scale_model; /* smaller than any heap of HotSpot's */
} HeapBounds;

HeapBounds vm_heap_bounds(const HeapOptions *options);

/* Fails if the sizes contradict each other, or are out of range. */
MUST_CHECK bool vm_check_heap(const HeapOptions *options, Error *error);

bool vm_supports_jdk(int version);

/* The spaces, with the sizes that each starts with and may grow to. */
typedef struct {
    const HeapShape *shape;
    uint64_t initial[MOST_SPACES], max[MOST_SPACES];
    uint64_t min_size;    /* of them all */
    uint64_t region_size; /* 0 without regions */
} HeapPlan;

/* The options must have passed vm_check_heap. */
HeapPlan vm_heap_plan(const HeapOptions *options);

typedef struct Vm Vm;

/* Fails if the JDK cannot be used or the heap's sizes conflict. Without a channel nothing is traced. */
MUST_CHECK Vm *vm_new(const VmOptions *options, Channel *channel, Error *error);

/* Boots and runs the program on the calling thread, until it ends or the channel is closed. Returns what the
 * `end` event says. With END_FAILED, `error` says why: no such class, a damaged one, no main method. */
EndEvent vm_run(Vm *vm, Error *error);

/* The names of the program's threads that were alive at the end, oldest first. Free them with g_strfreev. */
char **vm_thread_names(Vm *vm);

/* Whether each of those that keep the VM alive only waits for a task of its pool or its timer. */
bool vm_has_only_idle_threads(const Vm *vm);

/* Writes the heap in the HPROF format, garbage included, also after the run. It fails once the sink does. */
typedef bool DumpSink(void *context, Bytes piece);
MUST_CHECK bool vm_dump_heap(Vm *vm, DumpSink *sink, void *context);

void vm_free(Vm *vm);
