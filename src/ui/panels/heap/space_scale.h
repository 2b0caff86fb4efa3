/* A space without generations, drawn to scale as a strip of memory that is cut into rows. A tile's place
 * follows from its address alone, so it moves only if its object does, and a gap is as wide as it is large.
 * Where a film shows objects moving, a row ends before an object that it would cut, so that tiles keep their
 * shape.
 */
#pragma once

#include "ui/widgets/widgets.h"

/* False, and nothing is drawn, if most of its objects would be too small to be named. */
bool draw_space_to_scale(Scene *scene, SpaceId space, Rect area);
