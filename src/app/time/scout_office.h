/* The session's side of a scout, and the moves that only the session's own errands make. */
#pragma once

#include "app/time/playhead.h"
#include "app/time/scout.h"
#include "model/state/horizon.h"

Scout *scout_new(Origin *origin, History *history, Horizon *horizon);
void scout_free(Scout *scout);

Playhead *scout_playhead(Scout *scout);
const Horizon *scout_horizon(const Scout *scout);

/* Calls off any other. `free_context`, which may be NULL, is called once the errand has returned. */
void scout_send(Scout *scout, Errand errand, void *context, GDestroyNotify free_context);
void scout_call_off(Scout *scout);

/* Lets the errand go on until about that time. True if it is over. */
bool scout_work(Scout *scout, int64_t deadline);

/* How far its longest wait has come, from 0 to 1. */
double scout_progress(const Scout *scout);

/* ---- For errands ---- */

MUST_CHECK bool scout_reach(Scout *scout, Target target);

/* The last step from `floor` up to but not at `limit` before which `is_it` holds. */
MUST_CHECK bool scout_find_last(Scout *scout, uint64_t floor, uint64_t limit,
                                bool (*is_it)(void *context, const Model *model), void *context,
                                uint64_t *found);

/* Widens the horizon by so many steps at most. It stops short of anything that the world outside would
 * notice, and when a step takes too long. */
void scout_explore(Scout *scout, uint64_t steps);
