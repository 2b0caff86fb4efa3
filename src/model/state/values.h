/* Reads values out of frames and objects. */
#pragma once

#include "model/state/model.h"

typedef struct {
    SlotType type;
    char letter;   /* the declared type's descriptor letter, which tells a boolean or a char; 0 if unknown */
    uint64_t bits; /* an int or a float is the low 32, and a reference is an ObjectId */
} Value;

static inline int32_t value_int(Value value) {
    return (int32_t)value.bits;
}

/* Of an int or a long. */
static inline int64_t value_integer(Value value) {
    return value.type == SLOT_LONG ? (int64_t)value.bits : value_int(value);
}

/* 0 for null, and for what is no reference. */
static inline ObjectId value_object(Value value) {
    return value.type == SLOT_REF ? (ObjectId)value.bits : 0;
}

/* Whether it takes two slots. */
static inline bool value_is_wide(Value value) {
    return slot_type_is_wide(value.type);
}

/* Of a float or a double. */
double value_real(Value value);

/* These wrap or round the number to fit the type. */
Value value_of_integer(SlotType type, int64_t number);
Value value_of_real(SlotType type, double number);
Value value_of_object(ObjectId id);

/* The value of an Integer, Float, Long or Double entry; unset for any other. */
Value value_of_constant(const Constant *constant);

Value model_local(const ModelFrame *frame, uint32_t slot);
Value model_operand(const ModelFrame *frame, uint32_t slot); /* counted from the bottom */

/* The variable that is in scope in a slot, or NULL. Its name is in modified UTF-8. */
const LocalVariable *model_local_variable(const ModelFrame *frame, uint32_t slot);

/* For a label under a slot: the variable in scope or else, with `is_in_scope` false, the next one that the
 * slot will hold. Without debug information only `this` has a name. Free it; NULL if there is none. */
char *model_local_name(const ModelFrame *frame, uint32_t slot, bool *is_in_scope);

Value model_field(const ModelObject *object, const ModelField *field);

/* All of them, unless the array is abridged. Any other element is unset. */
int32_t model_known_length(const ModelObject *array);
Value model_element(const ModelObject *array, int32_t index);

/* Zero while the class has no mirror. */
Value model_static(const Model *model, const ModelField *field);

/* An instance field by name; unset if `object` is NULL or has no such field. */
Value model_field_value(const ModelObject *object, const char *name);

/* The object that such a field refers to, or NULL. */
const ModelObject *model_follow(const Model *model, const ModelObject *object, const char *name);

/* The class whose java.lang.Class object this is, or NULL. */
const ModelClass *model_mirrored_class(const Model *model, const ModelObject *object);

/* ---- Locations ---- */

typedef enum {
    LOCATION_NONE,    /* as a source: the value is computed, or stands in the instruction itself */
    LOCATION_OPERAND, /* slot `index` from the bottom of the operand stack of frame `depth` */
    LOCATION_LOCAL, /* slot `index` of frame `depth`; a call's arguments go to a frame that is yet to come */
    LOCATION_FIELD, /* the field at offset `index` of `object` */
    LOCATION_ELEMENT,  /* element `index` of `object` */
    LOCATION_STATIC,   /* the static field at offset `index` of `class_id` */
    LOCATION_CONSTANT, /* entry `index` of the constant pool of `class_id` */
    LOCATION_OBJECT,   /* `object` as a whole */
    LOCATION_CLASS,    /* `class_id` as a whole */
    LOCATION_HANDLER,  /* row `index` of the exception table of frame `depth` */
} LocationKind;

/* Members that its kind does not mention are 0. Frames are those of the current thread. */
typedef struct {
    LocationKind kind;
    uint32_t depth, index;
    ObjectId object;
    ClassId class_id;
} Location;

static inline Location location_of_field(ObjectId object, const ModelField *field) {
    if (!(field->access & ACC_STATIC))
        return (Location){.kind = LOCATION_FIELD, .object = object, .index = field->offset};
    return (Location){.kind = LOCATION_STATIC, .class_id = field->owner->id, .index = field->offset};
}
