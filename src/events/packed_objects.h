/* The tail of an `objects` event. For each object it has a PackedObject, and then the bytes that follow the
 * object's header, as a `write` has them. That takes next to no work on either side, and compresses well. */
#pragma once

#include "events/events.h"

/* See AllocateEvent. */
typedef struct {
    ObjectId id_step; /* from the id of the one before, or from 0 */
    ClassId class_id;
    int32_t length, hash;
    uint32_t reference_count;
    MethodId site_method;
    uint16_t site_pc, size;
    uint8_t age, placement, is_inflated, unused;
} PackedObject;

enum { LARGEST_PACKED = 1024, MOST_PACKED_BYTES = 16 * 1024, PACKED_ALIGNMENT = 8 };

static inline bool size_can_be_packed(uint64_t size) {
    return size >= OBJECT_HEADER_SIZE && size <= LARGEST_PACKED && size % PACKED_ALIGNMENT == 0;
}

static inline size_t packed_size(uint64_t object_size) {
    return sizeof(PackedObject) + (size_t)object_size - OBJECT_HEADER_SIZE;
}

/* An object's bytes after its header. They are too few to be worth a call, or the string instruction that GCC
 * would use. */
static ALWAYS_INLINE void packed_copy(uint8_t *to, const uint8_t *from, size_t size) {
    size_t done = PACKED_ALIGNMENT - OBJECT_HEADER_SIZE % PACKED_ALIGNMENT;
    memcpy(to, from, done);
    for (; done < size; done += PACKED_ALIGNMENT) memcpy(to + done, from + done, PACKED_ALIGNMENT);
}

/* ---- Packing ---- */

/* Set the listener, and zero the rest. */
typedef struct {
    void (*listener)(void *context, const Event *event);
    void *context;
    ObjectsEvent event;
    uint64_t next_offset;
    ObjectId last_id;
    size_t size;
    _Alignas(8) uint8_t tail[MOST_PACKED_BYTES];
} ObjectPacker;

/* Tells the listener of those that have been added since the last time. */
static inline void packer_flush(ObjectPacker *packer) {
    if (packer->size)
        packer->listener(packer->context,
                         &(Event){EVENT_OBJECTS, {packer->tail, packer->size}, .objects = packer->event});
    packer->size = packer->last_id = 0;
}

/* Gives the room for the bytes that follow its header. */
static ALWAYS_INLINE uint8_t *packer_add(ObjectPacker *packer, const AllocateEvent *object) {
    if (object->offset != packer->next_offset || object->space != packer->event.space ||
        packer->size + packed_size(object->size) > MOST_PACKED_BYTES)
        packer_flush(packer);
    if (!packer->size) packer->event = (ObjectsEvent){object->space, object->offset};
    PackedObject *packed = (PackedObject *)(packer->tail + packer->size);
    *packed = (PackedObject){
        object->id - packer->last_id, object->class_id,           object->length,      object->hash,
        object->reference_count,      object->site.method,        object->site.pc,     (uint16_t)object->size,
        (uint8_t)object->age,         (uint8_t)object->placement, object->is_inflated, 0};
    packer->last_id = object->id;
    packer->next_offset = object->offset + object->size;
    packer->size += packed_size(object->size);
    return (uint8_t *)(packed + 1);
}

/* ---- Unpacking ---- */

typedef struct {
    Bytes rest;
    AllocateEvent object;
    Bytes contents; /* from OBJECT_HEADER_SIZE on */
} ObjectUnpacker;

static inline ObjectUnpacker unpacker_of(const Event *event) {
    return (ObjectUnpacker){event->tail,
                            .object = {.space = event->objects.space, .offset = event->objects.offset}};
}

/* Goes to the next object. False after the last; and, with bytes left in `rest`, at one that is malformed. */
static ALWAYS_INLINE bool unpacker_next(ObjectUnpacker *unpacker) {
    const PackedObject *packed = (const PackedObject *)unpacker->rest.data;
    if (unpacker->rest.size < sizeof *packed || !size_can_be_packed(packed->size) ||
        unpacker->rest.size < packed_size(packed->size) || packed->hash < 0 || packed->age > MAX_AGE ||
        packed->placement >= PLACEMENT_COUNT)
        return false;
    const AllocateEvent *last = &unpacker->object;
    unpacker->object = (AllocateEvent){.id = last->id + packed->id_step,
                                       .class_id = packed->class_id,
                                       .space = last->space,
                                       .length = packed->length,
                                       .offset = last->offset + last->size,
                                       .size = packed->size,
                                       .age = packed->age,
                                       .placement = packed->placement,
                                       .hash = packed->hash,
                                       .site = {packed->site_method, packed->site_pc},
                                       .is_inflated = packed->is_inflated,
                                       .reference_count = packed->reference_count};
    unpacker->contents = (Bytes){(const uint8_t *)(packed + 1), packed->size - OBJECT_HEADER_SIZE};
    size_t size = packed_size(packed->size);
    unpacker->rest = (Bytes){unpacker->rest.data + size, unpacker->rest.size - size};
    return true;
}
