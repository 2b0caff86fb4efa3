/* What each instruction and each kind of constant-pool entry is for, in general. The text is translated. */
#pragma once

#include "classfile/bytecode.h"

const char *glossary_opcode(Opcode opcode);
const char *glossary_constant(ConstantTag tag);
