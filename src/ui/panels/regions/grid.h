/* The regions as a grid in address order. Detail follows the size of a cell: all its objects, a name and a
 * bar, a letter, or only a colour. Its layout depends on the number of regions, and not on what they hold. */
#pragma once

#include "ui/panels/regions/region.h"

typedef struct {
    Rect area;         /* what the cells take, and the legend if they need one */
    uint32_t count;    /* of cells */
    uint32_t per_cell; /* how many regions each stands for */
    uint32_t columns;
    float width, height, gap;
    uint32_t tile_rows; /* in a cell; 0 if it has no objects */
} Grid;

/* False if the objects would be too small to be told apart. */
bool grid_with_objects(const Scene *scene, Rect area, Grid *grid);

/* It starts at the top of the area, and may need less than all of it. */
Grid grid_of_bars(const Scene *scene, Rect area);

void draw_grid(Scene *scene, const Grid *grid);

/* A small place in the cell that holds that offset of the heap. */
Rect grid_spot(const Scene *scene, const Grid *grid, uint64_t offset);
