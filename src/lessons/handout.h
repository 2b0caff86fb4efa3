/* A lesson as a web page. It is a plain document, with every slide's words and pictures in order. The script
 * in assets/page makes slides of that, and the player brings the pictures to life. */
#pragma once

#include "lessons/script.h"
#include "viewer/screen.h"

typedef struct {
    const Script *script; /* which has had its dry run */
    const PictureOptions *picture;
    char **pack;             /* the paths of its pack's files; NULL if it has none */
    const Lesson *following; /* may be NULL, like the next */
    const char *following_address;
} Handout;

/* In the current language. The body is left open, for one of the two endings below. */
MUST_CHECK GString *handout_begin(const Handout *handout, Error *error);

MUST_CHECK bool handout_end_plainly(GString *out, Error *error);

/* `files` are the paths of those that the player needs. */
MUST_CHECK bool handout_end_with_player(GString *out, char *const *files, Error *error);
