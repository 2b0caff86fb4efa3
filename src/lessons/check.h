/* Checks a lesson without a display, and prints what it will say. */
#pragma once

#include "lessons/lesson.h"
#include "viewer/screen.h"

#include <stdio.h>

/* Besides rehearsing it, this draws each stop in every language, and requires its highlights to be on show.
 */
MUST_CHECK bool lesson_check(const Lesson *lesson, const char *jdk, Screen *screen, FILE *out, Error *error);
