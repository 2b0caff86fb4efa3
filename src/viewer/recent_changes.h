/* Gathers what the steps before one have written into the heap. */
#pragma once

#include "model/heap/changes.h"
#include "replay/cursor.h"

/* `line_start` is where the line that has just run began. `known` may be NULL; those of a step nearby, in the
 * same run, save most of the work. NULL if the task is cancelled. The cursor is left at `step`. */
Changes *recent_changes_find(SearchCursor *cursor, const Changes *known, uint64_t line_start, uint64_t step);
