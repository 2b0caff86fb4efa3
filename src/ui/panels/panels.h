/* The panels that several views share. Each reads the scene, and draws into the area that it is given and
 * nowhere else. */
#pragma once

#include "ui/widgets/widgets.h"

enum { MOST_SLIDE_COLUMNS = 4, MOST_PANELS_IN_COLUMN = 3 };

/* A way to divide the window among panels. */
typedef struct {
    Rect (*draw)(Scene *scene, Rect area); /* gives the part of the area that shows the state of the VM */
    const char
        *slide[MOST_SLIDE_COLUMNS][MOST_PANELS_IN_COLUMN]; /* the panels of a slide that names this view */
} ViewType;

void header_panel(Scene *scene, Rect area);

void thread_panel(Scene *scene, Rect area, bool is_large);
void metaspace_panel(Scene *scene, Rect area);
/* How much it takes of the column that it shares with the heap. */
float metaspace_panel_height(Scene *scene, Rect column);
const char *loader_help(LoaderKind kind);
bool loader_is_unloading(const Model *model, const ModelLoader *loader);
bool loader_is_unreachable(const Scene *scene, const ModelLoader *loader);

/* Beside the heap. One whose height is 0 has nothing to say. */
void string_pool_panel(Scene *scene, Rect area);
float string_pool_panel_height(const Scene *scene);

void direct_memory_panel(Scene *scene, Rect area);
float direct_memory_panel_height(const Scene *scene);

/* The same in two lines, for the Overview. */
void draw_direct_memory_box(Scene *scene, Rect box);

void metaspace_use_panel(Scene *scene, Rect area);
float metaspace_use_panel_height(const Scene *scene);

void explanation_panel(Scene *scene, Rect area);
void timeline_panel(Scene *scene, Rect area);
void take_step_and_speed(Scene *scene, Rect *row); /* from the right of a panel's title */
/* The track without a panel, for a view that has no room for one. */
void timeline_strip(Scene *scene, Rect area);

void console_panel(Scene *scene, Rect area);

/* When no frame is left to show, the output gets the room of the code and the stack. */
bool has_large_console(const Scene *scene);

/* Cuts the explanation and the timeline, and perhaps the console, off the bottom of a view. */
void take_bottom_bars(Scene *scene, Rect *rest, bool has_console);

/* Stands in for all but the header when the program cannot start. */
void failure_panel(Scene *scene, Rect area);

/* These come last, when all that they refer to has found its place. */
void draw_arrows(Scene *scene, Rect area);
void help_overlay(Scene *scene, Rect window);
void keys_overlay(Scene *scene, Rect window);
void jump_overlay(Scene *scene, Rect window);
void seek_overlay(Scene *scene, Rect window);
void record_overlay(Scene *scene, Rect window); /* the Record button's menu or its notice, if there is one */
