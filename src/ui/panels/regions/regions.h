/* The panels of a heap that is made of regions, and of its concurrent cycle. */
#pragma once

#include "model/heap/regions.h"
#include "ui/widgets/widgets.h"

static inline bool has_regions(const Scene *scene) {
    return scene->model->heap.region_size > 0;
}

const char *region_kind_help(RegionKind kind);

/* ---- Inside the heap's panel ---- */

/* The grid with all its objects, or else with a few regions opened below it. */
void draw_regions(Scene *scene, Rect area);

/* Cuts a low grid off the top of `rest`, and a line on the cycle if one is running. */
void take_region_strip(Scene *scene, Rect *rest);

/* For the panel's title: "24 regions of 512 B". */
const char *regions_note(Scene *scene, float width);

/* ---- Beside it ---- */

/* How many regions there are of each kind, and the numbers that decide the next pause. */
void policy_panel(Scene *scene, Rect area);
float policy_panel_height(void);

/* The phases of the cycle, and the buttons that step its thread or the program. */
void cycle_panel(Scene *scene, Rect area);
float cycle_panel_height(void);
void draw_cycle_line(Scene *scene, Rect row); /* the same in one line */

/* For a panel that has been begun. If the heap has no regions, this says so and ends the panel. */
bool refuse_without_regions(Scene *scene, Rect inside);

static inline Key region_key(uint64_t index) {
    return key_with(g_str_hash("region"), index);
}
