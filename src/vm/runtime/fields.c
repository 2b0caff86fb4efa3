#include "vm/runtime/fields.h"

#include "vm/heap/object.h"

static const Field *field_named(const Class *class, const char *name) {
    for (uint32_t depth = 0; depth <= class->depth; depth++) {
        const Field *field = class_declared_field(class->ancestors[depth], name, NULL);
        if (field) return field;
    }
    g_error("%s has no field called %s", class->name, name);
}

static Slot get(const Vm *vm, Ref object, const Field *field) {
    return value_load(object_address(vm, object, field->offset), *field->descriptor);
}

static void set(Vm *vm, Ref object, const Field *field, Slot value) {
    object_store(vm, object, field->offset, *field->descriptor, value);
}

Slot field_get(const Vm *vm, Ref object, const char *name) {
    return get(vm, object, field_named(class_of(vm, object), name));
}

void field_set(Vm *vm, Ref object, const char *name, Slot value) {
    set(vm, object, field_named(class_of(vm, object), name), value);
}

Slot static_get(const Vm *vm, const Class *class, const char *name) {
    return get(vm, class->mirror, field_named(class, name));
}

void static_set(Vm *vm, const Class *class, const char *name, Slot value) {
    set(vm, class->mirror, field_named(class, name), value);
}
