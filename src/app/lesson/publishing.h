/* A lesson for those who were not there: a film with captions, a page for a browser, or a picture a slide. */
#pragma once

#include "app/lesson/lesson.h"

/* Writes the options' output, whose ending tells the format. `slide` is the only one to write, or 0 for all.
 */
MUST_CHECK bool lesson_publish(const Lesson *lesson, const Options *options, size_t slide, Error *error);
