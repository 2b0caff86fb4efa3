/* Runs a lesson from its first stop to its last, checks every fact, and fills in its script. Where the run is
 * not as a stop says, the stop's cue gets a Discrepancy, and the rehearsal goes on. */
#pragma once

#include "app/lesson/script.h"
#include "app/session.h"

typedef struct {
    Script *script;
    const Options *look; /* for the JDK and the picture */
    size_t stop_count;   /* how far to go; 0 for all the way */

    /* Either may be NULL. Failing ends the rehearsal. A side that the run lacks has no session. */
    bool (*at_stop)(void *context, size_t stop, Session *const sessions[SIDE_COUNT], Error *error);
    bool (*may_go_on)(void *context, Error *error);
    void *context;
} Rehearsal;

MUST_CHECK bool rehearse(const Rehearsal *rehearsal, Error *error);

/* Fails at the first discrepancy instead, and tells the author what to correct. */
MUST_CHECK bool rehearse_strictly(const Rehearsal *rehearsal, Error *error);

/* Gives a new session the run's input, so that it never waits for any. */
void run_give_input(const Run *run, Session *session);

/* A rehearsal on a thread of its own, for a window that must not wait. It borrows both arguments. */
typedef struct Preparation Preparation;

Preparation *preparation_start(Script *script, const Options *look);
bool preparation_is_over(const Preparation *preparation);

/* Stops it if it is not over, and frees it. */
bool preparation_finish(Preparation *preparation, Error *error);
