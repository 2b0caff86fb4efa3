/* The part that the gallery and the file chooser share: a perspective with no run, which is drawn anew after
 * any input. */
#pragma once

#include "lessons/course.h"
#include "ui/pages/page_parts.h"
#include "viewer/perspective.h"

/* Where a page leaves what the user has chosen, for the workbench to open and free. */
typedef struct {
    char **arguments; /* any flags and a file, or the name of a lesson */
    bool is_lesson_name;
    Course course; /* on which that lesson was chosen */
    ViewKind view;
} Choice;

typedef struct {
    Perspective perspective;
    Screen *screen;
    Picture *picture; /* NULL until the first update */
    Choice *choice;
    bool is_stale;
} Page;

MUST_CHECK bool page_init(Page *page, const PerspectiveType *type, const PictureOptions *options,
                          Choice *choice, Error *error);
void page_clear(Page *page);

/* Carries out what all pages do alike, and gives the action that the input stood for. */
Action page_handle(Page *page, Input input, double now);

/* Whether it is time to draw. If so, hand what is drawn on a screen_scene to page_keep. */
bool page_is_due(Page *page, double now);
void page_keep(Page *page, Scene *scene);

/* For a PerspectiveType. */
void page_resize(Perspective *perspective, int width, int height);
double page_next_update(const Perspective *perspective);
Front page_front(const Perspective *perspective);

/* Besides Enter, these are what the "start" and "blank" buttons of clickers send. */
bool is_start_key(uint32_t key);
