/* Any bytes, read as a class file: a tree of items in which each byte belongs to exactly one leaf. Reading
 * never fails. What does not fit the grammar is one unreadable item, up to the end of its attribute or of the
 * file. */
#pragma once

#include "model/class_file/grammar.h"

/* A tree takes up to 50 times the bytes. */
#define LARGEST_STRUCTURE (4 * MB)

typedef struct {
    const ItemFormat *format;
    uint32_t offset, size;
    uint32_t parent,
        end;          /* indexes. Its parts follow it, and `end` is the first item that is none of them. */
    uint32_t ordinal; /* a row's number in its table, an entry's index, an instruction's or a frame's pc */
    uint8_t depth;
} ClassItem;

typedef struct {
    Bytes bytes;         /* borrowed */
    GArray *items;       /* in the order of the file. The first is all of it. */
    GArray *constants;   /* each entry's uint32_t index in `items`, or 0 */
    uint32_t bootstraps; /* likewise for the table of bootstrap methods */
} Structure;

Structure structure_read(Bytes bytes);
void structure_clear(Structure *structure);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Structure, structure_clear)

static inline const ClassItem *structure_item(const Structure *structure, uint32_t index) {
    return &g_array_index(structure->items, ClassItem, index);
}

static inline uint32_t structure_index(const Structure *structure, const ClassItem *item) {
    return (uint32_t)(item - structure_item(structure, 0));
}

static inline bool item_covers(const ClassItem *item, uint32_t offset) {
    return offset - item->offset < item->size;
}

/* Each of the following gives NULL if there is none. */

const ClassItem *item_parent(const Structure *structure, const ClassItem *item);

/* To visit the parts: for (part = NULL; (part = item_next_part(structure, item, part));) */
const ClassItem *item_next_part(const Structure *structure, const ClassItem *item, const ClassItem *part);
const ClassItem *item_part(const Structure *structure, const ClassItem *item, const char *name);
const ClassItem *item_row(const Structure *structure, const ClassItem *table, uint64_t ordinal);

/* The item itself, or the nearest that it is a part of. */
const ClassItem *item_enclosing(const Structure *structure, const ClassItem *item, ItemForm form);

const ClassItem *structure_leaf_at(const Structure *structure, uint32_t offset);
const ClassItem *structure_constant(const Structure *structure, uint64_t index);

/* The instructions that a method has, or that an item of its Code attribute is about. */
const ClassItem *item_code(const Structure *structure, const ClassItem *item);
const ClassItem *code_instruction_at(const Structure *structure, const ClassItem *code, int64_t pc);

/* What an index, a pc, a branch or a frame leads to. An index must name the right kind of entry. */
const ClassItem *item_link(const Structure *structure, const ClassItem *item);

uint64_t item_number(const Structure *structure, const ClassItem *item);
int64_t item_signed(const Structure *structure, const ClassItem *item);

/* Where a pc or a branch points. */
int64_t item_target_pc(const Structure *structure, const ClassItem *item);

/* What the tag that begins the item has chosen. */
const Variant *item_variant(const Structure *structure, const ClassItem *item);

/* Of text, as UTF-8 whatever its bytes are. Free it with g_free. */
char *item_text(const Structure *structure, const ClassItem *item);

/* The same for an attribute's name; "" if that is not in the pool. */
char *attribute_name(const Structure *structure, const ClassItem *attribute);

/* Whether it can be seen from the bytes alone that no JVM would take it. */
bool item_is_wrong(const Structure *structure, const ClassItem *item);
