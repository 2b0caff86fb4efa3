/* The Heap view, and its panels besides the heap's own. A panel whose height is 0 has nothing to say. */
#pragma once

#include "ui/panels/widgets.h"

/* Returns the part of the area that shows the program's state. */
Rect draw_heap_view(Scene *scene, Rect area);

void roots_panel(Scene *scene, Rect area);
float roots_panel_height(Scene *scene);

/* The phases of the running collection. */
void phases_panel(Scene *scene, Rect area);
float phases_panel_height(const Scene *scene);

void ages_panel(Scene *scene, Rect area);

void string_pool_panel(Scene *scene, Rect area);
float string_pool_panel_height(const Scene *scene);

void direct_memory_panel(Scene *scene, Rect area);
float direct_memory_panel_height(const Scene *scene);

/* The same in two lines, for the Overview. */
void draw_direct_memory_box(Scene *scene, Rect box);

void metaspace_use_panel(Scene *scene, Rect area);
float metaspace_use_panel_height(const Scene *scene);

void chart_panel(Scene *scene, Rect area);
void gc_log_panel(Scene *scene, Rect area);

#define CARD_TABLE_HEIGHT 20.0F

void draw_card_table(Scene *scene, Rect row);
const char *card_table_help(void);

/* The `java` command that matches the run. */
void command_panel(Scene *scene, Rect area);
float command_panel_height(Scene *scene, float width);

/* The form for the heap's sizes and thresholds, above all else. */
void heap_form_overlay(Scene *scene, Rect window);
