/* The roots: the references from outside the heap, from which every live object can be reached. */
#pragma once

#include "vm/types.h"

enum { ROOT_PENDING_REFERENCES = 0 };

/* Stores `object` in `place`, and makes that a root. The place must last as long as `owner`, or with NULL as
 * long as the VM. */
void roots_add(Vm *vm, Loader *owner, Ref *place, Ref object);

/* Drops the roots of the loaders that are being unloaded. */
void roots_remove_unloaded(Vm *vm);

/* In HotSpot's order, which decides the order of copying: what class loaders hold, then each thread's stack
 * from the top frame down. */
void roots_visit(Vm *vm, RefVisitor *visit, void *context);

/* The same without those that an unloadable loader owns. A frame stands in for its method's loader. */
void roots_visit_unconditional(Vm *vm, RefVisitor *visit, void *context);

/* The roots of a thread that are in none of its slots. */
void roots_visit_held(Thread *thread, RefVisitor *visit, void *context);
bool roots_holds_more(const Thread *thread); /* than its java.lang.Thread */

/* To the runtime region alone, every reference in one of the program's objects is a root too. */
void roots_visit_program_objects(Vm *vm, RefVisitor *visit, void *context);
