/* Objects and spaces. A reference may name an object that is not there, as those of dead objects do. */
#include "events/packed_objects.h"
#include "model/explain/collector.h"
#include "model/validation/rules.h"

#define LARGEST_SPACE (64 * GB) /* twice what compressed references reach */

enum { OBJECT_ALIGNMENT = 8 };

static bool lies_in(const Model *model, SpaceId space, uint64_t offset, uint64_t size) {
    return offset + size <= model->heap.spaces[space].max_capacity;
}

/* ---- Objects ---- */

/* None is 0. They are hashed with a random factor, so that no file can make them collide. */
static bool are_distinct(const Validator *validator, const ObjectId *ids, size_t count) {
    size_t rising = 1;
    while (rising < count && ids[rising] > ids[rising - 1]) rising++;
    if (rising >= count) return true;
    unsigned bits = g_bit_storage(count) + 1;
    g_autofree ObjectId *seen = g_new0(ObjectId, (size_t)1 << bits);
    for (size_t i = 0; i < count; i++) {
        uint64_t mixed = ids[i] * validator->hash_factor;
        size_t slot = (size_t)((mixed ^ mixed >> 32) * validator->hash_factor >> (64 - bits));
        for (; seen[slot]; slot = (slot + 1) & (((size_t)1 << bits) - 1))
            if (seen[slot] == ids[i]) return false;
        seen[slot] = ids[i];
    }
    return true;
}

/* A Class object has static fields beyond those of its own class. */
static ALWAYS_INLINE bool has_size_of_class(const AllocateEvent *event, const ModelClass *class) {
    if (!class->element)
        return event->length == -1 && event->size >= MAX(class->instance_size, OBJECT_HEADER_SIZE);
    return event->length >= 0 &&
           event->size == align_up(model_element_offset(class, (uint64_t)event->length), OBJECT_ALIGNMENT);
}

static ALWAYS_INLINE bool may_be_abridged(const AllocateEvent *event, const ModelClass *class) {
    return !event->is_abridged || (descriptor_is_reference(class->element) && event->size > ABRIDGED_SIZE);
}

static ALWAYS_INLINE bool may_come(const Model *model, const AllocateEvent *event) {
    const ModelClass *class = id_list_get(model->metaspace.classes, event->class_id);
    return event->id && !object_table_find(&model->heap.objects, event->id) &&
           (object_id_is_runtime(event->id) || event->space != SPACE_RUNTIME) && class &&
           has_size_of_class(event, class) && may_be_abridged(event, class) && !model->collecting.is_active &&
           lies_in(model, event->space, event->offset, event->size);
}

static bool has_room_for_id(Validator *validator, ObjectId id) {
    return validator->model->heap.objects.volumes[object_volume_number(id)] ||
           validator_charge(validator, sizeof(ObjectVolume));
}

static bool allocate_is_sound(Validator *validator, const AllocateEvent *event) {
    return may_come(validator->model, event) && validator_can_afford(validator, described_size(event)) &&
           has_room_for_id(validator, event->id);
}

static bool objects_are_sound(Validator *validator, const Event *event) {
    if (validator->model->phase != MODEL_KEYFRAME || event->tail.size > MOST_PACKED_BYTES) return false;
    ObjectId ids[MOST_PACKED_BYTES / sizeof(PackedObject)];
    size_t count = 0;
    ObjectUnpacker each = unpacker_of(event);
    for (; unpacker_next(&each); ids[count++] = each.object.id) {
        bool has_room = count && object_volume_number(each.object.id) == object_volume_number(ids[count - 1]);
        if (!may_come(validator->model, &each.object) ||
            !(has_room || has_room_for_id(validator, each.object.id)))
            return false;
    }
    return each.rest.size == 0 && are_distinct(validator, ids, count) &&
           validator_can_afford(validator, event->tail.size);
}

static bool revealed_is_sound(Validator *validator, const RevealedEvent *event, size_t size) {
    const ModelObject *known = model_object(validator->model, event->object.id);
    const ModelSpace *space = &validator->model->heap.spaces[event->object.space];
    if (known) return event->offset + size <= object_known_size(known);
    return !object_id_is_runtime(event->object.id) && space->summarised.count > 0 &&
           space->summarised_by_age[event->object.age] >= event->object.size &&
           allocate_is_sound(validator, &event->object) &&
           event->offset + size <= described_size(&event->object);
}

static bool summary_is_sound(const Model *model, SpaceId space, Bytes tail) {
    const uint64_t *bytes_by_age = (const uint64_t *)tail.data;
    if (tail.size != (MAX_AGE + 1) * sizeof *bytes_by_age) return false;
    for (uint32_t age = 0; age <= MAX_AGE; age++)
        if (bytes_by_age[age] > model->heap.spaces[space].max_capacity) return false;
    return true;
}

static bool census_is_sound(Validator *validator, const CensusEvent *event) {
    return model_class(validator->model, event->class_id) && event->count > 0 && event->bytes > 0 &&
           validator_charge(validator, sizeof *event);
}

static bool write_is_sound(const Model *model, const WriteEvent *event, size_t size) {
    const ModelObject *object = model_object(model, event->id);
    return object && event->offset + size <= object_known_size(object);
}

/* Only the runtime region changes outside a collection. */
static bool is_being_collected(const Model *model, SpaceId space) {
    return space == SPACE_RUNTIME || model->heap.spaces[space].before;
}

static bool moved_is_sound(const Model *model, const MovedEvent *event) {
    const ModelObject *object = model_object(model, event->id);
    return object && !object->has_moved && is_being_collected(model, event->space) &&
           (object->space == SPACE_RUNTIME) == (event->space == SPACE_RUNTIME) &&
           lies_in(model, event->space, event->offset, object->size);
}

/* The model carries out a step of the collector only when the next one comes. */
static ObjectId object_of_step(const Event *step) {
    switch (step->type) {
    case EVENT_GC_MOVE: return step->gc_move.object;
    case EVENT_GC_MARK: return step->gc_mark.object;
    case EVENT_GC_FORWARD: return step->gc_forward.object;
    case EVENT_GC_ADJUST: return step->gc_adjust.object;
    default: return 0;
    }
}

static bool freed_is_sound(const Validator *validator, SpaceId space, Bytes tail) {
    const Model *model = validator->model;
    const ObjectId *ids = (const ObjectId *)tail.data;
    size_t count = tail.size / sizeof *ids;
    for (size_t i = 0; i < count; i++) {
        const ModelObject *object = model_object(model, ids[i]);
        if (!object || object->space != space || object->has_moved ||
            ids[i] == object_of_step(&model->current))
            return false;
    }
    return (is_being_collected(model, space) || collector_texts(model)->counts_references) &&
           are_distinct(validator, ids, count);
}

static bool pooled_is_sound(const Validator *validator, size_t count, Bytes tail) {
    const ObjectId *ids = (const ObjectId *)tail.data;
    if (tail.size != count * sizeof *ids) return false;
    for (size_t i = 0; i < count; i++) {
        const ModelObject *string = model_object(validator->model, ids[i]);
        if (!string || string->is_pooled) return false;
    }
    return are_distinct(validator, ids, count);
}

/* ---- What the collector goes by ---- */

static bool is_name(const char name[NAME_SIZE]) {
    size_t length = 0;
    while (length < NAME_SIZE && (g_ascii_isalnum(name[length]) || name[length] == '-')) length++;
    return length > 0 && length < NAME_SIZE && !name[length];
}

static bool shape_is_sound(const Model *model, const ShapeEvent *event, Bytes tail) {
    uint32_t space_count = event->space_count;
    if (event->region_size & (event->region_size - 1)) return false; /* it is no power of two */
    HeapShape shape = {.space_count = (uint8_t)space_count};
    if (model->heap.shape.space_count || !space_count || tail.size != shape_bytes(&shape).size) return false;
    memcpy(&shape, tail.data, tail.size);
    for (SpaceId id = 0; id < space_count; id++)
        if (!is_name(shape.spaces[id].name) || shape.spaces[id].role >= ROLE_RUNTIME) return false;
    const CollectorTexts *texts = is_name(shape.collector) ? collector_texts_find(shape.collector) : NULL;
    return shape.space_count == space_count && texts && texts->has_regions == (event->region_size > 0);
}

static bool region_is_sound(Validator *validator, const RegionEvent *event, Bytes cards) {
    const ModelHeap *heap = &validator->model->heap;
    uint64_t size = heap->region_size;
    uint32_t count = event->index + 1;
    return size && count * size <= model_space_with(heap, ROLE_OLD)->max_capacity && event->used <= size &&
           event->marked <= size && event->mark_top <= size &&
           cards.size == region_listed_cards(event) * sizeof(uint32_t) &&
           validator_charge(validator, event->kind == REGION_UNCOMMITTED
                                           ? 0
                                           : (count - MIN(count, heap->regions->len)) * sizeof(ModelRegion));
}

static bool space_is_sound(const Model *model, const SpaceEvent *event) {
    const ModelSpace *space = &model->heap.spaces[event->space];
    return (event->space < model->heap.shape.space_count || event->space == SPACE_RUNTIME) &&
           event->used <= event->capacity && event->capacity <= event->max_capacity &&
           event->max_capacity <= LARGEST_SPACE &&
           (!space->max_capacity || event->max_capacity == space->max_capacity);
}

static bool cards_are_sound(Validator *validator, size_t first, Bytes states) {
    const ModelHeap *heap = &validator->model->heap;
    for (size_t i = 0; i < states.size; i++) {
        if (states.data[i] > 1) return false;
    }
    size_t end = first + states.size;
    const ModelSpace *old = model_space_with(heap, ROLE_OLD);
    return states.size > 0 && shape_has(&heap->shape, ROLE_OLD) &&
           end <= align_up(old->max_capacity, CARD_SIZE) / CARD_SIZE &&
           validator_charge(validator, end - MIN(end, heap->cards->len));
}

/* A thread that takes no step may allocate before it has been described. */
static bool tlab_is_sound(const Model *model, const TlabEvent *event) {
    return event->size == 0 ||
           (model->heap.tlabs->len < MOST_IDS &&
            lies_in(model, shape_find(&model->heap.shape, ROLE_EDEN), event->offset, event->size));
}

static bool cycle_is_sound(const Model *model, Bytes tail) {
    for (size_t i = 0; i < tail.size / sizeof(ObjectId); i++)
        if (!model_object(model, ((const ObjectId *)tail.data)[i])) return false;
    return true;
}

static bool root_is_sound(Validator *validator, size_t index) {
    size_t count = validator->model->heap.roots->len;
    return index < count ||
           (index < MOST_IDS && validator_charge(validator, (index + 1 - count) * sizeof(RootEvent)));
}

bool heap_event_is_sound(Validator *validator, const Event *event) {
    const Model *model = validator->model;
    switch (event->type) {
    case EVENT_ALLOCATE: return allocate_is_sound(validator, &event->allocate);
    case EVENT_OBJECTS: return objects_are_sound(validator, event);
    case EVENT_WRITE: return write_is_sound(model, &event->write, event->tail.size);
    case EVENT_HASHED: return model_object(model, event->hashed.id) != NULL;
    case EVENT_COUNTED: return model_object(model, event->counted.id) != NULL;
    case EVENT_INFLATED: return model_object(model, event->inflated.id) != NULL;
    case EVENT_REVEALED: return revealed_is_sound(validator, &event->revealed, event->tail.size);
    case EVENT_SUMMARY: return summary_is_sound(model, event->summary.space, event->tail);
    case EVENT_CENSUS: return census_is_sound(validator, &event->census);
    case EVENT_MOVED: return moved_is_sound(model, &event->moved);
    case EVENT_FREED: return freed_is_sound(validator, event->freed.space, event->tail);
    case EVENT_POOLED: return pooled_is_sound(validator, event->pooled.count, event->tail);
    case EVENT_SHAPE: return shape_is_sound(model, &event->shape, event->tail);
    case EVENT_REGION: return region_is_sound(validator, &event->region, event->tail);
    case EVENT_SPACE: return space_is_sound(model, &event->space);
    case EVENT_CARDS: return cards_are_sound(validator, event->cards.first, event->tail);
    case EVENT_TLAB: return tlab_is_sound(model, &event->tlab);
    case EVENT_ROOT: return root_is_sound(validator, event->root.index);
    case EVENT_NATIVE_BLOCK: return event->native_block.is_freed || model->heap.native_blocks->len < MOST_IDS;
    case EVENT_CYCLE: return cycle_is_sound(model, event->tail);
    case EVENT_WORK_LIST:
    case EVENT_SCANNED: return model->collecting.is_active;
    case EVENT_WORKER:
        return model->collecting.is_active &&
               MAX(event->worker.index, event->worker.victim) < model->workers.list->len;
    case EVENT_DENSE_PREFIX:
    case EVENT_SIZING: return model->collecting.is_active;
    case EVENT_LIMITS: return true;
    default: return false;
    }
}
