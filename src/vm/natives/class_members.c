/* java.lang.Class: its fields, methods, record components and annotations, and the constant pool that
 * annotations refer to. */
#include "vm/loading/initialize.h"
#include "vm/loading/load.h"
#include "vm/natives/reflected.h"
#include "vm/natives/tables.h"

#define SELF arg_class(call, 0)

/* The results of a native, gathered as handles that lie one after another. */
typedef struct {
    NativeCall *call;
    Class *element;
    Handle first;
    int32_t count;
} Gathered;

static bool gather_begin(Gathered *gathered, NativeCall *call, const char *element_name) {
    *gathered = (Gathered){call, class_ready(call->thread, element_name), .count = 0};
    return gathered->element && class_link(call->thread, SELF);
}

static bool gather(Gathered *gathered, Ref object) {
    Handle handle = handle_new(gathered->call->thread, object);
    if (gathered->count++ == 0) gathered->first = handle;
    return object;
}

static bool return_gathered(const Gathered *gathered) {
    NativeCall *call = gathered->call;
    Ref array = array_of_new(call->thread, gathered->element, gathered->count);
    for (int32_t i = 0; array && i < gathered->count; i++)
        array_set_ref(call->vm, array, i, gathered->first[i]);
    return return_ref(call, array);
}

static bool is_wanted(const NativeCall *call, uint16_t access) {
    bool only_public = call->args[1].i;
    return !only_public || access & ACC_PUBLIC;
}

static bool get_declared_fields(NativeCall *call) {
    Gathered fields;
    if (!gather_begin(&fields, call, "java/lang/reflect/Field")) return false;
    for (uint32_t i = 0; i < SELF->field_count; i++) {
        const Field *field = &SELF->fields[i];
        if (field->member && is_wanted(call, field->access) &&
            !gather(&fields, reflect_field(call->thread, field)))
            return false;
    }
    return return_gathered(&fields);
}

static bool get_executables(NativeCall *call, bool are_constructors) {
    Gathered methods;
    if (!gather_begin(&methods, call,
                      are_constructors ? "java/lang/reflect/Constructor" : "java/lang/reflect/Method"))
        return false;
    for (uint32_t i = 0; i < SELF->method_count; i++) {
        const Method *method = &SELF->methods[i];
        bool is_of_kind = are_constructors ? method_is_constructor(method) : method->name[0] != '<';
        if (is_of_kind && is_wanted(call, method->access) &&
            !gather(&methods, reflect_method(call->thread, method)))
            return false;
    }
    return return_gathered(&methods);
}

static bool get_declared_methods(NativeCall *call) {
    return get_executables(call, false);
}

static bool get_declared_constructors(NativeCall *call) {
    return get_executables(call, true);
}

static void set_part(Vm *vm, Handle component, const char *field, Ref value) {
    field_set(vm, *component, field, slot_ref(value));
}

static Ref read_record_component(Thread *thread, Class *record, Class *component_class, Reader *in) {
    Vm *vm = thread->vm;
    OPEN_SCOPE(thread);
    const char *name = classfile_text(record->file, read_u2(in), CONSTANT_UTF8);
    const char *descriptor = classfile_text(record->file, read_u2(in), CONSTANT_UTF8);
    uint16_t attribute_count = read_u2(in);
    Bytes attributes = in->rest;
    for (; attribute_count > 0 && read_u2(in); attribute_count--) read_bytes(in, read_u4(in));
    attributes.size -= in->rest.size;
    const Method *accessor =
        name && descriptor
            ? class_declared_method(record, name, scope_keep(thread, g_strconcat("()", descriptor, NULL)))
            : NULL;
    if (!accessor)
        return throw_new(thread, "java/lang/ClassFormatError", "Malformed Record attribute in %s",
                         record->name);

    Handle method = handle_new(thread, reflect_method(thread, accessor));
    Handle component = handle_new(thread, *method ? instance_new(thread, component_class) : 0);
    if (!*component) return 0;
    set_part(vm, component, "clazz", record->mirror);
    set_part(vm, component, "accessor", *method);
    set_part(vm, component, "name", field_get(vm, *method, "name").ref);
    set_part(vm, component, "type", field_get(vm, *method, "returnType").ref);
    set_part(vm, component, "signature", reflect_signature(thread, record, attributes));
    set_part(vm, component, "annotations",
             reflect_attribute(thread, record, attributes, "RuntimeVisibleAnnotations"));
    set_part(vm, component, "typeAnnotations",
             reflect_attribute(thread, record, attributes, "RuntimeVisibleTypeAnnotations"));
    return thread->exception ? 0 : *component;
}

static bool get_record_components(NativeCall *call) {
    Gathered components;
    if (!gather_begin(&components, call, "java/lang/reflect/RecordComponent")) return false;
    Reader in = class_attribute(SELF, "Record");
    for (uint16_t count = read_u2(&in); count > 0; count--) {
        if (!gather(&components, read_record_component(call->thread, SELF, components.element, &in)))
            return false;
    }
    return return_gathered(&components);
}

static bool get_generic_signature(NativeCall *call) {
    return !SELF->file || return_ref(call, reflect_signature(call->thread, SELF, SELF->file->attributes));
}

static bool return_attribute(NativeCall *call, const char *name) {
    return !SELF->file ||
           return_ref(call, reflect_attribute(call->thread, SELF, SELF->file->attributes, name));
}

static bool get_raw_annotations(NativeCall *call) {
    return return_attribute(call, "RuntimeVisibleAnnotations");
}

static bool get_raw_type_annotations(NativeCall *call) {
    return return_attribute(call, "RuntimeVisibleTypeAnnotations");
}

static bool get_constant_pool(NativeCall *call) {
    if (!SELF->file) return true;
    Ref pool = call_new(call->thread, "jdk/internal/reflect/ConstantPool", "()V");
    if (pool) field_set(call->vm, pool, "constantPoolOop", call->args[0]);
    return return_ref(call, pool);
}

const Native class_member_natives[] = {
    {"getDeclaredFields0(Z)[Ljava/lang/reflect/Field;", get_declared_fields},
    {"getDeclaredMethods0(Z)[Ljava/lang/reflect/Method;", get_declared_methods},
    {"getDeclaredConstructors0(Z)[Ljava/lang/reflect/Constructor;", get_declared_constructors},
    {"getRecordComponents0()[Ljava/lang/reflect/RecordComponent;", get_record_components},
    {"getGenericSignature0()" STRING, get_generic_signature},
    {"getRawAnnotations()[B", get_raw_annotations},
    {"getRawTypeAnnotations()[B", get_raw_type_annotations},
    {"getConstantPool()Ljdk/internal/reflect/ConstantPool;", get_constant_pool},
    {0},
};

static bool get_constant_at(NativeCall *call) {
    const ClassFile *file = arg_class(call, 1)->file;
    uint32_t index = (uint32_t)call->args[2].i;
    char wanted = call->method->result_type;
    ConstantTag tag = classfile_tag(file, index);
    if (index == 0 || index >= file->constant_count)
        return throw_new(call->thread, ILLEGAL_ARGUMENT, "Constant pool index out of bounds");
    if (wanted == 'L' && tag == CONSTANT_UTF8) return return_text(call, file->constants[index].text);
    if (wanted != 'L' && tag >= CONSTANT_INTEGER && tag <= CONSTANT_DOUBLE &&
        classfile_constant_type(file, (uint16_t)index) == wanted) {
        return return_slot(call, (Slot){.bits = file->constants[index].bits});
    }
    return throw_new(call->thread, ILLEGAL_ARGUMENT, "Wrong type at constant pool index");
}

const Native constant_pool_natives[] = {
    {"getIntAt0(" OBJECT "I)I", get_constant_at},        {"getLongAt0(" OBJECT "I)J", get_constant_at},
    {"getFloatAt0(" OBJECT "I)F", get_constant_at},      {"getDoubleAt0(" OBJECT "I)D", get_constant_at},
    {"getUTF8At0(" OBJECT "I)" STRING, get_constant_at}, {0},
};

/* The JDK asks through JNI, where looking for a method initialises its class, or an array's element class. */
static bool has_static_initializer(NativeCall *call) {
    Class *bottom = SELF;
    while (bottom->component) bottom = bottom->component;
    return class_initialize(call->thread, bottom) &&
           return_int(call, class_declared_method(SELF, "<clinit>", "()V") != NULL);
}

const Native object_stream_class_natives[] = {{"hasStaticInitializer(" CLASS ")Z", has_static_initializer},
                                              {0}};
