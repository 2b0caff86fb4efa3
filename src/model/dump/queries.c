#include "model/dump/queries.h"

#include "model/state/spelling.h"

enum {
    SUSPECT_PERCENT = 70,
    DEEPEST_SUSPECT = 16,
    LONGEST_TEXT = 100,
    PATH_END_LENGTH = 20,
    MOST_STRING_FIELDS = 8
};

static uint64_t figure_of(const DumpClass *class, DumpOrder order) {
    return order == DUMP_BY_COUNT      ? class->count
           : order == DUMP_BY_RETAINED ? class->retained
                                       : class->shallow;
}

static int compare_classes(const void *a, const void *b, void *order) {
    uint64_t first = figure_of(*(DumpClass *const *)a, *(DumpOrder *)order),
             second = figure_of(*(DumpClass *const *)b, *(DumpOrder *)order);
    return (first < second) - (first > second);
}

GPtrArray *dump_histogram(const Dump *dump, DumpOrder order) {
    GPtrArray *rows = g_ptr_array_new();
    for (guint i = 0; i < dump->classes->len; i++)
        if (((const DumpClass *)dump->classes->pdata[i])->count)
            g_ptr_array_add(rows, dump->classes->pdata[i]);
    g_ptr_array_sort_with_data(rows, compare_classes, &order);
    return rows;
}

static int compare_objects(const void *a, const void *b, void *dump) {
    uint64_t first = dump_retained(dump, *(const DumpIndex *)a),
             second = dump_retained(dump, *(const DumpIndex *)b);
    return (first < second) - (first > second);
}

static void keep_largest(const Dump *dump, GArray *found, uint32_t most) {
    g_array_sort_with_data(found, compare_objects, (Dump *)dump);
    g_array_set_size(found, MIN(found->len, most));
}

GArray *dump_largest(const Dump *dump, const DumpClass *class, DumpIndex dominator, uint32_t most,
                     uint32_t *total) {
    GArray *found = g_array_new(false, false, sizeof(DumpIndex));
    uint32_t least = 0;
    *total = 0;
    for (DumpIndex index = 1; index < dump->objects->len; index++) {
        if (class ? dump_object(dump, index)->class != class->number : dump->dominator[index] != dominator)
            continue;
        ++*total;
        if (dump->retained[index] < least) continue;
        g_array_append_val(found, index);
        if (found->len < 2 * most) continue;
        keep_largest(dump, found, most);
        least = dump->retained[g_array_index(found, DumpIndex, most - 1)] + 1;
    }
    keep_largest(dump, found, most);
    return found;
}

/* The nodes of a linked list each retain nearly all of it, so the search ends where a class comes again. */
DumpIndex dump_suspect(const Dump *dump) {
    DumpIndex suspect = DUMP_ROOTS;
    for (int depth = 0; depth < DEEPEST_SUSPECT; depth++) {
        uint32_t total;
        g_autoptr(GArray) largest = dump_largest(dump, NULL, suspect, 1, &total);
        if (!total) break;
        DumpIndex next = g_array_index(largest, DumpIndex, 0);
        if (suspect && (dump_class_of(dump, next) == dump_class_of(dump, suspect) ||
                        100 * dump_retained(dump, next) < SUSPECT_PERCENT * dump_retained(dump, suspect)))
            break;
        suspect = next;
    }
    return suspect ? suspect : DUMP_NONE;
}

/* ---- One object ---- */

static const char *without_package(const char *name) {
    const char *dot = strrchr(name, '.');
    return dot ? dot + 1 : name;
}

char *dump_title(const Dump *dump, DumpIndex index) {
    DumpHeader header = dump_header_of(dump, index);
    const DumpClass *mirrored = dump_class_at(dump, header.address);
    if (mirrored) return g_strconcat("class ", without_package(mirrored->name), NULL);
    const char *name = without_package(dump_class_of(dump, index)->name), *brackets = strchr(name, '[');
    return brackets && header.element
               ? g_strdup_printf("%.*s[%u%s", (int)(brackets - name), name, header.length, brackets + 1)
               : g_strdup(name);
}

typedef struct {
    GArray *values;
    uint32_t most;
} Listing;

static bool list_value(void *context, const DumpValue *value) {
    const Listing *listing = context;
    g_array_append_vals(listing->values, value, 1);
    return listing->values->len < listing->most;
}

GArray *dump_values(const Dump *dump, DumpIndex index, uint32_t most) {
    Listing listing = {g_array_new(false, false, sizeof(DumpValue)), most};
    dump_visit_values(dump, index, dump_header_of(dump, index), list_value, &listing);
    return listing.values;
}

/* A weak reference is no edge, so its referent is looked for among all objects. */
DumpIndex dump_target(const Dump *dump, DumpIndex holder, const DumpValue *value) {
    enum { MOST_TRIED_EDGES = 1 << 17 }; /* more than an object has fields, or dump_values is asked for */
    if (value->type != 'L' || !value->bits) return DUMP_NONE;
    for (DumpIndex index = 1; value->is_weak && index < dump->objects->len; index++)
        if (dump_object(dump, index)->address == value->bits) return index;
    uint32_t first = dump->first_edge[holder],
             end = MIN(dump->first_edge[holder + 1], first + MOST_TRIED_EDGES);
    for (uint32_t edge = first; edge < end; edge++)
        if (dump_object(dump, dump_edge(dump, edge))->address == value->bits) return dump_edge(dump, edge);
    return DUMP_NONE;
}

/* UTF-16 in a byte[] has the byte order of the machine, which is taken to be little-endian. */
static char *decode(const GArray *elements, bool has_pairs) {
    gunichar2 units[2 * LONGEST_TEXT];
    const DumpValue *values = (const DumpValue *)elements->data;
    size_t count = MIN(elements->len >> has_pairs, LONGEST_TEXT);
    for (size_t i = 0; i < count; i++) {
        units[i] = (gunichar2)(has_pairs ? values[2 * i].bits | values[2 * i + 1].bits << 8 : values[i].bits);
        if (!units[i]) units[i] = u'\uFFFD'; /* or the text would end here */
    }
    long used; /* with it, half a pair at the end is no error */
    char *text = g_utf16_to_utf8(units, (long)count, &used, NULL, NULL);
    return text ? text : g_strdup("\uFFFD");
}

char *dump_text(const Dump *dump, DumpIndex index) {
    if (!g_str_equal(dump_class_of(dump, index)->name, "java.lang.String")) return NULL;
    g_autoptr(GArray) fields = dump_values(dump, index, MOST_STRING_FIELDS);
    DumpIndex array = DUMP_NONE;
    bool has_pairs = false;
    for (guint i = 0; i < fields->len; i++) {
        const DumpValue *field = &g_array_index(fields, DumpValue, i);
        if (g_strcmp0(field->name, "value") == 0) array = dump_target(dump, index, field);
        if (g_strcmp0(field->name, "coder") == 0) has_pairs = field->bits;
    }
    if (array == DUMP_NONE) return NULL;
    g_autoptr(GArray) elements = dump_values(dump, array, 2 * LONGEST_TEXT);
    return decode(elements, has_pairs);
}

char *dump_spell_place(const DumpValue *value) {
    return value->name ? g_strdup(value->name) : g_strdup_printf("[%u]", value->index);
}

char *dump_spell_value(const DumpValue *value) {
    if (value->type == 'L')
        return value->bits ? g_strdup_printf("0x%" PRIx64, value->bits) : g_strdup("null");
    uint64_t bits = value->type == 'B'   ? (uint32_t)(int8_t)value->bits
                    : value->type == 'S' ? (uint32_t)(int16_t)value->bits
                                         : value->bits;
    return spell_value((Value){descriptor_slot_type(value->type), value->type, bits});
}

/* ---- Paths ---- */

/* `context` is the reference that is looked for, of which only the bits are known so far. */
static bool find_reference(void *context, const DumpValue *value) {
    DumpValue *wanted = context;
    bool is_found = value->type == 'L' && !value->is_weak && value->bits == wanted->bits;
    if (is_found) *wanted = *value;
    return !is_found;
}

GArray *dump_path(const Dump *dump, DumpIndex index) {
    GArray *path = g_array_new(false, false, sizeof(DumpLink));
    uint32_t length = 0;
    for (DumpIndex at = index; at && dump->referrer[at] != DUMP_NONE; at = dump->referrer[at]) length++;
    for (uint32_t i = 0; i < length; i++, index = dump->referrer[index]) {
        if (i >= PATH_END_LENGTH && i + PATH_END_LENGTH < length) {
            g_array_index(path, DumpLink, 0).left_out++;
            continue;
        }
        DumpLink link = {index, .reference.bits = dump_object(dump, index)->address};
        DumpIndex holder = dump->referrer[index];
        if (holder)
            dump_visit_values(dump, holder, dump_header_of(dump, holder), find_reference, &link.reference);
        g_array_prepend_val(path, link);
    }
    return path;
}

/* Of several, one in a frame says the most. */
const DumpRoot *dump_root_of(const Dump *dump, DumpIndex index) {
    const DumpRoot *best = NULL;
    for (guint i = 0; i < dump->roots->len; i++) {
        const DumpRoot *root = &g_array_index(dump->roots, DumpRoot, i);
        if (root->address == dump_object(dump, index)->address &&
            (!best || root->kind == HPROF_ROOT_JAVA_FRAME))
            best = root;
    }
    return best;
}

const char *dump_root_frame(const Dump *dump, const DumpRoot *root) {
    const GPtrArray *stack = g_hash_table_lookup(dump->stacks, GUINT_TO_POINTER(root->thread));
    return stack && root->kind != HPROF_ROOT_THREAD_OBJECT ? id_list_get(stack, root->depth) : NULL;
}

DumpRootKind dump_root_kind(const DumpRoot *root) {
    switch (root->kind) {
    case HPROF_ROOT_JAVA_FRAME: return (DumpRootKind){"variable", N_("a local variable")};
    case HPROF_ROOT_THREAD_OBJECT: return (DumpRootKind){"thread", N_("a running thread")};
    case HPROF_ROOT_STICKY_CLASS:
        return (DumpRootKind){"system_class", N_("a class of the bootstrap loader")};
    case HPROF_ROOT_MONITOR_USED: return (DumpRootKind){"monitor", N_("a monitor in use")};
    default: return (DumpRootKind){"jvm", N_("the JVM or native code")};
    }
}
