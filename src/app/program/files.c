#include "app/program/files.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

bool files_check_readable(const char *path, Error *error) {
    if (g_access(path, R_OK) != 0) {
        return error_set(error, _("Cannot read %s: %s. Check the name and the folder."), path,
                         g_strerror(errno));
    }
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
           error_set(error, _("%s is not an ordinary file. Name a .java, .class or .jar file."), path);
}

GBytes *files_read(const char *path, Error *error) {
    if (!files_check_readable(path, error)) return NULL;
    char *data;
    size_t size;
    g_autoptr(GError) failure = NULL;
    if (g_file_get_contents(path, &data, &size, &failure)) return g_bytes_new_take(data, size);
    error_set(error, "%s", failure->message);
    return NULL;
}

bool files_is_larger(const char *path, size_t limit) {
    GStatBuf status;
    return g_stat(path, &status) == 0 && (size_t)status.st_size > limit;
}

static int compare_paths(const void *left, const void *right) {
    return strcmp(*(char *const *)left, *(char *const *)right);
}

GPtrArray *files_list(const char *folder) {
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) directory = g_dir_open(folder, 0, NULL);
    const char *prefix = g_str_equal(folder, ".") ? "" : folder;
    for (const char *name; directory && (name = g_dir_read_name(directory));) {
        g_ptr_array_add(paths, g_build_filename(prefix, name, NULL));
    }
    g_ptr_array_sort(paths, compare_paths);
    return paths;
}

void files_remove_tree(const char *path) {
    if (g_remove(path) == 0 || g_file_test(path, G_FILE_TEST_IS_SYMLINK)) return;
    g_chmod(path, 0700);
    g_autoptr(GPtrArray) children = files_list(path);
    for (uint32_t i = 0; i < children->len; i++) files_remove_tree(children->pdata[i]);
    g_rmdir(path);
}

char *files_stem(const char *path) {
    char *name = g_path_get_basename(path), *dot = strrchr(name, '.');
    if (dot) *dot = 0;
    return name;
}

char *files_package_root(const char *folder, const char *package) {
    if (!*package) return g_strdup(folder);
    g_autofree char *full = g_canonicalize_filename(folder, NULL), *ending = g_strconcat("/", package, NULL);
    return g_str_has_suffix(full, ending) ? g_strndup(full, strlen(full) - strlen(package)) : NULL;
}
