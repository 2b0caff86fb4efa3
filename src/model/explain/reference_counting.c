/* What is said of the textbook's reference counting, and of the marking and sweeping that it falls back on.
 */
#include "model/explain/textbook.h"
#include "model/heap/graph.h"

/* ---- Between the program's steps ---- */

typedef struct {
    const Model *model;
    const ModelObject *target; /* the first that it refers to */
    uint32_t count;            /* of its references to that one */
    bool has_others;
} Targets;

static void note_target(void *context, Reference reference) {
    Targets *targets = context;
    const ModelObject *target = model_object(targets->model, reference.target);
    if (!target || reference.is_weak || object_id_is_runtime(target->id)) return;
    if (!targets->target) targets->target = target;
    targets->count += target == targets->target;
    targets->has_others |= target != targets->target;
}

static void say_whose_count_falls(Draft *draft, const ModelObject *object) {
    Targets targets = {.model = draft->model};
    scan_bytes(&(Scanner){.model = draft->model}, object, 0, object->size, note_target, &targets);
    if (targets.has_others) {
        draft_say(draft, _("That lowers the counts of the objects that it refers to."));
    } else if (targets.target) {
        uint32_t count = targets.target->reference_count;
        draft_say(draft, _("That lowers the count of %s from %u to %u."),
                  draft_brief(draft, value_of_object(targets.target->id)), count, count - targets.count);
    }
}

static void explain_release(Draft *draft, const GcReleaseEvent *release) {
    const char *object = draft_object(draft, release->object);
    draft_badge(draft, _("free %s"), draft_subject(draft, release->object));
    if (release->referrer)
        draft_say(draft, _("%s held the last reference to %s, whose count is now 0, so it is freed too."),
                  draft_keep(draft, spell_object_id(release->referrer)), object);
    else
        draft_say(draft, _("The count of %s has fallen to 0, so it is freed at once."), object);
    say_whose_count_falls(draft, model_object(draft->model, release->object));
}

static void explain_uncounted(Draft *draft, const GcReferenceEvent *event) {
    const char *reference = draft_subject(draft, event->reference),
               *referent = draft_subject(draft, event->referent),
               *object = draft_object(draft, event->referent);
    if (event->strength == STRENGTH_FINAL) {
        draft_badge(draft, _("finalize %s"), referent);
        draft_say(draft,
                  _("The count of %s has fallen to 0, but its finalize() has yet to run, so it is queued for "
                    "that."),
                  object);
        return;
    }
    draft_badge(draft, _("clear %s"), reference);
    draft_say(
        draft,
        event->strength == STRENGTH_WEAK
            ? _("The count of %s has fallen to 0. The weak reference %s does not count, and is cleared.")
            : _("The count of %s has fallen to 0. The phantom reference %s does not count, and is cleared."),
        object, reference);
}

static void explain_unpaused(Draft *draft) {
    const Event *step = &draft->model->current;
    draft->out->caption = _("reference counting");
    if (step->type == EVENT_GC_RELEASE) explain_release(draft, &step->gc_release);
    if (step->type == EVENT_GC_REFERENCE) explain_uncounted(draft, &step->gc_reference);
}

/* ---- The backup ---- */

static void say_why(Draft *draft, const Collection *collection) {
    draft_say_why_no_room(draft, collection);
    if (collection->cause == CAUSE_METASPACE)
        draft_say(draft, _("A loader and its classes are a cycle, so the heap is marked and swept."));
    else if (collection->phases)
        draft_say(draft,
                  _("Counting alone would now throw OutOfMemoryError. Like CPython, this model falls back on "
                    "marking and sweeping, which frees cycles."));
    else
        draft_say(draft,
                  _("Counting has freed all that it can. Only the JDK's own cycles are looked for, since its "
                    "library relies on that."));
}

static void explain_leak(Draft *draft) {
    uint64_t leaked = model_garbage_bytes(draft->model, 0);
    draft_badge(draft, _("end of GC(%u)"), draft->model->collecting.collection.id);
    if (leaked)
        draft_say(draft,
                  _("%s of garbage stays. A cycle keeps its counts above 0, although no root leads to it: it "
                    "leaks."),
                  draft_size(draft, leaked));
    else
        draft_say(draft, _("The JDK's own garbage is gone, and the program goes on."));
}

static void explain_step(Draft *draft, const Event *step) {
    if (draft->model->collecting.collection.phases)
        explain_sweeping_step(draft, step);
    else
        explain_leak(draft);
}

const CollectorTexts reference_counting_texts = {
    .name = "reference-counting",
    .heap_help =
        N_("Every object and array lives here, until its count falls to 0. -Xms and -Xmx set the size."),
    .chart_help = N_("The bytes in use as the program runs. Only the values at the backup's collections and "
                     "at present are measured."),
    .title = N_("Reference counting"),
    .textbook_note =
        N_("Each object counts the references to it, and is freed when none is left. CPython and Swift "
           "work like this. HotSpot never has."),
    .has_free_list = true,
    .counts_references = true,
    .phase_helps = {[GC_PHASE_MARK] = TEXTBOOK_MARK_HELP, [GC_PHASE_SWEEP] = TEXTBOOK_SWEEP_HELP},
    .kinds[COLLECTION_FULL] = {N_("backup collection"),
                               N_("Counting cannot free a cycle, and the JDK is full of them. So the heap is "
                                  "marked and swept when it is "
                                  "full. After System.gc(), cycles through the program's own classes stay."),
                               N_("Count again and resume"),
                               N_("The references from what has been swept count no more."), say_why,
                               explain_step},
    .explain_unpaused = explain_unpaused,
};
