/* The instructions that work on the heap. */
#include "classfile/modified_utf8.h"
#include "model/explain/textbook.h"

/* ---- Objects ---- */

/* Making objects, testing their types, locking them and throwing them. */

static const char *named_class(const Draft *draft) {
    return draft->class->file->constants[draft->instruction.index].text;
}

static void explain_new(Draft *draft) {
    const ModelClass *class = draft_class_named(draft, named_class(draft));
    draft_push(draft, NOWHERE, UNKNOWN_VALUE);
    if (class) {
        draft_touch(draft, location_of_class(class->id));
        draft_say(draft, _("Allocates a new %s (%s) with every field zero, and pushes a reference to it."),
                  class->short_name, draft_size(draft, class->instance_size));
        draft_say_where_allocated(draft, class->instance_size);
    } else {
        draft_say(draft, _("Allocates a new %s, and pushes a reference to it."), draft_constant(draft));
    }
    draft_mention_linking(draft, named_class(draft), class);
}

/* A class that is not loaded has no instances. An array class is only made when it is needed, though. */
static bool is_instance(const Draft *draft, const ModelClass *class, const char *name) {
    const ModelClass *target = draft_class_named(draft, name);
    if (target) return model_class_is_a(class, target);
    if (*name != '[' || !class->component || !descriptor_is_reference(name[1])) return false;
    g_autofree char *component = name[1] == 'L' ? g_strndup(name + 2, strlen(name) - 3) : g_strdup(name + 1);
    return is_instance(draft, class->component, component);
}

static void explain_instanceof(Draft *draft, const ModelObject *object) {
    bool is_one = object && is_instance(draft, object->class, named_class(draft));
    const char *type = draft_constant(draft);
    draft_push(draft, NOWHERE, value_of_integer(SLOT_INT, is_one));
    draft_formula(draft, "instanceof → %d", is_one);
    draft_say(draft,
              is_one ? _("Pops %s, which is an instance of %s, and so pushes 1.")
                     : _("Pops %s, which is not an instance of %s, and so pushes 0."),
              draft_value(draft, draft->popped[0].value), type);
    if (object) draft_mention_linking(draft, named_class(draft), NULL);
}

static void explain_checkcast(Draft *draft, const ModelObject *object) {
    const char *type = draft_constant(draft);
    const ModelMethod *method = draft->frame->method;
    const GuardedCall *guard =
        method->compiled ? provenance_guard_at(method->compiled->provenance, draft->frame->pc) : NULL;
    if (guard) {
        draft_say(draft,
                  guard->kind == GUARD_PROFILE
                      ? _("A guard: the compiler has bet that the object's class is exactly %s. If not, the "
                          "frame is deoptimised.")
                      : _("A guard: the compiler has bet that no loaded class overrides this method of %s. "
                          "If one does, the frame is deoptimised."),
                  type);
    } else if (!object) {
        draft_say(draft, _("The cast to %s succeeds, since null fits every type; the stack stays as it is."),
                  type);
    } else if (is_instance(draft, object->class, named_class(draft))) {
        draft_say(draft, _("%s is an instance of %s, so the cast succeeds and the stack stays as it is."),
                  draft_object(draft, object->id), type);
        draft_mention_linking(draft, named_class(draft), NULL);
    } else {
        draft_throw(draft, _("%s is not an instance of %s, so a ClassCastException is thrown."),
                    draft_object(draft, object->id), type);
    }
}

void explain_object(Draft *draft) {
    Opcode opcode = draft->instruction.opcode;
    const ModelObject *object = model_object(draft->model, value_object(draft->popped[0].value));
    if (object) draft_touch(draft, location_of_object(object->id));
    if (opcode == OP_new) {
        explain_new(draft);
    } else if (opcode == OP_instanceof) {
        explain_instanceof(draft, object);
    } else if (opcode == OP_checkcast) {
        explain_checkcast(draft, object);
    } else if (!object) {
        draft_throw(draft,
                    _("The reference is null instead of an object, so a NullPointerException is thrown."));
    } else if (opcode == OP_athrow) {
        draft_throw(draft, _("Throws %s; the JVM now looks for a handler, starting in this frame."),
                    draft_object(draft, object->id));
    } else {
        explain_monitor(draft, object);
    }
}

/* ---- Fields ---- */

/* Reading and writing fields, static or not. */

typedef struct {
    MemberRef reference;
    const char *name;
    const ModelField *field; /* NULL while its class is not loaded */
} Access;

static Value stored_value(const Draft *draft, const Access *access) {
    Value value = draft->popped[draft->popped_count - 1].value;
    value.letter = *access->reference.descriptor;
    return value;
}

static void explain_getstatic(Draft *draft, const Access *access) {
    const ModelField *field = access->field;
    bool is_known =
        field && (field->owner->state == CLASS_INITIALIZING || field->owner->state == CLASS_INITIALIZED);
    if (is_known && explain_read_in_doubt(draft, location_of_field(0, field))) return;
    Value value = is_known ? model_static(draft->model, field) : UNKNOWN_VALUE;
    draft_push(draft, field ? location_of_field(0, field) : NOWHERE, value);
    if (is_known) {
        draft_say(draft, _("Pushes %s, the value of the static field %s."), draft_value(draft, value),
                  draft_constant(draft));
    } else {
        draft_say(draft, _("Pushes the value of the static field %s."), draft_constant(draft));
    }
}

static void explain_putstatic(Draft *draft, const Access *access) {
    Value value = stored_value(draft, access);
    if (access->field) draft_store(draft, location_of_field(0, access->field), value);
    draft_say(draft, _("Pops %s and stores it in the static field %s."), draft_value(draft, value),
              draft_constant(draft));
}

static void explain_instance_field(Draft *draft, const Access *access, const ModelObject *object) {
    const char *owner = draft_object(draft, object->id);
    Location place =
        access->field ? location_of_field(object->id, access->field) : location_of_object(object->id);
    draft_touch(draft, location_of_object(object->id));
    if (draft->instruction.opcode == OP_putfield) {
        Value value = stored_value(draft, access);
        draft_store(draft, place, value);
        draft_formula(draft, "%s.%s = %s", draft_brief(draft, draft->popped[0].value), access->name,
                      draft_keep(draft, spell_value(value)));
        draft_say(draft, _("Stores %s in the field %s of %s, and pops both."), draft_value(draft, value),
                  access->name, owner);
    } else if (access->field) {
        if (explain_read_in_doubt(draft, place)) return;
        Value value = model_field(object, access->field);
        draft_push(draft, place, value);
        draft_formula(draft, "%s.%s → %s", draft_brief(draft, draft->popped[0].value), access->name,
                      draft_brief(draft, value));
        draft_say(draft, _("Pops %s, reads its field %s, and pushes %s."), owner, access->name,
                  draft_value(draft, value));
    } else {
        draft_say(draft, _("Pops %s, and looks for its field %s."), owner, access->name);
    }
}

void explain_field(Draft *draft) {
    Opcode opcode = draft->instruction.opcode;
    Access access = {.reference = classfile_member_ref(draft->class->file, draft->instruction.index)};
    access.name = draft_keep(draft, modified_utf8_to_utf8(access.reference.name));
    const ModelClass *class = draft_class_named(draft, access.reference.class_name);
    access.field = class ? model_field_named(class, access.name) : NULL;

    bool is_static = opcode == OP_getstatic || opcode == OP_putstatic;
    const ModelObject *object = model_object(draft->model, value_object(draft->popped[0].value));
    if (opcode == OP_getstatic) {
        explain_getstatic(draft, &access);
    } else if (opcode == OP_putstatic) {
        explain_putstatic(draft, &access);
    } else if (object) {
        explain_instance_field(draft, &access, object);
    } else {
        draft_throw(draft,
                    _("The reference is null, which has no field %s, so a NullPointerException is thrown."),
                    access.name);
        return;
    }
    draft_mention_linking(draft, access.reference.class_name,
                          is_static && access.field ? access.field->owner : NULL);
}

/* ---- Array elements ---- */

static Value narrow(Value value, char letter) {
    if (letter == 'Z') value.bits &= 1;
    if (letter == 'B') value.bits = (uint32_t)(int8_t)value.bits;
    if (letter == 'S') value.bits = (uint32_t)(int16_t)value.bits;
    if (letter == 'C') value.bits = (uint16_t)value.bits;
    value.letter = letter;
    return value;
}

static void explain_element_store(Draft *draft, const ModelObject *array, Location place) {
    Value value = narrow(draft->popped[2].value, array->class->element);
    const ModelObject *stored = model_object(draft->model, value_object(value));
    const char *array_text = draft_object(draft, array->id);
    if (stored && !model_class_is_a(stored->class, array->class->component)) {
        draft_throw(draft, _("%s cannot hold %s, so an ArrayStoreException is thrown."), array_text,
                    draft_value(draft, value));
        return;
    }
    draft_store(draft, place, value);
    draft_formula(draft, "%s[%u] = %s", draft_brief(draft, draft->popped[0].value), place.index,
                  draft_keep(draft, spell_value(value)));
    draft_say(draft, _("Stores %s in element %u of %s, and pops all three."), draft_value(draft, value),
              place.index, array_text);
}

static void explain_element(Draft *draft, const ModelObject *array) {
    int32_t index = value_int(draft->popped[1].value);
    Location place = {.kind = LOCATION_ELEMENT, .object = array->id, .index = (uint32_t)index};
    const char *array_text = draft_object(draft, array->id);
    if (index < 0 || index >= array->length) {
        draft_throw(draft, _("%s has no element %d, so an ArrayIndexOutOfBoundsException is thrown."),
                    array_text, index);
    } else if (draft->instruction.opcode >= OP_iastore) {
        explain_element_store(draft, array, place);
    } else if (index >= model_known_length(array)) {
        draft_say(draft, _("Pops %s and the index %d, and pushes that element."), array_text, index);
    } else if (!explain_read_in_doubt(draft, place)) {
        Value value = model_element(array, index);
        draft_push(draft, place, value);
        draft_formula(draft, "%s[%d] → %s", draft_brief(draft, draft->popped[0].value), index,
                      draft_brief(draft, value));
        draft_say(draft, _("Pops %s and the index %d, and pushes that element, %s."), array_text, index,
                  draft_value(draft, value));
    }
}

static void explain_length(Draft *draft, const ModelObject *array) {
    draft_push(draft, location_of_object(array->id), value_of_integer(SLOT_INT, array->length));
    draft_formula(draft, "%s.length → %d", draft_brief(draft, draft->popped[0].value), array->length);
    draft_say(draft, _("Pops %s, and pushes its length, %d."), draft_object(draft, array->id), array->length);
}

/* ---- New arrays ---- */

/* `type` is the new array's, such as int[][]; the lengths go into its first brackets. */
static const char *with_lengths(Draft *draft, const char *type) {
    GString *out = g_string_new(NULL);
    uint32_t dimension = 0;
    for (; *type; type++) {
        g_string_append_c(out, *type);
        if (*type == '[' && dimension < draft->popped_count)
            g_string_append(out, draft_brief(draft, draft->popped[dimension++].value));
    }
    return draft_keep(draft, g_string_free(out, false));
}

static void explain_new_vector(Draft *draft) {
    bool is_primitive = draft->instruction.opcode == OP_newarray;
    char letter = is_primitive ? (char)draft->instruction.value : 'L';
    g_autofree char *type =
        g_strconcat(is_primitive ? descriptor_primitive_name(letter) : draft_constant(draft), "[]", NULL);
    uint64_t size = align_up(ARRAY_HEADER_SIZE + draft->popped[0].value.bits *
                                                     model_size_in(draft->frame->method->owner, letter),
                             8);
    Value zero = {.type = descriptor_slot_type(letter), .letter = letter == 'Z' ? 'Z' : 0};
    draft_say(draft,
              _("Pops the length, allocates a new %s (%s) filled with %s, and pushes a reference to it."),
              with_lengths(draft, type), draft_size(draft, size), draft_keep(draft, spell_value(zero)));
    draft_say_where_allocated(draft, size);
}

static void explain_new_array(Draft *draft) {
    enum { LONGEST_ARRAY = INT32_MAX - 2 };
    for (uint32_t i = 0; i < draft->popped_count; i++) {
        int32_t length = value_int(draft->popped[i].value);
        if (length >= 0) continue;
        draft_throw(draft, _("No array can have %d elements, so a NegativeArraySizeException is thrown."),
                    length);
        return;
    }
    if (value_int(draft->popped[0].value) > LONGEST_ARRAY) {
        draft_throw(draft,
                    _("The JVM allows an array at most %d elements, so an OutOfMemoryError is thrown."),
                    LONGEST_ARRAY);
        return;
    }
    if (draft->instruction.opcode == OP_multianewarray) {
        draft_say(
            draft,
            _("Pops the lengths, allocates a new %s as an array of arrays, and pushes a reference to it."),
            with_lengths(draft, draft_constant(draft)));
    } else {
        explain_new_vector(draft);
    }
    draft_push(draft, NOWHERE, UNKNOWN_VALUE);
    if (draft->instruction.opcode != OP_newarray) draft_mention_linking(draft, named_class(draft), NULL);
}

void explain_array(Draft *draft) {
    Opcode opcode = draft->instruction.opcode;
    if (opcode == OP_newarray || opcode == OP_anewarray || opcode == OP_multianewarray) {
        explain_new_array(draft);
        return;
    }
    const ModelObject *array = model_object(draft->model, value_object(draft->popped[0].value));
    if (!array) {
        draft_throw(draft,
                    _("The reference is null instead of an array, so a NullPointerException is thrown."));
        return;
    }
    draft_touch(draft, location_of_object(array->id));
    if (opcode == OP_arraylength) {
        explain_length(draft, array);
    } else {
        explain_element(draft, array);
    }
}
