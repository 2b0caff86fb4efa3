/* The lines of -verbose:gc. */
#pragma once

#include "events/events.h"
#include "vm/types.h"

void gc_log_start(Vm *vm);
void gc_log_pause(Vm *vm, const CollectedEvent *pause);
