/* A lesson as one HTML page that needs nothing else. The panels are SVG, and the words are the page's own
 * text. Its style and its script come from assets/page. */
#pragma once

#include "app/lesson/lesson.h"

MUST_CHECK GBytes *lesson_page(const Lesson *lesson, const Options *options, Error *error);
