/* Breakpoints' conditions, read straight from the VM's memory. */
#pragma once

#include "debug/expression.h"
#include "vm/types.h"

/* In the top frame, which stands before the instruction at `pc`. It changes nothing, and cannot collect. */
bool condition_is_false(const Thread *thread, uint32_t pc, const Expr *condition);
