/* How many steps a pause can take, before it has begun. There can be no keyframe in the middle of one, so a
 * skip that may end inside it has to end before it. */
#pragma once

#include "events/events.h"
#include "vm/types.h"

/* Enough for any heap that is not summarised, with its cards and its phases. */
uint64_t pause_most_steps(const Vm *vm);

/* False only if it is certain to take fewer. */
bool pause_may_take(Vm *vm, const Collection *collection, uint64_t steps);
