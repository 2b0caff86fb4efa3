/* The panels that show a collector's work on the object graph. */
#pragma once

#include "model/heap/roots.h"
#include "ui/widgets/widgets.h"

/* The objects as a graph: white, grey and black while they are traced, and with their counts where those are
 * kept. */
void tracing_panel(Scene *scene, Rect area);

/* The grey objects and, in a concurrent cycle, the SATB queue. */
void work_panel(Scene *scene, Rect area);
void draw_work_line(Scene *scene, Rect row); /* the same in one line */

/* Of a root in a frame: "list", "operand 0". */
const char *name_of_slot(Scene *scene, const Root *root);

static inline Key tracing_node_key(ObjectId id) {
    return key_of("tracing node", id);
}
