/* The gallery's pictures. Each comes from a real run, in a task and one at a time, in the theme
 * and the language that are in use. They are kept in jvmscope/thumbnails under XDG_CACHE_HOME. */
#pragma once

#include "lessons/course.h"
#include "workbench/demos.h"

typedef struct Thumbnails Thumbnails;

/* One of these is set, and must last as long as the thumbnails. */
typedef struct {
    const Lesson *lesson;
    const Demo *demo;
} ThumbnailSubject;

/* It borrows `jdk`. Freeing waits for the picture that is being made. */
MUST_CHECK Thumbnails *thumbnails_new(const char *jdk, const PictureOptions *options, Error *error);
void thumbnails_free(Thumbnails *thumbnails);

/* Whether it has been made, or has failed. */
bool thumbnails_is_settled(Thumbnails *thumbnails, ThumbnailSubject subject, bool is_dark);

/* At that size in pixels, or NULL if there is none yet. */
const Canvas *thumbnails_get(Thumbnails *thumbnails, ThumbnailSubject subject, bool is_dark, int width,
                             int height);

/* Only while it is not busy. */
void thumbnails_start(Thumbnails *thumbnails, ThumbnailSubject subject, bool is_dark);
bool thumbnails_is_busy(const Thumbnails *thumbnails);

/* True if one has just been settled. `error` then says why, if it has failed. */
bool thumbnails_collect(Thumbnails *thumbnails, Error *error);
