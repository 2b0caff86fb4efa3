/* Events only ever append to a space's list. What has died or left is taken off in one pass before the next
 * step, so a collection of n objects costs O(n). */
#include "model/heap.h"

#include "classfile/descriptor.h"

void model_heap_init(ModelHeap *heap) {
    *heap = (ModelHeap){
        .objects = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .roots = g_array_new(false, true, sizeof(ObjectId)),
        .freed = g_ptr_array_new_with_free_func(g_free),
    };
    for (SpaceId space = 0; space < SPACE_COUNT; space++) heap->spaces[space].objects = g_ptr_array_new();
}

void model_heap_clear(ModelHeap *heap) {
    for (SpaceId space = 0; space < SPACE_COUNT; space++) g_ptr_array_unref(heap->spaces[space].objects);
    g_hash_table_unref(heap->objects);
    g_array_unref(heap->roots);
    g_ptr_array_unref(heap->freed);
}

ModelObject *model_heap_find(const ModelHeap *heap, ObjectId id) {
    return g_hash_table_lookup(heap->objects, GUINT_TO_POINTER(id));
}

static void fold_space(ModelHeap *heap, const SpaceEvent *event) {
    ModelSpace *space = &heap->spaces[event->space];
    *space = (ModelSpace){event->capacity, event->max_capacity, event->used, event->is_from, space->objects};
}

static void enter_space(ModelHeap *heap, ModelObject *object) {
    ModelSpace *space = &heap->spaces[object->space];
    g_ptr_array_add(space->objects, object);
    space->used = MAX(space->used, object->offset + object->size);
}

static void fold_allocate(ModelHeap *heap, const ModelMetaspace *metaspace, const AllocateEvent *event) {
    ModelObject *object = g_malloc0(sizeof *object + event->size);
    object->id = event->id;
    object->space = event->space;
    object->class = id_list_get(metaspace->classes, event->class_id);
    object->offset = event->offset;
    object->size = event->size;
    object->length = event->length;
    object->age = (uint8_t)event->age;
    g_hash_table_insert(heap->objects, GUINT_TO_POINTER(object->id), object);
    enter_space(heap, object);
    heap->graph_revision++;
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
    ModelObject *object = model_heap_find(heap, event->id);
    assert(object && event->offset + bytes.size <= object->size);
    memcpy(object->bytes + event->offset, bytes.data, bytes.size);
    if (may_hold_reference(object, event->offset, bytes.size)) heap->graph_revision++;
}

static void fold_moved(ModelHeap *heap, const MovedEvent *event) {
    ModelObject *object = model_heap_find(heap, event->id);
    assert(object);
    SpaceId from = object->space;
    object->space = event->space;
    object->offset = event->offset;
    object->age = (uint8_t)event->age;
    heap->is_untidy[from] = heap->is_untidy[event->space] = true;
    if (from != event->space) enter_space(heap, object);
}

static void fold_freed(ModelHeap *heap, Bytes tail) {
    const ObjectId *ids = (const ObjectId *)tail.data;
    for (size_t i = 0; i < tail.size / sizeof *ids; i++) {
        ModelObject *object = model_heap_find(heap, ids[i]);
        assert(object);
        g_hash_table_steal(heap->objects, GUINT_TO_POINTER(object->id));
        object->is_freed = true;
        heap->is_untidy[object->space] = true;
        g_ptr_array_add(heap->freed, object);
    }
    heap->graph_revision++;
}

static void fold_root(ModelHeap *heap, const RootEvent *event) {
    if (event->index >= heap->roots->len) g_array_set_size(heap->roots, event->index + 1);
    g_array_index(heap->roots, ObjectId, event->index) = event->object;
    heap->graph_revision++;
}

void model_heap_fold(ModelHeap *heap, const ModelMetaspace *metaspace, const Event *event) {
    switch (event->type) {
    case EVENT_SPACE: fold_space(heap, &event->space); break;
    case EVENT_ALLOCATE: fold_allocate(heap, metaspace, &event->allocate); break;
    case EVENT_WRITE: fold_write(heap, &event->write, event->tail); break;
    case EVENT_MOVED: fold_moved(heap, &event->moved); break;
    case EVENT_FREED: fold_freed(heap, event->tail); break;
    case EVENT_ROOT: fold_root(heap, &event->root); break;
    default: g_assert_not_reached();
    }
}

static int compare_offsets(const void *left, const void *right) {
    uint64_t a = (*(ModelObject *const *)left)->offset, b = (*(ModelObject *const *)right)->offset;
    return (a > b) - (a < b);
}

static void tidy_space(GPtrArray *objects, SpaceId space, bool keeps_forwarded) {
    uint32_t kept = 0;
    uint64_t last_offset = 0;
    bool is_sorted = true;
    for (uint32_t i = 0; i < objects->len; i++) {
        ModelObject *object = objects->pdata[i];
        if (object->is_freed || (object->space != space && !keeps_forwarded)) continue;
        is_sorted &= object->offset >= last_offset;
        last_offset = object->offset;
        objects->pdata[kept++] = object;
    }
    g_ptr_array_set_size(objects, (int)kept);
    if (!is_sorted && !keeps_forwarded) g_ptr_array_sort(objects, compare_offsets);
}

void model_heap_tidy(ModelHeap *heap, bool keeps_forwarded) {
    if (keeps_forwarded && heap->freed->len == 0) return;
    for (SpaceId space = 0; space < SPACE_COUNT; space++) {
        if (!heap->is_untidy[space]) continue;
        tidy_space(heap->spaces[space].objects, space, keeps_forwarded);
        heap->is_untidy[space] = keeps_forwarded;
    }
    if (heap->freed->len) g_ptr_array_set_size(heap->freed, 0);
}
