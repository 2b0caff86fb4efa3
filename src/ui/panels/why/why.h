/* The panels that answer "why": one for the selected object, and the table of live objects. */
#pragma once

#include "ui/widgets/widgets.h"

static inline bool why_is_open(const Scene *scene) {
    return scene->view->selected || scene->view->questions.shows_census;
}

/* That of the selected object, or else the table. */
void why_panel(Scene *scene, Rect area);

void life_panel(Scene *scene, Rect area);
void census_panel(Scene *scene, Rect area);

/* Cuts its room off the bottom of `rest`, if one of the JDK's tools has been chosen. */
void take_tools_panel(Scene *scene, Rect *rest);
void tool_buttons(Scene *scene, Rect row);

/* Says where the value that was clicked came from, above `area`. */
void trail_overlay(Scene *scene, Rect area);

/* ---- For these panels themselves ---- */

/* From the right of a panel's title. */
void take_close_button(Scene *scene, Rect *row);

/* "#12 User" in a box of its colour. A click selects it. */
void draw_object_link(Scene *scene, Rect rect, const ModelObject *object);
