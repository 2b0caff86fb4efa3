#include "base/arena.h"

#define SMALLEST_BLOCK (4 * KB)
#define LARGEST_BLOCK (256 * KB)

void *arena_alloc(Arena *arena, size_t size) {
    size = align_up(size, 8);
    if (size > arena->left || !arena->next) {
        size_t usual = CLAMP(arena->used, SMALLEST_BLOCK, LARGEST_BLOCK);
        arena->left = MAX(size, usual);
        arena->next = g_malloc0(arena->left);
        arena->blocks = g_slist_prepend(arena->blocks, arena->next);
    }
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
    g_slist_free_full(arena->blocks, g_free);
    *arena = (Arena){0};
}
