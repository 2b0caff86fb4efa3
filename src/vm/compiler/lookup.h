/* The VM's answers to the optimiser's questions. */
#pragma once

#include "optimiser/surroundings.h"
#include "vm/loading/class.h"

Surroundings lookup_surroundings(Vm *vm);

static inline Routine routine_of(const Method *method) {
    return (Routine){method->id, method->file, method->member};
}
