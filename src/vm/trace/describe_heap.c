#include "events/packed_objects.h"
#include "vm/gc/collector.h"
#include "vm/trace/describe.h"

#define LARGEST_TAIL (16 * KB)

static bool is_hidden(const Vm *vm, ObjectId id) {
    return summary_hides(&vm->tracer.summary, vm, id);
}

/* A leak's own list would otherwise be copied whole with every snapshot. */
static ALWAYS_INLINE bool is_abridged(const Vm *vm, Ref ref) {
    return vm->tracer.summary.is_on && class_of(vm, ref)->element == 'L' &&
           object_size(vm, object_at(vm, ref)) > ABRIDGED_SIZE && !object_is_runtime(object_at(vm, ref));
}

static ALWAYS_INLINE AllocateEvent description_of(Vm *vm, Ref ref, size_t size) {
    const Object *object = object_at(vm, ref);
    const Space *space = heap_space_of(&vm->heap, object);
    const Collector *collector = vm->heap.collector;
    Site site = object_site(vm, ref);
    if (site.method) describe_method(vm, vm->metaspace.methods->pdata[site.method]);
    return (AllocateEvent){.id = object->number,
                           .class_id = object->class_id,
                           .space = space->id,
                           .length = class_of(vm, ref)->element ? object->length : -1,
                           .offset = space_offset(space, object),
                           .size = size,
                           .age = object->age,
                           .placement = object->placement,
                           .hash = object->is_hashed ? object_identity_hash(vm, ref) : 0,
                           .site = site,
                           .is_inflated = object->is_inflated,
                           .is_abridged = is_abridged(vm, ref),
                           .reference_count =
                               collector->reference_count ? collector->reference_count(vm, ref) : 0};
}

static void describe_allocation(Vm *vm, Ref ref, size_t size) {
    AllocateEvent event = description_of(vm, ref, size);
    *(AllocateEvent *)channel_add(vm->tracer.channel, EVENT_ALLOCATE, sizeof event, 0).fields = event;
}

void trace_allocate(Vm *vm, Ref ref, size_t size) {
    if (!object_is_runtime(object_at(vm, ref))) summary_count(vm, +1);
    if (!is_hidden(vm, object_number(vm, ref))) describe_allocation(vm, ref, size);
}

/* The bytes of an object that have been copied into the tail. */
typedef struct {
    Vm *vm;
    uint8_t *start, *end;
    uint8_t *tail;
} Excerpt;

static inline void put_number(void *context, Ref *place) {
    const Excerpt *excerpt = context;
    if ((uint8_t *)place < excerpt->start || (uint8_t *)(place + 1) > excerpt->end) return;
    ObjectId number = object_number(excerpt->vm, *place);
    memcpy(excerpt->tail + ((uint8_t *)place - excerpt->start), &number, sizeof number);
}

static ALWAYS_INLINE void put_numbers(Vm *vm, Ref ref, size_t offset, size_t size, void *tail) {
    Excerpt excerpt = {vm, object_address(vm, ref, offset), object_address(vm, ref, offset + size), tail};
    if (class_of(vm, ref)->element == 'L') {
        for (Ref *place = (Ref *)excerpt.start; (uint8_t *)place < excerpt.end; place++)
            put_number(&excerpt, place);
    } else {
        object_visit_all(vm, object_at(vm, ref), put_number, &excerpt);
    }
}

static ALWAYS_INLINE void copy_with_numbers(Vm *vm, Ref ref, size_t offset, size_t size, void *tail) {
    put_numbers(vm, ref, offset, size, memcpy(tail, object_address(vm, ref, offset), size));
}

static void describe_bytes(Vm *vm, Ref ref, size_t offset, size_t size) {
    EventRoom room = channel_add(vm->tracer.channel, EVENT_WRITE, sizeof(WriteEvent), size);
    *(WriteEvent *)room.fields = (WriteEvent){object_number(vm, ref), offset};
    copy_with_numbers(vm, ref, offset, size, room.tail);
}

static bool is_all_zeros(const uint8_t *bytes, size_t size) {
    return bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0;
}

/* What is zero need not be sent for an object that is new to the viewer. */
static void describe_contents(Vm *vm, Ref ref, size_t offset, size_t size, bool is_new) {
    size_t end = is_abridged(vm, ref) ? MIN(offset + size, ABRIDGED_SIZE) : offset + size;
    for (size_t at = offset; at < end; at += LARGEST_TAIL) {
        size_t part = MIN(end - at, LARGEST_TAIL);
        if (!is_new || !is_all_zeros(object_address(vm, ref, at), part)) describe_bytes(vm, ref, at, part);
    }
}

static size_t header_size(const Vm *vm, Ref ref) {
    return class_of(vm, ref)->element ? ARRAY_HEADER_SIZE : OBJECT_HEADER_SIZE;
}

void trace_cycle(Vm *vm, ObjectId marked) {
    if (marked && !is_hidden(vm, marked)) tail_add(vm, &marked, sizeof marked);
    describe_send(vm, (Event){EVENT_CYCLE, .cycle = vm->heap.cycle});
}

static void describe_mark(Vm *vm, Ref ref) {
    if (vm->heap.cycle.is_running && vm->heap.collector->is_marked(vm, ref))
        trace_cycle(vm, object_number(vm, ref));
}

static void describe_unmarked(Vm *vm, Ref ref) {
    size_t size = object_size(vm, object_at(vm, ref)), header = header_size(vm, ref);
    describe_allocation(vm, ref, size);
    describe_contents(vm, ref, header, size - header, true);
}

void describe_object(Vm *vm, Ref ref) {
    describe_unmarked(vm, ref);
    describe_mark(vm, ref);
}

void describe_revealed(Vm *vm, Ref ref) {
    RevealedEvent event = {description_of(vm, ref, object_size(vm, object_at(vm, ref))),
                           header_size(vm, ref)};
    do {
        size_t part = MIN(described_size(&event.object) - event.offset, LARGEST_TAIL);
        EventRoom room = channel_add(vm->tracer.channel, EVENT_REVEALED, sizeof event, part);
        *(RevealedEvent *)room.fields = event;
        copy_with_numbers(vm, ref, event.offset, part, room.tail);
        event.offset += part;
    } while (event.offset < described_size(&event.object));
    describe_mark(vm, ref);
}

void trace_write(Vm *vm, Ref ref, size_t offset, size_t size) {
    if (!is_hidden(vm, object_number(vm, ref))) describe_contents(vm, ref, offset, size, false);
    const Object *object = object_at(vm, ref);
    const Heap *heap = &vm->heap;
    if (heap->regions.count ? regions_find(&heap->regions, object) != NULL
                            : heap->tenured && space_holds(heap->tenured, object))
        trace_cards(vm, access_carded_address(vm, object, object_address(vm, ref, offset)),
                    object_address(vm, ref, offset + size));
}

/* The barrier dirties young regions' cards too, but nobody reads those. Tiny regions share a card. */
static bool is_dirty_in_old(const Heap *heap, size_t card) {
    const uint8_t *start = heap->tenured->bottom + card * CARD_SIZE;
    bool is_dirty = heap->cards.is_dirty[card_of(&heap->cards, start)];
    if (!is_dirty || !heap->regions.count) return is_dirty;
    for (size_t offset = 0; offset < CARD_SIZE; offset += regions_size(&heap->regions)) {
        const HeapRegion *region = regions_find(&heap->regions, start + offset);
        if (region && region->kind >= REGION_OLD) return true;
    }
    return false;
}

void trace_cards(Vm *vm, const uint8_t *start, const uint8_t *end) {
    const Heap *heap = &vm->heap;
    const Space *old = heap->tenured;
    GByteArray *told = vm->tracer.cards_told;
    size_t extent = space_offset(old, heap->regions.count ? heap->regions.carded_end : old->top);
    while (told->len < align_up(extent, CARD_SIZE) / CARD_SIZE)
        g_byte_array_append(told, &(guint8){false}, 1);
    size_t first = space_offset(old, start) / CARD_SIZE,
           last = MIN(align_up(space_offset(old, end), CARD_SIZE) / CARD_SIZE, told->len);
    while (first < last && told->data[first] == is_dirty_in_old(heap, first)) first++;
    while (first < last && told->data[last - 1] == is_dirty_in_old(heap, last - 1)) last--;
    if (first >= last) return;
    for (size_t card = first; card < last; card++) told->data[card] = is_dirty_in_old(heap, card);
    tail_add(vm, told->data + first, last - first);
    describe_send(vm, (Event){EVENT_CARDS, .cards = {(uint32_t)first}});
}

void trace_tlab(Thread *thread) {
    const Space *buffer = &thread->tlab.buffer;
    TlabEvent event = {.thread = thread->id};
    if (buffer->bottom)
        event = (TlabEvent){thread->id, space_offset(thread->vm->heap.allocation_space, buffer->bottom),
                            space_offset(buffer, buffer->limit)};
    describe_send(thread->vm, (Event){EVENT_TLAB, .tlab = event});
}

void trace_native_block(Vm *vm, const MemoryBlock *block, bool is_freed) {
    describe_send(vm, (Event){EVENT_NATIVE_BLOCK, .native_block = {block->buffer, block->size, is_freed}});
}

void trace_pooled(Vm *vm, uint32_t first) {
    const GArray *entries = vm->string_pool.entries;
    for (uint32_t i = first; i < entries->len; i++) {
        ObjectId id = object_number(vm, g_array_index(entries, PooledString, i).string);
        if (!is_hidden(vm, id)) tail_add(vm, &id, sizeof id);
    }
    describe_send(vm, (Event){EVENT_POOLED, .pooled = {vm->tracer.tail->len / sizeof(ObjectId)}});
}

void describe_collector(Vm *vm) {
    const Heap *heap = &vm->heap;
    LimitsEvent limits = {.direct_memory_limit = heap_direct_memory_limit(heap, &vm->options.heap),
                          .metaspace_limit = vm->options.heap.max_metaspace_size};
    for (SpaceRole role = 0; role < ROLE_RUNTIME; role++)
        limits.used_after_boot[role] = heap->after_boot.by_role[role].used;
    if (heap->collector->add_limits) heap->collector->add_limits(vm, &limits);
    describe_send(vm, (Event){EVENT_LIMITS, .limits = limits});
    if (heap->tenured) trace_cards(vm, heap->tenured->bottom, heap->tenured->limit);
}

void trace_hashed(Vm *vm, Ref ref) {
    if (is_hidden(vm, object_number(vm, ref))) return;
    describe_send(vm,
                  (Event){EVENT_HASHED, .hashed = {object_number(vm, ref), object_identity_hash(vm, ref)}});
}

void trace_inflated(Vm *vm, Ref ref) {
    if (is_hidden(vm, object_number(vm, ref))) return;
    describe_send(vm, (Event){EVENT_INFLATED, .inflated = {object_number(vm, ref)}});
}

void trace_moved(Vm *vm, Ref ref) {
    const Object *object = object_at(vm, ref);
    const Space *space = heap_space_of(&vm->heap, object);
    if (is_hidden(vm, object->number))
        vm->tracer.summary.moved_bytes += object_size(vm, object);
    else
        describe_send(vm,
                      (Event){EVENT_MOVED, .moved = {object->number, space->id, space_offset(space, object),
                                                     object->age, object->placement}});
}

static void note_freed(Vm *vm, const Object *object) {
    if (is_hidden(vm, object->number)) {
        vm->tracer.summary.freed_bytes += object_size(vm, object);
        return;
    }
    tail_add(vm, &object->number, sizeof(ObjectId));
    if (!object_is_runtime(object)) summary_count(vm, -1);
}

void trace_freed(Vm *vm, const Space *space) {
    for (uint8_t *at = space->bottom; at < space->top;) {
        const Object *object = (Object *)at;
        if (!object->is_marked && object_is_there(object)) note_freed(vm, object);
        at += object_size(vm, object);
        size_t size = vm->tracer.tail->len;
        if (size == LARGEST_TAIL || (at == space->top && size > 0))
            describe_send(vm, (Event){EVENT_FREED, .freed = {space->id}});
    }
}

void trace_root(Vm *vm, uint32_t index) {
    const Root *root = &g_array_index(vm->heap.roots, Root, index);
    describe_send(vm, (Event){EVENT_ROOT, .root = {index, root->place ? object_number(vm, *root->place) : 0,
                                                   root->owner ? root->owner->id : 0}});
}

static NEVER_INLINE void describe_space(Vm *vm, const Space *space) {
    SpaceEvent *told = &vm->tracer.spaces_told[space->id];
    bool is_from = space == vm->heap.from;
    *told = (SpaceEvent){space->id, is_from, space_capacity(space), space_max_capacity(space),
                         space_occupied(space)};
    describe_send(vm, (Event){EVENT_SPACE, .space = *told});
}

static inline void describe_if_changed(Vm *vm, const Space *space) {
    const SpaceEvent *told = &vm->tracer.spaces_told[space->id];
    if (told->used != space_occupied(space) || told->capacity != space_capacity(space) ||
        told->is_from != (space == vm->heap.from))
        describe_space(vm, space);
}

static gint compare_cards(gconstpointer a, gconstpointer b) {
    return (GPOINTER_TO_UINT(a) > GPOINTER_TO_UINT(b)) - (GPOINTER_TO_UINT(a) < GPOINTER_TO_UINT(b));
}

static void describe_region(Vm *vm, const HeapRegion *region) {
    RegionEvent event = {.index = regions_index(&vm->heap.regions, region),
                         .kind = region->kind,
                         .used = region_used(region),
                         .marked = region->marked_bytes,
                         .mark_top = space_offset(&region->space, region->mark_top),
                         .is_chosen = region->is_chosen,
                         .is_candidate = region->is_candidate,
                         .has_remembered_set = region->remembered,
                         .remembered_count = region->remembered ? g_hash_table_size(region->remembered) : 0};
    g_autoptr(GList) cards = region_listed_cards(&event)
                                 ? g_list_sort(g_hash_table_get_keys(region->remembered), compare_cards)
                                 : NULL;
    for (const GList *card = cards; card; card = card->next)
        tail_add(vm, &(uint32_t){GPOINTER_TO_UINT(card->data)}, sizeof(uint32_t));
    describe_send(vm, (Event){EVENT_REGION, .region = event});
}

static NEVER_INLINE void describe_changed_regions(Vm *vm) {
    Regions *regions = &vm->heap.regions;
    for (uint32_t index = regions->first_changed; index < regions->end_changed; index++) {
        if (regions->list[index].is_changed) describe_region(vm, &regions->list[index]);
        regions->list[index].is_changed = false;
    }
    regions->first_changed = regions->count;
    regions->end_changed = 0;
}

void describe_changed_spaces(Vm *vm) {
    if (vm->heap.regions.end_changed) describe_changed_regions(vm);
    for (const Space *space = vm->heap.spaces; space->role != ROLE_RUNTIME; space++)
        describe_if_changed(vm, space);
    describe_if_changed(vm, &vm->heap.spaces[SPACE_RUNTIME]);
    if (vm->tracer.is_in_pause && vm->heap.collector->describe_workers)
        vm->heap.collector->describe_workers(vm);
}

static void send_packed(void *channel, const Event *event) {
    channel_send(channel, event);
}

static void describe_objects(Vm *vm, SpaceId space) {
    ObjectPacker packer = {send_packed, .context = vm->tracer.channel};
    SpaceWalk walk = {vm, .space = space};
    for (const Object *object; (object = space_walk_next(&walk));) {
        if (!object_is_there(object)) continue;
        Ref ref = object_ref(vm, object);
        size_t size = (size_t)(walk.next - (const uint8_t *)object);
        if (!size_can_be_packed(size)) {
            packer_flush(&packer);
            describe_unmarked(vm, ref);
            continue;
        }
        AllocateEvent description = description_of(vm, ref, size);
        uint8_t *contents = packer_add(&packer, &description);
        packed_copy(contents, object_address(vm, ref, OBJECT_HEADER_SIZE), size - OBJECT_HEADER_SIZE);
        put_numbers(vm, ref, OBJECT_HEADER_SIZE, size - OBJECT_HEADER_SIZE, contents);
        if (description.length >= 0) memset(contents, 0, ARRAY_HEADER_SIZE - OBJECT_HEADER_SIZE);
        if (packer.size == packed_size(size) && tracer_has_lost_viewer(&vm->tracer)) return;
    }
    packer_flush(&packer);
}

static void describe_marks(Vm *vm, SpaceId space) {
    SpaceWalk walk = {vm, .space = space};
    for (const Object *object; (object = space_walk_next(&walk));) {
        if (object_is_there(object) && vm->heap.collector->is_marked(vm, object_ref(vm, object)))
            tail_add(vm, &object->number, sizeof object->number);
        if (vm->tracer.tail->len == LARGEST_TAIL) trace_cycle(vm, 0);
    }
    if (vm->tracer.tail->len) trace_cycle(vm, 0);
}

static void describe_all_objects(Vm *vm) {
    for (SpaceId id = 0; id < SPACE_COUNT && !tracer_has_lost_viewer(&vm->tracer); id++) {
        describe_objects(vm, id);
        if (vm->heap.cycle.is_running) describe_marks(vm, id);
    }
}

static gint compare_buffers(gconstpointer a, gconstpointer b) {
    ObjectId x = ((const MemoryBlock *)a)->buffer, y = ((const MemoryBlock *)b)->buffer;
    return (x > y) - (x < y);
}

/* Oldest first, as they were sent while tracing. */
static void describe_native_blocks(Vm *vm) {
    g_autoptr(GList) blocks = NULL;
    for (guint i = 0; i < vm->native_memory.blocks->len; i++) {
        MemoryBlock *block = &g_array_index(vm->native_memory.blocks, MemoryBlock, i);
        if (block->buffer) blocks = g_list_prepend(blocks, block);
    }
    blocks = g_list_sort(blocks, compare_buffers);
    for (const GList *link = blocks; link; link = link->next) trace_native_block(vm, link->data, false);
}

void describe_heap(Vm *vm) {
    tlabs_make_walkable(vm);
    const HeapShape *shape = vm->heap.plan.shape;
    tail_add(vm, shape, shape_bytes(shape).size);
    Regions *regions = &vm->heap.regions;
    describe_send(
        vm, (Event){EVENT_SHAPE, .shape = {shape->space_count, regions->count ? regions_size(regions) : 0}});
    for (SpaceId id = 0; id < SPACE_COUNT; id++)
        if (vm->heap.spaces[id].bottom) describe_space(vm, &vm->heap.spaces[id]);
    for (HeapRegion *region = regions->list; region && region < regions->list + regions->count; region++)
        if (region->kind != REGION_UNCOMMITTED) regions_note_change(regions, region);
    describe_changed_regions(vm);
    if (!summary_describe_objects(vm)) describe_all_objects(vm);
    for (uint32_t index = 0; index < vm->heap.roots->len; index++) trace_root(vm, index);
    g_byte_array_set_size(vm->tracer.cards_told, 0);
    describe_collector(vm);
    if (vm->heap.cycle.is_running) trace_cycle(vm, 0);
    if (vm->heap.cycle.is_running && vm->heap.collector->describe_cycle)
        vm->heap.collector->describe_cycle(vm);
    trace_pooled(vm, 0);
    describe_native_blocks(vm);
}
