/* The concurrent cycle, which finds out how much of each old region is alive. It starts in a young pause, and
 * goes on in a thread of its own, which stops the world twice more: for Remark and for Cleanup. */
#include "vm/gc/g1/marking.h"

static void enter_phase(Vm *vm, CyclePhase phase) {
    vm->heap.cycle.phase = phase;
    if (vm->tracer.is_on) trace_cycle(vm, 0);
}

static void take_phase_step(Marking *marking, GcPhase phase) {
    marking_await_step(marking);
    step_take_phase(marking->thread, phase);
}

/* Once marking is over: what it has marked, and what has come since it began. */
static size_t live_bytes(const HeapRegion *region) {
    return region->marked_bytes + region_used(region) - space_offset(&region->space, region->mark_top);
}

static void set_mark_tops(G1 *g1, bool is_starting) {
    FOR_EACH_REGION(g1, region) {
        if (region->kind < REGION_OLD) continue;
        region->marked_bytes = is_starting ? 0 : live_bytes(region);
        region->mark_top = region->space.bottom + (is_starting ? region_used(region) : 0);
        g1_note_change(g1, region);
    }
}

static void end(Vm *vm) {
    G1 *g1 = g1_of(&vm->heap);
    marking_set_barriers(&vm->heap, false);
    g_clear_pointer(&g1->marking, g1_marking_free);
    if (vm->heap.cycle.is_running) cycle_end(vm);
    scheduler_wake_all(&g1->awaiting_cycle);
}

/* ---- Remark ---- */

/* The dead become fillers, since what they refer to may go before they do. Their room is won only when the
 * region is evacuated. */
static void sort_out(Marking *marking, HeapRegion *region) {
    Vm *vm = marking->vm;
    G1 *g1 = g1_of(&vm->heap);
    if (live_bytes(region) == 0) {
        g1_take_region_step(marking->thread, region, REGION_IS_EMPTY);
        g1_free_region(vm, region);
        g1_sum_spaces(g1);
        return;
    }
    bool is_old = region->kind == REGION_OLD;
    if (is_old && live_bytes(region) < region_used(region))
        g1_scrub(vm, &region->space, region->mark_top, g1_is_marked);
    if (region->remembered ||
        !(is_old ? g1_is_worth_evacuating(g1, live_bytes(region)) : g1_holds_array_of_numbers(vm, region)))
        return;
    g1_keep_remembered_set(g1, region, true);
    region->is_rebuilding = true;
}

static void remark(Marking *marking) {
    Thread *thread = marking->thread;
    Vm *vm = marking->vm;
    G1 *g1 = g1_of(&vm->heap);
    marking_await_step(marking);
    if (marking->unqueued->len) marking_check_for_loss(marking, true);
    enter_phase(vm, CYCLE_REMARK);
    Safepoint safepoint = {thread, CAUSE_NONE, .operation = "G1PauseRemark", .is_of_cycle = true};
    g1_begin_pause(&safepoint, (Collection){.kind = COLLECTION_REMARK, .phases = PHASE_BIT(MARK)});
    step_take_phase(thread, GC_PHASE_MARK);
    marking_finish(marking);
    bool unloads = loaders_let_go(thread);
    FOR_EACH_REGION(g1, region) {
        if (region->kind == REGION_OLD || region->kind == REGION_HUMONGOUS) sort_out(marking, region);
    }
    g1_scrub(vm, &vm->heap.spaces[SPACE_RUNTIME], marking->runtime_top, g1_is_marked);
    summary_take_step(thread, (Event){.type = EVENT_GC_FINISH});
    if (unloads) metaspace_unload(vm);
    g1_resize(g1);
    g1_sum_spaces(g1);
    enter_phase(vm, CYCLE_REBUILD);
    g1_end_pause(&safepoint);
}

/* ---- Rebuilding remembered sets ---- */

typedef struct {
    Vm *vm;
    const Object *holder;
} Rebuild;

static void remember_if_rebuilding(void *context, Ref *place) {
    const Rebuild *rebuild = context;
    HeapRegion *region = regions_find(&rebuild->vm->heap.regions, object_at(rebuild->vm, *place));
    if (region && region->is_rebuilding) g1_remember(rebuild->vm, region, rebuild->holder, place);
}

static void rebuild_from(Marking *marking, const Space *part) {
    Vm *vm = marking->vm;
    for (uint8_t *at = part->bottom, *top = part->top; at < top;) {
        Object *object = (Object *)at;
        at += object_size(vm, object);
        object_visit_all(vm, object, remember_if_rebuilding, &(Rebuild){vm, object});
        marking_spend(marking, object, COST_OF_REBUILD);
    }
}

/* Old regions keep no sets, until it is known which of them are worth evacuating. References that are stored
 * or copied meanwhile are remembered by the pauses. */
static void rebuild_remembered_sets(Marking *marking) {
    G1 *g1 = g1_of(&marking->vm->heap);
    bool has_any = false;
    FOR_EACH_REGION(g1, region) has_any |= region->is_rebuilding;
    if (!has_any) return;
    take_phase_step(marking, GC_PHASE_CARDS);
    FOR_EACH_REGION(g1, region) {
        if (region->space.has_cards) rebuild_from(marking, &region->space);
    }
    rebuild_from(marking, &marking->vm->heap.spaces[SPACE_RUNTIME]);
}

/* ---- Cleanup ---- */

static void clean_up(Marking *marking) {
    Thread *thread = marking->thread;
    Vm *vm = marking->vm;
    G1 *g1 = g1_of(&vm->heap);
    marking_await_step(marking);
    enter_phase(vm, CYCLE_CLEANUP);
    Safepoint safepoint = {thread, CAUSE_NONE, .operation = "G1PauseCleanup", .is_of_cycle = true};
    g1_begin_pause(&safepoint, (Collection){.kind = COLLECTION_CLEANUP});
    set_mark_tops(g1, false);
    FOR_EACH_REGION(g1, region) region->is_rebuilding = false;
    g1_choose_candidates(thread);
    summary_take_step(thread, (Event){.type = EVENT_GC_FINISH});
    if (g1->policy.phase == YOUNG_ONLY) g1->policy.marking_start = 0;
    end(vm);
    g1_end_pause(&safepoint);
}

/* ---- The marking thread ---- */

static void scan_root_regions(Marking *marking) {
    take_phase_step(marking, GC_PHASE_ROOTS);
    marking_scan_root_regions(marking);
    enter_phase(marking->vm, CYCLE_MARK);
    if (!marking->is_awaited) return;
    marking->is_awaited = false;
    background_sleep(marking->vm, 1);
}

static void mark_from_roots(Marking *marking) {
    g1_log_workers(marking->vm, "marking");
    take_phase_step(marking, GC_PHASE_MARK);
    marking_trace(marking);
}

/* `work` is NULL for what only HotSpot has to do. */
static void run_logged(Vm *vm, const char *title, void (*work)(Marking *marking)) {
    int64_t start = os_uptime(vm);
    g1_log_concurrent(vm, "gc,marking", title, -1);
    if (work) work(g1_of(&vm->heap)->marking);
    g1_log_concurrent(vm, "gc,marking", title, os_uptime(vm) - start);
}

static void mark_and_remark(Marking *marking) {
    run_logged(marking->vm, "Mark From Roots", mark_from_roots);
    run_logged(marking->vm, "Preclean", NULL);
    remark(marking);
}

static void run_cycle(Thread *thread) {
    Vm *vm = thread->vm;
    G1 *g1 = g1_of(&vm->heap);
    g1->marking->thread = thread;
    run_logged(vm, "Clear Claimed Marks", NULL);
    run_logged(vm, "Scan Root Regions", scan_root_regions);
    run_logged(vm, "Mark", mark_and_remark);
    run_logged(vm, "Rebuild Remembered Sets", rebuild_remembered_sets);
    clean_up(g1->marking);
    run_logged(vm, "Cleanup for Next Mark", NULL);
    g1_log_concurrent(vm, "gc", "Mark Cycle", os_uptime(vm) - g1->cycle_start);
}

/* ---- For the other pauses ---- */

void g1_cycle_prepare(Vm *vm) {
    G1 *g1 = g1_of(&vm->heap);
    g1->marking = g1_marking_new(vm);
    set_mark_tops(g1, true);
}

/* Without memory for a thread the cycle is undone, and in the end a full collection does its work. */
void g1_cycle_mark_roots(Thread *thread) {
    Marking *marking = g1_of(&thread->vm->heap)->marking;
    if (!background_start(thread->vm, run_cycle)) return;
    marking->thread = thread;
    cycle_begin(thread);
    marking_mark_roots(marking);
}

/* The copies are not marked, so what they refer to has to be: they are the root regions. */
void g1_cycle_launch(Thread *thread) {
    Vm *vm = thread->vm;
    G1 *g1 = g1_of(&vm->heap);
    if (!vm->heap.cycle.is_running) {
        g1_cycle_abort(vm);
        return;
    }
    FOR_EACH_REGION(g1, region) {
        Bytes copies = {region->mark_top, (size_t)(region->space.top - region->mark_top)};
        if (region->kind == REGION_SURVIVOR || region->kind == REGION_OLD)
            g_array_append_val(g1->marking->root_regions, copies);
    }
    marking_set_barriers(&vm->heap, true);
    enter_phase(vm, CYCLE_ROOT_REGIONS);
}

void g1_cycle_await_root_regions(Thread *thread) {
    const Heap *heap = &thread->vm->heap;
    if (!heap->cycle.is_running || heap->cycle.phase != CYCLE_ROOT_REGIONS) return;
    g1_of(heap)->marking->is_awaited = true;
    background_run(thread);
}

void g1_cycle_abort(Vm *vm) {
    G1 *g1 = g1_of(&vm->heap);
    if (!g1->marking) return;
    if (vm->heap.cycle.is_running) {
        g1_log_concurrent(vm, "gc,marking", "Mark Abort", -1);
        g1_log_concurrent(vm, "gc", "Mark Cycle", os_uptime(vm) - g1->cycle_start);
    }
    background_stop(&vm->scheduler.background);
    FOR_EACH_REGION(g1, region) {
        if (region->is_rebuilding) g1_keep_remembered_set(g1, region, false);
        region->mark_top = region->space.bottom;
        region->marked_bytes = 0;
        g1_note_change(g1, region);
    }
    g1->policy.marking_start = 0;
    end(vm);
}
