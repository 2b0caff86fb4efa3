/* Native methods are C functions of ours, bound by class, name and descriptor when first called. */
#pragma once

#include "vm/loading/class.h"

/* NULL if there is none. A few methods with bytecode are native here, as they are intrinsic in HotSpot. */
NativeFunction *natives_find(const Vm *vm, const Method *method);

/* What the tables hold for a method of the JDK, or NULL. */
NativeFunction *natives_look_up(const char *class_name, const char *name, const char *descriptor);

/* Runs the top frame, which is a native's, and pops it. */
MUST_CHECK bool natives_run(Thread *thread, Slot *result);

/* Whether its native makes a number of numbers, and does nothing else. */
bool natives_only_computes(const Method *method);
