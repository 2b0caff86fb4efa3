#include "vm/heap/heap.h"

#include "vm/gc/collector.h"
#include "vm/heap/access.h"
#include "vm/heap/roots.h"

#define RUNTIME_FIRST_CAPACITY (16 * MB)
#define RUNTIME_LIMIT (1 * GB)
#define RUNTIME_LEAST_LIMIT (64 * MB)
#define ROOM_FOR_THE_REST (1 * GB)

/* ---- Its size ---- */

HeapBounds vm_heap_bounds(const HeapOptions *options) {
    uint64_t young = MIN(options->young_size, LARGEST_HEAP), old = MIN(options->old_size, LARGEST_HEAP);
    uint64_t max_young = MIN(options->max_young_size, LARGEST_HEAP);
    uint64_t generations = (young ? young : DEFAULT_YOUNG) + (old ? old : DEFAULT_OLD);
    uint64_t initial = options->initial_size, min = options->min_size, max = options->max_size;
    uint64_t roomy = MAX(MAX(DEFAULT_INITIAL, min), MAX(2 * young, generations));
    if (!max)
        max = MIN(MAX(MAX(memory_budget(DEFAULT_MAX), 2 * max_young), MAX(initial, roomy)), LARGEST_HEAP);
    if (!initial) initial = MIN(roomy, max);
    if (!min) min = MIN(generations, initial);
    bool is_young_tiny = young && max_young && MAX(young, max_young) < 3 * HOTSPOT_UNIT;
    return (HeapBounds){initial, min, max, max < HOTSPOT_MIN_HEAP || is_young_tiny};
}

bool vm_check_heap(const HeapOptions *options, Error *error) {
    HeapBounds bounds = vm_heap_bounds(options);
    if (options->foreign_flag)
        return error_set_usage(error, _(options->collector->refusal), options->foreign_flag);
    if (options->is_max_ergonomic && bounds.max_size > LARGEST_HEAP &&
        bounds.initial_size < bounds.max_size) {
        return error_set_usage(error,
                               _("That share of the memory is more than 30g, the largest heap. Lower it, "
                                 "or name a smaller machine, as in -XX:MaxRAM=8g."));
    }
    if (MAX(MAX(bounds.initial_size, bounds.max_size), options->young_size) > LARGEST_HEAP)
        return error_set_usage(error, _("Too large a heap: -Xms, -Xmx and -Xmn go up to 30g."));
    if (bounds.max_size < SMALLEST_HEAP)
        return error_set_usage(error, _("Too small maximum heap: -Xmx starts at 4k."));
    if (bounds.initial_size > bounds.max_size) {
        return error_set_usage(error, _("Initial heap size set to a larger value than the maximum heap size: "
                                        "lower -Xms or raise -Xmx."));
    }
    if (bounds.min_size > bounds.initial_size) {
        return error_set_usage(error,
                               _("Incompatible minimum and initial heap sizes: lower -XX:MinHeapSize, or "
                                 "raise -XX:InitialHeapSize."));
    }
    if (options->collector->check && !options->collector->check(options, error)) return false;
    return options->min_free_ratio <= options->max_free_ratio ||
           error_set_usage(error, _("-XX:MinHeapFreeRatio (%u) must not exceed -XX:MaxHeapFreeRatio (%u)."),
                           options->min_free_ratio, options->max_free_ratio);
}

HeapPlan vm_heap_plan(const HeapOptions *options) {
    return options->collector->plan(options);
}

/* ---- Its spaces ---- */

/* Nothing lies where null points, and Old starts on its own card. With MOST_SPACES, where the last ends. */
static uint64_t start_of(const HeapPlan *plan, uint64_t runtime_limit, SpaceId space) {
    uint64_t start = CARD_SIZE + runtime_limit;
    for (SpaceId below = 0; below < space; below++) {
        start += plan->max[below];
        if (shape_role(plan->shape, below + 1) == ROLE_OLD) start = align_up(start, CARD_SIZE);
    }
    return start;
}

static uint64_t size_with(const HeapPlan *plan, uint64_t runtime_limit) {
    return align_up(start_of(plan, runtime_limit, MOST_SPACES), CARD_SIZE);
}

/* Under a cap on the process's memory, the runtime region takes less, and leaves room for the rest. */
static size_t choose_runtime_limit(const HeapPlan *plan) {
    size_t limit = RUNTIME_LIMIT;
    while (limit > RUNTIME_LEAST_LIMIT && !pages_have_room(size_with(plan, limit) + ROOM_FOR_THE_REST))
        limit /= 2;
    return limit;
}

static void place_spaces(Heap *heap, size_t runtime_limit) {
    const HeapPlan *plan = &heap->plan;
    for (SpaceId id = 0; id < SPACE_COUNT; id++) {
        SpaceRole role = shape_role(plan->shape, id);
        heap->spaces[id] = (Space){id, role, .has_cards = role == ROLE_OLD || role == ROLE_RUNTIME};
        if (role == ROLE_OLD) heap->tenured = &heap->spaces[id];
        if (id < plan->shape->space_count)
            space_place(&heap->spaces[id], heap->base + start_of(plan, runtime_limit, id), plan->initial[id],
                        plan->max[id]);
    }
    space_place(&heap->spaces[SPACE_RUNTIME], heap->base + CARD_SIZE, RUNTIME_FIRST_CAPACITY, runtime_limit);
}

bool heap_init(Heap *heap, const HeapOptions *options, Error *error) {
    if (!vm_check_heap(options, error)) return false;
    heap->collector = options->collector;
    heap->plan = vm_heap_plan(options);
    heap->is_scale_model = vm_heap_bounds(options).is_scale_model;
    size_t runtime_limit = choose_runtime_limit(&heap->plan);
    heap->reserved = size_with(&heap->plan, runtime_limit);
    heap->base = pages_reserve_densely(size_with(&heap->plan, runtime_limit));
    if (!heap->base || !card_table_init(&heap->cards, heap->base, heap->reserved)) {
        return error_set(error, _("The system has no room for a heap of %zu MB. Choose a smaller -Xmx."),
                         (size_t)(heap_plan_total(heap->plan.max) / MB));
    }
    place_spaces(heap, runtime_limit);
    heap->collector->init(heap, options);
    heap->reference_size = options->use_compressed_oops ? REFERENCE_SIZE : WIDE_REFERENCE_SIZE;
    heap->uses_tlabs =
        options->use_tlab && !heap->is_scale_model && heap->allocation_space->role == ROLE_EDEN;
    average_add(&heap->allocating_threads, 1, TLAB_LEAST_WEIGHT);
    /* Inside a TLAB, HotSpot never asks whether an object should be pretenured. */
    heap->fast_size_limit =
        options->pretenure_size_threshold && !heap->uses_tlabs ? options->pretenure_size_threshold : SIZE_MAX;
    heap->fast_size_limit = MIN(heap->fast_size_limit, LEAST_CHARGED_SIZE);
    if (options->collect_at_every_allocation || heap->collector->places_every_object)
        heap->fast_size_limit = 0;

    heap->free_after_full = heap_max_capacity(heap);
    sites_init(&heap->sites);
    heap->roots = g_array_new(FALSE, FALSE, sizeof(Root));
    heap->free_roots = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_array_append_vals(heap->roots, &(Root){.place = &heap->pending_references}, 1);
    return true;
}

void heap_clear(Heap *heap) {
    pages_release(heap->base, heap->reserved);
    card_table_clear(&heap->cards);
    sites_clear(&heap->sites);
    if (heap->collector_state && heap->collector->clear) heap->collector->clear(heap);
    g_free(heap->collector_state);
    g_clear_pointer(&heap->roots, g_array_unref);
    g_clear_pointer(&heap->free_roots, g_array_unref);
}

const Space *heap_next_part(const Heap *heap, const Space *part) {
    const Regions *regions = &heap->regions;
    if (part && part->id == SPACE_RUNTIME) return NULL;
    if (!regions->count) return part ? part + 1 : heap->spaces;
    uint32_t next = part ? regions_index(regions, (const HeapRegion *)part) + 1 : 0;
    return next < regions->count ? &regions->list[next].space : &heap->spaces[SPACE_RUNTIME];
}

const Space *heap_next_part_of(const Heap *heap, SpaceId space, const Space *part) {
    const Regions *regions = &heap->regions;
    if (!regions->count || space == SPACE_RUNTIME) return part ? NULL : &heap->spaces[space];
    bool is_young = heap->spaces[space].role < ROLE_OLD;
    int64_t stride = is_young ? -1 : 1, index = is_young ? regions->count : -INT64_C(1);
    if (part) index = regions_index(regions, (const HeapRegion *)part);
    for (index += stride; index >= 0 && index < regions->count; index += stride)
        if (regions->list[index].space.id == space) return &regions->list[index].space;
    return NULL;
}

uint64_t heap_plan_total(const uint64_t sizes[MOST_SPACES]) {
    uint64_t total = 0;
    for (SpaceId id = 0; id < MOST_SPACES; id++) total += sizes[id];
    return total;
}

HeapUsage heap_usage(const Heap *heap) {
    HeapUsage usage = {0};
    for (const Space *space = heap->spaces; space->role != ROLE_RUNTIME; space++)
        if (space != heap->to)
            usage_add(&usage.by_role[space->role], (Usage){space_occupied(space), space_capacity(space)});
    return usage;
}

static void raise_peak(Usage *peak, Usage now) {
    *peak = (Usage){MAX(peak->used, now.used), MAX(peak->capacity, now.capacity)};
}

void heap_note_peak(Heap *heap) {
    HeapUsage now = heap_usage(heap);
    for (SpaceRole role = 0; role < ROLE_RUNTIME; role++)
        raise_peak(&heap->peak.by_role[role], now.by_role[role]);
}

size_t heap_used(const Heap *heap) {
    HeapUsage usage = heap_usage(heap);
    return heap_usage_total(&usage).used;
}

size_t heap_capacity(const Heap *heap) {
    HeapUsage usage = heap_usage(heap);
    return heap_usage_total(&usage).capacity;
}

size_t heap_max_capacity(const Heap *heap) {
    size_t most = heap_plan_total(heap->plan.max) - (heap->to ? heap->plan.max[heap->to->id] : 0);
    return MAX(most, heap_capacity(heap));
}

size_t heap_direct_memory_limit(const Heap *heap, const HeapOptions *options) {
    return options->max_direct_memory_size ? options->max_direct_memory_size : heap_max_capacity(heap);
}

/* ---- Checking it ---- */

typedef struct {
    Vm *vm;
    const Object *holder; /* NULL among the roots */
    const Space *space;   /* the holder's */
    char *problem;
} Checker;

static const char *flaw_of_header(const Vm *vm, const Object *object) {
    if (object->is_forwarded || object->is_marked) return "is still marked or forwarded";
    bool has_class = object->class_id < vm->metaspace.classes->len && class_by_id(vm, object->class_id);
    return has_class ? NULL : "has no class";
}

static const Space *part_in_use_at(const Heap *heap, const uint8_t *address) {
    const HeapRegion *region = regions_find(&heap->regions, address);
    if (region) return address < region->space.top ? &region->space : NULL;
    const Space *part = heap->regions.count ? &heap->spaces[SPACE_RUNTIME] : heap->spaces;
    while (part && (address < part->bottom || address >= part->top)) part = heap_next_part(heap, part);
    return part;
}

/* A collection that leaves the holder alone has to learn of the reference from a card. */
static const char *flaw_of_card(const Checker *checker, const Ref *place, const Space *target) {
    const Heap *heap = &checker->vm->heap;
    const void *carded = access_carded_address(checker->vm, checker->holder, place);
    if (target == checker->space || heap->cards.is_dirty[card_of(&heap->cards, carded)]) return NULL;
    const HeapRegion *region = regions_find(&heap->regions, target->bottom);
    if (!region) return target->has_cards ? NULL : "is young, though the card is clean";
    if (!region->remembered || region->is_rebuilding) return NULL;
    bool is_remembered =
        checker->space->id != SPACE_RUNTIME &&
        g_hash_table_contains(region->remembered, GUINT_TO_POINTER(regions_card(&heap->regions, carded)));
    return is_remembered ? NULL : "is in a region that does not remember the card, which is clean";
}

static const char *flaw_of_target(const Checker *checker, const Ref *place) {
    const Object *target = object_at(checker->vm, *place);
    const Space *part = part_in_use_at(&checker->vm->heap, (const uint8_t *)target);
    if (!part) return "is not in the used part of any space";
    if (!target->number) return "is no object";
    const char *flaw =
        checker->holder && checker->space->has_cards ? flaw_of_card(checker, place, part) : NULL;
    return flaw ? flaw : flaw_of_header(checker->vm, target);
}

static void check_reference(void *context, Ref *place) {
    Checker *checker = context;
    const char *flaw = *place && !checker->problem ? flaw_of_target(checker, place) : NULL;
    if (flaw && checker->holder)
        checker->problem = g_strdup_printf("what object %u refers to %s", checker->holder->number, flaw);
    if (flaw && !checker->holder) checker->problem = g_strdup_printf("what a root refers to %s", flaw);
}

static void check_space(Checker *checker, const Space *space) {
    checker->space = space;
    for (uint8_t *at = space->bottom; at < space->top && !checker->problem;) {
        Object *object = (Object *)at;
        const char *flaw = flaw_of_header(checker->vm, object);
        size_t size = flaw ? 0 : object_size(checker->vm, object);
        if (!flaw && (size < sizeof(Object) || size > (size_t)(space->top - at)))
            flaw = "has an impossible size";
        checker->holder = object;
        if (flaw)
            checker->problem = g_strdup_printf("the object at %" PRIu64 " in space %u %s",
                                               space_offset(space, at), space->id, flaw);
        else
            object_visit_all(checker->vm, object, check_reference, checker);
        at += size;
    }
}

char *heap_check(Vm *vm, bool is_thorough) {
    Checker checker = {.vm = vm};
    roots_visit(vm, check_reference, &checker);
    if (is_thorough) string_pool_visit(&vm->string_pool, check_reference, &checker);
    for (const Space *space = NULL; (space = heap_next_part(&vm->heap, space));)
        if (is_thorough || !space->has_cards) check_space(&checker, space);
    return checker.problem;
}
