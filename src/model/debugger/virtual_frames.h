/* The frames that the interpreter would have in place of a compiled one, and where that keeps their
 * variables. HotSpot calls them virtual frames. */
#pragma once

#include "model/state/values.h"

enum { NO_SLOT = -1 };

typedef struct {
    const char *name;  /* NULL for a slot that no variable names */
    uint32_t own_slot; /* in the virtual frame; for what has no name there, more than any */
    int32_t slot;      /* of the real frame, or NO_SLOT */
    Value value;       /* unset if the compiled code does not keep it */
} FrameVariable;

typedef struct {
    const ModelMethod *method; /* an original */
    uint32_t depth;            /* that it would have */
    uint16_t pc;
    FrameVariable *variables;
    uint32_t variable_count;
} VirtualFrame;

/* Appends them from the innermost call out. An interpreted frame stands for itself. Its code must be known.
 */
void virtual_frames_add(GArray *frames, const ModelFrame *frame, Arena *arena);
