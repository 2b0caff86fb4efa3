/* A textbook model, which HotSpot does not have: Cheney's copying collector, on a heap of two halves.
 *
 * Objects are allocated in From. When that is full, all that is alive is copied to To, and the two swap
 * roles. The copies themselves are the queue of objects still to be scanned, so copying is breadth first. The
 * runtime region is no part of the model: its objects are marked where they lie, and compacted afterwards. */
#include "vm/gc/shared.h"

extern const Collector copying_collector;

static HeapPlan plan(const HeapOptions *options) {
    HeapBounds bounds = vm_heap_bounds(options);
    uint64_t unit = bounds.is_scale_model ? SMALL_UNIT : HOTSPOT_UNIT;
    uint64_t max = align_up(bounds.max_size / 2, unit),
             initial = align_up(MAX(bounds.initial_size, SMALLEST_HEAP) / 2, unit);
    return (HeapPlan){&copying_collector.shape, {initial, initial}, {max, max}, 2 * initial};
}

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

    step_take_phase(thread, GC_PHASE_ROOTS);
    loaders_visit_roots(vm, follow, &copier);
    scan_marked(&copier); /* a scale model's static fields are there */
    step_take_phase(thread, GC_PHASE_COPIES);
    scan_copies(&copier);
    loaders_trace(&copier.references, trace);
    references_process(&copier.references);
    string_pool_sweep(&vm->string_pool, is_reached, &copier);
}

/* ---- Policy ---- */

/* The halves grow together, as far as -Xmx allows, until half of each is free. They never shrink. */
static void grow(Heap *heap, size_t requested) {
    size_t wanted =
        align_up(2 * (space_used(heap->from) + requested), heap->is_scale_model ? SMALL_UNIT : HOTSPOT_UNIT);
    size_t capacity = CLAMP(wanted, space_capacity(heap->from), space_max_capacity(heap->from));
    heap->from->end = heap->from->bottom + capacity;
    heap->to->end = heap->to->bottom + capacity;
}

static void run_pause(Safepoint *safepoint, bool is_last_resort) {
    Thread *thread = safepoint->thread;
    Vm *vm = thread->vm;
    Heap *heap = &vm->heap;
    size_t requested = safepoint->cause == CAUSE_ALLOCATION_FAILURE ? safepoint->size : 0;
    pause_begin(safepoint, (Collection){.kind = COLLECTION_FULL,
                                        .reason = is_last_resort ? FULL_LAST_RESORT : FULL_AS_ASKED,
                                        .phases = PHASE_BIT(ROOTS) | PHASE_BIT(COPIES)});
    copy_live_objects(thread, is_last_resort);
    bool unloads = loaders_let_go(thread);
    summary_take_step(thread, (Event){.type = EVENT_GC_FINISH});
    gc_empty(vm, heap->from);
    gc_swap_from_and_to(heap);
    heap->allocation_space = heap->from;
    compact_runtime_region(thread);
    if (unloads) metaspace_unload(vm);
    if (requested <= space_max_capacity(heap->from)) grow(heap, requested);
    pause_end(safepoint,
              requested > space_free(heap->from) && !is_last_resort ? THEN_LAST_RESORT : THEN_RESUME);
}

static void collect(Thread *thread, CollectionCause cause, size_t size) {
    run_pause(&(Safepoint){thread, cause, .size = size}, cause == CAUSE_METASPACE_LAST_RESORT);
}

/* Before OutOfMemoryError, a second collection clears every soft reference. */
static uint8_t *allocate(Thread *thread, size_t size, G_GNUC_UNUSED Placement *placement) {
    Heap *heap = &thread->vm->heap;
    Safepoint safepoint = {thread, CAUSE_ALLOCATION_FAILURE, .size = size};
    if (size > space_free(heap->from)) run_pause(&safepoint, false);
    if (size > space_free(heap->from)) run_pause(&safepoint, true);
    return heap_take(heap, heap->from, size);
}

/* ---- The log ---- */

static void log_change(Vm *vm, const HeapUsage *before, const HeapUsage *after) {
    log_line(vm, "gc,heap", LOG_INFO, "GC(%u) From: " LOG_CHANGE, gc_log_number(vm),
             LOG_KILOBYTES(before->by_role[ROLE_SEMISPACE], after->by_role[ROLE_SEMISPACE]));
}

static void log_heap(Vm *vm, const HeapListing *listing) {
    gc_log_space(vm, listing, "from", vm->heap.from);
    gc_log_space(vm, listing, "to  ", vm->heap.to);
}

const Collector copying_collector = {
    .shape = {"copying", 2, {{"A", ROLE_SEMISPACE}, {"B", ROLE_SEMISPACE}}},
    .title = "Copying (a textbook model, not HotSpot's)",
    .foreign_flags =
        (const char *const[]){"UseSerialGC", "NewSize", "MaxNewSize", "OldSize", "NewRatio", "SurvivorRatio",
                              "MaxTenuringThreshold", "InitialTenuringThreshold", "TargetSurvivorRatio",
                              "PretenureSizeThreshold", "AlwaysTenure", "NeverTenure", "TLABSize",
                              "MinHeapFreeRatio", "MaxHeapFreeRatio", NULL},
    .refusal =
        N_("%s does not go with --collector copying, whose heap is two equal halves with no generations. "
           "Size them with -Xms and -Xmx alone, or leave out --collector."),
    .pool_names = {[ROLE_SEMISPACE] = "Semispace"},
    .manager_names = {[COLLECTION_FULL] = "Copying"},
    .plan = plan,
    .init = init,
    .allocate = allocate,
    .collect = collect,
    .log_change = log_change,
    .log_heap = log_heap,
};
