#include "vm/heap/compact.h"

#include "vm/heap/mark.h"
#include "vm/heap/object.h"
#include "vm/heap/roots.h"
#include "vm/threads/thread.h"

enum { DEAD_SPACE_PERCENT = 5, COLLECTIONS_PER_THOROUGH_ONE = 4 };

/* A live object. Its new address takes the place of its number until it has moved. */
typedef struct {
    Ref ref;
    ObjectId number;
} Survivor;

/* Spaces that are compacted together: their survivors fill the first, then the second, and so on. */
typedef struct {
    Thread *thread;
    Vm *vm;
    Space *spaces[SPACE_COUNT + 1]; /* ends with NULL */
    Space **target;
    uint8_t *next;         /* where the next survivor goes */
    size_t dead_allowance; /* garbage that may stay at the bottom, to save moving all that lies above it */
    GArray *survivors;
} Compaction;

static void assign_address(Compaction *compaction, Object *object, size_t size) {
    while (size > (size_t)((*compaction->target)->end - compaction->next))
        compaction->next = (*++compaction->target)->bottom;
    Survivor survivor = {object_ref(compaction->vm, object), object->number};
    g_array_append_val(compaction->survivors, survivor);
    object->is_forwarded = true;
    object->forward = object_ref(compaction->vm, compaction->next);
    compaction->next += size;
}

static void pass_dead_run(Compaction *compaction, uint8_t *start, size_t size) {
    if (size > compaction->dead_allowance) {
        compaction->dead_allowance = 0;
        return;
    }
    compaction->dead_allowance -= size;
    Object *filler = (Object *)start;
    *filler = (Object){.class_id = known_array(compaction->vm, 'J')->id,
                       .length = (int32_t)((size - sizeof(Object)) / sizeof(int64_t))};
    assign_address(compaction, filler, size);
}

static void compute_addresses(Compaction *compaction) {
    Vm *vm = compaction->vm;
    compaction->target = compaction->spaces;
    compaction->next = compaction->spaces[0]->bottom;
    compaction->survivors = g_array_new(FALSE, FALSE, sizeof(Survivor));
    for (Space **space = compaction->spaces; *space; space++) {
        if (vm->tracer.is_on) trace_freed(vm, *space);
        for (uint8_t *at = (*space)->bottom, *top = (*space)->top; at < top;) {
            uint8_t *start = at;
            if (((Object *)start)->is_marked) {
                at += object_size(vm, (Object *)at);
                assign_address(compaction, (Object *)start, (size_t)(at - start));
            } else {
                while (at < top && !((Object *)at)->is_marked) at += object_size(vm, (Object *)at);
                pass_dead_run(compaction, start, (size_t)(at - start));
            }
        }
        compaction->dead_allowance = 0;
    }
}

static void adjust(void *context, Ref *place) {
    Object *object = object_at(context, *place);
    if (*place && object->is_forwarded) *place = object->forward;
}

static void adjust_roots(Vm *vm) {
    roots_visit(vm, adjust, vm);
    string_pool_visit(&vm->string_pool, adjust, vm);
}

static void adjust_survivors(Compaction *compaction) {
    for (guint i = 0; i < compaction->survivors->len; i++) {
        Object *object = object_at(compaction->vm, g_array_index(compaction->survivors, Survivor, i).ref);
        object_visit_all(compaction->vm, object, adjust, compaction->vm);
    }
}

static void move_survivor(Compaction *compaction, Survivor survivor) {
    Vm *vm = compaction->vm;
    Object *object = object_at(vm, survivor.ref), *target = object_at(vm, object->forward);
    size_t size = object_size(vm, object);
    while (!space_holds(*compaction->target, target)) compaction->target++;
    Space *space = *compaction->target;
    /* HotSpot overwrites the mark word, age and all, unless a hash or a lock makes it worth saving. */
    uint32_t old_age = object->age, age = object->is_hashed || object->monitor ? old_age : 0;
    if (target != object && space->id != SPACE_RUNTIME) {
        GcMoveEvent move = {
            .object = survivor.number, .to = space->id, .new_age = age, .reason = MOVE_COMPACTED};
        step_take(compaction->thread, &(Event){EVENT_GC_MOVE, .gc_move = move});
    }
    memmove(target, object, size);
    target->number = survivor.number;
    target->is_forwarded = target->is_marked = false;
    target->age = age;
    compaction->next = (uint8_t *)target + size;
    space->top = MAX(space->top, compaction->next);
    if (!heap_is_young(&vm->heap, target)) card_table_note_object(&vm->heap.cards, (uint8_t *)target, size);
    if (vm->tracer.is_on && (target != object || age != old_age)) trace_moved(vm, object_ref(vm, target));
}

static void move_survivors(Compaction *compaction) {
    const Survivor *survivors = (Survivor *)compaction->survivors->data;
    guint next = 0;
    compaction->target = compaction->spaces;
    compaction->next = compaction->spaces[0]->bottom;
    for (Space **space = compaction->spaces; *space; space++) {
        for (; next < compaction->survivors->len &&
               space_holds(*space, object_at(compaction->vm, survivors[next].ref));
             next++) {
            move_survivor(compaction, survivors[next]);
        }
        (*space)->top = space == compaction->target ? compaction->next : (*space)->bottom;
    }
    g_array_unref(compaction->survivors);
}

/* Nobody has kept track of which objects point into the young generation, so all of them may. */
static void reset_cards(Heap *heap, const Space *space) {
    bool has_young =
        space_used(&heap->spaces[SPACE_EDEN]) + space_used(heap->from) + space_used(heap->to) > 0;
    card_table_set_range(&heap->cards, space->bottom, space->end, false);
    card_table_set_range(&heap->cards, space->bottom, space->top, has_young);
}

void full_collect(Thread *thread, bool is_last_resort) {
    Vm *vm = thread->vm;
    Heap *heap = &vm->heap;
    Space *old = &heap->spaces[SPACE_OLD];
    Compaction program = {thread, vm, .spaces = {old, &heap->spaces[SPACE_EDEN], heap->from, heap->to}};
    Compaction runtime = {thread, vm, .spaces = {&heap->spaces[SPACE_RUNTIME]}};
    bool is_thorough = ++heap->full_count % COLLECTIONS_PER_THOROUGH_ONE == 0 || is_last_resort;
    if (!is_thorough) program.dead_allowance = space_capacity(old) * DEAD_SPACE_PERCENT / 100;

    mark_whole_heap(vm, is_last_resort);
    compute_addresses(&program);
    compute_addresses(&runtime);
    adjust_roots(vm);
    adjust_survivors(&program);
    adjust_survivors(&runtime);
    move_survivors(&runtime);
    move_survivors(&program);

    step_take(thread, &(Event){.type = EVENT_GC_FINISH});
    reset_cards(heap, old);
    reset_cards(heap, &heap->spaces[SPACE_RUNTIME]);
}

void runtime_region_collect(Thread *thread) {
    Vm *vm = thread->vm;
    Compaction runtime = {thread, vm, .spaces = {&vm->heap.spaces[SPACE_RUNTIME]}};
    mark_runtime_region(vm);
    compute_addresses(&runtime);
    adjust_roots(vm);
    adjust_survivors(&runtime);
    for (const Space *space = vm->heap.spaces; space->id != SPACE_RUNTIME; space++) {
        for (uint8_t *at = space->bottom; at < space->top; at += object_size(vm, (Object *)at)) {
            object_visit_all(vm, (Object *)at, adjust, vm);
        }
    }
    move_survivors(&runtime);
    reset_cards(&vm->heap, &vm->heap.spaces[SPACE_RUNTIME]);
}
