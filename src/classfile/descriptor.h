/* Field and method descriptors (JVMS 4.3), such as `[I` and `(JLjava/lang/String;)V`.
 * A "type" is a pointer to where one starts, so it may lie in the middle of a descriptor. */
#pragma once

#include "base/common.h"

/* What a local variable or an operand holds. Smaller integers are ints here, as they are to the JVM. */
typedef enum {
    SLOT_UNSET, /* nothing usable, or the second half of a long or a double */
    SLOT_INT,
    SLOT_FLOAT,
    SLOT_LONG,
    SLOT_DOUBLE,
    SLOT_REF,
    SLOT_RETURN_ADDRESS,
} SlotType;

static inline bool slot_type_is_wide(SlotType type) {
    return type == SLOT_LONG || type == SLOT_DOUBLE;
}

bool descriptor_is_field(const char *descriptor);
bool descriptor_is_method(const char *descriptor);

/* To visit the parameters: for (type = descriptor + 1; *type != ')'; type = descriptor_next(type)) */
const char *descriptor_next(const char *type);
const char *descriptor_result(const char *method_descriptor);

int descriptor_parameter_count(const char *method_descriptor);
int descriptor_parameter_slots(const char *method_descriptor); /* without `this` */

/* These take a type's first letter. */
SlotType descriptor_slot_type(char letter);
int descriptor_slots(char letter);                  /* 0 for void, 2 for long and double, otherwise 1 */
int descriptor_size(char letter);                   /* bytes in a field or an array element */
const char *descriptor_primitive_name(char letter); /* NULL for a reference */

static inline bool descriptor_is_reference(char letter) {
    return letter == 'L' || letter == '[';
}

/* Appends a type as Java source spells it: `java.lang.String[]`, or `String[]` if not `qualified`. */
void descriptor_append_type(GString *out, const char *type, bool qualified);

/* The same for a class's internal name, which is a descriptor only if the class is an array. */
void descriptor_append_class(GString *out, const char *internal_name, bool qualified);

/* Appends the parameter types with commas between them, and no brackets. */
void descriptor_append_parameters(GString *out, const char *method_descriptor, bool qualified);
