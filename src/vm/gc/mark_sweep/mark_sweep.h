/* Marking and sweeping, on which reference counting falls back too. The `collector_state` of both begins with
 * a FreeList. */
#pragma once

#include "vm/gc/mark_sweep/free_list.h"
#include "vm/gc/textbook.h"

extern const Algorithm mark_sweep_algorithm;

/* Frees what is not marked, unloads its classes if `loaders_let_go` has said so, and takes the last step. */
void sweep_and_finish(Thread *thread, bool unloads);
