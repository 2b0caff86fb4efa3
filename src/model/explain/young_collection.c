/* The steps of a young collection, each with its reason and its numbers. */
#include "model/explain/collector.h"

static uint32_t count_dirty_cards(const Draft *draft) {
    const GByteArray *cards = draft->model->heap.cards;
    uint32_t count = 0;
    for (uint32_t i = 0; i < cards->len; i++) count += cards->data[i];
    return count;
}

static void explain_phase(Draft *draft, GcPhase phase) {
    uint32_t dirty = phase == GC_PHASE_CARDS ? count_dirty_cards(draft) : 0;
    if (phase == GC_PHASE_ROOTS) {
        draft_badge(draft, _("roots"));
        draft_say(draft, _("The collector starts from the roots: the slots of every frame, the static fields "
                           "and what the JVM itself holds."));
    } else if (phase == GC_PHASE_COPIES) {
        draft_badge(draft, _("follow"));
        draft_say(draft, _("The copies are now scanned in order, and whatever young object they point to is "
                           "copied too, until there are no more."));
    } else if (dirty) {
        draft_badge(draft, _("cards"));
        draft_say(draft,
                  ngettext("Old may point to young objects too. Instead of all of Old, only its %u dirty "
                           "card is scanned.",
                           "Old may point to young objects too. Instead of all of Old, only its %u dirty "
                           "cards are scanned.",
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
                  _("Card %u is dirty, because a reference was stored in its %d bytes of Old. They are "
                    "scanned, and it stays dirty only if they point to a young object."),
                  run->first, CARD_SIZE);
    } else {
        draft_say(draft,
                  _("Cards %u to %u are dirty, because references were stored there. Their %s of Old are "
                    "scanned, and each stays dirty only if it points to a young object."),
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
        draft_say(draft, _("It is copied from %s to %s, and its age becomes %u."), spell_space(object->space),
                  spell_space(move->to), move->new_age);
        break;
    case PLACED_OLD_ENOUGH:
        draft_say(draft, _("Its age is %u and the tenuring threshold is %u, so it is promoted to Old."),
                  object->age, limits->tenuring_threshold);
        break;
    case PLACED_EARLY:
        draft_say(draft,
                  _("It is promoted at age %u, because last time more than %s survived, which lowered the "
                    "threshold from %u to %u."),
                  object->age, draft_size(draft, limits->desired_survivor_size),
                  limits->max_tenuring_threshold, limits->tenuring_threshold);
        break;
    case PLACED_OVERFLOW:
        draft_say(draft, _("It needs %s and %s has only %s left, so it is promoted to Old."), fit.needed,
                  spell_space(to_space(draft)), fit.left);
        break;
    default:
        draft_say(
            draft,
            _("It needs %s and even Old has only %s left, so it stays where it is: the promotion fails."),
            fit.needed, fit.left);
    }
}

static uint64_t bytes_in(const Draft *draft, SpaceId space) {
    uint64_t bytes = 0;
    for (int age = 0; age <= MAX_AGE; age++) bytes += space_of(draft, space)->bytes_by_age[age];
    return bytes;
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
    draft_say(draft,
              _("%s survived. The %s left in Eden and %s is garbage and is freed at once, and From and To "
                "swap roles."),
              draft_size(draft, collecting->moved_bytes),
              draft_size(draft, bytes_in(draft, SPACE_EDEN) + bytes_in(draft, from_space(draft))),
              spell_space(from_space(draft)));
}

void explain_young_step(Draft *draft, const Event *step) {
    switch (step->type) {
    case EVENT_GC_PHASE: explain_phase(draft, step->gc_phase.phase); break;
    case EVENT_GC_CARDS: explain_cards(draft, &step->gc_cards); break;
    case EVENT_GC_MOVE: explain_move(draft, &step->gc_move); break;
    default: explain_finish(draft, &draft->model->collecting);
    }
}
