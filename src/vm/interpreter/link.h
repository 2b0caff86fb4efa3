/* The first run of an instruction that names a constant-pool entry: it resolves the entry, initialises a
 * class if it must, and rewrites the instruction so that later runs need do neither. */
#pragma once

#include "classfile/opcodes.h"
#include "vm/types.h"

/* From this version of class files on, only an initialiser may set a final field. */
enum { FIRST_WITH_STRICT_FINALS = 53 };

/* Links the top frame's instruction, and gives the operation to carry out now, unless it throws. */
uint8_t instruction_link(Thread *thread);

/* What linking makes of an instruction on a field of that type. */
uint8_t field_operation(Opcode opcode, char type);
