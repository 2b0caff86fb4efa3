/* The first pass over a dump. It trusts no length and no ID, and leaves classes that are safe to walk. */
#include "model/dump/dump.h"
#include "model/state/spelling.h"

enum {
    RECORD_TIME_SIZE = 4,
    SERIAL_SIZE = 4,
    LONGEST_NAME = 4096,
    DEEPEST_CLASS = 1000,
    DEEPEST_STACK = 1 << 20
};

#define PRIMITIVE_TYPES "ZCFDBSIJ"

typedef struct {
    Dump *dump;
    DumpFile *file;
    Error *error;
    uint64_t start; /* of the record or sub-record that is being read */

    /* Texts by ID or serial number. */
    GHashTable *names, *class_names, *frames;
    DumpClass *latest; /* neighbours are often of one class */
    DumpClass *class_class, *primitive_arrays[sizeof PRIMITIVE_TYPES - 1];
    bool has_heap, is_in_segments;
} Parser;

static bool damaged(const Parser *in, const char *fault) {
    return dump_file_report_damage(in->file, in->start, fault, in->error);
}

static uint32_t read_u4(const Parser *in) {
    return (uint32_t)dump_file_read(in->file, 4);
}

static uint64_t read_id(const Parser *in) {
    return dump_file_read(in->file, in->dump->id_size);
}

/* ---- Names ---- */

/* Takes over the text. What it becomes is fit to draw. */
static char *keep_text(const Parser *in, char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_free(text);
    for (char *at = valid; *at; at++)
        if (g_ascii_iscntrl(*at)) *at = '?';
    return arena_strdup(&in->dump->arena, valid);
}

static void note(const Parser *in, GHashTable *table, uint64_t key, const char *text) {
    g_hash_table_insert(table, arena_copy(&in->dump->arena, &key, sizeof key), (char *)text);
}

static const char *recall(GHashTable *table, uint64_t key) {
    const char *text = g_hash_table_lookup(table, &key);
    return text ? text : "?";
}

static void read_name(const Parser *in, uint64_t end) {
    uint64_t id = read_id(in);
    GString *text = g_string_new(NULL);
    while (in->file->position < end && text->len < LONGEST_NAME)
        g_string_append_c(text, (char)dump_file_read(in->file, 1));
    note(in, in->names, id, keep_text(in, g_string_free(text, false)));
}

/* From [[Ljava/lang/String; to java.lang.String[][]. It need not be well formed. */
static char *source_name(const char *internal) {
    size_t dimensions = strspn(internal, "[");
    const char *bottom = internal + dimensions;
    g_autofree char *element =
        !dimensions ? g_strdup(bottom)
        : *bottom && strchr(PRIMITIVE_TYPES, *bottom) && !bottom[1]
            ? spell_type(bottom)
            : g_strndup(bottom + (*bottom == 'L'), strcspn(bottom + (*bottom == 'L'), ";"));
    GString *name = g_string_new(g_strdelimit(element, "/", '.'));
    g_string_replace(name, "+0x", "/0x", 1);
    while (dimensions--) g_string_append(name, "[]");
    return g_string_free(name, false);
}

/* ---- Stacks ---- */

static void read_frame(const Parser *in) {
    uint64_t id = read_id(in);
    const char *method = recall(in->names, read_id(in));
    read_id(in); /* its descriptor */
    const char *source = recall(in->names, read_id(in)), *class = recall(in->class_names, read_u4(in));
    int32_t line = (int32_t)read_u4(in);
    note(in, in->frames, id,
         keep_text(in, line > 0 ? g_strdup_printf("%s.%s(%s:%d)", class, method, source, line)
                                : g_strdup_printf("%s.%s(%s)", class, method,
                                                  line == HPROF_NATIVE_LINE ? "Native Method" : source)));
}

static void read_trace(const Parser *in, uint64_t end) {
    read_u4(in); /* its serial number */
    uint32_t thread = read_u4(in), depth = read_u4(in);
    GPtrArray *stack = g_ptr_array_new();
    while (stack->len < MIN(depth, DEEPEST_STACK) && in->file->position < end)
        g_ptr_array_add(stack, (char *)recall(in->frames, read_id(in)));
    g_hash_table_insert(in->dump->stacks, GUINT_TO_POINTER(thread), stack);
}

/* ---- Classes ---- */

static DumpClass *add_class(const Parser *in, const char *name) {
    DumpClass *class = ARENA_NEW(&in->dump->arena, DumpClass, 1);
    *class = (DumpClass){.name = name, .number = in->dump->classes->len};
    g_ptr_array_add(in->dump->classes, class);
    return class;
}

/* It may be named, defined and used in any order. */
static DumpClass *class_at(Parser *in, uint64_t address) {
    if (!in->latest || in->latest->address != address) in->latest = dump_class_at(in->dump, address);
    if (!in->latest) {
        in->latest = add_class(in, "?");
        in->latest->address = address;
        g_hash_table_insert(in->dump->classes_by_address, &in->latest->address, in->latest);
    }
    return in->latest;
}

static void read_loaded_class(Parser *in) {
    uint32_t serial = read_u4(in);
    DumpClass *class = class_at(in, read_id(in));
    read_u4(in); /* where it was loaded */
    class->name = keep_text(in, source_name(recall(in->names, read_id(in))));
    note(in, in->class_names, serial, class->name);
    if (g_str_equal(class->name, in->class_class->name)) in->class_class = class;
}

static bool read_fields(const Parser *in, DumpValue *fields, uint32_t count, bool are_static) {
    for (DumpValue *field = fields; field < fields + count; field++) {
        *field = (DumpValue){.name = recall(in->names, read_id(in)), .is_static = are_static};
        field->type = dump_read_type(in->file);
        uint32_t size = dump_size_of(in->dump, field->type);
        if (!size) return damaged(in, _("a field has no known type"));
        if (are_static) field->bits = dump_file_read(in->file, size);
    }
    return true;
}

static bool read_class(Parser *in, DumpClass *class) {
    static const char *const held_names[] = {"<super>", "<loader>", "<signers>", "<protection domain>"};
    enum { RESERVED_IDS = 2, HELD_COUNT = G_N_ELEMENTS(held_names) };
    Dump *dump = in->dump;
    if (class->is_defined) return damaged(in, _("a class is there twice"));
    class->is_defined = true;
    in->file->position += SERIAL_SIZE;
    uint64_t held[HELD_COUNT];
    for (size_t i = 0; i < HELD_COUNT; i++) held[i] = read_id(in);
    class->super_address = held[0];
    class->loader = held[1];
    in->file->position += RESERVED_IDS * dump->id_size + 4; /* and the size of an instance */
    for (uint64_t constants = dump_file_read(in->file, 2); constants > 0; constants--) {
        in->file->position += 2;
        dump_file_read(in->file, dump_size_of(dump, dump_read_type(in->file)));
    }
    class->static_count = (uint32_t)dump_file_read(in->file, 2);
    class->statics = ARENA_NEW(&dump->arena, DumpValue, class->static_count + HELD_COUNT);
    if (!read_fields(in, class->statics, class->static_count, true)) return false;
    for (size_t i = 0; i < HELD_COUNT; i++)
        if (held[i])
            class->statics[class->static_count++] = (DumpValue){held_names[i], .type = 'L', .bits = held[i]};
    class->field_count = (uint32_t)dump_file_read(in->file, 2);
    class->fields = ARENA_NEW(&dump->arena, DumpValue, class->field_count + 1);
    return read_fields(in, class->fields, class->field_count, false);
}

static bool link_class(const Parser *in, DumpClass *class) {
    if (class->count && !class->is_defined && class->address)
        return damaged(in, _("the class of some objects is missing"));
    for (uint32_t i = 0; i < class->field_count; i++)
        class->fields[i].is_weak = g_str_equal(class->fields[i].name, "referent") &&
                                   g_str_equal(class->name, "java.lang.ref.Reference");
    uint32_t depth = 0;
    for (const DumpClass *ancestor = class; ancestor; ancestor = ancestor->super) {
        if (++depth > DEEPEST_CLASS) return damaged(in, _("a class is its own superclass"));
        for (uint32_t i = 0; i < ancestor->field_count; i++) {
            if (ancestor->fields[i].type == 'L')
                class->reference_count++;
            else
                class->primitive_bytes += dump_size_of(in->dump, ancestor->fields[i].type);
        }
    }
    return true;
}

static bool link_classes(const Parser *in) {
    const GPtrArray *classes = in->dump->classes;
    for (guint i = 0; i < classes->len; i++) {
        DumpClass *class = classes->pdata[i];
        if (class->super_address) class->super = dump_class_at(in->dump, class->super_address);
    }
    for (guint i = 0; i < classes->len; i++)
        if (!link_class(in, classes->pdata[i])) return false;
    return true;
}

/* ---- The heap ---- */

static bool read_object(Parser *in, HprofSubrecord tag) {
    Dump *dump = in->dump;
    DumpHeader header = dump_read_header(dump, tag);
    DumpClass *class = in->class_class;
    if (tag == HPROF_CLASS_DUMP) {
        if (!read_class(in, class_at(in, header.address))) return false;
    } else if (tag == HPROF_PRIMITIVE_ARRAY_DUMP) {
        const char *types = PRIMITIVE_TYPES, *type = strchr(types, header.element);
        if (!type) return damaged(in, _("an array has no known type"));
        class = in->primitive_arrays[type - types];
    } else {
        class = class_at(in, header.class_address);
    }
    in->file->position += (uint64_t)header.length * (header.element ? dump_size_of(dump, header.element) : 1);
    if (dump->classes->len >= 1U << DUMP_CLASS_BITS) return dump_file_report_size(in->file, in->error);
    class->samples[class->count++ % DUMP_SAMPLES] = dump->objects->len;
    DumpObject object = {header.address, in->start, class->number};
    g_array_append_val(dump->objects, object);
    return true;
}

static bool begin_record(Parser *in) {
    in->start = in->file->position;
    return dump_goes_on(in->dump, DUMP_LISTING, in->start, in->file->size);
}

static bool read_subrecord(Parser *in) {
    if (!begin_record(in)) return false;
    DumpRoot root = {.kind = (HprofSubrecord)dump_file_read(in->file, 1), .depth = UINT32_MAX};
    if (root.kind >= HPROF_CLASS_DUMP && root.kind <= HPROF_PRIMITIVE_ARRAY_DUMP)
        return read_object(in, root.kind);
    root.address = read_id(in);
    switch (root.kind) {
    case HPROF_ROOT_JNI_GLOBAL: read_id(in); break;
    case HPROF_ROOT_JNI_LOCAL:
    case HPROF_ROOT_JAVA_FRAME:
    case HPROF_ROOT_THREAD_OBJECT:
        root.thread = read_u4(in);
        root.depth = read_u4(in); /* of a thread, the serial number of its stack */
        break;
    case HPROF_ROOT_NATIVE_STACK:
    case HPROF_ROOT_THREAD_BLOCK: root.thread = read_u4(in); break;
    case HPROF_ROOT_STICKY_CLASS:
    case HPROF_ROOT_MONITOR_USED:
    case HPROF_ROOT_UNKNOWN: break;
    default: return damaged(in, _("a record of the heap is of no known kind"));
    }
    g_array_append_val(in->dump->roots, root);
    return true;
}

/* ---- The file ---- */

static bool read_record(Parser *in) {
    DumpFile *file = in->file;
    if (!begin_record(in)) return false;
    HprofRecord tag = (HprofRecord)dump_file_read(file, 1);
    file->position += RECORD_TIME_SIZE;
    uint64_t end = read_u4(in);
    end += file->position;
    if (end > file->size) return dump_file_report_cut(file, in->error);
    switch (tag) {
    case HPROF_UTF8: read_name(in, end); break;
    case HPROF_LOAD_CLASS: read_loaded_class(in); break;
    case HPROF_FRAME: read_frame(in); break;
    case HPROF_TRACE: read_trace(in, end); break;
    case HPROF_HEAP_DUMP:
    case HPROF_HEAP_DUMP_SEGMENT:
        in->is_in_segments = tag == HPROF_HEAP_DUMP_SEGMENT;
        in->has_heap = !in->is_in_segments;
        while (file->position < end)
            if (!read_subrecord(in)) return false;
        break;
    case HPROF_HEAP_DUMP_END: in->has_heap = in->is_in_segments; break;
    default:
        if (!tag || tag > HPROF_HEAP_DUMP_END) return damaged(in, _("a record is of no known kind"));
    }
    if (file->position > end) return damaged(in, _("a record is longer than it says"));
    file->position = end;
    return true;
}

static void add_built_in_classes(Parser *in) {
    add_class(in, ""); /* of DUMP_ROOTS */
    in->class_class = add_class(in, "java.lang.Class");
    for (size_t i = 0; i < G_N_ELEMENTS(in->primitive_arrays); i++)
        in->primitive_arrays[i] =
            add_class(in, keep_text(in, source_name((char[]){'[', PRIMITIVE_TYPES[i], 0})));
}

bool dump_read_records(Dump *dump, Error *error) {
    g_autoptr(GHashTable) names = g_hash_table_new(dump_address_hash, g_int64_equal),
                          class_names = g_hash_table_new(dump_address_hash, g_int64_equal),
                          frames = g_hash_table_new(dump_address_hash, g_int64_equal);
    Parser in = {dump, dump->file, error, sizeof HPROF_SIGNATURE, names, class_names, .frames = frames};
    in.file->position = in.start;
    dump->id_size = read_u4(&in);
    in.file->position += sizeof(uint64_t); /* the date */
    if (in.file->position > in.file->size) return dump_file_report_cut(in.file, error);
    if (dump->id_size != 4 && dump->id_size != 8)
        return damaged(&in, _("an address has neither 4 nor 8 bytes"));
    add_built_in_classes(&in);
    while (!in.has_heap)
        if (!read_record(&in)) return false;
    return link_classes(&in);
}
