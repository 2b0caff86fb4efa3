/* A stop's panels in a web page. The whole slide is for a wide screen and for paper. A narrow one shows a
 * panel at a time, each as tall as its content. The text of the picture is taken from panels that have ample
 * room. */
#pragma once

#include "lessons/lesson.h"
#include "ui/render/svg.h"
#include "viewer/screen.h"

typedef struct Figure Figure;
struct Figure {
    Screen *screen;
    SvgSheet *sheet;
    const Stop *stop;
    int width, height; /* of the whole slide, in pixels */
    bool has_tabs;

    /* They put a diagram into words. NULL where that would tell what the picture has covered. */
    const Model *models[SIDE_COUNT];

    /* The slide has an arrangement only if it is of one panel. */
    Picture *(*draw)(const Figure *figure, Slide slide);
    const void *context;
};

void figure_put(GString *out, const Figure *figure);
