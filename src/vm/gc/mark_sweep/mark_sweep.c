/* A textbook model: McCarthy's collector. It marks what is alive, and then sweeps through the heap and puts
 * all else on a free list. Nothing moves, so the free memory ends up in pieces. */
#include "vm/gc/mark_sweep/mark_sweep.h"

static bool is_dead(const uint8_t *at) {
    return object_is_there((const Object *)at) && !((const Object *)at)->is_marked;
}

/* Frees the dead objects from `start` on, and gives the place where the sweep goes on. */
static uint8_t *sweep_run(Thread *thread, FreeList *list, uint8_t *start) {
    Vm *vm = thread->vm;
    GcSweepEvent run = {.offset = space_offset(list->space, start)};
    uint8_t *end = start;
    for (; end < list->space->top && is_dead(end); end += object_size(vm, (Object *)end)) {
        run.count += !object_is_folded(vm, ((Object *)end)->number);
        gc_charge_for(vm, ((Object *)end)->number, COST_OF_SWEEP);
    }
    run.size = (uint64_t)(end - start);
    if (run.count && !step_passes(&vm->tracer)) step_take(thread, &(Event){EVENT_GC_SWEEP, .gc_sweep = run});
    return free_list_add(vm, list, start, run.size);
}

void sweep_and_finish(Thread *thread, bool unloads) {
    Vm *vm = thread->vm;
    FreeList *list = vm->heap.collector_state;
    for (uint8_t *at = list->space->bottom; at < list->space->top;) {
        if (is_dead(at)) {
            at = sweep_run(thread, list, at);
        } else {
            ((Object *)at)->is_marked = false;
            gc_charge_for(vm, ((Object *)at)->number, COST_OF_SWEEP);
            at += object_size(vm, (Object *)at);
        }
    }
    summary_take_step(thread, (Event){.type = EVENT_GC_FINISH});
    compact_runtime_region(thread);
    if (unloads) metaspace_unload(vm);
}

void mark_and_sweep(Thread *thread, bool clears_all_soft) {
    step_take_phase(thread, GC_PHASE_MARK);
    uint64_t folded_bytes = mark_whole_heap(thread, clears_all_soft);
    bool unloads = loaders_let_go(thread);
    step_take(thread,
              &(Event){EVENT_GC_PHASE, .gc_phase = {.phase = GC_PHASE_SWEEP, .folded_bytes = folded_bytes}});
    sweep_and_finish(thread, unloads);
}

bool mark_sweep_has_room(const Heap *heap, size_t size) {
    return free_list_has_room(heap->collector_state, size);
}

uint8_t *mark_sweep_take(Vm *vm, size_t size) {
    return free_list_take(vm, vm->heap.collector_state, size);
}

static const Algorithm algorithm = {MARK_SWEEP_PHASES, mark_and_sweep, mark_sweep_has_room, mark_sweep_take};

/* ---- The collector ---- */

static void init(Heap *heap, G_GNUC_UNUSED const HeapOptions *options) {
    FreeList *list = heap->collector_state = g_new0(FreeList, 1);
    list->space = heap->allocation_space = heap->spaces;
}

static void clear(Heap *heap) {
    free_list_clear(heap->collector_state);
}

const Collector mark_sweep_collector = {
    TEXTBOOK_MODEL("Mark-sweep"),
    .shape = {"mark-sweep", 1, {{"Heap", ROLE_WHOLE}}},
    .pool_names = {[ROLE_WHOLE] = "Heap"},
    .manager_names = {[COLLECTION_FULL] = "MarkSweep"},
    .places_every_object = true,
    .init = init,
    .clear = clear,
    .algorithm = &algorithm,
    .allocate = textbook_allocate,
    .collect = textbook_collect,
};
