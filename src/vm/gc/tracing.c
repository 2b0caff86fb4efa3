/* Finding out what is alive: References, class loaders, and marking. */
#include "vm/gc/shared.h"

#include "vm/gc/work_list.h"
#include "vm/runtime/fields.h"
#include "vm/trace/describe.h"

/* ---- References ---- */

void references_begin(References *references) {
    references->set_aside = g_ptr_array_new();
}

static bool is_soft_but_kept(const References *references, Object *reference) {
    Vm *vm = references->vm;
    /* In a scale model the JDK's own caches take no room from the program, so there is nothing to gain. */
    if (space_holds(&vm->heap.spaces[SPACE_RUNTIME], reference)) return true;
    int64_t idle = static_get(vm, vm->known.soft_reference, "clock").l -
                   field_get(vm, object_ref(vm, reference), "timestamp").l;
    return !references->clears_all_soft &&
           idle <= (int64_t)(vm->heap.free_after_full / MB) * vm->options.heap.soft_milliseconds_per_mb;
}

bool references_set_aside(References *references, Object *reference) {
    Vm *vm = references->vm;
    Ref *referent = object_referent(vm, reference);
    if (!references->set_aside || !*referent || references->is_reached(references->collector, referent))
        return false;
    Strength strength = class_by_id(vm, reference->class_id)->strength;
    if (strength == STRENGTH_SOFT && is_soft_but_kept(references, reference)) return false;
    bool is_being_finalized =
        strength == STRENGTH_FINAL && field_get(vm, object_ref(vm, reference), "next").ref;
    if (is_being_finalized) return false;
    g_ptr_array_add(references->set_aside, reference);
    return true;
}

/* Its referent must not have been reached. */
static bool is_of_program(const Vm *vm, Object *reference) {
    return !object_is_folded(vm, reference->number) &&
           !object_is_runtime(object_at(vm, *object_referent(vm, reference)));
}

static bool has_any_in_doubt(References *references, const GPtrArray *all) {
    for (guint i = 0; i < all->len; i++) {
        if (!references->is_reached(references->collector, object_referent(references->vm, all->pdata[i])) &&
            is_of_program(references->vm, all->pdata[i]))
            return true;
    }
    return false;
}

/* Gives the references of these strengths whose referent has not been reached, and makes them pending. */
static GPtrArray *take_unreached(References *references, GPtrArray *all, Strength strongest,
                                 Strength weakest) {
    Vm *vm = references->vm;
    GPtrArray *unreached = g_ptr_array_new();
    for (guint i = 0; i < all->len; i++) {
        Object *reference = all->pdata[i];
        Strength strength = class_by_id(vm, reference->class_id)->strength;
        if (strength < strongest || strength > weakest) continue;
        if (references->is_reached(references->collector, object_referent(vm, reference))) continue;
        g_ptr_array_add(unreached, reference);
        if (is_of_program(vm, reference)) {
            GcReferenceEvent event = {.reference = reference->number,
                                      .referent = object_number(vm, *object_referent(vm, reference)),
                                      .strength = strength};
            summary_take_step(references->thread, (Event){EVENT_GC_REFERENCE, .gc_reference = event});
        }
        field_set(vm, object_ref(vm, reference), "discovered", slot_ref(vm->heap.pending_references));
        vm->heap.pending_references = object_ref(vm, reference);
    }
    return unreached;
}

static void clear_unreached(References *references, GPtrArray *all, Strength strongest, Strength weakest) {
    Vm *vm = references->vm;
    g_autoptr(GPtrArray) unreached = take_unreached(references, all, strongest, weakest);
    for (guint i = 0; i < unreached->len; i++)
        object_set_ref(vm, object_ref(vm, unreached->pdata[i]), vm->known.reference_referent, 0);
}

/* An object with a finalizer lives on until that has run, and so does all that it refers to. */
static void revive_for_finalizers(References *references, GPtrArray *all) {
    Vm *vm = references->vm;
    g_autoptr(GPtrArray) unreached = take_unreached(references, all, STRENGTH_FINAL, STRENGTH_FINAL);
    for (guint i = 0; i < unreached->len; i++) {
        Ref reference = object_ref(vm, unreached->pdata[i]);
        references->keep_alive(references->collector, object_referent(vm, unreached->pdata[i]));
        field_set(vm, reference, "next", slot_ref(reference));
    }
}

void references_process(References *references) {
    Vm *vm = references->vm;
    g_autoptr(GPtrArray) all = g_steal_pointer(&references->set_aside);
    if (has_any_in_doubt(references, all)) step_take_phase(references->thread, GC_PHASE_REFERENCES);
    clear_unreached(references, all, STRENGTH_SOFT, STRENGTH_WEAK);
    revive_for_finalizers(references, all);
    clear_unreached(references, all, STRENGTH_PHANTOM, STRENGTH_PHANTOM);
    if (!vm->heap.pending_references) return;
    if (vm->tracer.is_on) trace_root(vm, ROOT_PENDING_REFERENCES);
    scheduler_wake_all(&vm->heap.reference_handlers);
}

void references_advance_clock(Vm *vm) {
    if (!vm->known.soft_reference) return; /* a small Eden fills early in the boot */
    static_set(vm, vm->known.soft_reference, "clock", slot_long(os_uptime(vm) / NANOSECONDS_PER_MILLISECOND));
}

/* ---- Class loaders ---- */

void loaders_visit_roots(Vm *vm, RefVisitor *visit, void *context) {
    const GPtrArray *loaders = vm->metaspace.custom_loaders;
    roots_visit_unconditional(vm, visit, context);
    for (guint i = 0; i < loaders->len; i++) {
        Loader *loader = loaders->pdata[i];
        loader->is_reached = false;
        if (!vm->options.heap.class_unloading) visit(context, &loader->object);
    }
}

void loaders_trace(References *references, RefVisitor *trace) {
    const GPtrArray *loaders = references->vm->metaspace.custom_loaders;
    for (bool has_new = true; has_new;) {
        has_new = false;
        for (guint i = 0; i < loaders->len; i++) {
            Loader *loader = loaders->pdata[i];
            if (loader->is_reached || !references->is_reached(references->collector, &loader->object))
                continue;
            has_new = loader->is_reached = true;
            for (guint root = 0; root < loader->roots->len; root++)
                trace(references->collector, loader->roots->pdata[root]);
        }
    }
}

bool loaders_let_go(Thread *thread) {
    const GPtrArray *loaders = thread->vm->metaspace.custom_loaders;
    bool has_any = false;
    for (guint i = 0; i < loaders->len; i++) {
        const Loader *loader = loaders->pdata[i];
        if (!loader->is_reached)
            step_take(thread, &(Event){EVENT_GC_UNLOAD, .gc_unload = {.loader = loader->id}});
        has_any |= !loader->is_reached;
    }
    if (has_any) roots_remove_unloaded(thread->vm);
    return has_any;
}

/* ---- The work list ---- */

void work_list_begin(Vm *vm, WorkOrder order) {
    if (vm->tracer.is_on) describe_send(vm, (Event){EVENT_WORK_LIST, .work_list = {order}});
}

void work_list_tell_scanned(Vm *vm, const Object *object) {
    if (!object_is_folded(vm, object->number) && !summary_hides(&vm->tracer.summary, vm, object->number))
        describe_send(vm, (Event){EVENT_SCANNED, .scanned = {object->number}});
}

void open_tasks_change(Vm *vm, OpenTasks *open, Object *holder, int change) {
    int count = GPOINTER_TO_INT(g_hash_table_lookup(open, holder));
    if (count == 0) return; /* it lies in a dirty card */
    if (count + change > 0) {
        g_hash_table_insert(open, holder, GINT_TO_POINTER(count + change));
    } else {
        g_hash_table_remove(open, holder);
        work_list_note_scanned(vm, holder);
    }
}

/* ---- Marking ---- */

typedef struct {
    Thread *thread; /* NULL while only the runtime region is marked, which takes no steps */
    Vm *vm;
    const uint8_t *end; /* objects from here on are not being collected */
    GPtrArray *stack;   /* of Object *: marked, but not scanned yet */
    guint height;       /* of the part of it that is in use */
    ObjectId holder;    /* the object being scanned, or 0 among the roots */
    uint64_t folded_bytes;
    References references;
} Marker;

static inline bool is_reached(void *context, Ref *place) {
    Marker *marker = context;
    Object *object = object_at(marker->vm, *place);
    return !*place || (uint8_t *)object >= marker->end || object->is_marked;
}

static ALWAYS_INLINE void mark(void *context, Ref *place) {
    Marker *marker = context;
    if (is_reached(marker, place)) return;
    Object *object = object_at(marker->vm, *place);
    gc_mark(marker->vm, marker->thread, object, marker->holder, &marker->folded_bytes);
    gc_charge_for(marker->vm, object->number, COST_OF_MARK);
    if (marker->height == marker->stack->len)
        g_ptr_array_set_size(marker->stack, (gint)(2 * marker->height + 1));
    marker->stack->pdata[marker->height++] = object;
}

static void mark_from_root(void *context, Ref *place) {
    Marker *marker = context;
    Vm *vm = marker->vm;
    marker->holder = 0;
    mark(marker, place);
    while (marker->height > 0) {
        Object *object = marker->stack->pdata[--marker->height];
        marker->holder = object->number;
        Loader *loader = class_by_id(vm, object->class_id)->loader;
        if (loader->kind == LOADER_CUSTOM)
            mark(marker, &loader->object); /* an instance keeps its class loaded */
        Ref *referent = object_referent(vm, object);
        if (referent && !references_set_aside(&marker->references, object)) mark(marker, referent);
        object_visit_strong(vm, object, mark, marker);
        if (marker->thread) work_list_note_scanned(vm, object);
    }
}

static void keep_alive(void *context, Ref *place) {
    mark_from_root(context, place);
    loaders_trace(&((Marker *)context)->references, mark_from_root);
}

uint64_t mark_whole_heap(Thread *thread, bool clears_all_soft) {
    return mark_whole_heap_and(thread, clears_all_soft, NULL);
}

uint64_t mark_whole_heap_and(Thread *thread, bool clears_all_soft, GArray *spared) {
    Vm *vm = thread->vm;
    g_autoptr(GPtrArray) stack = g_ptr_array_new();
    Marker marker = {thread, vm, .end = vm->heap.base + vm->heap.reserved, .stack = stack};
    marker.references =
        (References){thread, vm, clears_all_soft, &marker, is_reached, .keep_alive = keep_alive};
    references_begin(&marker.references);
    work_list_begin(vm, WORK_STACK);
    loaders_visit_roots(vm, mark_from_root, &marker);
    for (guint i = 0; spared && i < spared->len; i++) mark_from_root(&marker, &g_array_index(spared, Ref, i));
    loaders_trace(&marker.references, mark_from_root);
    references_process(&marker.references);
    string_pool_sweep(&vm->string_pool, is_reached, &marker);
    return marker.folded_bytes;
}

void mark_runtime_region(Vm *vm) {
    g_autoptr(GPtrArray) stack = g_ptr_array_new();
    Marker marker = {.vm = vm, .end = vm->heap.spaces[SPACE_RUNTIME].limit, .stack = stack};
    marker.references.vm = vm;
    roots_visit(vm, mark_from_root, &marker);
    roots_visit_heap(vm, mark_from_root, &marker);
    string_pool_sweep(&vm->string_pool, is_reached, &marker);
}
