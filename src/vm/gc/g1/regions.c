/* The regions: how large they are, which kind each is, and what each remembers. */
#include "vm/gc/g1/g1.h"

/* ---- Their size ---- */

#define SMALLEST_REGION (1 * MB)
#define LARGEST_REGION (32 * MB)
#define SMALLEST_SCALED_REGION ((size_t)128)

enum { USUAL_COUNT = 2048, USUAL_SCALED_COUNT = 32, LEAST_SCALED_COUNT = 4, MOST_SCALED_COUNT = 4096 };

static uint64_t power_of_two_from(uint64_t least) {
    uint64_t power = 1;
    while (power < least) power *= 2;
    return power;
}

typedef struct {
    uint64_t least, usual, most;
} RegionSizes;

static RegionSizes sizes_allowed(const HeapOptions *options) {
    HeapBounds bounds = vm_heap_bounds(options);
    uint64_t max = bounds.max_size;
    if (!bounds.is_scale_model) return (RegionSizes){SMALLEST_REGION, max / USUAL_COUNT, LARGEST_REGION};
    uint64_t usual = MAX(max / USUAL_SCALED_COUNT, 2 * SMALLEST_SCALED_REGION);
    if (options->young_size) usual = MIN(usual, options->young_size / 2);
    return (RegionSizes){power_of_two_from(MAX(max / MOST_SCALED_COUNT, SMALLEST_SCALED_REGION)), usual,
                         MIN(power_of_two_from(max / LEAST_SCALED_COUNT + 1) / 2, LARGEST_REGION)};
}

bool g1_check_options(const HeapOptions *options, Error *error) {
    const G1Options *g1 = &options->g1;
    RegionSizes sizes = sizes_allowed(options);
    if (g1->region_size && (g1->region_size < sizes.least || g1->region_size > sizes.most)) {
        return error_set_usage(
            error, _("In a heap of this size, -XX:G1HeapRegionSize must be from %zu to %zu bytes."),
            (size_t)sizes.least, (size_t)sizes.most);
    }
    if (options->lacks_satb_barrier && !vm_heap_bounds(options).is_scale_model)
        return error_set_usage(error, _("The barrier can be turned off only in a scale model. Try -Xmx12k."));
    return g1->least_young_percent <= g1->most_young_percent ||
           error_set_usage(error,
                           _("-XX:G1NewSizePercent (%u) must not exceed -XX:G1MaxNewSizePercent (%u)."),
                           g1->least_young_percent, g1->most_young_percent);
}

size_t g1_choose_region_size(const HeapOptions *options) {
    RegionSizes sizes = sizes_allowed(options);
    uint64_t size = power_of_two_from(options->g1.region_size ? options->g1.region_size : sizes.usual);
    return (size_t)CLAMP(size, sizes.least, sizes.most);
}

/* The plan has given all the room to Old. Eden and Survivor start where that does. */
void g1_lay_out_regions(G1 *g1) {
    Heap *heap = g1->heap;
    uint8_t *bottom = heap->spaces[SPACE_OLD].bottom;
    size_t size = space_max_capacity(&heap->spaces[SPACE_OLD]);
    uint32_t count = g1_regions_for(g1, size);
    heap->regions =
        (Regions){g_new0(HeapRegion, count), count, g_bit_storage(g1->region_size) - 1, bottom, bottom,
                  .first_changed = count};
    g1->notes = g_new0(RegionNotes, count);
    g1->counts[REGION_UNCOMMITTED] = count;
    g1->committed_end = heap->regions.list;
    for (uint32_t index = 0; index < count; index++) {
        HeapRegion *region = &heap->regions.list[index];
        region->space = (Space){.id = SPACE_OLD};
        space_place(&region->space, bottom + index * g1->region_size, g1->region_size, g1->region_size);
        region->mark_top = region->space.bottom;
    }
    for (SpaceId id = SPACE_EDEN; id <= SPACE_OLD; id++) space_place(&heap->spaces[id], bottom, 0, size);
    g1_grow(g1, g1_regions_for(g1, heap_plan_total(heap->plan.initial)));
}

/* ---- Their kinds ---- */

void g1_sum_spaces(G1 *g1) {
    Space *spaces = g1->heap->spaces;
    uint32_t survivors = g1->counts[REGION_SURVIVOR], rest = g1_committed(g1) - survivors;
    uint32_t wanted = g1->policy.young_target - MIN(survivors, g1->policy.young_target);
    uint32_t eden = MAX(g1->counts[REGION_EDEN], MIN(wanted, rest - g1_old_regions(g1)));
    const uint32_t counts[] = {eden, survivors, rest - eden};
    for (SpaceId id = SPACE_EDEN; id <= SPACE_OLD; id++) {
        spaces[id].top = spaces[id].bottom;
        spaces[id].end = spaces[id].bottom + counts[id] * g1->region_size;
    }
    FOR_EACH_REGION(g1, region) spaces[region->space.id].top += space_used(&region->space);
}

void g1_set_kind(G1 *g1, HeapRegion *region, RegionKind kind) {
    Heap *heap = g1->heap;
    Space *space = &region->space;
    g1->counts[region->kind]--;
    g1->counts[kind]++;
    region->kind = kind;
    space->id = kind == REGION_EDEN ? SPACE_EDEN : kind == REGION_SURVIVOR ? SPACE_SURVIVOR : SPACE_OLD;
    space->has_cards = kind >= REGION_OLD;
    g1_note_change(g1, region);
    if (!space->has_cards) return;
    heap->regions.carded_end = MAX(heap->regions.carded_end, space->end);
    /* Its cards are left over from its youth. One that it shares may matter to its neighbour. */
    if (g1->region_size >= CARD_SIZE) card_table_set_range(&heap->cards, space->bottom, space->end, false);
}

void g1_grow(G1 *g1, uint32_t count) {
    count = MIN(count, g1->counts[REGION_UNCOMMITTED]);
    for (HeapRegion *region = g1->heap->regions.list; count > 0; region++) {
        if (region->kind != REGION_UNCOMMITTED) continue;
        g1_set_kind(g1, region, REGION_FREE);
        g1->committed_end = MAX(g1->committed_end, region + 1);
        count--;
    }
}

void g1_shrink(G1 *g1, uint32_t count) {
    count = MIN(count, g1->counts[REGION_FREE]);
    for (HeapRegion *region = g1->committed_end; count > 0;) {
        if ((--region)->kind != REGION_FREE) continue;
        g1_set_kind(g1, region, REGION_UNCOMMITTED);
        count--;
    }
    while (g1->committed_end[-1].kind == REGION_UNCOMMITTED) g1->committed_end--;
}

/* ---- Taking and freeing ---- */

/* Young regions come from the top and old ones from the bottom, which leaves long free runs between them. */
HeapRegion *g1_take_region(G1 *g1, RegionKind kind) {
    if (g1->counts[REGION_FREE] == 0) return NULL;
    bool is_young = kind != REGION_OLD;
    HeapRegion *region = is_young ? g1->committed_end - 1 : g1->heap->regions.list;
    while (region->kind != REGION_FREE) region += is_young ? -1 : 1;
    g1_set_kind(g1, region, kind);
    g1_keep_remembered_set(g1, region, is_young);
    g1_sum_spaces(g1);
    return region;
}

HeapRegion *g1_take_region_or_grow(G1 *g1, RegionKind kind) {
    if (g1->counts[REGION_FREE] == 0) g1_grow(g1, 1);
    return g1_take_region(g1, kind);
}

static HeapRegion *find_run(const Regions *regions, uint32_t count, bool may_grow) {
    for (uint32_t index = 0, length = 0; index < regions->count; index++) {
        RegionKind kind = regions->list[index].kind;
        length = kind == REGION_FREE || (may_grow && kind == REGION_UNCOMMITTED) ? length + 1 : 0;
        if (length == count) return &regions->list[index + 1 - count];
    }
    return NULL;
}

uint8_t *g1_take_humongous(G1 *g1, size_t size) {
    uint32_t count = g1_regions_for(g1, size);
    HeapRegion *first = find_run(&g1->heap->regions, count, false);
    if (!first) first = find_run(&g1->heap->regions, count, true);
    if (!first) return NULL;
    for (uint32_t i = 0; i < count; i++) {
        g1_set_kind(g1, first + i, i == 0 ? REGION_HUMONGOUS : REGION_CONTINUED);
        first[i].humongous_bytes = MIN(size - i * g1->region_size, g1->region_size);
    }
    g1->committed_end = MAX(g1->committed_end, first + count);
    g1->policy.old_growth += count * g1->region_size;
    g1_keep_remembered_set(g1, first, true);
    first->space.end = first[count - 1].space.end;
    uint8_t *room = heap_take(g1->heap, &first->space, size);
    g1_sum_spaces(g1);
    return room;
}

void g1_fill_region(Vm *vm, HeapRegion *region) {
    size_t size = space_free(&region->space);
    if (size < FILLER_ROOM) return;
    g1_note_use(g1_of(&vm->heap), region, size);
    object_make_filler(vm, heap_take(&vm->heap, &region->space, size), size);
}

void g1_free_region(Vm *vm, HeapRegion *region) {
    G1 *g1 = g1_of(&vm->heap);
    const HeapRegion *end = region + g1_regions_for(g1, space_capacity(&region->space));
    gc_empty(vm, &region->space);
    region->space.end = region->space.limit;
    if (region == g1->retained_old) g1->retained_old = NULL;
    for (; region < end; region++) {
        g1_keep_remembered_set(g1, region, false);
        g1_set_kind(g1, region, REGION_FREE);
        region->is_chosen = false;
        region->humongous_bytes = region->marked_bytes = 0;
        region->mark_top = region->space.bottom;
    }
}

void g1_scrub(Vm *vm, const Space *part, uint8_t *end, bool (*is_alive)(const Vm *vm, Ref object)) {
    for (uint8_t *at = part->bottom; at < end;) {
        Space dead = {.id = part->id, .bottom = at};
        while (at < end && !is_alive(vm, object_ref(vm, at))) at += object_size(vm, (Object *)at);
        size_t size = (size_t)(at - dead.bottom);
        if (size > 0) {
            dead.top = at;
            gc_empty(vm, &dead);
            object_make_filler(vm, dead.bottom, size);
        } else {
            at += size = object_size(vm, (Object *)at);
        }
        card_table_note_object(&vm->heap.cards, dead.bottom, size);
    }
}

bool g1_holds_array_of_numbers(const Vm *vm, const HeapRegion *humongous) {
    char element = class_of(vm, object_ref(vm, humongous->space.bottom))->element;
    return element && element != 'L';
}

void g1_take_region_step(Thread *thread, const HeapRegion *region, RegionFate fate) {
    GcRegionEvent step = {.region = regions_index(&thread->vm->heap.regions, region), .fate = fate};
    step_take(thread, &(Event){EVENT_GC_REGION, .gc_region = step});
}

/* ---- Remembered sets ---- */

void g1_keep_remembered_set(G1 *g1, HeapRegion *region, bool is_kept) {
    g_clear_pointer(&region->remembered, g_hash_table_unref);
    if (is_kept) region->remembered = g_hash_table_new(NULL, NULL);
    region->is_rebuilding = region->is_candidate = false;
    g1_notes(g1, region)->last_card = 0;
    g1_note_change(g1, region);
}

/* The runtime region is no part of the heap, so no set lists its cards: they stay dirty instead. */
void g1_remember(Vm *vm, HeapRegion *region, const Object *holder, const Ref *place) {
    Heap *heap = &vm->heap;
    const void *carded = access_carded_address(vm, holder, place);
    const HeapRegion *from = regions_find(&heap->regions, holder);
    if (!from) card_table_dirty(&heap->cards, carded);
    if (!from || from == region) return;
    uint32_t card = regions_card(&heap->regions, carded);
    RegionNotes *notes = g1_notes(g1_of(heap), region);
    if (notes->last_card == card + 1) return;
    notes->last_card = card + 1;
    gc_charge(vm, COST_OF_REMEMBERING);
    if (g_hash_table_add(region->remembered, GUINT_TO_POINTER(card)))
        regions_note_change(&heap->regions, region);
}
