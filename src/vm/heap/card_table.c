#include "vm/heap/card_table.h"

#include "platform/memory.h"

bool card_table_init(CardTable *cards, uint8_t *base, size_t size) {
    cards->base = base;
    cards->count = size / CARD_SIZE;
    cards->is_dirty = pages_reserve(cards->count);
    cards->first_objects = pages_reserve(cards->count * sizeof(uint32_t));
    return cards->is_dirty && cards->first_objects;
}

void card_table_clear(CardTable *cards) {
    pages_release(cards->is_dirty, cards->count);
    pages_release(cards->first_objects, cards->count * sizeof(uint32_t));
}

void card_table_set_range(CardTable *cards, const uint8_t *start, const uint8_t *end, bool is_dirty) {
    if (start == end) return;
    size_t first = card_of(cards, start);
    memset(cards->is_dirty + first, is_dirty, card_of(cards, end - 1) - first + 1);
}

uint8_t *card_table_first_object(const CardTable *cards, size_t card) {
    return cards->base + (size_t)cards->first_objects[card] * WORD_SIZE;
}
