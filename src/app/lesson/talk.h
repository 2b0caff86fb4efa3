/* One lesson as it is being given: where it stands, and the picture of that on a screen. It opens at once,
 * and is rehearsed behind its first slide. Times are in seconds. */
#pragma once

#include "app/lesson/rehearsal.h"
#include "app/lesson/route.h"
#include "app/screen.h"

typedef struct {
    Lesson *lesson, *following; /* the latter may be NULL */
    Screen *screen;
    Script *script;
    Preparation *preparation; /* NULL once it is over */
    Error failure;
    Journey journey;

    Beat beat;
    bool is_there; /* the picture is of that beat */
    double next_beat_time;

    /* Call talk_redraw after changing these. */
    const LonePanel *enlarged;
    size_t chosen_key; /* the row of the list of keys that a clicker has got to */

    Picture *picture, *previous; /* the latter while there is motion */
    uint64_t shown_step;
    double motion_start, motion_time;
    bool is_stale, needs_paint;
} Talk;

/* Takes over the lesson, and borrows the screen. */
Talk *talk_new(Lesson *lesson, Screen *screen);
void talk_free(Talk *talk);

static inline size_t talk_last_slide(const Talk *talk) {
    return talk->lesson->stop_count + 1;
}

/* The stop that is on show or on its way, or NULL. */
const Stop *talk_stop(const Talk *talk);

/* Straight there. */
void talk_go(Talk *talk, size_t slide);

/* Plays the way to the next slide, or cuts short the way that is being played. */
void talk_advance(Talk *talk);

/* Shows the message in place of the slides. */
void talk_fail(Talk *talk, const char *message);

void talk_redraw(Talk *talk, bool ends_motion);

/* As for a Player. */
bool talk_update(Talk *talk, double now);
double talk_next_update(const Talk *talk, double now);
