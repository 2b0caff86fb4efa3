#include "events/codec/past.h"

static_assert(G_BYTE_ORDER == G_LITTLE_ENDIAN, "tails are written as they lie in memory");

void past_reset(Past *past) {
    past->next_step = (Step){0};
    memset(past->last, 0, sizeof past->last);
    for (EventType type = 0; type < EVENT_TYPE_LIMIT; type++) past->last[type].type = type;
    for (size_t i = 0; i < REMEMBERED_FRAMES; i++) past->frames[i].count = 0;
}

void past_clear(Past *past) {
    for (size_t i = 0; i < REMEMBERED_FRAMES; i++) {
        g_free(past->frames[i].values);
        g_free(past->frames[i].types);
    }
}

void slots_reserve(Slots *slots, uint32_t count) {
    slots->capacity = (uint32_t)align_up(count + count / 2 + 2, 16);
    slots->values = g_realloc_n(slots->values, slots->capacity, sizeof *slots->values + 1);
    slots->types = g_realloc(slots->types, slots->capacity);
}
