/* The diagram of the program's objects, laid out by their references. */
#pragma once

#include "ui/panels/panels.h"

void objects_panel(Scene *scene, Rect area);

/* The same with one of its switches on, for stills and lessons. */
void insides_panel(Scene *scene, Rect area);
void sharing_panel(Scene *scene, Rect area);

/* For the model of a heap dump. It starts from these HeldReferences. */
void dumped_objects_panel(Scene *scene, Rect area, GArray *held);
