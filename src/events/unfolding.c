#include "events/unfolding.h"

/* Of locals and of operands. Pages that are never touched take no memory. */
enum { MOST_SLOTS = 2 * (UINT16_MAX + 1) };

void unfolding_init(Unfolding *unfolding) {
    *unfolding = (Unfolding){.stride.frame.type = EVENT_FRAME,
                             .stride.instruction.type = EVENT_INSTRUCTION,
                             .values = g_malloc_n(MOST_SLOTS, sizeof(uint64_t) + 1),
                             .types = g_malloc(MOST_SLOTS)};
    unfolding->stride.frame.tail.data = (const uint8_t *)unfolding->values;
}

void unfolding_clear(Unfolding *unfolding) {
    g_free(unfolding->values);
    g_free(unfolding->types);
}

void unfolding_note_frame(Unfolding *unfolding, const Event *frame) {
    size_t count = frame->frame.local_count + frame->frame.operand_count;
    unfolding->stride.frame.frame = frame->frame;
    memcpy(unfolding->values, frame->tail.data, count * sizeof(uint64_t));
    memcpy(unfolding->types, frame->tail.data + count * sizeof(uint64_t), count);
}

void unfolding_apply(Unfolding *unfolding, const Hop *hops, uint32_t count) {
    uint64_t *values = unfolding->values;
    uint8_t *types = unfolding->types;
    for (const Hop *hop = hops; hop < hops + count; hop++) {
        size_t second_half = hop->slot + slot_type_is_wide(hop->type);
        values[second_half] = types[second_half] = SLOT_UNSET;
        values[hop->slot] = hop->value;
        types[hop->slot] = hop->type;
    }
    unfolding->stride.hops = hops;
    unfolding->stride.count = count;
    FrameEvent *frame = &unfolding->stride.frame.frame;
    frame->pc = hops[count - 1].pc;
    frame->operand_count = hops[count - 1].operand_count;
    size_t slot_count = frame->local_count + frame->operand_count;
    memcpy(values + slot_count, types, slot_count);
    unfolding->stride.frame.tail.size = slot_count * (sizeof(uint64_t) + 1);
    unfolding->stride.instruction.step.number += count;
}
