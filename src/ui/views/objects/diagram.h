/* The diagram of the program's objects, as it passes from stage to stage:
 *
 *   explore.c    finds the objects, and contents.c lists what each holds
 *   families.c   finds the classes whose objects link to each other
 *   tables.c     finds the classes whose objects are many and plain, and get a line each
 *   roles.c      decides what each reference is for
 *   steady.c     keeps the old links of a structure that is half rebuilt, for the layout to go by
 *   folding.c    replaces what is far from the action by a count
 *   figures.c    measures the rest with the texts of wording.c
 *   placing.c    has ui/layout place it
 *   labels.c     finds ways for the arrows, and room for markers, titles and the tags of tags.c
 *   drawing.c    draws it, through the camera
 *
 * It is made anew for each picture, from the model and the recent changes alone. */
#pragma once

#include "model/code/indexes.h"
#include "model/heap/changes.h"
#include "model/heap/variables.h"
#include "model/state/library.h"
#include "ui/layout/curve.h"
#include "ui/layout/layout.h"
#include "ui/widgets/widgets.h"

#define TAG_HEIGHT 19.0F
#define POINTER_LENGTH 6.0F
#define INDEX_ROOM 16.0F
#define TITLE_ROW 26.0F
#define ROOM_FOR_TAGS 70.0F /* before a title */
#define VALUE_FONT mono(16)
#define LABEL_FONT mono(12.5F)
#define TITLE_FONT mono_bold(13)
#define INDEX_FONT mono(11)
#define NOTE_FONT mono(11.5F)

typedef struct Figure Figure;

typedef enum {
    ENTRY_VALUE,    /* shown in place; also a null that is no link */
    ENTRY_PART,     /* an arrow to another kind of thing */
    ENTRY_FORWARD,  /* a link that gives a structure its shape; it may be null */
    ENTRY_BACK,     /* a link that does not, such as one to the parent or on an upper level; it may be null */
    ENTRY_NAMED,    /* a reference that names its target, where arrows would hide the structure */
    ENTRY_SENTINEL, /* a link to the one node that stands for null */
    ENTRY_SPARE,    /* capacity that a collection does not use yet */
    ENTRY_ROW,      /* the head of a row of a grid */
    ENTRY_GAP,      /* stands for entries that are left out */
} EntryKind;

/* A field, an element or an item. */
typedef struct {
    EntryKind kind;
    const ModelField *field; /* also for an element of an array or a collection that has been merged in */
    int32_t index;           /* -1 for a field */
    int32_t gap_length;
    Key gap_key; /* unfolds it */
    Value key, value;
    Location place;
    Figure *target;      /* NULL for a value */
    Figure *laid_target; /* where the layout takes it to lead */
    const char *label;   /* for its arrow, or NULL */
    const Figure *via;   /* the edge object or the short list that it stands for, or NULL */

    /* Within its figure: */
    const char *text, *key_text;
    Font font;
    Rect rect, key_rect;
    Position port;
    Facing facing;
} Entry;

typedef enum {
    NODES_CHAINED, /* a port at the right, and one at the left for the way back */
    NODES_FORKED,  /* ports along the bottom */
    NODES_TOWERED, /* a port for each level, as in a skip list */
    NODES_PLAIN,   /* any number of links, which leave from the outline */
} NodeStyle;

enum { MOST_VALUES_IN_NODE = 3, MOST_VALUES_ACROSS = 5 };

/* Classes whose objects link to each other, or one whose objects are the lines of a table. */
typedef struct {
    NodeStyle style;
    Figure *first;  /* that was found */
    Figure *oldest; /* that is shown */
    const ModelField *back;
    const char *legend;
    bool has_lists, has_parts, has_several_classes, has_links, is_in_buckets, is_table;
    float widths[MOST_VALUES_ACROSS];
} Family;

typedef enum { FORM_RECORD, FORM_VALUE, FORM_NODE, FORM_ROW, FORM_COLUMN, FORM_GRID, FORM_FOLD } Form;

struct Figure {
    const ModelObject *object; /* of a fold, the first that it hides */
    uint32_t number;           /* its index among the figures */
    Form form;
    Family *family;
    Entry *entries;
    uint32_t entry_count;
    uint32_t referrer_count; /* among the figures */
    Figure *merged_into;     /* a row into its grid; a node's list, or an edge object, into that node */
    uint32_t hidden_count;   /* of a fold */
    bool is_explored;
    bool is_open_ended; /* more may lie beyond it than has been looked at */
    bool is_held, is_static, is_in_focus;
    bool is_built;  /* more than its constructor and the operand stack know of it */
    bool is_ghost;  /* the line that has just run has let go of it */
    bool is_opened; /* a collection that shows its insides, or an object that is among those */
    bool is_hidden;
    bool is_in_column;

    const char *brief_title;            /* for a tight diagram */
    const char *title, *note, *summary; /* the last, such as a String's text, may be NULL */
    bool has_indexes;
    float index_width; /* of those at its left */
    Rect frame;        /* within its place: what arrows aim at */
    Rect body;         /* of an object: the frame without the ports of its links */
    bool has_rows;     /* a line for each field, under a title */
    LayoutNode *place;
    uint32_t group; /* in the draw list, once it has been drawn; otherwise 0 */
};

/* A write that has changed an entry's link. */
typedef struct {
    const Relink *relink;
    Figure *holder;
    Entry *entry;
    Figure *from, *to;
} Rewiring;

typedef struct {
    const Figure *from, *to;
    const Entry *entry;
    Curve curve;
    bool is_former;      /* it led there before the line that has just run */
    const Entry *answer; /* the link the other way, if it stands for that too; otherwise NULL */
} Arrow;

typedef enum {
    LABEL_TAG,
    LABEL_WAITING_TAG,
    LABEL_STATIC_TAG,
    LABEL_MARKER,
    LABEL_BOUND,
    LABEL_NOTE,
    LABEL_WEIGHT,
    LABEL_TITLE,
    LABEL_LEGEND,
    LABEL_SWITCH
} LabelKind;

typedef struct {
    LabelKind kind;
    Key key;
    const char *text;
    Rect rect;
    Facing facing; /* the way that it points; FACING_ANY if it does not */
    Rect aim;
    const Figure *figure; /* these two may be NULL */
    const HeldReference *held;
    bool is_faded;
} Label;

typedef struct {
    Scene *scene;
    const Model *model;
    DiagramState state;
    const Changes *changes; /* these two may be NULL */
    const GArray *reads;    /* the Locations that the line that has just run has read */

    Arena arena;
    GPtrArray *figures; /* in the order in which they were found */
    GHashTable *by_id;
    GHashTable *grids; /* by the ids of their rows */
    GArray *held, *indexes, *rewirings, *arrows, *labels;
    GPtrArray *families;
    bool is_cut_short; /* not all objects have been looked at */
    Layout layout;
    LayoutLink *links;     /* the layout's */
    float least_text_size; /* in the diagram, so that text shrinks less than the rest */
    bool is_tight;         /* it is drawn small, and so saves room */
} Diagram;

#define FOR_EACH_FIGURE(figure, diagram)                           \
    for (Figure * (figure) = diagram_figure(diagram, 0); (figure); \
         (figure) = diagram_figure(diagram, (figure)->number + 1))
#define FOR_EACH_ENTRY(entry, figure) \
    for (Entry * (entry) = (figure)->entries; (entry) != figure_end(figure); (entry)++)

static inline Figure *diagram_figure(const Diagram *diagram, uint32_t number) {
    return id_list_get(diagram->figures, number);
}

static inline Entry *figure_end(const Figure *figure) {
    return figure->entry_count ? figure->entries + figure->entry_count : figure->entries;
}

/* NULL if the object has none. */
static inline Figure *diagram_find(const Diagram *diagram, ObjectId id) {
    return g_hash_table_lookup(diagram->by_id, GUINT_TO_POINTER(id));
}

static inline bool figure_is_shown(const Figure *figure) {
    return !figure->is_hidden && !figure->merged_into;
}

static inline bool figure_is_container(const Figure *figure) {
    return figure->form == FORM_ROW || figure->form == FORM_COLUMN;
}

static inline bool entry_is_link(const Entry *entry) {
    return entry->kind == ENTRY_FORWARD || entry->kind == ENTRY_BACK || entry->kind == ENTRY_SENTINEL;
}

/* Whether the layout goes by it. */
static inline bool entry_gives_shape(const Entry *entry) {
    return entry->laid_target && entry->kind <= ENTRY_FORWARD;
}

static inline bool figure_has_parts(const Figure *figure) {
    FOR_EACH_ENTRY(entry, figure)
        if (entry_gives_shape(entry)) return true;
    return false;
}

/* In the diagram. */
static inline Rect figure_rect(const Figure *figure, Rect within) {
    return rect_moved(within, (Position){figure->place->rect.x, figure->place->rect.y});
}

/* Its frame with its indexes. */
static inline Rect figure_extent(const Figure *figure) {
    float left = figure->index_width;
    return figure_rect(figure,
                       (Rect){figure->frame.x - left, 0, figure->frame.width + left, figure->place->height});
}

/* The last in a row of a column has them at its right, so that the rows can be close. */
static inline bool figure_has_tags_beside(const Figure *figure) {
    return figure->place->above < TAG_HEIGHT;
}

static inline const char *figure_title(const Diagram *diagram, const Figure *figure) {
    return diagram->is_tight ? figure->brief_title : figure->title;
}

static inline Font diagram_font(const Diagram *diagram, Font font) {
    return legible(diagram->scene, (Font){font.face, MAX(font.size, diagram->least_text_size)});
}

static inline float diagram_measure(const Diagram *diagram, Font font, const char *text) {
    return measure(diagram->scene, diagram_font(diagram, font), text);
}

static inline Key fold_key(ObjectId first_hidden) {
    return key_of("fold", first_hidden);
}

static inline Key insides_key(ObjectId collection) {
    return key_of("insides", collection);
}

/* ---- explore.c and contents.c ---- */

void diagram_explore(Diagram *diagram);
Figure *diagram_add_figure(Diagram *diagram, const ModelObject *object);

/* Its entries lead nowhere yet. */
void figure_list_contents(Diagram *diagram, Figure *figure);

/* Of a field or an element, within its object. */
uint64_t place_offset(const Model *model, Location place);

/* By the line that has just run. */
bool entry_is_written(const Diagram *diagram, const Entry *entry);

/* ---- families.c, tables.c, roles.c and steady.c ---- */

void diagram_find_families(Diagram *diagram);
void diagram_find_tables(Diagram *diagram);
void diagram_find_roles(Diagram *diagram);
void diagram_find_rewirings(Diagram *diagram);
void diagram_steady(Diagram *diagram);

static inline Rewiring *diagram_rewiring(const Diagram *diagram, size_t index) {
    return &g_array_index(diagram->rewirings, Rewiring, index);
}

/* Whether a field, or its elements, are declared to hold objects like the one that has it. */
bool field_is_recursive(const Model *model, const ModelClass *class, const ModelField *field);

/* Whether a field leads to a short list of its own, such as the keys in a node of a B-tree. */
bool entry_has_few_values(const Entry *field);

/* That list is then shown in the field. */
void entry_merge_values(Figure *owner, Entry *field);

/* ---- The later stages ---- */

void diagram_fold(Diagram *diagram);
void diagram_measure_figures(Diagram *diagram);
void diagram_lay_out(Diagram *diagram);
void diagram_label(Diagram *diagram);
void diagram_draw(const Diagram *diagram, const Viewport *viewport);

/* ---- wording.c ---- */

/* For an object, a few words that tell it from its like: its text, its first value, or else its number. */
const char *value_text(const Diagram *diagram, Value value);

/* Gives it its title, and its entries their texts. */
void figure_find_words(const Diagram *diagram, Figure *figure);

/* What the fields of a family's nodes are: "Node  value | next". */
const char *family_legend(const Diagram *diagram, const Family *family);
