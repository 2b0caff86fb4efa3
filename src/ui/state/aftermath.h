/* A film first shows what a step does, while its caption still stands, and only then turns to the next step.
 */
#pragma once

#include "model/explain/explanation.h"
#include "ui/draw/draw_list.h"

typedef struct {
    bool is_compact; /* a node has only its number */
    float scale;     /* 0 if no graph is shown */
} GraphLook;

/* How a picture has divided its room among the objects. */
typedef struct {
    uint8_t details[MOST_SPACES];
    float band_heights[ROLE_RUNTIME];
    GraphLook graph;
    uint64_t row_bytes; /* of a space that is drawn to scale */
    uint64_t overhang;  /* the bytes by which a tile may jut out of its row in a region */
} Proportions;

typedef struct {
    Explanation *explanation; /* of the step that has just been taken */
    bool is_of_collector, is_of_pause;
    const DrawList *list;    /* the picture before that step, */
    Proportions proportions; /* which the end of a collection must not upset */
} Aftermath;
