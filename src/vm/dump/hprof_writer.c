/* Writes the heap in the HPROF format: the names and the stacks first, then classes, objects and roots. It
 * allocates nothing in the heap, and runs no Java code. */
#include "events/hprof.h"
#include "vm/heap/roots.h"
#include "vm/interpreter/activation.h"
#include "vm/loading/mirror.h"

enum { ID_SIZE = 8, RECORD_HEADER_SIZE = 9, EMPTY_TRACE = 1, PIECE_SIZE = MB };

/* A record's length has 32 bits, so HotSpot cuts a huge array short too. */
#define LARGEST_ARRAY (2 * (uint64_t)GB - 2 * PIECE_SIZE)

typedef struct {
    Vm *vm;
    DumpSink *sink;
    void *context;
    bool has_failed;
    GByteArray *piece;
    size_t record;     /* where the open one starts in the piece */
    GHashTable *names; /* their IDs, by text */
    uint64_t frame_count;
    uint32_t thread, depth; /* whose roots are being written */
} Writer;

/* ---- Records ---- */

static void store(uint8_t *place, uint64_t value, size_t size) {
    for (size_t i = size; i--; value >>= 8) place[i] = (uint8_t)value;
}

static void put(Writer *out, uint64_t value, size_t size) {
    uint8_t bytes[sizeof value];
    store(bytes, value, size);
    g_byte_array_append(out->piece, bytes, (guint)size);
}

static void put_ref(Writer *out, Ref ref) {
    put(out, (uint64_t)ref * WORD_SIZE, ID_SIZE);
}

static void begin_record(Writer *out, HprofRecord tag) {
    out->record = out->piece->len;
    put(out, tag, 1);
    put(out, 0, RECORD_HEADER_SIZE - 1);
}

static void flush(Writer *out) {
    out->has_failed = out->has_failed || !out->sink(out->context, (Bytes){out->piece->data, out->piece->len});
    g_byte_array_set_size(out->piece, 0);
}

static void end_record(Writer *out) {
    size_t body = out->record + RECORD_HEADER_SIZE;
    store(out->piece->data + body - 4, out->piece->len - body, 4);
}

static void begin_subrecord(Writer *out, HprofSubrecord tag, Ref object) {
    if (out->piece->len >= PIECE_SIZE) {
        end_record(out);
        flush(out);
        begin_record(out, HPROF_HEAP_DUMP_SEGMENT);
    }
    put(out, tag, 1);
    put_ref(out, object);
}

/* ---- Values ---- */

static size_t size_of(char letter) {
    return descriptor_is_reference(letter) ? ID_SIZE : access_size(letter);
}

static void put_type(Writer *out, char letter) {
    const char *types = HPROF_TYPES;
    put(out, (uint64_t)(strchr(types, letter == '[' ? 'L' : letter) - types), 1);
}

static void put_value(Writer *out, Ref holder, size_t offset, char letter) {
    Slot value = access_load(out->vm, holder, offset, letter);
    if (descriptor_is_reference(letter))
        put_ref(out, value.ref);
    else
        put(out, value.bits, size_of(letter));
}

/* ---- Names and stacks ---- */

/* A new name is a record, so it must be asked for once while none is open. */
static uint64_t name_id(Writer *out, const char *name) {
    guint id = GPOINTER_TO_UINT(g_hash_table_lookup(out->names, name));
    if (id) return id;
    id = g_hash_table_size(out->names) + 1;
    g_hash_table_insert(out->names, g_strdup(name), GUINT_TO_POINTER(id));
    begin_record(out, HPROF_UTF8);
    put(out, id, ID_SIZE);
    g_byte_array_append(out->piece, (const uint8_t *)name, (guint)strlen(name));
    end_record(out);
    return id;
}

#define CONSTANT_NAME "<resolved_reference>"

/* int.class and its kin are dumped as plain objects. */
static bool is_dumped(const Class *class) {
    return class && class->mirror && !class->primitive;
}

static bool is_dumped_field(const Field *field, bool is_static) {
    return field->member && !(field->access & ACC_STATIC) == !is_static;
}

static void write_class_name(Writer *out, const Class *class) {
    for (uint32_t i = 0; i < class->field_count; i++) name_id(out, class->fields[i].name);
    /* A hidden class's name has a + where Class.getName() has a slash. */
    g_autofree char *text = g_strdelimit(g_strdelimit(class_java_name(class), "/", '+'), ".", '/');
    uint64_t name = name_id(out, text);
    begin_record(out, HPROF_LOAD_CLASS);
    put(out, class->id, 4);
    put_ref(out, class->mirror);
    put(out, EMPTY_TRACE, 4);
    put(out, name, ID_SIZE);
    end_record(out);
}

static void write_frame(Writer *out, Activation call) {
    const Method *method = call.method;
    const char *source = method->holder->file->source_file;
    const uint64_t ids[] = {++out->frame_count, name_id(out, method->name), name_id(out, method->descriptor),
                            name_id(out, source ? source : "Unknown Source")};
    const Code *code = method->member->code;
    begin_record(out, HPROF_FRAME);
    for (size_t i = 0; i < G_N_ELEMENTS(ids); i++) put(out, ids[i], ID_SIZE);
    put(out, method->holder->id, 4);
    put(out, (uint32_t)(code ? code_written_line_at(code, call.pc) : HPROF_NATIVE_LINE), 4);
    end_record(out);
}

/* Of the frames that have been written after the first `before`. Threads count from 1. */
static void write_trace(Writer *out, uint32_t thread, uint64_t before) {
    begin_record(out, HPROF_TRACE);
    put(out, EMPTY_TRACE + thread, 4);
    put(out, thread, 4);
    put(out, out->frame_count - before, 4);
    while (before < out->frame_count) put(out, ++before, ID_SIZE);
    end_record(out);
}

static void write_stacks(Writer *out) {
    uint32_t serial = 0;
    write_trace(out, serial, 0);
    for (const GList *link = out->vm->scheduler.threads.head; link; link = link->next) {
        const Thread *thread = link->data;
        if (!thread->object) continue;
        uint64_t before = out->frame_count;
        FOR_EACH_ACTIVATION(call, activation_of(thread->frame)) write_frame(out, call);
        write_trace(out, ++serial, before);
    }
}

/* ---- Classes and objects ---- */

static uint32_t instance_bytes(const Class *class) {
    size_t size = 0;
    for (; class; class = class->super)
        for (const Field *field = class->fields; field < class->fields + class->field_count; field++)
            if (is_dumped_field(field, false)) size += size_of(*field->descriptor);
    return (uint32_t)size;
}

/* What a class keeps alive without a field for it is given as static fields, as HotSpot does. */
static uint16_t put_constants(Writer *out, const Class *class, uint16_t count) {
    for (uint32_t i = 0; class->constants && i < class->file->constant_count && count < UINT16_MAX; i++) {
        if (!class->constants[i].object) continue;
        put(out, name_id(out, CONSTANT_NAME), ID_SIZE);
        put_type(out, 'L');
        put_ref(out, class->constants[i].object);
        count++;
    }
    return count;
}

static void put_fields(Writer *out, const Class *class, bool are_static) {
    size_t place = out->piece->len;
    uint16_t count = 0;
    put(out, 0, sizeof count);
    for (const Field *field = class->fields; field < class->fields + class->field_count; field++) {
        if (!is_dumped_field(field, are_static)) continue;
        put(out, name_id(out, field->name), ID_SIZE);
        put_type(out, *field->descriptor);
        if (are_static) put_value(out, class->mirror, field->offset, *field->descriptor);
        count++;
    }
    if (are_static) count = put_constants(out, class, count);
    store(out->piece->data + place, count, sizeof count);
}

static void write_class(Writer *out, Class *class) {
    begin_subrecord(out, HPROF_CLASS_DUMP, class->mirror);
    put(out, EMPTY_TRACE, 4);
    /* The third is its signers, and the last two are reserved. */
    const Ref refs[6] = {class->super ? class->super->mirror : 0, class->loader->object, 0,
                         mirror_protection_domain(out->vm, class)};
    for (size_t i = 0; i < G_N_ELEMENTS(refs); i++) put_ref(out, refs[i]);
    put(out, instance_bytes(class), 4);
    put(out, 0, 2); /* constants */
    put_fields(out, class, true);
    put_fields(out, class, false);
    if (!class->loader->object) begin_subrecord(out, HPROF_ROOT_STICKY_CLASS, class->mirror);
}

static void write_instance(Writer *out, Ref ref, const Class *class) {
    begin_subrecord(out, HPROF_INSTANCE_DUMP, ref);
    put(out, EMPTY_TRACE, 4);
    put_ref(out, class->mirror);
    put(out, instance_bytes(class), 4);
    for (; class; class = class->super)
        for (const Field *field = class->fields; field < class->fields + class->field_count; field++)
            if (is_dumped_field(field, false)) put_value(out, ref, field->offset, *field->descriptor);
}

static void write_array(Writer *out, Ref ref, const Class *class) {
    bool has_references = class->element == 'L';
    int32_t length =
        (int32_t)MIN((uint64_t)array_length(out->vm, ref), LARGEST_ARRAY / size_of(class->element));
    begin_subrecord(out, has_references ? HPROF_OBJECT_ARRAY_DUMP : HPROF_PRIMITIVE_ARRAY_DUMP, ref);
    put(out, EMPTY_TRACE, 4);
    put(out, (uint32_t)length, 4);
    if (has_references)
        put_ref(out, class->mirror);
    else
        put_type(out, class->element);
    if (class->element_size == 1)
        g_byte_array_append(out->piece, array_data(out->vm, ref), (guint)length);
    else
        for (int32_t i = 0; i < length; i++)
            put_value(out, ref, array_offset(class->element_size, i), class->element);
}

static void write_objects(Writer *out) {
    Vm *vm = out->vm;
    tlabs_make_walkable(vm);
    for (const Space *space = NULL; (space = heap_next_part(&vm->heap, space));) {
        for (uint8_t *at = space->bottom; at < space->top && !out->has_failed;
             at += object_size(vm, (Object *)at)) {
            Ref ref = object_ref(vm, at);
            const Class *class = class_of(vm, ref);
            if (!object_is_there((Object *)at)) continue;
            if (class->element)
                write_array(out, ref, class);
            else if (class != vm->known.class_class || !is_dumped(mirror_class(vm, ref)) ||
                     mirror_class(vm, ref)->mirror != ref)
                write_instance(out, ref, class);
        }
    }
}

/* ---- Roots ---- */

static void write_local_root(Writer *out, HprofSubrecord tag, Ref object) {
    if (!object) return;
    begin_subrecord(out, tag, object);
    put(out, out->thread, 4);
    put(out, out->depth, 4);
}

static void write_slot(void *context, Ref *place) {
    write_local_root(context, HPROF_ROOT_JAVA_FRAME, *place);
}

static void write_handle(void *context, Ref *place) {
    write_local_root(context, HPROF_ROOT_JNI_LOCAL, *place);
}

static void write_thread(Writer *out, Thread *thread) {
    begin_subrecord(out, HPROF_ROOT_THREAD_OBJECT, thread->object);
    put(out, ++out->thread, 4);
    put(out, EMPTY_TRACE + out->thread, 4);
    out->depth = 0;
    FOR_EACH_ACTIVATION(call, activation_of(thread->frame)) {
        if (!call.scope) roots_visit_frame((Frame *)call.frame, write_slot, out);
        out->depth++;
    }
    out->depth = UINT32_MAX;
    roots_visit_held(thread, write_handle, out);
}

/* A class's own roots are told with it, so that a loader which can be unloaded does not look like a root. */
static void write_roots(Writer *out) {
    Vm *vm = out->vm;
    for (const GList *link = vm->scheduler.threads.head; link; link = link->next)
        if (((Thread *)link->data)->object) write_thread(out, link->data);
    for (guint i = 0; i < vm->heap.roots->len; i++) {
        const Root *root = &g_array_index(vm->heap.roots, Root, i);
        if (!root->place || root->owner || !*root->place) continue;
        begin_subrecord(out, HPROF_ROOT_JNI_GLOBAL, *root->place);
        put(out, i + 1, ID_SIZE);
    }
}

bool vm_dump_heap(Vm *vm, DumpSink *sink, void *context) {
    g_autoptr(GByteArray) piece = g_byte_array_new();
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Writer out = {vm, sink, context, .piece = piece, .names = names};
    const GPtrArray *classes = vm->metaspace.classes;
    g_byte_array_append(piece, (const uint8_t *)HPROF_SIGNATURE, sizeof HPROF_SIGNATURE);
    put(&out, ID_SIZE, 4);
    put(&out, (uint64_t)(os_date(vm) / NANOSECONDS_PER_MILLISECOND), 8);
    name_id(&out, CONSTANT_NAME);
    for (guint i = 0; i < classes->len; i++)
        if (is_dumped(classes->pdata[i])) write_class_name(&out, classes->pdata[i]);
    write_stacks(&out);

    begin_record(&out, HPROF_HEAP_DUMP_SEGMENT);
    for (guint i = 0; i < classes->len; i++)
        if (is_dumped(classes->pdata[i])) write_class(&out, classes->pdata[i]);
    write_objects(&out);
    write_roots(&out);
    end_record(&out);
    begin_record(&out, HPROF_HEAP_DUMP_END);
    flush(&out);
    return !out.has_failed;
}
