/* Undoes encoder.c. Any bytes at all give either damage, or events whose fields are within their ranges. */
#include "events/codec.h"
#include "events/codec/fields.h"

struct Decoder {
    size_t position;
    uint8_t *tail;
    size_t tail_capacity;
    Past past;
};

typedef struct {
    const uint8_t *at, *end;
    bool has_overrun;
} Cursor;

Decoder *decoder_new(void) {
    Decoder *decoder = g_new0(Decoder, 1);
    decoder_reset(decoder);
    return decoder;
}

void decoder_free(Decoder *decoder) {
    past_clear(&decoder->past);
    g_free(decoder->tail);
    g_free(decoder);
}

void decoder_reset(Decoder *decoder) {
    decoder->position = 0;
    past_reset(&decoder->past);
}

static ALWAYS_INLINE uint64_t take_number(Cursor *cursor) {
    if (G_LIKELY(cursor->at < cursor->end && *cursor->at < 0x80)) return *cursor->at++;
    uint64_t number = 0;
    for (unsigned shift = 0; shift < 64 && cursor->at < cursor->end; shift += 7) {
        uint8_t byte = *cursor->at++;
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80) return number;
    }
    cursor->has_overrun = true;
    return 0;
}

/* ---- Slots ---- */

static ALWAYS_INLINE bool take_change(Cursor *cursor, Slots *slots, uint32_t count, uint64_t opening) {
    if (opening >> CHANGE_SLOT_SHIFT >= count) return false;
    uint32_t slot = count - 1 - (uint32_t)(opening >> CHANGE_SLOT_SHIFT);
    uint64_t number = take_number(cursor);
    switch ((ChangeKind)(opening >> CHANGE_KIND_SHIFT & CHANGE_KIND_MASK)) {
    case CHANGE_BY: slots->values[slot] += unzigzag(number); break;
    case CHANGE_COPY:
        if (number >= MAX(count, slots->count)) return false;
        slots->values[slot] = slots->values[number];
        slots->types[slot] = slots->types[number];
        break;
    case CHANGE_TO_INT:
        slots->values[slot] = (uint32_t)unzigzag(number);
        slots->types[slot] = SLOT_INT;
        break;
    case CHANGE_TO:
        if (number > SLOT_RETURN_ADDRESS) return false;
        slots->values[slot] = take_number(cursor);
        slots->types[slot] = (uint8_t)number;
        break;
    }
    return true;
}

/* The remembered values serve as the tail, once the types have been put behind them. */
static ALWAYS_INLINE bool take_slots(Cursor *cursor, Past *past, bool has_changes, Event *event) {
    Slots *slots = past_slots(past, &event->frame);
    uint32_t count = event->frame.local_count + event->frame.operand_count;
    while (has_changes) {
        uint64_t opening = take_number(cursor);
        if (!take_change(cursor, slots, count, opening)) return false;
        has_changes = opening & ANOTHER_CHANGE;
    }
    slots->count = count;
    memcpy(slots->values + count, slots->types, count);
    event->tail = (Bytes){(const uint8_t *)slots->values, count * (sizeof(uint64_t) + 1)};
    return true;
}

/* ---- Events ---- */

static inline bool take_next_instruction(Past *past, Event *event) {
    event->type = EVENT_INSTRUCTION;
    event->tail = (Bytes){0};
    event->instruction = past->last[EVENT_INSTRUCTION].instruction;
    event->step = past->next_step;
    return past->next_step.number++ <= MOST_STEPS;
}

static ALWAYS_INLINE bool take_next_frame(Cursor *cursor, Past *past, uint8_t first, Event *event) {
    FrameEvent *last = &past->last[EVENT_FRAME].frame;
    uint16_t pc = last->pc + (first & SHORT_MASK ? first & SHORT_MASK : unzigzag(take_number(cursor)));
    uint16_t operand_count = last->operand_count + (first >> GROWTH_SHIFT & SHORT_MASK) - GROWTH_BIAS;
    event->type = EVENT_FRAME;
    event->frame = *last;
    event->frame.pc = last->pc = pc;
    event->frame.operand_count = last->operand_count = operand_count;
    return take_slots(cursor, past, first & HAS_CHANGES, event);
}

static bool take_fields(Cursor *cursor, Past *past, Event *last) {
    uint64_t differences[MOST_FIELDS], mask = take_number(cursor);
    size_t count = fields_count(last->type);
    if (mask & 1) last->tail.size += unzigzag(take_number(cursor));
    mask >>= 1;
    if (mask >> count) return false;
    for (size_t i = 0; i < count; i++) differences[i] = mask >> i & 1 ? unzigzag(take_number(cursor)) : 0;
    if (event_is_step(last->type)) last->step = past->next_step;
    if (!fields_add(last, differences)) return false;
    if (event_is_step(last->type)) past->next_step = (Step){last->step.number + 1, last->step.thread};
    return true;
}

static bool take_tail(Cursor *cursor, Decoder *decoder, size_t size, Event *event) {
    if (size > (size_t)(cursor->end - cursor->at)) return false;
    if (size >= decoder->tail_capacity) {
        decoder->tail_capacity = size + 1;
        decoder->tail = g_realloc(decoder->tail, decoder->tail_capacity);
    }
    event->tail = (Bytes){memcpy(decoder->tail, cursor->at, size), size};
    cursor->at += size;
    return true;
}

static bool take_in_full(Cursor *cursor, Decoder *decoder, uint8_t code, Event *event) {
    if (fields_count(code) == 0) return false;
    Event *last = &decoder->past.last[code];
    if (!take_fields(cursor, &decoder->past, last)) return false;
    event_copy(event, last);
    if (code == EVENT_FRAME) return take_slots(cursor, &decoder->past, take_number(cursor), event);
    return take_tail(cursor, decoder, last->tail.size, event);
}

static inline Decoded finish(Decoder *decoder, Bytes bytes, const Cursor *cursor, bool is_sound) {
    decoder->position = (size_t)(cursor->at - bytes.data);
    return is_sound && !cursor->has_overrun ? DECODED_EVENT : DECODED_DAMAGE;
}

/* Apart from the short forms, so that those can keep their cursor in registers. */
static NEVER_INLINE Decoded decode_in_full(Decoder *decoder, Bytes bytes, Event *event) {
    Cursor cursor = {bytes.data + decoder->position + 1, bytes.data + bytes.size, false};
    return finish(decoder, bytes, &cursor, take_in_full(&cursor, decoder, cursor.at[-1], event));
}

Decoded decoder_next(Decoder *decoder, Bytes bytes, Event *event) {
    if (decoder->position >= bytes.size) return DECODED_ALL;
    Cursor cursor = {bytes.data + decoder->position, bytes.data + bytes.size, false};
    uint8_t first = *cursor.at++;
    if (first == NEXT_INSTRUCTION)
        return finish(decoder, bytes, &cursor, take_next_instruction(&decoder->past, event));
    if (first & NEXT_FRAME)
        return finish(decoder, bytes, &cursor, take_next_frame(&cursor, &decoder->past, first, event));
    return decode_in_full(decoder, bytes, event);
}
