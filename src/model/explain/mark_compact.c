/* What is said of the textbook's mark-compact collector. */
#include "model/explain/textbook.h"

static void say_why(Draft *draft, const Collection *collection) {
    draft_say_why_no_room(draft, collection);
    draft_say(draft, _("All threads stop, and the collector marks what is alive and slides it together."));
}

static void explain_phase(Draft *draft, GcPhase phase) {
    if (phase == GC_PHASE_MARK) {
        explain_mark_phase(draft);
    } else if (phase == GC_PHASE_ADDRESSES) {
        draft_badge(draft, _("addresses"));
        draft_say(
            draft,
            _("The marked objects take %s. Each is now given the next free address, from the bottom of the "
              "heap up, but nothing moves yet."),
            draft_size(draft, draft->model->collecting.marked_bytes));
    } else if (phase == GC_PHASE_ADJUST) {
        draft_badge(draft, _("adjust"));
        draft_say(draft, _("Every reference is rewritten to the address that its target is going to have."));
    } else {
        draft_badge(draft, _("slide"));
        draft_say(draft,
                  _("The objects now slide to their new addresses in order, over whatever was not marked."));
    }
}

static void explain_forward(Draft *draft, const GcForwardEvent *forward) {
    const ModelObject *object = model_object(draft->model, forward->object);
    const char *from = draft_address(draft, object->space, object->offset),
               *to = draft_address(draft, forward->to, forward->offset);
    draft_badge(draft, _("address of %s"), draft_subject(draft, object->id));
    draft_formula(draft, "%s → %s", from, to);
    draft_say(draft, _("%s is at %s and will go to %s, the next free address. That is noted in its header."),
              draft_object(draft, object->id), from, to);
}

static void explain_finish(Draft *draft, const ModelCollection *collecting) {
    g_auto(FreeMemory) memory = model_free_memory(draft->model);
    draft_badge(draft, _("end of GC(%u)"), collecting->collection.id);
    draft_say(draft, _("The collector has freed %s and moved %s. All free memory is now one block of %s."),
              draft_size(draft, collecting->freed_bytes), draft_size(draft, collecting->moved_bytes),
              draft_size(draft, memory.total));
}

static void explain_step(Draft *draft, const Event *step) {
    if (step->type == EVENT_GC_PHASE) explain_phase(draft, step->gc_phase.phase);
    if (step->type == EVENT_GC_FORWARD) explain_forward(draft, &step->gc_forward);
    if (step->type == EVENT_GC_ADJUST) explain_adjust(draft, &step->gc_adjust);
    if (step->type == EVENT_GC_MOVE) explain_slide(draft, &step->gc_move);
    if (step->type == EVENT_GC_FINISH) explain_finish(draft, &draft->model->collecting);
}

const CollectorTexts mark_compact_texts = {
    .name = "mark-compact",
    .heap_help = TEXTBOOK_HEAP_HELP,
    .chart_help = TEXTBOOK_CHART_HELP,
    .title = N_("Mark-compact"),
    .textbook_note =
        N_("It marks what is alive, and slides it to the bottom of the heap. HotSpot compacts like this "
           "only in a full collection."),
    .phase_helps =
        {[GC_PHASE_MARK] = TEXTBOOK_MARK_HELP,
         [GC_PHASE_ADDRESSES] = N_("Going through the heap from its bottom, each marked object is told where "
                                   "it will lie once the gaps are closed."),
         [GC_PHASE_ADJUST] =
             N_("Every reference to an object that will move is rewritten to the new address."),
         [GC_PHASE_MOVE] =
             N_("The objects slide down to their new addresses, over the garbage. They keep their order.")},
    .kinds[COLLECTION_FULL] =
        {N_("mark-compact"),
         N_("It leaves no gaps and needs no spare half, but passes over the live objects four times."),
         N_("Resume"), N_("The heap grows if more than half of it is in use, and the threads go on."),
         say_why, explain_step},
};
