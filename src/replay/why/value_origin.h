/* Finds the step that has put a value where it is. For a copy that is the copying step, which then shows the
 * place that it copies from; so one click after another follows a value to its source. */
#pragma once

#include "model/debugger/origin.h"
#include "replay/cursor.h"

/* Fills in the trail's `kind` and `step`, unless the task is cancelled. */
void value_origin_find(SearchCursor *cursor, Trail *trail);
