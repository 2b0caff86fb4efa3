#include "vm/loading/members.h"

#include "vm/loading/class.h"
#include "vm/machine.h"

static const AddedField *next_added(const Vm *vm, const Class *class, const AddedField *previous) {
    return class->loader->kind == LOADER_BOOTSTRAP ? jdk_next_added_field(vm->jdk, class->name, previous)
                                                   : NULL;
}

static void create_fields(const Vm *vm, Class *class) {
    const ClassFile *file = class->file;
    size_t count = file->field_count;
    for (const AddedField *added = NULL; (added = next_added(vm, class, added));) count++;
    class->fields = ARENA_NEW(&class->loader->arena, Field, count);
    for (uint32_t i = 0; i < file->field_count; i++) {
        const Member *member = &file->fields[i];
        class->fields[class->field_count++] =
            (Field){class, member->name, member->descriptor, member, .access = member->access};
    }
    for (const AddedField *added = NULL; (added = next_added(vm, class, added));) {
        class->fields[class->field_count++] =
            (Field){class, added->name, added->descriptor, .access = ACC_PRIVATE | ACC_SYNTHETIC};
    }
}

static void enrol(Vm *vm, Method *method, const char *descriptor) {
    const Code *code = method->member->code;
    method->descriptor = descriptor;
    method->signature_hash = signature_hash(method->name, descriptor);
    method->argument_slots =
        (uint16_t)(descriptor_parameter_slots(descriptor) + !(method->access & ACC_STATIC));
    method->result_type = *descriptor_result(descriptor);
    method->result_slots = (uint8_t)descriptor_slots(method->result_type);
    method->local_count = code ? code->max_locals : method->argument_slots;
    method->max_stack = code ? code->max_stack : 0;
    method->id = vm->metaspace.methods->len;
    g_ptr_array_add(vm->metaspace.methods, method);
}

static void create_methods(Vm *vm, Class *class) {
    class->method_count = class->file->method_count;
    class->methods = ARENA_NEW(&class->loader->arena, Method, class->method_count);
    for (uint32_t i = 0; i < class->method_count; i++) {
        const Member *member = &class->file->methods[i];
        class->methods[i] = (Method){.holder = class,
                                     .file = class->file,
                                     .member = member,
                                     .name = member->name,
                                     .access = member->access,
                                     .index = (uint16_t)i,
                                     .vtable_index = -1};
        enrol(vm, &class->methods[i], member->descriptor);
    }
}

static Strength strength_of(const Class *class) {
    static const char *const names[] = {
        [STRENGTH_SOFT] = "java/lang/ref/SoftReference",
        [STRENGTH_WEAK] = "java/lang/ref/WeakReference",
        [STRENGTH_FINAL] = "java/lang/ref/FinalReference",
        [STRENGTH_PHANTOM] = "java/lang/ref/PhantomReference",
    };
    for (Strength strength = STRENGTH_SOFT; strength <= STRENGTH_PHANTOM; strength++) {
        if (class->loader->kind == LOADER_BOOTSTRAP && g_str_equal(class->name, names[strength]))
            return strength;
    }
    return class->super ? class->super->strength : STRENGTH_STRONG;
}

/* A finalize() that only returns does not count. */
static bool has_finalizer(const Class *class) {
    const Method *finalize = class_declared_method(class, "finalize", "()V");
    if (!finalize) return class->super && class->super->has_finalizer;
    return !finalize->member->code || finalize->member->code->bytes.size > 1;
}

void members_create(Vm *vm, Class *class) {
    create_fields(vm, class);
    create_methods(vm, class);
    class->strength = strength_of(class);
    class->has_finalizer = has_finalizer(class);
}

Method *members_add_variant(Vm *vm, const Method *original, const char *descriptor) {
    Arena *arena = &original->holder->loader->arena;
    Method *method = arena_copy(arena, original, sizeof(Method));
    enrol(vm, method, arena_strdup(arena, descriptor));
    return method;
}

Method *members_add_optimised(Vm *vm, const Method *original, const ClassFile *file) {
    Method *method = ARENA_NEW(&original->holder->loader->arena, Method, 1);
    *method = (Method){.holder = original->holder,
                       .file = file,
                       .member = file->methods,
                       .name = original->name,
                       .access = original->access,
                       .index = original->index,
                       .vtable_index = -1,
                       .entry = ENTRY_BYTECODE};
    memcpy(method->modes, original->modes, sizeof method->modes);
    enrol(vm, method, original->descriptor);
    return method;
}
