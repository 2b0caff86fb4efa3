#include "replay/program/entries.h"

enum { MOST_SUPERCLASSES = 16, MOST_SPELLED = 12 };

static void entry_free(void *item) {
    ProgramEntry *entry = item;
    g_free(entry->name);
    g_free(entry->path);
    g_free(entry);
}

static void add_entry(GPtrArray *entries, ProgramEntryKind kind, char *name, const SourceFile *source) {
    g_ptr_array_add(entries,
                    g_memdup2(&(ProgramEntry){kind, name, g_strdup(source->path)}, sizeof(ProgramEntry)));
}

/* Whether `name` is what follows one of the separators in `whole`, or all of it. Any of them matches a dot.
 */
static bool ends_in(const char *whole, const char *name) {
    size_t length = strlen(whole), wanted = strlen(name);
    if (wanted > length || (wanted < length && !strchr(".$#", whole[length - wanted - 1]))) return false;
    for (const char *at = whole + length - wanted; *at; at++, name++)
        if (*at != *name && !(*name == '.' && strchr("$#", *at))) return false;
    return true;
}

static const DeclaredClass *superclass_of(const GPtrArray *sources, const DeclaredClass *class) {
    for (uint32_t i = 0; class->super && i < sources->len; i++) {
        const GPtrArray *classes = ((const SourceFile *)sources->pdata[i])->classes;
        for (uint32_t j = 0; j < classes->len; j++)
            if (ends_in(((const DeclaredClass *)classes->pdata[j])->name, class->super))
                return classes->pdata[j];
    }
    return NULL;
}

static void add_tests(GPtrArray *entries, const GPtrArray *sources, const SourceFile *source,
                      const DeclaredClass *class) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    const DeclaredClass *holder = class;
    for (int level = 0; holder && level < MOST_SUPERCLASSES;
         level++, holder = superclass_of(sources, holder)) {
        for (uint32_t i = 0; i < holder->tests->len; i++) {
            if (g_hash_table_size(seen) == 0)
                add_entry(entries, ENTRY_TEST_CLASS, g_strdup(class->name), source);
            if (g_hash_table_add(seen, holder->tests->pdata[i]))
                add_entry(entries, ENTRY_TEST, g_strjoin("#", class->name, holder->tests->pdata[i], NULL),
                          source);
        }
    }
}

GPtrArray *entries_of(const GPtrArray *sources) {
    GPtrArray *entries = g_ptr_array_new_with_free_func(entry_free), *tests = g_ptr_array_new();
    for (uint32_t i = 0; i < sources->len; i++) {
        const SourceFile *source = sources->pdata[i];
        for (uint32_t j = 0; j < source->classes->len; j++) {
            const DeclaredClass *class = source->classes->pdata[j];
            if (class->has_main) add_entry(entries, ENTRY_MAIN, g_strdup(class->name), source);
            if (!class->is_abstract) add_tests(tests, sources, source, class);
        }
    }
    g_ptr_array_extend_and_steal(entries, tests);
    return entries;
}

static bool is_in_class(const ProgramEntry *entry, const char *name) {
    g_autofree char *outer = g_strdup(entry->name);
    for (char *end = outer + strlen(outer); end; end = strrchr(outer, '$')) {
        *end = 0;
        if (ends_in(outer, name)) return true;
    }
    return false;
}

static bool answers_to(const ProgramEntry *entry, const char *name) {
    if (g_str_equal(name, "*")) return entry->kind != ENTRY_TEST;
    return entry->kind == ENTRY_TEST_CLASS ? is_in_class(entry, name) : ends_in(entry->name, name);
}

/* One whose whole name is given hides those whose names only end so. */
GPtrArray *entries_named(const GPtrArray *entries, bool are_tests, const char *name) {
    bool is_whole = false;
    for (uint32_t i = 0; i < entries->len; i++)
        is_whole |= g_str_equal(((const ProgramEntry *)entries->pdata[i])->name, name);
    GPtrArray *named = g_ptr_array_new();
    for (uint32_t i = 0; i < entries->len; i++) {
        ProgramEntry *entry = entries->pdata[i];
        if ((entry->kind != ENTRY_MAIN) == are_tests && answers_to(entry, name) &&
            (!is_whole || g_str_has_prefix(entry->name, name)))
            g_ptr_array_add(named, entry);
    }
    return named;
}

char *entries_spell(const GPtrArray *entries, bool are_tests) {
    GString *text = g_string_new(NULL);
    for (uint32_t i = 0, count = 0; i < entries->len && count <= MOST_SPELLED; i++) {
        const ProgramEntry *entry = entries->pdata[i];
        const char *dot = are_tests ? strrchr(entry->name, '.') : NULL;
        if (entry->kind != (are_tests ? ENTRY_TEST : ENTRY_MAIN)) continue;
        g_string_append_printf(text, "%s%s", count ? ", " : "",
                               count == MOST_SPELLED ? "…"
                               : dot                 ? dot + 1
                                                     : entry->name);
        count++;
    }
    return g_string_free(text, false);
}
