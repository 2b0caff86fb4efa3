#include "vm/runtime/string_pool.h"

#include "vm/heap/access.h"
#include "vm/runtime/strings.h"

enum { FIRST_BUCKET_COUNT = 4096 };

static PooledString *entry_at(const StringPool *pool, uint32_t index) {
    return &g_array_index(pool->entries, PooledString, index);
}

static uint32_t *bucket_of(const StringPool *pool, uint32_t hash) {
    return &g_array_index(pool->buckets, uint32_t, hash % pool->buckets->len);
}

static void link_entry(StringPool *pool, uint32_t index) {
    uint32_t *bucket = bucket_of(pool, entry_at(pool, index)->hash);
    entry_at(pool, index)->next = *bucket;
    *bucket = index + 1;
}

static void rebuild_buckets(StringPool *pool) {
    g_array_set_size(pool->buckets, 0);
    g_array_set_size(pool->buckets, MAX(FIRST_BUCKET_COUNT, 2 * pool->entries->len));
    for (uint32_t i = 0; i < pool->entries->len; i++) link_entry(pool, i);
}

void string_pool_init(StringPool *pool) {
    *pool = (StringPool){g_array_new(FALSE, FALSE, sizeof(PooledString)),
                         g_array_new(FALSE, TRUE, sizeof(uint32_t))};
    rebuild_buckets(pool);
}

void string_pool_clear(StringPool *pool) {
    g_array_unref(pool->entries);
    g_array_unref(pool->buckets);
}

static uint32_t hash_of(const uint16_t *units, size_t count) {
    uint32_t hash = 0;
    for (size_t i = 0; i < count; i++) hash = 31 * hash + units[i];
    return hash;
}

Ref string_pool_find(Vm *vm, const uint16_t *units, size_t count) {
    const StringPool *pool = &vm->string_pool;
    uint32_t hash = hash_of(units, count);
    for (uint32_t next = *bucket_of(pool, hash); next; next = entry_at(pool, next - 1)->next) {
        const PooledString *entry = entry_at(pool, next - 1);
        if (entry->hash != hash) continue;
        size_t other_count;
        g_autofree uint16_t *other = string_units(vm, entry->string, &other_count);
        if (other_count == count && memcmp(other, units, count * sizeof *units) == 0)
            return access_keep_alive(vm, entry->string);
    }
    return 0;
}

Ref string_pool_intern(Vm *vm, Ref string) {
    StringPool *pool = &vm->string_pool;
    size_t count;
    g_autofree uint16_t *units = string_units(vm, string, &count);
    Ref pooled = string_pool_find(vm, units, count);
    if (pooled) return pooled;
    PooledString entry = {.hash = hash_of(units, count), .string = string};
    g_array_append_val(pool->entries, entry);
    link_entry(pool, pool->entries->len - 1);
    if (pool->entries->len > pool->buckets->len) rebuild_buckets(pool);
    if (vm->tracer.is_on) trace_pooled(vm, pool->entries->len - 1);
    return string;
}

void string_pool_sweep(StringPool *pool, bool (*is_alive)(void *context, Ref *place), void *context) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < pool->entries->len; i++) {
        if (is_alive(context, &entry_at(pool, i)->string)) *entry_at(pool, kept++) = *entry_at(pool, i);
    }
    if (kept == pool->entries->len) return;
    g_array_set_size(pool->entries, kept);
    rebuild_buckets(pool);
}

void string_pool_visit(StringPool *pool, RefVisitor *visit, void *context) {
    for (uint32_t i = 0; i < pool->entries->len; i++) visit(context, &entry_at(pool, i)->string);
}
