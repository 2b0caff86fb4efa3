/* A lesson for those who were not there: a film with captions, a page for a browser, or a picture a slide. */
#pragma once

#include "lessons/course.h"
#include "viewer/screen.h"

/* Writes `output`, whose ending tells the format: with a slash, it is a folder for the site. `slide` is the
 * only one to write, or 0 for all. A page leads on to the next lesson of the course. */
MUST_CHECK bool lesson_publish(const Lesson *lesson, Course course, const char *jdk, PictureOptions picture,
                               const char *output, size_t slide, Error *error);
