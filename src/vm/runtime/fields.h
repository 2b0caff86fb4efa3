/* The fields of the JDK's objects, by name, since their offsets change from one update of it to the next.
 * A field of the same name in a subclass is passed over. None of these can collect. */
#pragma once

#include "vm/types.h"

Slot field_get(const Vm *vm, Ref object, const char *name);
void field_set(Vm *vm, Ref object, const char *name, Slot value);

Slot static_get(const Vm *vm, const Class *class, const char *name);
void static_set(Vm *vm, const Class *class, const char *name, Slot value);

/* ---- Boxes ---- */

/* Integer and its kin, for reflection and bootstrap methods. Types are descriptor letters. */

/* A reference is given back as it is, and void gives null. */
MUST_CHECK bool box_new(Thread *thread, char type, Slot value, Ref *box);

/* Gives the type of what is inside, or 0 if the object is no box. */
char box_open(const Vm *vm, Ref box, Slot *value);

/* A widening primitive conversion (JLS 5.1.2). False if there is none from the one type to the other. */
MUST_CHECK bool value_widen(Slot *value, char from, char to);
