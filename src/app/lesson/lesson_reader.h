/* The parts of lesson_read. Each takes an object of the file, and the lesson as far as it has been read. */
#pragma once

#include "app/lesson/lesson.h"

/* Adds a run if the lesson's or a stop's object names a program, flags, arguments, input or versus. */
MUST_CHECK bool lesson_read_run(Lesson *lesson, const cJSON *node, Error *error);

/* Adds a stop, for which there is room. */
MUST_CHECK bool lesson_read_stop(Lesson *lesson, const cJSON *node, Error *error);

/* `node` may be NULL, for a member that is left out. */
MUST_CHECK bool lesson_expect_text(const Lesson *lesson, const cJSON *node, Error *error);
MUST_CHECK bool lesson_expect_switch(const Lesson *lesson, const cJSON *node, Error *error);
