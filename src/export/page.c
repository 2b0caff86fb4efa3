#include "export/page.h"

#include "base/data_path.h"
#include "model/state/spelling.h"
#include "replay/program/files.h"

#define PLAYER "player.html"

/* A browser holds each file as one string, and those end at about 500 MB. */
#define MOST_FILE_BYTES (200 * MB)

bool is_page_name(const char *name) {
    return files_has_ending(name, ".html");
}

void page_put(GString *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *markup = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_string_append(out, markup);
}

void page_put_start(GString *out, const char *title, const PictureOptions *picture) {
    page_put(out,
             "<!DOCTYPE html>\n<html lang=\"%s\" data-language=\"%s\" data-chosen-theme=\"%s\" "
             "data-view=\"%s\">\n<head>\n<meta charset=\"utf-8\">\n"
             "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
             "<meta name=\"color-scheme\" content=\"%s\">\n<link rel=\"icon\" href=\"data:,\">\n"
             "<title>%s</title>\n",
             language_current() == LANGUAGE_CHINESE ? "zh-Hans" : "en", language_code(language_current()),
             picture->has_theme ? picture->theme : "", view_name(picture->view),
             picture->has_theme ? picture->theme : "light dark", title);
}

/* ---- The player and its files ---- */

bool page_has_player(void) {
    g_autofree char *path = built_path(PLAYER);
    return g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

bool page_put_file(GString *out, const char *path, Error *error) {
    g_autofree char *limit = spell_size(MOST_FILE_BYTES), *name = g_path_get_basename(path);
    if (files_is_larger(path, MOST_FILE_BYTES))
        return error_set(error,
                         _("The recording is larger than %s, which is too much for a page. Shorten it with "
                           "--from and --to, or end the name in .jvms."),
                         limit);
    g_autoptr(GBytes) bytes = files_read(path, error);
    if (!bytes) return false;
    g_autofree char *text = g_base64_encode(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    page_put(out, "<script type=\"application/octet-stream\" data-file=\"%s\">", name);
    g_string_append(g_string_append(out, text), "</script>\n");
    return true;
}

bool page_put_player(GString *out, Error *error) {
    g_autofree char *path = built_path(PLAYER);
    g_autoptr(GBytes) bytes = files_read(path, error);
    if (bytes) g_string_append_len(out, g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes));
    return bytes;
}

PageFolder page_folder_new(Error *error) {
    g_autoptr(GError) failure = NULL;
    char *path = g_dir_make_tmp("jvmscope-page-XXXXXX", &failure);
    if (path) return (PageFolder){path, folder_cleaner_start(path)};
    error_set(error, _("Cannot make a temporary folder: %s. Set TMPDIR to one that can be written."),
              failure->message);
    return (PageFolder){0};
}

void page_folder_clear(PageFolder *folder) {
    if (folder->path) folder_cleaner_finish(&folder->cleaner);
    g_free(folder->path);
}

/* ---- A recording ---- */

bool page_of_run(const RunOptions *run, const PictureOptions *picture, const Point *from, const Point *to,
                 OutputFile *file, Progress *progress, Error *error) {
    if (!page_has_player())
        return error_set(error,
                         _("A run as a page needs the browser's player, which has not been built. Run 'make "
                           "web' in jvmscope's folder, or end the name in .jvms."));
    g_auto(PageFolder) folder = page_folder_new(error);
    if (!folder.path) return false;
    g_autofree char *path = g_build_filename(folder.path, "run.jvms", NULL), *title = run_options_title(run);
    g_autoptr(OutputFile) recording = output_file_new(path, NULL, error);
    if (!recording || !record_run(run, from, to, recording, file->name, progress, error)) return false;

    g_autoptr(GString) out = g_string_new(NULL);
    page_put_start(out, title, picture);
    page_put(out, "</head>\n<body>\n<noscript>%s</noscript>\n",
             _("This page plays a recording of a Java program, and needs JavaScript for that."));
    if (!page_put_file(out, path, error) || !page_put_player(out, error)) return false;
    g_string_append(out, "</body>\n</html>\n");
    g_autoptr(GBytes) page = g_string_free_to_bytes(g_steal_pointer(&out));
    return output_file_write(file, page, error) && output_file_finish(file, error);
}
