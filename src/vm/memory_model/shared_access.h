/* Reads and writes as threads make them while the VM watches (see memory.h). Otherwise the first three just
 * do it.
 *
 * Any of these may let other threads run before it acts, so objects and values are passed where the collector
 * knows of them. */
#pragma once

#include "events/events.h"
#include "vm/types.h"

typedef struct {
    Handle object;
    size_t offset;
    char type;
    AccessOrder order;
    bool is_final;
    bool is_partial; /* an atomic operation on a byte or a short is made of one on its whole word */
    bool is_retried; /* a read that only feeds the loop around a compare-and-set */
} SharedAccess;

Slot memory_read(Thread *thread, const SharedAccess *access);
void memory_write(Thread *thread, const SharedAccess *access, const Slot *value);

/* Stores the value if the expected one is there. Gives what it has found. */
Slot memory_update(Thread *thread, const SharedAccess *access, const Slot *expected, const Slot *value);

/* System.arraycopy, once its arguments have been checked. */
void memory_copy(Thread *thread, Handle from, int32_t from_start, Handle to, int32_t to_start, int32_t count);

/* The clone has got the newest values of the original. This reads and writes them as the thread would have.
 */
void memory_finish_clone(Thread *thread, Handle original, Handle clone);
