/* The table of views; and the panels by name, so that one can fill the window, and a lesson can put a few
 * side by side. */
#pragma once

#include "ui/panels/panels.h"

const ViewType *view_type(ViewKind kind);

typedef struct LonePanel {
    const char *name;
    void (*draw)(Scene *scene, Rect area);
    float width, height; /* the least room in which it looks good */
    float least_width;   /* on a slide that is short of room; 0 for the usual share of its width */
    bool stretches;      /* more height is of use to it */
    bool follows_lines;  /* it needs the Objects view, in which a step is a line */
    bool is_shared;      /* of two runs side by side, it is drawn once for both */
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

enum { MOST_LONE_PANELS = 4 };

/* A key may also stand for a list of panels, such as "source,objects". */
MUST_CHECK bool lone_panels_parse(const char *list, Key *key, Error *error);
bool lone_panels_follow_lines(Key key);

/* Those panels side by side, with the explanation as their caption. */
void lone_panels_draw(Key key, Scene *scene, Rect area);
