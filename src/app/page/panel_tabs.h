/* On a small screen a view shows one panel at a time. Its tabs are the panels that a large window has now. */
#pragma once

#include "model/json/json.h"
#include "viewer/player.h"

typedef struct {
    GArray *tabs; /* NULL while the screen is large */
    Key chosen;
    ViewKind view;
    bool showed_census, was_typing;
} PanelTabs;

void panel_tabs_clear(PanelTabs *tabs);

/* Sees that one panel is shown on a small screen, and that a large one has them all again. */
void panel_tabs_fit(PanelTabs *tabs, Player *player, double now);

void panel_tabs_choose(PanelTabs *tabs, Player *player, size_t index, double now);

/* Adds "panels". */
void panel_tabs_describe(PanelTabs *tabs, const Player *player, cJSON *state);
