/* Foresees what will become of an exception, while the frames that it is about to pop are still there. */
#pragma once

#include "events/events.h"
#include "vm/types.h"

/* What a thread remembers from one `unwind` step to the next. */
typedef struct {
    ObjectId exception; /* that has popped a frame at that step; or 0 */
    uint32_t depth;     /* of that frame */
    ObjectId failure;   /* the last one that was foreseen to leave the program */
} Unwinding;

/* For the pending exception, at the `unwind` step of the top frame. It loads no class, and cannot collect. */
ThrowKind throw_judge(Thread *thread, bool has_handler);
