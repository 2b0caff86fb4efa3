/* What it is that a collector has reached an object through. */
#include "model/explain/collector.h"

static bool say_slot_holds(Draft *draft, const ModelThread *thread, const ModelFrame *frame, ObjectId id) {
    for (uint32_t slot = 0; slot < (uint32_t)frame->local_count + frame->operand_count; slot++) {
        if (model_slot_type(frame, slot) != SLOT_REF || (ObjectId)frame->slots[slot] != id) continue;
        bool is_local = slot < frame->local_count, is_in_scope = false;
        const char *name = is_local ? draft_keep(draft, model_local_name(frame, slot, &is_in_scope)) : NULL;
        const char *method = draft_keep(draft, spell_frame(thread, model_folded_base(thread, frame)));
        if (frame->is_stepped && is_in_scope) {
            draft_say(draft, _("The variable %s of %s keeps %s alive."), name, method,
                      draft_object(draft, id));
        } else if (frame->is_stepped && is_local) {
            draft_say(draft, _("Local slot %u of %s has not been overwritten, so it keeps %s alive."), slot,
                      method, draft_object(draft, id));
        } else if (frame->is_stepped) {
            draft_say(draft, _("The operand stack of %s keeps %s alive."), method, draft_object(draft, id));
        } else {
            draft_say(draft, _("The frame of %s keeps %s alive."), method, draft_object(draft, id));
        }
        if (frame->is_stepped && thread == draft->thread) {
            draft_touch(draft, is_local ? place_of_local(frame->depth, slot)
                                        : place_of_operand(frame, slot - frame->local_count));
        }
        return true;
    }
    return false;
}

static void say_root_holds(Draft *draft, ObjectId id) {
    if (draft->model->collecting.phase == GC_PHASE_REFERENCES) {
        draft_say(draft, _("A finalizer still needs %s."), draft_object(draft, id));
        return;
    }
    for (ThreadId each = 0; each < draft->model->threads->len; each++) {
        const ModelThread *thread = model_thread(draft->model, each);
        for (uint32_t depth = thread ? thread->depth : 0; depth-- > 0;) {
            if (say_slot_holds(draft, thread, &thread->frames[depth], id)) return;
        }
    }
    draft_say(draft,
              model_object(draft->model, id)->is_pooled
                  ? _("The constant pool of a class keeps the literal %s alive.")
                  : _("The JVM itself holds a reference to %s."),
              draft_object(draft, id));
}

static const ModelField *static_holding(const Draft *draft, const ModelObject *mirror, ObjectId id) {
    const ModelClass *class = model_mirrored_class(draft->model, mirror);
    for (uint32_t i = 0; class && i < class->statics->len; i++) {
        const ModelField *field = class->statics->pdata[i];
        if (value_object(model_field(mirror, field)) == id) return field;
    }
    return NULL;
}

void draft_say_why_alive(Draft *draft, ObjectId id, ObjectId referrer_id) {
    const ModelObject *referrer = model_object(draft->model, referrer_id);
    if (referrer_id && !referrer) {
        draft_say(draft, _("One of the summarised objects points to %s."), draft_object(draft, id));
        return;
    }
    if (!referrer) {
        say_root_holds(draft, id);
        return;
    }
    const ModelField *field = static_holding(draft, referrer, id);
    const char *object = draft_object(draft, id);
    draft_touch(draft, field ? place_of_field(0, field) : place_of_object(referrer->id));
    if (field) {
        draft_say(draft, _("The static field %s.%s keeps %s alive."), field->owner->short_name, field->name,
                  object);
    } else if (object_id_is_runtime(referrer->id)) {
        draft_say(draft, _("One of the JDK's own objects keeps %s alive."), object);
    } else {
        draft_say(draft, _("%s in %s points to %s."), draft_object(draft, referrer->id),
                  spell_space(referrer->space), object);
    }
}
