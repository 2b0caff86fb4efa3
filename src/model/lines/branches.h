/* What a conditional jump was in the source. javac turns most conditions round: `if (a < b)` jumps away when
 * a >= b. */
#pragma once

#include "classfile/bytecode.h"

static inline bool opcode_is_conditional(Opcode opcode) {
    return (opcode >= OP_ifeq && opcode <= OP_if_acmpne) || opcode == OP_ifnull || opcode == OP_ifnonnull;
}

/* Whether it jumps when the condition as it was written is true, as on the left of || and at the end of a
 * do-while loop. This is a guess from the code's shape; a wrong one only words a true statement oddly. */
bool branch_jumps_if_true(const Code *code, const Bytecode *branch);

typedef enum { LOOP_UNDECIDED, LOOP_GOES_ON, LOOP_ENDS } LoopVerdict;

/* What it means for the loop that the branch lies in, if there is one. */
LoopVerdict branch_verdict(const ClassFile *file, const Code *code, const Bytecode *branch, bool is_taken);
