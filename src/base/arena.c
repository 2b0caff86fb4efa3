#include "base/arena.h"

#include "platform/memory.h"

#define SMALLEST_BLOCK (4 * KB)
#define HUGE_BLOCK (2 * MB)
#define HUGE_FROM (256 * KB) /* an arena that has come this far is one of the big ones */

/* Stands at the start of each block. */
struct ArenaBlock {
    _Alignas(8) ArenaBlock *older;
    size_t size;
    bool is_mapped; /* and not from malloc */
};

static ArenaBlock *map_block(Arena *arena, size_t size) {
    ArenaBlock *spare = size == HUGE_BLOCK ? arena->spares : NULL;
    if (!spare) return pages_reserve_densely(size);
    arena->spares = spare->older;
    return memset(spare, 0, size);
}

static void add_block(Arena *arena, size_t needed) {
    size_t size = needed + sizeof(ArenaBlock);
    size = arena->used < HUGE_FROM ? MAX(size, MAX(arena->used, SMALLEST_BLOCK)) : align_up(size, HUGE_BLOCK);
    ArenaBlock *mapped = size >= HUGE_BLOCK ? map_block(arena, size) : NULL;
    ArenaBlock *block = mapped ? mapped : g_malloc0(size);
    *block = (ArenaBlock){arena->blocks, size, mapped != NULL};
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

static void free_newest_block(Arena *arena) {
    ArenaBlock *block = arena->blocks;
    arena->blocks = block->older;
    if (block->is_mapped) {
        pages_release(block, block->size);
    } else {
        g_free(block);
    }
}

void arena_recycle(Arena *arena) {
    for (ArenaBlock *block; (block = arena->blocks);) {
        if (block->is_mapped && block->size == HUGE_BLOCK) {
            arena->blocks = block->older;
            block->older = arena->spares;
            arena->spares = block;
        } else {
            free_newest_block(arena);
        }
    }
    *arena = (Arena){.spares = arena->spares};
}

void arena_clear(Arena *arena) {
    arena_recycle(arena);
    for (arena->blocks = arena->spares; arena->blocks;) free_newest_block(arena);
    *arena = (Arena){0};
}

bool arena_holds(const Arena *arena, const void *address) {
    for (const ArenaBlock *block = arena->blocks; block; block = block->older)
        if ((uintptr_t)address - (uintptr_t)block < block->size) return true;
    return false;
}

/* ---- Going back ---- */

static size_t used_of(const Arena *arena, const ArenaBlock *block) {
    return block == arena->blocks ? block->size - arena->left : block->size;
}

ArenaImage arena_save(const Arena *arena) {
    ArenaImage image = {*arena, g_byte_array_new()};
    for (const ArenaBlock *block = arena->blocks; block; block = block->older)
        g_byte_array_append(image.bytes, (const uint8_t *)block, (guint)used_of(arena, block));
    return image;
}

void arena_image_clear(ArenaImage *image) {
    g_clear_pointer(&image->bytes, g_byte_array_unref);
}

void arena_restore(Arena *arena, const ArenaImage *image) {
    const Arena *saved = &image->arena;
    size_t spoiled = arena->blocks == saved->blocks ? saved->left - arena->left : saved->left;
    while (arena->blocks != saved->blocks) free_newest_block(arena);
    *arena = *saved;
    if (spoiled) memset(arena->next, 0, spoiled);
    const uint8_t *bytes = image->bytes->data;
    for (ArenaBlock *block = arena->blocks; block; block = block->older) {
        memcpy(block, bytes, used_of(arena, block));
        bytes += used_of(arena, block);
    }
}
