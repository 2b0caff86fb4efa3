/* An event is written as its code, a mask of the fields that differ from the last event of its kind, those
 * differences, and its tail. A frame's tail is written as changes to the slots last seen in its place. */
#include "events/codec.h"
#include "events/codec/fields.h"

enum {
    LONGEST_NUMBER = 10,
    LONGEST_FIELDS = 1 + (MOST_FIELDS + 2) * LONGEST_NUMBER,
    GROWTH_OF_TAIL = 2,   /* a change takes at most this many times the bytes of its slot */
    SLOTS_TO_SEARCH = 32, /* for the one that a pushed value was copied from */
};

struct Encoder {
    uint8_t *bytes;
    size_t size, capacity;
    Past past;
};

Encoder *encoder_new(void) {
    Encoder *encoder = g_new0(Encoder, 1);
    encoder_reset(encoder);
    return encoder;
}

void encoder_free(Encoder *encoder) {
    past_clear(&encoder->past);
    g_free(encoder->bytes);
    g_free(encoder);
}

Bytes encoder_bytes(const Encoder *encoder) {
    return (Bytes){encoder->bytes, encoder->size};
}

void encoder_reset(Encoder *encoder) {
    encoder->size = 0;
    past_reset(&encoder->past);
}

/* Each of the put functions returns where it stopped. This one puts seven bits in a byte, lowest first. */
static inline uint8_t *put_number(uint8_t *at, uint64_t number) {
    for (; number >= 0x80; number >>= 7) *at++ = (uint8_t)(number | 0x80);
    *at++ = (uint8_t)number;
    return at;
}

/* The size of the tail counts as the first field. */
static uint8_t *put_fields(uint8_t *at, Past *past, const Event *event, size_t tail_size) {
    Event *last = &past->last[event->type];
    if (event_is_step(event->type)) {
        last->step = past->next_step;
        past->next_step = (Step){event->step.number + 1, event->step.thread};
    }
    uint64_t differences[1 + MOST_FIELDS];
    differences[0] = (uint64_t)tail_size - last->tail.size;
    last->tail.size = tail_size;
    uint64_t mask = fields_subtract(event, last, differences + 1) << 1 | (differences[0] != 0);

    *at++ = (uint8_t)event->type;
    at = put_number(at, mask);
    for (; mask; mask &= mask - 1) at = put_number(at, zigzag(differences[__builtin_ctzll(mask)]));
    return at;
}

/* ---- Slots ---- */

/* Guesses what a load, a dup or a store has copied to the slot: a lower slot, or the top of the old stack. */
static inline bool find_copy(const Slots *slots, uint32_t slot, uint64_t value, uint8_t type,
                             uint32_t *from) {
    bool is_pushed = slot >= slots->count;
    uint32_t first = is_pushed || slots->count < 2 ? 0 : slots->count - 2,
             end = is_pushed ? MIN(slot, SLOTS_TO_SEARCH) : slots->count;
    for (*from = first; *from < end; ++*from) {
        if (slots->values[*from] == value && slots->types[*from] == type) return true;
    }
    return false;
}

static ALWAYS_INLINE uint8_t *put_change(uint8_t *at, const Slots *slots, uint32_t slot, uint32_t count,
                                         uint64_t value, uint8_t type) {
    uint64_t opening = (uint64_t)(count - 1 - slot) << CHANGE_SLOT_SHIFT | ANOTHER_CHANGE;
    uint64_t amount = zigzag(value - slots->values[slot]);
    uint32_t from;
    if (find_copy(slots, slot, value, type, &from))
        return put_number(put_number(at, opening | CHANGE_COPY << CHANGE_KIND_SHIFT), from);
    if (type == slots->types[slot] && (type != SLOT_INT || amount <= value))
        return put_number(put_number(at, opening | CHANGE_BY << CHANGE_KIND_SHIFT), amount);
    if (type == SLOT_INT && value <= UINT32_MAX)
        return put_number(put_number(at, opening | CHANGE_TO_INT << CHANGE_KIND_SHIFT),
                          zigzag((int32_t)value));
    return put_number(put_number(put_number(at, opening | CHANGE_TO << CHANGE_KIND_SHIFT), type), value);
}

/* Puts nothing if the slot stays as it is. */
static ALWAYS_INLINE uint8_t *put_slot(uint8_t *at, const Slots *slots, uint32_t slot, uint32_t count,
                                       uint64_t value, uint8_t type, uint8_t **last_change) {
    if (value == slots->values[slot] && type == slots->types[slot]) return at;
    *last_change = at;
    at = put_change(at, slots, slot, count, value, type);
    slots->values[slot] = value;
    slots->types[slot] = type;
    return at;
}

static ALWAYS_INLINE uint8_t *put_changes(uint8_t *at, Past *past, const Event *event) {
    uint32_t count = event->frame.local_count + event->frame.operand_count;
    assert(event->tail.size == count * (sizeof(uint64_t) + 1));
    Slots *remembered = past_slots(past, &event->frame), slots = *remembered;
    remembered->count = count;
    const uint64_t *values = (const uint64_t *)event->tail.data;
    const uint8_t *types = (const uint8_t *)(values + count);
    uint8_t *last_change = NULL;
    for (uint32_t slot = 0; slot < count; slot++)
        at = put_slot(at, &slots, slot, count, values[slot], types[slot], &last_change);
    if (last_change) *last_change &= ~ANOTHER_CHANGE;
    return at;
}

/* ---- Events ---- */

#define AND_IS_EXPECTED(field, highest) &&actual->field == expected.field

static inline bool is_next_instruction(const Past *past, const InstructionEvent *actual) {
    InstructionEvent expected = past->last[EVENT_INSTRUCTION].instruction;
    expected.step = past->next_step;
    return true FIELDS_OF_INSTRUCTION(AND_IS_EXPECTED);
}

/* Patching a copy of the last frame and comparing that would stall on reading it back. */
#define MAY_MOVE(field)                                         \
    (offsetof(FrameEvent, field) == offsetof(FrameEvent, pc) || \
     offsetof(FrameEvent, field) == offsetof(FrameEvent, operand_count))
#define AND_STAYS(field, highest) &&(MAY_MOVE(field) || actual->field == last->field)

static inline bool is_next_frame(const Past *past, const FrameEvent *actual) {
    const FrameEvent *last = &past->last[EVENT_FRAME].frame;
    unsigned growth = actual->operand_count - last->operand_count + GROWTH_BIAS;
    return growth <= SHORT_MASK FIELDS_OF_FRAME(AND_STAYS);
}

static ALWAYS_INLINE uint8_t *put_next_pc(uint8_t *at, FrameEvent *last, uint16_t pc,
                                          uint16_t operand_count) {
    uint64_t advance = (uint64_t)pc - last->pc;
    unsigned growth = operand_count - last->operand_count + GROWTH_BIAS;
    last->pc = pc;
    last->operand_count = operand_count;
    bool is_near = advance > 0 && advance <= SHORT_MASK;
    *at++ = NEXT_FRAME | growth << GROWTH_SHIFT | (is_near ? advance : 0);
    return is_near ? at : put_number(at, zigzag(advance));
}

static inline uint8_t *put_next_frame(uint8_t *at, Past *past, const Event *event) {
    uint8_t *changes =
        put_next_pc(at, &past->last[EVENT_FRAME].frame, event->frame.pc, event->frame.operand_count);
    uint8_t *end = put_changes(changes, past, event);
    if (end > changes) *at |= HAS_CHANGES;
    return end;
}

static NEVER_INLINE uint8_t *put_in_full(uint8_t *at, Past *past, const Event *event) {
    if (event->type == EVENT_FRAME) {
        uint8_t *has_changes = put_fields(at, past, event, 0),
                *end = put_changes(has_changes + 1, past, event);
        *has_changes = end > has_changes + 1;
        return end;
    }
    at = put_fields(at, past, event, event->tail.size);
    if (event->tail.size) memcpy(at, event->tail.data, event->tail.size);
    return at + event->tail.size;
}

static inline uint8_t *make_room(Encoder *encoder, size_t size) {
    size_t needed = encoder->size + size;
    if (G_UNLIKELY(needed > encoder->capacity)) {
        encoder->capacity = MAX(needed, 2 * encoder->capacity);
        encoder->bytes = g_realloc(encoder->bytes, encoder->capacity);
    }
    return encoder->bytes + encoder->size;
}

void encoder_add(Encoder *encoder, const Event *event) {
    Past *past = &encoder->past;
    uint8_t *at = make_room(encoder, LONGEST_FIELDS + GROWTH_OF_TAIL * event->tail.size);
    if (event->type == EVENT_INSTRUCTION && is_next_instruction(past, &event->instruction)) {
        past->next_step.number++;
        *at++ = NEXT_INSTRUCTION;
    } else if (event->type == EVENT_FRAME && is_next_frame(past, &event->frame)) {
        at = put_next_frame(at, past, event);
    } else {
        at = put_in_full(at, past, event);
    }
    encoder->size = (size_t)(at - encoder->bytes);
}

/* ---- Hops ---- */

static ALWAYS_INLINE uint8_t *put_hop(uint8_t *at, FrameEvent *last, Slots *slots, Hop hop) {
    uint8_t *first = at, *last_change = NULL;
    at = put_next_pc(at, last, hop.pc, hop.operand_count);
    uint32_t count = last->local_count + hop.operand_count;
    slots_widen(slots, count);
    if (hop.slot < count) at = put_slot(at, slots, hop.slot, count, hop.value, hop.type, &last_change);
    if (slot_type_is_wide(hop.type))
        at = put_slot(at, slots, hop.slot + 1, count, 0, SLOT_UNSET, &last_change);
    slots->count = count;
    if (last_change) {
        *last_change &= ~ANOTHER_CHANGE;
        *first |= HAS_CHANGES;
    }
    *at++ = NEXT_INSTRUCTION;
    return at;
}

bool encoder_can_add_hops(const Encoder *encoder) {
    return encoder->past.last[EVENT_FRAME].frame.thread == encoder->past.next_step.thread;
}

void encoder_add_hops(Encoder *encoder, const Hop *hops, uint32_t count) {
    Past *past = &encoder->past;
    /* Any byte that is put might change the originals, so only copies can stay in registers. */
    FrameEvent last = past->last[EVENT_FRAME].frame;
    Slots *remembered = past_slots(past, &last), slots = *remembered;
    uint8_t *at = make_room(encoder, (size_t)count * LONGEST_HOP);
    for (const Hop *hop = hops; hop < hops + count; hop++) at = put_hop(at, &last, &slots, *hop);
    past->last[EVENT_FRAME].frame.pc = last.pc;
    past->last[EVENT_FRAME].frame.operand_count = last.operand_count;
    *remembered = slots;
    past->next_step.number += count;
    encoder->size = (size_t)(at - encoder->bytes);
}
