#include "base/free_lists.h"

enum { CACHE_LINE = 64, FETCHED_AHEAD = 2048 };

typedef struct {
    GList link;
    _Alignas(8) uint8_t bytes[];
} Large;

void *free_lists_alloc(FreeLists *lists, size_t size) {
    if (size > LARGEST_LISTED) {
        Large *large = g_malloc0(sizeof *large + size);
        g_queue_push_tail_link(&lists->large, &large->link);
        return large->bytes;
    }
    void **spare = lists->spares[size / 8];
    if (!spare) {
        __builtin_prefetch((void *)((uintptr_t)lists->arena.next + FETCHED_AHEAD), true);
        __builtin_prefetch((void *)((uintptr_t)lists->arena.next + FETCHED_AHEAD + CACHE_LINE), true);
        return arena_alloc(&lists->arena, size);
    }
    lists->spares[size / 8] = *spare;
    lists->spare_bytes -= size;
    return memset(spare, 0, size);
}

void free_lists_release(FreeLists *lists, void *memory, size_t size) {
    if (size > LARGEST_LISTED) {
        g_autofree Large *large = (Large *)((uint8_t *)memory - offsetof(Large, bytes));
        g_queue_unlink(&lists->large, &large->link);
        return;
    }
    *(void **)memory = lists->spares[size / 8];
    lists->spares[size / 8] = memory;
    lists->spare_bytes += size;
}

void free_lists_clear(FreeLists *lists) {
    while (lists->large.head) g_free(g_queue_pop_head_link(&lists->large));
    arena_clear(&lists->arena);
    *lists = (FreeLists){0};
}
