/* The roots: the references from outside the heap, from which every live object can be reached. */
#pragma once

#include "vm/types.h"

enum { ROOT_PENDING_REFERENCES = 0 };

/* Stores `object` in `place`, and makes that a root. The place must last as long as the VM. */
void roots_add(Vm *vm, Ref *place, Ref object);

/* In HotSpot's order, which decides the order of copying: what class loaders hold, then each thread's stack
 * from the top frame down. */
void roots_visit(Vm *vm, RefVisitor *visit, void *context);

/* The roots of a thread that are in none of its slots. */
void roots_visit_held(Thread *thread, RefVisitor *visit, void *context);
