/* Which code is stepped, which is folded, and which is the JDK's housekeeping (see Mode). */
#pragma once

#include "vm/types.h"

/* Sets the method's `modes`. Its entry must be known. */
void mode_choose(const Vm *vm, Method *method);
