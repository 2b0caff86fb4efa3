/* The threads' allocation buffers, wherever Eden is drawn: on its bar, behind its tiles and on its map. */
#pragma once

#include "ui/widgets/widgets.h"

/* The TLAB that this offset of Eden lies in, or NULL. */
const TlabEvent *tlab_holding(const Model *model, uint64_t offset);

uint64_t tlab_used(const Model *model, const TlabEvent *tlab);
const char *tlab_title(Scene *scene, const TlabEvent *tlab);
void tlab_help(Scene *scene, Rect rect, const TlabEvent *tlab);

/* Underlines the tile of an object that lies in one. */
void draw_tlab_band(Scene *scene, Rect tile, ObjectId object);

/* Marks them on Eden's bar, and names as many as fit in `row`. */
void draw_tlabs(Scene *scene, Rect bar, Rect row);
