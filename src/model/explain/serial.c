/* Sentences for the Serial collector: why a collection starts, and each step with its reason and numbers. */
#include "model/explain/collector.h"

#include "model/heap/roots.h"

enum { SPACE_EDEN, SPACE_S0, SPACE_S1, SPACE_OLD };

void explain_birth_in_old(Draft *draft) {
    const ModelObject *object = model_object(draft->model, draft->model->born_old);
    if (!object) return;
    const char *name = draft_object(draft, object->id);
    if (object->placement == PLACED_HUMONGOUS) {
        draft_say(draft,
                  _("%s is humongous: it takes %s, more than half a region, so it went straight to Old and "
                    "shares its regions with nothing."),
                  name, draft_size(draft, object->size));
    } else if (object->placement == PLACED_PRETENURED) {
        Fit fit = draft_fit(draft, object->size, draft->model->heap.limits.pretenure_size_threshold);
        draft_say(draft, _("%s went straight to Old: it takes %s, and PretenureSizeThreshold is %s."), name,
                  fit.needed, fit.left);
    } else if (object->placement == PLACED_TOO_BIG) {
        Fit fit = draft_fit(draft, object->size, space_of(draft, SPACE_EDEN)->capacity);
        draft_say(draft, _("%s went straight to Old: it takes %s, and all of Eden has only %s."), name,
                  fit.needed, fit.left);
    } else if (object->placement == PLACED_HALF_EDEN) {
        draft_say(draft,
                  _("%s went straight to Old: it did not fit into Eden, and at half of Eden or more it is "
                    "not worth a collection."),
                  name);
    } else {
        draft_say(draft, _("%s went straight to Old, because no collection could make room in Eden."), name);
    }
}

void draft_say_no_room(Draft *draft, const Collection *collection) {
    Fit fit = draft_fit_in(draft, collection->requested, SPACE_EDEN);
    const ModelSpace *eden = space_of(draft, SPACE_EDEN);
    if (collection->requested > eden->capacity)
        draft_say(draft, _("A new object of %s is bigger than Eden, and Old has only %s left."), fit.needed,
                  draft_fit_in(draft, collection->requested, SPACE_OLD).left);
    else if (eden->used >= eden->capacity)
        draft_say(draft, _("A new object needs %s, but Eden is full."), fit.needed);
    else
        draft_say(draft, _("A new object needs %s, but Eden has only %s left."), fit.needed, fit.left);
}

static void say_why_young(Draft *draft, const Collection *collection) {
    if (collection->cause == CAUSE_ALLOCATION_FAILURE) draft_say_no_room(draft, collection);
    if (!collection->is_skipped) {
        draft_say(draft,
                  _("All threads stop, and a young collection copies what is alive out of Eden and %s."),
                  spell_space(draft->model, from_space(draft)));
    } else if (space_of(draft, to_space(draft))->used) {
        draft_say(draft, _("A young collection is called off, because %s is not empty."),
                  spell_space(draft->model, to_space(draft)));
    } else {
        Fit fit = draft_fit(draft, collection->usual_promotion, collection->old_available);
        draft_formula(draft, "%s > %s", fit.needed, fit.left);
        draft_say(
            draft,
            _("A young collection is called off: it is likely to promote %s, and Old can take only %s more."),
            fit.needed, fit.left);
    }
}

static void say_why_full(Draft *draft, const Collection *collection) {
    Fit old = draft_fit_in(draft, collection->requested, SPACE_OLD),
        eden = draft_fit_in(draft, collection->requested, SPACE_EDEN);
    switch (collection->reason) {
    case FULL_PRETENURED:
        draft_say(draft, _("A new object of %s has to go straight to Old, which has only %s left."),
                  old.needed, old.left);
        break;
    case FULL_TIGHT:
        draft_say(draft, _("A new object needs %s, and the heap is still too full for a young collection."),
                  old.needed);
        break;
    case FULL_YOUNG_SKIPPED:
        draft_say(draft, _("The young collection was called off, and has freed nothing."));
        break;
    case FULL_YOUNG_FAILED:
        draft_say(draft, _("The young collection has failed, and has freed nothing."));
        break;
    case FULL_STILL_NO_ROOM:
        draft_say(draft, _("The new object needs %s, and even now Eden has only %s."), eden.needed,
                  eden.left);
        break;
    case FULL_OLD_NEARLY_FULL:
        draft_say(draft, _("The young collection has left only %s free in Old."), old.left);
        break;
    case FULL_OLD_GREW:
        draft_say(draft, _("Old had to grow to %s to take what was promoted."),
                  draft_size(draft, space_of(draft, SPACE_OLD)->capacity));
        break;
    default: break;
    }
    draft_say(draft, _("All threads stop, and a full collection compacts the whole heap."));
}

/* ---- A young collection ---- */

void explain_clean_cards(Draft *draft) {
    draft_badge(draft, _("cards"));
    draft_say(
        draft,
        _("No card is dirty, so nothing in Old points to a young object, and Old need not be read at all."));
}

static void explain_young_phase(Draft *draft, GcPhase phase) {
    uint32_t dirty = phase == GC_PHASE_CARDS ? (uint32_t)model_dirty_cards(draft->model, 0, SIZE_MAX) : 0;
    if (phase == GC_PHASE_ROOTS) {
        draft_badge(draft, _("roots"));
        draft_say(draft, _("The collector starts from the roots: the slots of every frame, the static fields "
                           "and what the JVM itself holds."));
    } else if (phase == GC_PHASE_COPIES) {
        draft_badge(draft, _("follow"));
        draft_say(draft, _("The copies are now scanned in order, and whatever young object they point to is "
                           "copied too, until there are no more."));
        if (space_of(draft, SPACE_EDEN)->runtime_before.count ||
            space_of(draft, from_space(draft))->runtime_before.count)
            draft_say(draft, _("The JDK's own objects go along, without steps."));
    } else if (dirty) {
        draft_badge(draft, _("cards"));
        draft_say(draft,
                  ngettext("Objects in Old may point to young ones too. To find them, the collector reads "
                           "only the %u dirty card, not all of Old.",
                           "Objects in Old may point to young ones too. To find them, the collector reads "
                           "only the %u dirty cards, not all of Old.",
                           dirty),
                  dirty);
    } else {
        explain_clean_cards(draft);
    }
}

static void explain_cards(Draft *draft, const GcCardsEvent *run) {
    draft_badge(draft, _("card %u"), run->first);
    if (run->count == 1) {
        draft_say(draft,
                  _("Card %u is dirty, so the %d bytes of Old that it covers may point to a young object. "
                    "The collector reads them, and cleans the card unless they still do afterwards."),
                  run->first, CARD_SIZE);
    } else {
        draft_say(draft,
                  _("Cards %u to %u are dirty, so they may point to young objects. The collector reads these "
                    "%s of Old, and cleans each card that points to none afterwards."),
                  run->first, run->first + run->count - 1,
                  draft_size(draft, (uint64_t)run->count * CARD_SIZE));
    }
}

void draft_begin_copy(Draft *draft, const GcMoveEvent *move) {
    const char *id = draft_subject(draft, move->object);
    bool is_promoted = move->reason >= PLACED_OLD_ENOUGH && move->reason <= PLACED_OVERFLOW;
    draft_say_why_alive(draft, move->object, move->referrer);
    draft_badge(draft,
                is_promoted                       ? _("promote %s")
                : move->reason == PLACED_STRANDED ? _("keep %s")
                                                  : _("copy %s"),
                id);
    if (move->reason == PLACED_SURVIVED)
        draft_formula(draft, _("age %u → %u"), model_object(draft->model, move->object)->age, move->new_age);
}

void draft_say_age_promotes(Draft *draft, const ModelObject *object, Placement reason) {
    const LimitsEvent *limits = &draft->model->heap.limits;
    const char *id = draft_brief(draft, value_of_object(object->id));
    draft_formula(draft, _("age %u ≥ %u"), object->age, limits->tenuring_threshold);
    if (reason == PLACED_OLD_ENOUGH) {
        draft_say(draft, _("%s has age %u and the tenuring threshold is %u, so it is promoted to Old."), id,
                  object->age, limits->tenuring_threshold);
    } else {
        draft_say(draft,
                  _("%s is promoted early, at age %u: more than %s survived last time, which lowered the "
                    "threshold from %u to %u."),
                  id, object->age, draft_size(draft, limits->desired_survivor_size),
                  limits->max_tenuring_threshold, limits->tenuring_threshold);
    }
}

static void explain_move(Draft *draft, const GcMoveEvent *move) {
    const ModelObject *object = model_object(draft->model, move->object);
    const char *id = draft_brief(draft, value_of_object(object->id));
    Fit fit =
        draft_fit_in(draft, object->size, move->reason == PLACED_STRANDED ? SPACE_OLD : to_space(draft));
    draft_begin_copy(draft, move);
    if (move->reason == PLACED_OVERFLOW || move->reason == PLACED_STRANDED)
        draft_formula(draft, "%s > %s", fit.needed, fit.left);
    switch (move->reason) {
    case PLACED_SURVIVED:
        draft_say(draft, _("%s is copied from %s to %s, and its age becomes %u."), id,
                  spell_space(draft->model, object->space), spell_space(draft->model, move->to),
                  move->new_age);
        break;
    case PLACED_OLD_ENOUGH:
    case PLACED_EARLY: draft_say_age_promotes(draft, object, move->reason); break;
    case PLACED_OVERFLOW:
        draft_say(draft, _("%s needs %s and %s has only %s left, so it is promoted to Old."), id, fit.needed,
                  spell_space(draft->model, to_space(draft)), fit.left);
        break;
    default:
        draft_say(
            draft,
            _("%s needs %s and even Old has only %s left, so it stays where it is: the promotion fails."), id,
            fit.needed, fit.left);
    }
}

static uint64_t bytes_in(const Draft *draft, SpaceId space) {
    uint64_t bytes = 0;
    for (int age = 0; age <= MAX_AGE; age++) bytes += space_of(draft, space)->bytes_by_age[age];
    return bytes;
}

static void say_new_threshold(Draft *draft) {
    const LimitsEvent *limits = &draft->model->heap.limits;
    uint64_t total = 0;
    for (uint32_t age = 1; age < limits->max_tenuring_threshold; age++) {
        total += space_of(draft, to_space(draft))->bytes_by_age[age];
        if (total <= limits->desired_survivor_size) continue;
        Fit fit = draft_fit(draft, total, limits->desired_survivor_size);
        draft_say(draft,
                  _("Survivors up to age %u take %s, more than the desired %s, so the threshold becomes %u."),
                  age, fit.needed, fit.left, age);
        return;
    }
}

bool explain_young_end(Draft *draft) {
    const ModelCollection *collecting = &draft->model->collecting;
    draft_badge(draft, _("end of GC(%u)"), collecting->collection.id);
    if (collecting->stranded_bytes) {
        draft_say(draft,
                  _("Promotion has failed: Old has no room for %s that is still alive, so nothing is freed "
                    "and a full collection must follow."),
                  draft_size(draft, collecting->stranded_bytes));
        return false;
    }
    uint64_t garbage = bytes_in(draft, SPACE_EDEN) + bytes_in(draft, from_space(draft));
    const char *from = spell_space(draft->model, from_space(draft));
    if (garbage) {
        draft_say(draft,
                  _("%s survived. The other %s in Eden and %s is garbage and is freed at once. From and To "
                    "swap roles."),
                  draft_size(draft, collecting->moved_bytes), draft_size(draft, garbage), from);
    } else {
        draft_say(draft, _("Nothing was garbage. Eden and %s are empty again, and From and To swap roles."),
                  from);
    }
    return true;
}

static void say_who_has_survived(Draft *draft) {
    uint64_t runtime_bytes = space_of(draft, to_space(draft))->runtime.bytes;
    if (runtime_bytes)
        draft_say(draft, _("The JDK's own objects take %s of %s."), draft_size(draft, runtime_bytes),
                  spell_space(draft->model, to_space(draft)));
    say_new_threshold(draft);
}

static void explain_young_step(Draft *draft, const Event *step) {
    switch (step->type) {
    case EVENT_GC_PHASE: explain_young_phase(draft, step->gc_phase.phase); break;
    case EVENT_GC_CARDS: explain_cards(draft, &step->gc_cards); break;
    case EVENT_GC_MOVE: explain_move(draft, &step->gc_move); break;
    case EVENT_GC_FINISH:
        if (explain_young_end(draft)) say_who_has_survived(draft);
        break;
    default: break;
    }
}

/* ---- A full collection ---- */

static bool has_runtime_objects(const Draft *draft) {
    for (SpaceId space = 0; space < SPACE_RUNTIME; space++)
        if (space_of(draft, space)->runtime_before.count) return true;
    return false;
}

void explain_full_phase(Draft *draft, GcPhase phase) {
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

static const char *address(Draft *draft, SpaceId space, uint64_t offset) {
    return draft_keep(draft, spell_address(draft->model, (Address){space, offset}));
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

void explain_adjust(Draft *draft, const GcAdjustEvent *adjust) {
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

void explain_slide(Draft *draft, const GcMoveEvent *move) {
    const ModelObject *object = model_object(draft->model, move->object);
    draft_badge(draft, _("slide %s"), draft_subject(draft, object->id));
    draft_formula(draft, "%s → %s", address(draft, object->space, object->offset),
                  address(draft, move->to, move->offset));
    if (move->to == object->space) {
        draft_say(draft, _("%s slides down by %s in %s, to close the gap below it."),
                  draft_object(draft, object->id), draft_size(draft, object->offset - move->offset),
                  spell_space(draft->model, move->to));
    } else {
        draft_say(
            draft,
            _("%s moves from %s to %s whatever its age, since a full collection packs everything together."),
            draft_object(draft, object->id), spell_space(draft->model, object->space),
            spell_space(draft->model, move->to));
    }
}

void explain_full_end(Draft *draft) {
    const ModelCollection *collecting = &draft->model->collecting;
    const ModelSpace *old = space_of(draft, SPACE_OLD);
    uint64_t dead_space = old->used;
    for (int age = 0; age <= MAX_AGE; age++) dead_space -= MIN(dead_space, old->bytes_by_age[age]);
    draft_badge(draft, _("end of GC(%u)"), collecting->collection.id);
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

static void explain_full_step(Draft *draft, const Event *step) {
    switch (step->type) {
    case EVENT_GC_PHASE: explain_full_phase(draft, step->gc_phase.phase); break;
    case EVENT_GC_FORWARD: explain_forward(draft, &step->gc_forward); break;
    case EVENT_GC_ADJUST: explain_adjust(draft, &step->gc_adjust); break;
    case EVENT_GC_MOVE: explain_slide(draft, &step->gc_move); break;
    case EVENT_GC_FINISH: explain_full_end(draft); break;
    default: break;
    }
}

const CollectorTexts serial_texts = {
    .name = "serial",
    .heap_help = N_("Every object and array lives here, until the collector frees it. -Xms and "
                    "-Xmx set its size. These are the spaces of the Serial collector: plain java "
                    "uses G1, unless the machine has one processor or less than about 2 GB."),
    .chart_help = GENERATIONS_CHART_HELP,
    .phase_helps =
        {
            [GC_PHASE_ROOTS] =
                N_("Each young object that a frame, a static field or the JVM refers to is copied "
                   "to To, or promoted to Old."),
            [GC_PHASE_COPIES] =
                N_("The copies are scanned in the order in which they were made, and the young "
                   "objects that they refer to are copied in turn. Garbage is never looked at."),
            [GC_PHASE_MARK] = N_("Everything that the roots lead to gets a mark, in all generations. A class "
                                 "loader that gets none is unloaded."),
            [GC_PHASE_ADDRESSES] =
                N_("Going through the heap from its bottom, each marked object is told where "
                   "it will lie once the gaps are closed."),
            [GC_PHASE_ADJUST] =
                N_("Every reference to an object that will move is rewritten to the new address."),
            [GC_PHASE_MOVE] =
                N_("The objects slide down to their new addresses, over the garbage. They keep their order."),
        },
    .kinds[COLLECTION_YOUNG] =
        {N_("young collection"),
         N_("A young, or minor, collection copies the live objects out of Eden and From. It costs "
            "as much as is alive there, however much garbage there is."),
         N_("Free Eden, swap survivors"),
         N_("All that is left in Eden and From is garbage, so both are emptied at once. To becomes "
            "the new From."),
         say_why_young, explain_young_step},
    .kinds[COLLECTION_FULL] =
        {N_("full collection"),
         N_("A full collection marks the live objects of the whole heap and packs them together at "
            "the bottom of Old."),
         N_("Resize and resume"),
         N_("The generations grow or shrink to suit what is left, and the threads go on."), say_why_full,
         explain_full_step},
};
