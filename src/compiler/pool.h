/* The constant pool of a new class file. Entries are copied from those of the scopes' classes. */
#pragma once

#include "compiler/body.h"

void put_u1(GByteArray *out, uint32_t number);
void put_u2(GByteArray *out, uint32_t number);
void put_u4(GByteArray *out, uint32_t number);

/* A list of things whose count comes first. */
typedef struct {
    GByteArray *bytes;
    uint32_t count;
} Rows;

static inline Rows rows_new(void) {
    return (Rows){g_byte_array_new(), 0};
}

/* Counts a row, and gives where to put it. */
static inline GByteArray *rows_add(Rows *rows) {
    rows->count++;
    return rows->bytes;
}

typedef struct {
    GByteArray *entries;
    Rows bootstraps;
    GArray *origins;    /* a SourceSpot for each index, so its length is the count */
    GHashTable *texts;  /* indexes by text, */
    GHashTable *copies; /* and by the Constant that was copied */
} Pool;

Pool pool_new(void);
void pool_clear(Pool *pool);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pool, pool_clear)

uint16_t pool_text(Pool *pool, const char *text);
uint16_t pool_class(Pool *pool, const char *name);
uint16_t pool_copy(Pool *pool, const InlineScope *scope, uint16_t index);

/* These take over what they are given. */
void put_rows(GByteArray *out, Rows rows);
void add_attribute(Pool *pool, Rows *attributes, const char *name, GByteArray *content);
void add_table(Pool *pool, Rows *attributes, const char *name, Rows table);
