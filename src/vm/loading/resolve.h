/* Resolution (JVMS 5.4.3) turns a symbolic reference in a class's constant pool into the thing itself. It is
 * lazy: it happens when an instruction first needs the entry, and the outcome is kept, even a failure. */
#pragma once

#include "vm/loading/class.h"

MUST_CHECK Class *resolve_class(Thread *thread, Class *class, uint16_t index);
MUST_CHECK Field *resolve_field(Thread *thread, Class *class, uint16_t index);
MUST_CHECK Method *resolve_method(Thread *thread, Class *class, uint16_t index);

/* What ldc pushes. */
MUST_CHECK bool resolve_constant(Thread *thread, Class *class, uint16_t index, Slot *value);

/* For an entry whose outcome is kept elsewhere, as that of each invokedynamic is. */
void resolve_mark(Vm *vm, Class *class, uint16_t index);

/* ---- Access control ---- */

/* Access control (JVMS 5.4.4). A check that fails throws IllegalAccessError. */

MUST_CHECK bool access_check_supertype(Thread *thread, const Class *class, const Class *super);

/* The class itself if it names no host, or one that does not own it. May load a class. */
Class *class_nest_host(Thread *thread, Class *class);
