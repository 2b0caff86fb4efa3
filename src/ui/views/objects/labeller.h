/* Room for what is written beside the figures. A label takes the first of a few places that is free, so it
 * never moves a figure and never covers anything. */
#pragma once

#include "ui/views/objects/diagram.h"

#define LABEL_GAP 3.0F
#define LABEL_MARGIN 9.0F /* how far a label may reach beyond the page */

typedef struct {
    Rect rect;
    const Figure *owner; /* whose tags may stand there; NULL if nothing may */
} Taken;

typedef struct {
    Diagram *diagram;
    GArray *frames, *taken;
    bool is_detailed; /* there are few enough figures to take care */
    float width;      /* of the page, or of the diagram if that is wider */
} Labeller;

/* The index of the best place that is free, or -1. */
int labeller_choose_place(const Labeller *labeller, const Rect *places, int count, const Figure *owner);

void labeller_add(Labeller *labeller, Label label);

/* It is left out if none is free. */
bool labeller_place(Labeller *labeller, Label label, const Rect *places, int count);

void labeller_avoid(Labeller *labeller, const Figure *figure);

/* The room that a figure keeps for its tags. */
Rect figure_tag_room(const Figure *figure);

/* The head of the row of a grid that an object is; otherwise NULL. */
const Entry *grid_row_of(const Figure *grid, ObjectId id);

const char *variable_text(Scene *scene, const char *name);

float pill_width(const Labeller *labeller, const char *text);

/* ---- tags.c ---- */

void labeller_add_tags(Labeller *labeller, const Figure *figure);
