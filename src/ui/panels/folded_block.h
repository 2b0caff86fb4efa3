/* What lies in a space without being drawn one by one: the JDK's own objects, and in a heap that has too
 * many, most of the program's. */
#pragma once

#include "ui/panels/widgets.h"

typedef enum { FOLDED_RUNTIME, FOLDED_SUMMARISED, FOLDED_KIND_COUNT } FoldedKind;

typedef struct {
    FoldedKind kind;
    SpaceId space;
    Tally tally;
    uint64_t bytes_for_width; /* a block keeps its room while a collection empties it */
    Tone tone;
    const char *title, *size, *brief;
} FoldedBlock;

/* False if the space has none of that kind. */
bool folded_block_find(Scene *scene, SpaceId space, FoldedKind kind, FoldedBlock *block);

void draw_folded_block(Scene *scene, Rect rect, const FoldedBlock *block);
void folded_block_help(Scene *scene, Rect rect, const FoldedBlock *block);
