#include "replay/program/libraries.h"

#include "replay/program/archive.h"
#include "replay/program/files.h"

#define GRADLE_CACHE "caches/modules-2/files-2.1"
#define SYSTEM_JARS "/usr/share/java"

enum { MOST_LIBRARIES = 2000, DEEPEST_FOLDER = 3 };

static char *keep(Libraries *libraries, char *text) {
    g_autofree char *taken = text;
    return taken ? arena_strdup(&libraries->arena, taken) : NULL;
}

static char *maven_repository(Libraries *libraries) {
    g_autofree char *path = g_build_filename(g_get_home_dir(), ".m2", "settings.xml", NULL);
    g_auto(Error) error = {0};
    const char *named = xml_text(xml_read(path, &libraries->arena, &error), "localRepository");
    GString *folder = g_string_new(named ? named : "${user.home}/.m2/repository");
    g_string_replace(folder, "${user.home}", g_get_home_dir(), 0);
    return g_string_free(folder, false);
}

Libraries *libraries_new(void) {
    Libraries *libraries = g_new(Libraries, 1);
    *libraries = (Libraries){.repositories = g_ptr_array_new_with_free_func(g_free),
                             .poms = g_hash_table_new(g_str_hash, g_str_equal),
                             .platforms = g_ptr_array_new(),
                             .seen = g_hash_table_new(g_str_hash, g_str_equal),
                             .jars = g_ptr_array_new(),
                             .missing = g_ptr_array_new(),
                             .replaced = g_ptr_array_new()};
    const char *gradle = g_getenv("GRADLE_USER_HOME");
    g_ptr_array_add(libraries->repositories, maven_repository(libraries));
    g_ptr_array_add(libraries->repositories,
                    gradle ? g_build_filename(gradle, GRADLE_CACHE, NULL)
                           : g_build_filename(g_get_home_dir(), ".gradle", GRADLE_CACHE, NULL));
    g_ptr_array_add(libraries->repositories, g_strdup("/usr/share/maven-repo"));
    return libraries;
}

void libraries_free(Libraries *libraries) {
    GPtrArray *lists[] = {libraries->repositories, libraries->platforms, libraries->jars, libraries->missing,
                          libraries->replaced};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) g_ptr_array_unref(lists[i]);
    g_hash_table_unref(libraries->poms);
    g_hash_table_unref(libraries->seen);
    arena_clear(&libraries->arena);
    g_free(libraries);
}

/* ---- Repositories ---- */

/* Maven has org/junit/junit/4.13/junit-4.13.jar, and Gradle org.junit/junit/4.13/HASH/junit-4.13.jar. */
static char *file_in(const char *version_folder, const Dependency *dependency, bool is_pom) {
    const char *classifier = is_pom ? NULL : dependency->classifier;
    g_autofree char *name =
        g_strconcat(dependency->artifact, "-", strrchr(version_folder, '/') + 1, classifier ? "-" : "",
                    classifier ? classifier : "", is_pom ? ".pom" : ".jar", NULL);
    g_autoptr(GPtrArray) folders = files_list(version_folder);
    g_ptr_array_insert(folders, 0, g_strdup(version_folder));
    for (uint32_t i = 0; i < folders->len; i++) {
        g_autofree char *path = g_build_filename(folders->pdata[i], name, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR)) return g_steal_pointer(&path);
    }
    return NULL;
}

static int compare_versions(const char *a, const char *b) {
    while (g_ascii_isdigit(*a) && g_ascii_isdigit(*b)) {
        char *a_end, *b_end;
        uint64_t left = g_ascii_strtoull(a, &a_end, 10), right = g_ascii_strtoull(b, &b_end, 10);
        if (left != right) return left < right ? -1 : 1;
        a = a_end + (*a_end == '.');
        b = b_end + (*b_end == '.');
    }
    if (g_ascii_isdigit(*a) != g_ascii_isdigit(*b)) return g_ascii_isdigit(*a) ? 1 : -1;
    return !*a - !*b; /* a release is newer than its 5.0-RC1 */
}

/* That very version; or else the newest, of the same major version if there is one. */
static bool is_better(const char *version, const char *best, const char *wanted) {
    if (!best || !wanted) return !best || compare_versions(version, best) > 0;
    if (g_str_equal(best, wanted) || g_str_equal(version, wanted)) return !g_str_equal(best, wanted);
    size_t major = strcspn(wanted, ".") + 1;
    bool is_near = strncmp(version, wanted, major) == 0;
    return is_near != (strncmp(best, wanted, major) == 0) ? is_near : compare_versions(version, best) > 0;
}

typedef struct {
    const char *path, *version; /* NULL if there is none */
} Artifact;

static Artifact find_artifact(Libraries *libraries, const Dependency *dependency, bool is_pom) {
    Artifact best = {0};
    g_autofree char *group_path = g_strdelimit(g_strdup(dependency->group), ".", '/');
    for (uint32_t i = 0; i < libraries->repositories->len; i++) {
        const char *root = libraries->repositories->pdata[i];
        g_autofree char *folder =
            g_build_filename(root, g_str_has_suffix(root, GRADLE_CACHE) ? dependency->group : group_path,
                             dependency->artifact, NULL);
        g_autoptr(GPtrArray) versions = files_list(folder);
        for (uint32_t j = 0; j < versions->len; j++) {
            const char *version = strrchr(versions->pdata[j], '/') + 1;
            const char *path = is_better(version, best.version, dependency->version)
                                   ? keep(libraries, file_in(versions->pdata[j], dependency, is_pom))
                                   : NULL;
            if (path) best = (Artifact){path, arena_strdup(&libraries->arena, version)};
        }
    }
    return best;
}

const Pom *libraries_find_pom(Libraries *libraries, const Dependency *dependency) {
    const char *path = find_artifact(libraries, dependency, true).path;
    g_auto(Error) error = {0};
    return path ? pom_read(libraries, path, &error) : NULL;
}

/* ---- The class path ---- */

static void add_jars_in(Libraries *libraries, const char *folder, int levels_left) {
    g_autoptr(GPtrArray) paths = files_list(folder);
    for (uint32_t i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        if (files_has_ending(path, ".jar") && !strchr(path, G_SEARCHPATH_SEPARATOR))
            g_ptr_array_add(libraries->jars, arena_strdup(&libraries->arena, path));
        else if (levels_left > 1)
            add_jars_in(libraries, path, levels_left - 1);
    }
}

void libraries_add_folder(Libraries *libraries, const char *folder) {
    add_jars_in(libraries, folder, DEEPEST_FOLDER);
}

const char *libraries_find_file(const Libraries *libraries, const char *name) {
    for (uint32_t i = 0; i < libraries->jars->len; i++) {
        const char *entry = libraries->jars->pdata[i];
        g_autofree char *path = g_build_filename(entry, name, NULL);
        g_autoptr(Archive) archive = archive_open(entry);
        if (archive ? archive_has(archive, name) : g_file_test(path, G_FILE_TEST_IS_REGULAR)) return entry;
    }
    return NULL;
}

/* Whether the user has brought along a jar such as lib/gson-2.10.jar. */
static bool is_at_hand(const Libraries *libraries, uint32_t own_count, const char *artifact) {
    for (uint32_t i = 0; i < own_count; i++) {
        g_autofree char *stem = files_stem(libraries->jars->pdata[i]);
        const char *rest = g_str_has_prefix(stem, artifact) ? stem + strlen(artifact) : NULL;
        if (rest && (!*rest || (*rest == '-' && g_ascii_isdigit(rest[1])))) return true;
    }
    return false;
}

static bool is_excluded(const Dependency *dependency) {
    for (const Dependency *user = dependency->needed_by; user; user = user->needed_by) {
        for (const Xml *one = user->exclusions; one; one = one->next) {
            const char *group = xml_text(one, "groupId"), *artifact = xml_text(one, "artifactId");
            if (group && artifact && g_pattern_match_simple(group, dependency->group) &&
                g_pattern_match_simple(artifact, dependency->artifact))
                return true;
        }
    }
    return false;
}

static void settle_version(Libraries *libraries, Dependency *dependency) {
    for (uint32_t i = 0; i < libraries->platforms->len && (dependency->needed_by || !dependency->version);
         i++) {
        const char *managed = pom_managed_version(libraries, libraries->platforms->pdata[i], dependency);
        if (!managed) continue;
        dependency->version = managed;
        break;
    }
    /* A range, or Gradle's 4.+ */
    if (dependency->version && strpbrk(dependency->version, "[(+$")) dependency->version = NULL;
}

static Artifact find_jar(Libraries *libraries, const Dependency *dependency) {
    Artifact jar = find_artifact(libraries, dependency, false);
    if (jar.path) return jar;
    g_autofree char *path = g_strconcat(SYSTEM_JARS "/", dependency->artifact, ".jar", NULL);
    return (Artifact){
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? keep(libraries, g_steal_pointer(&path)) : NULL, NULL};
}

/* What a library needs may never be used, so only what the build file names is worth a word. */
static void note_outcome(Libraries *libraries, const Dependency *asked, Artifact found) {
    if (asked->needed_by ||
        (found.path && (!asked->version || g_strcmp0(found.version, asked->version) == 0)))
        return;
    const char *name = keep(libraries, g_strjoin(":", asked->group, asked->artifact, asked->version, NULL));
    if (found.path)
        g_ptr_array_add(libraries->replaced,
                        keep(libraries, g_strdup_printf(_("%s is not on this machine, so %s is used."), name,
                                                        strrchr(found.path, '/') + 1)));
    else
        g_ptr_array_add(libraries->missing, (char *)name);
}

void libraries_add(Libraries *libraries, const GPtrArray *dependencies) {
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    g_ptr_array_extend(queue, (GPtrArray *)dependencies, NULL, NULL);
    uint32_t own_count = libraries->jars->len;
    for (uint32_t i = 0; i < queue->len && libraries->jars->len < MOST_LIBRARIES; i++) {
        Dependency *one = queue->pdata[i];
        if (one->is_module || !one->group || is_excluded(one) ||
            is_at_hand(libraries, own_count, one->artifact) ||
            !g_hash_table_add(libraries->seen, keep(libraries, g_strjoin(":", one->group, one->artifact,
                                                                         one->classifier, NULL))))
            continue;
        settle_version(libraries, one);
        Artifact found = one->is_pom ? find_artifact(libraries, one, true) : find_jar(libraries, one);
        note_outcome(libraries, one, found);
        if (found.path && !one->is_pom) g_ptr_array_add(libraries->jars, (char *)found.path);
        if (found.version) one->version = found.version;
        const Pom *pom = libraries_find_pom(libraries, one);
        if (pom) pom_add_dependencies(libraries, pom, one, queue);
    }
}

void libraries_tell(const Libraries *libraries, GString *notes) {
    g_autoptr(GString) missing = g_string_new(NULL);
    for (uint32_t i = 0; i < libraries->missing->len; i++)
        g_string_append_printf(missing, "%s%s", i ? ", " : "", (const char *)libraries->missing->pdata[i]);
    if (missing->len) {
        g_string_append_printf(
            notes,
            _("Not on this machine: %s. jvmscope downloads nothing. Build the project once with "
              "Maven or Gradle, or put the jars in its folder lib."),
            missing->str);
        g_string_append_c(notes, '\n');
    }
    for (uint32_t i = 0; i < libraries->replaced->len; i++)
        g_string_append_printf(notes, "%s\n", (const char *)libraries->replaced->pdata[i]);
}
