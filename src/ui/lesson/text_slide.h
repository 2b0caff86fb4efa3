/* A slide without a program: a heading, text and a picture, any of which may be missing, above its words. */
#pragma once

#include "ui/lesson/slide.h"

/* `scale` is 1 in a window of 1600x900. */
void text_slide_draw(const Slide *slide, Scene *scene, Rect area, float scale);
