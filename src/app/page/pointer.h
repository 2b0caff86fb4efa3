/* Turns what a mouse or a finger does on the page into input.
 *
 * A finger cannot hover, and has no wheel. So a tap clicks where there is something to click, and otherwise
 * asks for help, as a finger that stays put does anywhere. A drag scrolls, unless it starts on a handle or a
 * diagram. */
#pragma once

#include "model/json/json.h"
#include "ui/input.h"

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

/* `picture` is the one on show, at `scale` pixels to a layout unit, or NULL. */
Inputs pointer_inputs(Touch *touch, const cJSON *message, const Picture *picture, float scale);
