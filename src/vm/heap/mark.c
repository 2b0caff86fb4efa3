#include "vm/heap/mark.h"

#include "vm/heap/references.h"
#include "vm/heap/roots.h"

typedef struct {
    Vm *vm;
    const uint8_t *end; /* objects from here on are not being collected */
    GArray *stack;      /* of Ref: marked, but not scanned yet */
    References references;
} Marker;

static bool is_reached(void *context, Ref *place) {
    Marker *marker = context;
    Object *object = object_at(marker->vm, *place);
    return !*place || (uint8_t *)object >= marker->end || object->is_marked;
}

static void mark(void *context, Ref *place) {
    Marker *marker = context;
    if (is_reached(marker, place)) return;
    object_at(marker->vm, *place)->is_marked = true;
    g_array_append_val(marker->stack, *place);
}

static void mark_to_the_end(void *context, Ref *place) {
    Marker *marker = context;
    mark(marker, place);
    while (marker->stack->len > 0) {
        Object *object = object_at(marker->vm, g_array_index(marker->stack, Ref, --marker->stack->len));
        Ref *referent = object_referent(marker->vm, object);
        if (referent && !references_set_aside(&marker->references, object)) mark(marker, referent);
        object_visit_strong(marker->vm, object, mark, marker);
    }
}

static void marker_begin(Marker *marker, Vm *vm, const uint8_t *end) {
    *marker =
        (Marker){.vm = vm,
                 .end = end,
                 .stack = g_array_new(FALSE, FALSE, sizeof(Ref)),
                 .references = {
                     .vm = vm, .collector = marker, .is_reached = is_reached, .keep_alive = mark_to_the_end}};
}

static void marker_finish(Marker *marker) {
    string_pool_sweep(&marker->vm->string_pool, is_reached, marker);
    g_array_unref(marker->stack);
}

void mark_whole_heap(Vm *vm, bool clears_all_soft) {
    Marker marker;
    marker_begin(&marker, vm, vm->heap.base + vm->heap.reserved);
    marker.references.clears_all_soft = clears_all_soft;
    references_begin(&marker.references);
    roots_visit(vm, mark_to_the_end, &marker);
    references_process(&marker.references);
    marker_finish(&marker);
}

void mark_runtime_region(Vm *vm) {
    Marker marker;
    marker_begin(&marker, vm, vm->heap.spaces[SPACE_RUNTIME].limit);
    roots_visit(vm, mark_to_the_end, &marker);
    for (const Space *space = vm->heap.spaces; space->id != SPACE_RUNTIME; space++) {
        for (uint8_t *at = space->bottom; at < space->top; at += object_size(vm, (Object *)at)) {
            object_visit_all(vm, (Object *)at, mark_to_the_end, &marker);
        }
    }
    marker_finish(&marker);
}
