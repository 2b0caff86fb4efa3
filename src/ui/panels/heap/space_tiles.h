/* A space as rows of tiles in address order. During a collection the tiles lie where they lay when it began,
 * so the only thing that moves is what the collector moves. */
#pragma once

#include "ui/widgets/tile.h"

typedef struct {
    TileSize size;
    bool merges_garbage;       /* a run of it is one tile */
    float byte_width;          /* the same in every space, so that a tile keeps its width when it moves */
    const GPtrArray *expected; /* the ModelObjects that the running collection is likely to bring */
} Tiling;

/* For a heap whose first space is so wide. */
float tiles_byte_width(const Scene *scene, float width);

/* A space has room for these from the start, or the tiles would shrink as they arrive. */
GPtrArray *tiles_expected(const Scene *scene, SpaceId space);

/* Infinite if there are too many objects for it. */
float space_tiles_height(Scene *scene, SpaceId space, Tiling tiling, float width);

void draw_space_tiles(Scene *scene, SpaceId space, Tiling tiling, Rect area);
