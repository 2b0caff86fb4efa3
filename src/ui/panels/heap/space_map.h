/* A space with too many objects to name: a grid of cells in address order, coloured by how much of each is
 * alive. A click on a cell zooms in on its objects. */
#pragma once

#include "ui/widgets/widgets.h"

void draw_space_map(Scene *scene, Rect area, SpaceId id);

/* In place of a bar of what is used, where it matters at which addresses that lies. */
void draw_address_bar(Scene *scene, Rect bar, SpaceId id);
