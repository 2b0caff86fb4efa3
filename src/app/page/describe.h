/* What a picture shows, as members of the state that the page's document is made from. */
#pragma once

#include "model/json/json.h"
#include "viewer/perspective.h"

/* "buttons" that are painted in the picture, "canClick", "canScroll", the "field" and "notice". */
void describe_front(cJSON *state, Front front);

/* "sentence", "badge", "console", and an "outline" of the frames and objects. */
void describe_step(cJSON *state, Session *session, const View *view);

/* The "controls" that the window has in its header and its list of keys, and the "formats" to save in. */
void describe_controls(cJSON *state, Session *session, const Screen *screen);
