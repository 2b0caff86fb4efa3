/* Arithmetic on whole events, field by field, as FIELDS_OF_ lists them. Differences wrap around. */
#pragma once

#include "classfile/descriptor.h"
#include "events/events.h"

enum { MOST_FIELDS = 62 }; /* one mask has a bit for each, and one for the tail */

/* 0 for a code that is no event's. */
size_t fields_count(unsigned code);

/* Works out `event` minus `before`, which then becomes equal to `event`. Gives a bit for each field that
 * differs. */
uint64_t fields_subtract(const Event *event, Event *before, uint64_t differences[MOST_FIELDS]);

/* False if a field has left its range. */
MUST_CHECK bool fields_add(Event *event, const uint64_t differences[MOST_FIELDS]);

/* ---- What both sides remember ---- */

/* What the encoder and the decoder agree on: the forms that an event takes, and what both remember of the
 * events before it. docs/recording-format.md spells out the bytes. */

/* An event's first byte is its code, or else one of two short forms, which together make up most steps. */
enum {
    NEXT_INSTRUCTION = 0, /* the next step of the same thread, and otherwise like the last instruction */
    NEXT_FRAME = 0x80,    /* like the last frame, except for what its other bits tell: */
    HAS_CHANGES = 0x40,   /* changes to its slots follow; */
    GROWTH_SHIFT = 3,     /* how many more operands it has, plus GROWTH_BIAS; */
    GROWTH_BIAS = 4,
    SHORT_MASK = 7, /* and how far its pc has gone on, or 0 if that follows as a number */
};
static_assert((int)EVENT_TYPE_LIMIT <= NEXT_FRAME, "a code must leave the highest bit free");

/* A change opens with a number: the slot, counted from the top, its kind, and whether another follows. */
typedef enum {
    CHANGE_BY,     /* an amount; the type stays */
    CHANGE_COPY,   /* of another slot, perhaps one that has just been popped */
    CHANGE_TO_INT, /* a value */
    CHANGE_TO,     /* a type and a value */
} ChangeKind;
enum { ANOTHER_CHANGE = 1, CHANGE_KIND_SHIFT = 1, CHANGE_KIND_MASK = 3, CHANGE_SLOT_SHIFT = 3 };

/* `values` has room behind them for their types, which is how the decoder makes a tail of them. */
typedef struct {
    uint64_t *values;
    uint8_t *types;
    uint32_t count, capacity;
} Slots;

/* Frames that are this far apart share their Slots, which bounds the memory however deep the stacks are. */
enum { REMEMBERED_FRAMES = 64, FRAMES_BETWEEN_THREADS = 13 };

typedef struct {
    Step next_step; /* if the same thread takes it */
    Event last[EVENT_TYPE_LIMIT];
    Slots frames[REMEMBERED_FRAMES];
} Past;

/* A zeroed Past is ready once it has been reset. */
void past_reset(Past *past);
void past_clear(Past *past);
Slots slots_grown(Slots slots, uint32_t count);

/* Unsets the slots from their present count up to this one. */
static ALWAYS_INLINE void slots_widen(Slots *slots, uint32_t count) {
    if (count + 1 >= slots->capacity) *slots = slots_grown(*slots, count);
    /* Most steps gain two slots at most, which is not worth a call. */
    memset(slots->values + slots->count, 0, 2 * sizeof *slots->values);
    memset(slots->types + slots->count, SLOT_UNSET, 2);
    if (count > slots->count + 2) {
        memset(slots->values + slots->count, 0, (count - slots->count) * sizeof *slots->values);
        memset(slots->types + slots->count, SLOT_UNSET, count - slots->count);
    }
}

/* What the frame's slots are told as changes to. */
static inline Slots *past_slots(Past *past, const FrameEvent *frame) {
    Slots *slots = &past->frames[(frame->thread * FRAMES_BETWEEN_THREADS + frame->depth) % REMEMBERED_FRAMES];
    slots_widen(slots, frame->local_count + frame->operand_count);
    return slots;
}

/* Small differences of either sign become small numbers: 0, -1, 1, -2 are 0, 1, 2, 3. */
static inline uint64_t zigzag(uint64_t difference) {
    return difference << 1 ^ -(difference >> 63);
}

static inline uint64_t unzigzag(uint64_t number) {
    return number >> 1 ^ -(number & 1);
}
