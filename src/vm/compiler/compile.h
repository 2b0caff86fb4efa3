#pragma once

#include "optimiser/optimiser.h"
#include "vm/loading/class.h"

/* Optimises the method, from its start or from a loop's head, verifies the result, and puts it in the code
 * cache. NULL if it cannot be done. It runs no Java code and allocates nothing in the heap. */
Method *compile(Vm *vm, Method *method, int32_t loop_pc);
