/* An object as the collector sees it: a tile with its name, as wide as its share of the space, and a line on
 * what has become of it. */
#pragma once

#include "ui/widgets/widgets.h"

typedef enum {
    TILE_FULL, /* two lines */
    TILE_LINE, /* number and type */
    TILE_NUMBER,
} TileSize;

#define TILE_RADIUS 6.0F

float tile_height(TileSize size);

/* Whether such tiles get arrows, for which they need room between their rows. */
static inline bool has_arrows(const Scene *scene, TileSize size) {
    return size == TILE_FULL || (size == TILE_LINE && scene_shows_pause(scene));
}

/* The width that the object's words need. It stays the same throughout a collection, wherever that moves it.
 */
float tile_least_width(Scene *scene, const ModelObject *object, TileSize size);

/* Its box, and the colour of its name on that. */
Style tile_style(const Scene *scene, const ModelObject *object, bool is_touched);
Color tile_ink(const Scene *scene, const ModelObject *object, bool is_touched);

void draw_tile(Scene *scene, Rect rect, const ModelObject *object, TileSize size);

/* What does not fit into the row of its tile, or of its forwarding pointer. `part` tells several
 * such apart. */
void draw_tile_part(Scene *scene, Rect rect, const ModelObject *object, bool is_left_behind, uint64_t part);

/* Whether the next step goes along this reference, rewrites it or drops it. */
bool is_followed(const Scene *scene, ObjectId holder, const ModelObject *target);

/* Whether the next step is about the object, or about a run of them in which it lies. */
bool is_subject(const Scene *scene, const ModelObject *object);

/* A tag on the upper edge of its tile or card, if the collector counts references. */
void draw_reference_count(Scene *scene, Rect rect, const ModelObject *object);

/* It is garbage that a count keeps. */
bool is_leaked(const Scene *scene, const ModelObject *object);

/* What a copied object leaves behind. */
void draw_forwarding_pointer(Scene *scene, Rect rect, const ModelObject *object, TileSize size);

/* A tile that is no object, such as a gap. The second line is left out if the rectangle is low. */
void draw_plain_tile(Scene *scene, Rect rect, Key key, Style style, const char *title, const char *note);

/* A part of the free memory. `title` may be NULL for a part that needs no words. */
void draw_free_tile(Scene *scene, Rect rect, Key key, const char *title, uint64_t size);
const char *free_memory_help(const Scene *scene);

/* ---- The object that moves ---- */

/* The object that the collector is about to move: the place that it will take, and a dashed path there, which
 * it follows during the step. The spaces say where both ends lie as they are drawn. */

/* The object that the collector's next step is about, or 0. The second is 0 too where that is kept back. */
ObjectId step_subject(const Model *model);
ObjectId flight_subject(const Scene *scene);

/* The next step, if it moves an object; or only if it moves one into `space`. Otherwise NULL. */
const GcMoveEvent *flight_next(const Scene *scene);
const GcMoveEvent *flight_into(const Scene *scene, SpaceId space);

/* The object is shown in `rect`. Nothing happens unless it is the one that will move. */
void flight_depart(Scene *scene, Rect rect, const ModelObject *object);

/* Draws the place that it will take. */
void flight_arrive(Scene *scene, Rect rect);

/* Comes after the spaces. */
void draw_flight(Scene *scene);

/* ---- Folded blocks ---- */

/* What lies in a space without being drawn one by one: the JDK's own objects, and in a heap that has too
 * many, most of the program's. */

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
