/* The full collection, which G1 is there to avoid: it stops the world, marks the whole heap, and slides what
 * is alive down into the lowest regions. */
#include "vm/gc/g1/g1.h"

enum { DEAD_SPACE_PERCENT = 5 };

static const char *const phase_titles[] = {
    [GC_PHASE_MARK] = "Phase 1: Mark live objects",
    [GC_PHASE_ADDRESSES] = "Phase 2: Prepare for compaction",
    [GC_PHASE_ADJUST] = "Phase 3: Adjust pointers",
    [GC_PHASE_MOVE] = "Phase 4: Compact heap",
};

static uint64_t marked_bytes_in(const Vm *vm, const Space *part) {
    uint64_t bytes = 0;
    for (const uint8_t *at = part->bottom; at < part->top;) {
        const Object *object = (const Object *)at;
        size_t size = object_size(vm, object);
        bytes += object->is_marked ? size : 0;
        at += size;
    }
    return bytes;
}

/* Humongous objects never move, and a region that is almost all alive is not worth moving. */
static void compact(FullPhases *full, bool leaves_dead_space) {
    Vm *vm = full->thread->vm;
    G1 *g1 = g1_of(&vm->heap);
    g_autoptr(GPtrArray) moving = g_ptr_array_new(), pinned = g_ptr_array_new();
    uint64_t dense = (uint64_t)g1->region_size * (leaves_dead_space ? 100 - DEAD_SPACE_PERCENT : 100) / 100;
    FOR_EACH_REGION(g1, region) {
        uint64_t live = marked_bytes_in(vm, &region->space);
        if (region->kind == REGION_HUMONGOUS && live == 0) g1_free_region(vm, region);
        if (region->kind == REGION_UNCOMMITTED || region->kind == REGION_CONTINUED) continue;
        g_ptr_array_add(region->kind == REGION_HUMONGOUS || live > dense ? pinned : moving, &region->space);
    }
    g1_sum_spaces(g1);
    g_ptr_array_add(moving, NULL);
    g_ptr_array_add(pinned, NULL);
    compact_regions(full->thread, (Space **)moving->pdata, (Space **)pinned->pdata, full_phase_begin, full);
}

/* Nothing is young now, and no region keeps a remembered set, so no card has to be dirty. */
static void make_all_old(G1 *g1) {
    Heap *heap = g1->heap;
    FOR_EACH_REGION(g1, region) {
        if (region->kind != REGION_UNCOMMITTED && region->kind < REGION_HUMONGOUS)
            g1_set_kind(g1, region, space_used(&region->space) ? REGION_OLD : REGION_FREE);
        g1_keep_remembered_set(g1, region, false);
        region->marked_bytes = 0;
    }
    card_table_set_range(&heap->cards, heap->regions.bottom, heap->regions.carded_end, false);
    compaction_reset_cards(heap, &heap->spaces[SPACE_RUNTIME]);
    g_ptr_array_set_size(g1->eden, 0);
    g_ptr_array_set_size(g1->survivors, 0);
    g1->current_eden = g1->retained_eden = g1->retained_old = NULL;
    g1_sum_spaces(g1);
}

void g1_collect_full(Safepoint *safepoint, FullReason reason) {
    Thread *thread = safepoint->thread;
    Vm *vm = thread->vm;
    G1 *g1 = g1_of(&vm->heap);
    if (vm->heap.cycle.is_running) g1->aborted_at = vm->scheduler.instruction_count;
    g1_cycle_abort(vm);
    g1_begin_pause(safepoint, (Collection){.kind = COLLECTION_FULL,
                                           .reason = reason,
                                           .phases = PHASE_BIT(MARK) | PHASE_BIT(ADDRESSES) |
                                                     PHASE_BIT(ADJUST) | PHASE_BIT(MOVE)});
    g1_log_workers(vm, "full compaction");
    g1_drop_candidates(g1);
    FullPhases full = {thread, .titles = phase_titles};
    full_phase_begin(&full, GC_PHASE_MARK);
    full.folded_bytes = mark_whole_heap(thread, reason == FULL_LAST_RESORT);
    bool unloads = loaders_let_go(thread);
    compact(&full, reason != FULL_LAST_RESORT);
    make_all_old(g1);
    summary_take_step(thread, (Event){.type = EVENT_GC_FINISH});
    if (unloads) metaspace_unload(vm);
    full_phase_end(&full);

    g1_resize(g1);
    g1_policy_reset(g1);
    /* HotSpot's marking thread learns of the abort only when the world moves again. */
    if (g1->aborted_at == vm->scheduler.instruction_count) g1->policy.wants_cycle = false;
    g1_end_pause(safepoint);
}
