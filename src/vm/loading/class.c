#include "vm/loading/class.h"

#include "classfile/reader.h"
#include "vm/loading/metaspace.h"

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

uint32_t signature_hash(const char *name, const char *descriptor) {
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
