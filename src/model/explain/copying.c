/* What is said of the textbook's copying collector. */
#include "model/explain/textbook.h"

static void say_why(Draft *draft, const Collection *collection) {
    const char *from = spell_space(draft->model, from_space(draft));
    draft_say_why_no_room(draft, collection);
    draft_say(draft, _("All threads stop, and the collector copies what is alive from %s to %s."), from,
              spell_space(draft->model, to_space(draft)));
}

static void explain_phase(Draft *draft, GcPhase phase) {
    draft_badge(draft, phase == GC_PHASE_ROOTS ? _("roots") : _("follow"));
    if (phase == GC_PHASE_ROOTS) {
        draft_say(draft, _("The collector starts from the roots: the slots of every frame, the static fields "
                           "and what the JVM itself holds."));
        return;
    }
    draft_say(draft, _("The copies are now scanned in order, and whatever they point to is copied behind "
                       "them, until the scan catches up."));
    if (space_of(draft, from_space(draft))->runtime_before.count)
        draft_say(draft, _("The JDK's own objects go along, without steps."));
}

static void explain_copy(Draft *draft, const GcMoveEvent *move) {
    const char *id = draft_subject(draft, move->object);
    draft_badge(draft, _("copy %s"), id);
    draft_say_why_alive(draft, move->object, move->referrer);
    draft_say(draft, _("%s is copied to %s, the next free address, and leaves a forwarding pointer behind."),
              id, draft_address(draft, move->to, move->offset));
}

static void explain_finish(Draft *draft, const ModelCollection *collecting) {
    uint64_t used = space_of(draft, from_space(draft))->used, alive = MIN(collecting->moved_bytes, used);
    draft_badge(draft, _("end of GC(%u)"), collecting->collection.id);
    draft_say(draft,
              _("%s survived. The other %s in %s was never looked at, and is freed at once. From and To swap "
                "roles."),
              draft_size(draft, alive), draft_size(draft, used - alive),
              spell_space(draft->model, from_space(draft)));
}

static void explain_step(Draft *draft, const Event *step) {
    if (step->type == EVENT_GC_PHASE) explain_phase(draft, step->gc_phase.phase);
    if (step->type == EVENT_GC_MOVE) explain_copy(draft, &step->gc_move);
    if (step->type == EVENT_GC_FINISH) explain_finish(draft, &draft->model->collecting);
}

const CollectorTexts copying_texts = {
    .name = "copying",
    .heap_help = N_("Every object and array lives here, until the collector frees it. -Xms and -Xmx set the "
                    "size of both halves together."),
    .chart_help = TEXTBOOK_CHART_HELP,
    .title = N_("Copying"),
    .textbook_note =
        N_("Cheney's algorithm copies what is alive to the empty half of the heap. HotSpot copies like "
           "this only in its young generation."),
    .phase_helps = {[GC_PHASE_ROOTS] =
                        N_("Each object that a frame, a static field or the JVM refers to is copied to To."),
                    [GC_PHASE_COPIES] =
                        N_("The copies are scanned in the order in which they were made, and the objects "
                           "that they refer to are copied in turn. Garbage is never looked at.")},
    .kinds[COLLECTION_FULL] =
        {N_("copying collection"),
         N_("A copying collection moves the live objects to the other half of the heap. It costs as much as "
            "is alive and leaves no gaps, but half of the heap always stands empty."),
         N_("Free From, swap halves"),
         N_("All that is left in From is garbage, so it is emptied at once. To becomes the new From."),
         say_why, explain_step},
};
