/* A cursor visits other steps of the run with a model of its own, while the viewer's stays where it is.
 *
 * A search task is a plain function that moves a cursor about. It runs on a fiber, which is left whenever its
 * share of time is used up, so a long search never makes the window wait. Once the task has been
 * cancelled, each move fails at once, and it should clean up and return. */
#pragma once

#include "model/state/horizon.h"
#include "replay/playhead.h"

typedef struct SearchCursor SearchCursor;

typedef void (*SearchTask)(SearchCursor *cursor, void *context);

/* Always the same pointer. A task starts where the viewer stands. */
const Model *cursor_model(const SearchCursor *cursor);

/* Each of these is false if the task is cancelled, or the run ends before the goal. A cursor stays within
 * the horizon, so for it the run ends there. */
MUST_CHECK bool cursor_step(SearchCursor *cursor);
MUST_CHECK bool cursor_seek(SearchCursor *cursor, uint64_t step); /* the number of steps stands for the end */
MUST_CHECK bool cursor_seek_collection(SearchCursor *cursor, uint32_t number); /* to its `gc_begin` step */
MUST_CHECK bool cursor_seek_birth(SearchCursor *cursor, ObjectId object); /* to the step that allocates it */

/* Spreads over time what model_reach would do at once, and model_hold too unless `object` is 0. */
MUST_CHECK bool cursor_analyse(SearchCursor *cursor, ObjectId object);

bool cursor_is_cancelled(const SearchCursor *cursor);

/* `observer` sees each event of cursor_step just before it is folded. NULL stops that. */
void cursor_observe(SearchCursor *cursor, Observer observer, void *context);

/* The last step before `limit` for which `matches` is true, or false if there is none. The run is searched in
 * ever longer stretches, from the latest one back, and each of them forwards. `matches` is asked once the
 * step has been taken, so the observer has seen its effects. */
MUST_CHECK bool cursor_search_back(SearchCursor *cursor, uint64_t limit,
                                   bool (*matches)(void *context, const Model *model), void *context,
                                   uint64_t *found);

/* ---- For its session ---- */

SearchCursor *cursor_new(Debuggee *debuggee, History *history, Horizon *horizon);
void cursor_free(SearchCursor *cursor);

Playhead *cursor_playhead(SearchCursor *cursor);
const Horizon *cursor_horizon(const SearchCursor *cursor);

/* Cancels any other. `free_context`, which may be NULL, is called once the task has returned. */
void cursor_start(SearchCursor *cursor, SearchTask task, void *context, GDestroyNotify free_context);
void cursor_cancel(SearchCursor *cursor);

/* Lets the task go on until about that time. True if it is over. */
bool cursor_work(SearchCursor *cursor, int64_t deadline);

/* How far its longest wait has come, from 0 to 1. */
double cursor_progress(const SearchCursor *cursor);

/* ---- For tasks ---- */

/* The viewer is then to change places with it. */
MUST_CHECK bool cursor_reach_for_viewer(SearchCursor *cursor, Target target);

/* The last step from `floor` up to but not at `limit` before which `is_it` holds. */
MUST_CHECK bool cursor_find_last(SearchCursor *cursor, uint64_t floor, uint64_t limit,
                                 bool (*is_it)(void *context, const Model *model), void *context,
                                 uint64_t *found);

/* Whether a survey of so many steps is quicker than tracing those others. A recording has no VM for one. */
bool cursor_survey_pays(const SearchCursor *cursor, uint64_t traced_steps, uint64_t surveyed_steps);

/* Has a VM of its own run from the start, untraced, with a request that is a survey. It may end a little
 * before the request's last step, and `reached` says where. False if the task is cancelled. */
MUST_CHECK bool cursor_survey(SearchCursor *cursor, StopRequest *survey, uint64_t *reached);

/* Gives a survey that notes at least those steps before the model's which a search is looking for, or their
 * neighbours; or NULL if it cannot. */
typedef StopRequest *(*Surveyor)(void *context, const Model *model);

/* Searches backwards then trace only the first stretches, and around what is noted. NULL stops that. */
void cursor_set_surveyor(SearchCursor *cursor, Surveyor surveyor, void *context);

/* Widens the horizon by so many steps at most. It stops short of anything that the world outside would
 * notice, and when a step takes too long. In a recording it then skips to the end. */
void cursor_explore(SearchCursor *cursor, uint64_t steps);
