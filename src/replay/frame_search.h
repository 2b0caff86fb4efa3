/* Going back by lines and out of calls stops where Line, Over or Out would have come from. */
#pragma once

#include "replay/goal.h"

/* The start of the line of the thread's last instruction: at any depth, or at the frame's or above it. */
MUST_CHECK bool find_line_start(SearchCursor *cursor, FrameLocation from, bool enters_calls, uint64_t *found);

/* The call that has made the frame. */
MUST_CHECK bool find_call(SearchCursor *cursor, FrameLocation from, uint64_t *found);
