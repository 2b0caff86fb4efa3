#include "app/program/class_path.h"

#include "app/program/files.h"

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
