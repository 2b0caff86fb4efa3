/* A picture as plain data: boxes, text, lines and polygons. Panels write it, and back ends and tests read it.
 *
 * Items belong to groups. A group is one thing that the eye can follow, such as a frame, a slot or an object,
 * and has the same key in every picture that shows it. That is all that motion.h needs to animate a step. */
#pragma once

#include "ui/draw/color.h"
#include "ui/draw/text.h"

typedef uint64_t Key;

static inline Key key_with(Key key, uint64_t number) {
    key = (key ^ key >> 29) * 0xbf58476d1ce4e5b9U + number;
    return (key ^ key >> 32) * 0x9e3779b97f4a7c15U + 1;
}

static inline Key key_of(const char *name, uint64_t number) {
    return key_with(g_str_hash(name), number);
}

/* Painted in this order, and within a layer in the order of the list. */
typedef enum {
    LAYER_PANELS,
    LAYER_CARDS,
    LAYER_RAISED,
    LAYER_ARROWS,
    LAYER_FLYING,
    LAYER_OVERLAY,
    LAYER_COUNT
} Layer;

typedef struct Image Image;

typedef enum { ITEM_BOX, ITEM_TEXT, ITEM_LINE, ITEM_POLYGON } ItemKind;

typedef struct {
    Color fill; /* also of text */
    Color stroke;
    float stroke_width;
    float radius; /* of a box's corners */
    bool is_dashed;
} Style;

typedef struct {
    ItemKind kind;
    Layer layer;
    uint32_t group; /* an index into the list's groups */
    Rect clip;
    Style style;
    Rect rect; /* a box; or text, as wide as it measures and as high as its font's size */
    const char *text;
    const char *uncut_text; /* if `text` ends in an ellipsis for lack of room; otherwise NULL */
    Font font;
    Image *image;     /* of a box: it fills that, as opaque as the fill is */
    Position *points; /* of a line, or of a convex polygon */
    uint32_t point_count;
    Key arrow_target; /* if not 0, the line is an arrow from its own group to this one */
} Item;

typedef struct {
    Key key;
    Rect rect;
    Position entrance; /* it slides in from this far away, and out again */
    Position
        bends[2]; /* if its way to the next picture is a cubic curve: how far the controls lie off the line */
    bool lingers; /* if the next picture lacks it, it stays until all else has arrived */
    const char *value; /* what it holds, for a travel that ends here */
    Layer layer;       /* lifts its items above what surrounds it */
    /* Filled in by draw_begin: */
    uint32_t parent; /* group 0 is the whole picture */
    Layer outer_layer;
} Group;

/* During the next step, a value goes from one group of this picture to one of the next. */
typedef struct {
    Key from, to;
    const char *value; /* NULL if only the next picture knows it */
} Travel;

typedef struct {
    Arena arena; /* text and points */
    GArray *items, *groups, *travels;
    GPtrArray *cuts; /* the texts that had no room to be shown whole */
    /* Where the next item goes: */
    Layer layer;
    Rect clip;
    uint32_t group;
} DrawList;

DrawList *draw_list_new(Rect bounds);
void draw_list_free(DrawList *list);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DrawList, draw_list_free)

static inline Item *draw_list_item(const DrawList *list, size_t index) {
    return &g_array_index(list->items, Item, index);
}

static inline Group *draw_list_group(const DrawList *list, size_t index) {
    return &g_array_index(list->groups, Group, index);
}

/* NULL if the picture does not show it. */
const Group *draw_list_find(const DrawList *list, Key key);

/* Whether both have the same text, boxes and colours in the same places. */
bool draw_list_looks_alike(const DrawList *list, const DrawList *other);

/* Adds copies of all but the other's background, moved by `offset`. Their keys are mixed with `number`, so
 * that nothing glides from the one's things to the other's. */
void draw_list_take_in(DrawList *list, const DrawList *other, Position offset, uint64_t number);

/* Groups nest. */
void draw_begin(DrawList *list, Group group);
void draw_end(DrawList *list);

void draw_box(DrawList *list, Rect rect, Style style);

/* The image must last as long as the list. */
void draw_image(DrawList *list, Rect rect, Image *image);

/* The text must last as long as the list. */
void draw_text(DrawList *list, Rect rect, const char *text, Font font, Color color);

/* These copy their points. */
void draw_line(DrawList *list, const Position *points, size_t count, Style style);
void draw_arrow(DrawList *list, const Position *points, size_t count, Style style, Key target);
void draw_polygon(DrawList *list, const Position *points, size_t count, Color color);

void draw_travel(DrawList *list, Travel travel);

/* It copies the text. */
void draw_note_cut(DrawList *list, const char *text);

/* Capitals stand in the middle of a text's rectangle. */
static inline float item_baseline(const Item *text) {
    return rect_center(text->rect).y + 0.364F * text->font.size;
}

/* The triangle at the end of an arrow. */
void item_arrowhead(const Item *arrow, Position corners[3]);
