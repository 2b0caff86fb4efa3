/* Turns a session into pixels: the fonts, the themes, the view and the canvas that the window and `record`
 * have in common. */
#pragma once

#include "app/session.h"
#include "ui/render/paint.h"
#include "ui/widgets/picture.h"

typedef struct Screen Screen;
struct Screen {
    const Options *options;
    Fonts *fonts;
    Theme light, dark;
    View view;
    Canvas *canvas;
    const Screen *whole; /* if the canvas is only a part of the window; otherwise NULL */
    bool is_recorded;    /* then a failure is told without the folders in it */
};

/* The view and the size start as the options say. It borrows them. */
MUST_CHECK Screen *screen_new(const Options *options, Error *error);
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

/* Both paint the canvas. */
void screen_paint(Screen *screen, const Picture *picture);
void screen_paint_between(Screen *screen, const Picture *before, const Picture *after, float time);

/* The program's file or class, without its folder. Free it with g_free. */
char *screen_title(const Screen *screen);
