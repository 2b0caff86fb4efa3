/* The size of the spaces mostly settles it. If not, the objects that could survive are counted. That is far
 * quicker than a keyframe and a traced collection that nobody has asked for. */
#include "vm/trace/forecast.h"

#include "vm/heap/object.h"
#include "vm/heap/roots.h"

enum {
    STEPS_OF_COPY = 1,
    STEPS_OF_COMPACTION = 4,                         /* mark, forward, adjust, move */
    MOST_STEPS_PER_OBJECT = STEPS_OF_COMPACTION + 1, /* and clear */
    STEPS_OF_PHASES = 16,
};

typedef struct {
    Vm *vm;
    bool is_young;
    uint8_t *seen; /* a bit for each Ref */
    GArray *pending;
    uint64_t steps;
} Census;

static uint64_t steps_per_object(const Collection *collection) {
    return collection_compacts(collection) ? STEPS_OF_COMPACTION : STEPS_OF_COPY;
}

static void reach(void *context, Ref *place) {
    Census *census = context;
    Ref ref = *place;
    if (!ref || census->seen[ref / 8] & 1 << ref % 8) return;
    if (census->is_young && heap_space_of(&census->vm->heap, object_at(census->vm, ref))->has_cards) return;
    census->seen[ref / 8] |= 1 << ref % 8;
    g_array_append_val(census->pending, ref);
}

/* A young collection takes even their dead for roots. */
static void reach_from_all(Census *census, const Space *space) {
    for (uint8_t *at = space->bottom; at < space->top; at += object_size(census->vm, (Object *)at))
        object_visit_all(census->vm, (Object *)at, reach, census);
}

/* Weak references are followed too. Counting stops at `enough`. */
static uint64_t count_steps_of_survivors(Vm *vm, const Collection *collection, uint64_t enough) {
    g_autofree uint8_t *seen = g_malloc0(vm->heap.reserved / WORD_SIZE / 8 + 1);
    g_autoptr(GArray) pending = g_array_new(false, false, sizeof(Ref));
    Census census = {vm, collection->kind == COLLECTION_YOUNG, seen, pending, 0};
    roots_visit(vm, reach, &census);
    for (SpaceId id = 0; census.is_young && id < SPACE_COUNT; id++)
        if (vm->heap.spaces[id].has_cards) reach_from_all(&census, &vm->heap.spaces[id]);
    while (pending->len > 0 && census.steps < enough) {
        Object *object = object_at(vm, g_array_index(pending, Ref, --pending->len));
        if (!object_is_runtime(object))
            census.steps += steps_per_object(collection) + (object_referent(vm, object) != NULL);
        object_visit_all(vm, object, reach, &census);
    }
    return census.steps;
}

/* Those that are about no object: for phases, cards and loaders. */
static uint64_t most_other_steps(const Vm *vm) {
    return STEPS_OF_PHASES + heap_tenured_used(&vm->heap) / CARD_SIZE + vm->metaspace.custom_loaders->len;
}

uint64_t pause_most_steps(const Vm *vm) {
    return (uint64_t)MOST_STEPS_PER_OBJECT * vm->options.max_objects + most_other_steps(vm);
}

bool pause_may_take(Vm *vm, const Collection *collection, uint64_t steps) {
    const Heap *heap = &vm->heap;
    size_t bytes = heap_used(heap) + (heap->to ? space_used(heap->to) : 0);
    uint64_t other_steps = most_other_steps(vm);
    if (steps <= other_steps) return true;
    steps -= other_steps;
    if (steps > pause_most_steps(vm)) return false;

    /* A Reference takes one step more, but is the size of two of the smallest objects. */
    if (collection->kind == COLLECTION_YOUNG) bytes -= heap_tenured_used(heap);
    return bytes / sizeof(Object) * steps_per_object(collection) >= steps &&
           count_steps_of_survivors(vm, collection, steps) >= steps;
}
