/* Turns a session into pixels: the fonts, the themes, the view and the canvas that the window and `record`
 * have in common. */
#pragma once

#include "replay/session.h"
#include "ui/input.h"
#include "ui/render/paint.h"
#include "ui/widgets/scene.h"

#define LEAST_WINDOW_ZOOM 0.5F
#define MOST_WINDOW_ZOOM 4.0F

typedef struct RecorderType RecorderType;

/* How a shell shows pictures. Unless it says otherwise they are arrays of pixels, and fit the window. */
typedef struct {
    Canvas *(*new_canvas)(int width, int height);
    void (*free_canvas)(Canvas *canvas);
    void (*paint)(Canvas *canvas, const DrawList *list, Fonts *fonts, float scale);
    void (*copy)(Canvas *canvas, const Canvas *image, int left, int top);

    /* The shell may change these at any time, and then resizes. */
    float scale;       /* pixels to a layout unit; 0 for whatever fits, times the view's zoom */
    bool has_controls; /* of its own, in place of the header */
    bool is_compact;   /* it has room for one panel at a time */
    bool reduces_motion;
} Display;

typedef struct {
    ViewKind view;
    const char *theme;   /* "light" or "dark" */
    const char *statics; /* "hotspot" or "specification" */
    const char *live;    /* "class" or "site", if the table of live objects is open; otherwise NULL */
    const char *tool;    /* see tool_named */
    Key panel;           /* see lone_panels_parse; 0 for the whole window */
    int width, height;   /* 1600x900 unless `has_size` */
    bool has_size, has_view, has_theme, has_zoom, has_language;
    bool is_full_screen;
    double zoom;
    double speed; /* steps a second; 0 if not given */
    int fps;      /* of a film; 0 if not given */
    bool is_film; /* which has no speed to show unless one is given */

    /* What the shell hands in: */
    const Display *display;
    OpenFonts *open_fonts;
    const RecorderType *recorder;
    void (*copy_text)(const char *text); /* to the clipboard; NULL if there is none */
    void (*download)(const char *path);  /* hands a saved file to the user; NULL if it is theirs already */
} PictureOptions;

PictureOptions picture_options_default(OpenFonts *open_fonts, const RecorderType *recorder);

typedef struct Screen Screen;
struct Screen {
    PictureOptions options;
    Fonts *fonts;
    Theme light, dark;
    View view;
    Canvas *canvas;
    const Screen *whole; /* if the canvas is only a part of the window; otherwise NULL */
    double help_time;    /* when the pointer will have rested long enough; otherwise INFINITY */
    bool is_recorded;    /* then a failure is told without the folders in it */
};

/* The view and the size start as the options say. */
MUST_CHECK Screen *screen_new(const PictureOptions *options, Error *error);
void screen_free(Screen *screen);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Screen, screen_free)

void screen_resize(Screen *screen, int width, int height);

/* Pixels to a layout unit. */
float screen_scale(const Screen *screen);

/* The canvas in layout units. */
Rect screen_bounds(const Screen *screen);

/* As view_apply, but a zoom beyond what the window can show is not kept. */
void screen_apply(Screen *screen, Action action);

const Theme *screen_theme(const Screen *screen);

Picture *screen_picture(const Screen *screen, Session *session);

/* An empty scene, for a page that shows no run. */
Scene screen_scene(const Screen *screen);

void screen_paint(Screen *screen, const Picture *picture);

/* Puts what has been painted on another screen on this one, at that pixel. */
void screen_put(Screen *screen, const Screen *part, int left, int top);

/* ---- What every window does with time, which is in seconds ---- */

#define FRAME_TIME (1.0 / 60)
#define USUAL_MOTION_TIME 0.5

/* A picture, and the motion into it. */
typedef struct {
    Picture *picture, *previous; /* the latter while there is motion */
    uint64_t step;               /* that the picture is of */
    double start, duration;
    bool needs_paint;
} Animation;

/* Takes over the picture. With a `duration` of 0, whatever motion there is carries on towards it. */
void animation_show(Animation *animation, Picture *picture, uint64_t step, double now, double duration);
void animation_end_motion(Animation *animation);
void animation_clear(Animation *animation);

/* False if the canvas is up to date already. */
bool screen_animate(Screen *screen, Animation *animation, double now);

/* Help appears once the pointer has rested. The second is true when it just has. */
void screen_note_input(Screen *screen, InputKind kind, double now);
bool screen_pointer_settles(Screen *screen, double now);
