/* A lesson's own text. What stands between backticks is code, and is set in the colour of the program. */
#pragma once

#include "ui/panels/widgets.h"

float prose_height(Scene *scene, Font font, const char *text, float width);

/* Wrapped, from the top of the area. */
void put_prose(Scene *scene, Rect area, Font font, Color color, const char *text);

/* The text without its backticks. Free it with g_free. */
char *prose_plain(const char *text);
