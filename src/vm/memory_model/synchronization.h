/* What orders threads, besides volatile accesses (JLS 17.4.4). Each does nothing unless the VM watches. */
#pragma once

#include "events/events.h"
#include "vm/types.h"

/* With the program's second thread, this is where watching begins. */
void memory_note_start(Thread *starter, Thread *started);
void memory_note_end(Thread *thread);

/* When it comes to own the monitor, and when it ceases to. Only while the VM watches. */
void memory_note_lock(Thread *thread, ObjectId object);
void memory_note_unlock(Thread *thread, ObjectId object);

/* When it sleeps, parks or yields, which takes a real thread through the kernel. */
void memory_note_pause(Thread *thread);

void memory_note_unpark(Thread *thread, const Thread *target);
void memory_note_permit_taken(Thread *thread);

/* A native has read a volatile field of the JDK's object, such as a Thread's `interrupted`. */
void memory_note_volatile_read(Thread *thread, Ref object, const char *field);

/* Only the edges of a volatile access, for one whose value cannot be followed: in native memory, where the
 * object is 0, or across fields or elements. */
void memory_note_volatile(Thread *thread, ObjectId object, uint32_t offset, SyncKind kind);

/* ORDER_ACQUIRE, ORDER_RELEASE, or ORDER_VOLATILE for a full fence. */
void memory_note_fence(Thread *thread, AccessOrder order);

void memory_note_initialized(Thread *thread, const Class *class);
void memory_note_class_use(Thread *thread, const Class *class);

/* Whether other threads ran beside its initialiser, so that each use of the class has to be noted. */
bool memory_watches_class(const Vm *vm, const Class *class);

void memory_before_collection(Thread *thread, bool is_full);
