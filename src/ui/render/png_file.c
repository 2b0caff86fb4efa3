#include "ui/render/png_file.h"

#include <glib/gi18n.h>
#include <png.h>

GBytes *png_file_encode(const Canvas *canvas, Error *error) {
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)canvas->width,
                       .height = (png_uint_32)canvas->height,
                       .format = G_BYTE_ORDER == G_LITTLE_ENDIAN ? PNG_FORMAT_BGRA : PNG_FORMAT_ARGB};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    g_autofree char *bytes = g_malloc(size);
    if (png_image_write_to_memory(&image, bytes, &size, false, canvas->pixels, 0, NULL))
        return g_bytes_new_take(g_steal_pointer(&bytes), size);
    error_set(error, _("The picture cannot be encoded: %s"), image.message);
    return NULL;
}
