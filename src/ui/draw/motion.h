/* Animation as a pure function of two pictures and a time, so a window and an export show the same frames.
 * What both pictures have glides from one place to the other, the rest fades, and values travel. */
#pragma once

#include "ui/draw/draw_list.h"

/* How a travelling value looks. */
typedef struct {
    Style box;
    Font font;
    const Ruler *ruler;
} TravelLook;

/* The picture at `time`, which runs from 0 to 1. It borrows text from both pictures, so free it first. */
DrawList *motion_between(const DrawList *before, const DrawList *after, float time, const TravelLook *look);
