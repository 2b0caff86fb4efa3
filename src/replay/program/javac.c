/* javac never sees the user's files. It gets clean copies, in UTF-8 and under their proper names, and the
 * result is filed under a hash of exactly those copies, so it cannot be stale. An entry of the cache appears
 * by one rename and never changes, so runs side by side cannot disturb each other. It holds a hash of
 * its own files, and is made again if anything has spoilt them. */
#include "replay/program/javac.h"

#include "platform/files.h"
#include "replay/program/files.h"
#include "replay/program/javac_runner.h"
#include "replay/program/run_options.h"
#include "replay/program/source_file.h"

#include <glib/gstdio.h>

/* ---- Finding the JDK ---- */

static char *home_on_path(void) {
    g_autofree char *java = g_find_program_in_path("java");
    g_autofree char *real = java ? host_real_path(java) : NULL;
    return real ? g_canonicalize_filename("../..", real) : NULL;
}

/* The value of JAVA_VERSION in the JDK's `release` file, or NULL. */
static char *read_version(const char *home) {
    static const char key[] = "JAVA_VERSION=\"";
    g_autofree char *path = g_build_filename(home, "release", NULL), *text = NULL;
    const char *found = g_file_get_contents(path, &text, NULL, NULL) ? strstr(text, key) : NULL;
    return found ? g_strndup(found + strlen(key), strcspn(found + strlen(key), "\"\n")) : NULL;
}

bool jdk_find(const char *given, Jdk *jdk, Error *error) {
    const char *variable = g_getenv("JAVA_HOME");
    const char *named = given ? given : variable && *variable ? variable : NULL;
    const char *origin = given ? "--jdk" : named ? "JAVA_HOME" : "PATH";
    jdk->home = named ? g_canonicalize_filename(named, NULL) : home_on_path();
    if (!jdk->home) {
        return error_set(error, _("No JDK was found. Install JDK 17, 21 or 25 (on Debian, "
                                  "default-jdk-headless), or name its folder with --jdk."));
    }
    jdk->version = read_version(jdk->home);
    if (!jdk->version) {
        return error_set(error,
                         _("%s (from %s) is not a JDK: it has no 'release' file. Name the folder of JDK 17, "
                           "21 or 25 with --jdk."),
                         jdk->home, origin);
    }
    return vm_supports_jdk(jdk_feature(jdk)) ||
           error_set(error,
                     _("%s (from %s) is JDK %s, but jvmscope needs JDK 17, 21 or 25. Install one, and name "
                       "its folder with --jdk or JAVA_HOME."),
                     jdk->home, origin, jdk->version);
}

int jdk_feature(const Jdk *jdk) {
    return (int)g_ascii_strtoll(jdk->version, NULL, 10);
}

void jdk_clear(Jdk *jdk) {
    g_free(jdk->home);
    g_free(jdk->version);
}

char **jdk_plain_environment(void) {
    static const char *const names[] = {"JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS",
                                        "JDK_JAVAC_OPTIONS"};
    char **environment = g_get_environ();
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) environment = g_environ_unsetenv(environment, names[i]);
    return environment;
}

/* ---- The cache ---- */

#define SEAL ".seal"
#define UNUSED_LIFETIME (30 * G_TIME_SPAN_DAY)

static void hash_text(GChecksum *checksum, const char *text) {
    g_checksum_update(checksum, (const uint8_t *)text, (gssize)strlen(text) + 1);
}

/* What lies in a folder may have changed, so with one the entry is never used again. */
static void hash_class_path(GChecksum *checksum, const char *class_path) {
    g_auto(GStrv) entries = g_strsplit(class_path, G_SEARCHPATH_SEPARATOR_S, 0);
    for (char **entry = entries; *entry; entry++) {
        g_autofree char *state = g_file_test(*entry, G_FILE_TEST_IS_REGULAR)
                                     ? g_strdup_printf("%" PRIu64, files_stamp(*entry))
                                     : g_uuid_string_random();
        hash_text(checksum, state);
    }
}

static char *entry_for(const char *cache, const Compilation *compilation) {
    const GPtrArray *sources = compilation->sources;
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    hash_text(checksum, compilation->jdk->home);
    hash_text(checksum, compilation->jdk->version);
    for (char **option = compilation->options; option && *option; option++) hash_text(checksum, *option);
    for (uint32_t i = 0; i < sources->len; i++) {
        const SourceFile *source = sources->pdata[i];
        g_autofree char *path = source_file_proper_path(source);
        hash_text(checksum, path);
        hash_text(checksum, source->text);
    }
    if (compilation->extra_roots)
        g_checksum_update(checksum, (const uint8_t *)&compilation->extra_roots,
                          sizeof compilation->extra_roots);
    if (compilation->class_path) hash_class_path(checksum, compilation->class_path);
    return g_build_filename(cache, g_checksum_get_string(checksum), NULL);
}

/* NULL for what is no ordinary file, or cannot be read. */
static GBytes *read_quietly(const char *path) {
    g_auto(Error) error = {0};
    return files_is_larger(path, LARGEST_CLASS_FILE) ? NULL : files_read(path, &error);
}

static void hash_tree(GChecksum *checksum, const char *folder) {
    g_autoptr(GPtrArray) paths = files_list(folder);
    for (uint32_t i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        g_autofree char *name = g_path_get_basename(path);
        if (g_str_equal(name, SEAL)) continue;
        hash_text(checksum, name);
        g_autoptr(GBytes) bytes = read_quietly(path);
        if (bytes)
            g_checksum_update(checksum, g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes));
        else if (!g_file_test(path, G_FILE_TEST_IS_SYMLINK))
            hash_tree(checksum, path);
        hash_text(checksum, "/");
    }
}

/* It covers the entry's name too, so that one entry cannot pass for another. */
static char *seal_for(const char *entry, const char *classes) {
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_autofree char *name = g_path_get_basename(entry);
    hash_text(checksum, name);
    hash_tree(checksum, classes);
    return g_strdup(g_checksum_get_string(checksum));
}

static bool is_intact(const char *entry) {
    g_autofree char *path = g_build_filename(entry, SEAL, NULL), *seal = seal_for(entry, entry);
    g_autoptr(GBytes) expected = g_bytes_new_static(seal, strlen(seal)), found = read_quietly(path);
    return found && g_bytes_equal(found, expected);
}

static void remove_unused_entries(const char *cache) {
    g_autoptr(GPtrArray) entries = files_list(cache);
    for (uint32_t i = 0; i < entries->len; i++) {
        GStatBuf status;
        if (g_lstat(entries->pdata[i], &status) != 0) continue;
        if (g_get_real_time() - status.st_mtime * G_TIME_SPAN_SECOND > UNUSED_LIFETIME)
            files_remove_tree(entries->pdata[i]);
    }
}

static bool report_unwritable(const char *path, Error *error) {
    return error_set(error, _("Cannot write to %s: %s. Set XDG_CACHE_HOME to a folder that can be written."),
                     path, g_strerror(errno));
}

/* ---- javac ---- */

typedef struct {
    Compilation asked;
    const char *copies, *classes; /* two folders */
} Job;

static char *path_of_copy(const Job *job, uint32_t index) {
    g_autofree char *proper = source_file_proper_path(job->asked.sources->pdata[index]);
    return g_build_filename(job->copies, proper, NULL);
}

/* Backwards, so that of two files that claim one name the earlier wins. */
static bool write_copies(const Job *job, Error *error) {
    for (uint32_t i = job->asked.sources->len; i > 0; i--) {
        const SourceFile *source = job->asked.sources->pdata[i - 1];
        g_autofree char *path = path_of_copy(job, i - 1), *folder = g_path_get_dirname(path);
        if (g_mkdir_with_parents(folder, 0700) != 0 ||
            !g_file_set_contents_full(path, source->text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL)) {
            return report_unwritable(folder, error);
        }
    }
    return true;
}

/* javac's own text, but about the user's files instead of the copies. */
static bool report_errors(const Job *job, const char *output, Error *error) {
    g_autoptr(GString) text = g_string_new(output);
    for (uint32_t i = 0; i < job->asked.sources->len; i++) {
        g_autofree char *copy = path_of_copy(job, i);
        g_string_replace(text, copy, ((const SourceFile *)job->asked.sources->pdata[i])->path, 0);
    }
    const SourceFile *main = job->asked.sources->pdata[0];
    return error_set(error, _("%s does not compile:\n%s"), main->path, g_strchomp(text->str));
}

static bool run_javac(const Job *job, Error *error) {
    g_autofree char *main = path_of_copy(job, 0);
    /* clang-format off */
    const char *usual[] = {
        "-g", "-encoding", "UTF-8", "-Xprefer:source",
        "-proc:none", "-processorpath", job->copies, /* or a plug-in on the class path would run */
        "-sourcepath", job->copies, "-cp", job->asked.class_path ? job->asked.class_path : job->classes,
        "-d", job->classes, main, NULL};
    /* clang-format on */
    g_auto(GStrv) arguments = g_strdupv((char **)usual);
    for (uint32_t i = 1; i <= job->asked.extra_roots; i++) {
        g_autofree char *copy = path_of_copy(job, i);
        option_list_add(&arguments, copy);
    }
    option_list_extend(&arguments, job->asked.options);
    bool has_succeeded;
    g_autofree char *output =
        javac_run(job->asked.jdk, arguments, job->asked.cancellable, &has_succeeded, error);
    return output && (has_succeeded || report_errors(job, output, error));
}

/* If a sound entry is there by now, another run has made the same one. */
static bool file_entry(const char *entry, const char *classes, Error *error) {
    g_autofree char *path = g_build_filename(classes, SEAL, NULL), *seal = seal_for(entry, classes);
    if (!g_file_set_contents_full(path, seal, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL))
        return report_unwritable(path, error);
    if (g_rename(classes, entry) == 0 || is_intact(entry)) return true;
    files_remove_tree(entry);
    return g_rename(classes, entry) == 0 || is_intact(entry) || report_unwritable(entry, error);
}

static bool compile_into(const char *entry, Job job, Error *error) {
    g_autofree char *work = g_strconcat(entry, ".XXXXXX", NULL);
    if (!g_mkdtemp(work)) return report_unwritable(work, error);
    G_GNUC_UNUSED g_auto(FolderCleaner) cleaner = folder_cleaner_start(work);
    g_autofree char *copies = g_build_filename(work, "sources", NULL),
                    *classes = g_build_filename(work, "classes", NULL);
    job.copies = copies;
    job.classes = classes;
    return (g_mkdir(classes, 0700) == 0 || report_unwritable(classes, error)) && write_copies(&job, error) &&
           run_javac(&job, error) && file_entry(entry, classes, error);
}

char *compiler_compile(Compilation compilation, Error *error) {
    g_autofree char *cache = g_build_filename(g_get_user_cache_dir(), "jvmscope", "classes", NULL);
    g_autofree char *entry = entry_for(cache, &compilation);
    if (is_intact(entry)) {
        g_utime(entry, NULL); /* it now counts as used */
        return g_steal_pointer(&entry);
    }
    if (!g_file_test(cache, G_FILE_TEST_IS_DIR)) g_unlink(cache);
    if (g_mkdir_with_parents(cache, 0700) != 0) {
        report_unwritable(cache, error);
        return NULL;
    }
    remove_unused_entries(cache);
    return compile_into(entry, (Job){.asked = compilation}, error) ? g_steal_pointer(&entry) : NULL;
}
