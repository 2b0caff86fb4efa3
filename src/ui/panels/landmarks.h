/* Parts of a picture under the names by which a lesson points at them and the user enlarges them. */
#pragma once

#include "ui/panels/scene.h"

static inline Key landmark_key(const char *name) {
    return key_with(key_of("landmark", 0), g_str_hash(name));
}

/* Of several parts with one name, the first counts. */
void name_part(Scene *scene, const char *name, Rect rect);

/* Names the panel that panel_begin has just opened, as lone_panel.c lists it. */
void name_panel(Scene *scene, const char *name);
