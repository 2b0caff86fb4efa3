/* The way of an arrow between two boxes that have been laid out: straight if that is clear, and otherwise the
 * best of a few curves. */
#pragma once

#include "ui/draw/geometry.h"

enum { CURVE_POINTS = 25 }; /* always as many, so that any curve can glide into any other */

typedef enum { FACING_LEFT, FACING_UP, FACING_RIGHT, FACING_DOWN, FACING_ANY } Facing;

typedef struct {
    Rect from, to;
    Position port; /* within `from` */
    Facing exit;   /* the way that the port faces; with FACING_ANY the arrow starts on the outline instead */
    float entry_y; /* the height at which `to` is best entered from the side */
    float bow;     /* with FACING_ANY, how far it keeps to the left of the straight line at least */
    bool is_in_chain; /* so that it may lead from the end of a line to the start of the next, or back */
} CurveEnds;

typedef struct {
    Position points[CURVE_POINTS];
} Curve;

/* The obstacles may include the two boxes. */
Curve curve_between(CurveEnds ends, const Rect *obstacles, size_t count);

bool curve_hits(const Curve *curve, Rect rect);
