/* All that an instruction may need beyond the interpreter's own few lines for it: throwing, collecting,
 * locking, and calls that are more than pushing a frame. These work on the top frame, and leave the frame
 * that is on top afterwards at the instruction to go on with. */
#pragma once

#include "vm/types.h"

typedef enum {
    OUTCOME_DONE,
    OUTCOME_THROWN,
    OUTCOME_RETURNED, /* to C, with the result just above the top operand */
} Outcome;

/* Carries out an instruction of the exact form that has got stuck, as `operation`. */
Outcome slow_path_run(Thread *thread, uint8_t operation);

/* For a load or a store whose index is out of bounds, or else whose value does not fit the array. */
bool throw_for_element(Thread *thread, const Slot *inputs);

/* Returns from the top frame. */
Outcome slow_path_leave(Thread *thread, Slot value);

/* Runs a native to its end, and only enters any other method. */
MUST_CHECK bool slow_path_call(Thread *thread, Method *method, Slot *arguments);

/* ---- Unwinding ---- */

/* What happens to a thrown exception (JVMS 2.10). */

/* Pops frames until one has a handler for the pending exception, and sets that frame up to run it. False if a
 * frame that was called from C is popped first; the exception then stays pending. */
MUST_CHECK bool unwind(Thread *thread);
