/* A space as rows of tiles in address order. During a collection the tiles lie where they lay when it began,
 * so the only thing that moves is what the collector moves. */
#pragma once

#include "ui/widgets/tile.h"

typedef struct {
    TileSize size;
    bool merges_garbage; /* a run of it is one tile */
} Tiling;

/* Infinite if there are too many objects for it. */
float space_tiles_height(Scene *scene, SpaceId space, Tiling tiling, float width);

void draw_space_tiles(Scene *scene, SpaceId space, Tiling tiling, Rect area);
