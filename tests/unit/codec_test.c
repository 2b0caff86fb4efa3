#include "classfile/descriptor.h"
#include "events/codec.h"
#include "events/codec/fields.h"
#include "support/check.h"

enum { SEED = 11, EVENT_COUNT = 20000, MOST_SLOTS = 40 };

/* Makes up events. Most are near the one before, as in a real run, and the others use every bit. */
typedef struct {
    GRand *random;
    Event frame;
    Step step;
    uint64_t values[MOST_SLOTS];
    uint8_t types[MOST_SLOTS];
    uint64_t tail[2 * MOST_SLOTS];
} Inventor;

static uint32_t below(Inventor *inventor, uint32_t limit) {
    return (uint32_t)g_rand_int_range(inventor->random, 0, (int32_t)limit);
}

static uint64_t invent_value(Inventor *inventor, uint64_t highest) {
    uint64_t bits = (uint64_t)g_rand_int(inventor->random) << 32 | g_rand_int(inventor->random);
    bits >>= below(inventor, 64);
    if (highest == ANY_VALUE) return below(inventor, 4) ? bits : ~bits;
    return MIN(bits, highest);
}

#define INVENT_FIELD(field, highest) fields->field = invent_value(inventor, highest);
#define AS_INVENTION(CONSTANT, member, Struct, code) \
    if (type == (code)) {                            \
        __auto_type fields = &event.member;          \
        FIELDS_OF_##CONSTANT(INVENT_FIELD);          \
    }

static Event invent_fields(Inventor *inventor, EventType type) {
    Event event = {.type = type};
    EVENTS(AS_INVENTION)
    return event;
}

static Event invent_frame(Inventor *inventor) {
    if (below(inventor, 8) == 0) {
        inventor->frame = invent_fields(inventor, EVENT_FRAME);
        inventor->frame.frame.local_count %= MOST_SLOTS / 2;
    }
    FrameEvent *frame = &inventor->frame.frame;
    frame->pc += below(inventor, 12) - 2;
    frame->operand_count = (frame->operand_count + MOST_SLOTS + below(inventor, 11) - 5) % (MOST_SLOTS / 2);
    for (uint32_t changes = below(inventor, 8); changes > 0; changes--) {
        uint32_t slot = below(inventor, MOST_SLOTS), from = below(inventor, MOST_SLOTS);
        bool is_copy = below(inventor, 2);
        inventor->values[slot] = is_copy ? inventor->values[from] : invent_value(inventor, ANY_VALUE);
        inventor->types[slot] = is_copy ? inventor->types[from] : below(inventor, SLOT_RETURN_ADDRESS + 1);
    }
    size_t count = frame->local_count + frame->operand_count;
    memcpy(inventor->tail, inventor->values, count * sizeof(uint64_t));
    memcpy(inventor->tail + count, inventor->types, count);
    inventor->frame.tail = (Bytes){(uint8_t *)inventor->tail, count * (sizeof(uint64_t) + 1)};
    return inventor->frame;
}

static Event invent(Inventor *inventor) {
    EventType type = below(inventor, 3) ? EVENT_FRAME : below(inventor, EVENT_TYPE_LIMIT);
    if (type == EVENT_FRAME) return invent_frame(inventor);
    if (fields_count(type) == 0) {
        inventor->step.number++;
        return (Event){EVENT_INSTRUCTION, .step = inventor->step};
    }
    Event event = invent_fields(inventor, type);
    if (type != EVENT_INSTRUCTION)
        event.tail = (Bytes){(uint8_t *)inventor->values, below(inventor, sizeof inventor->values)};
    return event;
}

static void assert_same_event(const Event *actual, Event expected) {
    assert_int_equal(actual->type, expected.type);
    uint64_t differences[MOST_FIELDS] = {0}, none[MOST_FIELDS] = {0};
    fields_subtract(actual, &expected, differences);
    assert_memory_equal(differences, none, sizeof none);
    assert_int_equal(actual->tail.size, expected.tail.size);
    assert_int_equal((uintptr_t)actual->tail.data % 8, 0);
    if (expected.tail.size) assert_memory_equal(actual->tail.data, expected.tail.data, expected.tail.size);
}

static void assert_comes_back(Encoder *encoder, Decoder *decoder, Event event) {
    encoder_add(encoder, &event);
    Event decoded;
    assert_int_equal(decoder_next(decoder, encoder_bytes(encoder), &decoded), DECODED_EVENT);
    assert_same_event(&decoded, event);
    assert_int_equal(decoder_next(decoder, encoder_bytes(encoder), &decoded), DECODED_ALL);
}

TEST(every_event_comes_back_while_the_run_grows_and_after_a_reset) {
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    Inventor inventor = {random, .frame = {EVENT_FRAME}};
    g_autoptr(Encoder) encoder = encoder_new();
    for (int run = 0; run < 4; run++) {
        g_autoptr(Decoder) decoder = decoder_new();
        encoder_reset(encoder);
        for (int i = 0; i < EVENT_COUNT; i++) assert_comes_back(encoder, decoder, invent(&inventor));
    }
}

TEST(the_largest_frame_and_a_long_tail_come_back) {
    g_autoptr(Encoder) encoder = encoder_new();
    g_autoptr(Decoder) decoder = decoder_new();
    size_t count = 2 * UINT16_MAX;
    g_autofree uint64_t *tail = g_malloc(4 * MB);
    for (size_t i = 0; i < 4 * MB / sizeof *tail; i++) tail[i] = ~i;
    assert_comes_back(encoder, decoder,
                      (Event){EVENT_CLASS_FILE, {(uint8_t *)tail, 4 * MB}, .class_file = {1}});
    memset(tail + count, SLOT_DOUBLE, count);
    assert_comes_back(encoder, decoder,
                      (Event){EVENT_FRAME,
                              {(uint8_t *)tail, count * (sizeof *tail + 1)},
                              .frame = {.local_count = UINT16_MAX, .operand_count = UINT16_MAX}});
}

TEST(a_load_takes_four_bytes) {
    g_autoptr(Encoder) encoder = encoder_new();
    uint64_t before[] = {123456789, SLOT_INT}, after[] = {123456789, 123456789, SLOT_INT << 8 | SLOT_INT};
    encoder_add(encoder, &(Event){EVENT_FRAME, {(uint8_t *)before, 9}, .frame = {1, 5, 70, 20, 1, 0, true}});
    encoder_add(encoder, &(Event){EVENT_INSTRUCTION, .step = {1000000, 1}});
    size_t size = encoder_bytes(encoder).size;
    encoder_add(encoder, &(Event){EVENT_FRAME, {(uint8_t *)after, 18}, .frame = {1, 5, 70, 21, 1, 1, true}});
    encoder_add(encoder, &(Event){EVENT_INSTRUCTION, .step = {1000001, 1}});
    assert_int_equal(encoder_bytes(encoder).size - size, 4);
}

TEST(what_is_no_event_is_damage) {
    static const struct {
        size_t size;
        uint8_t bytes[8];
    } cases[] = {
        {2, {EVENT_KEYFRAME - 1, 0}},                 /* no such code */
        {1, {EVENT_OUTPUT}},                          /* it ends too soon */
        {4, {EVENT_OUTPUT, 1, 2 * 2, 'a'}},           /* and so does its tail */
        {3, {EVENT_OUTPUT, 1, 1}},                    /* a tail of -1 bytes */
        {3, {EVENT_OUTPUT, 4, 2 * (STREAM_ERR + 1)}}, /* no such stream */
        {3, {EVENT_INPUT, 2, 2 * 2}},                 /* neither true nor false */
        {3, {EVENT_UNLOADED, 2, 1}},                  /* an id of -1 */
        {3, {EVENT_GATE, 0x40, 0}},                   /* no such field */
        {3, {0xe1, 0, 0}},                            /* no such slot */
        {3, {0xe9, 2, 1}},                            /* none to copy */
        {4, {0xe9, 6, SLOT_RETURN_ADDRESS + 1, 0}},   /* no such type */
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Decoder) decoder = decoder_new();
        Event event;
        if (decoder_next(decoder, (Bytes){cases[i].bytes, cases[i].size}, &event) != DECODED_DAMAGE)
            fail_msg("case %zu was accepted", i);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_event_comes_back_while_the_run_grows_and_after_a_reset),
        cmocka_unit_test(the_largest_frame_and_a_long_tail_come_back),
        cmocka_unit_test(a_load_takes_four_bytes),
        cmocka_unit_test(what_is_no_event_is_damage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
