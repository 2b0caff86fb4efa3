#include "model/explain/textbook.h"

const char *draft_address(Draft *draft, SpaceId space, uint64_t offset) {
    return draft_keep(draft, spell_address(draft->model, (Address){space, offset}));
}

void draft_say_where_allocated(Draft *draft, uint64_t size) {
    if (!collector_texts(draft->model)->has_free_list) return;
    g_auto(FreeMemory) memory = model_free_memory(draft->model);
    if (!memory.blocks || memory.blocks->len < 2) return;
    int index = free_memory_first_fit(draft->model, &memory, size);
    if (index < 0) {
        draft_say(draft, _("No free block fits it."));
        return;
    }
    Range block = free_block_at(&memory, (size_t)index);
    draft_say(draft, _("The first free block that fits is the %s at %s."),
              draft_size(draft, block.end - block.start), draft_address(draft, memory.space, block.start));
}

void draft_say_why_no_room(Draft *draft, const Collection *collection) {
    if (collection->cause != CAUSE_ALLOCATION_FAILURE) return;
    g_auto(FreeMemory) memory = model_free_memory(draft->model);
    Fit in_all = draft_fit(draft, collection->requested, memory.total),
        in_largest = draft_fit(draft, collection->requested, memory.largest);
    if (memory.total < collection->requested) {
        draft_say(draft, _("A new object needs %s, but only %s is free."), in_all.needed, in_all.left);
    } else if (memory.blocks && memory.largest < collection->requested) {
        draft_formula(draft, "%s > %s", in_largest.needed, in_largest.left);
        draft_say(draft, _("A new object needs %s. %s is free in all, but the largest block has only %s."),
                  in_largest.needed, in_all.left, in_largest.left);
    } else {
        draft_say(draft, _("A new object needs %s. %s is free in all, but no block fits it."), in_all.needed,
                  in_all.left);
    }
}

void explain_mark_phase(Draft *draft) {
    draft_badge(draft, _("mark"));
    draft_say(draft, _("The collector marks every object that the roots lead to."));
    if (space_of(draft, 0)->runtime_before.count)
        draft_say(draft, _("The JDK's own objects go along, without steps."));
}
