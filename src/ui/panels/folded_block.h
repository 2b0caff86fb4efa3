/* What lies in a space without being drawn one by one: the JDK's own objects. */
#pragma once

#include "ui/panels/widgets.h"

typedef struct {
    Tally tally;
    uint64_t bytes_for_width; /* a block keeps its room while a collection empties it */
    const char *title, *note, *brief;
} FoldedBlock;

/* False if the space has none. */
bool folded_block_find(Scene *scene, SpaceId space, FoldedBlock *block);

void draw_folded_block(Scene *scene, Rect rect, SpaceId space, const FoldedBlock *block);
void folded_block_help(Scene *scene, Rect rect, const FoldedBlock *block);
