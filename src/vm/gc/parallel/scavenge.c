/* The young collection. A worker that copies an object pushes the places of its young references, and then
 * takes the newest task, so copying is depth first. It copies into PLABs, for which alone the workers have to
 * agree. */
#include "vm/gc/parallel/parallel.h"

#include "vm/gc/work_list.h"

enum { CARDS_PER_STRIPE = 128 };

/* A long array is scanned in chunks from its end, so that others can steal the rest. */
enum { CHUNK_LENGTH = 50, LONGEST_UNCHUNKED = 75 };

typedef struct {
    Thread *thread;
    Vm *vm;
    Heap *heap;
    Workers *workers;
    uint32_t tenuring_threshold;
    const uint8_t *old_top; /* before the first promotion */
    Object *holder;         /* of the references that are being visited, or NULL among the roots */
    bool has_overflowed;
    Stranded stranded;
    OpenTasks *open_tasks;
    References references;
} Scavenge;

/* ---- PLABs ---- */

static void fill_rest(Scavenge *scavenge, const Space *plab) {
    if (!plab->bottom) return;
    size_t rest = (size_t)(plab->limit - plab->top);
    object_make_filler(scavenge->vm, plab->top, rest);
    if (plab->has_cards) card_table_note_object(&scavenge->heap->cards, plab->top, rest);
}

static bool has_room(Heap *heap, const Space *space, size_t size) {
    return space == heap->tenured ? parallel_make_room_in_old(heap, size) : size <= space_free(space);
}

/* An object of more than half a PLAB is not worth a new one, and goes to the space itself. */
static NEVER_INLINE Space *find_room_outside_plab(Scavenge *scavenge, size_t which, size_t size) {
    Heap *heap = scavenge->heap;
    Worker *worker = scavenge->workers->current;
    Space *space = which == PLAB_OF_TO ? heap->to : heap->tenured, *plab = &worker->plabs[which];
    size_t plab_size = parallel_of(heap)->plab_sizes[which];
    if (worker->is_refused[which]) return NULL;
    if (size > plab_size / 2) {
        if (has_room(heap, space, size)) return space;
        scavenge->has_overflowed |= plab_size == 0;
        return NULL;
    }
    fill_rest(scavenge, plab);
    *plab = (Space){0};
    if (!has_room(heap, space, plab_size)) {
        scavenge->has_overflowed = worker->is_refused[which] = true;
        return NULL;
    }
    *plab = *space;
    space_place(plab, heap_take(heap, space, plab_size), plab_size - FILLER_ROOM, plab_size);
    return plab;
}

/* At the top of what it gives, which may be NULL. */
static ALWAYS_INLINE Space *find_room(Scavenge *scavenge, size_t which, size_t size) {
    Space *plab = &scavenge->workers->current->plabs[which];
    return size <= space_free(plab) ? plab : find_room_outside_plab(scavenge, which, size);
}

/* ---- Tasks ---- */

static ALWAYS_INLINE void push(Scavenge *scavenge, Ref *place, int32_t length) {
    worker_push(scavenge->workers->current,
                (GcTask){place, object_ref(scavenge->vm, scavenge->holder), length});
    open_tasks_count(scavenge->vm, scavenge->open_tasks, scavenge->holder, +1);
}

/* What has been copied already is pushed too, as only a task looks at the object itself. */
static ALWAYS_INLINE void push_if_young(void *context, Ref *place) {
    Scavenge *scavenge = context;
    if (heap_is_young(scavenge->heap, object_at(scavenge->vm, *place))) push(scavenge, place, 0);
}

/* Fields are pushed from the last, and so are followed from the first. With elements it is the other way. */
static ALWAYS_INLINE void push_references(Scavenge *scavenge, Object *object, size_t size) {
    Vm *vm = scavenge->vm;
    const Class *class = class_by_id(vm, object->class_id);
    scavenge->holder = object;
    open_tasks_begin(scavenge->open_tasks, object);
    if (class->element == 'L' && size > (size_t)LONGEST_UNCHUNKED * WORD_SIZE) {
        push(scavenge, NULL, object->length);
    } else if (class->element || class == vm->known.class_class) {
        object_visit_strong(vm, object, push_if_young, scavenge);
    } else {
        Ref *referent = object_referent(vm, object);
        if (referent &&
            !(heap_is_young(scavenge->heap, object) && references_set_aside(&scavenge->references, object)))
            push_if_young(scavenge, referent);
        object_visit_fields_backwards(class, object, push_if_young, scavenge);
    }
    open_tasks_count(scavenge->vm, scavenge->open_tasks, object, -1);
}

static void push_chunk(Scavenge *scavenge, Object *array, int32_t length) {
    int32_t first = length > LONGEST_UNCHUNKED ? length - CHUNK_LENGTH : 0;
    scavenge->holder = array;
    if (first > 0) push(scavenge, NULL, first);
    for (int32_t i = first; i < length; i++)
        push_if_young(scavenge, (Ref *)((uint8_t *)array + array_offset(scavenge->heap->reference_size, i)));
}

/* ---- Copying ---- */

static ALWAYS_INLINE Ref evacuate(Scavenge *scavenge, Object *object, const Object *holder) {
    Vm *vm = scavenge->vm;
    size_t size = object_size(vm, object);
    bool is_of_age = object->age >= scavenge->tenuring_threshold;
    Space *room = is_of_age ? NULL : find_room(scavenge, PLAB_OF_TO, size);
    Placement placement = room ? PLACED_SURVIVED : is_of_age ? PLACED_OLD_ENOUGH : PLACED_OVERFLOW;
    uint32_t age = MIN(object->age + (room != NULL), MAX_AGE);
    if (!room) room = find_room(scavenge, PLAB_OF_OLD, size);
    Ref ref;
    if (room) {
        if (!object_is_folded(vm, object->number) && !step_passes(&vm->tracer))
            gc_announce_copy(scavenge->thread, object, holder, room->top, age, placement);
        ref = gc_copy(vm, object, size, room, age, placement);
    } else {
        scavenge->workers->current->is_refused[PLAB_OF_OLD] = true;
        ref = stranded_add(&scavenge->stranded, scavenge->thread, object, holder);
    }
    push_references(scavenge, object_at(vm, ref), size);
    return ref;
}

/* A card is dirty for as long as it points into the young generation. */
static NEVER_INLINE void dirty_card(Scavenge *scavenge, const Object *holder, const Ref *place) {
    const uint8_t *carded = access_carded_address(scavenge->vm, holder, place);
    card_table_dirty(&scavenge->heap->cards, carded);
    if (scavenge->vm->tracer.is_on && carded >= scavenge->heap->tenured->bottom)
        trace_cards(scavenge->vm, carded, carded + 1);
}

static ALWAYS_INLINE void follow(Scavenge *scavenge, const Object *holder, Ref *place) {
    Vm *vm = scavenge->vm;
    if (!young_is_reached(vm, place)) *place = evacuate(scavenge, object_at(vm, *place), holder);
    if (holder && !heap_is_young(scavenge->heap, holder) &&
        heap_is_young(scavenge->heap, object_at(vm, *place)))
        dirty_card(scavenge, holder, place);
}

static ALWAYS_INLINE void perform(void *context, GcTask task) {
    Scavenge *scavenge = context;
    Object *holder = object_at(scavenge->vm, task.holder);
    if (task.place)
        follow(scavenge, holder, task.place);
    else
        push_chunk(scavenge, holder, task.length);
    open_tasks_count(scavenge->vm, scavenge->open_tasks, holder, -1);
}

static void empty_stacks(Scavenge *scavenge) {
    workers_run(scavenge->workers, perform, scavenge);
}

/* A worker that is alone has nobody to leave tasks for. */
static void pause_between_roots(Scavenge *scavenge) {
    if (scavenge->workers->count == 1) empty_stacks(scavenge);
}

/* ---- Roots ---- */

static void follow_root(void *context, Ref *place) {
    Scavenge *scavenge = context;
    Object *holder = scavenge->holder;
    follow(scavenge, holder, place);
    scavenge->holder = holder;
}

/* Moves `run` up to the next run of dirty cards below `end`. It stops where a stripe does. */
static bool find_next_run(const CardTable *cards, size_t first, size_t end, size_t stripe, CardRun *run) {
    const bool *dirty = memchr(cards->is_dirty + run->end, true, end - run->end);
    if (!dirty) return false;
    run->first = run->end = (size_t)(dirty - cards->is_dirty);
    do run->end++;
    while (run->end < end && cards->is_dirty[run->end] && (run->end - first) % stripe);
    return true;
}

/* The workers have Old's stripes in turn. The card in which the promoted objects begin may be dirty for them.
 */
static void scan_old(Scavenge *scavenge) {
    CardTable *cards = &scavenge->heap->cards;
    Workers *workers = scavenge->workers;
    const Space *old = scavenge->heap->tenured;
    size_t first = card_of(cards, old->bottom), end = card_of(cards, scavenge->old_top + CARD_SIZE - 1);
    size_t stripe = scavenge->heap->is_scale_model ? 1 : CARDS_PER_STRIPE;
    for (CardRun run = {.end = first}; find_next_run(cards, first, end, stripe, &run);) {
        workers_switch(workers, &workers->list[(run.first - first) / stripe % workers->count]);
        young_scan_cards(scavenge->thread, old, run, scavenge->old_top, &scavenge->holder, push_if_young,
                         scavenge);
        if (run.end == end && old->top > scavenge->old_top) card_table_dirty(cards, scavenge->old_top);
        pause_between_roots(scavenge);
    }
}

/* A scale model's static fields are here. */
static void scan_runtime_region(Scavenge *scavenge) {
    const CardTable *cards = &scavenge->heap->cards;
    const Space *runtime = &scavenge->heap->spaces[SPACE_RUNTIME];
    size_t first = card_of(cards, runtime->bottom), end = card_of(cards, runtime->top + CARD_SIZE - 1);
    for (CardRun run = {.end = first}; find_next_run(cards, first, end, SIZE_MAX, &run);)
        young_scan_cards(scavenge->thread, runtime, run, runtime->top, &scavenge->holder, follow_root,
                         scavenge);
}

/* The VM's own are one job, and each thread's are another. */
static void scan_roots(Scavenge *scavenge) {
    workers_claim(scavenge->workers);
    scan_runtime_region(scavenge);
    scavenge->holder = NULL;
    roots_visit_own(scavenge->vm, follow_root, scavenge);
    pause_between_roots(scavenge);
    for (GList *link = scavenge->vm->scheduler.threads.head; link; link = link->next) {
        workers_claim(scavenge->workers);
        scavenge->holder = NULL;
        roots_visit_thread(link->data, follow_root, scavenge);
        pause_between_roots(scavenge);
    }
}

/* ---- The collection ---- */

static bool is_reached(void *context, Ref *place) {
    return young_is_reached(((Scavenge *)context)->vm, place);
}

static void keep_alive(void *context, Ref *place) {
    Scavenge *scavenge = context;
    scavenge->holder = NULL;
    follow_root(scavenge, place);
    empty_stacks(scavenge);
}

static void copy_live_objects(Scavenge *scavenge) {
    Thread *thread = scavenge->thread;
    Workers *workers = scavenge->workers;
    references_begin(&scavenge->references);
    work_list_begin(scavenge->vm, WORK_STACK);
    step_take_phase(thread, GC_PHASE_CARDS);
    scan_old(scavenge);
    step_take_phase(thread, GC_PHASE_ROOTS);
    scan_roots(scavenge);
    step_take_phase(thread, GC_PHASE_COPIES);
    empty_stacks(scavenge);
    workers_join(workers);
    references_process(&scavenge->references);
    workers_join(workers);
    string_pool_sweep(&scavenge->vm->string_pool, is_reached, scavenge);
    for (uint32_t i = 0; i < workers->count; i++)
        for (size_t which = 0; which < PLAB_COUNT; which++)
            fill_rest(scavenge, &workers->list[i].plabs[which]);
}

bool parallel_scavenge(const Safepoint *safepoint) {
    Thread *thread = safepoint->thread;
    Vm *vm = thread->vm;
    Parallel *parallel = parallel_of(&vm->heap);
    g_autoptr(GPtrArray) stranded = g_ptr_array_new();
    g_autoptr(GHashTable) open_tasks = open_tasks_new(vm);
    Scavenge scavenge = {thread,
                         vm,
                         &vm->heap,
                         &parallel->workers,
                         parallel->policy.tenuring_threshold,
                         vm->heap.tenured->top,
                         .stranded.objects = stranded,
                         .open_tasks = open_tasks};
    scavenge.references = (References){thread, vm, false, &scavenge, is_reached, .keep_alive = keep_alive};
    copy_live_objects(&scavenge);

    policy_note_pause(safepoint);
    Layout layout = layout_of(&vm->heap);
    if (stranded->len == 0) {
        layout.eden.used = layout.from.used = 0;
        layout_swap_survivors(&layout);
        policy_review_young(safepoint, &layout, scavenge.has_overflowed);
    }
    bool has_succeeded = young_finish(thread, &scavenge.stranded);
    layout_apply(&layout, &vm->heap);
    return has_succeeded;
}
