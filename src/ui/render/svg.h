/* The back end that turns a draw list into SVG. Text stays text, so it can be searched and edited. */
#pragma once

#include "ui/draw/draw_list.h"

/* A whole document of that size in pixels, with `scale` of them to a layout unit. */
GBytes *svg_encode(const DrawList *list, int width, int height, float scale);

/* Only the <svg> element, for a page that holds several. Each needs a prefix of its own for its ids. */
void svg_append(GString *out, const DrawList *list, int width, int height, float scale,
                const char *id_prefix);
