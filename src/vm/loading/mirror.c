#include "vm/loading/mirror.h"

#include "vm/heap/allocate.h"
#include "vm/heap/roots.h"
#include "vm/loading/layout.h"
#include "vm/loading/load.h"
#include "vm/runtime/fields.h"

void mirror_set(Vm *vm, const Class *class, const char *field, Ref value) {
    field_set(vm, class->mirror, field, slot_ref(value));
}

/* Until java.base is defined, the library expects every class to have no module at all. */
static void set_module(Vm *vm, const Class *class) {
    if (!loader_module_of(vm->metaspace.bootstrap, "java/lang/Object")) return;
    const Module *module = class_module(class);
    mirror_set(vm, class, "module", module ? module->object : class->loader->unnamed_module);
}

bool mirror_create(Thread *thread, Class *class) {
    Vm *vm = thread->vm;
    const Known *known = &vm->known;
    BEGIN_HOUSEKEEPING(thread);
    layout_statics(vm, class);
    if (vm->tracer.is_on) trace_class(vm, class);
    /* The class has been published already, and cannot be left without a mirror. */
    vm->heap.must_find_room = true;
    Ref mirror = ballast_add_for_class(thread, class)
                     ? heap_allocate(thread, known->class_class, class->mirror_size, NOT_AN_ARRAY)
                     : 0;
    vm->heap.must_find_room = false;
    if (!mirror) return false;
    object_store(vm, mirror, known->mirror_class, 'I', slot_int((int32_t) class->id));
    object_store(vm, mirror, known->mirror_size, 'I', slot_int((int32_t) class->mirror_size));
    object_store(vm, mirror, known->mirror_static_references, 'I',
                 slot_int((int32_t) class->static_reference_count));
    roots_add(vm, class->loader, &class->mirror, mirror);
    if (vm->tracer.is_on) trace_class_state(vm, class);
    mirror_set(vm, class, "classLoader", class->loader->object);
    if (class->component) mirror_set(vm, class, "componentType", class->component->mirror);
    if (vm->jdk->has_facts_in_mirror) {
        field_set(vm, mirror, "modifiers", slot_int(class_modifiers(class)));
        field_set(vm, mirror, "primitive", slot_int(class->primitive != 0));
    }
    set_module(vm, class);
    return true;
}

void mirrors_adopt_modules(Vm *vm) {
    for (ClassId id = 1; id < vm->metaspace.classes->len; id++) set_module(vm, class_by_id(vm, id));
}

Ref mirrors_of(Thread *thread, Class *const *classes, size_t count) {
    Ref array = array_of_new(thread, thread->vm->known.class_class, (int32_t)count);
    for (size_t i = 0; array && i < count; i++)
        array_set_ref(thread->vm, array, (int32_t)i, classes[i]->mirror);
    return array;
}

Ref mirrors_of_parameters(Thread *thread, Loader *loader, const char *descriptor) {
    OPEN_SCOPE(thread);
    Class **classes = scope_keep(thread, g_new(Class *, descriptor_parameter_count(descriptor)));
    size_t count = 0;
    for (const char *type = descriptor + 1; *type != ')'; type = descriptor_next(type)) {
        classes[count] = class_load_type(thread, loader, type);
        if (!classes[count++]) return 0;
    }
    return mirrors_of(thread, classes, count);
}

Ref mirror_protection_domain(const Vm *vm, Class *class) {
    return field_get(vm, class_bottom(class)->mirror, vm->jdk->protection_domain_field).ref;
}

/* ---- Inner classes ---- */

Reader nestings_open(const Class *class) {
    Reader in = class_attribute(class, "InnerClasses");
    read_u2(&in);
    return in;
}

bool nestings_read(Reader *in, Nesting *row) {
    row->inner = read_u2(in);
    row->outer = read_u2(in);
    row->simple_name = read_u2(in);
    row->access = read_u2(in);
    return !in->is_overrun;
}

bool class_is_named_at(const Class *class, uint16_t index) {
    return g_strcmp0(classfile_text(class->file, index, CONSTANT_CLASS), class->name) == 0;
}

Nesting class_nesting(const Class *class) {
    Nesting row;
    for (Reader in = nestings_open(class); nestings_read(&in, &row);) {
        if (class_is_named_at(class, row.inner)) return row;
    }
    return (Nesting){.access = class->access};
}

uint16_t class_modifiers(const Class *class) {
    uint16_t access = class_nesting(class_bottom(class)).access & ~ACC_SUPER;
    return class->element ? (access & (ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED)) | ACC_ABSTRACT | ACC_FINAL
                          : access;
}
