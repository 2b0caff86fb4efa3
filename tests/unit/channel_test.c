#include "events/channel.h"
#include "events/ring.h"
#include "support/check.h"

enum { EVENT_COUNT = 2000, MAX_TAIL = 300, SEED = 7 };

static Bytes random_tail(GRand *random, uint8_t buffer[MAX_TAIL]) {
    size_t size = (size_t)g_rand_int_range(random, 0, MAX_TAIL);
    for (size_t i = 0; i < size; i++) buffer[i] = (uint8_t)g_rand_int(random);
    return (Bytes){buffer, size};
}

static void *send_events(void *channel) {
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    uint8_t buffer[MAX_TAIL];
    for (uint64_t i = 0; i < EVENT_COUNT; i++) {
        channel_send(
            channel,
            &(Event){.type = EVENT_OUTPUT, .tail = random_tail(random, buffer), .output = {i, STREAM_OUT}});
    }
    channel_flush(channel);
    return NULL;
}

TEST(events_arrive_whole_and_in_order_through_any_ring) {
    static const size_t sizes[] = {61, 4096, MB};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        Channel *channel = channel_new(sizes[i]);
        GThread *sender = g_thread_new("sender", send_events, channel);
        g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
        Event event;
        for (uint64_t number = 0; number < EVENT_COUNT; number++) {
            uint8_t buffer[MAX_TAIL];
            Bytes expected = random_tail(random, buffer);
            assert_true(channel_receive(channel, &event, G_TIME_SPAN_MINUTE));
            assert_int_equal(event.output.step, number);
            assert_int_equal(event.tail.size, expected.size);
            assert_memory_equal(event.tail.data, expected.data, expected.size);
        }
        g_thread_join(sender);
        assert_false(channel_receive(channel, &event, 0));
        channel_free(channel);
    }
}

TEST(closing_frees_a_sender_that_waits) {
    Channel *channel = channel_new(16);
    GThread *sender = g_thread_new("sender", send_events, channel);
    Event event;
    assert_true(channel_receive(channel, &event, G_TIME_SPAN_MINUTE));
    channel_close(channel);
    g_thread_join(sender);
    assert_true(channel_is_closed(channel));
    channel_free(channel);
}

TEST(a_ring_wraps_around) {
    Ring *ring = ring_new(8);
    uint8_t read[8];
    ring_write(ring, (const uint8_t *)"abcde", 5);
    assert_int_equal(ring_read(ring, read, 4, 0), 4);
    ring_write(ring, (const uint8_t *)"fghijkl", 7);
    size_t count = ring_read(ring, read, sizeof read, 0);
    count += ring_read(ring, read + count, sizeof read - count, 0);
    assert_int_equal(count, 8);
    assert_memory_equal(read, "efghijkl", 8);
    ring_free(ring);
}

TEST(a_skip_is_taken_only_before_its_target) {
    Channel *channel = channel_new(KB);
    SkipTarget target;
    channel_skip(channel, (SkipTarget){.step = 100, .collection = UINT32_MAX});
    assert_false(channel_take_skip(channel, (SkipTarget){.step = 101, .object = 1}, &target, NULL));
    assert_false(channel_end_skip(channel));
    channel_skip(channel, (SkipTarget){.step = 100, .collection = UINT32_MAX});
    assert_true(channel_take_skip(channel, (SkipTarget){.step = 50, .object = 1}, &target, NULL));
    assert_int_equal(target.step, 100);
    assert_true(channel_end_skip(channel));
    assert_false(channel_is_skipping(channel));
    channel_free(channel);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(events_arrive_whole_and_in_order_through_any_ring),
        cmocka_unit_test(closing_frees_a_sender_that_waits),
        cmocka_unit_test(a_ring_wraps_around),
        cmocka_unit_test(a_skip_is_taken_only_before_its_target),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
