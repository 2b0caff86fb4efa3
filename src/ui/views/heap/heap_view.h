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

/* A scale grows in leaps, so that most steps leave a chart where it is: 4, 5, 6, 7, 8, 10, 12 and so on. */
double chart_scale_for(double value, double least);

/* Pauses, work and footprint, of the subject's `versus` too if it has one. */
#define COMPARISON_HEIGHT 140.0F
void comparison_panel(Scene *scene, Rect area);

/* The `java` command that matches the run. */
void command_panel(Scene *scene, Rect area);
float command_panel_height(Scene *scene, float width);

/* The form for the heap's sizes and thresholds, above all else. */
void heap_form_overlay(Scene *scene, Rect window);
