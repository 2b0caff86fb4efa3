#include "replay/program/build_plan.h"

#include "replay/program/archive.h"
#include "replay/program/project.h"

enum { MOST_FILES = 20000, MAIN = 0, TEST = 1 };

typedef struct {
    BuildPlan *plan;
    const RunOptions *options;
    Program *program;
    Project project;
    char *folder; /* of the project; NULL for a file that stands alone */
    const char *encoding;
    GPtrArray *found; /* the SourceFiles in which an entry may be chosen */
    uint32_t file_count;
} Planner;

static void planner_clear(Planner *planner) {
    project_clear(&planner->project);
    g_free(planner->folder);
    g_ptr_array_unref(planner->found);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Planner, planner_clear)

void build_plan_clear(BuildPlan *plan) {
    g_free(plan->resources);
    error_clear(&plan->unreadable);
}

/* Those of the modules' folders that exist: their roots or their resources, up to MAIN or TEST. Tests' first.
 */
static char **folders_of(const GPtrArray *modules, bool are_resources, int last) {
    char **folders = NULL;
    for (int kind = last; kind >= MAIN; kind--) {
        for (uint32_t i = 0; i < modules->len; i++) {
            const ProjectModule *module = modules->pdata[i];
            const GPtrArray *list = (are_resources ? module->resources : module->roots)[kind];
            for (uint32_t j = 0; j < list->len; j++)
                if (files_is_folder(list->pdata[j])) option_list_add(&folders, list->pdata[j]);
        }
    }
    return folders;
}

/* ---- Finding sources ---- */

/* For messages, as the user would write it. */
static const char *shortened(const char *path) {
    g_autofree char *here = g_get_current_dir();
    return files_lies_in(path, here) && path[strlen(here)] ? path + strlen(here) + 1 : path;
}

/* Adds the sources in the folder and below, except those whose paths are in `seen`. */
static bool read_tree(Planner *planner, const char *folder, GPtrArray *sources, GHashTable *seen,
                      Error *error) {
    g_autoptr(GPtrArray) paths = files_list(folder);
    planner->file_count += paths->len;
    if (planner->file_count > MOST_FILES) {
        return error_set(
            error, _("%s holds more than %d files, which is the limit. Name a folder or a file within it."),
            planner->options->program, MOST_FILES);
    }
    stamps_add(planner->program->stamps, folder);
    for (uint32_t i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i], *name = strrchr(path, '/') + 1;
        if (*name == '.' || g_str_equal(name, "module-info.java") || !g_hash_table_add(seen, g_strdup(path)))
            continue;
        if (files_is_folder(path)) {
            if (!g_file_test(path, G_FILE_TEST_IS_SYMLINK) && !read_tree(planner, path, sources, seen, error))
                return false;
        } else if (g_str_has_suffix(name, ".java")) {
            g_auto(Error) problem = {0};
            SourceFile *source = source_file_read(shortened(path), planner->encoding, &problem);
            if (source) g_ptr_array_add(sources, source);
            if (!source && !planner->plan->unreadable.message)
                error_set(&planner->plan->unreadable, "%s", problem.message);
        }
    }
    return true;
}

static bool read_roots(Planner *planner, char *const *roots, GPtrArray *sources, Error *error) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (uint32_t i = 0; i < sources->len; i++)
        g_hash_table_add(seen, g_canonicalize_filename(((SourceFile *)sources->pdata[i])->path, NULL));
    for (; roots && *roots; roots++)
        if (!read_tree(planner, *roots, sources, seen, error)) return false;
    return true;
}

/* ---- Finding the project ---- */

static bool open_project(Planner *planner, char *folder, Error *error) {
    project_clear(&planner->project);
    g_free(planner->folder);
    planner->folder = folder;
    bool is_open = project_open(&planner->project, folder, error);
    for (uint32_t i = 0; i < planner->project.files->len; i++)
        stamps_add(planner->program->stamps, planner->project.files->pdata[i]);
    const char *encoding =
        is_open ? ((const ProjectModule *)planner->project.modules->pdata[0])->encoding : NULL;
    g_autofree char *known = encoding ? g_convert("", 0, "UTF-8", encoding, NULL, NULL, NULL) : NULL;
    planner->encoding =
        known && g_str_equal(planner->options->encoding, "UTF-8") ? encoding : planner->options->encoding;
    return is_open;
}

static bool holds_source(const Planner *planner, const char *path) {
    g_autoptr(GPtrArray) modules = project_modules_for(&planner->project, planner->folder, false);
    g_auto(GStrv) roots = folders_of(modules, false, TEST);
    for (char **root = roots; root && *root; root++)
        if (files_lies_in(path, *root)) return true;
    return false;
}

/* Without a build file, the place of a test tells where the code that it tests may lie. */
static char *folder_of_test(const SourceFile *test) {
    static const char *const endings[] = {"/src/test/java", "/test", "/tests", "/src"};
    g_autofree char *own = g_path_get_dirname(test->path), *root = files_package_root(own, test->package);
    char *folder = g_canonicalize_filename(root ? root : own, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        if (!g_str_has_suffix(folder, endings[i]) || g_str_equal(folder, endings[i])) continue;
        folder[strlen(folder) - strlen(endings[i])] = 0;
        break;
    }
    return folder;
}

/* A file runs by itself if the build file above it is unreadable, or is not about it. */
static bool open_file(Planner *planner, Error *error) {
    const RunOptions *options = planner->options;
    g_autofree char *path = g_canonicalize_filename(options->program, NULL);
    char *above = options->vm.file_access.folder ? NULL : project_folder_above(path);
    g_auto(Error) problem = {0};
    bool is_readable = above && open_project(planner, above, &problem);
    if (above && !is_readable && holds_source(planner, path))
        g_string_append_printf(planner->program->notes, "%s\n", problem.message);
    if (above && !(is_readable && holds_source(planner, path))) {
        g_clear_pointer(&planner->folder, g_free);
        planner->encoding = options->encoding;
    }
    SourceFile *source = source_file_read(options->program, planner->encoding, error);
    if (!source) return false;
    g_ptr_array_add(planner->found, source);
    bool stands_alone = junit_of_source(source) == JUNIT_NONE && !options->test;
    return planner->folder || stands_alone || options->vm.file_access.folder ||
           open_project(planner, folder_of_test(source), error);
}

static bool open_folder(Planner *planner, Error *error) {
    const char *named = planner->options->program;
    if (!files_is_folder(named) && !files_check_readable(named, error)) return false;
    g_autofree char *folder = files_is_folder(named) ? g_strdup(named) : g_path_get_dirname(named);
    if (!open_project(planner, g_canonicalize_filename(folder, NULL), error)) return false;
    g_autoptr(GPtrArray) modules = project_modules_for(&planner->project, planner->folder, false);
    g_auto(GStrv) roots = folders_of(modules, false, TEST);
    if (!read_roots(planner, roots, planner->found, error)) return false;
    if (planner->found->len) return true;
    if (planner->plan->unreadable.message) return error_set(error, "%s", planner->plan->unreadable.message);
    return error_set(error, _("%s has no Java sources where they are expected, such as in src/main/java."),
                     named);
}

/* ---- Choosing what to run ---- */

static bool refuse_choice(const Planner *planner, bool is_of_tests, const char *name, Error *error) {
    g_autofree char *names = entries_spell(planner->program->entries, is_of_tests);
    const char *program = planner->options->program;
    if (!*names)
        return error_set(error, is_of_tests ? _("%s has no JUnit test.") : _("%s has no main method."),
                         program);
    if (!name)
        return error_set_usage(error, _("%s has several main methods. Choose one with --main: %s."), program,
                               names);
    return error_set_usage(error,
                           is_of_tests
                               ? _("%s has no test called %s. --test takes a class or one of these: %s.")
                               : _("%s has no single main class called %s. --main takes one of these: %s."),
                           program, name, names);
}

/* The ProgramEntries to run. A file's main method, if it has one, is left to the rules of `java`. */
static GPtrArray *choose(const Planner *planner, Error *error) {
    const RunOptions *options = planner->options;
    const GPtrArray *entries = planner->program->entries;
    bool has_main = entries->len && ((const ProgramEntry *)entries->pdata[0])->kind == ENTRY_MAIN;
    bool is_of_tests = options->test || (!options->main_class && !has_main && entries->len);
    const char *name = is_of_tests ? options->test : options->main_class;
    if (!is_of_tests && !name && options->program_kind == PROGRAM_SOURCE) return g_ptr_array_new();
    g_autoptr(GPtrArray) chosen = entries_named(entries, is_of_tests, name ? name : "*");
    if (is_of_tests ? chosen->len > 0 : chosen->len == 1) return g_steal_pointer(&chosen);
    refuse_choice(planner, is_of_tests, name, error);
    return NULL;
}

static gboolean holds_entry(const void *source, const void *entry) {
    return g_str_equal(((const SourceFile *)source)->path, ((const ProgramEntry *)entry)->path);
}

/* Moves the source of each from those that were found to those that are compiled. */
static void take_sources(Planner *planner, const GPtrArray *chosen) {
    for (uint32_t i = 0; i < chosen->len; i++) {
        const ProgramEntry *entry = chosen->pdata[i];
        guint index;
        if (g_ptr_array_find_with_equal_func(planner->found, entry, holds_entry, &index))
            g_ptr_array_add(planner->program->sources, g_ptr_array_steal_index(planner->found, index));
    }
    if (chosen->len == 0)
        g_ptr_array_add(planner->program->sources, g_ptr_array_steal_index(planner->found, 0));
}

static Junit junit_of_entry(const GPtrArray *sources, const ProgramEntry *entry) {
    Junit any = JUNIT_NONE;
    for (uint32_t i = 0; i < sources->len; i++) {
        const SourceFile *source = sources->pdata[i];
        if (g_str_equal(source->path, entry->path) && junit_of_source(source)) return junit_of_source(source);
        any = MAX(any, junit_of_source(source));
    }
    return any;
}

/* One run has one JUnit. */
static void name_tests(Planner *planner, const GPtrArray *chosen) {
    Program *program = planner->program;
    for (uint32_t i = 0; i < chosen->len; i++)
        planner->plan->junit = MAX(planner->plan->junit, junit_of_entry(program->sources, chosen->pdata[i]));
    for (uint32_t i = 0; i < chosen->len; i++) {
        const ProgramEntry *entry = chosen->pdata[i];
        if (junit_of_entry(program->sources, entry) == planner->plan->junit) {
            option_list_add(&program->arguments, entry->name);
            continue;
        }
        g_string_append_printf(program->notes,
                               _("%s is left out, since it uses JUnit 4. Run it with --test."), entry->name);
        g_string_append_c(program->notes, '\n');
    }
}

/* ---- Libraries ---- */

static void add_class_path(Libraries *libraries, const char *class_path) {
    g_auto(GStrv) entries = g_strsplit(class_path ? class_path : "", G_SEARCHPATH_SEPARATOR_S, 0);
    for (int i = 0; entries[i]; i++)
        g_ptr_array_insert(libraries->jars, i, arena_strdup(&libraries->arena, entries[i]));
}

static void add_dependencies(Planner *planner, const GPtrArray *modules, bool has_tests) {
    Libraries *libraries = planner->project.libraries;
    g_autoptr(GPtrArray) dependencies = g_ptr_array_new();
    for (uint32_t i = 0; i < modules->len; i++) {
        const ProjectModule *module = modules->pdata[i];
        libraries_add_folder(libraries, project_path(&planner->project, module->folder, "lib"));
        libraries_add_folder(libraries, project_path(&planner->project, module->folder, "libs"));
        for (uint32_t j = 0; j < module->dependencies->len; j++)
            if (has_tests || !((const Dependency *)module->dependencies->pdata[j])->is_for_tests)
                g_ptr_array_add(dependencies, module->dependencies->pdata[j]);
    }
    libraries_add(libraries, dependencies);
}

static char *class_path_of(const Libraries *libraries) {
    g_auto(GStrv) entries = NULL;
    for (uint32_t i = 0; i < libraries->jars->len; i++)
        if (!entries || !g_strv_contains((const char *const *)entries, libraries->jars->pdata[i]))
            option_list_add(&entries, libraries->jars->pdata[i]);
    return entries ? g_strjoinv(G_SEARCHPATH_SEPARATOR_S, entries) : NULL;
}

/* Any JUnit that the sources name is needed to compile them, even for a main method. */
static bool find_libraries(Planner *planner, const GPtrArray *modules, const char *class_path, bool has_tests,
                           Error *error) {
    Program *program = planner->program;
    Libraries *libraries = planner->project.libraries;
    add_class_path(libraries, class_path);
    add_dependencies(planner, modules, has_tests);
    for (Junit junit = JUNIT_4; junit <= JUNIT_5; junit++) {
        bool is_named = false;
        for (uint32_t i = 0; i < program->sources->len; i++)
            is_named |= junit_of_source(program->sources->pdata[i]) == junit;
        g_auto(Error) unneeded = {0};
        if (is_named &&
            !junit_complete(junit, libraries, junit == planner->plan->junit ? error : &unneeded) &&
            junit == planner->plan->junit)
            return false;
    }
    libraries_tell(libraries, program->notes);
    program->libraries = class_path_of(libraries);
    return true;
}

/* ---- Plans ---- */

/* The innermost module that holds the first source, and those that it needs. */
static GPtrArray *modules_to_build(const Planner *planner) {
    if (!planner->folder) return g_ptr_array_new();
    g_autofree char *path =
        g_canonicalize_filename(((SourceFile *)planner->program->sources->pdata[0])->path, NULL);
    const char *folder = planner->folder;
    bool is_alone = planner->program->sources->len == 1;
    for (uint32_t i = 0; is_alone && i < planner->project.modules->len; i++) {
        const char *own = ((const ProjectModule *)planner->project.modules->pdata[i])->folder;
        if (files_lies_in(path, own) && files_lies_in(own, folder)) folder = own;
    }
    return project_modules_for(&planner->project, folder, true);
}

static bool is_among_tests(const GPtrArray *modules, const SourceFile *source) {
    g_autofree char *path = g_canonicalize_filename(source->path, NULL);
    for (uint32_t i = 0; i < modules->len; i++) {
        const GPtrArray *roots = ((const ProjectModule *)modules->pdata[i])->roots[TEST];
        for (uint32_t j = 0; j < roots->len; j++)
            if (files_lies_in(path, roots->pdata[j])) return true;
    }
    return false;
}

/* As a build does, a folder or a test compiles all of the program, since reflection may reach any class. */
static bool plan_sources(Planner *planner, const GPtrArray *modules, const char *class_path, int last,
                         Error *error) {
    GPtrArray *sources = planner->program->sources;
    bool is_whole = planner->folder && planner->project.has_build_file &&
                    (last == TEST || planner->options->program_kind == PROGRAM_PROJECT);
    g_auto(GStrv) main_roots = folders_of(modules, false, MAIN), roots = folders_of(modules, false, last);
    g_auto(GStrv) entries = class_path ? g_strsplit(class_path, G_SEARCHPATH_SEPARATOR_S, 0) : NULL;
    g_auto(GStrv) resources = folders_of(modules, true, last);
    if (is_whole && !read_roots(planner, main_roots, sources, error)) return false;
    planner->plan->extra_roots = sources->len - 1;
    planner->plan->resources = resources ? g_strjoinv(G_SEARCHPATH_SEPARATOR_S, resources) : NULL;
    source_files_gather(sources, &(SourcePath){planner->encoding, roots, entries},
                        &planner->plan->unreadable);
    return true;
}

/* A test may inherit its methods from a class in another file. */
static void list_entries(Planner *planner) {
    GPtrArray *found = planner->found;
    guint own_count = found->len;
    const SourceFile *first = found->pdata[0];
    if (planner->options->program_kind == PROGRAM_SOURCE && first->classes->len &&
        ((const DeclaredClass *)first->classes->pdata[0])->super && planner->folder) {
        g_auto(Error) unreadable = {0};
        source_files_gather(found, &(SourcePath){.encoding = planner->encoding}, &unreadable);
    }
    GPtrArray *entries = planner->program->entries = entries_of(found);
    for (uint32_t i = entries->len; found->len > own_count && i-- > 0;)
        if (!g_str_equal(((const ProgramEntry *)entries->pdata[i])->path, first->path))
            g_ptr_array_remove_index(entries, i);
}

bool build_plan_make(BuildPlan *plan, const RunOptions *options, const char *class_path, Program *program,
                     Error *error) {
    g_auto(Planner) planner = {plan, options, program, .encoding = options->encoding,
                               .found = source_files_new()};
    if (!(options->program_kind == PROGRAM_PROJECT ? open_folder : open_file)(&planner, error)) return false;
    list_entries(&planner);
    g_autoptr(GPtrArray) chosen = choose(&planner, error);
    if (!chosen) return false;
    const ProgramEntry *first = chosen->len ? chosen->pdata[0] : NULL;
    bool runs_tests = first && first->kind != ENTRY_MAIN;
    if (first && !runs_tests) program->main_class = g_strdup(first->name);
    program->sources = source_files_new();
    take_sources(&planner, chosen);

    g_autoptr(GPtrArray) modules = modules_to_build(&planner);
    int last = runs_tests || is_among_tests(modules, program->sources->pdata[0]) ? TEST : MAIN;
    if (!plan_sources(&planner, modules, class_path, last, error)) return false;
    if (runs_tests) name_tests(&planner, chosen);
    if (runs_tests && plan->junit == JUNIT_NONE)
        return error_set(error, _("%s has a test, but imports neither JUnit 4 nor JUnit 5."), first->path);
    if (planner.folder) return find_libraries(&planner, modules, class_path, last == TEST, error);
    program->libraries = g_strdup(class_path);
    return true;
}

static GBytes *read_class(const Libraries *libraries, const char *name) {
    const char *entry = libraries_find_file(libraries, name);
    if (!entry) return NULL;
    g_autoptr(Archive) archive = archive_open(entry);
    g_autofree char *path = g_build_filename(entry, name, NULL);
    g_auto(Error) error = {0};
    return archive                                     ? archive_read(archive, name, LARGEST_CLASS_FILE)
           : files_is_larger(path, LARGEST_CLASS_FILE) ? NULL
                                                       : files_read(path, &error);
}

bool build_plan_for_class(BuildPlan *plan, const RunOptions *options, Program *program, Error *error) {
    g_autofree char *class = g_strdelimit(g_steal_pointer(&program->main_class), ".", '/');
    g_autofree char *name = g_strconcat(class, ".class", NULL),
                    *given = g_steal_pointer(&program->class_path);
    g_autoptr(Libraries) libraries = libraries_new();
    add_class_path(libraries, given);
    g_autoptr(GBytes) bytes = read_class(libraries, name);
    if (!bytes) return error_set(error, _("The class %s is not on the class path."), options->program);
    plan->junit = junit_of_class((Bytes){g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)});
    if (plan->junit == JUNIT_NONE) return error_set(error, _("%s has no JUnit test."), options->program);
    if (!junit_complete(plan->junit, libraries, error)) return false;
    libraries_tell(libraries, program->notes);
    program->class_path = class_path_of(libraries);
    const char *method = strrchr(options->test, '#') ? strrchr(options->test, '#') + 1 : options->test;
    g_autofree char *test =
        g_strjoin("#", g_strdelimit(class, "/", '.'), g_str_equal(method, "*") ? NULL : method, NULL);
    option_list_add(&program->arguments, test);
    return true;
}
