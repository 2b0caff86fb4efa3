#include "classfile/opcodes.h"

#define AS_INFO(name, byte, operands, stack) [byte] = {#name, OPERANDS_##operands, stack},
const OpcodeInfo opcode_info[OPCODE_COUNT] = {OPCODES(AS_INFO)};
