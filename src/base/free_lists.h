/* Memory for millions of small things that come and go one by one, and in the end all die together. A small
 * one comes from an arena, and when it is released waits there for the next of its size. */
#pragma once

#include "base/arena.h"

/* AddressSanitizer guards only what comes from malloc. */
#ifdef __SANITIZE_ADDRESS__
enum { LARGEST_LISTED = 8 };
#else
enum { LARGEST_LISTED = 512 };
#endif

/* Zeroed FreeLists are empty and ready. */
typedef struct {
    Arena arena;
    void *spares[LARGEST_LISTED / 8 + 1]; /* by size in words; each leads to the next */
    size_t spare_bytes;
    GQueue large;
} FreeLists;

/* Zeroed, aligned to 8 bytes, and never moved. The size is a multiple of 8, and not 0. */
void *free_lists_alloc(FreeLists *lists, size_t size);
void free_lists_release(FreeLists *lists, void *memory, size_t size);

/* Frees everything, and leaves them empty. */
void free_lists_clear(FreeLists *lists);
