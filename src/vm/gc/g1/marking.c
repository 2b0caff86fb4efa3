#include "vm/gc/g1/marking.h"

#include "base/scramble.h"

static Marking *marking_of(const Vm *vm) {
    return g1_of(&vm->heap)->marking;
}

static Ref ref_at(const GArray *refs, guint index) {
    return g_array_index(refs, Ref, index);
}

bool g1_is_marked(const Vm *vm, Ref object) {
    return marking_judges(marking_of(vm), object) && bit_is_set(marking_of(vm)->bits, object);
}

void g1_describe_cycle(Vm *vm) {
    const Marking *marking = marking_of(vm);
    for (guint i = 0; i < marking->grey->len; i++)
        cycle_tell_colour(vm, ref_at(marking->grey, i), CYCLE_GREY);
    Ref holder = marking->holder ? object_ref(vm, marking->holder) : 0;
    if (g1_is_marked(vm, holder)) cycle_tell_colour(vm, holder, CYCLE_GREY);
    for (guint i = 0; i < marking->queue->len; i++)
        if (marking_is_white(marking, ref_at(marking->queue, i)))
            cycle_tell_colour(vm, ref_at(marking->queue, i), CYCLE_QUEUED);
}

/* ---- The barriers ---- */

static void enqueue(Vm *vm, Ref object) {
    Marking *marking = marking_of(vm);
    if (!marking_is_white(marking, object)) return;
    g_array_append_val(marking->queue, object);
    cycle_tell_colour(vm, object, CYCLE_QUEUED);
}

/* The JDK's own objects keep their barrier, since nobody sees them. */
static void before_overwriting(Vm *vm, Ref object) {
    Marking *marking = marking_of(vm);
    if (vm->heap.cycle.lacks_barrier && marking_is_white(marking, object) &&
        !object_is_runtime(object_at(vm, object)))
        g_array_append_val(marking->unqueued, object);
    else
        enqueue(vm, object);
    marking->has_stored = true;
}

typedef struct {
    Vm *vm;
    const uint8_t *start, *end;
} Overwritten;

static void before_overwriting_within(void *context, Ref *place) {
    const Overwritten *range = context;
    if ((uint8_t *)place >= range->start && (uint8_t *)place < range->end)
        before_overwriting(range->vm, *place);
}

/* The write barrier. To clear a Reference takes nothing from the snapshot, which has only strong references.
 */
static void before_store(Vm *vm, const Store *store) {
    if (store->type && !descriptor_is_reference(store->type)) return;
    Object *object = object_at(vm, store->object);
    uint8_t *start = (uint8_t *)object + store->offset, *end = start + store->size;
    if (store->type || class_by_id(vm, object->class_id)->element == 'L') {
        for (uint8_t *place = start; place < end; place += vm->heap.reference_size)
            if ((Ref *)place != object_referent(vm, object)) before_overwriting(vm, *(Ref *)place);
    } else {
        object_visit_strong(vm, object, before_overwriting_within, &(Overwritten){vm, start, end});
    }
}

void marking_set_barriers(Heap *heap, bool are_on) {
    access_set_hook(heap, are_on ? before_store : NULL);
    heap->weak_load_hook = are_on ? enqueue : NULL;
}

/* ---- Keeping pace with the program ---- */

/* Work is measured in the instructions that the program runs meanwhile. */
enum { BYTES_SCANNED_PER_NANOSECOND = 4, SHORTEST_STINT = 2000, LONGEST_STINT = 8000, STRESS_SPEEDUP = 64 };

/* In a scale model the two take turns step by step. */
enum { LEAST_BETWEEN_STEPS = 3, MOST_BETWEEN_STEPS = 12 };

static uint64_t draw(const Vm *vm, uint64_t least, uint64_t most) {
    return least +
           scramble(scramble(~vm->options.seed) + vm->scheduler.instruction_count + vm->tracer.step_count) %
               (most - least);
}

static bool runs_beside_program(const Marking *marking) {
    return !marking->vm->tracer.is_in_pause && !marking->is_awaited;
}

void marking_spend(Marking *marking, const Object *object, uint64_t cost) {
    Vm *vm = marking->vm;
    gc_charge_for(vm, object->number, cost);
    if (vm->heap.is_scale_model) return;
    marking->work += cost / NANOSECONDS_PER_INSTRUCTION;
    if (marking->work < SHORTEST_STINT || !runs_beside_program(marking) ||
        marking->work < draw(vm, SHORTEST_STINT, LONGEST_STINT))
        return;
    background_sleep(vm, marking->work / (vm->options.heap.collect_at_every_allocation ? STRESS_SPEEDUP : 1));
    marking->work = 0;
}

void marking_await_step(Marking *marking) {
    Vm *vm = marking->vm;
    uint64_t left = vm->heap.is_scale_model ? draw(vm, LEAST_BETWEEN_STEPS, MOST_BETWEEN_STEPS) : 0;
    for (; runs_beside_program(marking) && (left > 0 || background_is_overruled(vm)); left -= left > 0) {
        background_sleep(vm, 1);
        if (marking->unqueued->len && marking->has_stored) marking_check_for_loss(marking, false);
    }
}

/* ---- Marking ---- */

static bool takes_step(const Vm *vm, const Object *object) {
    return vm->tracer.is_in_pause ? !object_is_folded(vm, object->number) : !object_is_runtime(object);
}

static void count_marked(Heap *heap, const Object *object, size_t size) {
    for (HeapRegion *region = regions_find(&heap->regions, object); region && size > 0; region++) {
        size_t share = MIN(size, regions_size(&heap->regions));
        region->marked_bytes += share;
        regions_note_change(&heap->regions, region);
        size -= share;
    }
}

/* An array of numbers is black at once. So it is never on the stack when a pause reclaims it eagerly. */
static void set_mark(Marking *marking, Ref ref) {
    Vm *vm = marking->vm;
    const Object *object = object_at(vm, ref);
    char element = class_of(vm, ref)->element;
    bool is_grey = !element || element == 'L';
    bit_set(marking->bits, ref);
    count_marked(&vm->heap, object, object_size(vm, object));
    if (is_grey)
        g_array_append_val(marking->grey, ref);
    else
        gc_charge_for(vm, object->number, COST_OF_CONCURRENT_MARK);
    cycle_tell_colour(vm, ref, is_grey ? CYCLE_GREY : CYCLE_BLACK);
}

static void mark(void *context, Ref *place) {
    Marking *marking = context;
    Vm *vm = marking->vm;
    if (!marking_is_white(marking, *place)) return;
    if (takes_step(vm, object_at(vm, *place))) {
        marking_await_step(marking);
        if (!marking_is_white(marking, *place)) return; /* the program has stored something else there */
    }
    const Object *object = object_at(vm, *place);
    if (takes_step(vm, object)) cycle_take_mark_step(marking->thread, object, marking->holder);
    set_mark(marking, *place);
}

static void scan(Marking *marking, Object *object, bool is_root) {
    Vm *vm = marking->vm;
    const Class *class = class_by_id(vm, object->class_id);
    marking->holder = object;
    if (class->loader->kind == LOADER_CUSTOM)
        mark(marking, &class->loader->object); /* an instance keeps its class loaded */
    Ref *referent = object_referent(vm, object);
    if (referent && (is_root || !references_set_aside(&marking->references, object))) mark(marking, referent);
    object_visit_strong(vm, object, mark, marking);
    marking->holder = NULL;
    if (!is_root) cycle_tell_colour(vm, object_ref(vm, object), CYCLE_BLACK);
    size_t scanned = class->element && class->element != 'L' ? 0 : object_size(vm, object);
    marking_spend(marking, object, COST_OF_CONCURRENT_MARK + scanned / BYTES_SCANNED_PER_NANOSECOND);
}

/* The barriers may add to it meanwhile. */
static void drain_queue(Marking *marking) {
    for (guint i = 0; i < marking->queue->len; i++) mark(marking, &(Ref){ref_at(marking->queue, i)});
    g_array_set_size(marking->queue, 0);
}

static void scan_grey(Marking *marking) {
    Vm *vm = marking->vm;
    while (marking->grey->len > 0) {
        scan(marking, object_at(vm, ref_at(marking->grey, --marking->grey->len)), false);
        if (marking->queue->len >= vm->options.heap.g1.queue_length) drain_queue(marking);
    }
}

static void trace_from(void *context, Ref *place) {
    mark(context, place);
    scan_grey(context);
}

static void keep_alive(void *context, Ref *place) {
    trace_from(context, place);
    loaders_trace(&((Marking *)context)->references, trace_from);
}

static bool is_reached(void *context, Ref *place) {
    return !marking_is_white(context, *place);
}

void marking_mark_roots(Marking *marking) {
    Vm *vm = marking->vm;
    loaders_visit_roots(vm, mark, marking);
    if (!vm->options.heap.g1.unloads_concurrently) roots_visit(vm, mark, marking);
}

void marking_scan_root_regions(Marking *marking) {
    for (guint i = 0; i < marking->root_regions->len; i++) {
        Bytes bytes = g_array_index(marking->root_regions, Bytes, i);
        for (uint8_t *at = (uint8_t *)bytes.data; at < bytes.data + bytes.size;
             at += object_size(marking->vm, (Object *)at))
            scan(marking, (Object *)at, true);
    }
}

void marking_trace(Marking *marking) {
    scan_grey(marking);
    loaders_trace(&marking->references, trace_from);
}

void marking_finish(Marking *marking) {
    Vm *vm = marking->vm;
    marking_set_barriers(&vm->heap, false);
    drain_queue(marking);
    /* Without the barrier nothing live has been lost, or the run would have ended. The dead may refer to
     * these. */
    for (guint i = 0; i < marking->unqueued->len; i++)
        if (marking_is_white(marking, ref_at(marking->unqueued, i)))
            set_mark(marking, ref_at(marking->unqueued, i));
    /* A loader may have defined more classes since it was traced. */
    const GPtrArray *loaders = vm->metaspace.custom_loaders;
    for (guint i = 0; i < loaders->len; i++) ((Loader *)loaders->pdata[i])->is_reached = false;
    marking_trace(marking);
    marking->references.thread = marking->thread;
    references_process(&marking->references);
    string_pool_sweep(&vm->string_pool, is_reached, marking);
}

static GArray *refs_new(void) {
    return g_array_new(false, false, sizeof(Ref));
}

Marking *g1_marking_new(Vm *vm) {
    Marking *marking = g_new(Marking, 1);
    *marking = (Marking){
        .vm = vm,
        .bits = bits_new(vm),
        .runtime_top = vm->heap.spaces[SPACE_RUNTIME].top,
        .grey = refs_new(),
        .queue = refs_new(),
        .unqueued = refs_new(),
        .root_regions = g_array_new(false, false, sizeof(Bytes)),
        .references = {.vm = vm, .collector = marking, .is_reached = is_reached, .keep_alive = keep_alive}};
    references_begin(&marking->references);
    return marking;
}

void g1_marking_free(Marking *marking) {
    g_free(marking->bits);
    g_array_unref(marking->grey);
    g_array_unref(marking->queue);
    g_array_unref(marking->unqueued);
    g_array_unref(marking->root_regions);
    g_clear_pointer(&marking->references.set_aside, g_ptr_array_unref);
    g_free(marking);
}
