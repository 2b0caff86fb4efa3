/* What is said of the textbook's mark-sweep collector. */
#include "model/explain/textbook.h"

static void say_why(Draft *draft, const Collection *collection) {
    draft_say_why_no_room(draft, collection);
    draft_say(draft, _("All threads stop, and the collector marks what is alive and sweeps away the rest."));
}

static void say_what_it_joins(Draft *draft, const GcSweepEvent *run) {
    g_auto(FreeMemory) memory = model_free_memory(draft->model);
    uint64_t size = run->size;
    for (guint i = 0; memory.blocks && i < memory.blocks->len; i++) {
        Range block = free_block_at(&memory, i);
        if (block.end == run->offset || block.start == run->offset + run->size)
            size += block.end - block.start;
    }
    if (size > run->size)
        draft_say(draft, _("With the free memory beside it, that makes one block of %s."),
                  draft_size(draft, size));
}

static void explain_sweep(Draft *draft, const GcSweepEvent *run) {
    const GPtrArray *objects = space_of(draft, 0)->objects;
    size_t index = objects_search(objects, run->offset, false);
    const ModelObject *first = index < objects->len ? objects->pdata[index] : NULL;
    const char *size = draft_size(draft, run->size), *address = draft_address(draft, 0, run->offset);
    if (run->count == 1 && first && first->offset == run->offset && first->size == run->size) {
        draft_badge(draft, _("sweep %s"), draft_subject(draft, first->id));
        draft_say(draft, _("%s has no mark, so its %s at %s go on the free list."),
                  draft_object(draft, first->id), size, address);
    } else {
        draft_badge(draft, _("sweep %s"), size);
        draft_say(
            draft,
            _("The objects in the %s from %s on have no marks, so they go on the free list as one block."),
            size, address);
    }
    say_what_it_joins(draft, run);
}

static void say_if_it_fits(Draft *draft, const FreeMemory *memory, const Collection *collection) {
    const ModelSpace *space = space_of(draft, memory->space);
    if (collection->cause != CAUSE_ALLOCATION_FAILURE ||
        free_memory_first_fit(draft->model, memory, collection->requested) >= 0)
        return;
    draft_say(
        draft,
        space->capacity < space->max_capacity
            ? _("No block fits the %s that are needed, so the heap has to grow.")
        : memory->total < collection->requested
            ? _("That is still less than the %s that are needed.")
            : _("That is enough in all, but no block fits the %s that are needed: the heap is fragmented."),
        draft_size(draft, collection->requested));
}

static void explain_finish(Draft *draft, const ModelCollection *collecting) {
    g_auto(FreeMemory) memory = model_free_memory(draft->model);
    draft_badge(draft, _("end of GC(%u)"), collecting->collection.id);
    draft_say(draft, _("The sweep has freed %s, and nothing has moved."),
              draft_size(draft, collecting->freed_bytes));
    if (!memory.blocks) return;
    draft_say(draft, ngettext("%s is free, in %u block.", "%s is free, in %u blocks.", memory.blocks->len),
              draft_size(draft, memory.total), memory.blocks->len);
    say_if_it_fits(draft, &memory, &collecting->collection);
}

void explain_sweeping_step(Draft *draft, const Event *step) {
    if (step->type == EVENT_GC_SWEEP) {
        explain_sweep(draft, &step->gc_sweep);
    } else if (step->type != EVENT_GC_PHASE) {
        explain_finish(draft, &draft->model->collecting);
    } else if (step->gc_phase.phase == GC_PHASE_MARK) {
        explain_mark_phase(draft);
    } else {
        draft_badge(draft, _("sweep"));
        draft_say(
            draft,
            _("The marked objects take %s. The collector now walks through the whole heap, and frees each "
              "object that has no mark."),
            draft_size(draft, draft->model->collecting.marked_bytes));
    }
}

const CollectorTexts mark_sweep_texts = {
    .name = "mark-sweep",
    .heap_help = TEXTBOOK_HEAP_HELP,
    .chart_help = TEXTBOOK_CHART_HELP,
    .title = N_("Mark-sweep"),
    .textbook_note =
        N_("It marks what is alive, and puts the rest on a free list. HotSpot's CMS swept like this, "
           "until JDK 14 removed it."),
    .has_free_list = true,
    .phase_helps = {[GC_PHASE_MARK] = TEXTBOOK_MARK_HELP, [GC_PHASE_SWEEP] = TEXTBOOK_SWEEP_HELP},
    .kinds[COLLECTION_FULL] = {N_("mark-sweep"),
                               N_("It moves no object, so no reference has to change. But it visits the "
                                  "garbage too, and leaves the free "
                                  "memory in pieces."),
                               N_("Resume"),
                               N_("The heap grows if more than half of it is in use, and the threads go on."),
                               say_why, explain_sweeping_step},
};
