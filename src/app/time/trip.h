/* The errands that the session sends for the viewer's sake. */
#pragma once

#include "app/goal.h"
#include "app/time/scout_office.h"
#include "model/debugger/breakpoints.h"

/* The scout finds a step and goes there, and then the viewer changes places with it. */
typedef struct {
    Goal goal; /* one that leads back, or GOAL_STEP to go straight to the target */
    Target target;
    Whereabouts from;
    const Breakpoints *breakpoints; /* that stop it on the way back, or NULL */
    bool has_arrived, has_met_breakpoint;
} Trip;

void trip_errand(Scout *scout, void *context); /* a Trip */

/* ---- Chores, for while nobody waits. Each sets its bool to false once it is done. ---- */

/* Finds out how a short program goes on, so that its whole timeline can be dragged. */
void chore_look_ahead(Scout *scout, void *is_due);

/* Traces the latest steps that were skipped, so that going back to them is quick. */
void chore_fill_gaps(Scout *scout, void *is_due);
