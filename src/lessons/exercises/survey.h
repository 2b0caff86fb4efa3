/* Goes through a run, lets every kind of question try its steps, and picks a worksheet's worth. All that
 * looks random follows from the run's seed. */
#pragma once

#include "lessons/exercises/exercise.h"
#include "replay/session.h"

/* The Exercises that the VM has answered on the way. If a move fails, so does this, but `found` keeps what
 * there was by then. */
MUST_CHECK bool survey_run(Session *session, GPtrArray *found, Error *error);

/* An array for that, which owns them. */
GPtrArray *survey_findings_new(void);

/* At most `count` of them, in the order of the run. They are of as many kinds and sites as can be, and none
 * gives another away. The array borrows them. */
GPtrArray *survey_pick(const GPtrArray *found, uint64_t seed, size_t count);
