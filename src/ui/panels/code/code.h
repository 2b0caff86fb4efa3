/* The panels that show code: source, bytecode and what goes with it. */
#pragma once

#include "ui/widgets/widgets.h"

void source_panel(Scene *scene, Rect area);
float source_panel_height(const Scene *scene);
/* In which no line of code is wrapped on a slide, however long its comment is. */
float source_panel_width(const Scene *scene);
float bytecode_panel_height(const Scene *scene, float most);
void bytecode_panel(Scene *scene, Rect area, bool shows_bytes);
void constants_panel(Scene *scene, Rect area);
void handlers_panel(Scene *scene, Rect area);
float handlers_panel_height(const Scene *scene);

/* The running method as javac has made it, and as the optimiser has. Both follow the program. */
void original_panel(Scene *scene, Rect area);
void optimised_panel(Scene *scene, Rect area);

void code_cache_panel(Scene *scene, Rect area);
