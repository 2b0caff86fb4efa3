/* Integer and its kin, for reflection and bootstrap methods. Types are descriptor letters. */
#pragma once

#include "vm/types.h"

/* A reference is given back as it is, and void gives null. */
MUST_CHECK bool box_new(Thread *thread, char type, Slot value, Ref *box);

/* Gives the type of what is inside, or 0 if the object is no box. */
char box_open(const Vm *vm, Ref box, Slot *value);

/* A widening primitive conversion (JLS 5.1.2). False if there is none from the one type to the other. */
MUST_CHECK bool value_widen(Slot *value, char from, char to);
