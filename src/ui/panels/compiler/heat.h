/* How near a method is to being optimised. */
#pragma once

#include "ui/panels/widgets.h"

/* "2/3", or "hot". */
const char *format_heat(Scene *scene, const ModelMethod *method);

void draw_heat_bar(Scene *scene, Rect bar, const ModelMethod *method);

/* Explains the counts while the pointer is in `rect`. */
void offer_heat_help(Scene *scene, Rect rect, const ModelMethod *method);

/* From the right of a row: a small bar, or a tag for an optimised method. Nothing with -Xint, or if that
 * would take more than `spare`. */
void take_heat(Scene *scene, Rect *row, const ModelMethod *method, float spare);
