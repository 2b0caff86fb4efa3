/* One lesson as it is being given: where it stands, and the picture of that on a screen. It opens at once,
 * and has its dry run behind its first slide. Times are in seconds. */
#pragma once

#include "lessons/course.h"
#include "lessons/dry_run.h"
#include "lessons/pack.h"
#include "platform/task.h"
#include "viewer/screen.h"

/* ---- Routes between stops ---- */

/* Brings a session to a moment of a script, making the lesson's choices of threads on the way. */

typedef struct {
    const Script *script;
    Session *session;
    Side side;
    Beat goal;
    size_t next_stop; /* the choices of the stops before this one have been made */
    bool is_seeking;
} Route;

/* For a new session of the run that the beat belongs to. */
Route route_start(const Script *script, Session *session, Side side, Beat goal);

/* Works for about this long at most. True once it is there, or the program has failed to start. */
bool route_work(Route *route, int64_t microseconds);

/* Sessions of the lesson's own, one for each side, which are replaced whenever a beat needs others. All zero
 * before the first. */
typedef struct {
    RunOptions options[SIDE_COUNT];
    Session *sessions[SIDE_COUNT];
    Route routes[SIDE_COUNT];
} Routes;

MUST_CHECK bool routes_head_for(Routes *routes, const Script *script, Beat goal, Error *error);

/* As route_work. It sets the error if a program has failed to start. */
bool routes_work(Routes *routes, int64_t microseconds, Error *error);

/* Both, for a command, and nothing for a slide of text: it works however long it takes, or until Ctrl+C. */
MUST_CHECK bool routes_reach(Routes *routes, const Script *script, Beat goal, Error *error);

void routes_clear(Routes *routes);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Routes, routes_clear)

/* ---- The slide at hand ---- */

typedef struct {
    Lesson *lesson, *following; /* the latter may be NULL */
    Screen *screen;
    Script *script;
    Task *preparation;         /* the dry run; NULL once it is over */
    _Atomic bool is_cancelled; /* that is to stop */
    Error failure;
    Routes routes;

    Beat beat;
    bool is_there; /* the picture is of that beat */
    double next_beat_time;

    /* Call slideshow_redraw after changing these. */
    const LonePanel *enlarged;
    size_t part;       /* see stop_part, but counted from 1; 0 for the whole slide */
    size_t chosen_key; /* the row of the list of keys that a clicker has got to */
    bool shows_notes;
    Vote votes[LESSON_MOST_STOPS];

    Animation shown;
    bool skips_motion; /* the picture before is not the one that the user has seen */
    bool is_stale;
} Slideshow;

/* Takes over the lesson, and borrows the screen. */
Slideshow *slideshow_new(Lesson *lesson, Course course, const char *jdk, Screen *screen);

/* Takes over the pack. Its slides are bare, since a page sets their words. */
Slideshow *slideshow_new_packed(Pack pack, Screen *screen);

void slideshow_free(Slideshow *slideshow);

static inline size_t slideshow_last_slide(const Slideshow *slideshow) {
    return slideshow->lesson->stop_count + 1;
}

/* The stop that is on show or on its way, or NULL. */
const Stop *slideshow_stop(const Slideshow *slideshow);

/* The same, unless it is a slide of text. */
const Stop *slideshow_program_stop(const Slideshow *slideshow);

/* Of the question on show. */
size_t slideshow_choice_count(const Slideshow *slideshow);

/* Picks one of them, if it has that many; or takes it back. */
void slideshow_pick(Slideshow *slideshow, size_t choice);

/* Straight there. */
void slideshow_go(Slideshow *slideshow, size_t slide);

/* Plays the way to the next slide, or cuts short the way that is being played. */
void slideshow_advance(Slideshow *slideshow);

/* Shows the message in place of the slides. */
void slideshow_fail(Slideshow *slideshow, const char *message);

void slideshow_redraw(Slideshow *slideshow, bool ends_motion);

/* As for a Player. */
bool slideshow_update(Slideshow *slideshow, double now);
double slideshow_next_update(const Slideshow *slideshow, double now);
