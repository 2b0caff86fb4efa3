/* The steps of a full collection's four phases. */
#include "model/explain/collector.h"

static bool has_runtime_objects(const Draft *draft) {
    for (SpaceId space = 0; space < SPACE_RUNTIME; space++)
        if (space_of(draft, space)->runtime_before.count) return true;
    return false;
}

static void explain_phase(Draft *draft, GcPhase phase) {
    const ModelCollection *collecting = &draft->model->collecting;
    draft_badge(draft, _("phase %d"),
                phase == GC_PHASE_MARK        ? 1
                : phase == GC_PHASE_ADDRESSES ? 2
                : phase == GC_PHASE_ADJUST    ? 3
                                              : 4);
    switch (phase) {
    case GC_PHASE_MARK:
        draft_say(draft,
                  _("The collector marks every object that the roots lead to, in all generations at once."));
        if (has_runtime_objects(draft)) draft_say(draft, _("The JDK's own objects go along, without steps."));
        break;
    case GC_PHASE_ADDRESSES:
        draft_say(draft,
                  _("The marked objects take %s. Each is now given the next free address, from the bottom of "
                    "Old up, but nothing moves yet."),
                  draft_size(draft, collecting->marked_bytes));
        break;
    case GC_PHASE_ADJUST:
        draft_say(draft, _("Every reference is rewritten to the address that its target is going to have."));
        break;
    default:
        draft_say(draft,
                  _("The objects now slide to their new addresses in order, over whatever was not marked."));
    }
}

static void explain_mark(Draft *draft, const GcMarkEvent *mark) {
    draft_badge(draft, _("mark %s"), draft_subject(draft, mark->object));
    draft_say_why_alive(draft, mark->object, mark->referrer);
    draft_say(draft, _("%s is marked."), draft_brief(draft, value_of_object(mark->object)));
}

static const char *address(Draft *draft, SpaceId space, uint64_t offset) {
    return draft_keep(draft, spell_address((Address){space, offset}));
}

static void explain_forward(Draft *draft, const GcForwardEvent *forward) {
    const ModelObject *object = model_object(draft->model, forward->object);
    const char *from = address(draft, object->space, object->offset),
               *to = address(draft, forward->to, forward->offset);
    draft_badge(draft, _("address of %s"), draft_subject(draft, object->id));
    draft_formula(draft, "%s → %s", from, to);
    draft_say(draft,
              forward->to == SPACE_OLD
                  ? _("%s is at %s and will go to %s, the next free address. That is noted in its header.")
                  : _("Old will be full, so %s, which is at %s, will go to %s. That is noted in its header."),
              draft_object(draft, object->id), from, to);
}

static void explain_adjust(Draft *draft, const GcAdjustEvent *adjust) {
    uint32_t count = adjust->count;
    if (!adjust->object) {
        draft_badge(draft, _("adjust roots"));
        draft_say(draft,
                  ngettext("%u root points to an object that will move, and is given its new address.",
                           "%u roots point to objects that will move, and are given their new addresses.",
                           count),
                  count);
        return;
    }
    draft_badge(draft, _("adjust %s"), draft_subject(draft, adjust->object));
    draft_say(
        draft,
        ngettext("In %s, %u reference is to an object that will move, and is given its new address.",
                 "In %s, %u references are to objects that will move, and are given their new addresses.",
                 count),
        draft_object(draft, adjust->object), count);
}

static void explain_slide(Draft *draft, const GcMoveEvent *move) {
    const ModelObject *object = model_object(draft->model, move->object);
    draft_badge(draft, _("slide %s"), draft_subject(draft, object->id));
    draft_formula(draft, "%s → %s", address(draft, object->space, object->offset),
                  address(draft, move->to, move->offset));
    if (move->to == object->space) {
        draft_say(draft, _("%s slides down by %s in %s, to close the gap below it."),
                  draft_object(draft, object->id), draft_size(draft, object->offset - move->offset),
                  spell_space(move->to));
    } else {
        draft_say(
            draft,
            _("%s moves from %s to %s whatever its age, since a full collection packs everything together."),
            draft_object(draft, object->id), spell_space(object->space), spell_space(move->to));
    }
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

static void explain_finish(Draft *draft, const ModelCollection *collecting) {
    const ModelSpace *old = space_of(draft, SPACE_OLD);
    uint64_t dead_space = old->used;
    for (int age = 0; age <= MAX_AGE; age++) dead_space -= MIN(dead_space, old->bytes_by_age[age]);
    draft_badge(draft, _("end of GC(%u)"), collecting->collection.number);
    draft_say(draft, _("The full collection has found %s of garbage, and has moved %s."),
              draft_size(draft, collecting->freed_bytes), draft_size(draft, collecting->moved_bytes));
    if (dead_space) {
        draft_say(
            draft,
            _("It leaves %s of dead space in Old, which is cheaper than moving all that lies above it."),
            draft_size(draft, dead_space));
    } else {
        draft_say(draft, _("What is alive now lies packed together."));
    }
}

void explain_full_step(Draft *draft, const Event *step) {
    switch (step->type) {
    case EVENT_GC_PHASE: explain_phase(draft, step->gc_phase.phase); break;
    case EVENT_GC_MARK: explain_mark(draft, &step->gc_mark); break;
    case EVENT_GC_UNLOAD: explain_unload(draft, model_loader(draft->model, step->gc_unload.loader)); break;
    case EVENT_GC_FORWARD: explain_forward(draft, &step->gc_forward); break;
    case EVENT_GC_ADJUST: explain_adjust(draft, &step->gc_adjust); break;
    case EVENT_GC_MOVE: explain_slide(draft, &step->gc_move); break;
    case EVENT_GC_FINISH: explain_finish(draft, &draft->model->collecting); break;
    default: break;
    }
}
