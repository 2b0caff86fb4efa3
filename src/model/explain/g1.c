/* Sentences for G1: why a pause starts, which regions it takes, and each step with its reason and numbers. */
#include "model/explain/g1.h"

#include "model/heap/roots.h"

static uint32_t region_at(const Draft *draft, uint64_t offset) {
    return (uint32_t)(offset / draft->model->heap.region_size);
}

/* ---- Why a pause starts ---- */

static void say_cause(Draft *draft, const Collection *collection, const RegionCounts *counts) {
    const ModelHeap *heap = &draft->model->heap;
    const char *needed = draft_size(draft, collection->requested);
    uint32_t young = counts->by_kind[REGION_EDEN] + counts->by_kind[REGION_SURVIVOR];
    if (collection->cause == CAUSE_EVACUATION && young < heap->limits.young_regions)
        draft_say(draft, _("A new object needs %s, but no region is free for Eden."), needed);
    else if (collection->cause == CAUSE_EVACUATION)
        draft_say(draft, _("A new object needs %s, but Eden has filled all the regions that G1 allows it."),
                  needed);
    else if (collection->cause == CAUSE_PREVENTIVE)
        draft_say(draft,
                  _("A new object needs %s. If G1 gave it more room now, the free regions would probably be "
                    "too few for the survivors."),
                  needed);
    else if (collection->cause == CAUSE_HUMONGOUS && collection->kind == COLLECTION_CONCURRENT_START)
        draft_say(draft, _("A humongous object of %s is about to go straight to Old."), needed);
    else if (collection->cause == CAUSE_HUMONGOUS)
        draft_say(draft,
                  _("A humongous object of %s needs free regions side by side, and there are too few."),
                  needed);
}

static void say_why_marking_starts(Draft *draft, const Collection *collection, const RegionCounts *counts) {
    const ModelHeap *heap = &draft->model->heap;
    uint64_t old = (counts->by_kind[REGION_OLD] + counts->by_kind[REGION_HUMONGOUS] +
                    counts->by_kind[REGION_CONTINUED]) *
                   heap->region_size;
    old += collection->cause == CAUSE_HUMONGOUS ? collection->requested : 0;
    Fit fit = draft_fit(draft, old, heap->limits.marking_threshold);
    if (old <= heap->limits.marking_threshold) {
        draft_say(draft, _("This pause also starts concurrent marking."));
        return;
    }
    draft_formula(draft, "%s > %s", fit.needed, fit.left);
    draft_say(
        draft,
        _("Old comes to %s, over the marking threshold of %s, so this pause also starts concurrent marking."),
        fit.needed, fit.left);
}

static void say_why_young(Draft *draft, const Collection *collection) {
    RegionCounts counts = model_region_counts(&draft->model->heap);
    uint32_t young = counts.by_kind[REGION_EDEN] + counts.by_kind[REGION_SURVIVOR];
    say_cause(draft, collection, &counts);
    if (young == 0)
        draft_say(draft, _("All threads stop, though no region is young."));
    else
        draft_say(draft,
                  ngettext("All threads stop, and the %u young region goes into the collection set.",
                           "All threads stop, and the %u young regions go into the collection set.", young),
                  young);
    if (collection->kind == COLLECTION_CONCURRENT_START) say_why_marking_starts(draft, collection, &counts);
    if (collection->kind == COLLECTION_PREPARE_MIXED)
        draft_say(draft,
                  _("Eden was sized for a pause without old regions, so the candidates wait for the next."));
    if (collection->kind == COLLECTION_MIXED)
        draft_say(draft,
                  ngettext("So does the %u old candidate.", "So do the best of the %u old candidates.",
                           counts.candidates),
                  counts.candidates);
}

static void say_why_full(Draft *draft, const Collection *collection) {
    if (collection->cause == CAUSE_COMPACTION)
        draft_say(draft, _("Even after an evacuation there is no room for %s."),
                  draft_size(draft, collection->requested));
    draft_say(draft,
              _("All threads stop for a full collection, which marks and compacts every region at once."));
}

/* ---- Decisions about a region ---- */

static void explain_chosen(Draft *draft, const RegionEvent *region) {
    const ModelHeap *heap = &draft->model->heap;
    RegionCounts counts = model_region_counts(heap);
    uint32_t earlier =
        counts.chosen - MIN(counts.by_kind[REGION_EDEN] + counts.by_kind[REGION_SURVIVOR], counts.chosen);
    draft_say(draft,
              _("Region %u wins the most for its time: %s, by copying %s. Garbage first, so it joins the "
                "collection set."),
              region->index, draft_size(draft, heap->region_size - region->marked),
              draft_size(draft, region->marked));
    if (earlier < heap->limits.least_old_regions)
        draft_say(draft, _("Each mixed pause takes at least %u."), heap->limits.least_old_regions);
    else
        draft_say(draft, _("The pause is still predicted to meet its goal of %u ms, and may take up to %u."),
                  heap->limits.pause_goal_milliseconds, heap->limits.most_old_regions);
}

static void explain_merged(Draft *draft, const ModelRegion *region) {
    const RegionEvent *state = &region->state;
    if (state->remembered_count == 1)
        draft_say(draft,
                  _("The remembered set of region %u says that card %u of Old may refer to it. That card is "
                    "made dirty, so that it is scanned too."),
                  state->index, region->cards[0]);
    else
        draft_say(draft,
                  _("The remembered set of region %u lists %u cards of Old that may refer to it. They are "
                    "made dirty, so that they are scanned too."),
                  state->index, state->remembered_count);
}

void g1_explain_region(Draft *draft, const GcRegionEvent *step) {
    const ModelHeap *heap = &draft->model->heap;
    const ModelRegion *region = model_region(heap, step->region);
    const char *live = draft_size(draft, region->state.marked),
               *gain = draft_size(draft, heap->region_size - region->state.marked);
    draft_badge(draft, _("region %u"), step->region);
    switch (step->fate) {
    case REGION_IS_CHOSEN: explain_chosen(draft, &region->state); break;
    case REGION_IS_MERGED: explain_merged(draft, region); break;
    case REGION_IS_RECLAIMED:
        draft_say(draft,
                  _("No root, card or survivor refers to the humongous array in region %u. So it is "
                    "reclaimed eagerly, without waiting for marking."),
                  step->region);
        break;
    case REGION_IS_EMPTY:
        draft_say(draft,
                  _("Nothing in region %u is marked or new, so it is freed at once, with nothing to copy."),
                  step->region);
        break;
    case REGION_IS_CANDIDATE:
        draft_say(draft,
                  _("Only %s of region %u is alive, under %u%% of it. Evacuating it would win %s, so it is a "
                    "candidate for the mixed pauses."),
                  live, step->region, heap->limits.live_threshold_percent, gain);
        break;
    case REGION_IS_PRUNED:
        draft_say(draft,
                  _("Region %u would win only %s by copying %s. That is within the waste that "
                    "G1HeapWastePercent allows, so it stays as it is."),
                  step->region, gain, live);
        break;
    }
}

/* ---- An evacuation ---- */

static void explain_young_phase(Draft *draft, GcPhase phase) {
    uint32_t dirty = (uint32_t)model_dirty_cards(draft->model, 0, SIZE_MAX);
    if (phase == GC_PHASE_ROOTS) {
        draft_badge(draft, _("roots"));
        draft_say(draft, _("The collector starts from the roots: the slots of every frame, the static fields "
                           "and what the JVM itself holds."));
    } else if (phase == GC_PHASE_CARDS) {
        draft_badge(draft, _("cards"));
        draft_say(draft, _("Old is not traced. What it keeps alive is found through the remembered sets of "
                           "the chosen regions."));
        if (dirty)
            draft_say(draft,
                      ngettext("The program has also dirtied %u card since the last pause.",
                               "The program has also dirtied %u cards since the last pause.", dirty),
                      dirty);
    } else if (phase == GC_PHASE_COPIES) {
        draft_badge(draft, _("follow"));
        draft_say(draft, _("The copies are now scanned, depth first, and whatever they point to in the "
                           "collection set is copied too."));
    } else {
        draft_badge(draft, _("snapshot"));
        draft_say(draft, _("Marking begins: all that is reachable at this moment will survive it. While the "
                           "threads still stand, the old objects that the roots refer to are marked."));
    }
}

static void explain_cards(Draft *draft, const GcCardsEvent *run) {
    draft_badge(draft, _("card %u"), run->first);
    if (run->count == 1)
        draft_say(draft, _("Card %u is dirty, so the collector reads what it covers of Old, and cleans it."),
                  run->first);
    else
        draft_say(
            draft,
            _("Cards %u to %u are dirty, so the collector reads what they cover of Old, and cleans them."),
            run->first, run->first + run->count - 1);
    draft_say(draft, _("References that will matter to a later pause go into remembered sets."));
}

static void explain_copy(Draft *draft, const GcMoveEvent *move) {
    const ModelObject *object = model_object(draft->model, move->object);
    const char *id = draft_brief(draft, value_of_object(object->id));
    uint32_t from = region_at(draft, object->offset), to = region_at(draft, move->offset);
    draft_begin_copy(draft, move);
    switch (move->reason) {
    case PLACED_SURVIVED:
        draft_say(draft, _("%s is copied from region %u to the survivor region %u, and its age becomes %u."),
                  id, from, to, move->new_age);
        break;
    case PLACED_OLD_ENOUGH:
    case PLACED_EARLY: draft_say_age_promotes(draft, object, move->reason); break;
    case PLACED_OVERFLOW:
        draft_say(draft,
                  _("The survivor regions that this pause may fill are full, so %s is promoted to the old "
                    "region %u."),
                  id, to);
        break;
    case PLACED_STRANDED:
        draft_say(draft,
                  _("No region is free, so %s stays in region %u: the evacuation fails, and that region will "
                    "become old as it is."),
                  id, from);
        break;
    default:
        draft_say(draft,
                  _("%s is copied from the old region %u to region %u, so that the first can be freed."), id,
                  from, to);
    }
}

static void explain_young_finish(Draft *draft, const ModelCollection *collecting) {
    const ModelHeap *heap = &draft->model->heap;
    uint32_t chosen = model_region_counts(heap).chosen;
    draft_badge(draft, _("end of GC(%u)"), collecting->collection.id);
    if (collecting->stranded_bytes) {
        draft_say(draft,
                  _("To-space is exhausted: %s that is alive could not be copied. The regions that hold it "
                    "become old, and only the others are freed."),
                  draft_size(draft, collecting->stranded_bytes));
    } else if (chosen == 0) {
        draft_say(draft, _("The collection set was empty, so nothing was copied."));
    } else {
        draft_say(draft,
                  ngettext("%s was copied. The %u region of the collection set is now free, and its garbage "
                           "was never looked at.",
                           "%s was copied. The %u regions of the collection set are now free, and their "
                           "garbage was never looked at.",
                           chosen),
                  draft_size(draft, collecting->moved_bytes), chosen);
    }
    if (collecting->collection.kind != COLLECTION_CONCURRENT_START) return;
    draft_say(draft, heap->cycle.is_running
                         ? _("Marking goes on beside the program.")
                         : _("Old is under the threshold for now, so marking is called off."));
}

static void explain_young_step(Draft *draft, const Event *step) {
    switch (step->type) {
    case EVENT_GC_PHASE: explain_young_phase(draft, step->gc_phase.phase); break;
    case EVENT_GC_REGION: g1_explain_region(draft, &step->gc_region); break;
    case EVENT_GC_CARDS: explain_cards(draft, &step->gc_cards); break;
    case EVENT_GC_MOVE: explain_copy(draft, &step->gc_move); break;
    case EVENT_GC_FINISH: explain_young_finish(draft, &draft->model->collecting); break;
    default: break;
    }
}

/* ---- A full collection ---- */

static void explain_forward(Draft *draft, const GcForwardEvent *forward) {
    const ModelObject *object = model_object(draft->model, forward->object);
    draft_badge(draft, _("address of %s"), draft_subject(draft, object->id));
    draft_say(draft,
              _("%s is in region %u and will go to the next free address, in region %u. That is noted in its "
                "header."),
              draft_object(draft, object->id), region_at(draft, object->offset),
              region_at(draft, forward->offset));
}

static void explain_full_move(Draft *draft, const GcMoveEvent *move) {
    const ModelObject *object = model_object(draft->model, move->object);
    draft_badge(draft, _("slide %s"), draft_subject(draft, object->id));
    draft_say(draft, _("%s slides down from region %u to region %u, which will be old whatever it was."),
              draft_object(draft, object->id), region_at(draft, object->offset),
              region_at(draft, move->offset));
}

static void explain_full_step(Draft *draft, const Event *step) {
    const ModelCollection *collecting = &draft->model->collecting;
    const GcMoveEvent *move = &step->gc_move;
    if (step->type == EVENT_GC_PHASE) {
        explain_full_phase(draft, step->gc_phase.phase);
        if (step->gc_phase.phase == GC_PHASE_ADDRESSES)
            draft_say(draft, _("Humongous objects stay, and so do regions that are almost all alive."));
    } else if (step->type == EVENT_GC_FORWARD) {
        explain_forward(draft, &step->gc_forward);
    } else if (step->type == EVENT_GC_ADJUST) {
        explain_adjust(draft, &step->gc_adjust);
    } else if (step->type == EVENT_GC_MOVE) {
        bool stays_in_region = region_at(draft, model_object(draft->model, move->object)->offset) ==
                               region_at(draft, move->offset);
        (stays_in_region ? explain_slide : explain_full_move)(draft, move);
    } else if (step->type == EVENT_GC_FINISH) {
        draft_badge(draft, _("end of GC(%u)"), collecting->collection.id);
        draft_say(draft, _("The full collection has found %s of garbage, and has moved %s."),
                  draft_size(draft, collecting->freed_bytes), draft_size(draft, collecting->moved_bytes));
        draft_say(draft, _("Every region is now old or free."));
    }
}

#define FREE_TITLE N_("Free the collection set")
#define FREE_HELP                                                                                          \
    N_("All that is left in the chosen regions is garbage, so they are freed whole. Any of them may next " \
       "be Eden, Survivor or Old.")

const CollectorTexts g1_texts = {
    .name = "g1",
    .heap_help = N_("Every object and array lives here, until the collector frees it. G1 cuts the heap into "
                    "equal regions, and each is free, Eden, Survivor, Old or part of a humongous object. "
                    "-XX:G1HeapRegionSize sets their size."),
    .chart_help = N_("The bytes in use as the program runs. Young pauses empty Eden, and Old grows until "
                     "marking has found its garbage and mixed pauses win it back. Only the values at the "
                     "pauses and at present are measured."),
    .has_regions = true,
    .phase_helps =
        {
            [GC_PHASE_ROOTS] = N_("Each object of the collection set that a frame, a static field or the JVM "
                                  "refers to is copied to a survivor region or an old one."),
            [GC_PHASE_CARDS] =
                N_("A region's remembered set lists the cards of Old that may refer to it. Those are "
                   "scanned, along with the cards that the program has dirtied since the last pause."),
            [GC_PHASE_COPIES] = N_("The copies are scanned, and the objects of the collection set that they "
                                   "refer to are copied in turn. Garbage is never looked at."),
            [GC_PHASE_MARK] = N_("What is reachable gets a mark. A class loader that gets none is unloaded."),
            [GC_PHASE_ADDRESSES] = N_("Going through the heap from its bottom, each marked object is told "
                                      "where it will lie once the gaps are closed."),
            [GC_PHASE_ADJUST] =
                N_("Every reference to an object that will move is rewritten to the new address."),
            [GC_PHASE_MOVE] =
                N_("The objects slide down to their new addresses, over the garbage. They keep their order."),
        },
    .kinds =
        {
            [COLLECTION_NORMAL] =
                {N_("young collection"),
                 N_("A young pause copies the live objects out of all Eden and survivor regions. G1 gives "
                    "Eden as many regions as it predicts that it can evacuate within -XX:MaxGCPauseMillis."),
                 FREE_TITLE, FREE_HELP, say_why_young, explain_young_step},
            [COLLECTION_CONCURRENT_START] =
                {N_("Concurrent Start"),
                 N_("A young pause that also starts concurrent marking, since Old has passed the threshold "
                    "that -XX:InitiatingHeapOccupancyPercent sets."),
                 FREE_TITLE, FREE_HELP, say_why_young, explain_young_step},
            [COLLECTION_PREPARE_MIXED] = {N_("Prepare Mixed"),
                                          N_("The last young pause before the mixed ones. After it Eden is "
                                             "kept small, to leave time for old regions."),
                                          FREE_TITLE, FREE_HELP, say_why_young, explain_young_step},
            [COLLECTION_MIXED] =
                {N_("mixed collection"),
                 N_("A mixed pause evacuates the young regions, and a few of the old ones in which marking "
                    "has found the most garbage. So Old is compacted bit by bit."),
                 FREE_TITLE, FREE_HELP, say_why_young, explain_young_step},
            [COLLECTION_REMARK] =
                {N_("Remark"),
                 N_("A short pause that finishes marking: it marks what the barriers have queued, clears "
                    "weak references, unloads classes and frees the regions with nothing alive."),
                 N_("Free empty regions"),
                 N_("What is still white is garbage. A region that holds nothing else is freed at once, and "
                    "the others keep their garbage's room until they are evacuated."),
                 g1_say_why_cycle_pauses, g1_explain_cycle_pause},
            [COLLECTION_CLEANUP] = {N_("Cleanup"),
                                    N_("A short pause that ends the cycle. It frees nothing, but ranks the "
                                       "old regions by what evacuating them would win."),
                                    N_("Rank the old regions"),
                                    N_("The regions that win the most room for their time come first. That "
                                       "is where the name Garbage-First comes from."),
                                    g1_say_why_cycle_pauses, g1_explain_cycle_pause},
            [COLLECTION_FULL] = {N_("full collection"),
                                 N_("G1's last resort, and what System.gc() asks for: one long pause that "
                                    "marks the whole heap and packs what is alive into the lowest regions."),
                                 N_("Resize and resume"),
                                 N_("The heap grows or shrinks to suit what is left, and the threads go on."),
                                 say_why_full, explain_full_step},
        },
    .explain_unpaused = g1_explain_concurrent,
};
