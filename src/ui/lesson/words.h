/* The box with a stop's words: an answer, a caption, a question and its choices. And the speaker's notes. */
#pragma once

#include "ui/lesson/slide.h"

bool slide_has_words(const Slide *slide);

/* Of the box, in type of that size. */
float words_height(const Slide *slide, Scene *scene, float width, float size);

/* In the largest type up to that size that fits. */
void words_draw(const Slide *slide, Scene *scene, Rect area, float size);

/* A sheet that floats in a corner of the area. */
void notes_draw(const Slide *slide, Scene *scene, Rect area);
