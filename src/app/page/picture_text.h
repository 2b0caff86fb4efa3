/* What a canvas hides from the keyboard and from screen readers. Both are read off the picture, so they serve
 * any panel. */
#pragma once

#include "model/json/json.h"
#include "viewer/perspective.h"

/* Adds a {label, rect} for each button, and unless `only_buttons` for any text that can be clicked. */
void picture_add_buttons(cJSON *buttons, PlacedPicture placed, bool only_buttons);

/* Adds a {text, items} for each panel, or for the dialog that covers them: its title, and its lines. */
void picture_add_panels(cJSON *panels, const Picture *picture);

/* The order of panels in a picture of that height: column by column, and then the bars at the bottom. */
int compare_in_reading(Rect first, Rect second, float height);
