/* The back end that turns a draw list into pixels. */
#pragma once

#include "ui/draw/draw_list.h"
#include "ui/render/canvas.h"
#include "ui/render/fonts.h"

#define DASH_LENGTH 4.0F
#define ARROW_DOT_SIZE 6.5F

/* `scale` is the number of pixels to a layout unit. */
void paint(Canvas *canvas, const DrawList *list, Fonts *fonts, float scale);

/* Only those from `first` up to `end`. */
void paint_layers(Canvas *canvas, const DrawList *list, Fonts *fonts, float scale, Layer first, Layer end);

/* The rectangle in whole pixels: straight edges are sharpest between two of them. */
Rect paint_snap(Rect rect, float scale);
