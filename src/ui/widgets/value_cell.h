/* A value in its place: a slot, a field, an element or a static. A reference takes its target's colour,
 * tells about the target on hover, and may start an arrow. A click asks where the value came from. */
#pragma once

#include "model/heap/hold.h"
#include "ui/widgets/widgets.h"

typedef struct {
    Location place; /* LOCATION_NONE for what is not stored as it is shown, such as an item of a list */
    Value value;
    ObjectId holder; /* the object that it is in, or 0 */
    bool is_faded;   /* that object is garbage */
    bool is_in_top_frame;
    bool is_minor; /* see ArrowSource */
} Cell;

/* A box with the value in the middle. Its arrow leaves at the top or, if `opens_right`, at the right. */
void draw_slot(Scene *scene, Rect rect, Cell cell, float font_size, bool opens_right);

/* A row of a card, with the name on the left. Its arrow leaves at the card's edge, `margin` further out. */
void draw_field(Scene *scene, Rect row, const char *name, Cell cell, float margin);

/* One of several numbers in a row of an array's card. */
void draw_element(Scene *scene, Rect rect, Cell cell);

#define FIELD_FONT_SIZE 12.5F
#define FIELD_HEIGHT 19.0F

/* For things that stand too close together for arrows at their sides. */
static inline Ports ports_above_and_below(Rect rect, float x) {
    float bottom = rect_bottom(rect);
    return (Ports){{{x, rect.y}, {x, rect.y - 5.5F}}, {{x, bottom}, {x, bottom + 5.5F}}};
}

/* Grey for garbage, and otherwise that of its space. */
Tone object_tone(const Scene *scene, const ModelObject *object);

/* Begins the group of its card or its tile, with room for a tag on the edge. */
void begin_object(Scene *scene, Rect rect, ObjectId id, bool is_raised);

/* That tag, in the upper right corner of `area`. */
void draw_edge_tag(Scene *scene, Rect area, Color fill, const char *text);

/* For a pile of garbage that a click opens. */
const char *garbage_help(void);

/* What == says about a String or a box, and why. */
const char *sharing_help(const ModelObject *object);

/* While the pointer is in `rect`, the object is the hovered one. */
void object_tooltip(Scene *scene, Rect rect, const ModelObject *object);

/* ---- The path from a root ---- */

/* Draws the path of the selected object on the heap: a ring round each object on it, and heavy arrows. */

/* The path, if the picture is to show one; otherwise NULL. */
const Hold *shown_path(const Scene *scene);

/* Of a very long path only the two ends are drawn. This gives the index after `index` among those. */
size_t path_next(const Hold *hold, size_t index);

bool is_on_path(const Scene *scene, ObjectId id);

/* Whether the path begins at that place, which for a slot is in `thread`. */
bool path_begins_at(const Scene *scene, const ModelThread *thread, Location place);

/* Over the object's own outline, if it is selected or on the path. */
void draw_path_ring(Scene *scene, Rect rect, ObjectId id, float radius);
