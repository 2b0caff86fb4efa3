/* java.lang.reflect.Array */
#include "vm/loading/define.h"
#include "vm/memory_model/shared_access.h"
#include "vm/natives/tables.h"

static const Class *array_class(NativeCall *call) {
    if (!require_arg(call, 0)) return NULL;
    const Class *class = class_of(call->vm, call->args[0].ref);
    if (class->element) return class;
    throw_new(call->thread, ILLEGAL_ARGUMENT, "Argument is not an array");
    return NULL;
}

/* For an element that is read or written as a value of that type. */
static bool check_element(NativeCall *call, const Class *class, char type) {
    if (class->element == 'L' && type != 'L')
        return throw_new(call->thread, ILLEGAL_ARGUMENT, "Argument is not an array of primitive type");
    return array_has_range(call->vm, call->args[0].ref, call->args[1].i, 1) ||
           throw_new(call->thread, "java/lang/ArrayIndexOutOfBoundsException", NULL);
}

static SharedAccess element_of(const NativeCall *call, const Class *class) {
    return (SharedAccess){arg_handle(call, 0), array_offset(class->element_size, call->args[1].i),
                          .type = class->element};
}

static bool get_length(NativeCall *call) {
    return array_class(call) && return_int(call, array_length(call->vm, call->args[0].ref));
}

static bool get(NativeCall *call) {
    const Class *class = array_class(call);
    if (!class || !check_element(call, class, call->method->result_type)) return false;
    SharedAccess element = element_of(call, class);
    call->result = memory_read(call->thread, &element);
    Ref box;
    if (call->method->result_type == 'L')
        return box_new(call->thread, class->element, call->result, &box) && return_ref(call, box);
    return value_widen(&call->result, class->element, call->method->result_type) ||
           throw_new(call->thread, ILLEGAL_ARGUMENT, "argument type mismatch");
}

static bool set(NativeCall *call) {
    Vm *vm = call->vm;
    const Class *class = array_class(call);
    if (!class) return false;
    Slot value = call->args[2];
    char type = call->method->descriptor[strlen("(Ljava/lang/Object;I")];
    bool is_boxed = type == 'L' && class->element != 'L';
    if (is_boxed && !value.ref) return throw_new(call->thread, ILLEGAL_ARGUMENT, NULL);
    if (!check_element(call, class, type)) return false;
    if (is_boxed) type = box_open(vm, value.ref, &value);
    if (!value_widen(&value, type, class->element))
        return throw_new(call->thread, ILLEGAL_ARGUMENT, "argument type mismatch");
    if (type == 'L' && value.ref && !class_is_assignable(class_of(vm, value.ref), class->component))
        return throw_new(call->thread, ILLEGAL_ARGUMENT, "array element type mismatch");
    SharedAccess element = element_of(call, class);
    memory_write(call->thread, &element, class->element == 'L' ? &call->args[2] : &value);
    return true;
}

/* HotSpot looks at the lengths before it looks at the class. */
static bool check_length(NativeCall *call, int32_t length) {
    return length >= 0 || throw_new(call->thread, "java/lang/NegativeArraySizeException", "%d", length);
}

static bool new_array(NativeCall *call) {
    return require_arg(call, 0) && check_length(call, call->args[1].i) &&
           return_ref(call, array_of_new(call->thread, arg_class(call, 0), call->args[1].i));
}

static bool new_multi_array(NativeCall *call) {
    if (!require_arg(call, 0) || !require_arg(call, 1)) return false;
    int32_t dimensions = array_length(call->vm, call->args[1].ref);
    if (dimensions == 0 || dimensions > UINT8_MAX) return throw_new(call->thread, ILLEGAL_ARGUMENT, NULL);
    Slot *lengths = scope_keep(call->thread, g_new(Slot, dimensions));
    for (int32_t i = 0; i < dimensions; i++) {
        lengths[i] = slot_int(object_get_int(call->vm, call->args[1].ref, array_offset(sizeof(int32_t), i)));
        if (!check_length(call, lengths[i].i)) return false;
    }
    Class *class = arg_class(call, 0);
    for (int32_t i = 0; class && i < dimensions; i++) class = class_array_of(call->thread, class);
    return class && return_ref(call, multi_array_new(call->thread, class, lengths, dimensions));
}

/* clang-format off */
#define ACCESSORS(Type, letter) {"get" Type "(" OBJECT "I)" letter, get}, {"set" Type "(" OBJECT "I" letter ")V", set}
/* clang-format on */

const Native array_natives[] = {
    {"getLength(" OBJECT ")I", get_length},
    {"newArray(" CLASS "I)" OBJECT, new_array},
    {"multiNewArray(" CLASS "[I)" OBJECT, new_multi_array},
    ACCESSORS("", OBJECT),
    ACCESSORS("Boolean", "Z"),
    ACCESSORS("Byte", "B"),
    ACCESSORS("Char", "C"),
    ACCESSORS("Short", "S"),
    ACCESSORS("Int", "I"),
    ACCESSORS("Long", "J"),
    ACCESSORS("Float", "F"),
    ACCESSORS("Double", "D"),
    {0},
};
