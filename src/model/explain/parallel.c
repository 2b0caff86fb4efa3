/* Sentences for the Parallel collector: where it differs from Serial, who does what, and why sizes change. */
#include "model/explain/collector.h"

#include "model/heap/cost.h"
#include "model/heap/roots.h"

static SpaceId space_with(const Draft *draft, SpaceRole role) {
    return shape_find(&draft->model->heap.shape, role);
}

static uint32_t worker_count(const Draft *draft) {
    return draft->model->collecting.collection.worker_count;
}

/* ---- Why ---- */

static void say_why_young(Draft *draft, const Collection *collection) {
    if (collection->cause == CAUSE_ALLOCATION_FAILURE)
        draft_say_no_room(draft, collection);
    else if (collection->cause != CAUSE_STRESS)
        draft_say(draft, _("A young collection goes first, to leave the full one less to do."));
    draft_say(draft,
              ngettext("All threads stop, and %u worker copies what is alive out of Eden and %s.",
                       "All threads stop, and %u workers copy what is alive out of Eden and %s.",
                       collection->worker_count),
              collection->worker_count, spell_space(draft->model, from_space(draft)));
}

static void say_why_not_young(Draft *draft, const Collection *collection) {
    if (collection->cause == CAUSE_ERGONOMICS) draft_say_no_room(draft, collection);
    if (space_of(draft, to_space(draft))->used) {
        draft_say(draft, _("A young collection is called off, because %s is not empty."),
                  spell_space(draft->model, to_space(draft)));
        return;
    }
    Fit fit = draft_fit(draft, collection->usual_promotion, collection->old_available);
    draft_formula(draft, "%s ≥ %s", fit.needed, fit.left);
    draft_say(draft,
              _("A young collection is called off: it is likely to promote %s, and Old has only %s free."),
              fit.needed, fit.left);
}

static void say_why_full(Draft *draft, const Collection *collection) {
    Fit eden = draft_fit_in(draft, collection->requested, space_with(draft, ROLE_EDEN));
    if (collection->reason == FULL_YOUNG_SKIPPED)
        say_why_not_young(draft, collection);
    else if (collection->reason == FULL_YOUNG_FAILED)
        draft_say(draft, _("The young collection has failed, and has freed nothing."));
    else if (collection->reason == FULL_STILL_NO_ROOM)
        draft_say(draft, _("The new object needs %s, and even now Eden has only %s."), eden.needed,
                  eden.left);
    else if (collection->reason == FULL_NEAR_OVERHEAD_LIMIT)
        draft_say(draft, _("The GC overhead limit is near, so every soft reference is going to be cleared."));
    draft_say(draft,
              ngettext("All threads stop, and %u worker compacts the whole heap.",
                       "All threads stop, and %u workers compact the whole heap.", collection->worker_count),
              collection->worker_count);
}

/* ---- Adaptive sizing ---- */

static void say_goal(Draft *draft, const SizingEvent *sizing) {
    const LimitsEvent *limits = &draft->model->heap.limits;
    if (sizing->goal == SIZING_PAUSE)
        draft_say(draft, _("Pauses take up to %s, and the goal is %u ms."),
                  draft_keep(draft, spell_duration(sizing->usual_pause)), limits->pause_goal_milliseconds);
    else if (sizing->goal == SIZING_THROUGHPUT)
        draft_say(draft, _("Collecting takes %s of the time, and the goal is %s."),
                  draft_keep(draft, spell_share(sizing->time_share)),
                  draft_keep(draft, spell_share(limits->time_share_goal)));
    else if (sizing->goal == SIZING_FOOTPRINT)
        draft_say(draft, _("The goals for time are met, so memory can be saved."));
}

static bool say_new_size(Draft *draft, SpaceId space, uint64_t size) {
    uint64_t present = space_of(draft, space)->capacity;
    if (size != present)
        draft_say(draft, size > present ? _("%s grows to %s.") : _("%s shrinks to %s."),
                  spell_space(draft->model, space), draft_fit(draft, size, present).needed);
    return size != present;
}

static void say_why_eden_stays(Draft *draft, const SizingEvent *sizing, bool is_young) {
    if (!is_young || sizing->goal == SIZING_NONE) return;
    if (sizing->wanted_eden_size > sizing->eden_size)
        draft_say(draft, _("Eden should grow, but a survivor space lies in the way."));
    else
        draft_say(draft, sizing->goal == SIZING_THROUGHPUT ? _("Eden may not grow any further.")
                                                           : _("Eden keeps its size all the same."));
}

static void say_new_threshold(Draft *draft, const SizingEvent *sizing) {
    static const char *const sentences[] = {
        [THRESHOLD_LOWERED_FOR_ROOM] =
            N_("The survivors need more room than there is, so the threshold falls to %u."),
        [THRESHOLD_LOWERED_FOR_COST] =
            N_("Young collections cost more than full ones, so the threshold falls to %u."),
        [THRESHOLD_RAISED_FOR_COST] =
            N_("Full collections cost more than young ones, so the threshold rises to %u."),
    };
    if (sizing->threshold_change != THRESHOLD_KEPT)
        draft_say(draft, _(sentences[sizing->threshold_change]), sizing->tenuring_threshold);
}

static void say_overhead(Draft *draft, const SizingEvent *sizing) {
    draft_formula(draft, _("%u of %u"), sizing->overhead_count, (unsigned)OVERHEAD_LIMIT);
    draft_say(draft, _("Collecting takes %s of the time, and frees next to nothing."),
              draft_keep(draft, spell_share(sizing->time_share)));
    draft_say(draft,
              sizing->overhead_count == OVERHEAD_LIMIT
                  ? _("That has happened %u times in a row, so OutOfMemoryError follows: GC overhead limit "
                      "exceeded.")
                  : _("After %u such collections in a row, the collector gives up."),
              (unsigned)OVERHEAD_LIMIT);
}

/* A young collection resizes the survivor space that it has just emptied. */
static void say_sizing(Draft *draft, bool is_young) {
    const SizingEvent *sizing = &draft->model->workers.pause.sizing;
    if (!draft->model->workers.pause.has_sizing) return;
    if (sizing->overhead_count) {
        say_overhead(draft, sizing);
        return;
    }
    say_goal(draft, sizing);
    if (!say_new_size(draft, space_with(draft, ROLE_EDEN), sizing->eden_size))
        say_why_eden_stays(draft, sizing, is_young);
    say_new_size(draft, is_young ? from_space(draft) : space_with(draft, ROLE_OLD),
                 is_young ? sizing->to_size : sizing->old_size);
    say_new_threshold(draft, sizing);
}

/* ---- A young collection ---- */

static void explain_young_phase(Draft *draft, GcPhase phase) {
    bool is_alone = worker_count(draft) == 1;
    if (phase == GC_PHASE_ROOTS) {
        draft_badge(draft, _("roots"));
        draft_say(draft,
                  is_alone ? _("The worker copies what the JVM and each thread refer to, and after each of "
                               "them all that the copies lead to.")
                           : _("One free worker takes the JVM's own roots, and one each thread's. It copies "
                               "what they refer to, and puts the references in the copies on its stack."));
    } else if (phase == GC_PHASE_COPIES) {
        draft_badge(draft, _("follow"));
        draft_say(draft, is_alone ? _("The worker's stack is empty already: with nobody to share them with, "
                                      "it has left no tasks for later.")
                                  : _("Each worker now follows the newest reference on its stack. One that "
                                      "has none left steals the oldest from another."));
    } else if (model_dirty_cards(draft->model, 0, SIZE_MAX)) {
        draft_badge(draft, _("cards"));
        draft_say(draft, _("Objects in Old may point to young ones. Old is cut into stripes, and each worker "
                           "reads the dirty cards of its own."));
    } else {
        explain_clean_cards(draft);
    }
}

static void explain_cards(Draft *draft, const GcCardsEvent *run) {
    draft_badge(draft, _("card %u"), run->first);
    draft_say(
        draft,
        ngettext("%u dirty card is cleaned, and its references to young objects become tasks on a stack.",
                 "%u dirty cards are cleaned, and their references to young objects become tasks on a stack.",
                 run->count),
        run->count);
    draft_say_worker(draft);
}

/* To a worker that cannot get a PLAB the space is full, whatever is left in it. */
static void say_no_room(Draft *draft, const ModelObject *object, bool is_stranded) {
    SpaceId id = is_stranded ? space_with(draft, ROLE_OLD) : to_space(draft);
    const ModelSpace *space = space_of(draft, id);
    const char *name = draft_brief(draft, value_of_object(object->id)), *full = spell_space(draft->model, id);
    Fit fit = draft_fit_in(draft, object->size, id);
    if (space->used + object->size <= space->capacity) {
        draft_say(
            draft,
            is_stranded
                ? _("%s has no more room for this worker, so %s stays where it is: the promotion fails.")
                : _("%s has no room for another PLAB, so %s is promoted to Old."),
            full, name);
        return;
    }
    draft_formula(draft, "%s > %s", fit.needed, fit.left);
    if (is_stranded)
        draft_say(
            draft,
            _("%s needs %s and even Old has only %s left, so it stays where it is: the promotion fails."),
            name, fit.needed, fit.left);
    else
        draft_say(draft, _("%s needs %s and %s has only %s left, so it is promoted to Old."), name,
                  fit.needed, full, fit.left);
}

static void say_plab(Draft *draft, const GcMoveEvent *move) {
    const ModelWorkers *workers = &draft->model->workers;
    const LimitsEvent *limits = &draft->model->heap.limits;
    bool survives = move->reason == PLACED_SURVIVED;
    uint64_t size = survives ? limits->to_plab_size : limits->old_plab_size;
    if (!size || !workers->list->len) return;
    const Plab *plab =
        &model_worker(workers, workers->pause.acting)->state.plabs[survives ? PLAB_OF_TO : PLAB_OF_OLD];
    if (move->offset - plab->offset >= plab->size)
        draft_say(draft, _("The object is too large for a PLAB."));
    else if (plab->used == 0)
        draft_say(draft, _("That needs a new PLAB of %s."), draft_size(draft, size));
}

static void explain_move(Draft *draft, const GcMoveEvent *move) {
    const ModelObject *object = model_object(draft->model, move->object);
    draft_begin_copy(draft, move);
    if (move->reason == PLACED_SURVIVED)
        draft_say(draft, _("%s is copied from %s to %s, and its age becomes %u."),
                  draft_brief(draft, value_of_object(object->id)), spell_space(draft->model, object->space),
                  spell_space(draft->model, move->to), move->new_age);
    else if (move->reason == PLACED_OLD_ENOUGH)
        draft_say_age_promotes(draft, object, move->reason);
    else
        say_no_room(draft, object, move->reason == PLACED_STRANDED);
    draft_say_worker(draft);
    if (move->reason != PLACED_STRANDED) say_plab(draft, move);
}

static void explain_young_step(Draft *draft, const Event *step) {
    if (step->type == EVENT_GC_PHASE) explain_young_phase(draft, step->gc_phase.phase);
    if (step->type == EVENT_GC_CARDS) explain_cards(draft, &step->gc_cards);
    if (step->type == EVENT_GC_MOVE) explain_move(draft, &step->gc_move);
    if (step->type == EVENT_GC_FINISH && explain_young_end(draft)) say_sizing(draft, true);
}

/* ---- A full collection ---- */

static void explain_summary(Draft *draft) {
    const DensePrefixEvent *prefix = &draft->model->workers.pause.dense_prefix;
    draft_badge(draft, _("summary"));
    draft_say(
        draft,
        _("The marked objects take %s. Their sum in each region of %s tells where each of them will go."),
        draft_size(draft, draft->model->collecting.marked_bytes), draft_size(draft, prefix->region_size));
    if (prefix->dead_bytes)
        draft_say(draft,
                  _("The first %s of Old, its dense prefix, is not worth moving, and keeps %s of garbage."),
                  draft_size(draft, prefix->size), draft_size(draft, prefix->dead_bytes));
    else if (prefix->size)
        draft_say(draft, _("The first %s of Old, its dense prefix, is all alive and need not move."),
                  draft_size(draft, prefix->size));
}

static void explain_compaction_phase(Draft *draft, GcPhase phase) {
    if (phase == GC_PHASE_MARK) {
        explain_full_phase(draft, phase);
        if (worker_count(draft) > 1)
            draft_say(draft, _("A worker that has nothing left to scan steals from another."));
    } else if (phase == GC_PHASE_ADDRESSES) {
        explain_summary(draft);
    } else if (phase == GC_PHASE_ADJUST) {
        draft_badge(draft, _("adjust roots"));
        draft_say(draft, _("The roots are given the new addresses. References in objects get theirs as those "
                           "objects move."));
    } else {
        draft_badge(draft, _("compact"));
        draft_say(draft, _("Each worker takes a region and fills it with the objects that belong there, over "
                           "whatever was not marked."));
    }
}

static void explain_full_step(Draft *draft, const Event *step) {
    if (step->type == EVENT_GC_PHASE) explain_compaction_phase(draft, step->gc_phase.phase);
    if (step->type == EVENT_GC_ADJUST) explain_adjust(draft, &step->gc_adjust);
    if (step->type == EVENT_GC_MOVE) {
        explain_slide(draft, &step->gc_move);
        draft_say_worker(draft);
    }
    if (step->type == EVENT_GC_FINISH) {
        explain_full_end(draft);
        say_sizing(draft, false);
    }
}

const CollectorTexts parallel_texts = {
    .name = "parallel",
    .heap_help =
        N_("Every object and array lives here, until the collector frees it. These are the spaces of the "
           "Parallel collector, the default "
           "up to JDK 8. It changes their sizes by itself, unless -XX:-UseAdaptiveSizePolicy is given."),
    .chart_help = GENERATIONS_CHART_HELP,
    .phase_helps =
        {
            [GC_PHASE_ROOTS] = N_("Each young object that a frame, a static field or the JVM refers to is "
                                  "copied to To, or promoted to Old."),
            [GC_PHASE_COPIES] = N_("Each worker follows the references on its own stack, the newest first, "
                                   "and steals from another's when it has none. Garbage is never looked at."),
            [GC_PHASE_MARK] = N_("Everything that the roots lead to gets a mark, in all generations. A class "
                                 "loader that gets none is unloaded."),
            [GC_PHASE_ADDRESSES] =
                N_("From the live bytes of each region follows where its objects go. Nothing moves in the "
                   "dense prefix, the bottom of Old that is nearly all alive."),
            [GC_PHASE_ADJUST] =
                N_("Each root that refers to an object that will move is rewritten to the new address."),
            [GC_PHASE_MOVE] = N_("The workers fill one region each with the objects that belong there, and "
                                 "rewrite the references in them. The objects keep their order."),
        },
    .phase_titles = {[GC_PHASE_CARDS] = N_("Scan the dirty cards"),
                     [GC_PHASE_COPIES] = N_("Share the stacked tasks"),
                     [GC_PHASE_ADDRESSES] = N_("Sum up the regions"),
                     [GC_PHASE_ADJUST] = N_("Adjust the roots"),
                     [GC_PHASE_MOVE] = N_("Fill the regions")},
    .scans_cards_first = true,
    .threshold_help = N_("A young collection promotes every survivor of this age or more. With adaptive "
                         "sizing the threshold starts at InitialTenuringThreshold, "
                         "and moves by one to balance the costs of young and full collections. Without, it "
                         "is MaxTenuringThreshold."),
    .survivor_size_help = N_("The size that the survivor spaces should have. With adaptive sizing it is what "
                             "has usually survived, with a margin. TargetSurvivorRatio plays no part."),
    .dead_space_help =
        N_("Garbage that a full collection has left in the dense prefix, to save moving all that lies above, "
           "or the unused end of a PLAB. It counts as used. System.gc() leaves none."),
    .kinds[COLLECTION_YOUNG] =
        {N_("young collection"),
         N_("A young collection, or scavenge, copies the live objects out of Eden and From. Its workers "
            "share that, so the pause is shorter for the same work."),
         N_("Free Eden, swap survivors"),
         N_("All that is left in Eden and From is garbage, so both are emptied at once, and adaptive sizing "
            "may change them. To becomes the new From."),
         say_why_young, explain_young_step},
    .kinds[COLLECTION_FULL] =
        {N_("full collection"),
         N_("A full collection marks the live objects of the whole heap and packs them together at the "
            "bottom of Old."),
         N_("Resize and resume"),
         N_("With adaptive sizing the generations grow or shrink to meet its goals. Then the threads go on."),
         say_why_full, explain_full_step},
};
