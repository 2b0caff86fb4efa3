/* Finds the way for arrows around cards and labels. Lanes run along every obstacle, their crossings make a
 * graph, and an arrow takes the cheapest path through it (A*). Length, bends, obstacles and lanes that other
 * arrows use all cost something, but nothing is forbidden, so there is always a way. */
#pragma once

#include "ui/draw/geometry.h"

typedef struct Router Router;

/* Where an arrow leaves or enters something. */
typedef struct {
    Position edge;    /* on its outline */
    Position outside; /* a little way straight out from there */
} Port;

/* Arrays of Rects. */
typedef struct {
    GArray *cards;  /* to keep clear of */
    GArray *labels; /* not to be crossed, if that can be helped */
    GArray *rails;  /* borders and bars, which may be crossed but should not be followed */
} Obstacles;

/* `ports` are all that will be asked for. */
Router *router_new(Rect bounds, Obstacles obstacles, const GArray *ports);
void router_free(Router *router);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Router, router_free)

/* The Positions of a line with rounded corners. Lines with the same `bundle`, which is not 0, may merge. */
GArray *router_connect(Router *router, Port from, Port to, uint32_t bundle);
