#include "model/state/metaspace.h"

#include "classfile/modified_utf8.h"

static void free_loader(void *loader) {
    if (loader) g_ptr_array_unref(((ModelLoader *)loader)->classes);
}

static void free_class(void *item) {
    ModelClass *class = item;
    if (!class) return;
    g_ptr_array_unref(class->fields);
    g_ptr_array_unref(class->statics);
}

void model_metaspace_init(ModelMetaspace *metaspace) {
    *metaspace = (ModelMetaspace){
        .loaders = g_ptr_array_new_with_free_func(free_loader),
        .classes = g_ptr_array_new_with_free_func(free_class),
        .unloaded = g_ptr_array_new_with_free_func(free_class),
        .compiled = g_ptr_array_new(),
        .methods = g_ptr_array_new(),
        .classes_by_mirror = g_hash_table_new(NULL, NULL),
        .story = encoder_new(),
    };
}

void model_metaspace_clear(ModelMetaspace *metaspace) {
    g_ptr_array_unref(metaspace->loaders);
    g_ptr_array_unref(metaspace->classes);
    g_ptr_array_unref(metaspace->unloaded);
    g_ptr_array_unref(metaspace->compiled);
    g_ptr_array_unref(metaspace->methods);
    g_hash_table_unref(metaspace->classes_by_mirror);
    encoder_free(metaspace->story);
    arena_clear(&metaspace->arena);
}

/* ---- Questions ---- */

char *model_short_name(const char *name) {
    const char *dot = strrchr(name, '.'), *start = dot ? dot + 1 : name, *dollar = strrchr(start, '$');
    bool is_jdk =
        g_str_has_prefix(name, "java.") || g_str_has_prefix(name, "jdk.") || g_str_has_prefix(name, "sun.");
    bool is_member = dollar && dollar > start && dollar[1] && !g_ascii_isdigit(dollar[1]);
    if (is_member && !is_jdk) start = dollar + 1;
    return g_strndup(start, strcspn(start, "/")); /* a hidden class's name ends in /0x... */
}

uint32_t model_size_in(const ModelClass *class, char letter) {
    return descriptor_is_reference(letter) ? class->reference_size : (uint32_t)descriptor_size(letter);
}

const Code *model_method_code(const ModelMethod *method) {
    const ClassFile *file = method->owner->file;
    return file && method->index < file->method_count ? file->methods[method->index].code : NULL;
}

const ModelClass *model_class_defined_by(const ModelLoader *loader, const char *name) {
    for (uint32_t i = 0; i < loader->classes->len; i++) {
        const ModelClass *class = loader->classes->pdata[i];
        if (g_str_equal(class->name, name)) return class;
    }
    return NULL;
}

const ModelClass *model_class_named(const ModelMetaspace *metaspace, const ModelClass *from,
                                    const char *name) {
    g_autofree char *wanted = g_strdelimit(modified_utf8_to_utf8(name), "/", '.');
    const ModelClass *found = NULL;

    /* Loaders ask their parents first, so the highest one that has the class wins. */
    for (const ModelLoader *loader = from->loader; loader;
         loader = id_list_get(metaspace->loaders, loader->parent)) {
        const ModelClass *class = model_class_defined_by(loader, wanted);
        if (class) found = class;
        if (found && loader == from->loader) break; /* unless this one has defined it all the same */
    }
    return found;
}

static const ModelField *last_field_named(const GPtrArray *fields, const char *name) {
    for (uint32_t i = fields->len; i > 0; i--) {
        const ModelField *field = fields->pdata[i - 1];
        if (g_str_equal(field->name, name)) return field;
    }
    return NULL;
}

/* JVMS 5.4.3.2 */
const ModelField *model_field_named(const ModelClass *class, const char *name) {
    const ModelField *field = last_field_named(class->fields, name);
    if (field && field->owner == class) return field;
    field = last_field_named(class->statics, name);
    for (uint16_t i = 0; !field && i < class->interface_count; i++)
        field = model_field_named(class->interfaces[i], name);
    return field || !class->super ? field : model_field_named(class->super, name);
}

bool model_class_has_initializer(const ModelClass *class) {
    for (uint16_t i = 0; class->file && i < class->file->method_count; i++) {
        if (g_str_equal(class->file->methods[i].name, "<clinit>")) return true;
    }
    return false;
}

bool model_class_is_a(const ModelClass *class, const ModelClass *target) {
    if (class == target) return true;
    if (class->component && target->component) return model_class_is_a(class->component, target->component);
    for (uint16_t i = 0; i < class->interface_count; i++) {
        if (model_class_is_a(class->interfaces[i], target)) return true;
    }
    return class->super && model_class_is_a(class->super, target);
}

bool model_class_extends(const ModelClass *class, const char *name) {
    while (class && !g_str_equal(class->name, name)) class = class->super;
    return class != NULL;
}

/* ---- Optimised methods ---- */

/* An entry is as resolved as its original. The library's are not told of, and count as resolved. */
static void follow_sources(const ModelMethod *method) {
    const ModelCompiled *compiled = method->compiled;
    const ModelClass *class = compiled->scopes[0]->owner;
    ModelClass *copy = (ModelClass *)method->owner;
    copy->state = class->state;
    copy->mirror = class->mirror;
    for (uint32_t i = 0; i < copy->file->constant_count; i++) {
        SourceSpot spot = compiled->provenance->constants[i];
        const ModelClass *source = compiled->scopes[spot.scope]->owner;
        copy->is_resolved[i] = !source->file || source->is_resolved[spot.at];
        copy->resolved_object[i] = source->file ? source->resolved_object[spot.at] : 0;
    }
}

/* Brings the copies of their classes up to date with the class. */
static void compiled_follow_class(ModelMetaspace *metaspace, const ModelClass *class) {
    for (uint32_t i = 0; i < metaspace->compiled->len; i++) {
        const ModelMethod *method = metaspace->compiled->pdata[i];
        bool is_concerned = false;
        for (uint32_t scope = 0; scope < method->compiled->provenance->scope_count; scope++)
            is_concerned |= method->compiled->scopes[scope]->owner == class;
        if (is_concerned) follow_sources(method);
    }
}

static void compiled_fold(ModelMetaspace *metaspace, const CompiledEvent *event, Bytes file) {
    Arena *arena = &metaspace->arena;
    g_auto(Error) error = {0};
    const ClassFile *parsed =
        classfile_parse((Bytes){arena_copy(arena, file.data, file.size), file.size}, arena, &error);
    const Provenance *provenance = provenance_read(parsed, arena);
    ModelCompiled *compiled = ARENA_NEW(arena, ModelCompiled, 1);
    *compiled = (ModelCompiled){event->number, event->is_stepped, provenance,
                                ARENA_NEW(arena, const ModelMethod *, provenance->scope_count)};
    for (uint32_t i = 0; i < provenance->scope_count; i++)
        compiled->scopes[i] = id_list_get(metaspace->methods, provenance->scopes[i].method_ref);

    ModelMethod *method = arena_copy(arena, compiled->scopes[0], sizeof *method);
    ModelClass *owner = arena_copy(arena, method->owner, sizeof *owner);
    owner->file = parsed;
    owner->is_resolved = ARENA_NEW(arena, bool, parsed->constant_count);
    owner->resolved_object = ARENA_NEW(arena, ObjectId, parsed->constant_count);
    method->id = event->id;
    method->owner = owner;
    method->index = 0;
    method->compiled = compiled;
    follow_sources(method);
    id_list_set(metaspace->methods, method->id, method);
    g_ptr_array_add(metaspace->compiled, method);
}

/* ---- Folding ---- */

/* Copies the next string of a tail, and moves past it. */
static const char *take_text(ModelMetaspace *metaspace, const uint8_t **tail) {
    const char *text = (const char *)*tail;
    *tail += strlen(text) + 1;
    return arena_strdup(&metaspace->arena, text);
}

static void fold_loader(ModelMetaspace *metaspace, const LoaderEvent *event, const uint8_t *tail) {
    ModelLoader *loader = id_list_get(metaspace->loaders, event->id);
    if (!loader) {
        loader = ARENA_NEW(&metaspace->arena, ModelLoader, 1);
        loader->classes = g_ptr_array_new();
        id_list_set(metaspace->loaders, event->id, loader);
    }
    *loader = (ModelLoader){
        event->id, event->parent, event->kind, event->object, take_text(metaspace, &tail), loader->classes,
        0};
}

static const char *shorten(ModelMetaspace *metaspace, const ModelClass *class) {
    const char *element =
        class->component ? class->component->short_name : descriptor_primitive_name(class->element);
    g_autofree char *name = element ? g_strconcat(element, "[]", NULL) : model_short_name(class->name);
    return arena_strdup(&metaspace->arena, name);
}

static void fold_class(ModelMetaspace *metaspace, const ClassEvent *event, const uint8_t *tail) {
    ModelLoader *loader = id_list_get(metaspace->loaders, event->loader);
    ModelClass *class = ARENA_NEW(&metaspace->arena, ModelClass, 1);
    *class = (ModelClass){
        .id = event->id,
        .loader = loader,
        .super = id_list_get(metaspace->classes, event->super),
        .component = id_list_get(metaspace->classes, event->component),
        .interfaces = ARENA_NEW(&metaspace->arena, const ModelClass *, event->interface_count),
        .access = event->access,
        .interface_count = event->interface_count,
        .instance_size = event->instance_size,
        .element = event->element,
        .is_user = event->is_user,
        .is_hidden = event->is_hidden,
        .reference_size = event->has_wide_references ? WIDE_REFERENCE_SIZE : REFERENCE_SIZE,
        .statics = g_ptr_array_new(),
    };
    class->fields = class->super ? g_ptr_array_copy(class->super->fields, NULL, NULL) : g_ptr_array_new();
    for (uint16_t i = 0; i < event->interface_count; i++, tail += sizeof(ClassId))
        class->interfaces[i] = id_list_get(metaspace->classes, *(const ClassId *)tail);
    class->name = take_text(metaspace, &tail);
    class->short_name = shorten(metaspace, class);
    id_list_set(metaspace->classes, class->id, class);
    g_ptr_array_add(loader->classes, class);
}

static void fold_field(ModelMetaspace *metaspace, const FieldEvent *event, const uint8_t *tail) {
    ModelClass *class = id_list_get(metaspace->classes, event->class_id);
    ModelField *field = ARENA_NEW(&metaspace->arena, ModelField, 1);
    *field = (ModelField){
        .owner = class, .offset = event->offset, .access = event->access, .is_weak = event->is_weak};
    field->name = take_text(metaspace, &tail);
    field->descriptor = take_text(metaspace, &tail);
    g_ptr_array_add(field->access & ACC_STATIC ? class->statics : class->fields, field);
}

static void fold_class_file(ModelMetaspace *metaspace, const ClassFileEvent *event, Bytes tail) {
    ModelClass *class = id_list_get(metaspace->classes, event->class_id);
    Bytes bytes = {arena_copy(&metaspace->arena, tail.data, tail.size), tail.size};
    g_auto(Error) error = {0};
    class->file = classfile_parse(bytes, &metaspace->arena, &error);
    assert(class->file); /* the VM has parsed the same bytes */
    class->is_resolved = ARENA_NEW(&metaspace->arena, bool, class->file->constant_count);
    class->resolved_object = ARENA_NEW(&metaspace->arena, ObjectId, class->file->constant_count);
}

static void fold_class_state(ModelMetaspace *metaspace, const ClassStateEvent *event) {
    ModelClass *class = id_list_get(metaspace->classes, event->class_id);
    class->state = event->state;
    class->mirror = event->mirror;
    if (class->mirror)
        g_hash_table_insert(metaspace->classes_by_mirror, GUINT_TO_POINTER(class->mirror), class);
    compiled_follow_class(metaspace, class);
}

static void fold_method(ModelMetaspace *metaspace, const MethodEvent *event, const uint8_t *tail) {
    ModelMethod *method = ARENA_NEW(&metaspace->arena, ModelMethod, 1);
    *method = (ModelMethod){.id = event->id,
                            .owner = id_list_get(metaspace->classes, event->class_id),
                            .index = event->index,
                            .access = event->access};
    method->name = take_text(metaspace, &tail);
    method->descriptor = take_text(metaspace, &tail);
    id_list_set(metaspace->methods, method->id, method);
}

static void fold_vtable(ModelMetaspace *metaspace, const VtableEvent *event, Bytes tail) {
    ModelClass *class = id_list_get(metaspace->classes, event->class_id);
    class->vtable_length = (uint32_t)(tail.size / sizeof(MethodId));
    class->vtable = ARENA_NEW(&metaspace->arena, const ModelMethod *, class->vtable_length);
    for (uint32_t i = 0; i < class->vtable_length; i++)
        class->vtable[i] = id_list_get(metaspace->methods, ((const MethodId *)tail.data)[i]);
}

static void fold_resolved(ModelMetaspace *metaspace, const ResolvedEvent *event) {
    ModelClass *class = id_list_get(metaspace->classes, event->class_id);
    class->is_resolved[event->index] = true;
    class->resolved_object[event->index] = event->object;
    compiled_follow_class(metaspace, class);
}

static void fold_usage(ModelMetaspace *metaspace, const MetaspaceEvent *event) {
    ((ModelLoader *)id_list_get(metaspace->loaders, event->loader))->metaspace_used = event->loader_used;
    metaspace->used = event->used;
    metaspace->committed = event->committed;
}

static void fold_unloaded(ModelMetaspace *metaspace, const UnloadedEvent *event) {
    ModelLoader *loader = g_steal_pointer(&metaspace->loaders->pdata[event->loader]);
    for (uint32_t i = 0; i < loader->classes->len; i++) {
        const ModelClass *class = loader->classes->pdata[i];
        g_hash_table_remove(metaspace->classes_by_mirror, GUINT_TO_POINTER(class->mirror));
        g_ptr_array_add(metaspace->unloaded, g_steal_pointer(&metaspace->classes->pdata[class->id]));
    }
    free_loader(loader);
}

void model_metaspace_fold(ModelMetaspace *metaspace, const Event *event) {
    encoder_add(metaspace->story, event);
    switch (event->type) {
    case EVENT_LOADER: fold_loader(metaspace, &event->loader, event->tail.data); break;
    case EVENT_CLASS: fold_class(metaspace, &event->class, event->tail.data); break;
    case EVENT_FIELD: fold_field(metaspace, &event->field, event->tail.data); break;
    case EVENT_CLASS_FILE: fold_class_file(metaspace, &event->class_file, event->tail); break;
    case EVENT_CLASS_STATE: fold_class_state(metaspace, &event->class_state); break;
    case EVENT_METHOD: fold_method(metaspace, &event->method, event->tail.data); break;
    case EVENT_COMPILED: compiled_fold(metaspace, &event->compiled, event->tail); break;
    case EVENT_VTABLE: fold_vtable(metaspace, &event->vtable, event->tail); break;
    case EVENT_RESOLVED: fold_resolved(metaspace, &event->resolved); break;
    case EVENT_METASPACE: fold_usage(metaspace, &event->metaspace); break;
    case EVENT_UNLOADED: fold_unloaded(metaspace, &event->unloaded); break;
    default: g_assert_not_reached();
    }
}
