#include "replay/program/source_file.h"

#include "replay/program/files.h"

#define LONGEST_NOTED_PATH 256 /* what is longer is a chain of fields, and names no file */

/* ---- Skimming ---- */

static const char *const type_keywords[] = {"class", "interface", "enum", "record", NULL};

static bool is_name_byte(char byte) {
    return g_ascii_isalnum(byte) || byte == '_' || byte == '$' || (uint8_t)byte >= 0x80;
}

static const char *skip_past(const char *at, const char *closer, bool has_escapes) {
    for (size_t length = strlen(closer); *at; at++) {
        if (strncmp(at, closer, length) == 0) return at + length;
        if (has_escapes && *at == '\\' && at[1]) at++;
    }
    return at;
}

/* Skips white space, comments and literals. */
static const char *skip_to_token(const char *at) {
    for (;;) {
        if (g_ascii_isspace(*at)) {
            at++;
        } else if (strncmp(at, "//", 2) == 0) {
            at += strcspn(at, "\r\n");
        } else if (strncmp(at, "/*", 2) == 0) {
            at = skip_past(at + 2, "*/", false);
        } else if (strncmp(at, "\"\"\"", 3) == 0) {
            at = skip_past(at + 3, "\"\"\"", true);
        } else if (*at == '"' || *at == '\'') {
            at = skip_past(at + 1, *at == '"' ? "\"" : "'", true);
        } else {
            return at;
        }
    }
}

/* Reads a name such as java.util.List into `path` as java/util/List, and notes its parts. */
static const char *read_name(SourceFile *source, const char *at, GString *path) {
    for (g_string_truncate(path, 0);; g_string_append_c(path, '/')) {
        const char *start = at;
        while (is_name_byte(*at)) at++;
        g_string_append_len(path, start, at - start);
        g_hash_table_add(source->names, g_strndup(start, (size_t)(at - start)));
        if (path->len <= LONGEST_NOTED_PATH) g_hash_table_add(source->names, g_strdup(path->str));
        const char *dot = skip_to_token(at);
        if (*dot != '.' || !is_name_byte(*skip_to_token(dot + 1))) return at;
        at = skip_to_token(dot + 1);
    }
}

static void skim(SourceFile *source) {
    g_autoptr(GString) name = g_string_new(NULL), previous = g_string_new(NULL);
    int depth = 0;
    bool is_public = false;
    for (const char *at = skip_to_token(source->text); *at; at = skip_to_token(at)) {
        if (!is_name_byte(*at)) {
            depth += (*at == '{' || *at == '(') - (*at == '}' || *at == ')');
            g_string_truncate(previous, 0);
            at++;
            continue;
        }
        at = read_name(source, at, name);
        if (depth != 0) continue;
        if (g_str_equal(previous->str, "package") && !source->package) source->package = g_strdup(name->str);
        if (g_strv_contains(type_keywords, previous->str) && !strchr(name->str, '/')) {
            g_ptr_array_add(source->types, g_strdup(name->str));
            if (is_public && !source->public_type) source->public_type = g_strdup(name->str);
            is_public = false;
        }
        source->is_compact |= g_str_equal(previous->str, "void") && g_str_equal(name->str, "main");
        is_public |= g_str_equal(name->str, "public");
        g_string_assign(previous, name->str);
    }
    if (!source->package) source->package = g_strdup("");
}

/* ---- Classes, with their main methods and tests ---- */

typedef struct {
    SourceFile *source;
    GPtrArray *open;       /* for each brace that is open, the DeclaredClass whose body it is, or NULL */
    DeclaredClass *header; /* whose body is yet to open */
    int parentheses;
    bool is_abstract, is_test; /* of the declaration that is being read */
} Outline;

static void declared_class_free(void *item) {
    DeclaredClass *class = item;
    g_free(class->name);
    g_free(class->super);
    g_ptr_array_unref(class->tests);
    g_free(class);
}

static const char *last_part(const char *path) {
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

static DeclaredClass *innermost(const Outline *outline) {
    return outline->open->len ? outline->open->pdata[outline->open->len - 1] : NULL;
}

static DeclaredClass *declare_class(SourceFile *source, const DeclaredClass *outer, const char *name) {
    DeclaredClass *class = g_new0(DeclaredClass, 1);
    class->name = outer ? g_strconcat(outer->name, "$", name, NULL)
                        : g_strdelimit(g_build_filename(source->package, name, NULL), "/", '.');
    class->tests = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(source->classes, class);
    return class;
}

static void outline_sign(Outline *outline, char sign) {
    outline->parentheses += (sign == '(') - (sign == ')');
    if (outline->parentheses != 0 || !strchr("{};", sign)) return;
    if (sign == '{') g_ptr_array_add(outline->open, outline->header);
    if (sign == '}' && outline->open->len) g_ptr_array_set_size(outline->open, (int)outline->open->len - 1);
    outline->header = NULL;
    outline->is_abstract = outline->is_test = false;
}

static void outline_name(Outline *outline, const char *previous, const char *name, char next) {
    static const char *const annotations[] = {"Test",        "ParameterizedTest", "RepeatedTest",
                                              "TestFactory", "TestTemplate",      NULL};
    DeclaredClass *class = innermost(outline);
    if (outline->parentheses != 0 || (outline->open->len && !class)) return;
    outline->is_abstract |= g_str_equal(name, "abstract") || g_str_equal(name, "interface");
    if (g_str_equal(previous, "@")) {
        outline->is_test |= g_strv_contains(annotations, last_part(name));
    } else if (g_strv_contains(type_keywords, previous) && !strchr(name, '/')) {
        outline->header = declare_class(outline->source, class, name);
        outline->header->is_abstract = outline->is_abstract;
    } else if (outline->header && g_str_equal(previous, "extends")) {
        g_free(outline->header->super);
        outline->header->super = g_strdup(last_part(name));
    } else if (class && next == '(') {
        class->has_main |= g_str_equal(previous, "void") && g_str_equal(name, "main");
        if (outline->is_test) g_ptr_array_add(class->tests, g_strdup(name));
        outline->is_test = false;
    }
}

static void outline_classes(SourceFile *source) {
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    g_autoptr(GString) name = g_string_new(NULL), previous = g_string_new(NULL);
    Outline outline = {source, .open = open};
    if (source->is_compact) {
        declare_class(source, NULL, source->public_type)->has_main = true;
        return;
    }
    for (const char *at = skip_to_token(source->text); *at; at = skip_to_token(at)) {
        if (is_name_byte(*at)) {
            at = read_name(source, at, name);
            outline_name(&outline, previous->str, name->str, *skip_to_token(at));
        } else {
            g_string_printf(name, "%c", *at);
            outline_sign(&outline, *at++);
        }
        g_string_assign(previous, name->str);
    }
}

/* All that a compact file declares is nested in one class, which javac names after the file. */
static void name_implicit_class(SourceFile *source) {
    g_autofree char *stem = files_stem(source->path);
    bool is_usable = *stem && !g_ascii_isdigit(*stem) &&
                     !g_ptr_array_find_with_equal_func(source->types, stem, g_str_equal, NULL);
    for (const char *at = stem; *at; at++) is_usable &= is_name_byte(*at);
    g_free(source->public_type);
    source->public_type = g_strdup(is_usable ? stem : "Main");
    g_ptr_array_set_size(source->types, 0);
    g_ptr_array_add(source->types, g_strdup(source->public_type));
}

/* ---- Reading ---- */

static char *read_text(const char *path, const char *encoding, Error *error) {
    if (!files_is_larger(path, LARGEST_SOURCE_FILE)) return files_read_text(path, encoding, error);
    error_set(error,
              _("%s is larger than %zu MB, the limit for a source file. Split it, or compile it with "
                "javac and name its class."),
              path, LARGEST_SOURCE_FILE / MB);
    return NULL;
}

SourceFile *source_file_read(const char *path, const char *encoding, Error *error) {
    char *text = read_text(path, encoding, error);
    if (!text) return NULL;
    SourceFile *source = g_new(SourceFile, 1);
    *source = (SourceFile){.path = g_strdup(path),
                           .text = text,
                           .types = g_ptr_array_new_with_free_func(g_free),
                           .classes = g_ptr_array_new_with_free_func(declared_class_free),
                           .names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    skim(source);
    if (source->is_compact) name_implicit_class(source);
    outline_classes(source);
    return source;
}

void source_file_free(SourceFile *source) {
    g_free(source->path);
    g_free(source->text);
    g_free(source->package);
    g_free(source->public_type);
    g_ptr_array_unref(source->types);
    g_ptr_array_unref(source->classes);
    g_hash_table_unref(source->names);
    g_free(source);
}

char *source_file_proper_path(const SourceFile *source) {
    g_autofree char *stem = source->public_type ? g_strdup(source->public_type) : files_stem(source->path);
    g_autofree char *name = g_strconcat(stem, ".java", NULL);
    return g_build_filename(source->package, name, NULL);
}

/* ---- Gathering ---- */

typedef struct {
    GPtrArray *sources;
    GHashTable *seen; /* the full path of each file that has been tried */
    const SourcePath *where;
    Error *unreadable;
} Gathering;

static bool is_compiled(const char *path) {
    g_autofree char *class = g_strdup_printf("%.*s.class", (int)(strlen(path) - strlen(".java")), path);
    return g_file_test(class, G_FILE_TEST_EXISTS);
}

/* Adds each X.java in the folder whose name X the source mentions. */
/* A folder that is named like a class is taken for a package, and may hold a copy of the program. */
static bool is_copy(const SourceFile *found, const GPtrArray *sources) {
    g_autofree char *path = source_file_proper_path(found);
    for (uint32_t i = 0; i < sources->len; i++) {
        g_autofree char *other = source_file_proper_path(sources->pdata[i]);
        if (g_str_equal(path, other)) return true;
    }
    return false;
}

static void gather_from(Gathering *gathering, const SourceFile *source, const char *folder,
                        bool prefers_classes) {
    g_autoptr(GPtrArray) paths = files_list(folder);
    for (uint32_t i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        g_autofree char *stem = files_stem(path);
        if (!g_str_has_suffix(path, ".java") || !g_hash_table_contains(source->names, stem)) continue;
        if (prefers_classes && is_compiled(path)) continue;
        if (!g_hash_table_add(gathering->seen, g_canonicalize_filename(path, NULL))) continue;
        g_auto(Error) error = {0};
        g_autoptr(SourceFile) found = source_file_read(path, gathering->where->encoding, &error);
        if (found) {
            if (!is_copy(found, gathering->sources))
                g_ptr_array_add(gathering->sources, g_steal_pointer(&found));
        } else if (!gathering->unreadable->message) {
            error_set(gathering->unreadable, "%s", error.message);
        }
    }
}

/* From each package that the source names, and from its own. */
static void gather_below(Gathering *gathering, const SourceFile *source, const char *root,
                         bool prefers_classes) {
    g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(source->names), (GCompareFunc)g_strcmp0);
    if (!*source->package) names = g_list_prepend(names, "");
    for (const GList *name = names; name; name = name->next) {
        g_autofree char *package_folder = g_build_filename(root, name->data, NULL);
        gather_from(gathering, source, package_folder, prefers_classes);
    }
}

static void gather_for(Gathering *gathering, const SourceFile *source) {
    g_autofree char *folder = g_path_get_dirname(source->path);
    g_autofree char *root = files_package_root(folder, source->package);
    gather_from(gathering, source, folder, false);
    gather_below(gathering, source, root ? root : folder, false);
    const SourcePath *where = gathering->where;
    for (char **one = where->roots; one && *one; one++) gather_below(gathering, source, *one, false);
    for (char **entry = where->class_path; entry && *entry; entry++)
        if (files_is_folder(*entry)) gather_below(gathering, source, *entry, true);
}

bool source_files_declare(const GPtrArray *sources, const char *type) {
    for (uint32_t i = 0; i < sources->len; i++) {
        const SourceFile *source = sources->pdata[i];
        if (g_ptr_array_find_with_equal_func(source->types, type, g_str_equal, NULL)) return true;
    }
    return false;
}

/* The SourceFiles beside `main` that their names do not give away: dog.java with a public class Dog. */
static GPtrArray *read_misnamed(const SourceFile *main, const char *encoding) {
    GPtrArray *misnamed = source_files_new();
    g_autofree char *folder = g_path_get_dirname(main->path);
    g_autoptr(GPtrArray) paths = files_list(folder);
    for (uint32_t i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        g_auto(Error) error = {0};
        g_autofree char *stem = files_stem(path);
        g_autoptr(SourceFile) source =
            g_str_has_suffix(path, ".java") ? source_file_read(path, encoding, &error) : NULL;
        if (source && source->public_type && !source->is_compact && !g_str_equal(source->public_type, stem))
            g_ptr_array_add(misnamed, g_steal_pointer(&source));
    }
    return misnamed;
}

static void gather_misnamed(Gathering *gathering, const SourceFile *source, GPtrArray *misnamed) {
    for (uint32_t i = 0; i < misnamed->len; i++) {
        const char *type = ((const SourceFile *)misnamed->pdata[i])->public_type;
        if (g_hash_table_contains(source->names, type) && !source_files_declare(gathering->sources, type))
            g_ptr_array_add(gathering->sources, g_ptr_array_steal_index(misnamed, i--));
    }
}

GPtrArray *source_files_new(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)source_file_free);
}

void source_files_gather(GPtrArray *sources, const SourcePath *where, Error *unreadable) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Gathering gathering = {sources, seen, where, unreadable};
    for (uint32_t i = 0; i < sources->len; i++)
        g_hash_table_add(seen, g_canonicalize_filename(((SourceFile *)sources->pdata[i])->path, NULL));
    g_autoptr(GPtrArray) misnamed = read_misnamed(sources->pdata[0], where->encoding);
    for (uint32_t i = 0; i < sources->len; i++) {
        gather_for(&gathering, sources->pdata[i]);
        gather_misnamed(&gathering, sources->pdata[i], misnamed);
    }
}
