/* Makes the objects of java.lang.reflect, and has the natives of Field, Executable and their accessors. */
#include "vm/natives/reflected.h"

#include "vm/loading/dispatch.h"
#include "vm/loading/initialize.h"
#include "vm/loading/load.h"
#include "vm/loading/resolve.h"
#include "vm/natives/tables.h"

static Class *holder_of(const Vm *vm, Ref object) {
    return mirror_class(vm, field_get(vm, object, "clazz").ref);
}

Field *reflected_field(const Vm *vm, Ref object) {
    return &holder_of(vm, object)->fields[field_get(vm, object, "slot").i];
}

Method *reflected_method(const Vm *vm, Ref object) {
    return &holder_of(vm, object)->methods[field_get(vm, object, "slot").i];
}

bool field_is_trusted_final(const Field *field) {
    return field->access & ACC_FINAL && (field->access & ACC_STATIC || field->holder->is_hidden ||
                                         class_attribute(field->holder, "Record").rest.data);
}

/* These three do nothing once an exception is pending, so that their callers can check just once. */
Ref reflect_attribute(Thread *thread, const Class *holder, Bytes attributes, const char *name) {
    Bytes body = classfile_attribute(holder->file, attributes, name);
    return body.data && !thread->exception ? byte_array_new(thread, body) : 0;
}

Ref reflect_signature(Thread *thread, const Class *holder, Bytes attributes) {
    Reader in = {.rest = classfile_attribute(holder->file, attributes, "Signature")};
    const char *text = classfile_text(holder->file, read_u2(&in), CONSTANT_UTF8);
    return text && !thread->exception ? string_new(thread, text) : 0;
}

static Ref reflect_class_list(Thread *thread, Class *holder, Bytes attribute) {
    OPEN_SCOPE(thread);
    Reader in = {.rest = attribute};
    size_t listed = read_u2(&in), count = 0;
    Class **classes = scope_keep(thread, g_new(Class *, listed));
    for (size_t i = 0; i < listed && !thread->exception; i++) {
        uint16_t index = read_u2(&in);
        if (classfile_tag(holder->file, index) == CONSTANT_CLASS)
            classes[count++] = resolve_class(thread, holder, index);
    }
    return thread->exception ? 0 : mirrors_of(thread, classes, count);
}

Ref reflect_field(Thread *thread, const Field *field) {
    OPEN_SCOPE(thread);
    Class *holder = field->holder, *type = class_load_type(thread, holder->loader, field->descriptor);
    if (!type) return 0;
    Handle name = handle_new(thread, string_literal(thread, field->name));
    Handle signature = handle_new(thread, reflect_signature(thread, holder, field->member->attributes));
    Handle annotations = handle_new(
        thread, reflect_attribute(thread, holder, field->member->attributes, "RuntimeVisibleAnnotations"));
    if (thread->exception) return 0;
    return call_new(thread, "java/lang/reflect/Field", "(" CLASS STRING CLASS "IZI" STRING "[B)V",
                    &holder->mirror, name, &type->mirror, (int)field->access,
                    (int)field_is_trusted_final(field), (int)(field - holder->fields), signature,
                    annotations);
}

Ref reflect_method(Thread *thread, const Method *method) {
    OPEN_SCOPE(thread);
    Class *holder = method->holder,
          *result = class_load_type(thread, holder->loader, descriptor_result(method->descriptor));
    Handle name = handle_new(thread, result ? string_literal(thread, method->name) : 0);
    if (!*name) return 0;
    Bytes attributes = method->member->attributes;
    Handle parameters = handle_new(thread, mirrors_of_parameters(thread, holder->loader, method->descriptor));
    Handle thrown =
        handle_new(thread, reflect_class_list(thread, holder,
                                              classfile_attribute(holder->file, attributes, "Exceptions")));
    Handle signature = handle_new(thread, reflect_signature(thread, holder, attributes));
    Handle annotations =
        handle_new(thread, reflect_attribute(thread, holder, attributes, "RuntimeVisibleAnnotations"));
    Handle of_parameters = handle_new(
        thread, reflect_attribute(thread, holder, attributes, "RuntimeVisibleParameterAnnotations"));
    Handle default_value =
        handle_new(thread, reflect_attribute(thread, holder, attributes, "AnnotationDefault"));
    if (thread->exception) return 0;
    if (method_is_constructor(method)) {
        return call_new(thread, "java/lang/reflect/Constructor",
                        "(" CLASS "[" CLASS "[" CLASS "II" STRING "[B[B)V", &holder->mirror, parameters,
                        thrown, (int)method->access, (int)method->index, signature, annotations,
                        of_parameters);
    }
    return call_new(thread, "java/lang/reflect/Method",
                    "(" CLASS STRING "[" CLASS CLASS "[" CLASS "II" STRING "[B[B[B)V", &holder->mirror, name,
                    parameters, &result->mirror, thrown, (int)method->access, (int)method->index, signature,
                    annotations, of_parameters, default_value);
}

static bool field_type_annotations(NativeCall *call) {
    const Field *field = reflected_field(call->vm, call->args[0].ref);
    return return_ref(call, reflect_attribute(call->thread, field->holder, field->member->attributes,
                                              "RuntimeVisibleTypeAnnotations"));
}

static bool method_type_annotations(NativeCall *call) {
    const Method *method = reflected_method(call->vm, call->args[0].ref);
    return return_ref(call, reflect_attribute(call->thread, method->holder, method->member->attributes,
                                              "RuntimeVisibleTypeAnnotations"));
}

static bool get_parameters(NativeCall *call) {
    Thread *thread = call->thread;
    const Method *method = reflected_method(call->vm, call->args[0].ref);
    Reader in = {
        .rest = classfile_attribute(method->holder->file, method->member->attributes, "MethodParameters")};
    if (!in.rest.data) return true;
    int count = read_u1(&in);
    Class *class = class_ready(thread, "java/lang/reflect/Parameter");
    Handle array = handle_new(thread, class ? array_of_new(thread, class, count) : 0);
    for (int i = 0; class && i < count && !thread->exception; i++) {
        uint16_t index = read_u2(&in);
        const char *text = classfile_text(method->holder->file, index, CONSTANT_UTF8);
        if (index && !text) return throw_new(thread, ILLEGAL_ARGUMENT, "Wrong type at constant pool index");
        Handle name = handle_new(thread, text ? string_new(thread, text) : 0);
        if (thread->exception) return false;
        Ref parameter = call_new(thread, class->name, "(" STRING "ILjava/lang/reflect/Executable;I)V", name,
                                 (int)read_u2(&in), arg_handle(call, 0), i);
        array_set_ref(call->vm, *array, i, parameter);
    }
    return return_ref(call, *array);
}

const Native field_natives[] = {{"getTypeAnnotationBytes0()[B", field_type_annotations}, {0}};
const Native executable_natives[] = {
    {"getTypeAnnotationBytes0()[B", method_type_annotations},
    {"getParameters0()[Ljava/lang/reflect/Parameter;", get_parameters},
    {0},
};

/* Lays out the boxed arguments as local slots, from `slot` on. Cannot collect unless it throws. */
static bool unbox_arguments(Thread *thread, Ref executable, Ref boxes, Slot *slot) {
    Vm *vm = thread->vm;
    Ref types = field_get(vm, executable, "parameterTypes").ref;
    if (array_length(vm, types) != (boxes ? array_length(vm, boxes) : 0))
        return throw_new(thread, ILLEGAL_ARGUMENT, "wrong number of arguments");
    for (int32_t i = 0; i < array_length(vm, types); i++) {
        const Class *type = mirror_class(vm, array_get_ref(vm, types, i));
        Ref box = array_get_ref(vm, boxes, i);
        if (!box && type->primitive) return throw_new(thread, ILLEGAL_ARGUMENT, NULL);
        *slot = slot_ref(box);
        bool fits = type->primitive ? value_widen(slot, box_open(vm, box, slot), type->primitive)
                                    : !box || class_is_assignable(class_of(vm, box), type);
        if (!fits) return throw_new(thread, ILLEGAL_ARGUMENT, "argument type mismatch");
        slot += descriptor_slots(type->primitive);
    }
    return true;
}

static bool wrap_exception(Thread *thread) {
    Handle thrown = handle_new(thread, exception_take(thread));
    return throw_object(thread, call_new(thread, "java/lang/reflect/InvocationTargetException",
                                         "(Ljava/lang/Throwable;)V", thrown));
}

/* The call's first argument is the Method or Constructor. */
static bool call_reflectively(NativeCall *call, Method *method, Ref receiver, Ref boxes, Slot *result) {
    Thread *thread = call->thread;
    Slot *arguments = scope_keep(thread, g_new0(Slot, method->argument_slots + 1));
    arguments[0] = slot_ref(receiver);
    if (!unbox_arguments(thread, call->args[0].ref, boxes, arguments + !(method->access & ACC_STATIC)))
        return false;
    return call_method(thread, method, arguments, result) || wrap_exception(thread);
}

static bool invoke_method(NativeCall *call) {
    Thread *thread = call->thread;
    Method *method = reflected_method(call->vm, call->args[0].ref);
    if (!class_initialize(thread, method->holder)) return false;
    if (!(method->access & ACC_STATIC)) {
        if (!require_arg(call, 1)) return false;
        const Class *receiver = class_of(call->vm, call->args[1].ref);
        if (!class_is_assignable(receiver, method->holder))
            return throw_new(thread, ILLEGAL_ARGUMENT, "object is not an instance of declaring class");
        method = dispatch_select(thread, receiver, method);
        if (!method) return wrap_exception(thread);
    }
    Slot result;
    Ref box;
    return call_reflectively(call, method, call->args[1].ref, call->args[2].ref, &result) &&
           box_new(thread, method->result_type, result, &box) && return_ref(call, box);
}

static bool new_instance(NativeCall *call) {
    Thread *thread = call->thread;
    Method *constructor = reflected_method(call->vm, call->args[0].ref);
    Handle object = handle_new(thread, class_initialize(thread, constructor->holder)
                                           ? instance_new(thread, constructor->holder)
                                           : 0);
    return *object && call_reflectively(call, constructor, *object, call->args[1].ref, NULL) &&
           return_ref(call, *object);
}

const Native method_accessor_natives[] = {
    {"invoke0(Ljava/lang/reflect/Method;" OBJECT "[" OBJECT ")" OBJECT, invoke_method}, {0}};
const Native constructor_accessor_natives[] = {
    {"newInstance0(Ljava/lang/reflect/Constructor;[" OBJECT ")" OBJECT, new_instance}, {0}};
