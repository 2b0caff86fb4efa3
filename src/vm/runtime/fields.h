/* The fields of the JDK's objects, by name, since their offsets change from one update of it to the next.
 * A field of the same name in a subclass is passed over. None of these can collect. */
#pragma once

#include "vm/types.h"

Slot field_get(const Vm *vm, Ref object, const char *name);
void field_set(Vm *vm, Ref object, const char *name, Slot value);

Slot static_get(const Vm *vm, const Class *class, const char *name);
void static_set(Vm *vm, const Class *class, const char *name, Slot value);
