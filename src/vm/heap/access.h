/* The one way into the fields and elements of objects, for the interpreter, natives and Unsafe alike.
 *
 * A store of a reference dirties a card. All else that has to know of stores is a watcher, and together they
 * cost one test of a byte while there is none. `type` is a descriptor letter. Where it is a constant, an
 * access compiles to a single load or store. */
#pragma once

#include "vm/heap/object.h"

typedef enum {
    WATCHER_HOOK = 1 << 0,   /* heap.store_hook is called before each store */
    WATCHER_TRACER = 1 << 1, /* and the tracer after it, if that is on or has watchpoints */
    WATCHER_MEMORY =
        1 << 2, /* the memory model has seen it already, as it must each load: no code may go round it */
} StoreWatcher;

/* One that is about to happen, so the old value is still in the object. */
struct Store {
    Ref object;
    size_t offset, size;
    const void *new_value; /* NULL if it is not known in advance */
    char type;             /* 0 for a range of fields or elements */
    bool is_volatile;
};

static inline void access_watch(Heap *heap, StoreWatcher watcher, bool is_on) {
    heap->store_watchers = is_on ? heap->store_watchers | watcher : heap->store_watchers & ~watcher;
}

/* For a barrier that needs more than a card, or a memory model. NULL takes it away. */
static inline void access_set_hook(Heap *heap, StoreHook *hook) {
    heap->store_hook = hook;
    access_watch(heap, WATCHER_HOOK, hook);
}

static ALWAYS_INLINE size_t access_size(char type) {
    return type == 'Z' || type == 'B'   ? 1
           : type == 'C' || type == 'S' ? 2
           : type == 'J' || type == 'D' ? 8
                                        : 4;
}

/* ---- Loads ---- */

/* As a slot holds it. Unsafe may ask for any address, aligned or not. */
static ALWAYS_INLINE Slot value_load(const void *address, char type) {
    const union __attribute__((packed)) {
        int8_t b;
        uint16_t c;
        int16_t s;
        int32_t i;
        int64_t l;
        double d;
    } *at = address;
    switch (type) {
    case 'Z': return slot_int((uint8_t)at->b);
    case 'B': return slot_int(at->b);
    case 'C': return slot_int(at->c);
    case 'S': return slot_int(at->s);
    case 'J': return slot_long(at->l);
    case 'D': return slot_double(at->d);
    default: return slot_int(at->i);
    }
}

/* Bit for bit, as a compare-and-set has it. */
static inline bool values_are_equal(Slot a, Slot b, char type) {
    return value_load(&a, type).bits == value_load(&b, type).bits;
}

static ALWAYS_INLINE Slot access_load(const Vm *vm, Ref object, size_t offset, char type) {
    return value_load(object_address(vm, object, offset), type);
}

static inline Ref object_get_ref(const Vm *vm, Ref object, size_t offset) {
    return access_load(vm, object, offset, 'L').ref;
}

static inline int32_t object_get_int(const Vm *vm, Ref object, size_t offset) {
    return access_load(vm, object, offset, 'I').i;
}

static inline Ref array_get_ref(const Vm *vm, Ref array, int32_t index) {
    return object_get_ref(vm, array, array_offset(vm->heap.reference_size, index));
}

/* For what has been fetched by a way that does not keep it alive, as from a Reference or the string pool. A
 * concurrent cycle must hear of that, since the program may now store it where the cycle has already been. */
static inline Ref access_keep_alive(Vm *vm, Ref object) {
    if (vm->heap.weak_load_hook) vm->heap.weak_load_hook(vm, object);
    return object;
}

/* ---- Stores ---- */

typedef enum { STORE_FIELD = 0, STORE_VOLATILE = 1 << 0, STORE_ELEMENT = 1 << 1 } StoreKind;

/* Whose card stands for a reference: the element's own, and for a field the header's. */
static inline const void *access_carded_address(const Vm *vm, const Object *holder, const void *place) {
    return class_by_id(vm, holder->class_id)->element ? place : holder;
}

/* Cold, so that the compiler moves the call out of the way of every store. */
__attribute__((cold)) void access_store_watched(Vm *vm, const Store *store);

static ALWAYS_INLINE void access_store(Vm *vm, Ref object, size_t offset, char type, Slot value,
                                       StoreKind kind) {
    uint64_t bits =
        access_size(type) == sizeof bits ? value.bits : value.u; /* so that it is read only once */
    if (type == 'L' || type == '[')
        card_table_dirty(&vm->heap.cards, object_address(vm, object, kind & STORE_ELEMENT ? offset : 0));
    if (vm->heap.store_watchers)
        access_store_watched(
            vm, &(Store){object, offset, access_size(type), &(Slot){bits}, type, kind & STORE_VOLATILE});
    else
        memcpy(object_address(vm, object, offset), &bits, access_size(type));
}

static inline void object_set_ref(Vm *vm, Ref object, size_t offset, Ref value) {
    access_store(vm, object, offset, 'L', slot_ref(value), STORE_FIELD);
}

static inline void array_set_ref(Vm *vm, Ref array, int32_t index, Ref value) {
    access_store(vm, array, array_offset(vm->heap.reference_size, index), 'L', slot_ref(value),
                 STORE_ELEMENT);
}

/* Into a field or an element, whichever the object has. */
void access_store_in(Vm *vm, Ref object, size_t offset, char type, Slot value, bool is_volatile);

static inline void object_store(Vm *vm, Ref object, size_t offset, char type, Slot value) {
    access_store_in(vm, object, offset, type, value, false);
}

/* Copies bytes from C into an array of numbers, from its byte number `start` on. */
void array_fill(Vm *vm, Ref array, size_t start, Bytes bytes);

/* Copies bytes that may hold references. The ranges may overlap. */
void object_copy(Vm *vm, Ref from, size_t from_offset, Ref to, size_t to_offset, size_t size);

/* C code that puts numbers straight into an object, such as zlib, calls these before and after. */
static inline void object_will_be_written(Vm *vm, Ref object, size_t offset, size_t most_size) {
    if (vm->heap.store_hook) vm->heap.store_hook(vm, &(Store){object, offset, most_size, .new_value = NULL});
}

static inline void object_written(Vm *vm, Ref object, size_t offset, size_t size) {
    if (vm->heap.store_watchers & WATCHER_TRACER) tracer_hear_write(vm, object, offset, size);
}
