/* What the window shows: the gallery, a program, two runs side by side, or a lesson. Each kind has a Show as
 * the first member of its own struct, and fills in a ShowKind. Time is handed in, in seconds, as for a
 * Player. */
#pragma once

#include "app/screen.h"
#include "ui/input.h"

typedef struct Show Show;

/* What a show has in front of the user now. All is borrowed until the show's next call. */
typedef struct {
    const Canvas *canvas; /* as large as the window */
    View *view;           /* for the theme, the zoom, full screen, and whether the user is typing */
    bool can_click;       /* where the pointer is */
    Rect caret;           /* in pixels */
} Front;

typedef struct {
    void (*resize)(Show *show, int width, int height);

    /* Gives the action that the input stood for. The room carries out those that leave the show or outlast
     * it, such as ACTION_QUIT and ACTION_GALLERY, and ignores the others. */
    Action (*handle)(Show *show, Input input, double now);

    bool (*update)(Show *show, double now);  /* true if the canvas has been painted anew */
    double (*next_update)(const Show *show); /* INFINITY while all is at rest */
    Front (*front)(const Show *show);
    char *(*title)(const Show *show); /* free it with g_free */
    void (*free)(Show *show);

    /* These may be NULL. */
    void (*look_at_files)(Show *show, double now); /* called a few times a second */
    char *(*take_copied)(Show *show);              /* see player_take_copied */
    const Options *(*options)(const Show *show);   /* of the program, if a second run can be set beside it */
} ShowKind;

struct Show {
    const ShowKind *kind;
};

/* The Front of a screen that shows this picture. */
Front front_of(Screen *screen, const Picture *picture);

/* The theme, the zoom and full screen, which go with the user from one show to the next. */
void take_looks(View *view, const View *source);

/* Opens what the options name. It borrows them, and takes its theme, zoom and size from them. */
MUST_CHECK Show *show_open(const Options *options, Error *error);

MUST_CHECK Show *program_show_new(const Options *options, Error *error);
