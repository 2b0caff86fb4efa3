/* One panel alone with the explanation as its caption, for a recording that makes a single point. */
#pragma once

#include "ui/panels/scene.h"

/* NULL if there is none of that name. */
const LonePanel *lone_panel_named(const char *name);

/* "source, bytecode, ...". Free it with g_free. */
char *lone_panel_names(void);

void lone_panel_draw(const LonePanel *panel, Scene *scene, Rect area);
