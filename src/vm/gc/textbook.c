#include "vm/gc/textbook.h"

const char *const textbook_foreign_flags[] = {"UseSerialGC",
                                              "NewSize",
                                              "MaxNewSize",
                                              "OldSize",
                                              "NewRatio",
                                              "SurvivorRatio",
                                              "MaxTenuringThreshold",
                                              "InitialTenuringThreshold",
                                              "TargetSurvivorRatio",
                                              "PretenureSizeThreshold",
                                              "AlwaysTenure",
                                              "NeverTenure",
                                              "TLABSize",
                                              "MinHeapFreeRatio",
                                              "MaxHeapFreeRatio",
                                              NULL};

/* ---- Sizes ---- */

HeapPlan textbook_plan(const HeapOptions *options) {
    HeapBounds bounds = vm_heap_bounds(options);
    HeapPlan plan = {.shape = &options->collector->shape};
    uint64_t unit = bounds.is_scale_model ? SMALL_UNIT : HOTSPOT_UNIT, count = plan.shape->space_count;
    for (SpaceId id = 0; id < count; id++) {
        plan.initial[id] = align_up(MAX(bounds.initial_size, SMALLEST_HEAP) / count, unit);
        plan.max[id] = align_up(bounds.max_size / count, unit);
    }
    plan.min_size = heap_plan_total(plan.initial);
    return plan;
}

void textbook_grow(Heap *heap, size_t requested) {
    const Space *used = heap->allocation_space;
    if (requested > space_max_capacity(used)) return;
    uint64_t wanted =
        MAX(2 * ((uint64_t)space_occupied(used) + requested), (uint64_t)space_used(used) + requested);
    wanted = align_up(wanted, heap->is_scale_model ? SMALL_UNIT : HOTSPOT_UNIT);
    size_t capacity = CLAMP(wanted, space_capacity(used), space_max_capacity(used));
    for (Space *space = heap->spaces; space->role != ROLE_RUNTIME; space++)
        space->end = space->bottom + capacity;
}

/* ---- When to collect ---- */

static bool has_room(const Algorithm *algorithm, const Heap *heap, size_t size) {
    return algorithm->has_room ? algorithm->has_room(heap, size) : size <= space_free(heap->allocation_space);
}

static void run_pause(const Algorithm *algorithm, Safepoint *safepoint, bool is_last_resort) {
    Heap *heap = &safepoint->thread->vm->heap;
    size_t requested = safepoint->cause == CAUSE_ALLOCATION_FAILURE ? safepoint->size : 0;
    pause_begin(safepoint, (Collection){.kind = COLLECTION_FULL,
                                        .reason = is_last_resort ? FULL_LAST_RESORT : FULL_AS_ASKED,
                                        .phases = algorithm->phases});
    algorithm->reclaim(safepoint->thread, is_last_resort);
    textbook_grow(heap, requested);
    bool has_failed = requested && !has_room(algorithm, heap, requested);
    pause_end(safepoint, has_failed && !is_last_resort ? THEN_STAY_STOPPED : THEN_RESUME);
}

bool textbook_skips_stress(const Heap *heap, CollectionCause cause) {
    enum { PAUSES_PER_DOUBLING = 200, MOST_DOUBLINGS = 24 };
    uint32_t stride = (2U << MIN(heap->collection_count / PAUSES_PER_DOUBLING, MOST_DOUBLINGS)) - 1;
    return cause == CAUSE_STRESS && heap->next_number % stride != 0;
}

void textbook_collect_by(const Algorithm *algorithm, Thread *thread, CollectionCause cause, size_t size) {
    if (textbook_skips_stress(&thread->vm->heap, cause)) return;
    run_pause(algorithm, &(Safepoint){thread, cause, .size = size}, cause == CAUSE_METASPACE_LAST_RESORT);
}

void textbook_collect(Thread *thread, CollectionCause cause, size_t size) {
    textbook_collect_by(thread->vm->heap.collector->algorithm, thread, cause, size);
}

uint8_t *textbook_allocate(Thread *thread, size_t size, G_GNUC_UNUSED Placement *placement) {
    Heap *heap = &thread->vm->heap;
    const Algorithm *algorithm = heap->collector->algorithm;
    if (!has_room(algorithm, heap, size)) {
        Safepoint safepoint = {thread, CAUSE_ALLOCATION_FAILURE, .size = size};
        run_pause(algorithm, &safepoint, false);
        if (!has_room(algorithm, heap, size)) run_pause(algorithm, &safepoint, true);
    }
    return algorithm->take ? algorithm->take(thread->vm, size)
                           : heap_take(heap, heap->allocation_space, size);
}

/* ---- The log ---- */

void textbook_log_change(Vm *vm, const HeapUsage *before, const HeapUsage *after) {
    log_line(vm, "gc,heap", LOG_INFO, "GC(%u) %s: " LOG_CHANGE, gc_log_number(vm),
             vm->heap.to ? "From" : "Heap", LOG_KILOBYTES(heap_usage_total(before), heap_usage_total(after)));
}

void textbook_log_heap(Vm *vm, const HeapListing *listing) {
    gc_log_space(vm, listing, vm->heap.to ? "from" : "the", vm->heap.allocation_space);
    if (vm->heap.to) gc_log_space(vm, listing, "to  ", vm->heap.to);
}
