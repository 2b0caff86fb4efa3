/* Follows a run, to tell at which steps its breakpoints stop it. For a watchpoint that is before an
 * instruction that writes there; but what the library writes cannot be foreseen, so there it is the step
 * after.
 *
 * Hits count from the start of the run, so a breakpoint stops at the same steps whichever way the run is gone
 * through. Each step is counted once, in order, by whoever comes to it first. */
#pragma once

#include "model/debugger/breakpoints.h"

/* How far each breakpoint's hits have been counted. It holds for one run. */
typedef struct HitTallies HitTallies;

HitTallies *hit_tallies_new(void);
void hit_tallies_free(HitTallies *tallies);

/* For a run that starts at this step. */
void hit_tallies_reset(HitTallies *tallies, uint64_t first_step);

typedef struct {
    const Breakpoints *breakpoints;
    HitTallies *tallies; /* may be NULL if no breakpoint has a hit count */
    bool is_write_foreseen;
    bool has_seen_write;
} Lookout;

/* An Observer, for each event before it is folded. */
void lookout_see(void *context, const Model *model, const Event *event);

/* Ask once before each step. The answer holds if the steps before it have been counted. */
bool lookout_stops_here(void *context, const Model *model);

/* The first step that has yet to be counted for some breakpoint, or NO_STEP if none needs that. */
uint64_t lookout_first_uncounted(const Lookout *lookout);

/* False if a breakpoint at the current step has a condition that cannot be worked out there. */
MUST_CHECK bool breakpoints_check_here(const Breakpoints *breakpoints, const Model *model, Error *error);

/* ---- Having the VM look out ---- */

/* In the steps that it skips from this one on. False if it cannot, from here. */
bool lookout_add_stops(const Lookout *lookout, uint64_t step, StopRequest *request);

/* Surveys of the steps before `limit`. The first counts hits. The second, once they are counted, finds the
 * last stop; it is NULL if the collector writes what a watchpoint is on. */
StopRequest *lookout_survey_hits(const Lookout *lookout, uint64_t limit);
StopRequest *lookout_survey_stops(const Lookout *lookout, uint64_t limit);

/* The last step before `limit` that a hit count has singled out, or NO_STEP. That survey leaves those out. */
uint64_t lookout_last_due(const Lookout *lookout, uint64_t limit);

/* Takes over what the VM has counted, in a skip or a survey that has come as far as `step`. */
void lookout_take_counts(const Lookout *lookout, const StopRequest *request, uint64_t step);
