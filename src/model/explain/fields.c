/* Reading and writing fields, static or not. */
#include "classfile/modified_utf8.h"
#include "model/explain/draft.h"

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
    Value value = is_known ? model_static(draft->model, field) : UNKNOWN_VALUE;
    draft_push(draft, field ? place_of_field(0, field) : NOWHERE, value);
    if (is_known) {
        draft_say(draft, _("Pushes %s, the value of the static field %s."), draft_value(draft, value),
                  draft_constant(draft));
    } else {
        draft_say(draft, _("Pushes the value of the static field %s."), draft_constant(draft));
    }
}

static void explain_putstatic(Draft *draft, const Access *access) {
    Value value = stored_value(draft, access);
    if (access->field) draft_store(draft, place_of_field(0, access->field), value);
    draft_say(draft, _("Pops %s and stores it in the static field %s."), draft_value(draft, value),
              draft_constant(draft));
}

static void explain_instance_field(Draft *draft, const Access *access, const ModelObject *object) {
    const char *owner = draft_object(draft, object->id);
    Place place = access->field ? place_of_field(object->id, access->field) : place_of_object(object->id);
    draft_touch(draft, place_of_object(object->id));
    if (draft->instruction.opcode == OP_putfield) {
        Value value = stored_value(draft, access);
        draft_store(draft, place, value);
        draft_formula(draft, "%s.%s = %s", draft_brief(draft, draft->popped[0].value), access->name,
                      draft_keep(draft, spell_value(value)));
        draft_say(draft, _("Stores %s in the field %s of %s, and pops both."), draft_value(draft, value),
                  access->name, owner);
    } else if (access->field) {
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
