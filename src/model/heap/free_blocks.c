#include "model/heap/free_blocks.h"

#include "events/block_fits.h"
#include "model/heap/reachability.h"

static void add_block(FreeMemory *memory, uint64_t start, uint64_t end) {
    if (start >= end) return;
    g_array_append_vals(memory->blocks, &(Range){start, end}, 1);
    memory->largest = MAX(memory->largest, end - start);
}

/* Goes up through the program's objects and the JDK's together, and gives where the last of them ends. */
static uint64_t add_gaps(FreeMemory *memory, const ModelSpace *space) {
    const Range none = {UINT64_MAX, 0};
    uint64_t top = 0;
    for (guint i = 0, j = 0; i < space->objects->len || j < space->runtime_ranges->len;) {
        const ModelObject *object = i < space->objects->len ? space->objects->pdata[i] : NULL;
        Range own = object ? (Range){object->offset, object->offset + object->size} : none;
        Range runtime =
            j < space->runtime_ranges->len ? g_array_index(space->runtime_ranges, Range, j) : none;
        bool is_own = own.start < runtime.start;
        i += is_own;
        j += !is_own;
        add_block(memory, top, MIN(own.start, runtime.start));
        top = MAX(top, is_own ? own.end : runtime.end);
    }
    return top;
}

FreeMemory free_memory_find(const Model *model, bool has_free_list) {
    const ModelHeap *heap = &model->heap;
    FreeMemory memory = {.space = shape_has(&heap->shape, ROLE_SEMISPACE) ? model_from_space(heap) : 0};
    const ModelSpace *space = &heap->spaces[memory.space];
    memory.total = space->capacity - MIN(space->used, space->capacity);
    if (has_free_list && heap->is_summarised) return memory;
    memory.blocks = ranges_new();
    add_block(&memory, has_free_list ? add_gaps(&memory, space) : space->used, space->capacity);
    return memory;
}

void free_memory_clear(FreeMemory *memory) {
    g_clear_pointer(&memory->blocks, g_array_unref);
}

int free_memory_first_fit(const Model *model, const FreeMemory *memory, uint64_t size) {
    for (guint i = 0; i < memory->blocks->len; i++) {
        Range block = free_block_at(memory, i);
        bool is_last = block.end == model->heap.spaces[memory->space].capacity;
        if (is_last ? block.end - block.start >= size : block_fits(block.end - block.start, size))
            return (int)i;
    }
    return -1;
}

uint64_t model_garbage_bytes(const Model *model, SpaceId space) {
    const GPtrArray *objects = model->heap.spaces[space].objects;
    uint64_t bytes = 0;
    for (guint i = 0; i < objects->len; i++) {
        const ModelObject *object = objects->pdata[i];
        if (object->space == space && !object->is_freed && model_reach(model, object) == REACH_GARBAGE)
            bytes += object->size;
    }
    return bytes;
}
