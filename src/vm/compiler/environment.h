/* How the VM answers the optimiser's questions. */
#pragma once

#include "vm/loading/class.h"

static inline MethodRef method_ref_of(const Method *method) {
    return (MethodRef){method->id, method->file, method->member};
}

/* Optimises the method, from its start or from a loop's head. It runs no Java code, and allocates nothing in
 * the heap. */
MUST_CHECK bool environment_optimise(Vm *vm, const Method *method, int32_t loop_pc, Optimised *optimised,
                                     Error *error);
