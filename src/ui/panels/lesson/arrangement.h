/* Which panels a slide shows: columns from left to right, each with its panels from the top. */
#pragma once

#include "ui/panels/lone_panel.h"

enum { MOST_COLUMNS = 4, MOST_PANELS_IN_COLUMN = 3 };

/* Unused places are NULL, and come last. */
typedef struct {
    const LonePanel *panels[MOST_COLUMNS][MOST_PANELS_IN_COLUMN];
    float zoom; /* times the size at which they would just fit; 0 for 1 */
} Arrangement;

/* The main panels of a view. */
Arrangement arrangement_of_view(ViewKind kind);

/* Counted column by column; NULL beyond the last. */
const LonePanel *arrangement_panel(const Arrangement *arrangement, size_t index);

bool arrangement_has(const Arrangement *arrangement, const LonePanel *panel);

/* Draws the panels as large as the area allows. They must be the first things in the picture that have a
 * place, since all that it holds is enlarged with them. */
void arrangement_draw(const Arrangement *arrangement, Scene *scene, Rect area);
