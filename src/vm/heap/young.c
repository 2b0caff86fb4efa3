/* Cheney's algorithm: the copies themselves are the queue of objects still to be scanned, so copying is
 * breadth first and needs no stack. A copied object leaves a forwarding pointer behind, for whoever reaches
 * it next. */
#include "vm/heap/young.h"

#include "vm/heap/references.h"
#include "vm/heap/roots.h"
#include "vm/threads/thread.h"

enum { POISON = 0xBD };

typedef struct {
    Thread *thread;
    Vm *vm;
    Heap *heap;
    uint8_t *next_in_to, *next_in_old; /* the copies from here on have not been scanned */
    GPtrArray *stranded;               /* objects that fitted nowhere, marked instead of forwarded */
    guint next_stranded;
    Object *holder; /* the object being scanned, or NULL among the roots */
    size_t bytes_by_age[MAX_AGE + 1];
    References references;
} Young;

static bool is_condemned(const Young *young, const Object *object) {
    return heap_is_young(young->heap, object) && !space_holds(young->heap->to, object);
}

static bool is_reached(void *context, Ref *place) {
    Young *young = context;
    Object *object = object_at(young->vm, *place);
    if (!is_condemned(young, object)) return true;
    if (object->is_forwarded) *place = object->forward;
    return object->is_forwarded || object->is_marked;
}

static GcMoveEvent plan_move(Young *young, const Object *object, size_t size) {
    Heap *heap = young->heap;
    GcMoveEvent move = {.object = object->number,
                        .referrer = young->holder ? young->holder->number : 0,
                        .to = SPACE_OLD,
                        .new_age = object->age};
    if (object->age >= heap->tenuring_threshold) {
        move.reason = MOVE_PROMOTED_BY_AGE;
    } else if (size > space_free(heap->to)) {
        move.reason = MOVE_PROMOTED_NO_ROOM;
    } else {
        move.reason = MOVE_SURVIVES;
        move.to = heap->to->id;
        move.new_age = MIN(object->age + 1, MAX_AGE);
    }
    return move;
}

static Ref evacuate(Young *young, Object *object) {
    Vm *vm = young->vm;
    size_t size = object_size(vm, object);
    GcMoveEvent move = plan_move(young, object, size);
    Space *space = &young->heap->spaces[move.to];
    if (size > space_free(space)) heap_grow_old(young->heap, size);
    if (size > space_free(space)) {
        object->is_marked = true;
        g_ptr_array_add(young->stranded, object);
        return object_ref(vm, object);
    }
    step_take(young->thread, &(Event){EVENT_GC_MOVE, .gc_move = move});
    Object *copy = memcpy(heap_take(young->heap, space, size), object, size);
    copy->age = move.new_age;
    if (move.reason == MOVE_SURVIVES) young->bytes_by_age[copy->age] += size;
    object->is_forwarded = true;
    object->forward = object_ref(vm, copy);
    if (vm->tracer.is_on) trace_moved(vm, object->forward);
    return object->forward;
}

static void follow(void *context, Ref *place) {
    Young *young = context;
    if (!is_reached(young, place)) *place = evacuate(young, object_at(young->vm, *place));
}

/* A card stays dirty for as long as it points into the young generation. */
static void follow_from_old(void *context, Ref *place) {
    Young *young = context;
    follow(young, place);
    if (!heap_is_young(young->heap, object_at(young->vm, *place))) return;
    bool is_array = class_by_id(young->vm, young->holder->class_id)->element;
    card_table_dirty(&young->heap->cards, is_array ? (void *)place : (void *)young->holder);
}

static void scan_young(Young *young, Object *object) {
    young->holder = object;
    Ref *referent = object_referent(young->vm, object);
    if (referent && !references_set_aside(&young->references, object)) follow(young, referent);
    object_visit_strong(young->vm, object, follow, young);
}

static void scan_old(Young *young, Object *object) {
    young->holder = object;
    object_visit_all(young->vm, object, follow_from_old, young);
}

static void scan_cards(Young *young, size_t first_card, const uint8_t *end) {
    CardTable *cards = &young->heap->cards;
    uint8_t *start = card_start(cards, first_card);
    for (uint8_t *at = card_table_first_object(cards, first_card); at < end;
         at += object_size(young->vm, (Object *)at)) {
        Object *object = (Object *)at;
        if (class_by_id(young->vm, object->class_id)->element == 'L') {
            young->holder = object;
            Ref *elements = (Ref *)(object + 1), *last = MIN(elements + object->length, (Ref *)end);
            for (Ref *place = MAX(elements, (Ref *)start); place < last; place++)
                follow_from_old(young, place);
        } else if (at >= start) {
            scan_old(young, object);
        }
    }
}

/* Takes each run of dirty cards below `top`, from high addresses to low. */
static void scan_dirty_cards(Young *young, const Space *space, const uint8_t *top) {
    CardTable *cards = &young->heap->cards;
    if (top == space->bottom) return;
    size_t lowest = card_of(cards, space->bottom);
    for (size_t card = card_of(cards, top - 1) + 1; card > lowest;) {
        size_t end = card;
        for (; card > lowest && cards->is_dirty[card - 1]; card--) cards->is_dirty[card - 1] = false;
        if (card == end) {
            card--;
        } else {
            scan_cards(young, card, MIN(top, card_start(cards, end)));
        }
    }
}

static void scan_copies(Young *young) {
    const Space *to = young->heap->to, *old = &young->heap->spaces[SPACE_OLD];
    while (young->next_in_to < to->top || young->next_in_old < old->top ||
           young->next_stranded < young->stranded->len) {
        for (; young->next_in_to < to->top; young->next_in_to += object_size(young->vm, young->holder)) {
            scan_young(young, (Object *)young->next_in_to);
        }
        for (; young->next_in_old < old->top; young->next_in_old += object_size(young->vm, young->holder)) {
            scan_old(young, (Object *)young->next_in_old);
        }
        while (young->next_stranded < young->stranded->len)
            scan_young(young, young->stranded->pdata[young->next_stranded++]);
    }
}

static void keep_alive(void *context, Ref *place) {
    Young *young = context;
    young->holder = NULL;
    follow(young, place);
    scan_copies(young);
}

/* The lowest age at which the survivors up to that age overfill their share of a survivor space. */
static uint32_t next_tenuring_threshold(const Young *young) {
    const HeapOptions *options = &young->vm->options.heap;
    size_t desired =
        space_capacity(young->heap->to) / WORD_SIZE * options->target_survivor_ratio / 100 * WORD_SIZE;
    uint32_t age = 1;
    for (size_t total = 0; age <= MAX_AGE; age++) {
        total += young->bytes_by_age[age];
        if (total > desired) break;
    }
    return MIN(age, options->max_tenuring_threshold);
}

static void empty(Vm *vm, Space *space) {
    if (vm->tracer.is_on) trace_freed(vm, space);
    if (vm->options.heap.collect_at_every_allocation) memset(space->bottom, POISON, space_used(space));
    space->top = space->bottom;
}

bool young_collect(Thread *thread) {
    Vm *vm = thread->vm;
    Heap *heap = &vm->heap;
    Space *old = &heap->spaces[SPACE_OLD], *runtime = &heap->spaces[SPACE_RUNTIME];
    g_autoptr(GPtrArray) stranded = g_ptr_array_new();
    Young young = {.thread = thread,
                   .vm = vm,
                   .heap = heap,
                   .next_in_to = heap->to->top,
                   .next_in_old = old->top,
                   .stranded = stranded};
    young.references =
        (References){.vm = vm, .collector = &young, .is_reached = is_reached, .keep_alive = keep_alive};
    references_begin(&young.references);

    roots_visit(vm, follow, &young);
    scan_dirty_cards(&young, runtime, runtime->top);
    scan_dirty_cards(&young, old, young.next_in_old);
    scan_copies(&young);
    references_process(&young.references);
    string_pool_sweep(&vm->string_pool, is_reached, &young);

    step_take(thread, &(Event){.type = EVENT_GC_FINISH});
    for (guint i = 0; i < stranded->len; i++) ((Object *)stranded->pdata[i])->is_marked = false;
    if (stranded->len == 0) {
        empty(vm, &heap->spaces[SPACE_EDEN]);
        empty(vm, heap->from);
        heap->tenuring_threshold = next_tenuring_threshold(&young);
    }
    Space *survivors = heap->to;
    heap->to = heap->from;
    heap->from = survivors;
    return stranded->len == 0;
}
