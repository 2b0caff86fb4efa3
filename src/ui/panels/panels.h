/* The panels. Each reads the scene, and draws into the area that it is given and nowhere else. */
#pragma once

#include "ui/panels/widgets.h"

void header_panel(Scene *scene, Rect area);

void source_panel(Scene *scene, Rect area);
float source_panel_height(const Scene *scene);
float bytecode_panel_height(const Scene *scene, float most);
void bytecode_panel(Scene *scene, Rect area, bool shows_bytes);
void constants_panel(Scene *scene, Rect area);
void handlers_panel(Scene *scene, Rect area);
float handlers_panel_height(const Scene *scene);

void thread_panel(Scene *scene, Rect area, bool is_large);
void heap_panel(Scene *scene, Rect area, bool is_low);
void metaspace_panel(Scene *scene, Rect area);
/* How much it takes of the column that it shares with the heap. */
float metaspace_panel_height(Scene *scene, Rect column);
const char *loader_help(LoaderKind kind);

/* The Classes view, and three of its panels for when one is shown alone. */
void classes_view(Scene *scene, Rect area);
void lone_loaders_panel(Scene *scene, Rect area);
void lone_class_panel(Scene *scene, Rect area);
void lone_object_panel(Scene *scene, Rect area);

void explanation_panel(Scene *scene, Rect area);
void timeline_panel(Scene *scene, Rect area);
void take_step_and_speed(Scene *scene, Rect *row); /* from the right of a panel's title */
void console_panel(Scene *scene, Rect area);

/* Stands in for all but the header when the program cannot start. */
void failure_panel(Scene *scene, Rect area);

/* These come last, when all that they refer to has found its place. */
void draw_arrows(Scene *scene, Rect area);
void help_overlay(Scene *scene, Rect window);
void keys_overlay(Scene *scene, Rect window);

/* Begins the group of something that floats, with its shadow and its ground. */
void begin_sheet(Scene *scene, const char *name, Rect rect);

/* The same, with the window dimmed behind it. A click there closes it. */
void begin_dialog(Scene *scene, const char *name, Rect rect, Rect window);
