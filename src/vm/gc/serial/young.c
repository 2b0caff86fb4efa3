/* Cheney's algorithm: the copies themselves are the queue of objects still to be scanned, so copying is
 * breadth first and needs no stack. A copied object leaves a forwarding pointer for the next visit. */
#include "vm/gc/serial/serial.h"
#include "vm/gc/work_list.h"

typedef struct {
    Thread *thread;
    Vm *vm;
    Heap *heap;
    uint8_t *next_in_to, *next_in_old; /* the copies from here on have not been scanned */
    Stranded stranded;
    guint next_stranded;
    Object *holder; /* the object being scanned, or NULL among the roots */
    size_t bytes_by_age[MAX_AGE + 1];
    References references;
} Young;

static inline bool is_reached(void *context, Ref *place) {
    return young_is_reached(((Young *)context)->vm, place);
}

static Placement choose_placement(const Young *young, const Object *object, size_t size) {
    Heap *heap = young->heap;
    bool is_of_age = object->age >= serial_of(heap)->tenuring_threshold;
    if (!is_of_age && size <= space_free(heap->to)) return PLACED_SURVIVED;
    if (size > space_free(&heap->spaces[SPACE_OLD])) serial_grow_old(heap, size);
    if (size > space_free(&heap->spaces[SPACE_OLD])) return PLACED_STRANDED;
    if (!is_of_age) return PLACED_OVERFLOW;
    return object->age >= young->vm->options.heap.max_tenuring_threshold ? PLACED_OLD_ENOUGH : PLACED_EARLY;
}

static Ref evacuate(Young *young, Object *object) {
    Vm *vm = young->vm;
    size_t size = object_size(vm, object);
    Placement placement = choose_placement(young, object, size);
    if (placement == PLACED_STRANDED)
        return stranded_add(&young->stranded, young->thread, object, young->holder);
    Space *space = placement == PLACED_SURVIVED ? young->heap->to : &young->heap->spaces[SPACE_OLD];
    uint32_t age = MIN(object->age + (placement == PLACED_SURVIVED), MAX_AGE);
    if (!object_is_folded(vm, object->number) && !step_passes(&vm->tracer))
        gc_announce_copy(young->thread, object, young->holder, space->top, age, placement);
    if (placement == PLACED_SURVIVED) young->bytes_by_age[age] += size;
    return gc_copy(vm, object, size, space, age, placement);
}

static ALWAYS_INLINE void follow(void *context, Ref *place) {
    Young *young = context;
    if (!is_reached(young, place)) *place = evacuate(young, object_at(young->vm, *place));
}

/* A card stays dirty for as long as it points into the young generation. */
static void follow_from_old(void *context, Ref *place) {
    Young *young = context;
    follow(young, place);
    if (!heap_is_young(young->heap, object_at(young->vm, *place))) return;
    card_table_dirty(&young->heap->cards, access_carded_address(young->vm, young->holder, place));
}

static void scan_young(Young *young, Object *object) {
    young->holder = object;
    Ref *referent = object_referent(young->vm, object);
    if (referent && !references_set_aside(&young->references, object)) follow(young, referent);
    object_visit_strong(young->vm, object, follow, young);
    work_list_note_scanned(young->vm, object);
}

static void scan_old(Young *young, Object *object) {
    young->holder = object;
    object_visit_all(young->vm, object, follow_from_old, young);
    work_list_note_scanned(young->vm, object);
}

/* Takes each run of dirty cards below `top`, from high addresses to low. */
static void scan_dirty_cards(Young *young, const Space *space, const uint8_t *top) {
    const CardTable *cards = &young->heap->cards;
    if (top == space->bottom) return;
    CardRun run = {.first = card_of(cards, top - 1) + 1};
    while (cards_find_dirty_run(cards, card_of(cards, space->bottom), &run))
        young_scan_cards(young->thread, space, run, top, &young->holder, follow_from_old, young);
}

static void scan_copies(Young *young) {
    const Space *to = young->heap->to, *old = &young->heap->spaces[SPACE_OLD];
    while (young->next_in_to < to->top || young->next_in_old < old->top ||
           young->next_stranded < young->stranded.objects->len) {
        for (; young->next_in_to < to->top; young->next_in_to += object_size(young->vm, young->holder))
            scan_young(young, (Object *)young->next_in_to);
        for (; young->next_in_old < old->top; young->next_in_old += object_size(young->vm, young->holder))
            scan_old(young, (Object *)young->next_in_old);
        while (young->next_stranded < young->stranded.objects->len)
            scan_young(young, young->stranded.objects->pdata[young->next_stranded++]);
    }
}

static void keep_alive(void *context, Ref *place) {
    Young *young = context;
    young->holder = NULL;
    follow(young, place);
    scan_copies(young);
}

static void adapt_tenuring_threshold(const Young *young) {
    const HeapOptions *options = &young->vm->options.heap;
    size_t desired = serial_desired_survivor_size(young->heap, options);
    uint32_t threshold = gc_tenuring_threshold(young->bytes_by_age, desired, options);
    serial_of(young->heap)->tenuring_threshold = threshold;
    gc_log_threshold(young->vm, desired, threshold);
    gc_log_ages(young->vm, young->bytes_by_age, threshold);
}

bool serial_collect_young(Thread *thread) {
    Vm *vm = thread->vm;
    Heap *heap = &vm->heap;
    Space *old = &heap->spaces[SPACE_OLD], *runtime = &heap->spaces[SPACE_RUNTIME];
    g_autoptr(GPtrArray) stranded = g_ptr_array_new();
    Young young = {.thread = thread,
                   .vm = vm,
                   .heap = heap,
                   .next_in_to = heap->to->top,
                   .next_in_old = old->top,
                   .stranded.objects = stranded};
    young.references = (References){
        .thread = thread, .vm = vm, .collector = &young, .is_reached = is_reached, .keep_alive = keep_alive};
    references_begin(&young.references);
    work_list_begin(vm, WORK_QUEUE);

    step_take_phase(thread, GC_PHASE_ROOTS);
    roots_visit(vm, follow, &young);
    scan_dirty_cards(&young, runtime, runtime->top); /* a scale model's static fields are here */
    step_take_phase(thread, GC_PHASE_CARDS);
    scan_dirty_cards(&young, old, young.next_in_old);
    step_take_phase(thread, GC_PHASE_COPIES);
    scan_copies(&young);
    references_process(&young.references);
    string_pool_sweep(&vm->string_pool, is_reached, &young);

    bool has_succeeded = young_finish(thread, &young.stranded);
    if (has_succeeded) adapt_tenuring_threshold(&young);
    gc_swap_from_and_to(heap);
    return has_succeeded;
}
