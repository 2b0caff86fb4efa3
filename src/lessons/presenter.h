/* A lesson in the window. It needs no more than a clicker's four buttons, and goes on through the course. */
#pragma once

#include "lessons/course.h"
#include "viewer/perspective.h"

typedef struct {
    char **names;     /* of lessons or their files; NULL if there are none */
    const char *stop; /* NULL if not given */
    Course course;    /* that leads from one lesson to the next */
    bool has_course;
} LessonOptions;

/* The first lesson that the options name, and the slide of their stop, or 0. */
MUST_CHECK Lesson *lesson_options_open(const LessonOptions *options, size_t *slide, Error *error);

/* It borrows `jdk`, which may be NULL. */
MUST_CHECK Perspective *presenter_new(const LessonOptions *options, const char *jdk,
                                      const PictureOptions *picture, Error *error);

/* The same for a lesson that has been read, which it takes over. */
MUST_CHECK Perspective *presenter_of_lesson(Lesson *lesson, size_t slide, const char *jdk,
                                            const PictureOptions *picture, Error *error);

/* What is on show. */
const Lesson *presenter_lesson(const Perspective *perspective, size_t *slide);

/* What the slide on show says, for a screen reader. Free it with g_free. */
char *presenter_sentence(const Perspective *perspective);
