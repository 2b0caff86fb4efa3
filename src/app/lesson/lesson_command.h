/* jvmscope lesson: lists, checks, exports or presents. Only the last needs a display. */
#pragma once

#include "app/lesson/lesson.h"

int command_lesson(const Options *options, Error *error);

/* The slide that --stop names, or 0 without it. */
MUST_CHECK bool lesson_slide_asked_for(const Lesson *lesson, const Options *options, size_t *slide,
                                       Error *error);
