/* The part that the gallery and the file chooser share: a show with no run, which is drawn anew after any
 * input. */
#pragma once

#include "app/room/show.h"
#include "ui/pages/page_parts.h"

/* Where a page leaves the command line of what the user has chosen, for the room to open and free. */
typedef struct {
    char **arguments;
} Choice;

typedef struct {
    Show show;
    Screen *screen;
    Picture *picture; /* NULL until the first update */
    Choice *choice;
    bool is_stale;
    double help_time; /* when the pointer will have rested long enough; otherwise INFINITY */
} Page;

MUST_CHECK bool page_init(Page *page, const ShowKind *kind, const Options *options, Choice *choice,
                          Error *error);
void page_clear(Page *page);

/* Carries out what all pages do alike, and gives the action that the input stood for. */
Action page_handle(Page *page, Input input, double now);

/* Whether it is time to draw. If so, hand what is drawn on the scene to page_keep. */
bool page_is_due(Page *page, double now);
Scene page_scene(const Screen *screen);
void page_keep(Page *page, Scene *scene);

/* For a ShowKind. */
void page_resize(Show *show, int width, int height);
double page_next_update(const Show *show);
Front page_front(const Show *show);

/* Besides Enter, these are what the "start" and "blank" buttons of clickers send. */
bool is_start_key(uint32_t key);
