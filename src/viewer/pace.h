/* How fast steps are played, in the window and in a recording. Both answers depend on the model alone. */
#pragma once

#include "model/lines/line.h"

/* Steps a second at the current step. It is `speed`, except in a long run of like steps of a collection,
 * which gathers pace so that a million take seconds. It drops back to `speed` with the next phase. */
double pace_speed(const Model *model, double speed);

/* The speed that leaves time to read the current step's explanation. */
double pace_reading_speed(const Model *model);
double pace_line_speed(const Line *line); /* the same for a line */

/* Like pace_speed, for a step that a collector takes outside any pause, after so many others since the last.
 */
double pace_unpaused_speed(const Model *model, double speed, uint64_t earlier_steps);
