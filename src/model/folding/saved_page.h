/* A page of objects as a snapshot keeps it. Most of a small ModelObject is what the model knows about it, and
 * is the same for all that one `new` has made. So only the words are kept in which it differs from such a
 * neighbour. */
#pragma once

#include "model/state/object_table.h"

/* The most that saving it can take. */
size_t saved_page_room(const ObjectPage *page);

/* Gives the size. The room is aligned to 8 bytes. */
size_t saved_page_write(const ObjectPage *page, uint8_t *room);

enum { HEAD_WORDS = sizeof(ModelObject) / 8 + 1, NEIGHBOUR_COUNT = 8, LARGEST_SHORTENED = 512 };

/* What the writer and the reader both remember. */
typedef struct {
    uint64_t heads[NEIGHBOUR_COUNT][HEAD_WORDS]; /* the first words of recent objects */
    ObjectId next_id;
    uint64_t next_offset;
} Neighbours;

/* Set `rest` to what was written, and zero the others. */
typedef struct {
    Bytes rest;
    Neighbours neighbours;
    uint64_t object[LARGEST_SHORTENED / 8];
} SavedPageReader;

/* In the order of their ids, and NULL after the last. Each has its class's id in place of the pointer, and no
 * node. It lasts until the next call. */
const ModelObject *saved_page_next(SavedPageReader *reader);
