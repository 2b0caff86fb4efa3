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
    if (takes_steps) step_take_about(thread, (Event){EVENT_GC_RELEASE, .gc_release = event}, zero.object, 0);
    counts_drop_references(vm, zero.object);
    free_list_add(vm, vm->heap.collector_state, (uint8_t *)object, object_size(vm, object));
}

/* Numbers wrap around. */
static bool is_unseen(const Vm *vm, Ref object) {
    ObjectId last_seen = ((const Counts *)vm->heap.collector_state)->last_seen;
    return ((object_number(vm, object) - last_seen - 1) & ~RUNTIME_OBJECT_BIT) <
           ((vm->heap.next_number - last_seen) & ~RUNTIME_OBJECT_BIT);
}

/* What has come and gone within one step, as in a call of the library, takes no step of its own. */
static void release_unseen(Thread *thread) {
    Vm *vm = thread->vm;
    g_autoptr(GArray) seen = g_array_new(false, false, sizeof(Ref));
    for (Zero zero; counts_take_zero(vm, &zero);) {
        if (is_unseen(vm, zero.object))
            release(thread, zero, false);
        else
            g_array_append_val(seen, zero.object);
    }
    for (guint i = 0; i < seen->len; i++) counts_put_zero(vm, g_array_index(seen, Ref, i));
}

static void release_all(Thread *thread) {
    counts_update(thread);
    if (((Counts *)thread->vm->heap.collector_state)->zeros->len == 0) return;
    release_unseen(thread);
    for (Zero zero; counts_take_zero(thread->vm, &zero);) release(thread, zero, true);
}

static void before_step(Thread *thread, bool may_step) {
    Heap *heap = &thread->vm->heap;
    (may_step ? release_all : counts_update)(thread);
    ((Counts *)heap->collector_state)->last_seen = heap->next_number;
}

/* ---- The backup ---- */

static void forget_counts(Vm *vm) {
    ((Counts *)vm->heap.collector_state)->is_stale = true;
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
    if (!mark_sweep_has_room(heap, size)) release_all(thread);
    if (!mark_sweep_has_room(heap, size)) textbook_grow(heap, size);
    uint8_t *room = textbook_allocate(thread, size, placement);
    if (room) counts_add_new(thread->vm, room);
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
    .reference_count = counts_get,
    .after_runtime_compaction = forget_counts,
};
