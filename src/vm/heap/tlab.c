#include "vm/heap/tlab.h"

#include "vm/gc/collector.h"
#include "vm/heap/object.h"

/* HotSpot aims at 50 buffers for each thread between two collections, to waste 1% of Eden on average. */
enum { REFILLS = 50, WASTE_INCREMENT = 4 * WORD_SIZE };

static Space *eden_of(const Thread *thread) {
    return thread->vm->heap.allocation_space;
}

static void set_desired_size(Thread *thread, size_t words) {
    Tlab *tlab = &thread->tlab;
    tlab->desired_size = MAX(words * WORD_SIZE, SMALLEST_TLAB + FILLER_ROOM);
    const Regions *regions = &thread->vm->heap.regions;
    if (regions->count) tlab->desired_size = MIN(tlab->desired_size, regions_size(regions) / 2);
    tlab->waste_limit =
        align_down(tlab->desired_size / thread->vm->options.heap.tlab_waste_fraction, WORD_SIZE);
}

/* An Eden of regions has no top to bump, so there an empty buffer leads to the slow path. */
static void choose_allocation_space(Thread *thread) {
    const Heap *heap = &thread->vm->heap;
    thread->allocation_space =
        heap->uses_tlabs || heap->regions.count ? &thread->tlab.buffer : eden_of(thread);
}

void tlab_init(Thread *thread) {
    const Heap *heap = &thread->vm->heap;
    Tlab *tlab = &thread->tlab;
    choose_allocation_space(thread);
    size_t capacity = MAX(space_capacity(eden_of(thread)), 1),
           threads = (size_t)MAX(lroundf(heap->allocating_threads.mean), 1);
    size_t asked = thread->vm->options.heap.tlab_size;
    set_desired_size(thread,
                     asked ? MIN(asked, capacity) / WORD_SIZE : capacity / WORD_SIZE / (threads * REFILLS));
    average_add(&tlab->share, (float)(tlab->desired_size * REFILLS) / (float)capacity, TLAB_LEAST_WEIGHT);
}

static void make_walkable(const Thread *thread) {
    const Space *buffer = &thread->tlab.buffer;
    if (buffer->bottom) object_make_filler(thread->vm, buffer->top, (size_t)(buffer->limit - buffer->top));
}

void tlab_retire(Thread *thread) {
    Tlab *tlab = &thread->tlab;
    if (!tlab->buffer.bottom) return;
    make_walkable(thread);
    tlab->allocated += space_used(&tlab->buffer);
    tlab->buffer = (Space){0};
    if (thread->vm->tracer.is_on) trace_tlab(thread);
}

static uint8_t *take_buffer(Thread *thread, size_t object_size, size_t *size) {
    Heap *heap = &thread->vm->heap;
    size_t least = MAX(object_size + FILLER_ROOM, SMALLEST_TLAB);
    if (heap->collector->take_buffer) return heap->collector->take_buffer(thread, least, size);
    *size = MIN(space_free(heap->allocation_space), *size);
    return *size < least ? NULL : heap_take(heap, heap->allocation_space, *size);
}

static bool refill(Thread *thread, size_t object_size) {
    Tlab *tlab = &thread->tlab;
    if (space_free(&tlab->buffer) > tlab->waste_limit) {
        /* A thread that keeps missing must in the end let go of its buffer. */
        tlab->waste_limit += WASTE_INCREMENT;
        return false;
    }
    tlab_retire(thread);
    size_t size = tlab->desired_size + object_size;
    uint8_t *start = take_buffer(thread, object_size, &size);
    if (!start) return false;
    space_place(&tlab->buffer, start, size - FILLER_ROOM, size);
    tlab->has_refilled = true;
    set_desired_size(thread, tlab->desired_size / WORD_SIZE);
    if (thread->vm->tracer.is_on) trace_tlab(thread);
    return true;
}

uint8_t *tlab_take(Thread *thread, size_t size, Placement *placement) {
    Tlab *tlab = &thread->tlab;
    Heap *heap = &thread->vm->heap;
    if (size <= space_free(&tlab->buffer) || refill(thread, size))
        return heap_take(heap, &tlab->buffer, size);
    uint8_t *room = heap->collector->allocate(thread, size, placement);
    if (room) tlab->allocated += size; /* only now, since it lies after any collection that it has caused */
    return room;
}

/* As in HotSpot, what a thread has put into its last buffer counts towards its next share. */
void tlabs_retire_all(Vm *vm) {
    const Space *eden = vm->heap.allocation_space;
    size_t used = space_used(eden);
    if (vm->heap.regions.count) used = align_up(used, regions_size(&vm->heap.regions));
    bool is_telling = used > space_capacity(eden) / 2; /* an early System.gc() says little */
    uint32_t allocating_count = 0;
    for (GList *link = vm->scheduler.threads.head; link; link = link->next) {
        Tlab *tlab = &((Thread *)link->data)->tlab;
        float share = (float)tlab->allocated / (float)MAX(used, 1);
        if (tlab->has_refilled && is_telling) average_add(&tlab->share, MIN(share, 1), TLAB_LEAST_WEIGHT);
        allocating_count += tlab->has_refilled;
        tlab->has_refilled = false;
        tlab->allocated_earlier += tlab->allocated;
        tlab->allocated = 0;
        tlab_retire(link->data);
    }
    if (allocating_count)
        average_add(&vm->heap.allocating_threads, (float)allocating_count, TLAB_LEAST_WEIGHT);
}

void tlabs_resize_all(Vm *vm) {
    size_t eden_words = space_capacity(vm->heap.allocation_space) / WORD_SIZE;
    for (GList *link = vm->scheduler.threads.head; link; link = link->next) {
        Thread *thread = link->data;
        choose_allocation_space(thread);
        if (vm->options.heap.resize_tlab)
            set_desired_size(thread, (size_t)(thread->tlab.share.mean * (float)eden_words) / REFILLS);
    }
}

void tlabs_make_walkable(Vm *vm) {
    for (GList *link = vm->scheduler.threads.head; link; link = link->next) make_walkable(link->data);
}
