#include "ui/render/png_file.h"

#include <glib/gi18n.h>
#include <png.h>

bool png_file_write(const Canvas *canvas, const char *path, Error *error) {
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)canvas->width,
                       .height = (png_uint_32)canvas->height,
                       .format = G_BYTE_ORDER == G_LITTLE_ENDIAN ? PNG_FORMAT_BGRA : PNG_FORMAT_ARGB};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    g_autofree char *bytes = g_malloc(size);
    if (!png_image_write_to_memory(&image, bytes, &size, false, canvas->pixels, 0, NULL))
        return error_set(error, _("The picture cannot be encoded: %s"), image.message);

    g_autoptr(GError) failure = NULL;
    if (g_file_set_contents(path, bytes, (gssize)size, &failure)) return true;
    return error_set(error, _("Cannot write %s: %s. Choose another file with -o."), path, failure->message);
}
