/* The tasks that the session starts for the viewer's sake. */
#pragma once

#include "model/debugger/breakpoints.h"
#include "replay/cursor.h"
#include "replay/goal.h"

/* The cursor finds a step and goes there, and then the viewer changes places with it. */
typedef struct {
    Goal goal; /* one that leads back, or GOAL_STEP to go straight to the target */
    Target target;
    FrameLocation from;
    const Breakpoints *breakpoints; /* that stop it on the way back, or NULL */
    bool has_arrived, has_met_breakpoint;
} Seek;

void seek_task(SearchCursor *cursor, void *context); /* a Seek */

/* ---- Background tasks, for while nobody waits. Each sets its bool to false once it is done. ---- */

/* Finds out how a short program goes on, so that its whole timeline can be dragged. */
void task_look_ahead(SearchCursor *cursor, void *is_due);

/* Traces the latest steps that were skipped, so that going back to them is quick. */
void task_fill_gaps(SearchCursor *cursor, void *is_due);
