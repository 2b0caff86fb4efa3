/* Sentences for G1's concurrent cycle: its phases, its two pauses, and the program's stores meanwhile. */
#include "model/explain/g1.h"

/* ---- Beside the program ---- */

static void explain_concurrent_phase(Draft *draft, GcPhase phase) {
    if (phase == GC_PHASE_ROOTS) {
        draft_badge(draft, _("root regions"));
        draft_say(draft, _("The marking thread runs beside the program. It first scans what the last pause "
                           "has copied, and must be done with that before the next pause moves it again."));
    } else if (phase == GC_PHASE_MARK) {
        draft_badge(draft, _("mark"));
        draft_say(draft, _("The marking thread now follows the references of grey objects, until none is "
                           "left. What the program allocates meanwhile counts as alive."));
    } else {
        draft_badge(draft, _("remembered sets"));
        draft_say(draft, _("Old regions keep no remembered sets until they are worth evacuating. The marking "
                           "thread now reads all of Old, to build the sets of those that are."));
    }
}

void g1_explain_concurrent(Draft *draft) {
    const Event *step = &draft->model->current;
    draft->out->caption = _("concurrent marking");
    if (step->type == EVENT_GC_PHASE) explain_concurrent_phase(draft, step->gc_phase.phase);
    if (step->type == EVENT_GC_MARK) explain_mark(draft, &step->gc_mark);
    if (step->type == EVENT_GC_REFERENCE) explain_reference(draft, &step->gc_reference);
    if (step->type == EVENT_GC_SUMMARISED) explain_summarised(draft, step->gc_summarised.object);
}

/* ---- Remark and Cleanup ---- */

void g1_say_why_cycle_pauses(Draft *draft, const Collection *collection) {
    draft_say(draft, collection->kind == COLLECTION_REMARK
                         ? _("No object is grey any more. All threads stop for Remark, so that marking can "
                             "be finished with no new stores.")
                         : _("All threads stop for Cleanup, which ranks the old regions by their garbage."));
}

static void explain_remark_phase(Draft *draft) {
    const GPtrArray *old = model_space_with(&draft->model->heap, ROLE_OLD)->objects;
    uint32_t queued = 0;
    for (uint32_t i = 0; i < old->len; i++) queued += ((const ModelObject *)old->pdata[i])->is_queued;
    draft_badge(draft, _("SATB queue"));
    if (queued)
        draft_say(draft,
                  ngettext("The barriers have queued %u object. It is marked now, with all that it leads to, "
                           "even if it has died since.",
                           "The barriers have queued %u objects. They are marked now, with all that they "
                           "lead to, even if they have died since.",
                           queued),
                  queued);
    else
        draft_say(draft, _("None of the program's objects waits in the SATB queue."));
}

static void explain_cycle_finish(Draft *draft, const ModelCollection *collecting) {
    uint32_t candidates = model_region_counts(&draft->model->heap).candidates;
    draft_badge(draft, _("end of %s"), collection_kind_name(collecting->collection.kind));
    if (collecting->collection.kind == COLLECTION_REMARK)
        draft_say(draft,
                  _("Marking is over, and has found %s of garbage. Where that shares a region with live "
                    "objects, its room is won only when the region is evacuated."),
                  draft_size(draft, collecting->freed_bytes));
    else if (candidates)
        draft_say(draft,
                  ngettext("The cycle is over. After one more young pause, a mixed pause will evacuate the "
                           "%u candidate.",
                           "The cycle is over. After one more young pause, mixed pauses will evacuate the %u "
                           "candidates.",
                           candidates),
                  candidates);
    else
        draft_say(draft,
                  _("The cycle is over. No old region is worth evacuating, so no mixed pause follows."));
}

void g1_explain_cycle_pause(Draft *draft, const Event *step) {
    if (step->type == EVENT_GC_PHASE) explain_remark_phase(draft);
    if (step->type == EVENT_GC_REGION) g1_explain_region(draft, &step->gc_region);
    if (step->type == EVENT_GC_FINISH) explain_cycle_finish(draft, &draft->model->collecting);
}

/* ---- The program's stores ---- */

static bool has_colour(const Model *model, ObjectId id, MarkingColour colour) {
    const ModelObject *object = object_id_is_runtime(id) ? NULL : model_object(model, id);
    return object && model_cycle_colour(&model->heap, object) == colour;
}

/* The object that holds the place, which for a static field is its class's mirror. NULL for any other place.
 */
static const ModelObject *holder_of(const Model *model, Location place) {
    const ModelClass *class = place.kind == LOCATION_STATIC ? model_class(model, place.class_id) : NULL;
    return model_object(model, class ? class->mirror
                               : place.kind == LOCATION_FIELD || place.kind == LOCATION_ELEMENT ? place.object
                                                                                                : 0);
}

static ObjectId reference_in(const ModelObject *holder, Location place) {
    uint64_t offset =
        place.kind == LOCATION_ELEMENT ? model_element_offset(holder->class, place.index) : place.index;
    ObjectId id = 0;
    if (offset + sizeof id <= object_known_size(holder)) memcpy(&id, holder->bytes + offset, sizeof id);
    return id;
}

static void explain_store(Draft *draft, const ModelObject *holder, ObjectId old, ObjectId new) {
    const Model *model = draft->model;
    if (has_colour(model, old, COLOUR_WHITE)) {
        draft_touch(draft, location_of_object(old));
        draft_say(draft,
                  model->heap.cycle.lacks_barrier
                      ? _("That cuts a reference to %s, which is still white. The barrier is off, so the "
                          "collector does not hear of it.")
                      : _("That cuts a reference to %s, which is still white. The write barrier queues it, "
                          "so it is not lost."),
                  draft_brief(draft, value_of_object(old)));
    } else if (has_colour(model, new, COLOUR_WHITE) && has_colour(model, holder->id, COLOUR_BLACK)) {
        draft_say(draft, _("%s is black already, so marking will not see this reference to the white %s."),
                  draft_brief(draft, value_of_object(holder->id)), draft_brief(draft, value_of_object(new)));
    }
}

void explain_barrier(Draft *draft) {
    if (!model_cycle_is_marking(&draft->model->heap) || draft->out->throws) return;
    for (uint32_t i = 0; i < draft->out->transfers->len; i++) {
        const Transfer *transfer = &g_array_index(draft->out->transfers, Transfer, i);
        const ModelObject *holder =
            transfer->value.type == SLOT_REF ? holder_of(draft->model, transfer->to) : NULL;
        if (holder)
            explain_store(draft, holder, reference_in(holder, transfer->to), value_object(transfer->value));
    }
}

void explain_lost_object(Draft *draft) {
    const CycleEvent *cycle = &draft->model->heap.cycle;
    if (model_object(draft->model, cycle->lost)) {
        draft_badge(draft, _("%s is lost"), draft_subject(draft, cycle->lost));
        draft_say_why_alive(draft, cycle->lost, cycle->holder);
    }
    draft_say(draft, _("But it is white, and marking will not look there again: every way to it from a grey "
                       "object has been cut. Remark would free it while the program uses it, so the run "
                       "stops here. With the write barrier it would have been queued."));
}
