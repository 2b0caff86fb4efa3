/* The panels of the Compiler view. */
#pragma once

#include "ui/widgets/widgets.h"

/* Source, bytecode and machine code in three linked columns. */
void listings_panel(Scene *scene, Rect area);

void machine_code_panel(Scene *scene, Rect area);
void compiled_frame_panel(Scene *scene, Rect area);
void inlining_panel(Scene *scene, Rect area);
void speed_panel(Scene *scene, Rect area);

/* False, with a hint that says so, unless the run is in mixed mode. */
bool require_compiler(Scene *scene, Rect inside);
