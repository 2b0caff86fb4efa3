/* The back end that turns a draw list into SVG. Text stays text, so it can be searched and edited. */
#pragma once

#include "ui/draw/draw_list.h"

/* A whole document of that size in pixels, with `scale` of them to a layout unit. */
GBytes *svg_encode(const DrawList *list, int width, int height, float scale);

/* What the pictures of one web page share. */
typedef struct {
    GString *rules;      /* of CSS, which the page must have */
    GHashTable *numbers; /* of their classes, by declarations */
    unsigned clip_count;
} SvgSheet;

SvgSheet svg_sheet_new(void);
void svg_sheet_clear(SvgSheet *sheet);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SvgSheet, svg_sheet_clear)

/* Only the <svg> element, for a <figure> that has its own text. The lists are one picture in the two themes,
 * between which the page's colour scheme chooses. */
void svg_append(GString *out, const DrawList *light, const DrawList *dark, int width, int height, float scale,
                SvgSheet *sheet);
