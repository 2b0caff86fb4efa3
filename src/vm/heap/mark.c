#include "vm/heap/mark.h"

#include "vm/heap/references.h"
#include "vm/heap/roots.h"
#include "vm/threads/thread.h"

typedef struct {
    Thread *thread; /* NULL while only the runtime region is marked, which takes no steps */
    Vm *vm;
    const uint8_t *end; /* objects from here on are not being collected */
    GPtrArray *stack;   /* of Object *: marked, but not scanned yet */
    guint height;       /* of the part of it that is in use */
    ObjectId holder;    /* the object being scanned, or 0 among the roots */
    uint64_t folded_bytes;
    References references;
} Marker;

static inline bool is_reached(void *context, Ref *place) {
    Marker *marker = context;
    Object *object = object_at(marker->vm, *place);
    return !*place || (uint8_t *)object >= marker->end || object->is_marked;
}

static NEVER_INLINE void announce_mark(Marker *marker, const Object *object) {
    if (summary_hides(&marker->vm->heap.summary, marker->vm, object->number))
        marker->folded_bytes += object_size(marker->vm, object);
    summary_take_step(marker->thread, (Event){EVENT_GC_MARK, .gc_mark = {.object = object->number,
                                                                         .referrer = marker->holder}});
}

static ALWAYS_INLINE void mark(void *context, Ref *place) {
    Marker *marker = context;
    if (is_reached(marker, place)) return;
    Object *object = object_at(marker->vm, *place);
    if (!object_is_folded(marker->vm, object->number)) {
        if (!step_passes(&marker->vm->tracer)) announce_mark(marker, object);
    } else if (marker->vm->tracer.is_on && !space_holds(&marker->vm->heap.spaces[SPACE_RUNTIME], object)) {
        marker->folded_bytes += object_size(marker->vm, object);
    }
    object->is_marked = true;
    if (marker->height == marker->stack->len)
        g_ptr_array_set_size(marker->stack, (gint)(2 * marker->height + 1));
    marker->stack->pdata[marker->height++] = object;
}

static void mark_from_root(void *context, Ref *place) {
    Marker *marker = context;
    Vm *vm = marker->vm;
    marker->holder = 0;
    mark(marker, place);
    while (marker->height > 0) {
        Object *object = marker->stack->pdata[--marker->height];
        marker->holder = object->number;
        Loader *loader = class_by_id(vm, object->class_id)->loader;
        if (loader->kind == LOADER_CUSTOM)
            mark(marker, &loader->object); /* an instance keeps its class loaded */
        Ref *referent = object_referent(vm, object);
        if (referent && !references_set_aside(&marker->references, object)) mark(marker, referent);
        object_visit_strong(vm, object, mark, marker);
    }
}

/* A loader that has been reached keeps its classes, and they may lead to more loaders. */
static void mark_from_loaders(Marker *marker) {
    const GPtrArray *loaders = marker->vm->metaspace.custom_loaders;
    for (bool has_new = true; has_new;) {
        has_new = false;
        for (guint i = 0; i < loaders->len; i++) {
            Loader *loader = loaders->pdata[i];
            if (loader->is_reached || !is_reached(marker, &loader->object)) continue;
            has_new = loader->is_reached = true;
            for (guint root = 0; root < loader->roots->len; root++)
                mark_from_root(marker, loader->roots->pdata[root]);
        }
    }
}

static void keep_alive(void *context, Ref *place) {
    mark_from_root(context, place);
    mark_from_loaders(context);
}

uint64_t mark_whole_heap(Thread *thread, bool clears_all_soft) {
    Vm *vm = thread->vm;
    g_autoptr(GPtrArray) stack = g_ptr_array_new();
    Marker marker = {thread, vm, .end = vm->heap.base + vm->heap.reserved, .stack = stack};
    marker.references =
        (References){thread, vm, clears_all_soft, &marker, is_reached, .keep_alive = keep_alive};
    const GPtrArray *loaders = vm->metaspace.custom_loaders;
    for (guint i = 0; i < loaders->len; i++) ((Loader *)loaders->pdata[i])->is_reached = false;

    references_begin(&marker.references);
    roots_visit_unconditional(vm, mark_from_root, &marker);
    for (guint i = 0; !vm->options.heap.class_unloading && i < loaders->len; i++)
        mark_from_root(&marker, &((Loader *)loaders->pdata[i])->object);
    mark_from_loaders(&marker);
    references_process(&marker.references);
    string_pool_sweep(&vm->string_pool, is_reached, &marker);
    return marker.folded_bytes;
}

void mark_runtime_region(Vm *vm) {
    g_autoptr(GPtrArray) stack = g_ptr_array_new();
    Marker marker = {.vm = vm, .end = vm->heap.spaces[SPACE_RUNTIME].limit, .stack = stack};
    marker.references.vm = vm;
    roots_visit(vm, mark_from_root, &marker);
    roots_visit_heap(vm, mark_from_root, &marker);
    string_pool_sweep(&vm->string_pool, is_reached, &marker);
}
