/* Which panels a slide shows: columns from left to right, each with its panels from the top. */
#pragma once

#include "ui/views/tables.h"

/* Unused places are NULL, and come last. */
typedef struct {
    const LonePanel *panels[MOST_SLIDE_COLUMNS][MOST_PANELS_IN_COLUMN];
    float zoom; /* times the size at which they would just fit; 0 for 1 */
} Arrangement;

/* The main panels of a view. */
Arrangement arrangement_of_view(ViewKind kind);

/* Counted column by column; NULL beyond the last. */
const LonePanel *arrangement_panel(const Arrangement *arrangement, size_t index);

bool arrangement_has(const Arrangement *arrangement, const LonePanel *panel);

/* Takes out the panel that two runs share. NULL if it has none. */
const LonePanel *arrangement_take_shared(Arrangement *arrangement);

typedef struct {
    float factor;
    float least_text_size; /* before that is applied */
} Enlargement;

/* At which the panels fill the area, and have no text below that size unless they are far too many. */
Enlargement arrangement_enlargement(const Arrangement *arrangement, Rect area, float least_text_size);

/* The same panels, with the source in a column of its own if only that lets all of it show. */
Arrangement arrangement_for_question(const Arrangement *arrangement, const Scene *scene, Rect area,
                                     float least_text_size);

/* They must be the first things in the picture that have a place, since all that it holds is enlarged with
 * them. Of their controls, only the scroll bars are left, and their titles if they `may_enlarge`. */
void arrangement_draw(const Arrangement *arrangement, Scene *scene, Rect area, Enlargement enlargement,
                      bool may_enlarge);

/* For a picture that nobody can scroll: a pane says where it has been cut, and has no bar. */
void arrangement_mark_cuts(Scene *scene);
