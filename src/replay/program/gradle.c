/* A Gradle build is a program, in Groovy or Kotlin, and is not run. What builds usually say is matched as
 * text: their projects, their dependencies with variables and version catalogues, and their folders of
 * sources. */
#include "replay/program/files.h"
#include "replay/program/project.h"

#define QUOTED "[\"']([^\"'\\r\\n]*)[\"']"

typedef struct {
    Project *project;
    GString *variables;    /* the text of all that may define one, the nearest first */
    const char *catalogue; /* libs.versions.toml, or "" */
} Script;

/* ---- Text ---- */

static GMatchInfo *match_all(const char *pattern, const char *text) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    GMatchInfo *match;
    g_regex_match(regex, text, 0, &match);
    return match;
}

/* NULL if that group is empty. It lasts as long as the project. */
static char *group_of(const Script *script, const GMatchInfo *match, int group) {
    g_autofree char *text = g_match_info_fetch(match, group);
    return text && *text ? arena_strdup(&script->project->libraries->arena, text) : NULL;
}

G_GNUC_PRINTF(3, 4) static char *find(const Script *script, const char *text, const char *format, ...) {
    va_list values;
    va_start(values, format);
    g_autofree char *pattern = g_strdup_vprintf(format, values);
    va_end(values);
    g_autoptr(GMatchInfo) match = match_all(pattern, text);
    return g_match_info_matches(match) ? group_of(script, match, 1) : NULL;
}

/* Without its comments; "" if there is no such file, and NULL if it cannot be read. */
static const char *read_script(const Script *script, const char *folder, const char *name, Error *error) {
    char *path = project_path(script->project, folder, name);
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) return "";
    g_ptr_array_add(script->project->files, path);
    g_autofree char *text = build_file_read(path, error);
    if (!text) return NULL;
    g_autoptr(GRegex) comment = g_regex_new(
        "(\"[^\"\\r\\n]*\"|'[^'\\r\\n]*')|//[^\\r\\n]*|/\\*[\\s\\S]*?(?:\\*/|\\z)|^\\s*#[^\\r\\n]*",
        G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autofree char *plain = g_regex_replace(comment, text, -1, 0, "\\1", 0, NULL);
    return arena_strdup(&script->project->libraries->arena, g_strdelimit(plain ? plain : text, "\r", '\n'));
}

static const char *read_either(const Script *script, const char *folder, const char *name, Error *error) {
    g_autofree char *kotlin = g_strconcat(name, ".kts", NULL);
    const char *text = read_script(script, folder, name, error);
    return text && !*text ? read_script(script, folder, kotlin, error) : text;
}

/* A version may be a variable: $junit, ${junit} or ${property("junit")}. NULL if it is not defined. */
static const char *version_of(const Script *script, const char *text) {
    if (!text || !strchr(text, '$')) return text;
    const char *name = find(script, text, "(\\w+)\\W*$");
    return name ? find(script, script->variables->str, "\\b%s[\"'\\]]*\\s*[=,]\\s*[\"']?(\\d[\\w.-]*)", name)
                : NULL;
}

/* ---- Dependencies ---- */

/* From "group:artifact:version:classifier", of which the last two may be missing. */
static Dependency parse_coordinates(const Script *script, const char *text) {
    g_autoptr(GMatchInfo) match =
        match_all("^([\\w.-]+):([\\w.-]+)(?::([^:@]+))?(?::([\\w.-]+))?", text ? text : "");
    if (!g_match_info_matches(match)) return (Dependency){0};
    return (Dependency){group_of(script, match, 1), group_of(script, match, 2),
                        version_of(script, group_of(script, match, 3)),
                        .classifier = group_of(script, match, 4)};
}

/* A catalogue's junit-jupiter is libs.junit.jupiter in a script. */
static const char *catalogue_entry(const Script *script, const char *section, const char *alias) {
    const char *rows = find(script, script->catalogue, "^\\[%s\\]([\\s\\S]*?)(?:^\\[|\\z)", section);
    g_auto(GStrv) parts = g_regex_split_simple("\\W|_", alias, 0, 0);
    g_autofree char *key = g_strjoinv("[-_.]", parts);
    return rows ? find(script, rows, "^\\s*\"?%s\"?\\s*=\\s*(\\[[^\\]]*|.*)", key) : NULL;
}

static Dependency parse_fields(const Script *script, const char *text) {
    Dependency dependency = parse_coordinates(script, find(script, text, QUOTED));
    if (!dependency.group)
        dependency = parse_coordinates(script, find(script, text, "module\\s*=\\s*" QUOTED));
    if (!dependency.group) {
        dependency.group = find(script, text, "\\bgroup\\s*[:=]\\s*" QUOTED);
        dependency.artifact = find(script, text, "\\bname\\s*[:=]\\s*" QUOTED);
    }
    const char *reference = find(script, text, "version\\.ref\\s*=\\s*" QUOTED);
    const char *row = reference ? catalogue_entry(script, "versions", reference) : NULL;
    if (!dependency.version)
        dependency.version = version_of(script, row ? find(script, row, QUOTED)
                                                    : find(script, text, "\\bversion\\s*[:=]\\s*" QUOTED));
    return dependency;
}

static void add_dependency(const Script *script, ProjectModule *module, Dependency dependency,
                           bool is_for_tests) {
    dependency.is_for_tests = is_for_tests;
    if (dependency.artifact && (dependency.group || dependency.may_be_module))
        g_ptr_array_add(module->dependencies,
                        arena_copy(&script->project->libraries->arena, &dependency, sizeof dependency));
}

static void read_bundle(const Script *script, ProjectModule *module, const char *alias, bool is_for_tests) {
    const char *aliases = catalogue_entry(script, "bundles", alias);
    g_autoptr(GMatchInfo) match = match_all(QUOTED, aliases ? aliases : "");
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        const char *name = group_of(script, match, 1),
                   *row = name ? catalogue_entry(script, "libraries", name) : NULL;
        if (row) add_dependency(script, module, parse_fields(script, row), is_for_tests);
    }
}

static void read_files(const Script *script, const ProjectModule *module, const char *text) {
    g_autoptr(GMatchInfo) match = match_all(QUOTED, text);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        const char *name = group_of(script, match, 1);
        char *path = name ? project_path(script->project, module->folder, name) : NULL;
        if (path && g_file_test(path, G_FILE_TEST_IS_REGULAR))
            g_ptr_array_add(script->project->libraries->jars, path);
        else if (path)
            libraries_add_folder(script->project->libraries, path);
    }
}

/* `text` is what follows a word such as testImplementation. */
static void read_dependency(const Script *script, ProjectModule *module, const char *text,
                            bool is_for_tests) {
    const char *other = find(script, text, "\\bproject\\s*\\([^)]*?([\\w.-]+)[\"']");
    const char *alias = find(script, text, "^[^\"']*\\blibs\\.([\\w.]+)");
    if (other) {
        add_dependency(script, module, (Dependency){.artifact = other, .may_be_module = true}, is_for_tests);
    } else if (find(script, text, "^\\W*(files|fileTree)\\b")) {
        read_files(script, module, text);
    } else if (alias && g_str_has_prefix(alias, "bundles.")) {
        read_bundle(script, module, alias + strlen("bundles."), is_for_tests);
    } else {
        const char *row = alias ? catalogue_entry(script, "libraries", alias) : text;
        Dependency dependency = parse_fields(script, row ? row : "");
        bool is_platform = find(script, text, "^\\W*(platform|enforcedPlatform)\\b");
        Libraries *libraries = script->project->libraries;
        const Pom *pom = is_platform && dependency.group && dependency.artifact
                             ? libraries_find_pom(libraries, &dependency)
                             : NULL;
        if (pom) g_ptr_array_add(libraries->platforms, (void *)pom);
        if (!is_platform) add_dependency(script, module, dependency, is_for_tests);
    }
}

static void read_dependencies(const Script *script, ProjectModule *module, const char *text) {
    g_autoptr(GMatchInfo) match = match_all("(?<![\\w.'\"])(?:(test)(?:Implementation|(?:Compile|Runtime)(?:"
                                            "Only)?)|implementation|api|(?:compile|runtime)(?:Only)?)"
                                            "(?:\\s*\\(\\s*|[ \\t]+)([^\\n;]+)",
                                            text);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL))
        read_dependency(script, module, group_of(script, match, 2), group_of(script, match, 1));
    const char *jupiter = find(script, text, "useJUnitJupiter\\s*\\(\\s*" QUOTED);
    if (jupiter)
        add_dependency(script, module, (Dependency){"org.junit.jupiter", "junit-jupiter", .version = jupiter},
                       true);
}

/* ---- Projects ---- */

/* In `sourceSets`, the last of the words main and test before a srcDir says whose it is. */
static void read_folders(const Script *script, ProjectModule *module, const char *text) {
    const char *sets = strstr(text, "sourceSets");
    g_autoptr(GMatchInfo) match = match_all(
        "\\b(?:(main)|(test)|(java)|(resources))\\b|(?:srcDirs?|setSrcDirs)\\b([^\\n}]*)", sets ? sets : "");
    for (bool is_test = false, is_resource = false; g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        int last = g_match_info_get_match_count(match) - 1;
        if (last <= 2) is_test = last == 2;
        if (last <= 4) is_resource = last == 4;
        const char *arguments = last == 5 ? group_of(script, match, 5) : NULL;
        g_autoptr(GMatchInfo) folder = match_all(QUOTED, arguments ? arguments : "");
        for (; g_match_info_matches(folder); g_match_info_next(folder, NULL)) {
            const char *name = group_of(script, folder, 1);
            GPtrArray *list = (is_resource ? module->resources : module->roots)[is_test];
            char *path = project_path(script->project, module->folder, name ? name : ".");
            if (!g_ptr_array_find_with_equal_func(list, path, g_str_equal, NULL)) g_ptr_array_add(list, path);
        }
    }
}

/* `shared` is the root's script, whose `subprojects` block is for this one too. */
static bool read_module(Script *script, const char *folder, const char *shared, Error *error) {
    ProjectModule *module = project_add_module(script->project, folder);
    const char *text = module ? read_either(script, folder, "build.gradle", error) : "";
    if (!module || !text) return text != NULL;
    g_string_prepend(script->variables, text);
    read_dependencies(script, module, text);
    const char *common = find(script, shared, "((?:subprojects|allprojects)[\\s\\S]*)");
    if (common) read_dependencies(script, module, common);
    read_folders(script, module, text);
    module->encoding = find(script, text, "\\bencoding\\s*=\\s*" QUOTED);
    return true;
}

/* Where settings.gradle is, which may be some folders up. */
static const char *find_root(Script *script, const char *folder, const char **settings, Error *error) {
    for (const char *root = folder;;) {
        *settings = read_either(script, root, "settings.gradle", error);
        g_autofree char *above = *settings && !**settings ? project_folder_above(root) : NULL;
        if (!above) return *settings && **settings ? root : folder;
        root = project_path(script->project, above, ".");
    }
}

bool gradle_read(Project *project, const char *folder, Error *error) {
    g_autoptr(GString) variables = g_string_new(NULL);
    Script script = {project, variables, ""};
    const char *settings, *root = find_root(&script, folder, &settings, error);
    const char *properties = settings ? read_script(&script, root, "gradle.properties", error) : NULL;
    const char *shared = properties ? read_either(&script, root, "build.gradle", error) : NULL;
    script.catalogue = shared ? read_script(&script, root, "gradle/libs.versions.toml", error) : NULL;
    if (!script.catalogue) return false;
    g_string_printf(variables, "%s\n%s", shared, properties);
    if (!read_module(&script, folder, shared, error)) return false;
    g_autoptr(GMatchInfo) match = match_all("(?:\\binclude\\b|\\G(?!\\A))[\\s(,]*" QUOTED, settings);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        char *name = group_of(&script, match, 1);
        if (name &&
            !read_module(&script, project_path(project, root, g_strdelimit(name + (*name == ':'), ":", '/')),
                         shared, error))
            return false;
    }
    return true;
}
