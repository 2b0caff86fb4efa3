/* The Record button, its menu of formats, and the notice that says what became of a recording. */
#pragma once

#include "ui/widgets/scene.h"

/* Cuts its room off the right of the header's row. Without a label it is only the red dot. */
void take_record_button(Scene *scene, Rect *row, bool has_label);

/* The menu or the notice, if there is one to show. Both hang below the button. */
void record_overlay(Scene *scene, Rect window);
