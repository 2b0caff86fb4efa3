/* What the window shows: the gallery, a program, two runs side by side, or a lesson. Each kind has a
 * Perspective as the first member of its own struct, and fills in a PerspectiveType. Time is handed in, in
 * seconds, as for a Player. */
#pragma once

#include "viewer/screen.h"

typedef struct Perspective Perspective;

typedef struct {
    const Picture *picture; /* may be NULL */
    Position origin;        /* on the canvas, in layout units */
} PlacedPicture;

/* What a perspective has in front of the user now. All is borrowed until the perspective's next call. */
typedef struct {
    const Canvas *canvas;   /* as large as the window */
    View *view;             /* for the theme, the zoom, full screen, and whether the user is typing */
    bool can_click;         /* where the pointer is */
    Rect caret;             /* in pixels */
    const Picture *picture; /* that is painted at the canvas's corner; may be NULL */
    PlacedPicture sides[2]; /* of two runs, which lie under that one */
} Front;

typedef struct {
    void (*resize)(Perspective *perspective, int width, int height);

    /* Gives the action that the input stood for. The workbench carries out those that leave the perspective
     * or outlast it, such as ACTION_QUIT and ACTION_GALLERY, and ignores the others. */
    Action (*handle)(Perspective *perspective, Input input, double now);

    bool (*update)(Perspective *perspective, double now);  /* true if the canvas has been painted anew */
    double (*next_update)(const Perspective *perspective); /* INFINITY while all is at rest */
    Front (*front)(const Perspective *perspective);
    char *(*title)(const Perspective *perspective); /* free it with g_free */
    void (*free)(Perspective *perspective);

    /* These may be NULL. */
    void (*look_at_files)(Perspective *perspective, double now);  /* called a few times a second */
    const RunOptions *(*options)(const Perspective *perspective); /* if it can have a second run */
    const Model *(*model)(const Perspective *perspective);        /* if it has options, and shows one run */
} PerspectiveType;

struct Perspective {
    const PerspectiveType *type;
};

/* The Front of a screen that shows this picture. */
static inline Front front_of(Screen *screen, const Picture *picture) {
    float scale = screen_scale(screen);
    Rect caret = picture->caret;
    return (Front){screen->canvas,
                   &screen->view,
                   picture_action_at(picture, screen->view.pointer.position).kind != ACTION_NONE,
                   {caret.x * scale, caret.y * scale, caret.width * scale, caret.height * scale},
                   .picture = picture};
}

/* The theme, the zoom and full screen, which go with the user from one perspective to the next. */
static inline void take_looks(View *view, const View *source) {
    view->is_dark = source->is_dark;
    view->zoom = source->zoom;
    view->is_full_screen = source->is_full_screen;
}
