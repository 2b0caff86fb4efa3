/* A lesson in the window. It needs no more than a clicker's four buttons, and goes on through the course. */
#pragma once

#include "lessons/lesson.h"
#include "viewer/perspective.h"

typedef struct {
    char **names;     /* of lessons or their files; NULL if there are none */
    const char *stop; /* NULL if not given */
} LessonOptions;

/* The first lesson that the options name, and the slide of their stop, or 0. */
MUST_CHECK Lesson *lesson_options_open(const LessonOptions *options, size_t *slide, Error *error);

/* It borrows `jdk`, which may be NULL. */
MUST_CHECK Perspective *presenter_new(const LessonOptions *options, const char *jdk,
                                      const PictureOptions *picture, Error *error);
