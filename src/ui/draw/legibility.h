/* What makes the text of a picture hard to read, as far as its draw list tells. */
#pragma once

#include "ui/draw/draw_list.h"

/* Where the strokes of a text's characters lie, without the spaces at its ends. Empty for any other item. */
Rect item_ink(const Item *item, const Ruler *ruler);

/* Adds a sentence for each text that is smaller than `least_size`, is cut, or has something drawn across it.
 * The array frees them. */
void legibility_find_flaws(const DrawList *list, const Ruler *ruler, float least_size, GPtrArray *flaws);
