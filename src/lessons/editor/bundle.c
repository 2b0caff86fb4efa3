#include "lessons/editor/bundle.h"

#include "export/output_file.h"
#include "replay/program/source_file.h"

#include <zlib.h>

#define LARGEST_BUNDLE (64 * MB)

enum { MOST_FILES = 2000, MOST_DEPTH = 16 };

Bundle *bundle_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
}

void bundle_put_text(Bundle *bundle, const char *name, const char *text) {
    g_hash_table_insert(bundle, g_strdup(name), g_bytes_new(text, strlen(text)));
}

/* ---- Gathering ---- */

typedef struct {
    Bundle *bundle;
    size_t size;
    Error *error; /* once it is set, nothing more is added */
} Gathering;

static void add_file(Gathering *gathering, const char *name, const char *path) {
    if (gathering->error->message) return;
    if (g_hash_table_size(gathering->bundle) >= MOST_FILES ||
        files_is_larger(path, LARGEST_BUNDLE - gathering->size)) {
        error_set(
            gathering->error,
            _("With %s, the program has more than %d files or %zu MB, the limit for a lesson. Put what it "
              "needs in a folder of its own, and open it from there."),
            path, MOST_FILES, LARGEST_BUNDLE / MB);
        return;
    }
    GBytes *bytes = files_read(path, gathering->error);
    if (!bytes) return;
    gathering->size += g_bytes_get_size(bytes);
    g_hash_table_insert(gathering->bundle, g_strdup(name), bytes);
}

/* `name` is "" for the lesson's folder itself. A folder of classes may be the user's home, so with
 * `only_code` nothing else is taken. */
static void add_tree(Gathering *gathering, const char *name, const char *path, bool only_code, int depth) {
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
        (!only_code || !depth || files_has_ending(path, ".class") || files_has_ending(path, ".java")))
        add_file(gathering, name, path);
    g_autoptr(GPtrArray) children = files_list(path);
    if (children->len && depth == MOST_DEPTH && !only_code && !gathering->error->message)
        error_set(
            gathering->error,
            _("%s lies %d folders deep, which is too deep for a lesson. Move what it holds further up."),
            path, MOST_DEPTH);
    for (guint i = 0; i < children->len && depth < MOST_DEPTH && !gathering->error->message; i++) {
        g_autofree char *own = g_path_get_basename(children->pdata[i]),
                        *whole = g_build_filename(name, own, NULL);
        if (*own != '.') add_tree(gathering, whole, children->pdata[i], only_code, depth + 1);
    }
}

/* The path of what a name stands for within the folder, or NULL if there is nothing of the kind. */
static char *path_within(const char *folder, const char *name) {
    g_autofree char *path = g_canonicalize_filename(name, folder);
    bool is_inside = !g_path_is_absolute(name) && files_lies_in(path, folder) && !g_str_equal(path, folder);
    return is_inside && g_file_test(path, G_FILE_TEST_EXISTS) ? g_steal_pointer(&path) : NULL;
}

static void add_if_named(Gathering *gathering, const char *folder, const char *name) {
    g_autofree char *path = path_within(folder, name);
    if (path && g_file_test(path, G_FILE_TEST_IS_REGULAR))
        add_file(gathering, path + strlen(folder) + 1, path);
}

/* What a program will read is known only once it has, so its string literals stand for that. */
static void add_data_of(Gathering *gathering, const SourceFile *source, const char *folder) {
    g_autoptr(GRegex) literal = g_regex_new("\"([^\"\\\\\\n]{1,200})\"", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(literal, source->text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        add_if_named(gathering, folder, name);
    }
}

/* Those that lie beside it without a source, as a teacher may hand one out. */
static void add_classes_of(Gathering *gathering, const SourceFile *source, const GPtrArray *sources) {
    g_autofree char *folder = g_path_get_dirname(source->path);
    g_autoptr(GPtrArray) paths = files_list(folder);
    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *own = g_path_get_basename(paths->pdata[i]),
                        *type = g_strndup(own, strcspn(own, "$.")),
                        *name = g_build_filename(source->package, own, NULL);
        if (files_has_ending(own, ".class") && g_hash_table_contains(source->names, type) &&
            !source_files_declare(sources, type))
            add_file(gathering, name, paths->pdata[i]);
    }
}

/* They are saved in UTF-8, where javac wants them. */
static void add_sources(Gathering *gathering, const GPtrArray *sources, const char *data_folder) {
    for (guint i = 0; i < sources->len; i++) {
        add_data_of(gathering, sources->pdata[i], data_folder);
        add_classes_of(gathering, sources->pdata[i], sources);
    }
    for (guint i = 0; i < sources->len; i++) {
        const SourceFile *source = sources->pdata[i];
        g_autofree char *name = source_file_proper_path(source);
        bundle_put_text(gathering->bundle, name, source->text);
    }
}

/* Each jar goes to lib/ and onto `jars`. The folders are merged, with the first one winning. */
static void add_class_path(Gathering *gathering, const char *class_path, bool only_code, GString *jars) {
    g_auto(GStrv) entries = g_strsplit(class_path ? class_path : "", G_SEARCHPATH_SEPARATOR_S, -1);
    for (guint i = g_strv_length(entries); i-- > 0;) {
        g_autofree char *own = g_path_get_basename(entries[i]),
                        *name = g_strdup_printf("lib/%u-%s", i + 1, own);
        bool is_jar = g_file_test(entries[i], G_FILE_TEST_IS_REGULAR);
        add_tree(gathering, is_jar ? name : "", *entries[i] ? entries[i] : ".", only_code, 0);
        if (is_jar) g_string_prepend_c(g_string_prepend(jars, name), G_SEARCHPATH_SEPARATOR);
    }
}

static char *working_folder(const RunOptions *options) {
    const char *confinement = options->vm.file_access.folder;
    return confinement ? g_strdup(confinement) : g_get_current_dir();
}

/* Gives the name of the program's file. */
static char *add_code(Gathering *gathering, const RunOptions *options, const Program *program,
                      GString *jars) {
    if (options->program_kind == PROGRAM_JAR) {
        char *name = g_path_get_basename(options->program);
        add_file(gathering, name, options->program);
        return name;
    }
    if (!program->sources) {
        add_class_path(gathering, program->class_path, true, jars);
        g_autofree char *class = g_strdup(program->test_class ? program->test_class : program->main_class);
        return g_strconcat(g_strdelimit(class, ".", '/'), ".class", NULL);
    }
    g_autofree char *folder = working_folder(options);
    add_class_path(gathering, program->resources, false, jars);
    add_class_path(gathering, program->libraries, true, jars);
    add_sources(gathering, program->sources, folder);
    return source_file_proper_path(program->sources->pdata[0]);
}

char **bundle_add_program(Bundle *bundle, const RunOptions *options, const Program *program, Error *error) {
    Gathering gathering = {bundle, 0, error};
    g_autofree char *folder = working_folder(options);
    for (char **word = options->vm.arguments; word && *word; word++) add_if_named(&gathering, folder, *word);
    g_autoptr(GString) jars = g_string_new(NULL);
    g_autofree char *name = add_code(&gathering, options, program, jars);
    if (!error->message && !g_hash_table_contains(bundle, name))
        error_set(error, _("A lesson needs its program as a file. Open a .java, .class or .jar file."));
    if (error->message) return NULL;
    char **words = NULL;
    bool needs_class_path = jars->len || (program->sources && (program->libraries || program->resources));
    if (needs_class_path)
        option_list_extend(&words, (char *[]){"-cp", g_string_prepend_c(jars, '.')->str, NULL});
    if (options->program_kind == PROGRAM_PROJECT && !options->test && !options->main_class &&
        !program->test_class)
        option_list_extend(&words, (char *[]){"--main", program->main_class, NULL});
    option_list_add(&words, name);
    return words;
}

static void add_named_program(Gathering *gathering, const char *folder, const char *name) {
    g_autofree char *path = path_within(folder, name);
    g_auto(Error) unreadable = {0};
    SourceFile *main =
        path && files_has_ending(name, ".java") ? source_file_read(path, "UTF-8", &unreadable) : NULL;
    if (path && files_has_ending(name, ".class")) add_tree(gathering, "", folder, true, 0);
    if (!main) return;
    g_autoptr(GPtrArray) sources = source_files_new();
    g_ptr_array_add(sources, main);
    source_files_gather(sources, &(SourcePath){.encoding = "UTF-8"}, &unreadable);
    for (guint i = 0; i < sources->len; i++) {
        const SourceFile *source = sources->pdata[i];
        if (files_lies_in(source->path, folder))
            add_if_named(gathering, folder, source->path + strlen(folder) + 1);
        add_data_of(gathering, source, folder);
        add_classes_of(gathering, source, sources);
    }
}

static void add_named_in(Gathering *gathering, const cJSON *node, const char *folder, bool is_flag) {
    is_flag |= g_strcmp0(node->string, "flags") == 0;
    for (const cJSON *child = node->child; child; child = child->next)
        add_named_in(gathering, child, folder, is_flag);
    if (!cJSON_IsString(node)) return;
    if (g_strcmp0(node->string, "program") == 0) add_named_program(gathering, folder, node->valuestring);
    add_if_named(gathering, folder, node->valuestring);
    g_auto(GStrv) words = g_strsplit_set(node->valuestring, " =" G_SEARCHPATH_SEPARATOR_S, -1);
    for (char **word = words; *word && (is_flag || g_strcmp0(node->string, "arguments") == 0); word++) {
        g_autofree char *path = path_within(folder, *word);
        if (path) add_tree(gathering, path + strlen(folder) + 1, path, false, 0);
    }
}

bool bundle_add_named(Bundle *bundle, const cJSON *lesson, const char *folder, Error *error) {
    add_named_in(&(Gathering){bundle, 0, error}, lesson, folder, false);
    return !error->message;
}

/* ---- Writing ---- */

/* A lesson's own file comes after those that it needs. */
static int compare_names(const void *left, const void *right) {
    int order = files_has_ending(left, ".json") - files_has_ending(right, ".json");
    return order ? order : strcmp(left, right);
}

static GList *names_of(Bundle *bundle) {
    return g_list_sort(g_hash_table_get_keys(bundle), compare_names);
}

static bool file_holds(const char *path, GBytes *bytes) {
    g_auto(Error) error = {0};
    g_autoptr(GBytes) held =
        bytes && !files_is_larger(path, g_bytes_get_size(bytes)) ? files_read(path, &error) : NULL;
    return held && g_bytes_equal(held, bytes);
}

bool bundle_write(Bundle *bundle, const char *folder, Bundle *written, Error *error) {
    g_autoptr(GList) names = names_of(bundle);
    for (const GList *name = names; name; name = name->next) {
        g_autofree char *path = g_build_filename(folder, name->data, NULL);
        GBytes *earlier = g_hash_table_lookup(written, name->data);
        if (!g_file_test(path, G_FILE_TEST_EXISTS) || file_holds(path, earlier) ||
            file_holds(path, g_hash_table_lookup(bundle, name->data)))
            continue;
        return error_set(
            error,
            earlier
                ? _("%s has been changed by another program, and is left as it is. Choose another folder.")
                : _("There is another %s already, which is left as it is. Choose another folder."),
            path);
    }
    for (const GList *name = names; name; name = name->next) {
        g_autofree char *path = g_build_filename(folder, name->data, NULL);
        GBytes *bytes = g_hash_table_lookup(bundle, name->data);
        if (!file_holds(path, bytes) && !output_file_save(path, bytes, error)) return false;
        g_hash_table_insert(written, g_strdup(name->data), g_bytes_ref(bytes));
    }
    return true;
}

/* ---- A zip, without compression ---- */

static void put_number(GByteArray *out, size_t number, int bytes) {
    for (int i = 0; i < bytes; i++)
        g_byte_array_append(out, &(uint8_t){(uint8_t)((uint64_t)number >> 8 * i)}, 1);
}

static void put_text(GByteArray *out, const char *text) {
    g_byte_array_append(out, (const uint8_t *)text, (guint)strlen(text));
}

/* What a file's header and its entry in the directory have in common. */
static void put_description(GByteArray *out, const char *name, GBytes *bytes) {
    enum { VERSION = 10, NAME_IS_UTF8 = 1 << 11, JANUARY_1_1980 = 0x21 };
    size_t size;
    const uint8_t *data = g_bytes_get_data(bytes, &size);
    put_number(out, VERSION, 2);
    put_number(out, NAME_IS_UTF8, 2);
    put_number(out, 0, 4); /* the method and the time */
    put_number(out, JANUARY_1_1980, 2);
    put_number(out, crc32(0, data, (uInt)size), 4);
    put_number(out, size, 4);
    put_number(out, size, 4);
    put_number(out, strlen(name), 2);
    put_number(out, 0, 2);
}

GBytes *bundle_zip(Bundle *bundle, const char *folder) {
    enum { MADE_ON_UNIX = 3 << 8 | 10, ORDINARY_FILE = 0100644 };
    GByteArray *out = g_byte_array_new();
    g_autoptr(GByteArray) directory = g_byte_array_new();
    g_autoptr(GList) names = names_of(bundle);
    for (const GList *each = names; each; each = each->next) {
        g_autofree char *name = g_build_filename(folder, each->data, NULL);
        GBytes *bytes = g_hash_table_lookup(bundle, each->data);
        put_text(directory, "PK\1\2");
        put_number(directory, MADE_ON_UNIX, 2);
        put_description(directory, name, bytes);
        put_number(directory, 0, 8); /* no comment, the first disk, and no attributes of zip's or of DOS */
        put_number(directory, ORDINARY_FILE, 2);
        put_number(directory, out->len, 4);
        put_text(directory, name);
        put_text(out, "PK\3\4");
        put_description(out, name, bytes);
        put_text(out, name);
        g_byte_array_append(out, g_bytes_get_data(bytes, NULL), (guint)g_bytes_get_size(bytes));
    }
    size_t start = out->len;
    g_byte_array_append(out, directory->data, directory->len);
    put_text(out, "PK\5\6");
    put_number(out, 0, 4);
    put_number(out, g_hash_table_size(bundle), 2);
    put_number(out, g_hash_table_size(bundle), 2);
    put_number(out, directory->len, 4);
    put_number(out, start, 4);
    put_number(out, 0, 2);
    return g_byte_array_free_to_bytes(out);
}
