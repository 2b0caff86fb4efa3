/* Opens a dump. Its second pass over the file makes the graph, and works out each object's size. */
#include "model/dump/dump.h"

bool dump_is_named(const char *path) {
    g_autofree char *name = g_filename_display_basename(path);
    return g_regex_match_simple("\\.hprof(\\.gz)?(\\.\\d+)?$", name, G_REGEX_CASELESS, 0);
}

/* ---- Values ---- */

uint32_t dump_size_of(const Dump *dump, char type) {
    switch (type) {
    case 'L': return dump->id_size;
    case 'Z':
    case 'B': return 1;
    case 'C':
    case 'S': return 2;
    case 'I':
    case 'F': return 4;
    case 'J':
    case 'D': return 8;
    default: return 0;
    }
}

DumpHeader dump_read_header(const Dump *dump, HprofSubrecord tag) {
    DumpFile *file = dump->file;
    DumpHeader header = {tag, .address = dump_file_read(file, dump->id_size)};
    if (tag == HPROF_CLASS_DUMP) return header;
    file->position += 4; /* where it was allocated, which HotSpot does not know */
    if (tag == HPROF_INSTANCE_DUMP) header.class_address = dump_file_read(file, dump->id_size);
    header.length = (uint32_t)dump_file_read(file, 4);
    if (tag == HPROF_OBJECT_ARRAY_DUMP) {
        header.class_address = dump_file_read(file, dump->id_size);
        header.element = 'L';
    } else if (tag == HPROF_PRIMITIVE_ARRAY_DUMP) {
        header.element = dump_read_type(file);
    }
    return header;
}

DumpHeader dump_header_of(const Dump *dump, DumpIndex index) {
    dump->file->position = dump_object(dump, index)->offset;
    return dump_read_header(dump, (HprofSubrecord)dump_file_read(dump->file, 1));
}

void dump_visit_values(const Dump *dump, DumpIndex index, DumpHeader header, DumpVisitor *visit,
                       void *context) {
    if (header.tag == HPROF_CLASS_DUMP) {
        const DumpClass *class = dump_class_at(dump, header.address);
        for (uint32_t i = 0; class && i < class->static_count && visit(context, &class->statics[i]);) i++;
        return;
    }
    const DumpClass *own = dump_class_of(dump, index);
    uint64_t loaded_class = own->loader ? own->address : 0;
    uint32_t element_size = dump_size_of(dump, header.element);
    for (DumpValue element = {.type = header.element}; element_size && element.index < header.length;
         element.index++) {
        element.bits = dump_file_read(dump->file, element_size);
        if (!visit(context, &element)) return;
    }
    for (const DumpClass *class = header.element ? NULL : own; class; class = class->super) {
        for (uint32_t i = 0; i < class->field_count; i++) {
            DumpValue field = class->fields[i];
            field.bits = dump_file_read(dump->file, dump_size_of(dump, field.type));
            if (!visit(context, &field)) return;
        }
    }
    /* An instance keeps its class loaded. The bootstrap loader's are roots anyway. */
    if (loaded_class) visit(context, &(DumpValue){"<class>", .type = 'L', .bits = loaded_class});
}

/* ---- Sizes ---- */

/* A dump has the values, and not the room that they took. */
typedef struct {
    uint32_t header, array_header, reference;
} Layout;

/* The JDK has noted these in constants of its own. */
static Layout find_layout(const Dump *dump) {
    uint32_t array_header = dump->id_size == 8 ? 16 : 12, reference = 4;
    for (guint i = 0; i < dump->classes->len; i++) {
        const DumpClass *class = dump->classes->pdata[i];
        if (!g_str_equal(class->name, "jdk.internal.misc.Unsafe") &&
            !g_str_equal(class->name, "sun.misc.Unsafe"))
            continue;
        for (const DumpValue *value = class->statics; value && value < class->statics + class->static_count;
             value++) {
            if (g_str_equal(value->name, "ARRAY_OBJECT_INDEX_SCALE") && value->bits == 8) reference = 8;
            if (g_str_equal(value->name, "ARRAY_BYTE_BASE_OFFSET") && value->bits >= 12 && value->bits <= 24)
                array_header = (uint32_t)value->bits;
        }
    }
    return (Layout){MIN(array_header - 4, 16), array_header, reference};
}

static uint64_t size_in_heap(const Dump *dump, Layout layout, const DumpClass *class, DumpHeader header) {
    if (header.element)
        return layout.array_header +
               (uint64_t)header.length *
                   (header.element == 'L' ? layout.reference : dump_size_of(dump, header.element));
    uint64_t size = layout.header + class->primitive_bytes + class->reference_count * layout.reference;
    const DumpClass *mirrored = header.tag == HPROF_CLASS_DUMP ? dump_class_at(dump, header.address) : NULL;
    for (uint32_t i = 0; mirrored && i < mirrored->static_count; i++) {
        const DumpValue *value = &mirrored->statics[i];
        if (*value->name != '<')
            size += value->type == 'L' ? layout.reference : dump_size_of(dump, value->type);
    }
    return size;
}

/* ---- The graph ---- */

enum { BATCH_SIZE = 128 };

/* Finds objects by address. Those in one block of the heap get neighbouring buckets, since most references
 * are short and the table is far larger than any cache. */
typedef struct {
    Dump *dump;
    DumpIndex *buckets, *next;
    uint64_t addresses[BATCH_SIZE]; /* looked up together, so that their waits for the memory overlap */
    uint32_t count;
} AddressTable;

static DumpIndex *bucket_of(const AddressTable *table, uint64_t address) {
    enum { BLOCK_SIZE = 4 * KB, LEAST_OBJECT_SIZE = 16 };
    uint64_t block = address / BLOCK_SIZE;
    uint32_t hash = dump_address_hash(&block) + (uint32_t)(address % BLOCK_SIZE / LEAST_OBJECT_SIZE);
    return &table->buckets[hash % table->dump->objects->len];
}

/* A reference may lead to an object that is not dumped, such as one in HotSpot's archive of classes. Its edge
 * leads to DUMP_ROOTS, which every search has behind it. */
static void resolve_edges(AddressTable *table) {
    Dump *dump = table->dump;
    DumpIndex found[BATCH_SIZE];
    for (uint32_t i = 0; i < table->count; i++) found[i] = *bucket_of(table, table->addresses[i]);
    for (uint32_t i = 0; i < table->count; i++) {
        __builtin_prefetch(dump_object(dump, found[i]));
        __builtin_prefetch(&table->next[found[i]]);
    }
    for (uint32_t i = 0; i < table->count; i++)
        while (found[i] && dump_object(dump, found[i])->address != table->addresses[i])
            found[i] = table->next[found[i]];
    g_array_append_vals(dump->edges, found, table->count);
    table->count = 0;
}

static void add_edge(AddressTable *table, uint64_t address) {
    if (address) table->addresses[table->count++] = address;
    if (table->count == BATCH_SIZE) resolve_edges(table);
}

/* One array may hold most of the references. */
static bool add_reference(void *context, const DumpValue *value) {
    AddressTable *table = context;
    const DumpFile *file = table->dump->file;
    if (value->type == 'L' && !value->is_weak) add_edge(table, value->bits);
    return dump_goes_on(table->dump, DUMP_LINKING, file->position, file->size);
}

static bool read_object(Dump *dump, DumpIndex index, Layout layout, AddressTable *table, Error *error) {
    DumpHeader header = dump_header_of(dump, index);
    DumpClass *class = dump_class_of(dump, index);
    if (header.tag == HPROF_INSTANCE_DUMP &&
        header.length != class->primitive_bytes + class->reference_count * dump->id_size)
        return dump_file_report_damage(dump->file, dump_object(dump, index)->offset,
                                       _("an object does not have the fields of its class"), error);
    uint64_t size = align_up(size_in_heap(dump, layout, class, header), DUMP_WORD);
    dump->total_bytes += size;
    class->shallow += size;
    if (dump->total_bytes / DUMP_WORD > UINT32_MAX || (uint64_t)dump->edges->len + header.length > INT32_MAX)
        return dump_file_report_size(dump->file, error);
    dump->shallow[index] = (uint32_t)(size / DUMP_WORD);
    if (header.tag != HPROF_PRIMITIVE_ARRAY_DUMP)
        dump_visit_values(dump, index, header, add_reference, table);
    return true;
}

static bool read_graph(Dump *dump, Error *error) {
    uint32_t count = dump->objects->len;
    g_autofree DumpIndex *buckets = g_new0(DumpIndex, count), *next = g_new(DumpIndex, count);
    AddressTable table = {dump, buckets, .next = next};
    for (DumpIndex index = 1; index < count; index++) {
        if (!dump_goes_on(dump, DUMP_INDEXING, index, count)) return false;
        DumpIndex *bucket = bucket_of(&table, dump_object(dump, index)->address);
        next[index] = *bucket;
        *bucket = index;
    }
    dump->shallow = g_new0(uint32_t, count);
    dump->first_edge = g_new0(uint32_t, count + 1);
    for (guint i = 0; i < dump->roots->len; i++)
        add_edge(&table, g_array_index(dump->roots, DumpRoot, i).address);
    Layout layout = find_layout(dump);
    for (DumpIndex index = 1; index < count; index++) {
        dump->first_edge[index] = dump->edges->len + table.count;
        if (!dump_goes_on(dump, DUMP_LINKING, dump->file->position, dump->file->size) ||
            !read_object(dump, index, layout, &table, error))
            return false;
    }
    resolve_edges(&table);
    dump->first_edge[count] = dump->edges->len;
    return true;
}

/* A search in breadth. */
static void find_referrers(Dump *dump) {
    g_autofree DumpIndex *queue = g_new(DumpIndex, dump->objects->len);
    dump->referrer = g_new(DumpIndex, dump->objects->len);
    memset(dump->referrer, 0xFF, dump->objects->len * sizeof(DumpIndex));
    queue[0] = DUMP_ROOTS;
    for (uint32_t head = 0, tail = 1;
         head < tail && dump_goes_on(dump, DUMP_FINDING_PATHS, head, dump->reachable_count); head++) {
        DumpIndex holder = queue[head];
        for (uint32_t edge = dump->first_edge[holder]; edge < dump->first_edge[holder + 1]; edge++) {
            DumpIndex target = dump_edge(dump, edge);
            if (target == DUMP_ROOTS || dump->referrer[target] != DUMP_NONE) continue;
            dump->referrer[target] = holder;
            queue[tail++] = target;
        }
    }
}

/* ---- Its life ---- */

static void free_stack(void *stack) {
    g_ptr_array_unref(stack);
}

Dump *dump_open(const char *path, DumpProgress *progress, Error *error) {
    g_autoptr(Dump) dump = g_new(Dump, 1);
    *dump = (Dump){.file = dump_file_open(path, progress, error),
                   .classes = g_ptr_array_new(),
                   .classes_by_address = g_hash_table_new(dump_address_hash, g_int64_equal),
                   .stacks = g_hash_table_new_full(NULL, NULL, NULL, free_stack),
                   .roots = g_array_new(false, false, sizeof(DumpRoot)),
                   .objects = g_array_new(false, false, sizeof(DumpObject)),
                   .edges = g_array_new(false, false, sizeof(DumpIndex))};
    g_array_append_vals(dump->objects, &(DumpObject){0}, 1);
    if (!dump->file || !dump_read_records(dump, error) || !read_graph(dump, error)) return NULL;
    dump_find_dominators(dump);
    find_referrers(dump);
    dump->file->progress = NULL;
    return progress->is_cancelled ? NULL : g_steal_pointer(&dump);
}

void dump_free(Dump *dump) {
    if (!dump) return;
    dump_file_free(dump->file);
    g_ptr_array_unref(dump->classes);
    g_hash_table_unref(dump->classes_by_address);
    g_hash_table_unref(dump->stacks);
    g_array_unref(dump->roots);
    g_array_unref(dump->objects);
    g_array_unref(dump->edges);
    g_free(dump->shallow);
    g_free(dump->retained);
    g_free(dump->first_edge);
    g_free(dump->dominator);
    g_free(dump->referrer);
    arena_clear(&dump->arena);
    g_free(dump);
}
