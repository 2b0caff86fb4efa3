/* The string pool: one String for each text that has been interned. It keeps none of them alive. */
#pragma once

#include "vm/types.h"

typedef struct {
    uint32_t hash;
    Ref string;
    uint32_t next; /* in its bucket, counted from 1 */
} PooledString;

/* The entries lie side by side, so that the collector can run through them. */
typedef struct {
    GArray *entries; /* of PooledString */
    GArray *buckets; /* of uint32_t: the first entry of each, counted from 1 */
} StringPool;

void string_pool_init(StringPool *pool);
void string_pool_clear(StringPool *pool);

/* The pooled String with this text, or 0. */
Ref string_pool_find(Vm *vm, const uint16_t *units, size_t count);

/* String.intern() */
Ref string_pool_intern(Vm *vm, Ref string);

/* Drops each string that `is_alive` denies. It may also update the reference. */
void string_pool_sweep(StringPool *pool, bool (*is_alive)(void *context, Ref *place), void *context);
void string_pool_visit(StringPool *pool, RefVisitor *visit, void *context);
