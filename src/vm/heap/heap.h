/* The heap: one reserved stretch of memory that holds the runtime region, and then the spaces that its
 * collector has asked for. */
#pragma once

#include "vm/heap/card_table.h"
#include "vm/heap/sites.h"
#include "vm/vm.h"

/* ---- A moving average ---- */

/* The moving average with which HotSpot learns from a program's past. */

typedef struct {
    float mean, deviation;
    uint32_t sample_count;
} Average;

/* It rounds as HotSpot does, since a TLAB that is one word longer moves every pause after it. */
static inline float blend(float old, float new, float percent) {
    return (100 - percent) * old / 100 + percent * new / 100;
}

/* The first samples count equally. Later each has `least_weight` percent, so old ones fade. */
static inline void average_add(Average *average, float sample, uint32_t least_weight) {
    average->sample_count++;
    float percent = (float)MAX(least_weight, 100 / average->sample_count);
    average->mean = blend(average->mean, sample, percent);
    if (sample != 0) average->deviation = blend(average->deviation, fabsf(sample - average->mean), percent);
}

/* An estimate that errs on the high side. */
static inline size_t average_padded(const Average *average) {
    return (size_t)(average->mean + 3 * average->deviation);
}

/* ---- Heap ---- */

/* Objects lie one after another from `bottom` to `top`, so a space can be walked. */
typedef struct {
    SpaceId id;
    uint8_t role;   /* a SpaceRole */
    bool has_cards; /* a young collection reads it through the card table, and does not collect it */
    uint8_t *bottom, *top;
    uint8_t *end;      /* of its present capacity */
    uint8_t *limit;    /* of the capacity it may grow to */
    size_t free_below; /* the bytes under its top that are on a free list, as fillers */
} Space;

/* One of the equal pieces of a heap of regions. The heap's spaces are then only sums: each starts where the
 * heap does, and has as much capacity and use as its regions together. See RegionEvent. */
typedef struct {
    Space space; /* with the id of the one that it counts towards. A humongous object is all in its first. */
    RegionKind kind;
    bool is_chosen, is_candidate;
    bool is_rebuilding;     /* its remembered set is not complete yet */
    bool is_changed;        /* since the viewer was told of it */
    size_t humongous_bytes; /* its share of such an object */
    uint8_t *mark_top;
    size_t marked_bytes;
    GHashTable *remembered; /* a set of cards, counted from the bottom of the heap; NULL if it keeps none */
} HeapRegion;

typedef struct {
    HeapRegion *list;
    uint32_t count; /* 0 if the heap has none */
    uint32_t shift; /* from an offset to an index */
    uint8_t *bottom;
    uint8_t *carded_end;                 /* none above it has ever been old */
    uint32_t first_changed, end_changed; /* no others have changed */
} Regions;

static inline size_t regions_size(const Regions *regions) {
    return (size_t)1 << regions->shift;
}

/* NULL outside the regions, as for null. */
static inline HeapRegion *regions_find(const Regions *regions, const void *address) {
    size_t index = ((uintptr_t)address - (uintptr_t)regions->bottom) >> regions->shift;
    return index < regions->count ? &regions->list[index] : NULL;
}

static inline uint32_t regions_index(const Regions *regions, const HeapRegion *region) {
    return (uint32_t)(region - regions->list);
}

static inline uint32_t regions_card(const Regions *regions, const void *address) {
    return (uint32_t)((size_t)((const uint8_t *)address - regions->bottom) / CARD_SIZE);
}

static inline void regions_note_change(Regions *regions, HeapRegion *region) {
    if (region->is_changed) return;
    region->is_changed = true;
    regions->first_changed = MIN(regions->first_changed, regions_index(regions, region));
    regions->end_changed = MAX(regions->end_changed, regions_index(regions, region) + 1);
}

/* HotSpot works in units of 64K and refuses a heap under 2M. A smaller one is a scale model: the same rules,
 * with 8 bytes for the unit and every other constant shrunk in proportion. */
#define HOTSPOT_UNIT (64 * KB)
#define HOTSPOT_PAGE (4 * KB)
#define HOTSPOT_MIN_HEAP (2 * MB)
#define SMALL_UNIT ((size_t)8)
#define SMALLEST_HEAP (4 * KB)
/* Compressed references reach 32 GB, and the runtime region is in there too. */
#define LARGEST_HEAP (30 * GB)
#define DEFAULT_INITIAL (16 * MB)
#define DEFAULT_MAX (1 * GB)
#define DEFAULT_YOUNG ((size_t)1363144)
#define DEFAULT_OLD ((size_t)5452592)

/* Clearing an object of this size takes time of its own, which only the slow path can charge. */
#define LEAST_CHARGED_SIZE (4 * KB)

/* See access.h. */
typedef struct Store Store;
typedef void StoreHook(Vm *vm, const Store *store);
typedef void WeakLoadHook(Vm *vm, Ref object);

/* See roots_add. */
typedef struct {
    Ref *place;
    Loader *owner; /* NULL unless it goes when that loader is unloaded */
} Root;

typedef struct {
    uint8_t *base;
    size_t reserved;
    size_t reference_size;  /* in a field or an element */
    size_t fast_size_limit; /* objects from this size on take the slow path */
    ObjectId next_number, next_runtime_number;
    uint8_t store_watchers; /* a set of StoreWatchers */
    StoreHook *store_hook;
    WeakLoadHook *weak_load_hook;
    CardTable cards;

    const Collector *collector;
    void *collector_state;
    HeapPlan plan;
    Space spaces[SPACE_COUNT]; /* those beyond the plan's are empty */
    Space *allocation_space;   /* where new objects and TLABs are taken from */
    Space *from, *to;          /* see role_is_paired */
    Space *tenured;            /* NULL without generations */
    Regions regions;
    bool is_scale_model;

    Sites sites;
    GArray *roots;          /* of Root */
    GArray *free_roots;     /* of uint32_t: the indexes that unloading has freed */
    uint32_t root_changes;  /* how often one has been added or removed */
    Ref pending_references; /* cleared by the collector, and waiting for the Reference Handler thread */
    GQueue reference_handlers;
    Ref boot_ballast;

    uint32_t collection_count;  /* of pauses */
    uint32_t pause_id, next_id; /* the n of GC(n) */
    CycleEvent cycle;
    uint64_t gc_work;         /* see gc_charge */
    uint64_t overlapped_work; /* which it leaves out: see gc_overlap */
    CollectorCost cost;       /* up to the latest pause */
    uint64_t pause_steps;     /* that all pauses have taken */
    uint64_t folded_from;     /* from this step on, the pause in progress takes none for its objects */
    Average allocating_threads;
    bool uses_tlabs;
    bool has_array_classes;      /* false early in the boot, when there can be neither fillers nor ballast */
    bool must_find_room;         /* what the heap has no room for goes to the runtime region */
    bool is_over_overhead_limit; /* that is why the last allocation has failed */
    bool has_run_out;            /* there has been an OutOfMemoryError */
    HeapUsage peak, after_boot;
    uint32_t traced_errors; /* how many OutOfMemoryErrors have been given a stack trace */
    size_t free_after_full; /* the more there was, the longer soft references last */
} Heap;

MUST_CHECK bool heap_init(Heap *heap, const HeapOptions *options, Error *error);
void heap_clear(Heap *heap);

/* Says what is wrong, or gives NULL. Free it with g_free. The TLABs must be walkable. Unless it
 * `is_thorough`, it reads only the spaces without cards, and so takes about as long as a young collection. */
char *heap_check(Vm *vm, bool is_thorough);

/* Of the plan's `initial` or `max`. */
uint64_t heap_plan_total(const uint64_t sizes[MOST_SPACES]);

/* As HotSpot counts them, these leave out To. */
HeapUsage heap_usage(const Heap *heap);
void heap_note_peak(Heap *heap);
size_t heap_used(const Heap *heap);
size_t heap_capacity(const Heap *heap);
size_t heap_max_capacity(const Heap *heap);

size_t heap_direct_memory_limit(const Heap *heap, const HeapOptions *options);

static inline void space_place(Space *space, uint8_t *bottom, size_t capacity, size_t max_capacity) {
    space->bottom = space->top = bottom;
    space->end = bottom + capacity;
    space->limit = bottom + max_capacity;
}

static inline size_t space_used(const Space *space) {
    return (size_t)(space->top - space->bottom);
}

static inline size_t space_occupied(const Space *space) {
    return space_used(space) - space->free_below;
}

static inline size_t region_used(const HeapRegion *region) {
    return region->kind >= REGION_HUMONGOUS ? region->humongous_bytes : space_used(&region->space);
}

static inline size_t heap_tenured_used(const Heap *heap) {
    return heap->tenured ? space_used(heap->tenured) : 0;
}

static inline size_t space_free(const Space *space) {
    return (size_t)(space->end - space->top);
}

static inline size_t space_capacity(const Space *space) {
    return (size_t)(space->end - space->bottom);
}

static inline size_t space_max_capacity(const Space *space) {
    return (size_t)(space->limit - space->bottom);
}

static inline bool space_holds(const Space *space, const void *address) {
    return (const uint8_t *)address >= space->bottom && (const uint8_t *)address < space->end;
}

static inline uint64_t space_offset(const Space *space, const void *address) {
    return (uint64_t)((const uint8_t *)address - space->bottom);
}

static inline const Space *heap_space_of(const Heap *heap, const void *address) {
    if (heap->regions.count) {
        const HeapRegion *region = regions_find(&heap->regions, address);
        return &heap->spaces[region ? region->space.id : SPACE_RUNTIME];
    }
    const Space *space = heap->spaces;
    while (!space_holds(space, address)) space++;
    return space;
}

/* The parts in which a space can be walked, from NULL on and up to NULL: its regions, or else the space
 * itself. They come in the order in which the viewer lists them, which for young regions is downwards. */
const Space *heap_next_part_of(const Heap *heap, SpaceId space, const Space *part);

/* The same for all spaces, in any order, but with the runtime region last. */
const Space *heap_next_part(const Heap *heap, const Space *part);

/* Room for an object at the top of a space, or NULL. */
static inline uint8_t *heap_take(Heap *heap, Space *space, size_t size) {
    if (size > space_free(space)) return NULL;
    uint8_t *start = space->top;
    space->top += size;
    if (space->has_cards) card_table_note_object(&heap->cards, start, size);
    return start;
}
