/* The top of a window with two runs: one header for both, and each run's flags above its half. */
#pragma once

#include "ui/panels/room/page_parts.h"

#define PAIR_BAR_HEIGHT 96.0F

typedef struct {
    const char *flags[2];
    const Model *models[2];
} PairBar;

/* A click on a run's flags is an ACTION_ROOM with the run's index. */
void pair_bar_draw(Scene *scene, Rect area, const PairBar *bar);
