#include "events/codec/fields.h"

/* Each struct is given one value for each field of its list, so the compiler notices when one is missing. */
#pragma GCC diagnostic error "-Wmissing-field-initializers"
#pragma GCC diagnostic ignored "-Wmissing-braces"
#define AS_ONE(field, highest) 1,
#define AS_CHECK(CONSTANT, member, Struct, code)                                        \
    G_GNUC_UNUSED static const Struct all_of_##member = {FIELDS_OF_##CONSTANT(AS_ONE)}; \
    enum { COUNT_OF_##CONSTANT = sizeof((char[]){FIELDS_OF_##CONSTANT(AS_ONE)}) };      \
    static_assert((int)COUNT_OF_##CONSTANT <= MOST_FIELDS, "too many fields");
EVENTS(AS_CHECK)

size_t fields_count(unsigned code) {
#define AS_COUNT(CONSTANT, member, Struct, code) [code] = COUNT_OF_##CONSTANT,
    static const uint8_t counts[EVENT_TYPE_LIMIT] = {EVENTS(AS_COUNT)};
    return code < EVENT_TYPE_LIMIT ? counts[code] : 0;
}

static inline uint64_t subtract(uint64_t value, uint64_t before, uint64_t highest) {
    assert(value <= highest); /* or else its FIELDS_OF_ list has not kept up with an enum */
    return value - before;
}

#define SUBTRACT_FIELD(field, highest)                               \
    differences[count] = subtract(now->field, then->field, highest); \
    mask |= (uint64_t)(differences[count] != 0) << count;            \
    count++;
#define AS_SUBTRACTION(CONSTANT, member, Struct, code) \
    case (code): {                                     \
        const __auto_type now = &event->member;        \
        __auto_type then = &before->member;            \
        FIELDS_OF_##CONSTANT(SUBTRACT_FIELD);          \
        *then = *now;                                  \
        break;                                         \
    }

uint64_t fields_subtract(const Event *event, Event *before, uint64_t differences[restrict MOST_FIELDS]) {
    uint64_t mask = 0, count = 0;
    switch (event->type) {
        EVENTS(AS_SUBTRACTION)
    default: g_assert_not_reached();
    }
    return mask;
}

/* `stored` is what the field's type has made of the sum. */
static inline bool fits(uint64_t sum, uint64_t stored, uint64_t highest) {
    return sum == stored && sum <= highest;
}

#define ADD_TO_FIELD(field, highest)             \
    sum = (uint64_t)now->field + *differences++; \
    now->field = sum;                            \
    all_fit &= fits(sum, now->field, highest);
#define AS_ADDITION(CONSTANT, member, Struct, code) \
    case (code): {                                  \
        __auto_type now = &event->member;           \
        FIELDS_OF_##CONSTANT(ADD_TO_FIELD);         \
        break;                                      \
    }

bool fields_add(Event *event, const uint64_t differences[MOST_FIELDS]) {
    bool all_fit = true;
    uint64_t sum;
    switch (event->type) {
        EVENTS(AS_ADDITION)
    default: g_assert_not_reached();
    }
    return all_fit;
}

/* ---- What both sides remember ---- */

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

Slots slots_grown(Slots slots, uint32_t count) {
    slots.capacity = (uint32_t)align_up(count + count / 2 + 2, 16);
    slots.values = g_realloc_n(slots.values, slots.capacity, sizeof *slots.values + 1);
    slots.types = g_realloc(slots.types, slots.capacity);
    return slots;
}
