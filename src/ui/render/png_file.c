#include "ui/render/png_file.h"

#include <glib/gi18n.h>
#include <png.h>

#define CANVAS_FORMAT (G_BYTE_ORDER == G_LITTLE_ENDIAN ? PNG_FORMAT_BGRA : PNG_FORMAT_ARGB)

GBytes *png_file_encode(const Canvas *canvas, Error *error) {
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)canvas->width,
                       .height = (png_uint_32)canvas->height,
                       .format = CANVAS_FORMAT};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    g_autofree char *bytes = g_malloc(size);
    if (png_image_write_to_memory(&image, bytes, &size, false, canvas->pixels, 0, NULL))
        return g_bytes_new_take(g_steal_pointer(&bytes), size);
    error_set(error, _("The picture cannot be encoded: %s"), image.message);
    return NULL;
}

Canvas *png_file_decode(GBytes *bytes, int width, int height) {
    png_image image = {.version = PNG_IMAGE_VERSION};
    g_autoptr(Canvas) canvas = canvas_new(width, height);
    bool fits =
        png_image_begin_read_from_memory(&image, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)) &&
        image.width == (png_uint_32)width && image.height == (png_uint_32)height;
    image.format = CANVAS_FORMAT;
    bool is_read = fits && png_image_finish_read(&image, NULL, canvas->pixels, 0, NULL);
    png_image_free(&image);
    return is_read ? g_steal_pointer(&canvas) : NULL;
}
