#include "ui/render/image.h"

#include <png.h>

Image *image_new(GBytes *png, const char *name, Error *error) {
    size_t size = 0;
    const uint8_t *bytes = g_bytes_get_data(png, &size);
    if (png_sig_cmp(bytes, 0, size) != 0) {
        error_set(error, _("\"%s\" is not a PNG file. Save the picture in that format."), name);
        return NULL;
    }
    png_image header = {.version = PNG_IMAGE_VERSION};
    bool has_header = png_image_begin_read_from_memory(&header, bytes, size);
    png_image_free(&header);
    if (has_header && MAX(header.width, header.height) > IMAGE_MOST_SIDE) {
        error_set(error, _("\"%s\" is more than %d pixels wide or high. Make it smaller."), name,
                  IMAGE_MOST_SIDE);
        return NULL;
    }
    g_autoptr(Canvas) whole = has_header ? png_file_decode(png, (int)header.width, (int)header.height) : NULL;
    if (!whole) {
        error_set(error, _("\"%s\" is damaged or cut short. Save the picture again."), name);
        return NULL;
    }
    Image *image = g_new(Image, 1);
    *image = (Image){g_bytes_ref(png), whole->width, whole->height, NULL};
    return image;
}

void image_free(Image *image) {
    if (!image) return;
    g_bytes_unref(image->png);
    canvas_free(image->scaled);
    g_free(image);
}

const Canvas *image_scaled(Image *image, int width, int height) {
    if (image->scaled && image->scaled->width == width && image->scaled->height == height)
        return image->scaled;
    g_autoptr(Canvas) whole = png_file_decode(image->png, image->width, image->height);
    canvas_free(image->scaled);
    return image->scaled = canvas_scaled(whole, width, height);
}

char *image_data_url(const Image *image) {
    g_autofree char *text = g_base64_encode(g_bytes_get_data(image->png, NULL), g_bytes_get_size(image->png));
    return g_strconcat("data:image/png;base64,", text, NULL);
}
