/* An object in the heap. Its size and the offsets of its fields are HotSpot's. The 8 bytes that HotSpot calls
 * the mark word hold the same facts in another arrangement, to make room for the object's number. */
#pragma once

#include "vm/loading/class.h"
#include "vm/machine.h"

typedef struct {
    union {
        ObjectId number; /* 0 for a filler */
        Ref forward;     /* where it has gone or will go, during a collection */
    };
    uint32_t is_forwarded : 1;
    uint32_t is_marked : 1;
    uint32_t is_hashed : 1;
    uint32_t age : 4;
    uint32_t placement : 4; /* a Placement, which only the viewer needs */
    uint32_t has_monitor : 1;
    uint32_t is_inflated : 1;  /* HotSpot's would have become a real monitor */
    uint32_t site : SITE_BITS; /* or its monitor: see sites.h */
    ClassId class_id;
    int32_t length; /* only in an array; an instance's first field is here */
} Object;

static_assert(sizeof(Object) == ARRAY_HEADER_SIZE, "the header has HotSpot's size");

static inline Object *object_at(const Vm *vm, Ref ref) {
    return (Object *)(vm->heap.base + (size_t)ref * WORD_SIZE);
}

static inline Ref object_ref(const Vm *vm, const void *object) {
    return (Ref)((size_t)((const uint8_t *)object - vm->heap.base) / WORD_SIZE);
}

static inline void *object_address(const Vm *vm, Ref ref, size_t offset) {
    return (uint8_t *)object_at(vm, ref) + offset;
}

static inline Class *class_by_id(const Vm *vm, ClassId id) {
    return vm->metaspace.classes->pdata[id];
}

static inline Class *class_of(const Vm *vm, Ref ref) {
    return class_by_id(vm, object_at(vm, ref)->class_id);
}

static inline ObjectId object_number(const Vm *vm, Ref ref) {
    return ref ? object_at(vm, ref)->number : 0;
}

/* Not while it is forwarded. */
static inline bool object_is_runtime(const Object *object) {
    return object->number & RUNTIME_OBJECT_BIT;
}

/* Whether it is one of the program's, and has been made after the one of that number. */
static inline bool object_is_newer(const Vm *vm, Ref ref, ObjectId number) {
    return !object_is_runtime(object_at(vm, ref)) && object_at(vm, ref)->number > number;
}

/* It is neither a filler, nor what an object that has moved leaves behind. */
static inline bool object_is_there(const Object *object) {
    return !object->is_forwarded && object->number;
}

/* The index of the object's monitor, or 0 while nobody locks it. */
static inline uint32_t object_monitor(const Vm *vm, Ref ref) {
    const Object *object = object_at(vm, ref);
    return object->has_monitor ? object->site : 0;
}

/* ---- Arrays ---- */

static inline int32_t array_length(const Vm *vm, Ref array) {
    return object_at(vm, array)->length;
}

static inline void *array_data(const Vm *vm, Ref array) {
    return object_at(vm, array) + 1;
}

static inline size_t array_offset(size_t element_size, int32_t index) {
    return ARRAY_HEADER_SIZE + element_size * (size_t)index;
}

static inline size_t array_size(const Class *class, int32_t length) {
    return size_saturated(
        align_up(ARRAY_HEADER_SIZE + (uint64_t) class->element_size * (uint32_t)length, WORD_SIZE));
}

static inline bool array_has_range(const Vm *vm, Ref array, int32_t start, int32_t count) {
    return start >= 0 && count >= 0 && count <= array_length(vm, array) - start;
}

/* ---- The header ---- */

int32_t object_identity_hash(Vm *vm, Ref ref);

/* For what a thin lock has no room for: queues of threads, or a new hash. */
void object_inflate(Vm *vm, Ref ref);

/* ---- For the collector and the tracer ---- */

/* Whether the collector deals with the object of this number without a step: it is one of the JDK's own, or
 * the collection has taken so many steps that nobody will follow them. */
static inline bool object_is_folded(const Vm *vm, ObjectId number) {
    return number & RUNTIME_OBJECT_BIT || vm->tracer.step_count >= vm->heap.folded_from;
}

static inline size_t object_size(const Vm *vm, const Object *object) {
    const Class *class = class_by_id(vm, object->class_id);
    if (class->element) return array_size(class, object->length);
    if (class != vm->known.class_class) return class->instance_size;
    return *(const uint32_t *)((const uint8_t *)object + vm->known.mirror_size);
}

/* Goes through the objects and fillers of one space, in the order of heap_next_part_of. */
typedef struct {
    const Vm *vm;
    SpaceId space;
    const Space *part;
    uint8_t *next;
} SpaceWalk;

/* NULL after the last. */
static inline Object *space_walk_next(SpaceWalk *walk) {
    while (!walk->part || walk->next >= walk->part->top) {
        walk->part = heap_next_part_of(&walk->vm->heap, walk->space, walk->part);
        if (!walk->part) return NULL;
        walk->next = walk->part->bottom;
    }
    Object *object = (Object *)walk->next;
    walk->next += object_size(walk->vm, object);
    return object;
}

/* Downwards, or to a place apart. Most objects are too small to be worth a call of memmove. */
static ALWAYS_INLINE void object_move(Object *to, const Object *from, size_t size) {
    if (size > 4 * sizeof(Object)) {
        memmove(to, from, size);
        return;
    }
    uint64_t last_word = *(const uint64_t *)((const uint8_t *)from + size - WORD_SIZE);
    for (size_t i = 0; i < 4; i++) {
        if (i < size / sizeof(Object)) memmove(&to[i], &from[i], sizeof(Object));
    }
    *(uint64_t *)((uint8_t *)to + size - WORD_SIZE) = last_word;
}

#define FILLER_ROOM sizeof(Object)

/* Makes unused memory look like an array, so that its space can still be walked. It needs FILLER_ROOM. */
void object_make_filler(const Vm *vm, uint8_t *start, size_t size);

/* Visits the object's references in ascending order, except the referent of a Reference. */
static ALWAYS_INLINE void object_visit_strong(const Vm *vm, Object *object, RefVisitor *visit,
                                              void *context) {
    const Class *class = class_by_id(vm, object->class_id);
    uint8_t *bytes = (uint8_t *)object;
    for (uint32_t i = 0; i < class->reference_count; i++)
        visit(context, (Ref *)(bytes + class->reference_offsets[i]));
    int32_t count = 0;
    if (class->element == 'L') count = object->length;
    if (class == vm->known.class_class) count = *(int32_t *)(bytes + vm->known.mirror_static_references);
    /* Elements follow an array's header, and static fields follow a mirror's own. */
    for (int32_t i = 0; i < count; i++)
        visit(context, (Ref *)(bytes + class->instance_size + (size_t)i * vm->heap.reference_size));
}

/* Where a Reference holds its referent; NULL for any other object. */
static inline Ref *object_referent(const Vm *vm, Object *object) {
    if (class_by_id(vm, object->class_id)->strength == STRENGTH_STRONG) return NULL;
    return (Ref *)((uint8_t *)object + vm->known.reference_referent);
}

static ALWAYS_INLINE void object_visit_all(const Vm *vm, Object *object, RefVisitor *visit, void *context) {
    object_visit_strong(vm, object, visit, context);
    Ref *referent = object_referent(vm, object);
    if (referent) visit(context, referent);
}
