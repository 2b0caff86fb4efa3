/* Runs a lesson from its first stop to its last, checks every fact, and fills in its script. Where the run is
 * not as a stop says, the stop's result gets a Discrepancy, and the dry run goes on. */
#pragma once

#include "lessons/script.h"
#include "replay/session.h"

typedef struct {
    Script *script;
    size_t stop_count; /* how far to go; 0 for all the way */

    /* Either may be NULL. Failing ends the dry run. A side that the run lacks has no session. */
    bool (*at_stop)(void *context, size_t stop, Session *const sessions[SIDE_COUNT], Error *error);
    bool (*may_go_on)(void *context, Error *error);
    void *context;
} DryRun;

MUST_CHECK bool dry_run_lesson(const DryRun *dry_run, Error *error);

/* Gives a new session the run's input, so that it never waits for any. */
void run_give_input(const LessonRun *run, Session *session);
