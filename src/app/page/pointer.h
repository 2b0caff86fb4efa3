/* Turns what a mouse or a finger does on the page into input.
 *
 * A finger cannot hover, and has no wheel. So a tap clicks where there is something to click, and otherwise
 * asks for help, as a finger that stays put does anywhere. A drag scrolls, unless it starts on a handle or a
 * diagram. */
#pragma once

#include "model/json/json.h"
#include "viewer/perspective.h"

typedef enum { TOUCH_NONE, TOUCH_RESTS, TOUCH_SCROLLS, TOUCH_DRAGS } TouchState;

typedef struct {
    TouchState state;
    Position start, last; /* in pixels */
    double start_time;    /* by the page's clock, in seconds */
} Touch;

typedef struct {
    Input items[4];
    size_t count;
} Inputs;

/* `scale` is the number of pixels to a layout unit. */
Inputs pointer_inputs(Touch *touch, const cJSON *message, Front front, float scale);
