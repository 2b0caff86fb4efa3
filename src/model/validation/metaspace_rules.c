/* Loaders, classes and their members. Each is described once, and after all that it names, so there can be
 * no cycle among them. */
#include "classfile/bytecode.h"
#include "model/validation/rules.h"

/* Searches go through an interface once for each way that leads to it, which can double with every level. */
enum { MOST_WAYS_UP = 50 * 1000 };

/* ---- Loaders ---- */

static bool loader_is_sound(Validator *validator, const LoaderEvent *event, Bytes name) {
    const Model *model = validator->model;
    const ModelLoader *known = model_loader(model, event->id), *parent = model_loader(model, event->parent);
    int level = 0;
    for (const ModelLoader *above = parent; above; above = model_loader(model, above->parent)) level++;
    return tail_is_text(name) && event->kind == MIN(event->id - 1, LOADER_CUSTOM) &&
           (parent ? event->parent < event->id : event->parent == 0 && event->kind == LOADER_BOOTSTRAP) &&
           level < MOST_LEVELS && (!known || known->parent == event->parent) &&
           validator_make_room(validator, model->metaspace.loaders, event->id) &&
           validator_charge(validator, sizeof(ModelLoader) + name.size);
}

static bool unloaded_is_sound(Validator *validator, const ModelLoader *loader) {
    if (!loader || loader->kind != LOADER_CUSTOM) return false;
    validator->has_unloaded = true;
    return true;
}

static bool is_complete_class(const Model *model, const ModelClass *class) {
    bool is_complete = (!class->super || is_still_loaded(model, class->super)) &&
                       (!class->component || is_still_loaded(model, class->component));
    for (uint16_t i = 0; i < class->interface_count; i++)
        is_complete &= is_still_loaded(model, class->interfaces[i]);
    for (uint32_t i = 0; i < class->vtable_length; i++)
        is_complete &= is_still_loaded(model, class->vtable[i]->owner);
    return is_complete;
}

static bool all_have_their_class(const Model *model) {
    const ObjectTable *objects = &model->heap.objects;
    for (const ModelObject *object = object_table_next(objects, 0); object;
         object = object_table_next(objects, object->id)) {
        if (!is_still_loaded(model, object->class)) return false;
    }
    return true;
}

bool unloading_is_complete(const Model *model) {
    bool is_complete = true;
    for (LoaderId id = 0; id < model->metaspace.loaders->len; id++) {
        const ModelLoader *loader = model_loader(model, id);
        is_complete &= !loader || !loader->parent || model_loader(model, loader->parent);
    }
    for (ClassId id = 0; id < model->metaspace.classes->len; id++)
        is_complete &= !model_class(model, id) || is_complete_class(model, model_class(model, id));
    is_complete &= all_have_their_class(model);
    for (ThreadId id = 0; id < model->threads->len; id++) {
        const ModelThread *thread = model_thread(model, id);
        for (uint32_t depth = 0; thread && depth < thread->depth; depth++)
            is_complete &= method_is_still_loaded(model, thread->frames[depth].method);
    }
    return is_complete;
}

/* ---- Classes ---- */

/* `class` may be NULL. Each way up from it uses one of `ways_left`. */
static bool can_be_searched(const ModelClass *class, int level, int *ways_left) {
    if (!class) return true;
    if (level >= MOST_LEVELS || --*ways_left < 0) return false;
    for (uint16_t i = 0; i < class->interface_count; i++) {
        if (!can_be_searched(class->interfaces[i], level + 1, ways_left)) return false;
    }
    return can_be_searched(class->super, level + 1, ways_left) &&
           can_be_searched(class->component, level + 1, ways_left);
}

static bool has_sound_ancestors(const Model *model, const ClassEvent *event, const ClassId *interfaces) {
    int ways_left = MOST_WAYS_UP;
    for (uint16_t i = 0; i < event->interface_count; i++) {
        const ModelClass *interface = model_class(model, interfaces[i]);
        if (!interface || interface->element || !can_be_searched(interface, 1, &ways_left)) return false;
    }
    const ModelClass *super = model_class(model, event->super),
                     *component = model_class(model, event->component);
    bool holds_super =
        !super || (!super->element &&
                   (event->element ? !super->fields->len : event->instance_size >= super->instance_size));
    return (super || !event->super) && holds_super &&
           (event->element == 'L' ? component != NULL : !event->component) &&
           can_be_searched(super, 1, &ways_left) && can_be_searched(component, 1, &ways_left);
}

static bool class_is_sound(Validator *validator, const ClassEvent *event, Bytes tail) {
    const Model *model = validator->model;
    size_t ids_size = event->interface_count * sizeof(ClassId);
    if (tail.size <= ids_size + 1 || !tail_is_text((Bytes){tail.data + ids_size, tail.size - ids_size}) ||
        !strchr("ZBCSIFJDL", event->element) || !model_loader(model, event->loader) ||
        event->id < model->metaspace.classes->len ||
        !has_sound_ancestors(model, event, (const ClassId *)tail.data))
        return false;
    const ModelClass *super = model_class(model, event->super),
                     *component = model_class(model, event->component);
    size_t inherited =
        (super ? super->fields->len * sizeof(void *) : 0) + (component ? strlen(component->short_name) : 0);
    return validator_make_room(validator, model->metaspace.classes, event->id) &&
           validator_charge(validator, 2 * (sizeof(ModelClass) + tail.size) + inherited);
}

static bool class_file_is_sound(Validator *validator, const ModelClass *class, Bytes bytes) {
    if (!class || class->file || class->element || is_source_of_optimised_code(validator->model, class))
        return false;
    g_auto(Arena) arena = {0};
    g_auto(Error) error = {0};
    const ClassFile *file = classfile_parse(bytes, &arena, &error);
    return file && validator_charge(validator, bytes.size + 2 * arena.used) &&
           frames_fit_file(validator, class, file);
}

static bool vtable_is_sound(Validator *validator, const ModelClass *class, Bytes tail) {
    const Model *model = validator->model;
    for (size_t i = 0; i < tail.size / sizeof(MethodId); i++) {
        const ModelMethod *method = id_list_get(model->metaspace.methods, ((const MethodId *)tail.data)[i]);
        if (!method || !is_still_loaded(model, method->owner)) return false;
    }
    return class && class->file && class->super && validator_charge(validator, 2 * tail.size);
}

static bool class_state_is_sound(const Model *model, const ClassStateEvent *event) {
    const ModelClass *class = model_class(model, event->class_id),
                     *mirrored = g_hash_table_lookup(model->metaspace.classes_by_mirror,
                                                     GUINT_TO_POINTER(event->mirror));
    return class && (class->mirror ? event->mirror == class->mirror : !mirrored);
}

/* ---- Members ---- */

static bool field_is_sound(Validator *validator, const FieldEvent *event, Bytes tail) {
    const ModelClass *class = model_class(validator->model, event->class_id);
    size_t size = sizeof(ModelField) + tail.size;
    const char *name = tail_take_text(&tail), *descriptor = tail_take_text(&tail);
    if (!class || class->element || !name || !descriptor || !descriptor_is_field(descriptor)) return false;
    uint32_t width = model_size_in(class, *descriptor);
    return event->offset >= OBJECT_HEADER_SIZE && event->offset % width == 0 &&
           (event->access & ACC_STATIC || event->offset + width <= class->instance_size) &&
           class->id + 1 == validator->model->metaspace.classes->len && validator_charge(validator, size);
}

static bool method_is_sound(Validator *validator, const MethodEvent *event, Bytes tail) {
    const ModelMetaspace *metaspace = &validator->model->metaspace;
    size_t size = sizeof(ModelMethod) + tail.size;
    const char *name = tail_take_text(&tail), *descriptor = tail_take_text(&tail);
    return name && descriptor && descriptor_is_method(descriptor) &&
           model_class(validator->model, event->class_id) && !id_list_get(metaspace->methods, event->id) &&
           validator_make_room(validator, metaspace->methods, event->id) && validator_charge(validator, size);
}

bool metaspace_event_is_sound(Validator *validator, const Event *event) {
    const Model *model = validator->model;
    const ModelClass *class;
    if (!validator_can_afford(validator, event->tail.size)) return false; /* the model keeps these events */
    switch (event->type) {
    case EVENT_LOADER: return loader_is_sound(validator, &event->loader, event->tail);
    case EVENT_METASPACE: return model_loader(model, event->metaspace.loader) != NULL;
    case EVENT_UNLOADED: return unloaded_is_sound(validator, model_loader(model, event->unloaded.loader));
    case EVENT_CLASS: return class_is_sound(validator, &event->class, event->tail);
    case EVENT_CLASS_FILE:
        return class_file_is_sound(validator, model_class(model, event->class_file.class_id), event->tail);
    case EVENT_VTABLE:
        return vtable_is_sound(validator, model_class(model, event->vtable.class_id), event->tail);
    case EVENT_CLASS_STATE: return class_state_is_sound(model, &event->class_state);
    case EVENT_FIELD: return field_is_sound(validator, &event->field, event->tail);
    case EVENT_METHOD: return method_is_sound(validator, &event->method, event->tail);
    case EVENT_RESOLVED:
        class = model_class(model, event->resolved.class_id);
        return class && class->file && event->resolved.index < class->file->constant_count;
    default: return false;
    }
}

/* ---- Mixed mode ---- */

/* Mixed mode. An optimised method brings its own class file, whose provenance points into other methods. */

typedef struct {
    Validator *validator;
    const Provenance *provenance;
} Sources;

static const ModelMethod *method_of(const Sources *sources, uint32_t scope) {
    return id_list_get(sources->validator->model->metaspace.methods,
                       sources->provenance->scopes[scope].method_ref);
}

/* Nobody looks into a method whose code is not known. */
static bool is_instruction(const Sources *sources, SourceSpot spot) {
    const ModelMethod *method = method_of(sources, spot.scope);
    return pc_fits_file(sources->validator, method, method->owner->file, spot.at);
}

static bool is_allocation(const Sources *sources, SourceSpot spot) {
    const Code *code = model_method_code(method_of(sources, spot.scope));
    if (!code || !is_instruction(sources, spot)) return !code;
    Opcode opcode = bytecode_at(code, spot.at).opcode;
    return opcode == OP_new || opcode == OP_newarray || opcode == OP_anewarray || opcode == OP_multianewarray;
}

static bool is_constant(const Sources *sources, SourceSpot spot) {
    const ClassFile *file = method_of(sources, spot.scope)->owner->file;
    return !file || spot.at < file->constant_count;
}

/* A scope comes after that of its call. */
static bool scopes_are_sound(const Sources *sources) {
    for (uint32_t i = 0; i < sources->provenance->scope_count; i++) {
        const ModelMethod *method = method_of(sources, i);
        if (!method || method->compiled || !is_still_loaded(sources->validator->model, method->owner) ||
            !is_instruction(sources, sources->provenance->scopes[i].call))
            return false;
    }
    return true;
}

static bool spots_are_sound(const Sources *sources, const ClassFile *file) {
    const Provenance *provenance = sources->provenance;
    bool is_sound = is_instruction(sources, (SourceSpot){0, (uint16_t)MAX(provenance->loop_pc, 0)});
    for (uint32_t pc = 0; is_sound && pc < file->methods->code->bytes.size; pc++)
        is_sound = is_instruction(sources, provenance->instructions[pc]);
    for (uint32_t i = 0; is_sound && i < file->constant_count; i++)
        is_sound = is_constant(sources, provenance->constants[i]);
    for (uint32_t i = 0; is_sound && i < provenance->allocation_count; i++) {
        const JudgedAllocation *allocation = &provenance->allocations[i];
        is_sound =
            is_allocation(sources, allocation->spot) && is_instruction(sources, allocation->verdict.decider);
    }
    for (uint32_t i = 0; is_sound && i < provenance->remark_count; i++)
        is_sound = is_instruction(sources, provenance->remarks[i].spot);
    return is_sound;
}

static bool compiled_is_sound(Validator *validator, MethodId id, Bytes bytes) {
    const GPtrArray *methods = validator->model->metaspace.methods;
    g_auto(Arena) arena = {0}, flow = {0};
    g_auto(Error) error = {0};
    const ClassFile *file = classfile_parse(bytes, &arena, &error);
    const Sources sources = {validator, file ? provenance_read(file, &arena) : NULL};
    return sources.provenance && !id_list_get(methods, id) &&
           flow_analyse(file, file->methods, &flow, &error) && scopes_are_sound(&sources) &&
           spots_are_sound(&sources, file) && validator_make_room(validator, methods, id) &&
           validator_charge(validator, bytes.size + 2 * arena.used);
}

bool is_source_of_optimised_code(const Model *model, const ModelClass *class) {
    for (uint32_t i = 0; i < model->metaspace.compiled->len; i++) {
        const ModelCompiled *compiled = ((const ModelMethod *)model->metaspace.compiled->pdata[i])->compiled;
        for (uint32_t scope = 0; scope < compiled->provenance->scope_count; scope++) {
            if (compiled->scopes[scope]->owner == class) return true;
        }
    }
    return false;
}

static bool machine_code_is_sound(Validator *validator, const MachineCodeEvent *event, Bytes tail) {
    const ModelMethod *version = id_list_get(validator->model->metaspace.methods, event->method);
    size_t paid = model_machine_code(&validator->model->compiler, event->method).tail_size;
    if (!version || !version->compiled || !validator_charge(validator, tail.size - MIN(tail.size, paid)))
        return false;
    g_auto(Arena) arena = {0};
    const MachineListing *listing = machine_listing_read(tail, event->size, &arena);
    for (uint32_t i = 0; listing && i < listing->instruction_count; i++) {
        const MachineInstruction *instruction = &listing->instructions[i];
        if (instruction->note >= NOTE_COUNT || instruction->pc >= model_method_code(version)->bytes.size)
            return false;
    }
    return listing || tail.size == 0;
}

bool compiler_event_is_sound(Validator *validator, const Event *event) {
    const Model *model = validator->model;
    const ModelMethod *method;
    switch (event->type) {
    case EVENT_COMPILED: return compiled_is_sound(validator, event->compiled.id, event->tail);
    case EVENT_HEAT:
        method = id_list_get(model->metaspace.methods, event->heat.method);
        return model->compiler.is_on && method && !method->compiled;
    case EVENT_MACHINE_CODE: return machine_code_is_sound(validator, &event->machine_code, event->tail);
    case EVENT_SAMPLES:
        return event->tail.size % sizeof(SampledStretch) == 0 &&
               event->tail.size / sizeof(SampledStretch) <= SAMPLED_STRETCHES;
    case EVENT_CODE_CACHE: return true;
    default: return false;
    }
}
