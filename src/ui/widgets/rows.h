/* The rows that the collector's panels are made of: phases, buttons and figures. */
#pragma once

#include "ui/widgets/widgets.h"

typedef enum { STAGE_AHEAD, STAGE_RUNNING, STAGE_DONE } Progress;

/* A row in a list of phases. */
typedef struct {
    const char *title, *help;
    Progress progress;
    const char *note; /* on its right, if that has room; may be NULL */
} Stage;

void draw_stages(Scene *scene, Rect area, const Stage *stages, size_t count);
void draw_button_pair(Scene *scene, Rect row, ActionKind left, ActionKind right);

/* A row with a name on the left, and its figure on the right. */
void draw_figure(Scene *scene, Rect row, const char *name, Color color, const char *figure, const char *help);
#define FIGURE_HEIGHT 19.0F
