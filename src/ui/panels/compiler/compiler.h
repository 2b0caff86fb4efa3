/* The panels of mixed mode. */
#pragma once

#include "ui/panels/widgets.h"

/* The running method as javac has made it, and as the optimiser has. Both follow the program. */
void original_panel(Scene *scene, Rect area);
void optimised_panel(Scene *scene, Rect area);

void code_cache_panel(Scene *scene, Rect area);

const char *optimised_code_help(void);
