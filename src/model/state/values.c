#include "model/state/values.h"

#include "classfile/modified_utf8.h"

/* The ways in which a number lies in memory. */
typedef union {
    int8_t byte;
    int16_t short_;
    uint16_t char_;
    uint32_t bits32;
    uint64_t bits64;
    float float_;
    double double_;
} Number;

double value_real(Value value) {
    if (value.type == SLOT_FLOAT) return (Number){.bits32 = (uint32_t)value.bits}.float_;
    return (Number){.bits64 = value.bits}.double_;
}

Value value_of_integer(SlotType type, int64_t number) {
    return (Value){.type = type, .bits = type == SLOT_LONG ? (uint64_t)number : (uint32_t)number};
}

Value value_of_real(SlotType type, double number) {
    if (type == SLOT_FLOAT) return (Value){.type = type, .bits = (Number){.float_ = (float)number}.bits32};
    return (Value){.type = type, .bits = (Number){.double_ = number}.bits64};
}

Value value_of_object(ObjectId id) {
    return (Value){.type = SLOT_REF, .bits = id};
}

Value value_of_constant(const Constant *constant) {
    switch (constant->tag) {
    case CONSTANT_INTEGER: return (Value){.type = SLOT_INT, .bits = constant->bits};
    case CONSTANT_FLOAT: return (Value){.type = SLOT_FLOAT, .bits = constant->bits};
    case CONSTANT_LONG: return (Value){.type = SLOT_LONG, .bits = constant->bits};
    case CONSTANT_DOUBLE: return (Value){.type = SLOT_DOUBLE, .bits = constant->bits};
    default: return (Value){0};
    }
}

/* ---- Frames ---- */

static Value read_slot(const ModelFrame *frame, uint32_t slot) {
    Value value = {.type = model_slot_type(frame, slot), .bits = frame->slots[slot]};
    if (!value_is_wide(value)) value.bits = value.type == SLOT_UNSET ? 0 : (uint32_t)value.bits;
    return value;
}

const LocalVariable *model_local_variable(const ModelFrame *frame, uint32_t slot) {
    const Code *code = model_method_code(frame->method);
    return code ? code_variable_at(code, slot, frame->pc) : NULL;
}

/* The declared type of a native's argument, which no table of variables gives. */
static char parameter_letter(const ModelMethod *method, uint32_t slot) {
    uint32_t next = method->access & ACC_STATIC ? 0 : 1;
    for (const char *type = method->descriptor + 1; *type != ')'; type = descriptor_next(type)) {
        if (next == slot) return *type;
        next += (uint32_t)descriptor_slots(*type);
    }
    return 0;
}

Value model_local(const ModelFrame *frame, uint32_t slot) {
    if (slot >= frame->local_count) return (Value){0};
    Value value = read_slot(frame, slot);
    const LocalVariable *variable = model_local_variable(frame, slot);
    if (variable) {
        value.letter = *variable->descriptor;
    } else if (!frame->is_stepped || model_frame_is_native(frame)) {
        value.letter = frame->pc == 0 ? parameter_letter(frame->method, slot) : (char)0;
    }
    return value;
}

Value model_operand(const ModelFrame *frame, uint32_t slot) {
    return slot < frame->operand_count ? read_slot(frame, frame->local_count + slot) : (Value){0};
}

static const LocalVariable *next_variable(const Code *code, uint32_t slot, uint32_t pc) {
    const LocalVariable *next = NULL;
    for (uint32_t i = 0; i < code->variable_count; i++) {
        const LocalVariable *variable = &code->variables[i];
        if (variable->slot != slot || variable->start_pc <= pc) continue;
        if (!next || variable->start_pc < next->start_pc) next = variable;
    }
    return next;
}

char *model_local_name(const ModelFrame *frame, uint32_t slot, bool *is_in_scope) {
    const Code *code = model_method_code(frame->method);
    const LocalVariable *variable = model_local_variable(frame, slot);
    bool is_this = slot == 0 && !(frame->method->access & ACC_STATIC);
    *is_in_scope = variable || is_this;
    if (!variable && is_this) return g_strdup("this");

    /* A value already there belongs to an earlier variable or to the compiler, not to the next one. */
    if (!variable && code && model_local(frame, slot).type == SLOT_UNSET) {
        bool is_second_half = slot > 0 && value_is_wide(model_local(frame, slot - 1));
        variable = is_second_half ? NULL : next_variable(code, slot, frame->pc);
    }
    return variable ? modified_utf8_to_utf8(variable->name) : NULL;
}

/* ---- Objects ---- */

static Value read_memory(const ModelObject *object, uint64_t offset, char letter) {
    Number number = {.bits64 = 0};
    size_t size = (size_t)descriptor_size(letter);
    if (object && offset + size <= object_known_size(object)) memcpy(&number, object->bytes + offset, size);
    Value value = {.type = descriptor_slot_type(letter), .letter = letter};
    switch (letter) {
    case 'Z':
    case 'B': value.bits = (uint32_t)number.byte; break;
    case 'C': value.bits = number.char_; break;
    case 'S': value.bits = (uint32_t)number.short_; break;
    default: value.bits = value_is_wide(value) ? number.bits64 : number.bits32;
    }
    return value;
}

Value model_field(const ModelObject *object, const ModelField *field) {
    return read_memory(object, field->offset, *field->descriptor);
}

int32_t model_known_length(const ModelObject *array) {
    if (!array->is_abridged) return array->length;
    return (int32_t)((ABRIDGED_SIZE - ARRAY_HEADER_SIZE) /
                     model_size_in(array->class, array->class->element));
}

Value model_element(const ModelObject *array, int32_t index) {
    if (index < 0 || index >= model_known_length(array)) return (Value){0};
    char letter = array->class->element;
    return read_memory(array, model_element_offset(array->class, (uint64_t)index), letter);
}

Value model_static(const Model *model, const ModelField *field) {
    return model_field(model_object(model, field->owner->mirror), field);
}

Value model_field_value(const ModelObject *object, const char *name) {
    /* From the top of the hierarchy, so that a subclass's field of the same name does not get in the way. */
    for (uint32_t i = 0; object && i < object->class->fields->len; i++) {
        const ModelField *field = object->class->fields->pdata[i];
        if (g_str_equal(field->name, name)) return model_field(object, field);
    }
    return (Value){0};
}

const ModelObject *model_follow(const Model *model, const ModelObject *object, const char *name) {
    return model_object(model, value_object(model_field_value(object, name)));
}

const ModelClass *model_mirrored_class(const Model *model, const ModelObject *object) {
    return g_hash_table_lookup(model->metaspace.classes_by_mirror, GUINT_TO_POINTER(object->id));
}
