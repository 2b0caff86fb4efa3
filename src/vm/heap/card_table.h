/* The card table lets a young collection find references from old objects to young ones without walking Old.
 * Each 512 bytes of the heap have a card, and storing a reference dirties one: the card of the object's
 * header for a field, and the card of the element for an array. */
#pragma once

#include "events/events.h"

enum { WORD_SIZE = 8 };

typedef struct {
    uint8_t *base;
    size_t count;
    bool *is_dirty;
    uint32_t
        *first_objects; /* for each card, the object that covers its first byte, in words from the base */
} CardTable;

MUST_CHECK bool card_table_init(CardTable *cards, uint8_t *base, size_t size);
void card_table_clear(CardTable *cards);

static inline size_t card_of(const CardTable *cards, const void *address) {
    return (size_t)((const uint8_t *)address - cards->base) / CARD_SIZE;
}

static inline uint8_t *card_start(const CardTable *cards, size_t card) {
    return cards->base + card * CARD_SIZE;
}

/* The write barrier. It does not ask which generation either side is in. */
static inline void card_table_dirty(CardTable *cards, const void *address) {
    cards->is_dirty[card_of(cards, address)] = true;
}

void card_table_set_range(CardTable *cards, const uint8_t *start, const uint8_t *end, bool is_dirty);

/* Must be told of each object outside the young generation, so that a walk can start at any card. */
static inline void card_table_note_object(CardTable *cards, const uint8_t *start, size_t size) {
    size_t last = card_of(cards, start + size - 1);
    for (size_t card = card_of(cards, start + CARD_SIZE - 1); card <= last; card++)
        cards->first_objects[card] = (uint32_t)((start - cards->base) / WORD_SIZE);
}

uint8_t *card_table_first_object(const CardTable *cards, size_t card);
