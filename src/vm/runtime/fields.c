#include "vm/runtime/fields.h"

#include "vm/heap/allocate.h"
#include "vm/loading/load.h"

static const Field *field_named(const Class *class, const char *name) {
    for (uint32_t depth = 0; depth <= class->depth; depth++) {
        const Field *field = class_declared_field(class->ancestors[depth], name, NULL);
        if (field) return field;
    }
    g_error("%s has no field called %s", class->name, name);
}

static Slot get(const Vm *vm, Ref object, const Field *field) {
    return access_load(vm, object, field->offset, *field->descriptor);
}

static void set(Vm *vm, Ref object, const Field *field, Slot value) {
    access_store_in(vm, object, field->offset, *field->descriptor, value, field->access & ACC_VOLATILE);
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

/* ---- Boxes ---- */

static const struct {
    char type;
    const char *class_name;
    const char *widens_to;
} boxes[] = {
    {'Z', "java/lang/Boolean", ""},   {'B', "java/lang/Byte", "SIJFD"},  {'C', "java/lang/Character", "IJFD"},
    {'S', "java/lang/Short", "IJFD"}, {'I', "java/lang/Integer", "JFD"}, {'J', "java/lang/Long", "FD"},
    {'F', "java/lang/Float", "D"},    {'D', "java/lang/Double", ""},
};

bool box_new(Thread *thread, char type, Slot value, Ref *box) {
    *box = descriptor_is_reference(type) ? value.ref : 0;
    for (size_t i = 0; i < G_N_ELEMENTS(boxes); i++) {
        if (boxes[i].type != type) continue;
        Class *class = class_ready(thread, boxes[i].class_name);
        *box = class ? instance_new(thread, class) : 0;
        if (!*box) return false;
        field_set(thread->vm, *box, "value", value);
    }
    return true;
}

char box_open(const Vm *vm, Ref box, Slot *value) {
    for (size_t i = 0; box && i < G_N_ELEMENTS(boxes); i++) {
        if (!g_str_equal(class_of(vm, box)->name, boxes[i].class_name)) continue;
        *value = field_get(vm, box, "value");
        return boxes[i].type;
    }
    return 0;
}

bool value_widen(Slot *value, char from, char to) {
    if (from == to) return true;
    for (size_t i = 0; i < G_N_ELEMENTS(boxes); i++) {
        if (boxes[i].type != from || !to || !strchr(boxes[i].widens_to, to)) continue;
        int64_t whole = from == 'J' ? value->l : value->i;
        if (to == 'J') *value = slot_long(whole);
        if (to == 'F') *value = slot_float((float)whole);
        if (to == 'D') *value = slot_double(from == 'F' ? value->f : (double)whole);
        return true;
    }
    return false;
}
