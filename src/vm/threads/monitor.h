/* Every object's monitor (JLS 17.1, 17.2). Those that can fail throw IllegalMonitorStateException. */
#pragma once

#include "events/events.h"
#include "vm/types.h"

typedef struct {
    MonitorEvent state;  /* the object, its owner, and how many times that has entered */
    uint32_t user_count; /* the threads that own it, want it or wait in it */
    uint32_t next_free;  /* while no object has it: the index of the next such, or 0 */
    GQueue entering, waiting;
} Monitor;

void monitor_enter(Thread *thread, Ref object);
MUST_CHECK bool monitor_exit(Thread *thread, Ref object);

/* The same, but only if that concerns no other thread and no viewer. Otherwise false, and nothing happens. */
bool monitor_enter_quietly(Thread *thread, Ref object);
bool monitor_exit_quietly(Thread *thread, Ref object);

Thread *monitor_owner(const Vm *vm, Ref object); /* or NULL */
bool monitor_is_held(const Thread *thread, Ref object);

/* The mark word that HotSpot would have, for a program that reads it. An address in it is made up. */
uint64_t monitor_mark_word(Vm *vm, Ref object);

/* An interrupt ends the wait, but is for the caller to notice. */
MUST_CHECK bool monitor_wait(Thread *thread, Ref object, int64_t nanoseconds);
MUST_CHECK bool monitor_notify(Thread *thread, Ref object, bool wakes_all);

/* ---- For a thread dump ---- */

/* The locks that a thread holds, for a thread dump. They are searched for, so locking keeps no list. */

typedef struct {
    Ref object;    /* good until the next allocation */
    int32_t depth; /* of the frame that entered a monitor, as a stack trace counts */
} HeldLock;

/* These give an array of HeldLock. Synchronizers are the locks of java.util.concurrent. */
GArray *held_monitors(const Thread *thread);
GArray *held_synchronizers(const Thread *thread);

/* NULL if it is free, or no synchronizer that can be owned. */
Thread *synchronizer_owner(const Vm *vm, Ref object);
