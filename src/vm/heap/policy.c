#include "vm/heap/policy.h"

#include "vm/heap/ballast.h"
#include "vm/heap/compact.h"
#include "vm/heap/gc_log.h"
#include "vm/heap/references.h"
#include "vm/heap/resize.h"
#include "vm/heap/young.h"
#include "vm/loading/metaspace_size.h"
#include "vm/threads/thread.h"
#include "vm/trace/forecast.h"

#define OLD_FREE_MINIMUM 10000
enum { PROMOTION_LEAST_WEIGHT = 10, STRESS_COLLECTIONS_PER_FULL = 64 };

/* One stop of the world, which may hold several collections. */
typedef struct {
    Thread *thread;
    CollectionCause cause;
    size_t size; /* of the allocation that failed */
    PauseLog log;
} Request;

static size_t old_available(const Heap *heap) {
    return (size_t)(heap->spaces[SPACE_OLD].limit - heap->spaces[SPACE_OLD].top);
}

/* The promotion guarantee: Old has room for what is usually promoted, or for all that could be. */
static bool is_young_collection_safe(const Heap *heap) {
    size_t young_used = space_used(&heap->spaces[SPACE_EDEN]) + space_used(heap->from);
    return space_used(heap->to) == 0 &&
           old_available(heap) >= MIN(average_padded(&heap->promoted), young_used);
}

/* Enough for any heap that is not summarised, with its cards and its phases. */
static uint64_t most_object_steps(const Vm *vm) {
    return (uint64_t)MOST_STEPS_PER_OBJECT * vm->options.max_objects + collection_most_other_steps(vm);
}

static CollectedEvent begin_pause(Request *request, CollectionKind kind, FullReason reason) {
    Vm *vm = request->thread->vm;
    Heap *heap = &vm->heap;
    Collection collection = {.number = heap->collection_count,
                             .kind = kind,
                             .cause = request->cause,
                             .reason = reason,
                             .is_skipped = kind == COLLECTION_YOUNG && !is_young_collection_safe(heap),
                             .old_available = old_available(heap),
                             .usual_promotion = average_padded(&heap->promoted),
                             .requested = request->size};
    CollectedEvent pause = {
        .first_step = vm->tracer.step_count, .collection = collection, .before = heap_usage(heap)};
    steps_begin_collection(request->thread, collection);
    heap->folded_from = vm->tracer.step_count + most_object_steps(vm);
    heap->collection_count++;
    heap_note_peak(heap);
    tlabs_retire_all(vm);
    gc_log_begin(vm, &request->log, &pause);
    return pause;
}

static void end_pause(Request *request, CollectedEvent *pause, bool runs_on) {
    Vm *vm = request->thread->vm;
    tlabs_resize_all(vm);
    references_advance_clock(vm);
    pause->next_step = vm->tracer.step_count;
    pause->after = heap_usage(&vm->heap);
    gc_log_end(vm, &request->log, pause, runs_on);
    management_note_collection(vm, pause, &request->log.metaspace_before);
    steps_end_collection(request->thread, pause);
}

static void collect_full(Request *request, FullReason reason) {
    Vm *vm = request->thread->vm;
    Heap *heap = &vm->heap;
    CollectedEvent pause = begin_pause(request, COLLECTION_FULL, reason);
    full_collect(request->thread, reason == FULL_LAST_RESORT);
    resize_old(heap, request->log.before.old.capacity);
    resize_young(vm);
    metaspace_raise_trigger(vm);
    heap->is_tight = space_used(&heap->spaces[SPACE_EDEN]) > 0 && !is_young_collection_safe(heap);
    heap->free_after_full = heap_capacity(heap) - heap_used(heap);
    end_pause(request, &pause, false);
}

/* Why the young collection that has just run was not enough, or FULL_AS_ASKED if it was. */
static FullReason judge_young(const Request *request, const CollectedEvent *pause) {
    const Heap *heap = &request->thread->vm->heap;
    const Space *old = &heap->spaces[SPACE_OLD];
    if (pause->collection.is_skipped) return FULL_YOUNG_SKIPPED;
    if (pause->has_failed) return FULL_YOUNG_FAILED;
    if (request->size > space_free(&heap->spaces[SPACE_EDEN])) return FULL_STILL_NO_ROOM;
    if (space_capacity(old) > pause->before.old.capacity) return FULL_OLD_GREW;
    return space_free(old) < heap_sizes_scale(&heap->sizes, OLD_FREE_MINIMUM) ? FULL_OLD_NEARLY_FULL
                                                                              : FULL_AS_ASKED;
}

static void collect_young_first(Request *request) {
    Vm *vm = request->thread->vm;
    Heap *heap = &vm->heap;
    CollectedEvent pause = begin_pause(request, COLLECTION_YOUNG, FULL_AS_ASKED);
    if (!pause.collection.is_skipped) pause.has_failed = !young_collect(request->thread);
    average_add(&heap->promoted, (float)(space_used(&heap->spaces[SPACE_OLD]) - pause.before.old.used),
                PROMOTION_LEAST_WEIGHT);
    FullReason reason = judge_young(request, &pause);
    if (reason == FULL_AS_ASKED) resize_young(vm);
    end_pause(request, &pause, reason != FULL_AS_ASKED);
    if (reason != FULL_AS_ASKED) collect_full(request, reason);
}

static void collect_for_stress(Thread *thread) {
    const Heap *heap = &thread->vm->heap;
    Request request = {thread, .cause = CAUSE_STRESS};
    if (heap->is_tight || (heap->collection_count + 1) % STRESS_COLLECTIONS_PER_FULL == 0) {
        collect_full(&request, FULL_AS_ASKED);
    } else {
        collect_young_first(&request);
    }
}

static uint8_t *try_spaces(Heap *heap, size_t size, bool is_pretenured, bool may_use_old) {
    uint8_t *room = is_pretenured ? NULL : heap_take(heap, &heap->spaces[SPACE_EDEN], size);
    if (!room && heap->is_tight && !is_pretenured) room = heap_take(heap, heap->from, size);
    return room || !may_use_old ? room : heap_take(heap, &heap->spaces[SPACE_OLD], size);
}

static bool is_bigger_than_eden(const Heap *heap, size_t size) {
    return size > space_capacity(&heap->spaces[SPACE_EDEN]);
}

/* HotSpot's slow path: each remedy is tried only when the milder ones have failed. */
static uint8_t *find_room_outside_tlab(Thread *thread, size_t size, bool is_pretenured) {
    Heap *heap = &thread->vm->heap;
    uint8_t *room = try_spaces(heap, size, is_pretenured,
                               is_pretenured || heap->is_tight || is_bigger_than_eden(heap, size));
    if (room) return room;

    Request request = {thread, CAUSE_ALLOCATION_FAILURE, .size = size};
    if (is_pretenured || heap->is_tight) {
        collect_full(&request, is_pretenured ? FULL_PRETENURED : FULL_TIGHT);
    } else {
        collect_young_first(&request);
    }
    room = try_spaces(heap, size, is_pretenured, true);
    if (room) return room;

    heap_grow_old(heap, size);
    room = heap_take(heap, &heap->spaces[SPACE_OLD], size);
    if (room) return room;

    collect_full(&request, FULL_LAST_RESORT);
    return try_spaces(heap, size, is_pretenured, true);
}

static uint8_t *find_room_in_heap(Thread *thread, size_t size, Placement *placement) {
    Vm *vm = thread->vm;
    Heap *heap = &vm->heap;
    size_t threshold = vm->options.heap.pretenure_size_threshold;
    bool is_pretenured = threshold && size >= threshold;
    uint8_t *room = heap->uses_tlabs && heap->has_array_classes ? tlab_take(thread, size) : NULL;
    if (!room) room = find_room_outside_tlab(thread, size, is_pretenured);
    if (room && !heap_is_young(heap, room)) {
        *placement = is_pretenured                     ? PLACED_PRETENURED
                     : is_bigger_than_eden(heap, size) ? PLACED_TOO_BIG
                                                       : PLACED_EDEN_FULL;
    }
    return room;
}

static uint8_t *find_room_in_runtime_region(Thread *thread, size_t size) {
    Heap *heap = &thread->vm->heap;
    Space *runtime = &heap->spaces[SPACE_RUNTIME];
    if (size > space_free(runtime)) {
        runtime_region_collect(thread);
        size_t wanted = MAX(space_capacity(runtime), 2 * (space_used(runtime) + size));
        runtime->end = runtime->bottom + MIN(wanted, (size_t)(runtime->limit - runtime->bottom));
    }
    return heap_take(heap, runtime, size);
}

uint8_t *policy_find_room(Thread *thread, size_t size, Placement *placement) {
    const Vm *vm = thread->vm;
    if (vm->options.heap.collect_at_every_allocation && vm->tracer.has_begun) collect_for_stress(thread);
    return find_room_in_heap(thread, size, placement);
}

uint8_t *policy_find_runtime_room(Thread *thread, size_t size, Placement *placement) {
    Vm *vm = thread->vm;
    Heap *heap = &vm->heap;
    if (heap->sizes.is_scale_model || thread->is_out_of_memory)
        return find_room_in_runtime_region(thread, size);
    bool is_archived = vm->phase == PHASE_BOOT && ballast_has_archive(vm);
    uint8_t *room = is_archived ? heap_take(heap, &heap->spaces[SPACE_OLD], size) : NULL;
    if (!room) room = find_room_in_heap(thread, size, placement);
    return room || !heap->must_find_room ? room : find_room_in_runtime_region(thread, size);
}

void policy_collect_on_request(Thread *thread) {
    if (!thread->vm->options.heap.disable_explicit_gc)
        collect_full(&(Request){thread, .cause = CAUSE_SYSTEM_GC}, FULL_AS_ASKED);
}

void policy_collect_for_metaspace(Thread *thread, size_t size, bool is_last_resort) {
    Request request = {thread, is_last_resort ? CAUSE_METASPACE_LAST_RESORT : CAUSE_METASPACE, .size = size};
    collect_full(&request, is_last_resort ? FULL_LAST_RESORT : FULL_AS_ASKED);
}
