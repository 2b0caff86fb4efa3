#include "model/dump/dump_model.h"

#include "model/dump/queries.h"
#include "model/folding/fold.h"
#include "model/state/library.h"

#define ANY_OBJECT "Ljava/lang/Object;"

enum {
    ONLY_LOADER = 1,
    LARGEST_MODEL = 128 * MB, /* beyond which arrays of references are abridged too */
    MOST_OWNERS = 4,
    MOST_FIELDS = 4 * KB,
};

/* ---- Classes ---- */

static void fold_with_texts(const DumpModel *dumped, Event event, const char *first, const char *second) {
    g_autoptr(GString) tail = g_string_new(first);
    g_string_append(g_string_append_c(tail, 0), second);
    event.tail = (Bytes){(const uint8_t *)tail->str, tail->len + 1};
    model_metaspace_fold(&dumped->model->metaspace, &event);
}

static bool is_users(const DumpClass *class) {
    static const char *const packages[] = {"java.", "javax.", "jdk.", "sun.", "com.sun."};
    for (size_t i = 0; i < G_N_ELEMENTS(packages); i++)
        if (g_str_has_prefix(class->name, packages[i])) return false;
    return true;
}

static const DumpClass *class_named(const Dump *dump, const char *name, uint64_t loader) {
    for (guint i = 1; i < dump->classes->len; i++) {
        const DumpClass *class = dump->classes->pdata[i];
        if (class->loader == loader && g_str_equal(class->name, name)) return class;
    }
    return NULL;
}

/* Before Java 21, HotSpot dumps the fields of each class from the last to the first. */
static bool are_fields_reversed(const Dump *dump) {
    const DumpClass *string = class_named(dump, "java.lang.String", 0);
    return string && string->field_count &&
           g_str_equal(string->fields[string->field_count - 1].name, "value");
}

/* The letter of its elements, or 0. */
static char element_of(const DumpClass *class) {
    if (!g_str_has_suffix(class->name, "[]")) return 0;
    for (const char *letter = "ZCFDBSIJ"; *letter; letter++) {
        const char *name = descriptor_primitive_name(*letter);
        if (g_str_has_prefix(class->name, name) && g_str_equal(class->name + strlen(name), "[]"))
            return *letter;
    }
    return 'L';
}

/* A dump does not say how a field is declared. For each of the class's own, this gives a class of what it
 * refers to in a few instances, or NULL. */
static GPtrArray *guess_types(const Dump *dump, const DumpClass *class, DumpIndex instance) {
    GPtrArray *types = g_ptr_array_new();
    g_ptr_array_set_size(types, (int)class->field_count);
    for (uint32_t i = 0; class->field_count && i <= MIN(class->count, DUMP_SAMPLES); i++) {
        DumpIndex sample = i ? class->samples[i - 1] : instance;
        if (dump_class_of(dump, sample) != class || dump_header_of(dump, sample).tag != HPROF_INSTANCE_DUMP)
            continue;
        g_autoptr(GArray) values = dump_values(dump, sample, class->field_count);
        for (guint j = 0; j < values->len; j++) {
            const DumpValue *value = &g_array_index(values, DumpValue, j);
            DumpIndex target = value->is_weak ? DUMP_NONE : dump_target(dump, sample, value);
            if (target != DUMP_NONE && !types->pdata[j]) types->pdata[j] = dump_class_of(dump, target);
        }
    }
    return types;
}

static char *descriptor_of(const DumpValue *field, const DumpClass *type) {
    if (field->type != 'L') return g_strndup(&field->type, 1);
    if (!type) return g_strdup(ANY_OBJECT);
    size_t length = strcspn(type->name, "[");
    return g_strdelimit(g_strdup_printf("%sL%.*s;", type->name[length] ? "[" : "", (int)length, type->name),
                        ".", '/');
}

static uint32_t size_of_field(char type) {
    return type == 'L' ? REFERENCE_SIZE : (uint32_t)descriptor_size(type);
}

/* An instance has its values in the order of the dump, where the class's own come first. So those of a class
 * are counted from the end. */
static void define_fields(const DumpModel *dumped, const DumpClass *class, uint32_t end, DumpIndex instance) {
    g_autoptr(GPtrArray) types = guess_types(dumped->dump, class, instance);
    bool is_reversed = are_fields_reversed(dumped->dump);
    for (uint32_t i = 0; i < class->field_count; i++) {
        uint32_t index = is_reversed ? class->field_count - 1 - i : i;
        const DumpValue *field = &class->fields[index];
        g_autofree char *descriptor = descriptor_of(field, types->pdata[index]);
        FieldEvent event = {class->number, end - (index + 1) * DUMP_WORD, .is_weak = field->is_weak};
        fold_with_texts(dumped, (Event){EVENT_FIELD, .field = event}, field->name, descriptor);
    }
}

static const ModelClass *define(const DumpModel *dumped, const DumpClass *class, DumpIndex instance) {
    const ModelClass *known = class ? model_class(dumped->model, class->number) : NULL;
    if (!class || known) return known;
    char element = element_of(class);
    g_autofree char *inner = element == 'L' ? g_strndup(class->name, strlen(class->name) - 2) : NULL;
    const ModelClass *super = element || (class->super && element_of(class->super))
                                  ? NULL
                                  : define(dumped, class->super, instance),
                     *component =
                         inner ? define(dumped, class_named(dumped->dump, inner, class->loader), instance)
                               : NULL;
    uint32_t size = (super ? super->instance_size : 0) + (element ? 0 : class->field_count * DUMP_WORD);
    ClassEvent event = {class->number,
                        super ? super->id : 0,
                        component ? component->id : 0,
                        ONLY_LOADER,
                        size,
                        .element = element,
                        .is_user = element ? component && component->is_user : is_users(class)};
    fold_with_texts(dumped, (Event){EVENT_CLASS, .class = event}, class->name, "");
    if (!element) define_fields(dumped, class, size, instance);
    return model_class(dumped->model, class->number);
}

/* ---- Objects ---- */

typedef struct {
    const Dump *dump;
    ModelObject *object;
    uint32_t edge; /* that of the next strong reference */
    uint32_t count;
} Copying;

static bool copy_value(void *context, const DumpValue *value) {
    Copying *copying = context;
    ModelObject *object = copying->object;
    uint64_t bits = value->bits, taken = ++copying->count * (uint64_t)DUMP_WORD;
    uint32_t size = size_of_field(value->type);
    uint64_t offset = value->name ? object->size - taken : model_element_offset(object->class, value->index);
    if (value->name ? taken > object->size : offset + size > object_known_size(object)) return false;
    if (value->type == 'L') bits = bits && !value->is_weak ? dump_edge(copying->dump, copying->edge++) : 0;
    bits = GUINT64_TO_LE(bits);
    memcpy(object->bytes + offset, &bits, size);
    return true;
}

/* See library_is_placeholder. */
static bool is_constant_of_jdk(const Dump *dump, DumpIndex index) {
    DumpIndex holder = dump->referrer[index];
    const DumpClass *class =
        holder == DUMP_NONE ? NULL : dump_class_at(dump, dump_object(dump, holder)->address);
    return class && !is_users(class);
}

static const ModelObject *fetch(void *context, ObjectId id) {
    const DumpModel *dumped = context;
    const Dump *dump = dumped->dump;
    ObjectTable *table = &dumped->model->heap.objects;
    if (id == DUMP_ROOTS || id >= dump->objects->len) return NULL;
    if (object_table_find(table, id)) return object_table_find(table, id);
    const ModelClass *class = define(dumped, dump_class_of(dump, id), id);
    DumpHeader header = dump_header_of(dump, id);
    if (header.element != class->element || header.length > INT32_MAX ||
        (header.element && !strchr(class->short_name, '[')))
        return NULL;

    ModelObject like = {id, .class = class, .size = class->instance_size, .length = -1,
                        .is_freed = dump->dominator[id] == DUMP_NONE};
    if (!class->super && !class->element && is_constant_of_jdk(dump, id)) like.space = SPACE_RUNTIME;
    if (header.element) {
        like.length = (int32_t)header.length;
        like.size = model_element_offset(class, header.length);
        like.is_abridged =
            like.size > ABRIDGED_SIZE && (header.element != 'L' || table->bytes + like.size > LARGEST_MODEL);
    }
    ModelObject *object = object_table_add(table, &like);
    if (header.tag == HPROF_CLASS_DUMP)
        g_hash_table_insert(dumped->model->metaspace.classes_by_mirror, GUINT_TO_POINTER(id),
                            (void *)define(dumped, dump_class_at(dump, header.address), id));
    else
        dump_visit_values(dump, id, header, copy_value, &(Copying){dump, object, dump->first_edge[id], 0});
    return object;
}

/* ---- Where the picture starts ---- */

static bool is_part_of(const Model *model, const ModelObject *part, const ModelObject *whole) {
    return library_array(model, whole) == part || library_unwrapped(model, whole) == part ||
           (library_may_have_summary(whole) && part->length >= 0 &&
            model_follow(model, whole, "value") == part);
}

DumpIndex dump_model_owner(const DumpModel *dumped, DumpIndex object) {
    const Model *model = dumped->model;
    for (int i = 0; i < MOST_OWNERS; i++) {
        const ModelObject *part = model_object(model, object),
                          *whole = model_object(model, dumped->dump->referrer[object]);
        if (!part || !whole || !is_part_of(model, part, whole)) break;
        object = whole->id;
    }
    return object;
}

/* The static fields of an object that is a class: all of them, or those that lead to `only`. */
static void hold_statics(const DumpModel *dumped, DumpIndex holder, DumpIndex only) {
    const Dump *dump = dumped->dump;
    if (!holder || holder == DUMP_NONE || dump_header_of(dump, holder).tag != HPROF_CLASS_DUMP) return;
    g_autoptr(GArray) values = dump_values(dump, holder, MOST_FIELDS);
    bool is_reversed = are_fields_reversed(dump);
    for (guint i = 0; i < values->len; i++) {
        const DumpValue *value = &g_array_index(values, DumpValue, is_reversed ? values->len - 1 - i : i);
        HeldReference held = {dump_target(dump, holder, value), value->name, .place.kind = LOCATION_STATIC};
        if (held.target != DUMP_NONE && *value->name != '<' && (only == DUMP_NONE || held.target == only))
            g_array_append_val(dumped->held, held);
    }
}

DumpModel *dump_model_new(const Dump *dump, DumpIndex object) {
    DumpModel *dumped = g_new(DumpModel, 1);
    *dumped = (DumpModel){dump, model_new(), .held = g_array_new(false, false, sizeof(HeldReference))};
    Model *model = dumped->model;
    model->fetch = fetch;
    model->fetch_context = dumped;
    model->heap.is_summarised = true;
    model->heap.shape = (HeapShape){.space_count = 1, .spaces = {{"heap", ROLE_WHOLE}}};
    fold_with_texts(dumped, (Event){EVENT_LOADER, .loader = {.id = ONLY_LOADER}}, "", "");

    DumpIndex start = dumped->start = dump_model_owner(dumped, object);
    hold_statics(dumped, start, DUMP_NONE);
    if (!dumped->held->len) hold_statics(dumped, dump->referrer[start], start);
    if (!dumped->held->len) g_array_append_vals(dumped->held, &(HeldReference){.target = start}, 1);
    return dumped;
}

void dump_model_free(DumpModel *dumped) {
    if (!dumped) return;
    model_free(dumped->model);
    g_array_unref(dumped->held);
    g_free(dumped);
}
