/* A textbook model: the Lisp 2 collector, which marks what is alive and slides it to the bottom of the heap.
 * Serial's full collection does the same, so the work is all in tracing.c and compaction.c. */
#include "vm/gc/textbook.h"

static const char *const phase_titles[] = {[GC_PHASE_MARK] = "Mark",
                                           [GC_PHASE_ADDRESSES] = "Compute new addresses",
                                           [GC_PHASE_ADJUST] = "Adjust pointers",
                                           [GC_PHASE_MOVE] = "Move"};

static void mark_and_compact(Thread *thread, bool clears_all_soft) {
    Vm *vm = thread->vm;
    FullPhases phases = {.thread = thread, .titles = phase_titles};
    full_phase_begin(&phases, GC_PHASE_MARK);
    phases.folded_bytes = mark_whole_heap(thread, clears_all_soft);
    bool unloads = loaders_let_go(thread);
    compact_heap(thread, (Space *[]){vm->heap.allocation_space, NULL}, 0, full_phase_begin, &phases);
    summary_take_step(thread, (Event){.type = EVENT_GC_FINISH});
    if (unloads) metaspace_unload(vm);
    compaction_reset_cards(&vm->heap, &vm->heap.spaces[SPACE_RUNTIME]);
    full_phase_end(&phases);
}

static const Algorithm algorithm = {PHASE_BIT(MARK) | PHASE_BIT(ADDRESSES) | PHASE_BIT(ADJUST) |
                                        PHASE_BIT(MOVE),
                                    .reclaim = mark_and_compact};

static void init(Heap *heap, G_GNUC_UNUSED const HeapOptions *options) {
    heap->allocation_space = heap->spaces;
}

const Collector mark_compact_collector = {
    TEXTBOOK_MODEL("Mark-compact"),
    .shape = {"mark-compact", 1, {{"Heap", ROLE_WHOLE}}},
    .pool_names = {[ROLE_WHOLE] = "Heap"},
    .manager_names = {[COLLECTION_FULL] = "MarkCompact"},
    .init = init,
    .algorithm = &algorithm,
    .allocate = textbook_allocate,
    .collect = textbook_collect,
};
