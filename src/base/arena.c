#include "base/arena.h"

#include "platform/memory.h"

#define SMALLEST_BLOCK (4 * KB)
#define HUGE_BLOCK (2 * MB)
#define HUGE_FROM (256 * KB) /* an arena that has come this far is one of the big ones */

/* Stands at the start of each block. */
struct ArenaBlock {
    ArenaBlock *older;
    size_t mapped_size; /* 0 if it is from malloc */
};

static void add_block(Arena *arena, size_t needed) {
    size_t size = needed + sizeof(ArenaBlock);
    size = arena->used < HUGE_FROM ? MAX(size, MAX(arena->used, SMALLEST_BLOCK)) : align_up(size, HUGE_BLOCK);
    ArenaBlock *mapped = size >= HUGE_BLOCK ? pages_reserve_densely(size) : NULL;
    ArenaBlock *block = mapped ? mapped : g_malloc0(size);
    *block = (ArenaBlock){arena->blocks, mapped ? size : 0};
    arena->blocks = block;
    arena->next = (uint8_t *)(block + 1);
    arena->left = size - sizeof *block;
}

void *arena_alloc(Arena *arena, size_t size) {
    size = align_up(size, 8);
    if (size > arena->left || !arena->next) add_block(arena, size);
    void *memory = arena->next;
    arena->next += size;
    arena->left -= size;
    arena->used += size;
    return memory;
}

void *arena_copy(Arena *arena, const void *data, size_t size) {
    void *copy = arena_alloc(arena, size + 1);
    return size ? memcpy(copy, data, size) : copy;
}

char *arena_strdup(Arena *arena, const char *text) {
    return arena_copy(arena, text, strlen(text));
}

void arena_clear(Arena *arena) {
    for (ArenaBlock *block = arena->blocks, *older; block; block = older) {
        older = block->older;
        if (block->mapped_size) {
            pages_release(block, block->mapped_size);
        } else {
            g_free(block);
        }
    }
    *arena = (Arena){0};
}
