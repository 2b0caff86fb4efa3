/* The first phase of a compacting collection: marking what is alive. */
#pragma once

#include "vm/types.h"

/* Marks what the roots reach, and clears the References and pooled strings whose objects they do not. Sets
 * `is_reached` in each loader that can be unloaded. While tracing, it gives the size of all that it has
 * marked without a step.
 */
uint64_t mark_whole_heap(Thread *thread, bool clears_all_soft);

/* Marks only in the runtime region. Every object of the other spaces counts as a root, and nothing is cleared
 * that the program could notice. */
void mark_runtime_region(Vm *vm);
