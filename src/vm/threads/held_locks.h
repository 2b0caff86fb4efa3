/* The locks that a thread holds, for a thread dump. They are searched for, so that locking need keep no list.
 */
#pragma once

#include "vm/types.h"

typedef struct {
    Ref object;    /* good until the next allocation */
    int32_t depth; /* of the frame that entered a monitor, as a stack trace counts */
} HeldLock;

/* These give an array of HeldLock. Synchronizers are the locks of java.util.concurrent. */
GArray *held_monitors(const Thread *thread);
GArray *held_synchronizers(const Thread *thread);

/* NULL if it is free, or no synchronizer that can be owned. */
Thread *synchronizer_owner(const Vm *vm, Ref object);
