/* An object as the collector sees it: a tile with its name, as wide as its share of the space, and a line on
 * what has become of it. */
#pragma once

#include "ui/panels/widgets.h"

typedef enum {
    TILE_FULL, /* two lines */
    TILE_LINE, /* number and type */
    TILE_NUMBER,
} TileSize;

#define TILE_RADIUS 6.0F

float tile_height(TileSize size);

/* The width that the object's words need in `space`. It stays the same throughout a collection. */
float tile_least_width(Scene *scene, const ModelObject *object, SpaceId space, TileSize size);

void draw_tile(Scene *scene, Rect rect, const ModelObject *object, TileSize size);

/* What a copied object leaves behind. */
void draw_forwarding_pointer(Scene *scene, Rect rect, const ModelObject *object, TileSize size);

/* A tile that is no object, such as a gap. The second line is left out if the rectangle is low. */
void draw_plain_tile(Scene *scene, Rect rect, Key key, Style style, const char *title, const char *note);
