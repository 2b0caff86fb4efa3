/* Links listings of the same code: the row under the pointer lights up what belongs to it in the others, and
 * they scroll there. So the listing under the pointer is to be drawn first. */
#pragma once

#include "ui/widgets/widgets.h"

/* For a row that is in sight, before any row of its listing is drawn. */
void link_offer_line(Scene *scene, Rect row, int line);
void link_offer_instruction(Scene *scene, Rect row, const ModelMethod *method, uint32_t pc);

bool link_covers(const Scene *scene, const ModelMethod *method, uint32_t pc);

/* Behind a row. */
void draw_link_band(Scene *scene, Rect row);
