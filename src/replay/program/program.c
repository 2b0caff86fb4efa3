#include "replay/program/program.h"

#include "classfile/modified_utf8.h"
#include "model/dump/dump.h"
#include "replay/program/build_plan.h"

/* A confined run does not see CLASSPATH. */
static char *given_class_path(const RunOptions *options) {
    return options->class_path || !options->vm.file_access.folder ? class_path_given(options->class_path)
                                                                  : NULL;
}

/* The result lives in `arena`. */
static const ClassFile *read_class_file(const char *path, Arena *arena, Error *error) {
    if (files_is_larger(path, LARGEST_CLASS_FILE)) {
        error_set(
            error,
            _("%s is larger than %zu MB, the limit for a class file. Compile it again, or split the class."),
            path, LARGEST_CLASS_FILE / MB);
        return NULL;
    }
    g_autoptr(GBytes) contents = files_read(path, error);
    if (!contents) return NULL;
    size_t size;
    const void *data = g_bytes_get_data(contents, &size);
    const ClassFile *file = classfile_parse((Bytes){arena_copy(arena, data, size), size}, arena, error);
    if (!file)
        error_set(error, _("%s is damaged, or is no class file (%s). Compile it again."), path,
                  error->message);
    return file;
}

/* "com/example" for com/example/Main, and "" without a package. */
static char *package_of(const ClassFile *class) {
    char *name = modified_utf8_to_utf8(class->name), *slash = strrchr(name, '/');
    *(slash ? slash : name) = 0;
    return name;
}

/* ---- Main.java ---- */

/* Methods outside any class, and other kinds of main than the classic one. */
static bool has_flexible_main(const Program *program, const RunOptions *options) {
    enum { FIRST_AS_PREVIEW = 21, FIRST_FOR_GOOD = 25 };
    return jdk_feature(&program->jdk) >= (options->vm.enables_preview ? FIRST_AS_PREVIEW : FIRST_FOR_GOOD);
}

/* 2 for a main method that can be launched, 1 for another of that name, and otherwise 0. */
static int rank_main_method(const char *classes, const SourceFile *source, const char *type,
                            bool is_flexible) {
    g_autofree char *name = g_strconcat(type, ".class", NULL),
                    *path = g_build_filename(classes, source->package, name, NULL);
    g_auto(Arena) arena = {0};
    g_auto(Error) error = {0};
    const ClassFile *file = read_class_file(path, &arena, &error);
    int rank = 0;
    for (uint16_t i = 0; file && i < file->method_count; i++) {
        const Member *method = &file->methods[i];
        bool takes_arguments = g_str_equal(method->descriptor, "([Ljava/lang/String;)V");
        bool is_classic = takes_arguments && method->access & ACC_STATIC && method->access & ACC_PUBLIC;
        if (g_str_equal(method->name, "main") && (takes_arguments || g_str_equal(method->descriptor, "()V")))
            rank = MAX(rank, is_classic || (is_flexible && !(method->access & ACC_PRIVATE)) ? 2 : 1);
    }
    return rank;
}

/* Of the types with a main method, java runs the first in the file, or else the one the file stands for. */
static char *pick_main_class(const char *classes, const SourceFile *source, bool is_flexible) {
    g_autofree char *proper = source_file_proper_path(source), *stem = files_stem(proper);
    const char *best = NULL;
    int best_rank = -1;
    for (uint32_t i = 0; i < source->types->len; i++) {
        const char *type = source->types->pdata[i];
        int method_rank = rank_main_method(classes, source, type, is_flexible);
        int rank = 3 * method_rank + (i == 0 && method_rank ? 2 : g_str_equal(type, stem));
        if (rank <= best_rank) continue;
        best = type;
        best_rank = rank;
    }
    return g_build_filename(source->package, best, NULL);
}

/* Whether a source names a class that lies beside it only as a class file, as a teacher may hand one out. */
static bool needs_class_files(const GPtrArray *sources) {
    for (uint32_t i = 0; i < sources->len; i++) {
        const SourceFile *source = sources->pdata[i];
        g_autofree char *folder = g_path_get_dirname(source->path);
        g_autoptr(GPtrArray) paths = files_list(folder);
        for (uint32_t j = 0; j < paths->len; j++) {
            g_autofree char *stem = files_stem(paths->pdata[j]);
            if (g_str_has_suffix(paths->pdata[j], ".class") && g_hash_table_contains(source->names, stem) &&
                !source_files_declare(sources, stem))
                return true;
        }
    }
    return false;
}

static bool explain_failure(const Program *program, const RunOptions *options, const Error *unreadable,
                            Error *error) {
    const SourceFile *main = program->sources->pdata[0];
    if (main->is_compact && !has_flexible_main(program, options)) {
        return error_set(error, _("%s\nA main method outside any class needs JDK 25. Name one with --jdk."),
                         error->message);
    }
    if (program->notes->len) error_set(error, "%s\n%s", error->message, g_strchomp(program->notes->str));
    return unreadable->message && error_set(error, "%s\n%s", error->message, unreadable->message);
}

char **program_javac_options(const Program *program, const RunOptions *options) {
    char **words = NULL;
    for (char **flag = options->vm.flags; flag && *flag; flag++) {
        if (g_str_has_prefix(*flag, "--add-exports=") || g_str_has_prefix(*flag, "--add-modules="))
            option_list_add(&words, *flag);
    }
    if (options->vm.enables_preview) option_list_add(&words, "--enable-preview");
    int version = options->source_version ? (int)options->source_version : jdk_feature(&program->jdk);
    g_autofree char *source = g_strdup_printf("--source=%d", version);
    if (options->source_version || options->vm.enables_preview) option_list_add(&words, source);
    return words;
}

/* Resources are found on the class path, as always, and then beside the sources. */
static bool prepare_source(Cancellable cancellable, const RunOptions *options, Program *program,
                           Error *error) {
    g_autofree char *given = given_class_path(options);
    g_auto(BuildPlan) plan = {0};
    if (!build_plan_make(&plan, options, given, program, error)) return false;
    const SourceFile *main = program->sources->pdata[0];
    for (uint32_t i = plan.extra_roots + 1; i < program->sources->len; i++)
        stamps_add(program->stamps, ((const SourceFile *)program->sources->pdata[i])->path);

    g_autofree char *folder = g_path_get_dirname(main->path),
                    *root = files_package_root(folder, main->package);
    const char *home = root ? root : folder;
    g_autofree char *libraries =
        class_path_join(program->libraries, needs_class_files(program->sources) ? home : NULL);
    g_auto(GStrv) javac_options = program_javac_options(program, options);
    g_autofree char *classes = compiler_compile((Compilation){&program->jdk, program->sources, libraries,
                                                              javac_options, cancellable, plan.extra_roots},
                                                error);
    if (!classes) {
        stamps_add(program->stamps, folder); /* what mends it may be a file that is not there yet */
        return explain_failure(program, options, &plan.unreadable, error);
    }
    if (main->types->len == 0)
        return error_set(error, _("%s declares no class. Write one with a main method."), main->path);

    program->resources = g_steal_pointer(&plan.resources);
    g_autofree char *rest = class_path_join(program->resources, program->libraries);
    program->class_path = g_strjoin(G_SEARCHPATH_SEPARATOR_S, classes, rest ? rest : ".", home, NULL);
    if (plan.junit) return junit_prepare(plan.junit, program, cancellable, error);
    if (!program->main_class)
        program->main_class = pick_main_class(classes, main, has_flexible_main(program, options));
    return true;
}

/* ---- Main.class, and the rest ---- */

static bool prepare_class_file(const RunOptions *options, Program *program, Error *error) {
    g_auto(Arena) arena = {0};
    const ClassFile *file = read_class_file(options->program, &arena, error);
    if (!file) return false;
    program->main_class = modified_utf8_to_utf8(file->name);

    g_autofree char *package = package_of(file), *folder = g_path_get_dirname(options->program);
    g_autofree char *root = files_package_root(folder, package), *stem = files_stem(options->program);
    g_autofree char *name_by_place = g_build_filename(package, stem, NULL);
    if (!root || !g_str_equal(name_by_place, program->main_class)) {
        return error_set(error, _("%s holds the class %s, so its path must end in %s.class. Move it there."),
                         options->program, program->main_class, program->main_class);
    }
    g_autofree char *given = given_class_path(options);
    program->class_path = class_path_join(root, given);
    return true;
}

static bool prepare_class_name(const RunOptions *options, Program *program, Error *error) {
    const char *name = options->program;
    bool is_path =
        *name == '/' || *name == '.' || (g_file_test(name, G_FILE_TEST_IS_REGULAR) && strchr(name, '.'));
    if (!*name || is_path) {
        return error_set_usage(
            error, _("'%s' is not a program. Name a .java, .class or .jar file, or a class."), name);
    }
    g_autofree char *given = given_class_path(options);
    program->class_path = g_strdup(given ? given : ".");
    program->main_class = g_strdup(options->program);
    return true;
}

static bool prepare_compiled_test(Cancellable cancellable, const RunOptions *options, Program *program,
                                  Error *error) {
    g_auto(BuildPlan) plan = {0};
    return build_plan_for_class(&plan, options, program, error) &&
           junit_prepare(plan.junit, program, cancellable, error);
}

static bool prepare_kind(Cancellable cancellable, const RunOptions *options, Program *program, Error *error) {
    if (dump_is_named(options->program))
        return error_set_usage(
            error, _("%s is a heap dump, so there is nothing to run. Open it with 'jvmscope %s'."),
            options->program, options->program);
    switch (options->program_kind) {
    case PROGRAM_PROJECT:
    case PROGRAM_SOURCE: return prepare_source(cancellable, options, program, error);
    case PROGRAM_CLASS_FILE: return prepare_class_file(options, program, error);
    case PROGRAM_CLASS_NAME: return prepare_class_name(options, program, error);
    default:
        program->class_path = g_strdup(options->program);
        return files_check_readable(options->program, error);
    }
}

bool program_prepare_while(Cancellable cancellable, const RunOptions *options, Program *program,
                           Error *error) {
    *program = (Program){.stamps = stamps_new(), .notes = g_string_new(NULL)};
    if (options->program_kind != PROGRAM_CLASS_NAME) stamps_add(program->stamps, options->program);
    if (!jdk_find(options->jdk, &program->jdk, error) || !prepare_kind(cancellable, options, program, error))
        return false;
    if (options->test && !program->test_class && !prepare_compiled_test(cancellable, options, program, error))
        return false;
    if (!program->arguments) program->arguments = g_strdupv(options->vm.arguments);
    if (program->main_class) g_strdelimit(program->main_class, "/", '.');
    return true;
}

bool program_prepare(const RunOptions *options, Program *program, Error *error) {
    if (!program_prepare_while((Cancellable){0}, options, program, error)) return false;
    program_print_notes(program);
    return true;
}

void program_clear(Program *program) {
    jdk_clear(&program->jdk);
    g_free(program->class_path);
    g_free(program->main_class);
    g_free(program->test_class);
    g_free(program->libraries);
    g_free(program->resources);
    g_strfreev(program->arguments);
    if (program->notes) g_string_free(program->notes, true);
    if (program->entries) g_ptr_array_unref(program->entries);
    if (program->stamps) g_ptr_array_unref(program->stamps);
    if (program->sources) g_ptr_array_unref(program->sources);
}

VmOptions program_vm_options(const Program *program, const RunOptions *options) {
    VmOptions vm = options->vm;
    vm.java_home = program->jdk.home;
    vm.class_path = program->class_path;
    vm.main_class = program->main_class;
    vm.test_class = program->test_class;
    vm.arguments = program->arguments;
    return vm;
}

void program_print_notes(const Program *program) {
    g_auto(GStrv) lines = g_strsplit(program->notes->str, "\n", 0);
    for (char **line = lines; *line && **line; line++) fprintf(stderr, "jvmscope: %s\n", *line);
}
