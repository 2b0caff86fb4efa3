/* The running text of a slide. What stands between backticks is code, and is set in the colour of the
 * program. */
#pragma once

#include "ui/widgets/widgets.h"

#define LEAST_TEXT_SIZE 11.0F

/* In sizes of the font: */
#define LINE_SPACING 1.32F
#define PARAGRAPH_GAP 0.45F
#define POINT_INDENT 1.375F

/* The text without its backticks. Free it with g_free. */
char *prose_plain(const char *text);

float prose_height(Scene *scene, Font font, const char *text, float width);

/* Wrapped, from the top of the area. */
void put_prose(Scene *scene, Rect area, Font font, Color color, const char *text);

/* These cut its room and a gap off `rest`. The second indents it, behind a bullet. */
void take_prose(Scene *scene, Rect *rest, Font font, Color color, const char *text);
void take_point(Scene *scene, Rect *rest, Font font, const char *text);
