#include "replay/program/source_search.h"

#include "replay/program/archive.h"
#include "replay/program/source_file.h"

static char *find_compiled(const Program *program, const char *path) {
    for (uint32_t i = 0; program->sources && i < program->sources->len; i++) {
        const SourceFile *source = program->sources->pdata[i];
        g_autofree char *proper = source_file_proper_path(source);
        if (g_str_equal(proper, path)) return g_strdup(source->text);
    }
    return NULL;
}

/* Looks where sources usually lie around a folder of classes or a jar, with or without package folders. */
static char *find_near(const char *entry, const char *path, const char *encoding) {
    static const char *const places[] = {".",
                                         "..",
                                         "../src",
                                         "../../src",
                                         "../../src/main/java",
                                         "../../src/test/java",
                                         "../../../src",
                                         "../../../src/main/java",
                                         "../../../../src/main/java",
                                         "../../../../src/test/java"};
    const char *slash = strrchr(path, '/');
    g_autofree char *package = g_strndup(path, slash ? (size_t)(slash - path) : 0);
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(places); i++) {
        g_autofree char *written =
            g_build_filename(*entry ? entry : ".", places[i / 2], i % 2 && slash ? slash + 1 : path, NULL);
        g_autofree char *full = g_canonicalize_filename(written, NULL);
        g_auto(Error) error = {0};
        g_autoptr(SourceFile) source = source_file_read(full, encoding, &error);
        if (source && g_str_equal(source->package, package)) return g_strdup(source->text);
    }
    return NULL;
}

static char *find_in_archive(const char *archive_path, const char *path) {
    g_autoptr(Archive) archive = archive_open(archive_path);
    g_autoptr(GBytes) bytes = archive ? archive_read(archive, path, LARGEST_SOURCE_FILE) : NULL;
    size_t size = 0;
    const char *text = bytes ? g_bytes_get_data(bytes, &size) : NULL;
    return size ? g_utf8_make_valid(text, (gssize)size) : NULL;
}

/* Maven keeps x-sources.jar beside x.jar, and Gradle in a folder beside that of x.jar. */
static char *find_for_jar(const char *jar, const char *path) {
    if (!files_has_ending(jar, ".jar")) return NULL;
    g_autofree char *stem = files_stem(jar), *name = g_strconcat(stem, "-sources.jar", NULL);
    g_autofree char *folder = g_path_get_dirname(jar), *above = g_path_get_dirname(folder);
    g_autoptr(GPtrArray) folders = files_list(above);
    g_ptr_array_insert(folders, 0, g_strdup(folder));
    char *text = find_in_archive(jar, path);
    for (uint32_t i = 0; !text && i < folders->len; i++) {
        g_autofree char *sources = g_build_filename(folders->pdata[i], name, NULL);
        text = find_in_archive(sources, path);
    }
    return text;
}

static char **split_lines(const char *text) {
    /* Raw, or each match would validate all the text. */
    char **lines = g_regex_split_simple("\r\n|\r|\n", text, G_REGEX_RAW, 0);
    unsigned count = g_strv_length(lines);
    if (count && !*lines[count - 1]) g_clear_pointer(&lines[count - 1], g_free);
    return lines;
}

char **source_search(const Program *program, const char *encoding, const char *path, bool may_be_jdks) {
    g_autofree char *text = find_compiled(program, path);
    g_autofree char *zip = g_build_filename(program->jdk.home, "lib", "src.zip", NULL);
    g_autofree char *search_path = class_path_join(program->class_path, ".");
    g_auto(GStrv) entries = g_strsplit(search_path, G_SEARCHPATH_SEPARATOR_S, 0);
    if (!text && may_be_jdks) text = find_in_archive(zip, path);
    for (char **entry = entries; !text && *entry; entry++) text = find_near(*entry, path, encoding);
    for (char **entry = entries; !text && *entry; entry++) text = find_for_jar(*entry, path);
    return text ? split_lines(text) : NULL;
}
