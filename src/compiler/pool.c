#include "compiler/pool.h"

void put_u1(GByteArray *out, uint32_t number) {
    g_byte_array_append(out, &(uint8_t){(uint8_t)number}, 1);
}

void put_u2(GByteArray *out, uint32_t number) {
    put_u1(out, number >> 8);
    put_u1(out, number);
}

void put_u4(GByteArray *out, uint32_t number) {
    put_u2(out, number >> 16);
    put_u2(out, number);
}

void put_rows(GByteArray *out, Rows rows) {
    put_u2(out, rows.count);
    g_byte_array_append(out, rows.bytes->data, rows.bytes->len);
    g_byte_array_unref(rows.bytes);
}

void add_attribute(Pool *pool, Rows *attributes, const char *name, GByteArray *content) {
    GByteArray *out = rows_add(attributes);
    put_u2(out, pool_text(pool, name));
    put_u4(out, content->len);
    g_byte_array_append(out, content->data, content->len);
    g_byte_array_unref(content);
}

void add_table(Pool *pool, Rows *attributes, const char *name, Rows table) {
    GByteArray *content = g_byte_array_new();
    put_rows(content, table);
    add_attribute(pool, attributes, name, content);
}

/* ---- Constants ---- */

Pool pool_new(void) {
    return (Pool){g_byte_array_new(), rows_new(),
                  g_array_set_size(g_array_new(false, true, sizeof(SourceSpot)), 1),
                  g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL), g_hash_table_new(NULL, NULL)};
}

void pool_clear(Pool *pool) {
    g_byte_array_unref(pool->entries);
    g_byte_array_unref(pool->bootstraps.bytes);
    g_array_unref(pool->origins);
    g_hash_table_unref(pool->texts);
    g_hash_table_unref(pool->copies);
}

/* What it refers to must have been added before. */
static uint16_t begin_entry(Pool *pool, ConstantTag tag) {
    uint32_t index = pool->origins->len;
    g_array_set_size(pool->origins, index + (tag == CONSTANT_LONG || tag == CONSTANT_DOUBLE ? 2 : 1));
    put_u1(pool->entries, tag);
    return (uint16_t)index;
}

uint16_t pool_text(Pool *pool, const char *text) {
    uint16_t index = (uint16_t)GPOINTER_TO_UINT(g_hash_table_lookup(pool->texts, text));
    if (index) return index;
    index = begin_entry(pool, CONSTANT_UTF8);
    put_u2(pool->entries, strlen(text));
    g_byte_array_append(pool->entries, (const uint8_t *)text, strlen(text));
    g_hash_table_insert(pool->texts, g_strdup(text), GUINT_TO_POINTER(index));
    return index;
}

uint16_t pool_class(Pool *pool, const char *name) {
    uint16_t text = pool_text(pool, name), index = begin_entry(pool, CONSTANT_CLASS);
    put_u2(pool->entries, text);
    return index;
}

/* A call site is linked as the original says, so these arguments are only for the viewer. A dynamic constant
 * among them could nest without end. */
static uint16_t copy_bootstrap(Pool *pool, const InlineScope *scope, const BootstrapMethod *bootstrap) {
    uint16_t handle = pool_copy(pool, scope, bootstrap->handle);
    Rows arguments = rows_new();
    for (uint16_t i = 0; i < bootstrap->argument_count; i++) {
        if (scope->method_ref.file->constants[bootstrap->arguments[i]].tag == CONSTANT_DYNAMIC) break;
        put_u2(rows_add(&arguments), pool_copy(pool, scope, bootstrap->arguments[i]));
    }
    put_u2(rows_add(&pool->bootstraps), handle);
    put_rows(pool->bootstraps.bytes, arguments);
    return (uint16_t)(pool->bootstraps.count - 1);
}

static uint16_t copy_entry(Pool *pool, const InlineScope *scope, const Constant *constant) {
    ConstantTag tag = constant->tag;
    bool is_number = tag <= CONSTANT_DOUBLE,
         is_dynamic = tag == CONSTANT_DYNAMIC || tag == CONSTANT_INVOKE_DYNAMIC;
    uint16_t first = is_number || tag == CONSTANT_METHOD_HANDLE ? constant->first
                     : is_dynamic
                         ? copy_bootstrap(pool, scope, &scope->method_ref.file->bootstraps[constant->first])
                         : pool_copy(pool, scope, constant->first);
    uint16_t second = constant->second ? pool_copy(pool, scope, constant->second) : 0,
             index = begin_entry(pool, tag);
    if (tag == CONSTANT_LONG || tag == CONSTANT_DOUBLE)
        put_u4(pool->entries, (uint32_t)(constant->bits >> 32));
    (is_number                       ? put_u4
     : tag == CONSTANT_METHOD_HANDLE ? put_u1
                                     : put_u2)(pool->entries, is_number ? (uint32_t)constant->bits : first);
    if (second) put_u2(pool->entries, second);
    return index;
}

uint16_t pool_copy(Pool *pool, const InlineScope *scope, uint16_t index) {
    Constant *constant = &scope->method_ref.file->constants[index];
    if (constant->tag == CONSTANT_UTF8) return pool_text(pool, constant->text);
    uint16_t copy = (uint16_t)GPOINTER_TO_UINT(g_hash_table_lookup(pool->copies, constant));
    if (copy) return copy;
    copy = copy_entry(pool, scope, constant);
    g_array_index(pool->origins, SourceSpot, copy) = (SourceSpot){scope->number, index};
    g_hash_table_insert(pool->copies, constant, GUINT_TO_POINTER(copy));
    return copy;
}
