/* The lessons that come with jvmscope, and the courses that lead through them. Each course is a file in
 * assets, which lists its lessons chapter by chapter. */
#pragma once

#include "lessons/lesson.h"
#include "viewer/screen.h"

typedef enum { COURSE_WHOLE, COURSE_FIRST, COURSE_COUNT } Course;

typedef struct {
    const char *name, *file;
    const char *title, *summary; /* to be translated */
} CourseInfo;

const CourseInfo *course_info(Course course);

/* Of its lessons. Free them with g_strfreev. */
MUST_CHECK char **course_names(Course course, Error *error);

/* All the Lessons themselves, which the array frees. */
MUST_CHECK GPtrArray *course_read(Error *error);

bool course_has(Course course, const Lesson *lesson);

/* A lesson of the course by its name, or any by the path of its file. */
MUST_CHECK Lesson *course_open(const char *name, Error *error);

/* The next lesson of that course or, if that lacks this one, of the whole. NULL after the last, and for a
 * lesson of the user's. */
Lesson *course_following(const Lesson *lesson, Course course);

/* The panels of its cover stop, without words. This runs the program, and compiles it if need be. */
MUST_CHECK Picture *lesson_thumbnail(const Lesson *lesson, const char *jdk, Screen *screen, Error *error);

/* Checks a lesson without a display, and prints what it will say. Besides a dry run, this draws each stop in
 * every language, and requires its highlights to be on show. Text that a projector would show small, cut or
 * covered is listed after the script. */
MUST_CHECK bool lesson_check(const Lesson *lesson, const char *jdk, Screen *screen, FILE *out, Error *error);
