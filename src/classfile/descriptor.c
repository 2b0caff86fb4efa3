#include "classfile/descriptor.h"

enum { MAX_DIMENSIONS = 255, MAX_PARAMETER_SLOTS = 255 };

/* The end of the field type that starts at `type`, or NULL if it is not one. */
static const char *skip_checked(const char *type) {
    size_t dimensions = strspn(type, "[");
    if (dimensions > MAX_DIMENSIONS) return NULL;
    type += dimensions;
    if (*type != 'L') return *type != 'V' && descriptor_primitive_name(*type) ? type + 1 : NULL;
    size_t length = strcspn(type, ";.[");
    return length > 1 && type[length] == ';' ? type + length + 1 : NULL;
}

bool descriptor_is_field(const char *descriptor) {
    const char *end = skip_checked(descriptor);
    return end && !*end;
}

bool descriptor_is_method(const char *descriptor) {
    if (*descriptor != '(') return false;
    int slots = 0;
    const char *type = descriptor + 1;
    for (; type && *type != ')'; type = skip_checked(type)) slots += descriptor_slots(*type);
    return type && slots <= MAX_PARAMETER_SLOTS && (g_str_equal(type, ")V") || descriptor_is_field(type + 1));
}

const char *descriptor_next(const char *type) {
    while (*type == '[') type++;
    return (*type == 'L' ? strchr(type, ';') : type) + 1;
}

const char *descriptor_result(const char *method_descriptor) {
    const char *type = method_descriptor + 1;
    while (*type != ')') type = descriptor_next(type);
    return type + 1;
}

int descriptor_parameter_count(const char *method_descriptor) {
    int count = 0;
    for (const char *type = method_descriptor + 1; *type != ')'; type = descriptor_next(type)) count++;
    return count;
}

int descriptor_parameter_slots(const char *method_descriptor) {
    int slots = 0;
    for (const char *type = method_descriptor + 1; *type != ')'; type = descriptor_next(type))
        slots += descriptor_slots(*type);
    return slots;
}

SlotType descriptor_slot_type(char letter) {
    switch (letter) {
    case 'V': return SLOT_UNSET;
    case 'F': return SLOT_FLOAT;
    case 'J': return SLOT_LONG;
    case 'D': return SLOT_DOUBLE;
    case 'L':
    case '[': return SLOT_REF;
    default: return SLOT_INT;
    }
}

int descriptor_slots(char letter) {
    return letter == 'V' ? 0 : letter == 'J' || letter == 'D' ? 2 : 1;
}

int descriptor_size(char letter) {
    switch (letter) {
    case 'Z':
    case 'B': return 1;
    case 'C':
    case 'S': return 2;
    case 'J':
    case 'D': return 8;
    default: return 4;
    }
}

const char *descriptor_primitive_name(char letter) {
    switch (letter) {
    case 'Z': return "boolean";
    case 'B': return "byte";
    case 'C': return "char";
    case 'S': return "short";
    case 'I': return "int";
    case 'J': return "long";
    case 'F': return "float";
    case 'D': return "double";
    case 'V': return "void";
    default: return NULL;
    }
}

static void append_name(GString *out, const char *name, size_t length, bool qualified) {
    size_t start = out->len;
    for (size_t i = 0; i < length; i++) {
        if (name[i] != '/') {
            g_string_append_c(out, name[i]);
        } else if (qualified) {
            g_string_append_c(out, '.');
        } else {
            g_string_truncate(out, start);
        }
    }
}

void descriptor_append_type(GString *out, const char *type, bool qualified) {
    size_t dimensions = strspn(type, "[");
    type += dimensions;
    if (*type == 'L') {
        append_name(out, type + 1, strcspn(type + 1, ";"), qualified);
    } else {
        g_string_append(out, descriptor_primitive_name(*type));
    }
    for (size_t i = 0; i < dimensions; i++) g_string_append(out, "[]");
}

void descriptor_append_class(GString *out, const char *internal_name, bool qualified) {
    if (*internal_name == '[') {
        descriptor_append_type(out, internal_name, qualified);
    } else {
        append_name(out, internal_name, strlen(internal_name), qualified);
    }
}

void descriptor_append_parameters(GString *out, const char *method_descriptor, bool qualified) {
    for (const char *type = method_descriptor + 1; *type != ')'; type = descriptor_next(type)) {
        if (type > method_descriptor + 1) g_string_append(out, ", ");
        descriptor_append_type(out, type, qualified);
    }
}
