/* Making objects. Each function that takes a thread may collect, and gives 0 with an exception if it fails.
 * The object goes to the runtime region if the thread is doing the JDK's housekeeping. */
#pragma once

#include "vm/heap/object.h"
#include "vm/interpreter/frame.h"

enum { NOT_AN_ARRAY = -1, MAX_ARRAY_LENGTH = INT32_MAX - 2 };

/* The class must be initialised or on its way there. No constructor runs. */
MUST_CHECK Ref instance_new(Thread *thread, Class *class);
MUST_CHECK Ref array_new(Thread *thread, Class *array_class, int32_t length);
MUST_CHECK Ref array_of_new(Thread *thread, Class *component, int32_t length);
MUST_CHECK Ref multi_array_new(Thread *thread, Class *array_class, const Slot *lengths, int32_t dimensions);
MUST_CHECK Ref byte_array_new(Thread *thread, Bytes bytes);
MUST_CHECK Ref object_clone(Thread *thread, Handle original);

/* For an object whose size its class does not tell. */
MUST_CHECK Ref heap_allocate(Thread *thread, Class *class, size_t size, int32_t length);

static inline ObjectId next_object_number(ObjectId *counter) {
    return *counter = *counter % (RUNTIME_OBJECT_BIT - 1) + 1;
}

static ALWAYS_INLINE Ref object_format(Vm *vm, uint8_t *memory, ObjectId number, Class *class, size_t size,
                                       int32_t length) {
    Object *object = (Object *)memory;
    *object = (Object){.number = number, .class_id = class->id, .length = MAX(length, 0)};
    memset(object + 1, 0, size - sizeof(Object));
    return object_ref(vm, object);
}

/* The fast path: bumps the top of the thread's TLAB, or of Eden if there are no TLABs. Gives 0, with no
 * exception and no collection, if more has to be done. */
static ALWAYS_INLINE Ref eden_try_allocate(Vm *vm, const Thread *thread, Class *class, size_t size,
                                           int32_t length, SiteIndex site) {
    Heap *heap = &vm->heap;
    Space *eden = thread->allocation_space;
    bool is_simple = size <= space_free(eden) && size < heap->fast_size_limit &&
                     thread->frame->mode != MODE_HOUSEKEEPING && !vm->tracer.is_on && !class->has_finalizer;
    if (!is_simple) return 0;
    eden->top += size;
    Ref ref =
        object_format(vm, eden->top - size, next_object_number(&heap->next_number), class, size, length);
    object_at(vm, ref)->site = site;
    return ref;
}
