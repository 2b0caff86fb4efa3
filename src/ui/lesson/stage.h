/* The part of a slide that shows the VM: a stop's panels, of one run or of two, with their rings. */
#pragma once

#include "ui/lesson/slide.h"

#define STAGE_MARGIN 12.0F /* that the caller leaves around it */

/* On a picture of this size no text of the panels is smaller than that, and on any other in proportion. */
enum { PROJECTOR_WIDTH = 1280, PROJECTOR_HEIGHT = 720, PROJECTOR_TEXT_SIZE = 16 };

void stage_draw(const Slide *slide, Scene *scene, Rect area);
