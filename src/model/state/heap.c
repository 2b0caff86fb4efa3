/* Events only ever append to a space's list. What has died or left is taken off in one pass before the next
 * step, so a collection of n objects costs O(n). */
#include "model/state/heap.h"

#include "events/packed_objects.h"

void model_heap_init(ModelHeap *heap) {
    *heap = (ModelHeap){
        .is_reshuffled = true,
        .regions = g_array_new(false, true, sizeof(ModelRegion)),
        .roots = g_array_new(false, true, sizeof(RootEvent)),
        .tlabs = g_array_new(false, false, sizeof(TlabEvent)),
        .cards = g_byte_array_new(),
        .native_blocks = g_array_new(false, false, sizeof(NativeBlockEvent)),
        .census = g_array_new(false, false, sizeof(CensusEvent)),
        .pooled = g_ptr_array_new(),
        .freed = g_ptr_array_new(),
        .buried = g_ptr_array_new(),
    };
    object_table_init(&heap->objects);
    for (SpaceId space = 0; space < SPACE_COUNT; space++)
        heap->spaces[space] = (ModelSpace){.objects = g_ptr_array_new(), .runtime_ranges = ranges_new()};
}

void model_heap_clear(ModelHeap *heap) {
    model_heap_end_collection(heap);
    for (SpaceId space = 0; space < SPACE_COUNT; space++) {
        g_ptr_array_unref(heap->spaces[space].objects);
        g_array_unref(heap->spaces[space].runtime_ranges);
    }
    object_table_clear(&heap->objects);
    g_array_unref(heap->regions);
    g_array_unref(heap->roots);
    g_array_unref(heap->tlabs);
    g_byte_array_unref(heap->cards);
    g_array_unref(heap->native_blocks);
    g_array_unref(heap->census);
    g_ptr_array_unref(heap->pooled);
    g_ptr_array_unref(heap->freed);
    g_ptr_array_unref(heap->buried);
}

SpaceId model_paired_space(const ModelHeap *heap, bool is_from) {
    for (SpaceId id = 0; id < heap->shape.space_count; id++)
        if (role_is_paired(model_space_role(heap, id)) && heap->spaces[id].is_from == is_from) return id;
    return SPACE_RUNTIME;
}

HeapUsage model_heap_usage(const ModelHeap *heap) {
    HeapUsage usage = {0};
    for (SpaceId id = 0; id < heap->shape.space_count; id++) {
        const ModelSpace *space = &heap->spaces[id];
        SpaceRole role = model_space_role(heap, id);
        if (space->is_from || !role_is_paired(role))
            usage_add(&usage.by_role[role], (Usage){space->used, space->capacity});
    }
    return usage;
}

static void fold_space(ModelHeap *heap, const SpaceEvent *event) {
    ModelSpace *space = &heap->spaces[event->space];
    space->capacity = event->capacity;
    space->max_capacity = event->max_capacity;
    space->used = event->used;
    space->is_from = event->is_from;
}

size_t objects_search(const GPtrArray *objects, uint64_t offset, bool by_origin) {
    size_t low = 0, high = objects->len;
    while (low < high) {
        size_t middle = (low + high) / 2;
        const ModelObject *object = objects->pdata[middle];
        if ((by_origin ? object_origin(object).offset : object->offset) + object->size <= offset) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* A new object is the last of its space, unless another thread's TLAB lies above this one's or it is only new
 * to the model. */
static ALWAYS_INLINE uint32_t index_for(const ModelHeap *heap, const GPtrArray *objects, Address address) {
    uint64_t rank = model_space_order(heap, address.space, address.offset);
    uint32_t low = 0, high = objects->len;
    for (uint32_t probe = high - 1; low < high; probe = (low + high) / 2) {
        if (model_space_order(heap, address.space, ((const ModelObject *)objects->pdata[probe])->offset) <
            rank)
            low = probe + 1;
        else
            high = probe;
    }
    return low;
}

ModelObject *model_heap_next_runtime(const ModelHeap *heap, const ModelObject *object) {
    ModelObject *next = object_table_next(&heap->objects, object ? object->id : RUNTIME_OBJECT_BIT - 1);
    while (next && next->is_freed) next = object_table_next(&heap->objects, next->id);
    return next;
}

/* Counts the object into its space, or with -1 out of it. */
static ALWAYS_INLINE void count(ModelHeap *heap, const ModelObject *object, int64_t sign) {
    ModelSpace *space = &heap->spaces[object->space];
    space->bytes_by_age[object->age] += (uint64_t)sign * object->size;
    if (!object_id_is_runtime(object->id)) return;
    heap->has_runtime_changed |= space->before != NULL;
    space->runtime.count += (uint64_t)sign;
    space->runtime.bytes += (uint64_t)sign * object->size;
}

static void add_runtime_range(ModelHeap *heap, const ModelObject *object) {
    if (object->space != SPACE_RUNTIME)
        ranges_add(heap->spaces[object->space].runtime_ranges,
                   (Range){object->offset, object->offset + object->size});
}

static ALWAYS_INLINE void enter_space(ModelHeap *heap, ModelObject *object, bool is_new) {
    ModelSpace *space = &heap->spaces[object->space];
    if (object->space == SPACE_RUNTIME ||
        (!heap->region_size && model_space_role(heap, object->space) != ROLE_WHOLE))
        space->used = MAX(space->used, object->offset + object->size);
    if (object_id_is_runtime(object->id)) return;
    size_t index = is_new ? index_for(heap, space->objects, (Address){object->space, object->offset})
                          : space->objects->len;
    heap->is_reshuffled |= index < space->objects->len;
    if (index == space->objects->len)
        g_ptr_array_add(space->objects, object);
    else
        g_ptr_array_insert(space->objects, (int)index, object);
}

static ALWAYS_INLINE ModelObject *add_object(ModelHeap *heap, const ModelMetaspace *metaspace,
                                             const AllocateEvent *event) {
    ModelObject *object = object_table_add_blank(&heap->objects, event->id, described_size(event));
    object->id = event->id;
    object->space = event->space;
    object->class = id_list_get(metaspace->classes, event->class_id);
    object->offset = event->offset;
    object->size = event->size;
    object->length = event->length;
    object->hash = event->hash;
    object->site.method = event->site.method;
    object->site.pc = event->site.pc;
    object->reference_count = event->reference_count;
    object->age = (uint8_t)event->age;
    object->placement = (uint8_t)event->placement;
    object->is_inflated = event->is_inflated;
    object->is_abridged = event->is_abridged;
    count(heap, object, +1);
    enter_space(heap, object, true);
    heap->graph_revision++;
    return object;
}

static ALWAYS_INLINE ModelObject *fold_allocate(ModelHeap *heap, const ModelMetaspace *metaspace,
                                                const AllocateEvent *event) {
    ModelObject *object = add_object(heap, metaspace, event);
    if (object_id_is_runtime(object->id)) {
        add_runtime_range(heap, object);
        return object;
    }
    heap->next_object = MAX(heap->next_object, object->id + 1);
    if (model_space_role(heap, object->space) == ROLE_OLD) heap->newest_in_old = object->id;
    return object;
}

/* Those that a collector has moved have their ids all over the table. */
static void fetch_pages(const ObjectTable *table, const Event *event) {
    for (ObjectUnpacker each = unpacker_of(event); unpacker_next(&each);) {
        const ObjectPage *page = object_table_page(table, each.object.id / OBJECTS_PER_PAGE);
        if (!page) continue;
        __builtin_prefetch(page, true);
        __builtin_prefetch(&page->objects[each.object.id % OBJECTS_PER_PAGE], true);
    }
}

static NEVER_INLINE void fold_objects(ModelHeap *heap, const ModelMetaspace *metaspace, const Event *event) {
    if (model_space_role(heap, event->objects.space) != ROLE_EDEN) fetch_pages(&heap->objects, event);
    for (ObjectUnpacker each = unpacker_of(event); unpacker_next(&each);)
        packed_copy(fold_allocate(heap, metaspace, &each.object)->bytes + OBJECT_HEADER_SIZE,
                    each.contents.data, each.contents.size);
}

static bool may_hold_reference(const ModelObject *object, uint64_t offset, size_t size) {
    const ModelClass *class = object->class;
    if (class->element) return descriptor_is_reference(class->element);
    if (offset + size > class->instance_size) return true; /* the static fields in a mirror */
    for (uint32_t i = 0; i < class->fields->len; i++) {
        const ModelField *field = class->fields->pdata[i];
        bool overlaps = field->offset < offset + size && offset < field->offset + REFERENCE_SIZE;
        if (overlaps && descriptor_is_reference(*field->descriptor)) return true;
    }
    return false;
}

static void fold_write(ModelHeap *heap, const WriteEvent *event, Bytes bytes) {
    ModelObject *object = object_table_edit(&heap->objects, event->id);
    assert(event->offset + bytes.size <= object_known_size(object));
    memcpy(object->bytes + event->offset, bytes.data, bytes.size);
    if (may_hold_reference(object, event->offset, bytes.size)) heap->graph_revision++;
}

static void set_summarised(ModelSpace *space, uint32_t age, uint64_t bytes) {
    space->bytes_by_age[age] += bytes - space->summarised_by_age[age];
    space->summarised.bytes += bytes - space->summarised_by_age[age];
    space->summarised_by_age[age] = bytes;
}

static void fold_summary(ModelHeap *heap, const SummaryEvent *event, const uint64_t *bytes_by_age) {
    ModelSpace *space = &heap->spaces[event->space];
    heap->is_summarised = true;
    space->summarised.count = event->count;
    for (uint32_t age = 0; age <= MAX_AGE; age++) set_summarised(space, age, bytes_by_age[age]);
}

static void fold_revealed(ModelHeap *heap, const ModelMetaspace *metaspace, const Event *event) {
    const AllocateEvent *object = &event->revealed.object;
    if (!model_heap_find(heap, object->id)) {
        ModelSpace *space = &heap->spaces[object->space];
        space->summarised.count--;
        set_summarised(space, object->age, space->summarised_by_age[object->age] - object->size);
        add_object(heap, metaspace, object);
    }
    fold_write(heap, &(WriteEvent){object->id, event->revealed.offset}, event->tail);
}

static void fold_moved(ModelHeap *heap, const MovedEvent *event) {
    ModelObject *object = object_table_edit(&heap->objects, event->id);
    SpaceId from = object->space;
    count(heap, object, -1);
    GPtrArray *settled = object_id_is_runtime(object->id) ? NULL : heap->spaces[event->space].settled;
    object->has_moved = settled && (from != event->space || object->offset != event->offset);
    if (object->has_moved) {
        uint32_t index = index_for(heap, settled, (Address){event->space, event->offset});
        heap->is_reshuffled |= index < settled->len;
        g_ptr_array_insert(settled, (int)index, object);
    }
    object->other = (Address){from, object->offset};
    object->is_forwarded = false;
    object->placement = (uint8_t)event->placement;
    object->space = event->space;
    object->offset = event->offset;
    object->age = (uint8_t)event->age;
    heap->is_untidy[from] = heap->is_untidy[event->space] = true;
    count(heap, object, +1);
    if (from != event->space) enter_space(heap, object, false);
}

/* A sweep or a count frees a few neighbours at every step, which must not cost a pass over the whole list.
 * False if those from `first` on are not all that have been freed. */
static bool unlist_neighbours(ModelHeap *heap, const ModelObject *first, size_t count) {
    GPtrArray *objects = heap->spaces[first->space].objects;
    size_t start = objects_search(objects, first->offset, false), end = start;
    while (end < objects->len && ((const ModelObject *)objects->pdata[end])->is_freed) end++;
    if (end - start != count) return false;
    g_ptr_array_remove_range(objects, (guint)start, (guint)count);
    return heap->is_reshuffled = true;
}

static void fold_freed(ModelHeap *heap, SpaceId space, Bytes tail) {
    const ObjectId *ids = (const ObjectId *)tail.data;
    const ModelObject *first = NULL; /* of the program's, */
    size_t listed = 0;               /* of which there are so many */
    for (size_t i = 0; i < tail.size / sizeof *ids; i++) {
        ModelObject *object = object_table_edit(&heap->objects, ids[i]);
        count(heap, object, -1);
        object->is_freed = true;
        g_ptr_array_add(heap->freed, object);
        if (!object_id_is_runtime(object->id)) {
            if (listed++ == 0) first = object;
        } else if (model_space_role(heap, space) == ROLE_WHOLE) {
            ranges_remove(heap->spaces[space].runtime_ranges,
                          (Range){object->offset, object->offset + object->size});
        }
    }
    if (first && !heap->is_untidy[space]) heap->is_untidy[space] = !unlist_neighbours(heap, first, listed);
}

static void fold_root(ModelHeap *heap, const RootEvent *event) {
    if (event->index >= heap->roots->len) g_array_set_size(heap->roots, event->index + 1);
    g_array_index(heap->roots, RootEvent, event->index) = *event;
    heap->graph_revision++;
}

static void fold_tlab(ModelHeap *heap, const TlabEvent *event) {
    uint32_t index = 0;
    for (uint32_t i = heap->tlabs->len; i-- > 0;) {
        const TlabEvent *tlab = &g_array_index(heap->tlabs, TlabEvent, i);
        if (tlab->thread == event->thread) g_array_remove_index(heap->tlabs, i);
    }
    while (index < heap->tlabs->len && g_array_index(heap->tlabs, TlabEvent, index).offset < event->offset)
        index++;
    if (event->size) g_array_insert_val(heap->tlabs, index, *event);
}

static void fold_cards(ModelHeap *heap, const CardsEvent *event, Bytes states) {
    while (heap->cards->len < event->first + states.size)
        g_byte_array_append(heap->cards, &(guint8){false}, 1);
    memcpy(heap->cards->data + event->first, states.data, states.size);
}

static void fold_native_block(ModelHeap *heap, const NativeBlockEvent *event) {
    GArray *blocks = heap->native_blocks;
    if (!event->is_freed) g_array_append_val(blocks, *event);
    for (uint32_t i = 0; event->is_freed && i < blocks->len; i++) {
        if (g_array_index(blocks, NativeBlockEvent, i).buffer != event->buffer) continue;
        g_array_remove_index(blocks, i);
        return;
    }
}

static void fold_pooled(ModelHeap *heap, const PooledEvent *event, const ObjectId *ids) {
    for (uint32_t i = 0; i < event->count; i++) {
        ModelObject *string = object_table_edit(&heap->objects, ids[i]);
        string->is_pooled = true;
        g_ptr_array_add(heap->pooled, string);
    }
}

static void fold_cycle(ModelHeap *heap, const CycleEvent *event, Bytes tail) {
    bool ends = heap->cycle.is_running && !event->is_running;
    heap->cycle = *event;
    heap->cycle.colour = CYCLE_BLACK;
    for (size_t i = 0; i < tail.size / sizeof(ObjectId); i++) {
        ModelObject *object = object_table_edit(&heap->objects, ((const ObjectId *)tail.data)[i]);
        object->is_queued = event->colour == CYCLE_QUEUED;
        object->is_grey = event->colour == CYCLE_GREY;
        object->is_marked_by_cycle = !object->is_queued;
    }
    for (ModelObject *object = NULL;
         ends && (object = object_table_next(&heap->objects, object ? object->id : 0));) {
        if (!object->is_marked_by_cycle && !object->is_queued) continue;
        object_table_edit(&heap->objects, object->id);
        object->is_marked_by_cycle = object->is_grey = object->is_queued = false;
    }
}

static void fold_region(ModelHeap *heap, const RegionEvent *event, Bytes cards) {
    GArray *regions = heap->regions;
    while (regions->len <= event->index)
        g_array_append_vals(regions, &(ModelRegion){.state.index = regions->len}, 1);
    ModelRegion *region = &g_array_index(regions, ModelRegion, event->index);
    *region = (ModelRegion){.state = *event};
    if (cards.size) memcpy(region->cards, cards.data, cards.size);
    while (regions->len &&
           g_array_index(regions, ModelRegion, regions->len - 1).state.kind == REGION_UNCOMMITTED)
        g_array_set_size(regions, regions->len - 1);
}

static void fold_shape(ModelHeap *heap, const ShapeEvent *event, Bytes shape) {
    memcpy(&heap->shape, shape.data, shape.size);
    heap->region_size = event->region_size;
}

void model_heap_fold(ModelHeap *heap, const ModelMetaspace *metaspace, const Event *event) {
    switch (event->type) {
    case EVENT_SHAPE: fold_shape(heap, &event->shape, event->tail); break;
    case EVENT_REGION: fold_region(heap, &event->region, event->tail); break;
    case EVENT_SPACE: fold_space(heap, &event->space); break;
    case EVENT_ALLOCATE: fold_allocate(heap, metaspace, &event->allocate); break;
    case EVENT_OBJECTS: fold_objects(heap, metaspace, event); break;
    case EVENT_HASHED: object_table_edit(&heap->objects, event->hashed.id)->hash = event->hashed.hash; break;
    case EVENT_COUNTED:
        object_table_edit(&heap->objects, event->counted.id)->reference_count =
            event->counted.reference_count;
        break;
    case EVENT_INFLATED: object_table_edit(&heap->objects, event->inflated.id)->is_inflated = true; break;
    case EVENT_SUMMARY: fold_summary(heap, &event->summary, (const uint64_t *)event->tail.data); break;
    case EVENT_CENSUS: g_array_append_val(heap->census, event->census); break;
    case EVENT_REVEALED: fold_revealed(heap, metaspace, event); break;
    case EVENT_WRITE: fold_write(heap, &event->write, event->tail); break;
    case EVENT_MOVED: fold_moved(heap, &event->moved); break;
    case EVENT_FREED: fold_freed(heap, event->freed.space, event->tail); break;
    case EVENT_ROOT: fold_root(heap, &event->root); break;
    case EVENT_LIMITS: heap->limits = event->limits; break;
    case EVENT_CYCLE: fold_cycle(heap, &event->cycle, event->tail); break;
    case EVENT_TLAB: fold_tlab(heap, &event->tlab); break;
    case EVENT_CARDS: fold_cards(heap, &event->cards, event->tail); break;
    case EVENT_NATIVE_BLOCK: fold_native_block(heap, &event->native_block); break;
    case EVENT_POOLED: fold_pooled(heap, &event->pooled, (const ObjectId *)event->tail.data); break;
    default: g_assert_not_reached();
    }
}

static uint64_t rank_of(const ModelHeap *heap, const ModelObject *object) {
    return model_space_order(heap, object->space, object->offset);
}

static int compare_ranks(const void *left, const void *right, void *heap) {
    uint64_t a = rank_of(heap, *(ModelObject *const *)left), b = rank_of(heap, *(ModelObject *const *)right);
    return (a > b) - (a < b);
}

static void tidy_space(ModelHeap *heap, SpaceId space, bool keeps_forwarded) {
    GPtrArray *objects = heap->spaces[space].objects;
    uint32_t kept = 0;
    uint64_t last_rank = 0;
    bool is_sorted = true;
    for (uint32_t i = 0; i < objects->len; i++) {
        ModelObject *object = objects->pdata[i];
        if (object->is_freed || (object->space != space && !keeps_forwarded)) continue;
        uint64_t rank = rank_of(heap, object);
        is_sorted &= rank >= last_rank;
        last_rank = rank;
        objects->pdata[kept++] = object;
    }
    g_ptr_array_set_size(objects, (int)kept);
    if (!is_sorted && !keeps_forwarded) g_ptr_array_sort_with_data(objects, compare_ranks, heap);
}

static void tidy_pool(GPtrArray *pooled) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < pooled->len; i++) {
        if (!((const ModelObject *)pooled->pdata[i])->is_freed) pooled->pdata[kept++] = pooled->pdata[i];
    }
    g_ptr_array_set_size(pooled, (int)kept);
}

static void discard(ModelHeap *heap, GPtrArray *dead) {
    for (uint32_t i = 0; i < dead->len; i++)
        object_table_remove(&heap->objects, ((const ModelObject *)dead->pdata[i])->id);
    g_ptr_array_set_size(dead, 0);
}

void model_heap_tidy(ModelHeap *heap, bool keeps_forwarded) {
    if (keeps_forwarded && heap->freed->len == 0) return;
    for (SpaceId space = 0; space < SPACE_COUNT; space++) {
        if (!heap->is_untidy[space]) continue;
        tidy_space(heap, space, keeps_forwarded);
        heap->is_untidy[space] = keeps_forwarded;
        heap->is_reshuffled = true;
    }
    if (heap->freed->len == 0) return;
    tidy_pool(heap->pooled);
    while (keeps_forwarded && heap->freed->len)
        g_ptr_array_add(heap->buried, g_ptr_array_steal_index_fast(heap->freed, heap->freed->len - 1));
    discard(heap, heap->freed);
}

void model_heap_begin_collection(ModelHeap *heap) {
    heap->is_reshuffled = true;
    for (ModelSpace *space = heap->spaces; space < heap->spaces + SPACE_RUNTIME; space++) {
        space->before = g_ptr_array_copy(space->objects, NULL, NULL);
        space->settled = g_ptr_array_new();
        space->runtime_before = space->runtime;
        space->summarised_before = space->summarised;
    }
}

static void find_runtime_ranges(ModelHeap *heap) {
    for (SpaceId space = 0; space < SPACE_RUNTIME; space++)
        g_array_set_size(heap->spaces[space].runtime_ranges, 0);
    for (const ModelObject *object = NULL; (object = model_heap_next_runtime(heap, object));)
        add_runtime_range(heap, object);
}

void model_heap_end_collection(ModelHeap *heap) {
    heap->is_reshuffled = true;
    if (heap->has_runtime_changed) find_runtime_ranges(heap);
    heap->has_runtime_changed = false;
    for (ModelSpace *space = heap->spaces; space < heap->spaces + SPACE_RUNTIME && space->before; space++) {
        for (uint32_t i = 0; i < space->before->len; i++) {
            ModelObject *object = space->before->pdata[i];
            if (!object->is_marked && !object->is_forwarded && !object->is_adjusted && !object->has_moved)
                continue;
            object_table_edit(&heap->objects, object->id);
            object->is_marked = object->is_forwarded = object->is_adjusted = object->has_moved = false;
        }
        g_clear_pointer(&space->before, g_ptr_array_unref);
        g_clear_pointer(&space->settled, g_ptr_array_unref);
        space->runtime_before = space->summarised_before = (Tally){0};
    }
    discard(heap, heap->buried);
}
