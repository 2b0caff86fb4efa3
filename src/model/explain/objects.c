/* Making objects, testing their types, locking them and throwing them. */
#include "model/explain/draft.h"

static const char *named_class(const Draft *draft) {
    return draft->class->file->constants[draft->instruction.index].text;
}

static void explain_new(Draft *draft) {
    const ModelClass *class = draft_class_named(draft, named_class(draft));
    draft_push(draft, NOWHERE, UNKNOWN_VALUE);
    if (class) {
        draft_touch(draft, place_of_class(class->id));
        draft_say(draft, _("Allocates a new %s (%s) with every field zero, and pushes a reference to it."),
                  class->short_name, draft_size(draft, class->instance_size));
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
    if (!object) {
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

static void explain_use(Draft *draft, const ModelObject *object) {
    if (draft->instruction.opcode == OP_athrow)
        draft_throw(draft, _("Throws %s; the JVM now looks for a handler, starting in this frame."),
                    draft_object(draft, object->id));
    else
        explain_monitor(draft, object);
}

void explain_object(Draft *draft) {
    Opcode opcode = draft->instruction.opcode;
    const ModelObject *object = model_object(draft->model, value_object(draft->popped[0].value));
    if (object) draft_touch(draft, place_of_object(object->id));
    if (opcode == OP_new) {
        explain_new(draft);
    } else if (opcode == OP_instanceof) {
        explain_instanceof(draft, object);
    } else if (opcode == OP_checkcast) {
        explain_checkcast(draft, object);
    } else if (object) {
        explain_use(draft, object);
    } else {
        draft_throw(draft,
                    _("The reference is null instead of an object, so a NullPointerException is thrown."));
    }
}
