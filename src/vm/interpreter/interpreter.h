/* The execution engine. */
#pragma once

#include "vm/types.h"

/* Runs the top frame, which was entered from C, until it returns or throws. */
MUST_CHECK bool interpret(Thread *thread, Slot *result);
