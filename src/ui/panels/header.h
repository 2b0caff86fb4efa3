/* The Record button, its menu of formats, and the notice that says what became of a recording. */
#pragma once

#include "ui/widgets/scene.h"

/* The menu or the notice, if there is one to show. Both hang below the button. */
void record_overlay(Scene *scene, Rect window);
