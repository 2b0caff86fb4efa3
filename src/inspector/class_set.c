#include "inspector/class_set.h"

#include "classfile/modified_utf8.h"
#include "model/class_file/structure.h"
#include "replay/program/archive.h"
#include "replay/program/program.h"
#include "replay/program/project.h"
#include "vm/loading/jimage.h"

#define ENDING ".class"

enum { VERSION_OF_JAVA_0 = 44, DEEPEST_PACKAGE = 40, LONGEST_LINEAGE = 100 };

struct ClassSet {
    GPtrArray *names;
    char *first;
    GHashTable *given;  /* GBytes by name, of those that are on no class path */
    GPtrArray *folders; /* of the class path, */
    GPtrArray *jars;    /* and its Archives */
    Jdk jdk;            /* empty if there is none, as a recording needs none */
    Jimage *image;
    char **modules;
    GHashTable *parsed; /* ClassFiles by internal name, or NULL for one that is missing */
    Arena arena;
};

/* ---- Reading ---- */

static GBytes *read_from_jdk(const ClassSet *set, const char *path) {
    for (char **module = set->modules; set->image && module && *module; module++) {
        Bytes bytes = jimage_find_class(set->image, *module, path);
        if (bytes.data) return g_bytes_new(bytes.data, bytes.size);
    }
    return NULL;
}

/* One byte more than the limit is enough to tell that it is too large. */
static GBytes *read_file(const char *path, Error *error) {
    return files_is_larger(path, LARGEST_CLASS_FILE)
               ? g_bytes_new_take(g_malloc0(LARGEST_STRUCTURE + 1), LARGEST_STRUCTURE + 1)
               : files_read(path, error);
}

static GBytes *find_bytes(const ClassSet *set, const char *name) {
    GBytes *bytes = g_hash_table_lookup(set->given, name);
    if (bytes) return g_bytes_ref(bytes);
    g_autofree char *path = g_strdelimit(g_strdup(name), ".", '/'), *entry = g_strconcat(path, ENDING, NULL);
    for (guint i = 0; !bytes && i < set->jars->len; i++)
        bytes = archive_read(set->jars->pdata[i], entry, LARGEST_CLASS_FILE);
    for (guint i = 0; !bytes && i < set->folders->len; i++) {
        g_autofree char *file = g_build_filename(set->folders->pdata[i], entry, NULL);
        g_auto(Error) error = {0};
        bytes = read_file(file, &error);
    }
    return bytes ? bytes : read_from_jdk(set, path);
}

GBytes *class_set_read(ClassSet *set, const char *name, Error *error) {
    g_autoptr(GBytes) bytes = find_bytes(set, name);
    if (!bytes)
        error_set(error, _("The class %s cannot be found, or cannot be read."), name);
    else if (g_bytes_get_size(bytes) == 0)
        error_set(error, _("The file of %s is empty."), name);
    else if (g_bytes_get_size(bytes) > LARGEST_STRUCTURE)
        error_set(error, _("The file of %s is larger than %zu MB, the limit for showing its bytes."), name,
                  LARGEST_STRUCTURE / MB);
    else
        return g_steal_pointer(&bytes);
    return NULL;
}

static const ClassFile *parse(ClassSet *set, GBytes *bytes) {
    size_t size;
    const void *data = g_bytes_get_data(bytes, &size);
    g_auto(Error) error = {0};
    return classfile_parse((Bytes){arena_copy(&set->arena, data, size), size}, &set->arena, &error);
}

static char *java_name_of(const char *internal_name) {
    return g_strdelimit(modified_utf8_to_utf8(internal_name), "/", '.');
}

static const ClassFile *find_class(void *context, const char *internal_name) {
    ClassSet *set = context;
    void *file;
    if (g_hash_table_lookup_extended(set->parsed, internal_name, NULL, &file)) return file;
    g_autofree char *name = java_name_of(internal_name);
    g_autoptr(GBytes) bytes = find_bytes(set, name);
    file = bytes ? (void *)parse(set, bytes) : NULL;
    g_hash_table_insert(set->parsed, g_strdup(internal_name), file);
    return file;
}

ClassFinder class_set_finder(ClassSet *set) {
    return (ClassFinder){find_class, set,
                         set->image ? (uint16_t)(jdk_feature(&set->jdk) + VERSION_OF_JAVA_0) : 0};
}

/* ---- Listing ---- */

static void open_jdk(ClassSet *set, const char *given) {
    g_auto(Error) error = {0};
    if (!jdk_find(given, &set->jdk, &error)) return;
    g_autofree char *modules = g_build_filename(set->jdk.home, "lib", "modules", NULL),
                    *release = g_build_filename(set->jdk.home, "release", NULL);
    g_autofree char *text = files_read_text(release, "UTF-8", &error);
    const char *list = text ? strstr(text, "MODULES=") : NULL;
    g_autofree char *names = g_strconcat("java.base ", list, NULL);
    set->modules = g_strsplit_set(names, " \"", -1);
    set->image = jimage_open(modules, &error);
}

static void unref_bytes(void *bytes) {
    g_bytes_unref(bytes);
}

static ClassSet *set_new(const char *jdk) {
    ClassSet *set = g_new(ClassSet, 1);
    *set = (ClassSet){g_ptr_array_new_with_free_func(g_free),
                      NULL,
                      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, unref_bytes),
                      g_ptr_array_new_with_free_func(g_free),
                      g_ptr_array_new_with_free_func(archive_free),
                      .parsed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    open_jdk(set, jdk);
    return set;
}

static void add_class_path(ClassSet *set, const char *class_path) {
    g_auto(GStrv) entries = g_strsplit(class_path ? class_path : "", G_SEARCHPATH_SEPARATOR_S, -1);
    for (char **entry = entries; *entry; entry++) {
        Archive *jar = archive_open(*entry);
        g_ptr_array_add(jar ? set->jars : set->folders, jar ? (void *)jar : g_strdup(*entry));
    }
}

/* Takes a path within a jar or a folder. A jar's classes for other versions of Java are left out. */
static void list_path(ClassSet *set, const char *path) {
    if (!g_str_has_suffix(path, ENDING) || g_str_has_prefix(path, "META-INF/") ||
        !g_utf8_validate(path, -1, NULL))
        return;
    g_ptr_array_add(set->names, g_strdelimit(g_strndup(path, strlen(path) - strlen(ENDING)), "/", '.'));
}

static void list_folder(ClassSet *set, const char *folder, size_t root_length, int depth) {
    g_autoptr(GPtrArray) paths = files_list(folder);
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        if (!files_is_folder(path))
            list_path(set, path + root_length + strspn(path + root_length, "/"));
        else if (depth < DEEPEST_PACKAGE && !g_file_test(path, G_FILE_TEST_IS_SYMLINK))
            list_folder(set, path, root_length, depth + 1);
    }
}

static void give(ClassSet *set, const char *name, GBytes *bytes) {
    if (g_hash_table_insert(set->given, g_utf8_make_valid(name, -1), bytes))
        g_ptr_array_add(set->names, g_utf8_make_valid(name, -1));
}

/* It need not lie where its package says, and may be damaged. */
static bool open_class_file(ClassSet *set, const char *path, Error *error) {
    GBytes *bytes = read_file(path, error);
    if (!bytes) return false;
    const ClassFile *file = parse(set, bytes);
    g_autofree char *stem = files_stem(path), *folder = g_path_get_dirname(path),
                    *nested = g_strconcat(stem, "$", NULL);
    g_autofree char *name = file ? java_name_of(file->name) : g_strdup(stem);
    give(set, name, bytes);
    set->first = g_strdup(set->names->pdata[0]);

    g_autoptr(GPtrArray) siblings = files_list(folder);
    for (guint i = 0; i < siblings->len; i++) {
        g_autofree char *own = files_stem(siblings->pdata[i]);
        if (!g_str_has_prefix(own, nested) || !g_str_has_suffix(siblings->pdata[i], ENDING)) continue;
        g_autofree char *whole = g_strconcat(name, own + strlen(stem), NULL);
        g_auto(Error) ignored = {0};
        if ((bytes = read_file(siblings->pdata[i], &ignored))) give(set, whole, bytes);
    }
    char *dot = strrchr(name, '.');
    *(dot ? dot : name) = 0;
    g_autofree char *root = files_package_root(folder, g_strdelimit(name, ".", '/'));
    add_class_path(set, root);
    return true;
}

static bool open_jar(ClassSet *set, const char *path, Error *error) {
    if (!files_check_readable(path, error)) return false;
    Archive *jar = archive_open(path);
    if (!jar) return error_set(error, _("%s is damaged, or is no jar."), path);
    g_ptr_array_add(set->jars, jar);
    g_auto(GStrv) entries = archive_list(jar);
    for (char **entry = entries; *entry; entry++) list_path(set, *entry);
    return true;
}

static bool open_source(ClassSet *set, const RunOptions *options, Error *error) {
    g_auto(Program) program = {0};
    if (!program_prepare(options, &program, error)) return false;
    add_class_path(set, program.class_path);
    if (set->folders->len) list_folder(set, set->folders->pdata[0], strlen(set->folders->pdata[0]), 0);
    set->first = g_strdup(program.main_class);
    return true;
}

static bool open_kind(ClassSet *set, const RunOptions *options, Error *error) {
    const char *program = options->program;
    switch (options->program_kind) {
    case PROGRAM_CLASS_FILE: return open_class_file(set, program, error);
    case PROGRAM_JAR: return open_jar(set, program, error);
    case PROGRAM_RECORDING: return run_options_refuse_recording(options, "class", error);
    case PROGRAM_CLASS_NAME:
        add_class_path(set, options->class_path ? NULL : ".");
        g_ptr_array_add(set->names, g_strdelimit(g_utf8_make_valid(program, -1), "/", '.'));
        return true;
    case PROGRAM_PROJECT:
        if (files_is_folder(program) && !project_is_at(program))
            list_folder(set, program, strlen(program), 0);
        if (set->names->len) add_class_path(set, program);
        return set->names->len || open_source(set, options, error);
    default: return open_source(set, options, error);
    }
}

static int compare_names(const void *left, const void *right) {
    return strcmp(*(char *const *)left, *(char *const *)right);
}

static ClassSet *finish(ClassSet *set) {
    g_ptr_array_sort(set->names, compare_names);
    if (set->first && !g_ptr_array_find_with_equal_func(set->names, set->first, g_str_equal, NULL))
        g_clear_pointer(&set->first, g_free);
    return set;
}

ClassSet *class_set_open(const RunOptions *options, Error *error) {
    g_autoptr(ClassSet) set = set_new(options->jdk);
    if (!open_kind(set, options, error)) return NULL;
    g_autofree char *class_path = class_path_given(options->class_path);
    add_class_path(set, class_path);
    if (!set->names->len) error_set(error, _("There is no class file in %s."), options->program);
    return set->names->len ? finish(g_steal_pointer(&set)) : NULL;
}

ClassSet *class_set_of_run(const Model *model, const ModelClass *first, const char *jdk) {
    g_autoptr(ClassSet) set = set_new(jdk);
    const GPtrArray *classes = model->metaspace.classes;
    for (guint i = 0; i < classes->len; i++) {
        const ModelClass *class = classes->pdata[i];
        if (class && class->file)
            give(set, class->name, g_bytes_new(class->file->bytes.data, class->file->bytes.size));
    }
    set->first = first ? g_strdup(first->name) : NULL;
    return set->names->len ? finish(g_steal_pointer(&set)) : NULL;
}

void class_set_free(ClassSet *set) {
    if (!set) return;
    g_ptr_array_unref(set->names);
    g_free(set->first);
    g_hash_table_unref(set->given);
    g_ptr_array_unref(set->folders);
    g_ptr_array_unref(set->jars);
    jdk_clear(&set->jdk);
    if (set->image) jimage_close(set->image);
    g_strfreev(set->modules);
    g_hash_table_unref(set->parsed);
    arena_clear(&set->arena);
    g_free(set);
}

const GPtrArray *class_set_names(const ClassSet *set) {
    return set->names;
}

const char *class_set_first(const ClassSet *set) {
    return set->first ? set->first : set->names->pdata[0];
}

/* ---- What cannot be run ---- */

static bool jar_has_main(const ClassSet *set) {
    g_autoptr(GBytes) manifest = archive_read(set->jars->pdata[0], "META-INF/MANIFEST.MF", MB);
    g_autofree char *text =
        manifest && g_bytes_get_size(manifest)
            ? g_ascii_strdown(g_bytes_get_data(manifest, NULL), (gssize)g_bytes_get_size(manifest))
            : NULL;
    return text && strstr(text, "main-class:");
}

/* What is damaged or cannot be found is left to the run, which tells why. */
static bool may_have_main(ClassSet *set) {
    const ClassFile *file = parse(set, g_hash_table_lookup(set->given, set->first));
    for (int depth = 0; file && depth < LONGEST_LINEAGE; depth++) {
        for (uint16_t i = 0; i < file->method_count; i++)
            if (g_str_equal(file->methods[i].name, "main")) return true;
        if (!file->super_name) return false;
        file = find_class(set, file->super_name);
    }
    return true;
}

bool is_only_for_inspection(const RunOptions *options) {
    if ((options->program_kind != PROGRAM_CLASS_FILE && options->program_kind != PROGRAM_JAR) ||
        options->test)
        return false;
    g_auto(Error) error = {0};
    g_autoptr(ClassSet) set = class_set_open(options, &error);
    return set && !(options->program_kind == PROGRAM_JAR ? jar_has_main(set) : may_have_main(set));
}
