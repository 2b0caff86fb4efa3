/* A textbook model, which HotSpot does not have: Cheney's copying collector, on a heap of two halves.
 *
 * Objects are allocated in From. When that is full, all that is alive is copied to To, and the two swap
 * roles. The copies themselves are the queue of objects still to be scanned, so copying is breadth first. The
 * runtime region is no part of the model: its objects are marked where they lie, and compacted afterwards. */
#include "vm/gc/textbook.h"
#include "vm/gc/work_list.h"

static void init(Heap *heap, G_GNUC_UNUSED const HeapOptions *options) {
    heap->allocation_space = heap->from = &heap->spaces[0];
    heap->to = &heap->spaces[1];
}

/* ---- Tracing ---- */

typedef struct {
    Thread *thread;
    Vm *vm;
    uint8_t *scan;     /* the copies from here on have not been scanned */
    GPtrArray *marked; /* nor have these objects of the runtime region */
    Object *holder;    /* the object being scanned, or NULL among the roots */
    References references;
} Copier;

static inline bool is_reached(void *context, Ref *place) {
    const Vm *vm = ((Copier *)context)->vm;
    const Object *object = object_at(vm, *place);
    if (!*place || space_holds(vm->heap.to, object)) return true;
    if (object->is_forwarded) *place = object->forward;
    return object->is_forwarded || object->is_marked;
}

static void follow(void *context, Ref *place) {
    Copier *copier = context;
    Vm *vm = copier->vm;
    if (is_reached(copier, place)) return;
    Object *object = object_at(vm, *place);
    if (!space_holds(vm->heap.from, object)) {
        object->is_marked = true;
        g_ptr_array_add(copier->marked, object);
        return;
    }
    if (!object_is_folded(vm, object->number) && !step_passes(&vm->tracer))
        gc_announce_copy(copier->thread, object, copier->holder, vm->heap.to->top, 0, PLACED_COPIED);
    *place = gc_copy(vm, object, object_size(vm, object), vm->heap.to, 0, PLACED_COPIED);
}

static void scan(Copier *copier, Object *object) {
    copier->holder = object;
    Loader *loader = class_by_id(copier->vm, object->class_id)->loader;
    if (loader->kind == LOADER_CUSTOM)
        follow(copier, &loader->object); /* an instance keeps its class loaded */
    Ref *referent = object_referent(copier->vm, object);
    if (referent && !references_set_aside(&copier->references, object)) follow(copier, referent);
    object_visit_strong(copier->vm, object, follow, copier);
    work_list_note_scanned(copier->vm, object);
}

static void scan_marked(Copier *copier) {
    while (copier->marked->len)
        scan(copier, g_ptr_array_steal_index_fast(copier->marked, copier->marked->len - 1));
}

static void scan_copies(Copier *copier) {
    for (scan_marked(copier); copier->scan < copier->vm->heap.to->top; scan_marked(copier)) {
        Object *copy = (Object *)copier->scan;
        copier->scan += object_size(copier->vm, copy);
        scan(copier, copy);
    }
}

static void trace(void *context, Ref *place) {
    Copier *copier = context;
    copier->holder = NULL;
    follow(copier, place);
    scan_copies(copier);
}

static void keep_alive(void *context, Ref *place) {
    trace(context, place);
    loaders_trace(&((Copier *)context)->references, trace);
}

static void copy_live_objects(Thread *thread, bool clears_all_soft) {
    Vm *vm = thread->vm;
    g_autoptr(GPtrArray) marked = g_ptr_array_new();
    Copier copier = {thread, vm, vm->heap.to->bottom, .marked = marked};
    copier.references =
        (References){thread, vm, clears_all_soft, &copier, is_reached, .keep_alive = keep_alive};
    references_begin(&copier.references);
    work_list_begin(vm, WORK_QUEUE);

    step_take_phase(thread, GC_PHASE_ROOTS);
    loaders_visit_roots(vm, follow, &copier);
    scan_marked(&copier); /* a scale model's static fields are there */
    step_take_phase(thread, GC_PHASE_COPIES);
    scan_copies(&copier);
    loaders_trace(&copier.references, trace);
    references_process(&copier.references);
    string_pool_sweep(&vm->string_pool, is_reached, &copier);
}

/* ---- The whole ---- */

static void copy_and_swap(Thread *thread, bool clears_all_soft) {
    Vm *vm = thread->vm;
    Heap *heap = &vm->heap;
    copy_live_objects(thread, clears_all_soft);
    bool unloads = loaders_let_go(thread);
    summary_take_step(thread, (Event){.type = EVENT_GC_FINISH});
    gc_empty(vm, heap->from);
    gc_swap_from_and_to(heap);
    heap->allocation_space = heap->from;
    compact_runtime_region(thread);
    if (unloads) metaspace_unload(vm);
}

static const Algorithm algorithm = {PHASE_BIT(ROOTS) | PHASE_BIT(COPIES), .reclaim = copy_and_swap};

const Collector copying_collector = {
    TEXTBOOK_MODEL("Copying"),
    .shape = {"copying", 2, {{"A", ROLE_SEMISPACE}, {"B", ROLE_SEMISPACE}}},
    .pool_names = {[ROLE_SEMISPACE] = "Semispace"},
    .manager_names = {[COLLECTION_FULL] = "Copying"},
    .init = init,
    .algorithm = &algorithm,
    .allocate = textbook_allocate,
    .collect = textbook_collect,
};
