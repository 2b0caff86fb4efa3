/* A scout visits other steps of the run with a model of its own, while the viewer's stays where it is.
 *
 * An errand is a plain function that moves a scout about. It runs on a fiber, which is left whenever its
 * share of time is used up, so a long search never makes the window wait. Once the errand has been called
 * off, each move fails at once, and it should clean up and return. */
#pragma once

#include "app/time/observer.h"

typedef struct Scout Scout;

typedef void (*Errand)(Scout *scout, void *context);

/* Always the same pointer. An errand starts where the viewer stands. */
const Model *scout_model(const Scout *scout);

/* Each of these is false if the errand is called off, or the run ends before the goal. A scout stays within
 * the horizon, so for it the run ends there. */
MUST_CHECK bool scout_step(Scout *scout);
MUST_CHECK bool scout_seek(Scout *scout, uint64_t step); /* the number of steps stands for the end */
MUST_CHECK bool scout_seek_collection(Scout *scout, uint32_t number); /* to its `gc_begin` step */
MUST_CHECK bool scout_seek_birth(Scout *scout, ObjectId object);      /* to the step that allocates it */

/* Spreads over time what model_reach would do at once, and model_hold too unless `object` is 0. */
MUST_CHECK bool scout_analyse(Scout *scout, ObjectId object);

bool scout_is_called_off(const Scout *scout);

/* `observer` sees each event of scout_step just before it is folded. NULL stops that. */
void scout_observe(Scout *scout, Observer observer, void *context);

/* The last step before `limit` for which `matches` is true, or false if there is none. The run is searched in
 * ever longer stretches, from the latest one back, and each of them forwards. `matches` is asked once the
 * step has been taken, so the observer has seen its effects. */
MUST_CHECK bool scout_search_back(Scout *scout, uint64_t limit,
                                  bool (*matches)(void *context, const Model *model), void *context,
                                  uint64_t *found);
