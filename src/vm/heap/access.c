#include "vm/heap/access.h"

void access_store_watched(Vm *vm, const Store *store) {
    if (vm->heap.store_hook) vm->heap.store_hook(vm, store);
    void *place = object_address(vm, store->object, store->offset);
    if (store->size == sizeof(Ref))
        memmove(place, store->new_value, sizeof(Ref)); /* the usual size, for which this is no call */
    else if (store->size)
        memmove(place, store->new_value, store->size);
    object_written(vm, store->object, store->offset, store->size);
}

void access_store_in(Vm *vm, Ref object, size_t offset, char type, Slot value, bool is_volatile) {
    access_store(vm, object, offset, type, value,
                 (class_of(vm, object)->element ? STORE_ELEMENT : STORE_FIELD) |
                     (is_volatile ? STORE_VOLATILE : 0));
}

void array_fill(Vm *vm, Ref array, size_t start, Bytes bytes) {
    access_store_watched(vm, &(Store){array, ARRAY_HEADER_SIZE + start, bytes.size, .new_value = bytes.data});
}

void object_copy(Vm *vm, Ref from, size_t from_offset, Ref to, size_t to_offset, size_t size) {
    uint8_t *target = object_address(vm, to, to_offset);
    char element = class_of(vm, to)->element;
    if (element == 'L') card_table_set_range(&vm->heap.cards, target, target + size, true);
    if (!element) card_table_dirty(&vm->heap.cards, object_at(vm, to));
    access_store_watched(vm,
                         &(Store){to, to_offset, size, .new_value = object_address(vm, from, from_offset)});
}

/* ---- The card table ---- */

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
