/* What a picture shows, as members of the state that the page's document is made from. */
#pragma once

#include "model/json/json.h"
#include "viewer/perspective.h"

/* The "picture" as text, the "buttons" that are painted in it, "canClick", "canScroll", the "field" and
 * "notice". */
void describe_front(cJSON *state, Front front);

/* "sentence", "badge", "console", and an "outline" of the frames and objects. */
void describe_step(cJSON *state, Session *session, const View *view);

/* The buttons of the window's header and of its list of keys: "views", "transport", "menu", "record" and
 * "formats". */
void describe_controls(cJSON *state, Session *session, const Screen *screen);
