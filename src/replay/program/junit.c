#include "replay/program/junit.h"

#include "base/data_path.h"

Junit junit_of_source(const SourceFile *source) {
    return g_hash_table_contains(source->names, "org/junit/jupiter") ? JUNIT_5
           : g_hash_table_contains(source->names, "org/junit")       ? JUNIT_4
                                                                     : JUNIT_NONE;
}

Junit junit_of_class(Bytes class_file) {
    g_auto(Arena) arena = {0};
    g_auto(Error) error = {0};
    const ClassFile *file = classfile_parse(class_file, &arena, &error);
    Junit junit = JUNIT_NONE;
    for (uint16_t i = 1; file && i < file->constant_count && junit != JUNIT_5; i++) {
        const char *text = classfile_text(file, i, CONSTANT_UTF8);
        if (text && g_str_has_prefix(text, "Lorg/junit/"))
            junit = strstr(text, "/jupiter/") ? JUNIT_5 : JUNIT_4;
    }
    return junit;
}

/* ---- Its jars ---- */

#define JUPITER "org.junit.jupiter"
#define PLATFORM "org.junit.platform"

typedef struct {
    Junit junit;
    const char *class_file, *group, *artifact;
    bool is_optional;
} Part;

static const Part parts[] = {
    {JUNIT_4, "org/junit/Test.class", "junit", "junit", false},
    {JUNIT_4, "org/hamcrest/SelfDescribing.class", "org.hamcrest", "hamcrest-core", true},
    {JUNIT_4, "org/hamcrest/SelfDescribing.class", "org.hamcrest", "hamcrest", false},
    {JUNIT_5, "org/junit/jupiter/api/Test.class", JUPITER, "junit-jupiter-api", false},
    {JUNIT_5, "org/junit/jupiter/engine/JupiterTestEngine.class", JUPITER, "junit-jupiter-engine", false},
    {JUNIT_5, "org/junit/jupiter/params/ParameterizedTest.class", JUPITER, "junit-jupiter-params", true},
    {JUNIT_5, "org/junit/platform/launcher/Launcher.class", PLATFORM, "junit-platform-launcher", false},
    {JUNIT_5, "org/junit/platform/engine/TestEngine.class", PLATFORM, "junit-platform-engine", false},
    {JUNIT_5, "org/junit/platform/commons/JUnitException.class", PLATFORM, "junit-platform-commons", false},
    {JUNIT_5, "org/opentest4j/AssertionFailedError.class", "org.opentest4j", "opentest4j", false},
};

/* The parts of JUnit 5 must be of one release, in which Jupiter 5.9.2 goes with Platform 1.9.2. */
static const char *version_for(Libraries *libraries, const Part *part) {
    static const char prefix[] = "junit-jupiter-api-";
    const char *api = libraries_find_file(libraries, "org/junit/jupiter/api/Test.class");
    g_autofree char *stem = api ? files_stem(api) : NULL;
    if (!stem || !g_str_has_prefix(stem, prefix) || !g_str_has_prefix(part->group, "org.junit")) return NULL;
    char *version = arena_strdup(&libraries->arena, stem + strlen(prefix));
    if (*version == '5' && g_str_equal(part->group, PLATFORM)) *version = '1';
    return version;
}

/* Whatever the build file calls JUnit, its parts tell what is missing. */
static void forget_missing(Libraries *libraries, uint32_t kept_count) {
    g_ptr_array_set_size(libraries->missing, (int)kept_count);
    for (uint32_t i = kept_count; i-- > 0;) {
        const char *name = libraries->missing->pdata[i];
        if (g_str_has_prefix(name, "org.junit") || g_str_has_prefix(name, "junit:"))
            g_ptr_array_remove_index(libraries->missing, i);
    }
}

bool junit_complete(Junit junit, Libraries *libraries, Error *error) {
    uint32_t missing_count = libraries->missing->len, replaced_count = libraries->replaced->len;
    for (const Part *part = parts; part < parts + G_N_ELEMENTS(parts); part++) {
        if (part->junit != junit || libraries_find_file(libraries, part->class_file)) continue;
        Dependency *dependency = ARENA_NEW(&libraries->arena, Dependency, 1);
        *dependency = (Dependency){part->group, part->artifact, .version = version_for(libraries, part)};
        g_autoptr(GPtrArray) one = g_ptr_array_new();
        g_ptr_array_add(one, dependency);
        libraries_add(libraries, one);
        if (part->is_optional || libraries_find_file(libraries, part->class_file)) continue;
        int number = junit == JUNIT_4 ? 4 : 5;
        return error_set(
            error,
            _("The tests need JUnit %d, but its jar %s is not on this machine, and jvmscope downloads "
              "nothing. Run them once with Maven or Gradle, install Debian's package junit%d, or name "
              "the jars with -cp."),
            number, part->artifact, number);
    }
    forget_missing(libraries, missing_count);
    g_ptr_array_set_size(libraries->replaced, (int)replaced_count); /* nobody has asked for those versions */
    return true;
}

/* ---- The runner ---- */

/* Without the folders, whose classes may change, it is compiled only once. */
static char *jars_of(const char *class_path) {
    g_auto(GStrv) entries = g_strsplit(class_path, G_SEARCHPATH_SEPARATOR_S, 0), jars = NULL;
    for (char **entry = entries; *entry; entry++)
        if (g_file_test(*entry, G_FILE_TEST_IS_REGULAR)) option_list_add(&jars, *entry);
    return jars ? g_strjoinv(G_SEARCHPATH_SEPARATOR_S, jars) : g_strdup(class_path);
}

bool junit_prepare(Junit junit, Program *program, Cancellable cancellable, Error *error) {
    const char *names[] = {junit == JUNIT_4 ? "JUnit4" : "JUnit5", "Report"};
    g_autoptr(GPtrArray) sources = source_files_new();
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *relative = g_strdup_printf("assets/junit/%s.java", names[i]),
                        *path = data_path(relative);
        SourceFile *source = source_file_read(path, "UTF-8", error);
        if (!source) return false;
        g_ptr_array_add(sources, source);
    }
    g_autofree char *jars = jars_of(program->class_path), *rest = program->class_path;
    g_autofree char *classes =
        compiler_compile((Compilation){&program->jdk, sources, jars, .cancellable = cancellable}, error);
    program->class_path = class_path_join(rest, classes);
    program->main_class = g_strconcat(TEST_RUNNER_PACKAGE, names[0], NULL);
    program->test_class =
        g_strdelimit(g_strndup(*program->arguments, strcspn(*program->arguments, "#")), ".", '/');
    return classes != NULL;
}
