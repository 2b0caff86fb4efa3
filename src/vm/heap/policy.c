#include "vm/heap/policy.h"

#include "vm/heap/compact.h"
#include "vm/heap/gc_log.h"
#include "vm/heap/references.h"
#include "vm/heap/resize.h"
#include "vm/heap/young.h"
#include "vm/threads/thread.h"

#include <math.h>

#define OLD_FREE_MINIMUM 10000
enum { PADDING_DEVIATIONS = 3, LEAST_WEIGHT_PERCENT = 10, STRESS_COLLECTIONS_PER_FULL = 64 };

typedef struct {
    Thread *thread;
    CollectionCause cause;
    size_t size; /* of the allocation that failed */
} Request;

static void average_add(PaddedAverage *padded, size_t bytes) {
    padded->sample_count++;
    uint32_t percent = MAX(LEAST_WEIGHT_PERCENT, 100 / padded->sample_count);
    float sample = (float)bytes, weight = (float)percent / 100;
    padded->average += (sample - padded->average) * weight;
    if (bytes) padded->deviation += (fabsf(sample - padded->average) - padded->deviation) * weight;
}

/* The promotion guarantee: Old has room for what is usually promoted, or for all that could be. */
static bool is_young_collection_safe(const Heap *heap) {
    const Space *old = &heap->spaces[SPACE_OLD];
    size_t available = (size_t)(old->limit - old->top);
    size_t usual = (size_t)(heap->promoted.average + PADDING_DEVIATIONS * heap->promoted.deviation);
    size_t young_used = space_used(&heap->spaces[SPACE_EDEN]) + space_used(heap->from);
    return space_used(heap->to) == 0 && (available >= usual || available >= young_used);
}

static CollectedEvent begin_pause(const Request *request, CollectionKind kind) {
    Vm *vm = request->thread->vm;
    Collection collection = {vm->heap.collection_count, kind, request->cause, vm->heap.tenuring_threshold,
                             request->size};
    CollectedEvent pause = {
        .first_step = vm->tracer.step_count, .collection = collection, .used_before = heap_used(&vm->heap)};
    steps_begin_collection(request->thread, collection);
    vm->heap.collection_count++;
    return pause;
}

static void end_pause(const Request *request, CollectedEvent pause) {
    Vm *vm = request->thread->vm;
    references_advance_clock(vm);
    pause.next_step = vm->tracer.step_count;
    pause.used_after = heap_used(&vm->heap);
    pause.capacity = heap_capacity(&vm->heap);
    gc_log_pause(vm, &pause);
    steps_end_collection(request->thread, &pause);
}

/* False if it was skipped as unsafe, or failed. */
static bool pause_young(const Request *request) {
    Vm *vm = request->thread->vm;
    Heap *heap = &vm->heap;
    CollectedEvent pause = begin_pause(request, COLLECTION_YOUNG);
    size_t old_before = space_used(&heap->spaces[SPACE_OLD]);
    bool has_worked = is_young_collection_safe(heap) && young_collect(request->thread);
    average_add(&heap->promoted, space_used(&heap->spaces[SPACE_OLD]) - old_before);
    if (has_worked) resize_young(vm);
    end_pause(request, pause);
    return has_worked;
}

/* `old_capacity` is what Old had when the world stopped. */
static void pause_full(const Request *request, size_t old_capacity, bool is_last_resort) {
    Vm *vm = request->thread->vm;
    Heap *heap = &vm->heap;
    CollectedEvent pause = begin_pause(request, COLLECTION_FULL);
    full_collect(request->thread, is_last_resort);
    resize_old(heap, old_capacity);
    resize_young(vm);
    heap->is_tight = space_used(&heap->spaces[SPACE_EDEN]) > 0 && !is_young_collection_safe(heap);
    heap->free_after_full = heap_capacity(heap) - heap_used(heap);
    end_pause(request, pause);
}

static size_t old_capacity(const Heap *heap) {
    return space_capacity(&heap->spaces[SPACE_OLD]);
}

/* A young collection, and a full one straight after if that was not enough. */
static void collect_young_first(const Request *request) {
    Heap *heap = &request->thread->vm->heap;
    size_t capacity = old_capacity(heap);
    bool is_enough =
        pause_young(request) && request->size <= space_free(&heap->spaces[SPACE_EDEN]) &&
        space_free(&heap->spaces[SPACE_OLD]) >= heap_sizes_scale(&heap->sizes, OLD_FREE_MINIMUM) &&
        old_capacity(heap) == capacity;
    if (!is_enough) pause_full(request, capacity, false);
}

static void collect_for_stress(Thread *thread) {
    Heap *heap = &thread->vm->heap;
    Request request = {thread, CAUSE_STRESS, 0};
    if (heap->is_tight || (heap->collection_count + 1) % STRESS_COLLECTIONS_PER_FULL == 0) {
        pause_full(&request, old_capacity(heap), false);
    } else {
        collect_young_first(&request);
    }
}

static uint8_t *try_spaces(Heap *heap, size_t size, bool is_pretenured, bool may_use_old) {
    uint8_t *room = is_pretenured ? NULL : heap_take(heap, &heap->spaces[SPACE_EDEN], size);
    if (!room && heap->is_tight && !is_pretenured) room = heap_take(heap, heap->from, size);
    return room || !may_use_old ? room : heap_take(heap, &heap->spaces[SPACE_OLD], size);
}

uint8_t *policy_find_room(Thread *thread, size_t size) {
    Vm *vm = thread->vm;
    Heap *heap = &vm->heap;
    if (vm->options.heap.collect_at_every_allocation && vm->tracer.has_begun) collect_for_stress(thread);
    size_t threshold = vm->options.heap.pretenure_size_threshold;
    bool is_pretenured = threshold && size >= threshold;
    bool belongs_in_old = is_pretenured || heap->is_tight || size > space_capacity(&heap->spaces[SPACE_EDEN]);
    uint8_t *room = try_spaces(heap, size, is_pretenured, belongs_in_old);
    if (room) return room;

    Request request = {thread, CAUSE_ALLOCATION_FAILURE, size};
    if (is_pretenured || heap->is_tight) {
        pause_full(&request, old_capacity(heap), false);
    } else {
        collect_young_first(&request);
    }
    room = try_spaces(heap, size, is_pretenured, true);
    if (room) return room;

    heap_grow_old(heap, size);
    room = heap_take(heap, &heap->spaces[SPACE_OLD], size);
    if (room) return room;

    pause_full(&request, old_capacity(heap), true);
    return try_spaces(heap, size, is_pretenured, true);
}

uint8_t *policy_find_runtime_room(Thread *thread, size_t size) {
    Heap *heap = &thread->vm->heap;
    Space *runtime = &heap->spaces[SPACE_RUNTIME];
    if (size > space_free(runtime)) {
        runtime_region_collect(thread);
        size_t wanted = MAX(space_capacity(runtime), 2 * (space_used(runtime) + size));
        runtime->end = runtime->bottom + MIN(wanted, (size_t)(runtime->limit - runtime->bottom));
    }
    return heap_take(heap, runtime, size);
}

void policy_collect_on_request(Thread *thread) {
    if (thread->vm->options.heap.disable_explicit_gc) return;
    pause_full(&(Request){thread, CAUSE_SYSTEM_GC, 0}, old_capacity(&thread->vm->heap), false);
}
