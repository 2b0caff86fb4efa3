/* Memory for many small things that die together, such as all that a class loader has defined. */
#pragma once

#include "base/common.h"

typedef struct ArenaBlock ArenaBlock;

/* A zeroed Arena is empty and ready. */
typedef struct {
    ArenaBlock *blocks;
    ArenaBlock *spares; /* see arena_recycle */
    uint8_t *next;
    size_t left;
    size_t used; /* bytes handed out */
} Arena;

/* Zeroed, aligned to 8 bytes, and never moved. */
void *arena_alloc(Arena *arena, size_t size);
#define ARENA_NEW(arena, Type, count) ((Type *)arena_alloc(arena, sizeof(Type) * (size_t)(count)))

/* The copy is followed by a NUL, so it also serves for text. */
void *arena_copy(Arena *arena, const void *data, size_t size);
char *arena_strdup(Arena *arena, const char *text);

/* Frees everything, and leaves the arena empty. */
void arena_clear(Arena *arena);

/* The same, but keeps its large blocks for what it hands out next. Fresh memory from the system can take
 * longer than filling it does. */
void arena_recycle(Arena *arena);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Arena, arena_clear)

bool arena_holds(const Arena *arena, const void *address);

/* An arena as it once was. */
typedef struct {
    Arena arena;
    GByteArray *bytes;
} ArenaImage;

ArenaImage arena_save(const Arena *arena);
void arena_image_clear(ArenaImage *image);

/* Frees what has been allocated since, and gives the rest its old contents. */
void arena_restore(Arena *arena, const ArenaImage *image);
