#include "replay/program/files.h"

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

char *files_read_text(const char *path, const char *encoding, Error *error) {
    static const char byte_order_mark[] = "\uFEFF";
    g_autoptr(GBytes) bytes = files_read(path, error);
    if (!bytes) return NULL;
    size_t size, length;
    const char *data = g_bytes_get_data(bytes, &size);
    g_autofree char *text = g_convert(data, (gssize)size, "UTF-8", encoding, NULL, &length, NULL);
    if (!text || !g_utf8_validate_len(text, length, NULL)) {
        error_set(error,
                  _("%s is not text in %s. Save it as UTF-8, or name its encoding, as in --encoding GBK."),
                  path, encoding);
        return NULL;
    }
    return g_strdup(text + (g_str_has_prefix(text, byte_order_mark) ? strlen(byte_order_mark) : 0));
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
    for (const char *name; directory && (name = g_dir_read_name(directory));)
        g_ptr_array_add(paths, g_build_filename(prefix, name, NULL));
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

bool files_lies_in(const char *path, const char *folder) {
    return g_str_has_prefix(path, folder) && (!path[strlen(folder)] || path[strlen(folder)] == '/');
}

bool files_has_ending(const char *path, const char *ending) {
    size_t length = strlen(path);
    return length >= strlen(ending) && g_ascii_strcasecmp(path + length - strlen(ending), ending) == 0;
}

/* ---- Stamps ---- */

typedef struct {
    uint64_t value;
    char path[];
} Stamp;

static uint64_t combine(uint64_t hash, uint64_t number) {
    return (hash ^ number) * 0x100000001b3U + 1;
}

uint64_t files_stamp(const char *path) {
    GStatBuf status;
    if (g_stat(path, &status) != 0) return 0;
    uint64_t time = combine((uint64_t)status.st_mtim.tv_sec << 32, (uint64_t)status.st_mtim.tv_nsec);
    return combine(combine(time, status.st_ino), (uint64_t)status.st_size);
}

static uint64_t stamp_of(const char *path) {
    if (!g_file_test(path, G_FILE_TEST_IS_DIR)) return files_stamp(path);
    g_autoptr(GPtrArray) files = files_list(path);
    uint64_t value = 1;
    for (uint32_t i = 0; i < files->len; i++)
        if (g_str_has_suffix(files->pdata[i], ".java")) value = combine(value, files_stamp(files->pdata[i]));
    return value;
}

GPtrArray *stamps_new(void) {
    return g_ptr_array_new_with_free_func(g_free);
}

void stamps_add(GPtrArray *stamps, const char *path) {
    size_t size = strlen(path) + 1;
    Stamp *stamp = g_malloc(sizeof *stamp + size);
    stamp->value = stamp_of(path);
    memcpy(stamp->path, path, size);
    g_ptr_array_add(stamps, stamp);
}

uint64_t stamps_change(const GPtrArray *stamps) {
    uint64_t change = 0;
    for (uint32_t i = 0; i < stamps->len; i++) {
        const Stamp *stamp = stamps->pdata[i];
        uint64_t value = stamp_of(stamp->path);
        if (value && value != stamp->value) change = combine(change, value);
    }
    return change;
}

/* ---- Class paths ---- */

static bool is_wildcard(const char *entry) {
    return (g_str_equal(entry, "*") || g_str_has_suffix(entry, G_DIR_SEPARATOR_S "*")) &&
           !g_file_test(entry, G_FILE_TEST_EXISTS);
}

/* False if the folder has none. */
static bool add_jars(GPtrArray *entries, const char *wildcard) {
    g_autofree char *folder = g_path_get_dirname(wildcard);
    g_autoptr(GPtrArray) paths = files_list(folder);
    uint32_t before = entries->len;
    for (uint32_t i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        bool is_jar = g_str_has_suffix(path, ".jar") || g_str_has_suffix(path, ".JAR");
        if (is_jar && !strchr(path, G_SEARCHPATH_SEPARATOR)) g_ptr_array_add(entries, g_strdup(path));
    }
    return entries->len > before;
}

char *class_path_given(const char *option) {
    const char *given = option ? option : g_getenv("CLASSPATH");
    if (!given) return NULL;
    g_auto(GStrv) written = g_strsplit(given, G_SEARCHPATH_SEPARATOR_S, 0);
    g_autoptr(GPtrArray) entries = g_ptr_array_new_with_free_func(g_free);
    for (char **entry = written; *entry; entry++) {
        if (!is_wildcard(*entry) || !add_jars(entries, *entry)) g_ptr_array_add(entries, g_strdup(*entry));
    }
    g_ptr_array_add(entries, NULL);
    return g_strjoinv(G_SEARCHPATH_SEPARATOR_S, (char **)entries->pdata);
}

char *class_path_join(const char *first, const char *rest) {
    return first ? g_strjoin(G_SEARCHPATH_SEPARATOR_S, first, rest, NULL) : g_strdup(rest);
}
