/* The execution engine. */
#pragma once

#include "vm/types.h"

/* Runs the top frame, which was entered from C, until it returns or throws. */
MUST_CHECK bool interpret(Thread *thread, Slot *result);

/* Gives each instruction the address of its `handler`, so that going on to it takes a single jump. This is
 * known as direct threading. It is needed whenever a handler has been set. */
void interpreter_thread(Instruction *instructions, uint32_t count);

/* A trap is another address in an instruction of the exact form, which threading leaves alone (traps.h). */
void interpreter_set_trap(Instruction *exact, bool is_set);
bool interpreter_has_trap(const Instruction *exact);
