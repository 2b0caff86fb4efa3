/* The free memory of a heap without generations. On a free list, no two blocks touch, so its blocks are just
 * the gaps between the objects. Without one there is a single block, above the last object. */
#pragma once

#include "model/state/model.h"

typedef struct {
    SpaceId space; /* that new objects go to */
    uint64_t total, largest;
    GArray *blocks; /* the Ranges in address order; NULL in a summarised heap, whose gaps are not known */
} FreeMemory;

FreeMemory free_memory_find(const Model *model, bool has_free_list);
void free_memory_clear(FreeMemory *memory);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FreeMemory, free_memory_clear)

static inline Range free_block_at(const FreeMemory *memory, size_t index) {
    return g_array_index(memory->blocks, Range, index);
}

/* The index of the block that an object of this size would go to, or -1. The blocks must be known. */
int free_memory_first_fit(const Model *model, const FreeMemory *memory, uint64_t size);

/* What the program's unreachable objects take in the space. */
uint64_t model_garbage_bytes(const Model *model, SpaceId space);
