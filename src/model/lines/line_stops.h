/* Where stepping by lines stops: before each instruction that does not carry on the same pass over the same
 * line in the same frame and thread. So a line that calls a method of the program is two passes, up to the
 * call and after it. A `for` loop's update and its next test are one. */
#pragma once

#include "model/state/model.h"

/* What it knows of the last instruction. All zero knows nothing: then it may miss the first stop or two, but
 * never makes one up. */
typedef struct {
    ThreadId thread;
    MethodId method;
    uint32_t depth;
    int line;
    uint16_t pc, lowest_pc; /* the latter of this pass */
    bool has_left;          /* by a return or an exception */
} LineStops;

/* For going on from the current step, which counts as seen. */
LineStops line_stops_from(const Model *model);

/* Show it each step in turn. True if that one is a stop. */
bool line_stops_see(LineStops *stops, const Model *model);

/* Whether the frame runs lines that somebody has written: it is stepped, and no bridge or other helper of the
 * compiler's. */
bool frame_has_lines(const ModelFrame *frame);

/* The highest such frame, or NULL. */
const ModelFrame *thread_line_frame(const ModelThread *thread);
