#include "replay/program/project.h"

#include "replay/program/files.h"

#define LARGEST_BUILD_FILE (2 * MB)

enum { MOST_MODULES = 500 };

static const struct {
    const char *name;
    bool (*read)(Project *project, const char *folder, Error *error);
} build_files[] = {
    {"pom.xml", maven_read},          {"build.gradle", gradle_read},        {"build.gradle.kts", gradle_read},
    {"settings.gradle", gradle_read}, {"settings.gradle.kts", gradle_read},
};

/* Its row, or -1. */
static int build_file_in(const char *folder) {
    for (size_t i = 0; i < G_N_ELEMENTS(build_files); i++) {
        g_autofree char *path = g_build_filename(folder, build_files[i].name, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR)) return (int)i;
    }
    return -1;
}

bool project_is_at(const char *path) {
    g_autofree char *name = g_path_get_basename(path);
    for (size_t i = 0; i < G_N_ELEMENTS(build_files); i++)
        if (g_str_equal(name, build_files[i].name)) return true;
    return build_file_in(path) >= 0;
}

char *project_folder_above(const char *path) {
    g_autofree char *folder = g_canonicalize_filename(path, NULL);
    for (char *slash; (slash = strrchr(folder, '/')) && slash > folder;) {
        *slash = 0;
        if (build_file_in(folder) >= 0) return g_steal_pointer(&folder);
    }
    return NULL;
}

char *build_file_read(const char *path, Error *error) {
    static const char byte_order_mark[] = "\uFEFF";
    if (files_is_larger(path, LARGEST_BUILD_FILE)) {
        error_set(error, _("%s is larger than %zu MB, the limit for a build file."), path,
                  LARGEST_BUILD_FILE / MB);
        return NULL;
    }
    g_autoptr(GBytes) bytes = files_read(path, error);
    if (!bytes) return NULL;
    size_t size;
    const char *text = g_bytes_get_data(bytes, &size);
    if (strlen(text) == size)
        return g_utf8_make_valid(
            text + (g_str_has_prefix(text, byte_order_mark) ? strlen(byte_order_mark) : 0), -1);
    error_set(error, _("%s is not plain text. Save it as UTF-8."), path);
    return NULL;
}

/* ---- Modules ---- */

char *project_path(Project *project, const char *folder, const char *relative) {
    g_autofree char *path = g_canonicalize_filename(relative, folder);
    return arena_strdup(&project->libraries->arena, path);
}

static void module_free(void *item) {
    ProjectModule *module = item;
    for (int i = 0; i < 2; i++) {
        g_ptr_array_unref(module->roots[i]);
        g_ptr_array_unref(module->resources[i]);
    }
    g_ptr_array_unref(module->dependencies);
    g_free(module);
}

static GPtrArray *list_of(Project *project, const char *folder, const char *relative) {
    GPtrArray *list = g_ptr_array_new();
    g_ptr_array_add(list, project_path(project, folder, relative));
    return list;
}

ProjectModule *project_add_module(Project *project, const char *folder) {
    const char *path = project_path(project, folder, ".");
    for (uint32_t i = 0; i < project->modules->len; i++)
        if (i == MOST_MODULES || g_str_equal(((ProjectModule *)project->modules->pdata[i])->folder, path))
            return NULL;
    ProjectModule module = {
        path,
        strrchr(path, '/') + 1,
        {list_of(project, path, "src/main/java"), list_of(project, path, "src/test/java")},
        {list_of(project, path, "src/main/resources"), list_of(project, path, "src/test/resources")},
        .dependencies = g_ptr_array_new()};
    g_ptr_array_add(project->modules, g_memdup2(&module, sizeof module));
    return project->modules->pdata[project->modules->len - 1];
}

/* As Eclipse and IntelliJ lay it out, or with all in the folder itself. Resources lie among the sources. */
static void guess_folders(Project *project, ProjectModule *module) {
    if (files_is_folder(module->roots[0]->pdata[0]) || files_is_folder(module->roots[1]->pdata[0])) return;
    char *sources = project_path(project, module->folder, "src");
    module->roots[0]->pdata[0] =
        files_is_folder(sources) ? sources : project_path(project, module->folder, ".");
    module->roots[1]->pdata[0] = project_path(project, module->folder, "test");
    g_ptr_array_add(module->roots[1], project_path(project, module->folder, "tests"));
    for (int i = 0; i < 2; i++) g_ptr_array_extend(module->resources[i], module->roots[i], NULL, NULL);
    g_ptr_array_add(module->resources[0], project_path(project, module->folder, "resources"));
}

/* A module may need others of the build that it belongs to, which starts further up. */
bool project_open(Project *project, const char *folder, Error *error) {
    int row = build_file_in(folder);
    *project =
        (Project){libraries_new(), g_ptr_array_new_with_free_func(module_free), g_ptr_array_new(), row >= 0};
    if (row < 0) {
        guess_folders(project, project_add_module(project, folder));
        return true;
    }
    if (!build_files[row].read(project, folder, error)) return false;
    g_autofree char *above = g_strdup(folder);
    for (char *next; (next = project_folder_above(above));) {
        g_auto(Error) unneeded = {0};
        g_free(above);
        above = next;
        if (!build_files[build_file_in(above)].read(project, above, &unneeded)) break;
    }
    return true;
}

void project_clear(Project *project) {
    if (!project->libraries) return;
    g_ptr_array_unref(project->files);
    g_ptr_array_unref(project->modules);
    libraries_free(project->libraries);
    *project = (Project){0};
}

static ProjectModule *module_named(const Project *project, const char *name) {
    for (uint32_t i = 0; i < project->modules->len; i++)
        if (g_str_equal(((ProjectModule *)project->modules->pdata[i])->name, name))
            return project->modules->pdata[i];
    return NULL;
}

GPtrArray *project_modules_for(const Project *project, const char *folder, bool follows_needs) {
    GPtrArray *modules = g_ptr_array_new();
    for (uint32_t i = 0; i < project->modules->len; i++) {
        ProjectModule *module = project->modules->pdata[i];
        if (files_lies_in(module->folder, folder)) g_ptr_array_add(modules, module);
    }
    for (uint32_t i = 0; follows_needs && i < modules->len; i++) {
        const GPtrArray *dependencies = ((ProjectModule *)modules->pdata[i])->dependencies;
        for (uint32_t j = 0; j < dependencies->len; j++) {
            Dependency *dependency = dependencies->pdata[j];
            ProjectModule *needed =
                dependency->may_be_module ? module_named(project, dependency->artifact) : NULL;
            dependency->is_module = needed != NULL;
            if (needed && !g_ptr_array_find(modules, needed, NULL)) g_ptr_array_add(modules, needed);
        }
    }
    return modules;
}
