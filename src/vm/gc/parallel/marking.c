/* The workers mark what is alive, and add up its bytes region by region for the summary. */
#include "vm/gc/parallel/parallel.h"

#include "vm/gc/work_list.h"

enum { CHUNK_LENGTH = 2048 };

typedef struct {
    Thread *thread;
    Vm *vm;
    Workers *workers;
    SummaryTable *table;
    ObjectId holder; /* the object being scanned, or 0 among the roots */
    uint64_t folded_bytes;
    GArray *
        outside; /* of Ref: unscanned objects of the runtime region, which cost nothing and so are no tasks */
    References references;
} Marking;

static inline bool is_reached(void *context, Ref *place) {
    return !*place || object_at(((Marking *)context)->vm, *place)->is_marked;
}

static ALWAYS_INLINE void mark(void *context, Ref *place) {
    Marking *marking = context;
    if (is_reached(marking, place)) return;
    Vm *vm = marking->vm;
    Object *object = object_at(vm, *place);
    gc_mark(vm, marking->thread, object, marking->holder, &marking->folded_bytes);
    if (space_holds(&vm->heap.spaces[SPACE_RUNTIME], object))
        g_array_append_val(marking->outside, *place);
    else
        worker_push(marking->workers->current, (GcTask){.holder = *place});
}

static ALWAYS_INLINE void count_live(Marking *marking, const Object *object) {
    const Heap *heap = &marking->vm->heap;
    const Space *space = space_holds(heap->tenured, object) ? heap->tenured : heap_space_of(heap, object);
    if (space->id == SPACE_RUNTIME) return;
    gc_charge_for(marking->vm, object->number, COST_OF_MARK);
    SummaryRegion *regions = marking->table->by_space[space->id];
    uint32_t shift = marking->table->shift;
    size_t start = space_offset(space, object), end = start + object_size(marking->vm, object);
    regions[start >> shift].live += end - start;
    for (size_t index = (start >> shift) + 1; index << shift < end; index++)
        regions[index].overhang = end - (index << shift);
}

/* From its end, so that others can steal the rest. False if some is left. */
static bool scan_chunk(Marking *marking, Ref array, int32_t length) {
    Vm *vm = marking->vm;
    int32_t first = MAX(length - CHUNK_LENGTH, 0);
    if (first > 0) worker_push(marking->workers->current, (GcTask){.holder = array, .length = first});
    for (int32_t i = first; i < length; i++)
        mark(marking, object_address(vm, array, array_offset(vm->heap.reference_size, i)));
    return first == 0;
}

static void scan(Marking *marking, GcTask task) {
    Vm *vm = marking->vm;
    Object *object = object_at(vm, task.holder);
    const Class *class = class_by_id(vm, object->class_id);
    marking->holder = object->number;
    if (!task.length) count_live(marking, object);
    if (class->loader->kind == LOADER_CUSTOM) mark(marking, &class->loader->object);
    if (class->element == 'L') {
        if (!scan_chunk(marking, task.holder, task.length ? task.length : object->length)) return;
    } else {
        Ref *referent = object_referent(vm, object);
        if (referent && !references_set_aside(&marking->references, object)) mark(marking, referent);
        object_visit_strong(vm, object, mark, marking);
    }
    work_list_note_scanned(vm, object);
}

static void scan_outside(Marking *marking) {
    GArray *outside = marking->outside;
    while (outside->len > 0) scan(marking, (GcTask){.holder = g_array_index(outside, Ref, --outside->len)});
}

static ALWAYS_INLINE void perform(void *context, GcTask task) {
    scan(context, task);
    scan_outside(context);
}

static void mark_root(void *context, Ref *place) {
    ((Marking *)context)->holder = 0;
    mark(context, place);
}

static void trace_from(void *context, Ref *place) {
    mark_root(context, place);
    scan_outside(context);
    workers_run(((Marking *)context)->workers, perform, context);
}

static void keep_alive(void *context, Ref *place) {
    trace_from(context, place);
    loaders_trace(&((Marking *)context)->references, trace_from);
}

uint64_t parallel_mark(Thread *thread, bool clears_all_soft, SummaryTable *table) {
    Vm *vm = thread->vm;
    g_autoptr(GArray) outside = g_array_new(false, false, sizeof(Ref));
    Marking marking = {thread, vm, &parallel_of(&vm->heap)->workers, .table = table, .outside = outside};
    marking.references =
        (References){thread, vm, clears_all_soft, &marking, is_reached, .keep_alive = keep_alive};
    references_begin(&marking.references);
    work_list_begin(vm, WORK_STACK);
    loaders_visit_roots(vm, mark_root, &marking);
    keep_alive(&marking, &(Ref){0});
    workers_join(marking.workers);
    references_process(&marking.references);
    string_pool_sweep(&vm->string_pool, is_reached, &marking);
    return marking.folded_bytes;
}
