#include "vm/loading/class.h"

#include "vm/machine.h"

static size_t package_length(const char *name) {
    const char *slash = strrchr(name, '/');
    return slash ? (size_t)(slash - name) : 0;
}

bool class_in_same_package(const Class *a, const Class *b) {
    size_t length = package_length(a->name);
    return a->loader == b->loader && length == package_length(b->name) &&
           strncmp(a->name, b->name, length) == 0;
}

bool class_attribute_lists(const Class *class, const char *attribute, const char *name) {
    Reader in = class_attribute(class, attribute);
    for (uint16_t count = read_u2(&in); count > 0; count--) {
        if (g_strcmp0(classfile_text(class->file, read_u2(&in), CONSTANT_CLASS), name) == 0) return true;
    }
    return false;
}

const Class *class_bottom(const Class *class) {
    while (class->component) class = class->component;
    return class;
}

char *class_java_name(const Class *class) {
    char *name = g_strdelimit(g_strdup(class->name), "/", '.');
    if (class_bottom(class)->is_hidden) *strrchr(name, '+') = '/';
    return name;
}

static uint32_t signature_hash(const char *name, const char *descriptor) {
    return g_str_hash(name) * 31 + g_str_hash(descriptor);
}

Field *class_declared_field(const Class *class, const char *name, const char *descriptor) {
    for (uint32_t i = 0; i < class->field_count; i++) {
        Field *field = &class->fields[i];
        if (g_str_equal(field->name, name) && (!descriptor || g_str_equal(field->descriptor, descriptor)))
            return field;
    }
    return NULL;
}

int32_t class_int_constant(const Class *class, const char *name) {
    const Field *field = class_declared_field(class, name, "I");
    if (!field) return -1;
    Reader in = {.rest = classfile_attribute(class->file, field->member->attributes, "ConstantValue")};
    return (int32_t) class->file->constants[read_u2(&in)].bits;
}

Method *class_declared_method(const Class *class, const char *name, const char *descriptor) {
    uint32_t hash = signature_hash(name, descriptor);
    for (uint32_t i = 0; i < class->method_count; i++) {
        Method *method = &class->methods[i];
        if (method->signature_hash == hash && g_str_equal(method->name, name) &&
            g_str_equal(method->descriptor, descriptor))
            return method;
    }
    return NULL;
}

static void skip_element_values(Reader *in, uint16_t count, bool are_named) {
    for (; count > 0 && !in->is_overrun; count--) {
        if (are_named) read_u2(in);
        uint8_t tag = read_u1(in);
        uint16_t operand = read_u2(in);
        if (tag == 'e') read_u2(in);
        if (tag == '@') skip_element_values(in, read_u2(in), true);
        if (tag == '[') skip_element_values(in, operand, false);
    }
}

bool member_has_annotation(const Class *holder, Bytes attributes, const char *type) {
    if (holder->loader->kind > LOADER_PLATFORM) return false;
    Reader in = {.rest = classfile_attribute(holder->file, attributes, "RuntimeVisibleAnnotations")};
    for (uint16_t count = read_u2(&in); count > 0; count--) {
        if (g_strcmp0(classfile_text(holder->file, read_u2(&in), CONSTANT_UTF8), type) == 0) return true;
        skip_element_values(&in, read_u2(&in), true);
    }
    return false;
}

bool field_is_referent(const Field *field) {
    return g_str_equal(field->name, "referent") &&
           g_str_equal(field->holder->name, "java/lang/ref/Reference");
}

/* ---- Making its members ---- */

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
