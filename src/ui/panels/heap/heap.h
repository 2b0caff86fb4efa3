/* The panels that show the heap and its collector. */
#pragma once

#include "ui/widgets/widgets.h"

void heap_panel(Scene *scene, Rect area, bool is_low);

/* The phases of the running collection. */
void phases_panel(Scene *scene, Rect area);
float phases_panel_height(Scene *scene);

#define CARD_TABLE_HEIGHT 20.0F

const char *card_table_help(void);
