/* How many steps a collection can take, before it has begun. There can be no keyframe in the middle of one,
 * so a skip that may end inside it has to end before it. */
#pragma once

#include "events/events.h"
#include "vm/types.h"

/* Those that are about no object: for phases, cards and loaders. */
uint64_t collection_most_other_steps(const Vm *vm);

/* False only if it is certain to take fewer. */
bool collection_may_take(Vm *vm, CollectionKind kind, uint64_t steps);
