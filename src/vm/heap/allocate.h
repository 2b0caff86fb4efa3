/* Making objects. Each function that takes a thread may collect, and gives 0 with an exception if it fails.
 * It is a runtime object if the thread is doing the JDK's housekeeping. */
#pragma once

#include "vm/heap/access.h"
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
    return *counter = G_LIKELY(*counter < RUNTIME_OBJECT_BIT - 1) ? *counter + 1 : 1;
}

/* Most objects are small, and a few stores clear them sooner than a call of memset would. */
static ALWAYS_INLINE Ref object_format(Vm *vm, uint8_t *memory, Object header, size_t size) {
    if (size <= 3 * sizeof(Object)) {
        memset(memory + size - sizeof(Object), 0, sizeof(Object));
        if (size > 2 * sizeof(Object)) memset(memory + sizeof(Object), 0, sizeof(Object));
    } else {
        memset(memory + sizeof(Object), 0, size - sizeof(Object));
    }
    *(Object *)memory = header;
    return object_ref(vm, memory);
}

/* The fast path, for the program's objects that have no finalizer: bumps the top of the thread's TLAB, or of
 * Eden if there are no TLABs. Gives 0, with no exception and no collection, if more has to be done. */
static ALWAYS_INLINE Ref eden_try_allocate(Vm *vm, const Thread *thread, const Class *class, size_t size,
                                           int32_t length, SiteIndex site) {
    Heap *heap = &vm->heap;
    Space *eden = thread->allocation_space;
    if (G_UNLIKELY(size > space_free(eden) || size >= heap->fast_size_limit || vm->tracer.is_on)) return 0;
    uint8_t *memory = eden->top;
    eden->top += size;
    Object header = {.number = next_object_number(&heap->next_number),
                     .site = site,
                     .class_id = class->id,
                     .length = length};
    return object_format(vm, memory, header, size);
}

/* ---- Ballast ---- */

/* Objects that HotSpot keeps in the heap, and that this VM has no use for. They take their room all the same,
 * since it decides when the first collections come and what fits a survivor space. A scale model has none. */

/* HotSpot holds the resolved strings and call sites of a class in an array. Here each is a root. */
MUST_CHECK bool ballast_add_for_class(Thread *thread, Class *class);

/* From JDK 21 on, class data sharing starts Old with an archive of ready-made objects, in place of most that
 * the boot would make. So here the boot makes them in Old, and ballast stands for the rest of the archive. */
bool ballast_has_archive(const Vm *vm);

/* At the end of the boot. */
MUST_CHECK bool ballast_add_for_boot(Thread *thread);
