/* The objects of a heap dump: its classes, its dominator tree, and one object with its structure and its path
 * from a GC root.
 */
#pragma once

#include "model/dump/browsing.h"
#include "ui/pages/page_parts.h"

/* What a click means: see page_action. */
typedef enum {
    BROWSE_CLASS, /* by its number */
    BROWSE_ORDER,
    BROWSE_FIND,
    BROWSE_TREE,
    BROWSE_TOGGLE, /* a row */
    BROWSE_OBJECT,
    BROWSE_BACK,
} BrowseVerb;

#define PANE_DUMP_CLASSES PANE_PAGE
#define PANE_DUMP_ROWS PANE_BYTES
#define PANE_DUMP_PATH PANE_WHY
#define PANE_DUMP_VALUES PANE_KEYS

typedef enum { DUMP_CLASSES, DUMP_ROWS, DUMP_STRUCTURE, DUMP_PATH, DUMP_VALUES, DUMP_ALL_PANELS } DumpPanel;

const char *dump_panel_title(const Browsing *browsing, DumpPanel panel);

/* A still has no buttons. A page of one panel leaves the sentence to its shell. */
void dump_page_draw(Scene *scene, Rect window, const Browsing *browsing, bool is_still, DumpPanel shown);

/* While the dump is read. With a negative `percent` that has failed, and the sentence says why. */
void dump_page_draw_reading(Scene *scene, Rect window, const char *name, const char *sentence, int percent);
