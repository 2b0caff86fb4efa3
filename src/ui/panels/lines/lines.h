/* The panels that speak of the source's lines and variables, and not of instructions and slots. */
#pragma once

#include "ui/widgets/widgets.h"

/* The line that has just run; NULL outside the Objects view, and while it is not known. */
static inline const Line *scene_line(const Scene *scene) {
    return view_line(scene->view, scene->model);
}

/* Its number if it lies in that file, which is named as in a class file; otherwise 0. */
int scene_line_just_run(const Scene *scene, const char *source_file);

/* The current thread's frames with their variables by name, and the static fields. */
void frames_panel(Scene *scene, Rect area);

void calls_panel(Scene *scene, Rect area);

static inline bool calls_panel_is_open(const Scene *scene) {
    return scene->view->questions.shows_calls;
}

/* What each part of the line that has just run was worth. */
void values_panel(Scene *scene, Rect area);

/* Cuts a small button off the right of a row, for an action that opens or closes a panel. */
void take_toggle(Scene *scene, Rect *row, ActionKind action, bool is_on);

/* While the pointer is on a variable in a row of the source, tells its value. The row shows the bytes from
 * `start` up to `end` of `text`, which is that line of that file. */
void offer_variable_value(Scene *scene, Rect row, Font font, const char *source_file, int line,
                          const char *text, size_t start, size_t end);
