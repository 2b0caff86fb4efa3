/* The objects of one space of the heap. Detail follows the count: each level below needs less room than the
 * one before, and the heap panel picks the first that fits. No level costs more with more objects.
 * The levels are named for cards; where tiles are shown, they stand for ever smaller tiles. */
#pragma once

#include "ui/widgets/widgets.h"

/* ---- Which objects matter ---- */

/* For when there is no room to show them all alike. */

typedef struct {
    GArray *focus; /* the ObjectIds of what is selected, touched or in the top frame; the first matter most */
    GHashTable *known; /* the ids that the program's own variables lead to, if it could find them all */
} Relevance;

Relevance relevance_find(const Scene *scene);
void relevance_clear(Relevance *relevance);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Relevance, relevance_clear)

/* ---- Space contents ---- */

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

/* See Tiling for the last. */
SpaceContents *space_contents_new(Scene *scene, const Relevance *relevance, SpaceId space, float width,
                                  float byte_width);
void space_contents_free(SpaceContents *contents);

/* The least height that shows them at this detail; infinite if there are too many for it. */
float space_contents_height(SpaceContents *contents, Detail detail);

void space_contents_draw(SpaceContents *contents, Rect area, Detail detail);
