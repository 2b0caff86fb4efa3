/* Why a collection starts, and the steps that all collectors have. */
#include "model/explain/collector.h"

extern const CollectorTexts serial_texts, parallel_texts, g1_texts, mark_sweep_texts, mark_compact_texts,
    copying_texts, reference_counting_texts;

const CollectorTexts *collector_texts_find(const char *name) {
    static const CollectorTexts *const all[] = {
        &serial_texts,  &parallel_texts,          &g1_texts, &mark_sweep_texts, &mark_compact_texts,
        &copying_texts, &reference_counting_texts};
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        if (g_str_equal(all[i]->name, name)) return all[i];
    return NULL;
}

const CollectorTexts *collector_texts(const Model *model) {
    const CollectorTexts *texts = collector_texts_find(model->heap.shape.collector);
    return texts ? texts : &serial_texts;
}

GcPhase collector_phase_at(const Model *model, GcPhase position) {
    bool is_swapped = collector_texts(model)->scans_cards_first && position <= GC_PHASE_CARDS;
    return !is_swapped ? position : position == GC_PHASE_ROOTS ? GC_PHASE_CARDS : GC_PHASE_ROOTS;
}

const char *collector_phase_title(const Model *model, GcPhase phase) {
    const char *title = collector_texts(model)->phase_titles[phase];
    return title ? _(title) : spell_gc_phase(phase);
}

Fit draft_fit(Draft *draft, uint64_t needed, uint64_t left) {
    return (Fit){draft_keep(draft, spell_size_beside(needed, left)),
                 draft_keep(draft, spell_size_beside(left, needed))};
}

Fit draft_fit_in(Draft *draft, uint64_t needed, SpaceId id) {
    const ModelSpace *space = space_of(draft, id);
    return draft_fit(draft, needed, space->capacity - MIN(space->used, space->capacity));
}

const char *draft_subject(Draft *draft, ObjectId id) {
    draft_touch(draft, location_of_object(id));
    return draft_brief(draft, value_of_object(id));
}

static void explain_begin(Draft *draft, const Collection *collection) {
    draft_badge(draft, "GC(%u)", collection->id);
    if (collection->cause == CAUSE_SYSTEM_GC) {
        draft_say(draft, _("System.gc() has been called."));
    } else if (collection->cause == CAUSE_HEAP_DUMP) {
        draft_say(draft, _("A heap dump of the live objects has been asked for."));
    } else if (collection->cause == CAUSE_STRESS) {
        draft_say(draft, _("With --gc-stress, an allocation starts a collection even if there is room."));
    } else if (collection->cause == CAUSE_METASPACE && collector_texts(draft->model)->has_regions) {
        draft_say(draft,
                  _("A new class needs %s of metaspace, which has reached its threshold at %s. To unload "
                    "classes, all of the heap must be marked."),
                  draft_size(draft, collection->requested),
                  draft_size(draft, draft->model->metaspace.committed));
    } else if (collection->cause == CAUSE_METASPACE) {
        draft_say(draft,
                  _("A new class needs %s of metaspace, which has reached its threshold at %s, and only a "
                    "full collection unloads classes."),
                  draft_size(draft, collection->requested),
                  draft_size(draft, draft->model->metaspace.committed));
    }
    if (collection->reason != FULL_LAST_RESORT) {
        collector_texts(draft->model)->kinds[collection->kind].say_why(draft, collection);
        return;
    }
    draft_say(draft,
              collection->cause == CAUSE_METASPACE_LAST_RESORT
                  ? _("Metaspace still has no room for %s, so one more full collection clears every soft "
                      "reference. If that is not enough, OutOfMemoryError follows.")
                  : _("There is still no room for %s, so one more full collection clears every soft "
                      "reference. If that is not enough, OutOfMemoryError follows."),
              draft_size(draft, collection->requested));
}

/* A reference without a queue has a dummy of the class ReferenceQueue.Null. */
static void say_who_is_told(Draft *draft, const ModelObject *reference) {
    const ModelClass *base = reference->class;
    while (base->super && !g_str_equal(base->name, "java.lang.ref.Reference")) base = base->super;
    const ModelField *field = model_field_named(base, "queue");
    const ModelObject *queue =
        field ? model_object(draft->model, value_object(model_field(reference, field))) : NULL;
    if (model_class_extends(reference->class, "jdk.internal.ref.Cleaner"))
        draft_say(draft, _("The Reference Handler thread will then run this cleaner."));
    else if (queue && !g_str_has_prefix(queue->class->name, "java.lang.ref.ReferenceQueue$Null"))
        draft_say(draft, _("The Reference Handler thread will then put it in its queue."));
    else
        draft_say(draft, _("It has no queue to be put in."));
}

void explain_reference(Draft *draft, const GcReferenceEvent *event) {
    const char *reference = draft_subject(draft, event->reference),
               *referent = draft_object(draft, event->referent);
    draft_touch(draft, location_of_object(event->referent));
    if (event->strength == STRENGTH_FINAL) {
        draft_badge(draft, _("finalize %s"), draft_brief(draft, value_of_object(event->referent)));
        draft_say(draft,
                  _("%s is unreachable, but its finalize() has yet to run, so it is queued for that and "
                    "survives this collection."),
                  referent);
        return;
    }
    draft_badge(draft, _("clear %s"), reference);
    draft_say(draft,
              event->strength == STRENGTH_WEAK
                  ? _("Nothing stronger than the weak reference %s leads to %s, so it is cleared.")
              : event->strength == STRENGTH_PHANTOM
                  ? _("Nothing stronger than the phantom reference %s leads to %s, so it is cleared.")
              : collection_clears_all_soft(&draft->model->collecting.collection)
                  ? _("Nothing stronger than the soft reference %s leads to %s, and memory has run out, so "
                      "it is cleared.")
                  : _("Nothing stronger than the soft reference %s leads to %s, and it has not been used for "
                      "too long, so it is cleared."),
              reference, referent);
    say_who_is_told(draft, model_object(draft->model, event->reference));
}

static void explain_unload(Draft *draft, const ModelLoader *loader) {
    draft_badge(draft, _("unload"));
    draft_touch(draft, location_of_object(loader->object));
    if (loader->classes->len == 0) {
        draft_say(draft,
                  _("Nothing leads to the class loader %s, so it is unloaded. It has defined no class."),
                  draft_object(draft, loader->object));
        return;
    }
    draft_say(draft,
              _("Nothing leads to the class loader %s or to any of its classes, so they are unloaded "
                "together, which frees %s of metaspace."),
              draft_object(draft, loader->object), draft_size(draft, loader->metaspace_used));
}

void explain_mark(Draft *draft, const GcMarkEvent *mark) {
    draft_badge(draft, _("mark %s"), draft_subject(draft, mark->object));
    const ModelObject *object = model_object(draft->model, mark->object);
    if (object->is_queued && !mark->referrer)
        draft_say(draft,
                  _("A barrier has put %s into the SATB queue, since it was reachable when marking began."),
                  draft_object(draft, object->id));
    else
        draft_say_why_alive(draft, mark->object, mark->referrer);
    bool has_numbers = object->class->element && !descriptor_is_reference(object->class->element);
    draft_say(draft,
              !draft->model->heap.cycle.is_running ? _("%s is marked grey.")
              : has_numbers ? _("%s is marked, and is black at once: it refers to nothing.")
                            : _("%s is marked, and is grey until its own references have been followed."),
              draft_brief(draft, value_of_object(mark->object)));
}

void explain_summarised(Draft *draft, ObjectId object) {
    draft_badge(draft, _("summarised"));
    draft_say(draft,
              _("The collector deals with %s, one of the objects that are summarised because the heap "
                "has too many to show."),
              draft_keep(draft, spell_object_id(object)));
}

void draft_say_worker(Draft *draft) {
    const ModelWorkers *workers = &draft->model->workers;
    if (workers->list->len < 2) return;
    const WorkerEvent *state = &model_worker(workers, workers->pause.acting)->state;
    if (state->has_stolen)
        draft_say(draft, _("Worker %u does that: it had nothing left, and stole the task from worker %u."),
                  workers->pause.acting, state->victim);
    else
        draft_say(draft, _("Worker %u does that."), workers->pause.acting);
}

void explain_collection(Draft *draft) {
    const Event *step = &draft->model->current;
    const Collection *collection = &draft->model->collecting.collection;
    const CollectionTexts *texts = &collector_texts(draft->model)->kinds[collection->kind];
    bool is_concurrent = !draft->model->collecting.is_active;
    if (is_concurrent && collector_texts(draft->model)->explain_unpaused) {
        collector_texts(draft->model)->explain_unpaused(draft);
        return;
    }
    draft->out->caption = is_concurrent ? _("concurrent marking") : _(texts->caption);
    if (step->type == EVENT_GC_BEGIN) {
        explain_begin(draft, collection);
    } else if (step->type == EVENT_GC_MARK) {
        explain_mark(draft, &step->gc_mark);
        draft_say_worker(draft);
    } else if (is_concurrent && step->type == EVENT_GC_PHASE) {
        draft_badge(draft, "GC(%u)", draft->model->heap.cycle.id);
        draft_say(draft, _("The collector starts to mark what is alive, while the program goes on running."));
    } else if (step->type == EVENT_GC_REFERENCE) {
        explain_reference(draft, &step->gc_reference);
    } else if (step->type == EVENT_GC_UNLOAD) {
        explain_unload(draft, model_loader(draft->model, step->gc_unload.loader));
    } else if (step->type == EVENT_GC_SUMMARISED) {
        explain_summarised(draft, step->gc_summarised.object);
        draft_say_worker(draft);
    } else if (step->type == EVENT_GC_PHASE && step->gc_phase.phase == GC_PHASE_REFERENCES) {
        draft_badge(draft, _("references"));
        draft_say(draft, _("All that is strongly reachable has been found, so the collector turns to the "
                           "soft, weak and phantom references, and to finalizers."));
    } else {
        texts->explain_step(draft, step);
    }
}

/* ---- Why an object is alive ---- */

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
            draft_touch(draft, is_local ? location_of_local(frame->depth, slot)
                                        : location_of_operand(frame, slot - frame->local_count));
        }
        return true;
    }
    return false;
}

static void say_root_holds(Draft *draft, ObjectId id) {
    if (draft->model->collecting.is_active && draft->model->collecting.phase == GC_PHASE_REFERENCES) {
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
    draft_touch(draft, field ? location_of_field(0, field) : location_of_object(referrer->id));
    if (field) {
        draft_say(draft, _("The static field %s.%s keeps %s alive."), field->owner->short_name, field->name,
                  object);
    } else if (object_id_is_runtime(referrer->id)) {
        draft_say(draft, _("One of the JDK's own objects keeps %s alive."), object);
    } else {
        draft_say(draft, _("%s in %s points to %s."), draft_object(draft, referrer->id),
                  spell_space(draft->model, referrer->space), object);
    }
}
