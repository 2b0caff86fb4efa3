/* The steps of a young collection, each with its reason and its numbers. */
#include "model/explain/collector.h"
#include "model/heap/roots.h"

static void explain_phase(Draft *draft, GcPhase phase) {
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
        draft_badge(draft, _("cards"));
        draft_say(draft, _("No card is dirty, so nothing in Old points to a young object, and Old need not "
                           "be read at all."));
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

static void explain_move(Draft *draft, const GcMoveEvent *move) {
    const ModelObject *object = model_object(draft->model, move->object);
    const LimitsEvent *limits = &draft->model->heap.limits;
    const char *id = draft_subject(draft, object->id);
    Fit fit =
        draft_fit_in(draft, object->size, move->reason == PLACED_STRANDED ? SPACE_OLD : to_space(draft));
    draft_say_why_alive(draft, move->object, move->referrer);
    draft_badge(draft,
                move->reason == PLACED_SURVIVED   ? _("copy %s")
                : move->reason == PLACED_STRANDED ? _("keep %s")
                                                  : _("promote %s"),
                id);
    if (move->reason == PLACED_SURVIVED) {
        draft_formula(draft, _("age %u → %u"), object->age, move->new_age);
    } else if (move->reason == PLACED_OLD_ENOUGH || move->reason == PLACED_EARLY) {
        draft_formula(draft, _("age %u ≥ %u"), object->age, limits->tenuring_threshold);
    } else {
        draft_formula(draft, "%s > %s", fit.needed, fit.left);
    }
    switch (move->reason) {
    case PLACED_SURVIVED:
        draft_say(draft, _("%s is copied from %s to %s, and its age becomes %u."), id,
                  spell_space(object->space), spell_space(move->to), move->new_age);
        break;
    case PLACED_OLD_ENOUGH:
        draft_say(draft, _("%s has age %u and the tenuring threshold is %u, so it is promoted to Old."), id,
                  object->age, limits->tenuring_threshold);
        break;
    case PLACED_EARLY:
        draft_say(draft,
                  _("%s is promoted early, at age %u: more than %s survived last time, which lowered the "
                    "threshold from %u to %u."),
                  id, object->age, draft_size(draft, limits->desired_survivor_size),
                  limits->max_tenuring_threshold, limits->tenuring_threshold);
        break;
    case PLACED_OVERFLOW:
        draft_say(draft, _("%s needs %s and %s has only %s left, so it is promoted to Old."), id, fit.needed,
                  spell_space(to_space(draft)), fit.left);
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

static void explain_finish(Draft *draft, const ModelCollection *collecting) {
    draft_badge(draft, _("end of GC(%u)"), collecting->collection.number);
    if (collecting->stranded_bytes) {
        draft_say(draft,
                  _("Promotion has failed: Old has no room for %s that is still alive, so nothing is freed "
                    "and a full collection must follow."),
                  draft_size(draft, collecting->stranded_bytes));
        return;
    }
    uint64_t garbage = bytes_in(draft, SPACE_EDEN) + bytes_in(draft, from_space(draft));
    const char *from = spell_space(from_space(draft));
    if (garbage) {
        draft_say(draft,
                  _("%s survived. The other %s in Eden and %s is garbage and is freed at once. From and To "
                    "swap roles."),
                  draft_size(draft, collecting->moved_bytes), draft_size(draft, garbage), from);
    } else {
        draft_say(draft, _("Nothing was garbage. Eden and %s are empty again, and From and To swap roles."),
                  from);
    }
    uint64_t runtime_bytes = space_of(draft, to_space(draft))->runtime.bytes;
    if (runtime_bytes)
        draft_say(draft, _("The JDK's own objects take %s of %s."), draft_size(draft, runtime_bytes),
                  spell_space(to_space(draft)));
    say_new_threshold(draft);
}

void explain_young_step(Draft *draft, const Event *step) {
    switch (step->type) {
    case EVENT_GC_PHASE: explain_phase(draft, step->gc_phase.phase); break;
    case EVENT_GC_CARDS: explain_cards(draft, &step->gc_cards); break;
    case EVENT_GC_MOVE: explain_move(draft, &step->gc_move); break;
    case EVENT_GC_FINISH: explain_finish(draft, &draft->model->collecting); break;
    default: break;
    }
}
