#include "vm/trace/describe.h"

void trace_loader(Vm *vm, const Loader *loader) {
    tail_add_text(vm, loader->name);
    describe_send(vm, (Event){EVENT_LOADER, .loader = {loader->id, loader->parent, loader->kind,
                                                       object_number(vm, loader->object)}});
}

void trace_metaspace(Vm *vm, const Loader *loader) {
    const MetaspaceUsage *all = &vm->metaspace.usage;
    MetaspaceEvent event = {loader->id, metaspace_used(&loader->usage), metaspace_used(all),
                            metaspace_committed(all)};
    describe_send(vm, (Event){EVENT_METASPACE, .metaspace = event});
}

void trace_unloaded(Vm *vm, const Loader *loader) {
    describe_send(vm, (Event){EVENT_UNLOADED, .unloaded = {loader->id}});
}

/* This must not depend on what has been stepped so far, which a skip does not know. */
static bool can_be_stepped(const Vm *vm, const Class *class) {
    return class->is_user || (vm->options.into_library && class->file && !class->is_hidden);
}

void trace_resolved(Vm *vm, const Class *class, uint16_t index) {
    if (!can_be_stepped(vm, class)) return;
    describe_send(vm,
                  (Event){EVENT_RESOLVED,
                          .resolved = {class->id, index, object_number(vm, class->constants[index].object)}});
}

static void describe_class_file(Vm *vm, const Class *class) {
    tail_add(vm, class->file->bytes.data, class->file->bytes.size);
    describe_send(vm, (Event){EVENT_CLASS_FILE, .class_file = {class->id}});
    for (uint16_t index = 1; class->constants && index < class->file->constant_count; index++) {
        if (class->constants[index].is_resolved) trace_resolved(vm, class, index);
    }
}

static void describe_field(Vm *vm, const Field *field) {
    tail_add_text(vm, field->name);
    tail_add_text(vm, field->descriptor);
    describe_send(vm, (Event){EVENT_FIELD, .field = {field->holder->id, field->offset, field->access,
                                                     field_is_referent(field)}});
}

static void describe_vtable(Vm *vm, const Class *class) {
    for (uint32_t i = 0; i < class->vtable_length; i++) describe_method(vm, class->vtable[i]);
    for (uint32_t i = 0; i < class->vtable_length; i++) tail_add(vm, &class->vtable[i]->id, sizeof(MethodId));
    describe_send(vm, (Event){EVENT_VTABLE, .vtable = {class->id}});
}

void trace_class(Vm *vm, Class *class) {
    for (uint32_t i = 0; i < class->interface_count; i++)
        tail_add(vm, &class->interfaces[i]->id, sizeof(ClassId));
    g_autofree char *name = class_java_name(class);
    tail_add_text(vm, name);
    ClassEvent event = {
        .id = class->id,
        .super = class->super ? class->super->id : 0,
        .component = class->element == 'L' ? class->component->id : 0,
        .loader = class->loader->id,
        .instance_size = class->instance_size,
        .access = class->access,
        .interface_count = (uint16_t) class->interface_count,
        .element = class->element,
        .is_user = class->is_user,
        .is_hidden = class->is_hidden,
        .has_wide_references = vm->heap.reference_size == WIDE_REFERENCE_SIZE,
    };
    describe_send(vm, (Event){EVENT_CLASS, .class = event});
    for (uint32_t i = 0; i < class->field_count; i++) describe_field(vm, &class->fields[i]);
    if (can_be_stepped(vm, class)) describe_class_file(vm, class);
    if (class->is_user && class->vtable) describe_vtable(vm, class);
}

void trace_class_state(Vm *vm, const Class *class) {
    describe_send(vm, (Event){EVENT_CLASS_STATE,
                              .class_state = {class->id, class->state, object_number(vm, class->mirror)}});
}

void describe_method(Vm *vm, Method *method) {
    if (method->described_in == vm->tracer.keyframe_count) return;
    method->described_in = vm->tracer.keyframe_count;
    if (method->compiled) {
        describe_compiled(vm, method);
        return;
    }
    tail_add_text(vm, method->name);
    tail_add_text(vm, method->descriptor);
    describe_send(
        vm, (Event){EVENT_METHOD, .method = {method->id, method->holder->id, method->index, method->access}});
}

void describe_metaspace(Vm *vm) {
    for (LoaderId id = 1; id < vm->metaspace.loaders->len; id++) {
        const Loader *loader = vm->metaspace.loaders->pdata[id];
        if (!loader) continue;
        trace_loader(vm, loader);
        trace_metaspace(vm, loader);
    }
    for (ClassId id = 1; id < vm->metaspace.classes->len; id++) {
        Class *class = class_by_id(vm, id);
        if (!class) continue;
        trace_class(vm, class);
        trace_class_state(vm, class);
    }
}
