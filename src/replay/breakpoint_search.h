/* Search tasks about breakpoints. What is near they trace, and what is far they leave to a survey. */
#pragma once

#include "model/debugger/lookout.h"
#include "replay/cursor.h"

/* Counts the hits in all the steps before `limit`. False if the task is cancelled. */
bool count_hits(SearchCursor *cursor, Lookout lookout, uint64_t limit);

/* As cursor_find_last, for a step at which a breakpoint stops the run. */
MUST_CHECK bool find_last_stop(SearchCursor *cursor, Lookout lookout, uint64_t floor, uint64_t limit,
                               uint64_t *found);
