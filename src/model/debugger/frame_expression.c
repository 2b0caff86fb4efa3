#include "model/debugger/frame_expression.h"

#include "model/code/versions.h"

typedef struct {
    Inspector inspector;
    const Model *model;
    const ModelFrame *frame;
} ModelInspector;

static const Model *model_of(const Inspector *inspector) {
    return ((const ModelInspector *)inspector)->model;
}

static bool read_local(const Inspector *inspector, uint32_t slot, SlotType type, uint64_t *bits) {
    const ModelFrame *frame = ((const ModelInspector *)inspector)->frame;
    if (slot >= frame->local_count || model_slot_type(frame, slot) != type) return false;
    *bits = frame->slots[slot];
    return true;
}

static bool read_field(const Inspector *inspector, const void *class, uint32_t object, const char *name,
                       TypedValue *value) {
    const Model *model = model_of(inspector);
    const ModelField *field = model_field_named(class, name);
    if (!field || (!object && !(field->access & ACC_STATIC))) return false;
    const ModelObject *holder =
        model_object(model, field->access & ACC_STATIC ? field->owner->mirror : object);
    *value = typed_value_of(*field->descriptor, model_field(holder, field).bits);
    return true;
}

static int32_t length_of(const Inspector *inspector, uint32_t object) {
    return model_object(model_of(inspector), object)->length;
}

static bool read_element(const Inspector *inspector, uint32_t array, int32_t index, TypedValue *value) {
    Value element = model_element(model_object(model_of(inspector), array), index);
    if (element.type != SLOT_UNSET) *value = typed_value_of(element.letter, element.bits);
    return element.type != SLOT_UNSET;
}

static const void *class_of(const Inspector *inspector, uint32_t id) {
    const ModelObject *object = model_object(model_of(inspector), id);
    return object ? object->class : NULL;
}

static const void *find_class(const Inspector *inspector, const char *name) {
    return model_class_named(&model_of(inspector)->metaspace, inspector->class, name);
}

static const char *name_of(const void *class) {
    return ((const ModelClass *)class)->name;
}

static const void *supertype(const void *subtype, uint32_t index) {
    const ModelClass *class = subtype;
    return index < class->interface_count    ? class->interfaces[index]
           : index == class->interface_count ? class->super
                                             : NULL;
}

static ModelInspector inspect(const Model *model, const ModelFrame *frame) {
    static const InspectorType type = {read_local, read_field, length_of, read_element,
                                       class_of,   find_class, name_of,   supertype};
    const ModelMethod *method = frame->method;
    const ModelMethod *source =
        method->compiled ? method->compiled->scopes[version_origin(method, frame->pc).scope] : method;
    if (!source->owner->is_user) source = model_original(method);
    const ClassFile *file = source->owner->file ? source->owner->file : method->owner->file;
    return (ModelInspector){
        {&type, model_method_code(method), frame->pc, !(method->access & ACC_STATIC), source->owner, file},
        model,
        frame};
}

static Value value_of(TypedValue typed) {
    SlotType type = descriptor_slot_type(typed.type);
    Value value = type == SLOT_REF                            ? value_of_object(typed.object)
                  : type == SLOT_FLOAT || type == SLOT_DOUBLE ? value_of_real(type, typed.real)
                                                              : value_of_integer(type, typed.integer);
    value.letter = typed.type;
    return value;
}

bool frame_evaluate(const Model *model, const ModelFrame *frame, const char *text, Value *value,
                    Error *error) {
    g_auto(Arena) arena = {0};
    const Expr *expr = expression_parse(text, &arena, error);
    ModelInspector own = inspect(model, frame);
    TypedValue typed;
    if (!expr || !expression_evaluate(expr, &own.inspector, &typed, error)) return false;
    *value = value_of(typed);
    return true;
}

bool frame_test(const Model *model, const ModelFrame *frame, const Expr *condition, bool *is_true,
                Error *error) {
    ModelInspector own = inspect(model, frame);
    return expression_test(condition, &own.inspector, is_true, error);
}
