/* Searches for an earlier step, in the terms that the questions need. */
#pragma once

#include "replay/cursor.h"

/* The step that has asked for something which happened during step `during`: that step itself, or an earlier
 * one if a collection, class loading or a callback came between. `site` is the instruction, of `thread`. */
uint64_t look_back_for_cause(SearchCursor *cursor, uint64_t during, ThreadId thread, Site site);

typedef struct {
    ObjectId object;
    bool precedes_run;
    uint64_t during;
    ThreadId thread;
} Birth;

/* Leaves the cursor just after the step that allocated the object. False if there is no such object. */
MUST_CHECK bool look_for_birth(SearchCursor *cursor, ObjectId object, Birth *birth);
