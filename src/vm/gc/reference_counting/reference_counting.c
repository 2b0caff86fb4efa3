/* A textbook model: Collins's reference counting. An object is freed as soon as nothing refers to it, with no
 * pause. A cycle keeps its own counts above 0, and so it leaks.
 *
 * The JDK is full of cycles. So, as in CPython, marking and sweeping is the backup for when memory runs out.
 * System.gc() runs it too, since the library relies on that, but then it spares the program's own cycles. */
#include "vm/gc/mark_sweep/mark_sweep.h"
#include "vm/gc/reference_counting/counts.h"
#include "vm/heap/roots.h"
#include "vm/loading/load.h"
#include "vm/runtime/fields.h"
#include "vm/trace/describe.h"

/* ---- Freeing ---- */

static void hand_to_reference_handler(Thread *thread, Ref reference) {
    Vm *vm = thread->vm;
    field_set(vm, reference, "discovered", slot_ref(vm->heap.pending_references));
    vm->heap.pending_references = reference;
    if (vm->tracer.is_on) trace_root(vm, ROOT_PENDING_REFERENCES);
    scheduler_wake_all(&vm->heap.reference_handlers);
    counts_update(thread);
}

/* False if the object lives on for its finalizer. A Reference that is dying itself tells nobody. */
static bool clear_references(Thread *thread, Ref object, bool takes_steps) {
    Vm *vm = thread->vm;
    for (Ref reference; (reference = counts_find_weak(vm, object));) {
        bool is_runtime = object_is_runtime(object_at(vm, reference)),
             is_alive = is_runtime || counts_get(vm, reference);
        GcReferenceEvent event = {.reference = object_number(vm, reference),
                                  .referent = object_number(vm, object),
                                  .strength = class_of(vm, reference)->strength};
        if (takes_steps && is_alive && !is_runtime)
            step_take_about(thread, (Event){EVENT_GC_REFERENCE, .gc_reference = event}, reference, object);
        bool revives = is_alive && event.strength == STRENGTH_FINAL;
        if (revives) field_set(vm, reference, "next", slot_ref(reference));
        object_set_ref(vm, reference, vm->known.reference_referent, revives ? object : 0);
        if (is_alive) hand_to_reference_handler(thread, reference);
        if (revives) return false;
    }
    return true;
}

static void release(Thread *thread, Zero zero, bool takes_steps) {
    Vm *vm = thread->vm;
    if (!clear_references(thread, zero.object, takes_steps)) return;
    Object *object = object_at(vm, zero.object);
    GcReleaseEvent event = {.object = object->number, .referrer = zero.referrer};
    if (takes_steps && step_passes(&vm->tracer))
        vm->tracer.unpaused_steps++;
    else if (takes_steps)
        step_take_about(thread, (Event){EVENT_GC_RELEASE, .gc_release = event}, zero.object, 0);
    counts_drop_references(vm, zero.object);
    free_list_add(vm, vm->heap.collector_state, (uint8_t *)object, object_size(vm, object));
}

/* Numbers wrap around. */
static bool is_unseen(const Vm *vm, Ref object) {
    ObjectId last_seen = counts_of(vm)->last_seen;
    return ((object_number(vm, object) - last_seen - 1) & ~RUNTIME_OBJECT_BIT) <
           ((vm->heap.next_number - last_seen) & ~RUNTIME_OBJECT_BIT);
}

/* What has come and gone within one step, as in a call of the library, takes no step of its own. */
static void release_unseen(Thread *thread) {
    Vm *vm = thread->vm;
    GArray *seen = counts_of(vm)->seen;
    for (Zero zero; counts_take_zero(vm, &zero);) {
        if (is_unseen(vm, zero.object))
            release(thread, zero, false);
        else
            g_array_append_val(seen, zero.object);
    }
    for (guint i = 0; i < seen->len; i++) counts_put_zero(vm, g_array_index(seen, Ref, i));
    seen->len = 0;
}

static void release_all(Thread *thread) {
    Vm *vm = thread->vm;
    Counts *counts = counts_of(vm);
    bool has_deferred = counts->is_deferring;
    counts->is_deferring = false;
    if (has_deferred) counts->last_seen = vm->heap.next_number;
    counts_update(thread);
    if (counts->last_seen != vm->heap.next_number) release_unseen(thread);
    for (Zero zero; counts_take_zero(vm, &zero);) release(thread, zero, true);
    if (has_deferred) vm->tracer.deadline = 0;
}

/* ---- When to free ---- */

/* To look at the stack before every instruction is slow. But garbage stays garbage, and each object takes one
 * step whenever it is freed. So while no step is traced, that can wait until the program needs room, or the
 * VM does something that might tell. Every run frees what it can at those points, and so all agree from there
 * on. */

static bool runs_alone(const Thread *thread) {
    const Scheduler *scheduler = &thread->vm->scheduler;
    for (const GList *link = scheduler->threads.head; link; link = link->next)
        if (link->data != thread && !((const Thread *)link->data)->is_system) return false;
    return !scheduler->ready.head && !scheduler->is_controlled;
}

/* A Reference would tell when its object dies, and a breakpoint or another thread would tell the step. */
static bool may_defer(const Thread *thread) {
    const Vm *vm = thread->vm;
    return !vm->tracer.is_on && !vm->tracer.stops && vm->heap.store_watchers == WATCHER_HOOK &&
           !counts_of(vm)->program_has_references && g_tree_nnodes(counts_of(vm)->weak) == 0 &&
           runs_alone(thread);
}

/* It must end in time for the next step that matters, even if every object dies meanwhile. */
static void defer(Thread *thread) {
    Vm *vm = thread->vm;
    Tracer *tracer = &vm->tracer;
    if (!may_defer(thread)) return;
    uint64_t end = MIN(MIN(tracer->target.step, vm->options.max_steps), tracer_next_choice(vm).step),
             most_objects = space_occupied(vm->heap.allocation_space) / sizeof(Object) + 1;
    if (tracer->next_sample) end = MIN(end, tracer->next_sample);
    counts_of(vm)->is_deferring = end > tracer->step_count + most_objects;
    if (counts_of(vm)->is_deferring) tracer->deadline = end - most_objects;
}

static void before_step(Thread *thread, bool may_step) {
    Counts *counts = counts_of(thread->vm);
    (may_step || counts->is_deferring ? release_all : counts_update)(thread);
    counts->last_seen = thread->vm->heap.next_number;
    if (may_step) defer(thread);
}

/* Once after a step is enough, since the library's garbage waits for the next step in every run. */
static void catch_up(Thread *thread) {
    const Tracer *tracer = &thread->vm->tracer;
    Counts *counts = counts_of(thread->vm);
    if (tracer->is_in_pause || (counts->caught_up_at == tracer->step_count && !counts->is_deferring)) return;
    release_all(thread);
    counts->caught_up_at = tracer->step_count;
}

/* What an instruction of the program's allocates is on its operand stack at the next step, so it is seen. */
static void defer_after_allocation(Thread *thread) {
    const Frame *frame = thread->frame;
    uint8_t operation = frame->mode == MODE_STEPPED && frame->ip ? frame->ip->operation : OP_nop;
    if (operation == OP_new && frame->ip->class->strength != STRENGTH_STRONG)
        counts_of(thread->vm)->program_has_references = true;
    if (operation == OP_new || operation == OP_newarray || operation == OP_anewarray) defer(thread);
}

/* ---- The backup ---- */

static void forget_counts(Vm *vm) {
    counts_of(vm)->is_stale = true;
}

/* A loader always lies in a cycle with its classes, which is not of the program's making. */
static bool is_spared(const Vm *vm, const Object *object, const Class *class_loader) {
    const Class *class = class_by_id(vm, object->class_id);
    return object_is_there(object) && class->is_user && !class->element &&
           class->loader->kind != LOADER_CUSTOM && !class_extends(class, class_loader);
}

/* It is none of the algorithm's business, so it takes no steps for objects. */
static void free_cycles_of_jdk(Thread *thread, bool clears_all_soft) {
    Vm *vm = thread->vm;
    const Space *space = vm->heap.allocation_space;
    const Class *class_loader = class_find_in_jdk(thread, "java/lang/ClassLoader");
    g_autoptr(GArray) spared = g_array_new(false, false, sizeof(Ref));
    for (uint8_t *at = space->bottom; at < space->top; at += object_size(vm, (Object *)at))
        if (is_spared(vm, (Object *)at, class_loader))
            g_array_append_vals(spared, &(Ref){object_ref(vm, at)}, 1);
    forget_counts(vm);
    vm->heap.folded_from = 0;
    mark_whole_heap_and(thread, clears_all_soft, spared);
    sweep_and_finish(thread, loaders_let_go(thread));
}

static void free_all_cycles(Thread *thread, bool clears_all_soft) {
    forget_counts(thread->vm);
    mark_and_sweep(thread, clears_all_soft);
}

static const Algorithm backup = {MARK_SWEEP_PHASES, free_all_cycles, mark_sweep_has_room, mark_sweep_take};

static void collect(Thread *thread, CollectionCause cause, size_t size) {
    enum { CHECK_STRIDE = 7 };
    release_all(thread);
    if (textbook_skips_stress(&thread->vm->heap, cause)) return;
    bool checks = cause == CAUSE_STRESS && thread->vm->heap.collection_count % CHECK_STRIDE == 0;
    if (checks && !counts_recount(thread->vm)) g_error("a reference count is wrong");
    bool is_needed = cause != CAUSE_SYSTEM_GC && cause != CAUSE_STRESS;
    textbook_collect_by(is_needed ? &backup : &(Algorithm){.reclaim = free_cycles_of_jdk}, thread, cause,
                        size);
}

/* A leak makes the heap grow, and only at -Xmx is the backup called. */
static uint8_t *allocate(Thread *thread, size_t size, Placement *placement) {
    Heap *heap = &thread->vm->heap;
    catch_up(thread);
    if (!mark_sweep_has_room(heap, size)) release_all(thread);
    if (!mark_sweep_has_room(heap, size)) textbook_grow(heap, size);
    uint8_t *room = textbook_allocate(thread, size, placement);
    if (!room) return NULL;
    counts_add_new(thread->vm, room);
    defer_after_allocation(thread);
    return room;
}

const Collector reference_counting_collector = {
    TEXTBOOK_MODEL("Reference counting"),
    .shape = {"reference-counting", 1, {{"Heap", ROLE_WHOLE}}},
    .pool_names = {[ROLE_WHOLE] = "Heap"},
    .manager_names = {[COLLECTION_FULL] = "BackupMarkSweep"},
    .places_every_object = true,
    .init = counts_init,
    .clear = counts_clear,
    .algorithm = &backup,
    .allocate = allocate,
    .collect = collect,
    .before_step = before_step,
    .catch_up = catch_up,
    .reference_count = counts_get,
    .after_runtime_compaction = forget_counts,
};
