/* One region, at any size: its colours, its words, its bar and its objects. */
#pragma once

#include "ui/panels/regions/regions.h"

#define NO_REGION UINT32_MAX

/* Any beyond the last that is committed is given as uncommitted. */
RegionEvent region_state(const Scene *scene, uint32_t index);

static inline uint32_t region_holding(const Scene *scene, uint64_t offset) {
    return (uint32_t)(offset / scene->model->heap.region_size);
}

/* Where it lay when the running pause began. NO_REGION for NULL, and for what lies outside the heap. */
uint32_t region_of_object(const Scene *scene, const ModelObject *object);

/* The one that the step is about, or else the one of the selected object; or NO_REGION. */
uint32_t region_in_focus(const Scene *scene);

/* The one in which the humongous object of a continued region starts; for any other, itself. */
uint32_t region_run_start(const Scene *scene, uint32_t index);

Tone region_tone(const Theme *theme, RegionKind kind);

/* `page` counts from 1. With 0 the page follows the step, and -1 closes the region. */
static inline Action open_region_action(uint32_t index, int64_t page) {
    return (Action){ACTION_OPEN_REGION, index, page};
}

/* Tells all that is known of it. */
void region_help(Scene *scene, Rect rect, const RegionEvent *region);

/* What is used, the part of that which is marked, and TAMS. */
void draw_region_bar(Scene *scene, Rect bar, const RegionEvent *region);

/* As much as fits of: collection set or candidate, live share, TLAB, dirty cards and remembered set. */
void draw_region_status(Scene *scene, Rect row, const RegionEvent *region);

/* ---- Its objects ---- */

/* To scale, as a strip of memory that is cut into rows. A tile moves only if its object does. */
void draw_region_to_scale(Scene *scene, Rect area, const RegionEvent *region, uint32_t rows);

/* With a title, and a page of its objects side by side in address order. */
void draw_opened_region(Scene *scene, Rect box, uint32_t index);
