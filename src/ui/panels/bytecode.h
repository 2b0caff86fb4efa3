/* A method's instructions in rows, for the panels that list one. */
#pragma once

#include "ui/panels/widgets.h"

typedef struct {
    const ModelMethod *method;
    int32_t pc;                 /* where the program stands in it, or -1 */
    const ModelMethod *version; /* the optimised one whose changes are marked, or NULL */
    bool shows_bytes;
} BytecodeListing;

/* The scene must have a frame, which need not be of that method. */
void draw_bytecode_listing(Scene *scene, Rect area, BytecodeListing listing);
