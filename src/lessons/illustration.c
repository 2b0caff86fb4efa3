#include "lessons/illustration.h"

#include "model/state/spelling.h"
#include "platform/files.h"
#include "replay/program/files.h"

/* Of all together. */
#define MOST_FILE_BYTES (32 * MB)
enum { MOST_MEGAPIXELS = 200, MEGAPIXEL = 1000 * 1000 };

static void free_image(void *image) {
    image_free(image);
}

GHashTable *illustrations_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_image);
}

typedef struct {
    size_t bytes, pixels;
} Total;

static void add_to_total(G_GNUC_UNUSED void *path, void *value, void *context) {
    const Image *image = value;
    Total *total = context;
    total->bytes += g_bytes_get_size(image->png);
    total->pixels += (size_t)image->width * (size_t)image->height;
}

static Image *read_image(GHashTable *images, const char *path, const char *name, Error *error) {
    Total total = {0};
    g_hash_table_foreach(images, add_to_total, &total);
    if (!files_is_larger(path, MOST_FILE_BYTES - total.bytes)) {
        g_autoptr(GBytes) png = files_read(path, error);
        g_autoptr(Image) image = png ? image_new(png, name, error) : NULL;
        if (!image) return NULL;
        add_to_total(NULL, image, &total);
        if (total.pixels <= (size_t)MOST_MEGAPIXELS * MEGAPIXEL) return g_steal_pointer(&image);
    }
    g_autofree char *limit = spell_size(MOST_FILE_BYTES);
    error_set(
        error,
        _("With \"%s\", the lesson's pictures have more than %s or %d million pixels. Make them smaller."),
        name, limit, MOST_MEGAPIXELS);
    return NULL;
}

Image *illustration_open(GHashTable *images, const char *lesson_path, const char *name, Error *error) {
    g_autofree char *given = g_path_get_dirname(lesson_path), *folder = host_real_path(given);
    g_autofree char *relative = g_strdelimit(g_strdup(name), "\\", '/'); /* as it is written on Windows */
    g_autofree char *written = folder ? g_canonicalize_filename(relative, folder) : NULL;
    g_autofree char *path = written ? host_real_path(written) : NULL;
    if (written && !files_lies_in(path ? path : written, folder)) {
        error_set(error,
                  _("\"%s\" is outside the lesson's folder, and a lesson sees no other files. Move it beside "
                    "the lesson."),
                  name);
        return NULL;
    }
    if (!path || !g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        error_set(error, _("There is no file \"%s\" beside the lesson."), name);
        return NULL;
    }
    Image *image = g_hash_table_lookup(images, path);
    if (image) return image;
    image = read_image(images, path, name, error);
    if (image) g_hash_table_insert(images, g_steal_pointer(&path), image);
    return image;
}
