/* The objects of one space of the heap. Detail follows the count: each level below needs less room than the
 * one before, and the heap panel picks the first that fits. No level costs more with more objects.
 * The levels are named for cards; where tiles are shown, they stand for ever smaller tiles. */
#pragma once

#include "ui/panels/interest.h"
#include "ui/panels/widgets.h"

typedef enum {
    DETAIL_SPACIOUS, /* cards, with room for several arrows between them */
    DETAIL_CARDS,
    DETAIL_SMALL_GARBAGE, /* garbage as small labels */
    DETAIL_PILED_GARBAGE, /* all garbage as one block */
    DETAIL_PILED_LIBRARY, /* and as another, the incidental objects */
    DETAIL_BLOCKS,        /* and only as many cards as fit, first for the objects in focus */
    DETAIL_CHIPS,         /* one row of those cards, and small labels for the rest */
    DETAIL_MAP,           /* that row, and a cell for one or more objects, in address order */
} Detail;

bool space_is_empty(const ModelSpace *space);

typedef struct SpaceContents SpaceContents;

SpaceContents *space_contents_new(Scene *scene, const Interest *interest, SpaceId space, float width);
void space_contents_free(SpaceContents *contents);

/* The least height that shows them at this detail; infinite if there are too many for it. */
float space_contents_height(SpaceContents *contents, Detail detail);

void space_contents_draw(SpaceContents *contents, Rect area, Detail detail);
