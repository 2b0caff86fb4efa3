/* The panels by name, so that one can fill the window, and a lesson can put a few side by side. */
#pragma once

#include "ui/panels/scene.h"

struct LonePanel {
    const char *name;
    void (*draw)(Scene *scene, Rect area);
    float width, height; /* the least room in which it looks good */
    bool stretches;      /* more height is of use to it */
};

/* NULL if there is none of that name. */
const LonePanel *lone_panel_named(const char *name);

/* Their numbers count from 1, and stand for them in an action. 0 gives NULL. */
const LonePanel *lone_panel_numbered(uint64_t number);
uint64_t lone_panel_number(const LonePanel *panel);

/* The number of the panel under the pointer, or else of the largest one on show; 0 if there is none. */
uint64_t lone_panel_pointed_at(const Picture *picture, const View *view);

/* "source, bytecode, ...". Free it with g_free. */
char *lone_panel_names(void);

/* The panel alone, with the explanation as its caption. */
void lone_panel_draw(const LonePanel *panel, Scene *scene, Rect area);
