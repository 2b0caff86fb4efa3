/* The back end that turns a draw list into pixels. */
#pragma once

#include "ui/draw/draw_list.h"
#include "ui/render/canvas.h"
#include "ui/render/fonts.h"

/* `scale` is the number of pixels to a layout unit. */
void paint(Canvas *canvas, const DrawList *list, Fonts *fonts, float scale);
