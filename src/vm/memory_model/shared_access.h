/* Reads and writes as threads make them, which go through the model while the VM watches (see memory.h).
 *
 * Any of these may let other threads run before it acts, so objects and values are passed where the collector
 * knows of them. */
#pragma once

#include "vm/heap/access.h"
#include "vm/threads/thread.h"

typedef struct {
    Handle object;
    size_t offset;
    char type;
    AccessOrder order;
    bool is_final;
    bool is_partial; /* an atomic operation on a byte or a short is made of one on its whole word */
    bool is_retried; /* a read that only feeds the loop around a compare-and-set */
} SharedAccess;

Slot memory_read_watched(Thread *thread, const SharedAccess *access);

/* These two do all but the store into the heap. The second gives what it has found. */
void memory_prepare_write(Thread *thread, const SharedAccess *access, const Slot *value);
Slot memory_prepare_update(Thread *thread, const SharedAccess *access, const Slot *expected,
                           const Slot *value);

static inline Slot shared_load(const Vm *vm, const SharedAccess *access) {
    return access_load(vm, *access->object, access->offset, access->type);
}

static inline void shared_store(Vm *vm, const SharedAccess *access, Slot value) {
    access_store_in(vm, *access->object, access->offset, access->type, value,
                    access->order == ORDER_VOLATILE);
}

static inline Slot memory_read(Thread *thread, const SharedAccess *access) {
    return thread->vm->memory.is_watching ? memory_read_watched(thread, access)
                                          : shared_load(thread->vm, access);
}

static inline void memory_write(Thread *thread, const SharedAccess *access, const Slot *value) {
    if (thread->vm->memory.is_watching) memory_prepare_write(thread, access, value);
    shared_store(thread->vm, access, *value);
}

/* Stores the value if the expected one is there. Gives what it has found. */
static inline Slot memory_update(Thread *thread, const SharedAccess *access, const Slot *expected,
                                 const Slot *value) {
    Vm *vm = thread->vm;
    Slot found = vm->memory.is_watching ? memory_prepare_update(thread, access, expected, value)
                                        : shared_load(vm, access);
    if (values_are_equal(found, *expected, access->type)) shared_store(vm, access, *value);
    return found;
}

/* ---- Only while it watches ---- */

/* System.arraycopy, once its arguments have been checked. */
void memory_copy(Thread *thread, Handle from, int32_t from_start, Handle to, int32_t to_start, int32_t count);

/* The clone has got the newest values of the original. This reads and writes them as the thread would have.
 */
void memory_finish_clone(Thread *thread, Handle original, Handle clone);
