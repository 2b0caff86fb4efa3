/* What floats for debugging: a breakpoint's form, a list to pick from, and input that is offered again. */
#pragma once

#include "ui/widgets/widgets.h"

void debugging_overlays(Scene *scene, Rect window);
