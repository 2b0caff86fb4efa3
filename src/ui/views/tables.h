/* The table of views; and the panels by name, so that one can fill the window, and a lesson can put a few
 * side by side. */
#pragma once

#include "ui/panels/panels.h"

const ViewType *view_type(ViewKind kind);

typedef struct LonePanel {
    const char *name;
    void (*draw)(Scene *scene, Rect area);
    float width, height; /* the least room in which it looks good */
    bool stretches;      /* more height is of use to it */
} LonePanel;

/* NULL if there is none of that name. */
const LonePanel *lone_panel_named(const char *name);

/* The key of its landmark stands for a panel in a view and in an action, and 0 for NULL. */
Key lone_panel_key(const LonePanel *panel);
const LonePanel *lone_panel_with_key(Key key);

/* The panel under the pointer, or else the largest one on show; 0 if there is none. */
Key lone_panel_pointed_at(const Picture *picture, const View *view);

/* "source, bytecode, ...". Free it with g_free. */
char *lone_panel_names(void);

/* The panel alone, with the explanation as its caption. */
void lone_panel_draw(const LonePanel *panel, Scene *scene, Rect area);
