/* While the memory model watches, each instruction that reads or writes a field or an element has the
 * operation DO_ACCESS. So at all other times the handlers need not even ask. */
#pragma once

#include "vm/interpreter/instruction.h"

/* The operation that it would have otherwise. */
uint8_t watched_access_real(const Method *method, const Instruction *instruction);

/* Changes a method's instructions, or all that there are, to suit vm->memory.is_watching. */
void watched_access_switch_method(const Vm *vm, Method *method);
void watched_access_switch(Vm *vm);

/* The slow path of DO_ACCESS. */
MUST_CHECK bool watched_access_run(Thread *thread, Slot *inputs);
