/* The panels that only the Heap view has. One whose height is 0 has nothing to say. */
#pragma once

#include "ui/widgets/rows.h"

void roots_panel(Scene *scene, Rect area);
float roots_panel_height(Scene *scene);

void ages_panel(Scene *scene, Rect area);

/* What sets a textbook collector apart. It leaves out its description if that would take more than `most`. */
void textbook_panel(Scene *scene, Rect area);
float textbook_panel_height(Scene *scene, float width, float most);

/* Its free blocks. */
void free_memory_panel(Scene *scene, Rect area);

void chart_panel(Scene *scene, Rect area);
void gc_log_panel(Scene *scene, Rect area);

/* The `java` command that matches the run. */
void command_panel(Scene *scene, Rect area);
float command_panel_height(Scene *scene, float width);

/* The form for the heap's sizes and thresholds, above all else. */
void heap_form_overlay(Scene *scene, Rect window);
