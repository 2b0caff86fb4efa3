/* The objects of one space of the heap. Detail follows the count: each level below needs less room than the
 * one before, and the heap panel picks the first that fits. No level costs more with more objects. */
#pragma once

#include "ui/panels/widgets.h"

typedef enum {
    DETAIL_CARDS,
    DETAIL_SMALL_GARBAGE, /* garbage as blocks */
    DETAIL_PILED_GARBAGE, /* all garbage as one block */
    DETAIL_BLOCKS,        /* besides, cards only for what the top frame or the step is concerned with */
    DETAIL_CHIPS,
    DETAIL_MAP, /* a cell for one or more objects, in address order */
} Detail;

typedef struct SpaceContents SpaceContents;

SpaceContents *space_contents_new(Scene *scene, SpaceId space, float width);
void space_contents_free(SpaceContents *contents);

/* The least height that shows them at this detail; infinite if there are too many for it. */
float space_contents_height(SpaceContents *contents, Detail detail);

void space_contents_draw(SpaceContents *contents, Rect area, Detail detail);
