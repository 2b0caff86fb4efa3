/* A PNG file that a picture shows. It stays compressed, and keeps its pixels only at the size last painted.
 */
#pragma once

#include "ui/draw/draw_list.h"
#include "ui/render/canvas.h"

enum { IMAGE_MOST_SIDE = 5120 };

struct Image {
    GBytes *png;
    int width, height;
    Canvas *scaled; /* or NULL */
};

/* Fails unless all of it can be decoded. `name` is for the message. */
MUST_CHECK Image *image_new(GBytes *png, const char *name, Error *error);
void image_free(Image *image);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Image, image_free)

/* On a slide, such a one stands above the text and not beside it. */
static inline bool image_is_wide(const Image *image) {
    return 5 * image->width > 11 * image->height;
}

/* On white, for which a drawing with a transparent ground is made. It lasts until the next call. */
const Canvas *image_scaled(Image *image, int width, int height);

/* As the address of an <img> or an <image>. Free it with g_free. */
char *image_data_url(const Image *image);
