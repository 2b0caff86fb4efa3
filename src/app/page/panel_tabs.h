/* On a small screen a view shows one panel at a time. Its tabs are the panels that a large window has now. */
#pragma once

#include "model/json/json.h"
#include "viewer/player.h"

typedef struct {
    GArray *tabs; /* NULL while the screen is large */
    Key chosen;

    /* As they were at the last fitting: */
    ViewKind view;
    Key asked;
    bool was_typing, turned_page;
} PanelTabs;

void panel_tabs_clear(PanelTabs *tabs);

/* Sees that one panel is shown on a small screen, and that a large one has them all again. `shown` is the
 * player, or the pair that has it in front. */
void panel_tabs_fit(PanelTabs *tabs, Perspective *shown, const Player *player);

void panel_tabs_choose(PanelTabs *tabs, Perspective *shown, const Player *player, size_t index);

/* Adds "panels". */
void panel_tabs_describe(PanelTabs *tabs, const Player *player, cJSON *state);
