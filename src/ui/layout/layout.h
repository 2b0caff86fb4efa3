/* Lays out a graph of boxes by its shape. It knows nothing of objects, and the result depends on nothing but
 * what is handed in.
 *
 * Links join nodes into structures, each of which becomes rows, a tidy tree or, failing those, a general
 * graph. A structure may be a part of a node in another, and then hangs beside or below that node. What hangs
 * from nothing is packed into the page, the oldest first, so that what is new does not push the rest about.
 * All that is tried at one scale after another, down to the first at which it fits. */
#pragma once

#include "ui/draw/geometry.h"

#define ANY_NUMBER UINT32_MAX
#define GAIN_OF_WRAPPING 1.4F /* in scale, at most */

typedef struct LayoutNode LayoutNode;
struct LayoutNode {
    uint64_t rank; /* the lower, the older */
    float width, height;
    float above, below;     /* room for its labels */
    float axis;             /* how far below its top a row of such nodes is lined up */
    uint32_t fan;           /* how many links to its own kind it has places for, or ANY_NUMBER */
    bool hangs_below;       /* its parts; otherwise they hang to its right */
    bool is_stray;          /* it may soon join a structure, and must not displace anything meanwhile */
    const LayoutNode *near; /* an older one that its structure had best lie below, or NULL */
    float heading_width;    /* if it needs a heading above all that it is laid out with */

    /* The result: */
    Rect rect, heading;
};

typedef struct {
    uint32_t from, to;
    uint32_t slot; /* which of the fan's places it has; the first is on the left */
    bool is_part;  /* it leads to another kind of thing, and not on within a structure */
    Position port; /* where a link to a part starts, from the node's upper left corner */
} LayoutLink;

typedef struct {
    LayoutNode *nodes;
    const LayoutLink *links; /* in the order of `from`, and then of `slot` */
    uint32_t node_count, link_count;
    float page_width, page_height;
    float least_scale, most_scale;
    float wrapping_scale; /* a line that needs less than this is wrapped */
    float spacing;        /* of all gaps, as a share of their usual size */

    /* May be NULL. It is called for each `scale` and `wrap_width` that is tried, and may change the sizes of
     * the nodes, the ports of the links and the spacing. */
    void (*remeasure)(void *context);
    void *context;

    /* The result: */
    float scale;      /* at which it fits the page, if it does at the least or above */
    float wrap_width; /* of a line; INFINITY if nothing needs to be wrapped */
    float width, height;
} Layout;

void layout_run(Layout *layout);
