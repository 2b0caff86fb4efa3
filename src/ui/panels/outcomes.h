/* The table of all that the program can do, above the window. */
#pragma once

#include "ui/widgets/widgets.h"

void outcomes_overlay(Scene *scene, Rect window);
