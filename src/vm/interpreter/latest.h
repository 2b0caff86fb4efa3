/* A processor is slow to read back a double that it has just stored. So each instruction that yields a double
 * also leaves it in the register `latest`, where the next one may find it. */
#pragma once

#include "vm/interpreter/instruction.h"

/* Gives a fused instruction a handler that reads the register, if the one `before` it yields an input. */
void latest_use(const Instruction *before, Instruction *instruction);
