/* The lessons that come with jvmscope. assets/course.json lists them in the order of teaching. */
#pragma once

#include "lessons/lesson.h"
#include "viewer/screen.h"

/* Their names. Free them with g_strfreev. */
MUST_CHECK char **course_names(Error *error);

/* The Lessons themselves, which the array frees. */
MUST_CHECK GPtrArray *course_read(Error *error);

/* A lesson of the course by its name, or any by the path of its file. */
MUST_CHECK Lesson *course_open(const char *name, Error *error);

/* The lesson after this one, if it is of the course and not the last; or NULL. */
Lesson *course_following(const Lesson *lesson);

/* The panels of its cover stop, without words. This runs the program, and compiles it if need be. */
MUST_CHECK Picture *lesson_thumbnail(const Lesson *lesson, const char *jdk, Screen *screen, Error *error);

/* Checks a lesson without a display, and prints what it will say. Besides a dry run, this draws each stop in
 * every language, and requires its highlights to be on show. Text that a projector would show small, cut or
 * covered is listed after the script. */
MUST_CHECK bool lesson_check(const Lesson *lesson, const char *jdk, Screen *screen, FILE *out, Error *error);
