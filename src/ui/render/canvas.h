/* Smooth shapes on an array of pixels. SDL's renderers draw neither curves nor soft edges, so this does: a
 * pixel is covered as far as its centre lies inside the outline. Window and file get the same pixels. */
#pragma once

#include "base/error.h"
#include "ui/draw/color.h"

typedef struct {
    int left, top, right, bottom; /* the last two lie just outside */
} PixelBounds;

typedef struct {
    int width, height;
    uint32_t *pixels; /* 0xffRRGGBB, row by row */
    uint8_t *scratch; /* the coverage of the line being drawn; otherwise zeros */
    PixelBounds clip;
} Canvas;

Canvas *canvas_new(int width, int height);
void canvas_free(Canvas *canvas);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Canvas, canvas_free)

void canvas_clip(Canvas *canvas, Rect rect);

/* The border lies inside the rectangle. */
void canvas_box(Canvas *canvas, Rect rect, float radius, Color fill, Color border, float border_width);

#define DASH_PERIOD 1.8F /* a dash and its gap, in dashes */

/* With a `dash` of 0 the line is solid. */
void canvas_line(Canvas *canvas, const Position *points, size_t count, Color color, float width, float dash);

void canvas_convex_polygon(Canvas *canvas, const Position *points, size_t count, Color color);
void canvas_mask(Canvas *canvas, PixelBounds place, const uint8_t *coverage, Color color);

/* Puts another canvas on this one. The first two ignore the clip, and the last rounds the corners. */
void canvas_copy(Canvas *canvas, const Canvas *image, int left, int top);
void canvas_dissolve(Canvas *canvas, const Canvas *image, float amount); /* of the same size */
void canvas_blend(Canvas *canvas, const Canvas *image, int left, int top, uint8_t opacity);
void canvas_image(Canvas *canvas, const Canvas *image, int left, int top, float radius);

/* A copy of another size, in which each pixel is the mean of the area that it stands for. */
Canvas *canvas_scaled(const Canvas *image, int width, int height);

/* ---- As a PNG file ---- */

/* A canvas as the bytes of a PNG file. */

MUST_CHECK GBytes *png_file_encode(const Canvas *canvas, Error *error);

/* NULL unless it is a whole picture of that size. What is transparent in it becomes white. */
Canvas *png_file_decode(GBytes *bytes, int width, int height);
