/* A lesson as one HTML page that needs nothing else. The panels are SVG, and the words are the page's own
 * text. Its style and its script come from assets/page. */
#pragma once

#include "lessons/script.h"
#include "viewer/screen.h"

/* It fills in the script, which is blank. */
MUST_CHECK GBytes *lesson_handout(Script *script, const PictureOptions *picture, Error *error);
