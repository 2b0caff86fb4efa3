/* Draws the path of the selected object on the heap: a ring round each object on it, and heavy arrows. */
#pragma once

#include "model/why/hold.h"
#include "ui/panels/widgets.h"

/* The path, if the picture is to show one; otherwise NULL. */
const Hold *shown_path(const Scene *scene);

/* Of a very long path only the two ends are drawn. This gives the index after `index` among those. */
size_t path_next(const Hold *hold, size_t index);

bool is_on_path(const Scene *scene, ObjectId id);

/* Whether the path begins at that place, which for a slot is in `thread`. */
bool path_begins_at(const Scene *scene, const ModelThread *thread, Place place);

/* Over the object's own outline, if it is selected or on the path. */
void draw_path_ring(Scene *scene, Rect rect, ObjectId id, float radius);
