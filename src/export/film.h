/* A recording before it is encoded: pictures, and when each appears. A frame is a function of the film and
 * the frame's number, so the speed of the machine has no part in it.
 *
 * A picture is some thousand shapes, not pixels. A whole film therefore fits in memory, the program has to
 * run only once, and the length is known before the first frame is encoded. */
#pragma once

#include "ui/state/file_format.h"
#include "viewer/screen.h"

/* Browsers slow a GIF down if its frames are less than two hundredths of a second apart. */
enum { MOST_GIF_FPS = 50 };

#define FILM_LOOP_SECONDS 0.3

/* The second limit keeps a film within some hundred megabytes. */
enum { FILM_MOST_SECONDS = 30 * 60, FILM_MOST_SHOTS = 6000 };

typedef struct {
    Picture *picture;
    Picture *aftermath; /* if not NULL, the motion leads there first: see Aftermath */
    Theme theme;
    ViewKind view;
    float scale;
    uint64_t step;
    double start, motion; /* in seconds; the motion leads from the shot before, and begins at `start` */
} Shot;

typedef struct {
    int width, height, fps;
    GArray *shots;
    double length;    /* in seconds; lengthen it to hold the last shot */
    bool loops;       /* in its last moments it dissolves into its first picture */
    Aftermath coming; /* of the step that has been noted; without an explanation if none has */
} Film;

/* It is as large as the screen is now, and has the rate of the screen's options as far as the format goes. */
Film *film_new(const Screen *screen, FileFormat format);
void film_free(Film *film);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Film, film_free)

static inline Shot *film_shot(const Film *film, size_t index) {
    return &g_array_index(film->shots, Shot, index);
}

/* Takes over a picture of the screen at that step, and puts it at the film's end. */
void film_add(Film *film, const Screen *screen, Picture *picture, uint64_t step, double motion);

/* The model stands before the step whose caption is to stay for its motion; or with NULL, none is. */
void film_note_step(Film *film, const Model *model);

/* The picture of what that step has done, once it has been taken. NULL if none was noted. */
Picture *film_picture_aftermath(Film *film, const Screen *screen, Session *session);

/* The same two for one run in a picture of several. */
void aftermath_note(Aftermath *coming, const Model *model);
Picture *aftermath_picture(Aftermath *coming, const Picture *before, const Screen *screen, Session *session);

/* Gives the last shot its aftermath, which is taken over too, and may be NULL. */
void film_add_aftermath(Film *film, Picture *aftermath);

/* Whether the screen still has the shot's view, theme and scale. */
bool film_has_same_look(const Film *film, const Shot *shot, const Screen *screen);

bool film_is_full(const Film *film);

/* How many frames are shown before that time. */
size_t film_frames_before(const Film *film, double seconds);

static inline bool film_has_frame_between(const Film *film, double start, double end) {
    return film_frames_before(film, end) > film_frames_before(film, start);
}

/* What a frame shows: a shot, and how far the motion into it has come, from 0 to 1. */
typedef struct {
    size_t shot;
    float progress;
    float dissolved; /* how much of the first picture is laid over it */
} FilmPosition;

FilmPosition film_position(const Film *film, size_t frame);

/* The canvas may be larger than the film. */
void film_paint(const Film *film, FilmPosition position, Canvas *canvas, Fonts *fonts);
