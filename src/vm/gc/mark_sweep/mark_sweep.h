/* Marking and sweeping, on which reference counting falls back too. The `collector_state` of both begins with
 * a FreeList. */
#pragma once

#include "vm/gc/mark_sweep/free_list.h"
#include "vm/gc/textbook.h"

/* The members of its Algorithm. */
#define MARK_SWEEP_PHASES (PHASE_BIT(MARK) | PHASE_BIT(SWEEP))
void mark_and_sweep(Thread *thread, bool clears_all_soft);
bool mark_sweep_has_room(const Heap *heap, size_t size);
uint8_t *mark_sweep_take(Vm *vm, size_t size);

/* Frees what is not marked, unloads its classes if `loaders_let_go` has said so, and takes the last step. */
void sweep_and_finish(Thread *thread, bool unloads);
