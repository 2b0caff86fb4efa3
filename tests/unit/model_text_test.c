/* The parts of the model that need no run: spelling, the console and the timeline. */
#include "model/state/spelling.h"
#include "support/check.h"

#include <float.h>
#include <math.h>

TEST(reals_are_spelled_as_java_prints_them) {
    static const struct {
        SlotType type;
        double number;
        const char *text;
    } cases[] = {
        {SLOT_DOUBLE, 0, "0.0"},
        {SLOT_DOUBLE, -0.0, "-0.0"},
        {SLOT_DOUBLE, 100, "100.0"},
        {SLOT_DOUBLE, 0.1 + 0.2, "0.30000000000000004"},
        {SLOT_DOUBLE, 0.001, "0.001"},
        {SLOT_DOUBLE, 0.00099, "9.9E-4"},
        {SLOT_DOUBLE, 9999999, "9999999.0"},
        {SLOT_DOUBLE, 1e7, "1.0E7"},
        {SLOT_DOUBLE, -12.5, "-12.5"},
        {SLOT_DOUBLE, DBL_MAX, "1.7976931348623157E308"},
        {SLOT_DOUBLE, DBL_TRUE_MIN, "4.9E-324"},
        {SLOT_DOUBLE, NAN, "NaN"},
        {SLOT_FLOAT, -INFINITY, "-Infinity"},
        {SLOT_FLOAT, 0.1, "0.1"},
        {SLOT_FLOAT, FLT_MAX, "3.4028235E38"},
        {SLOT_FLOAT, FLT_TRUE_MIN, "1.4E-45"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_text(spell_value(value_of_real(cases[i].type, cases[i].number)), cases[i].text);
    }
}

TEST(declared_types_and_sizes_are_spelled) {
    assert_text(spell_value((Value){SLOT_INT, 'Z', 1}), "true");
    assert_text(spell_value((Value){SLOT_INT, 'C', '\n'}), "'\\n'");
    assert_text(spell_value((Value){SLOT_INT, 'C', 0}), "'\\u0000'");
    assert_text(spell_value((Value){SLOT_INT, 'C', 0xd800}), "'\\ud800'");
    assert_text(spell_value((Value){SLOT_INT, 'C', 0x4e2d}), "'中'");
    assert_text(spell_value(value_of_integer(SLOT_LONG, INT64_MIN)), "-9223372036854775808");
    assert_text(spell_quoted("说\"好\"吧", 4), "\"说\\\"好\\\"…\"");
    assert_text(spell_size(1023), "1023 B");
    assert_text(spell_size(2816), "2.75 KB");
    assert_text(spell_size(1023 * KB), "1023 KB");
    assert_text(spell_size(GB), "1 GB");
}

static void print(Console *console, Stream stream, uint64_t step, const char *bytes, size_t size) {
    console_append(console, &(OutputEvent){step, stream}, (Bytes){(const uint8_t *)bytes, size});
}

TEST(the_console_holds_whole_characters_only) {
    Console console;
    console_init(&console);
    print(&console, STREAM_OUT, 1, "a\xe4\xb8", 3);
    assert_string_equal(console.text->str, "a");
    print(&console, STREAM_ERR, 2, "\xff\0!", 3);
    print(&console, STREAM_OUT, 3, "\xad", 1);
    assert_string_equal(console.text->str, "a\uFFFD\uFFFD!中");
    assert_int_equal(console.runs->len, 3);
    console_clear(&console);
}

TEST(endless_output_takes_bounded_memory) {
    static const char line[] = "第一行\n";
    enum { LINE_COUNT = 300000 };
    Console console;
    console_init(&console);
    for (uint64_t step = 0; step < LINE_COUNT; step++) print(&console, STREAM_OUT, step, line, strlen(line));
    assert_in_range(console.text->len, CONSOLE_LIMIT / 4, CONSOLE_LIMIT);
    assert_int_equal(console.dropped + console.text->len, LINE_COUNT * strlen(line));
    assert_true(g_utf8_validate(console.text->str, -1, NULL));
    assert_int_equal(g_array_index(console.runs, ConsoleRun, 0).start, 0);
    assert_int_equal(g_array_index(console.runs, ConsoleRun, console.runs->len - 1).step, LINE_COUNT - 1);
    console_clear(&console);
}

TEST(marks_are_merged_but_none_is_lost) {
    enum { MARK_COUNT = 100000 };
    Timeline timeline;
    timeline_init(&timeline);
    for (uint64_t i = 0; i < MARK_COUNT; i++) timeline_mark(&timeline, MARK_OUTPUT, 17 * i);
    const GArray *marks = timeline.marks[MARK_OUTPUT];
    assert_in_range(marks->len, TIMELINE_MARK_LIMIT / 4, TIMELINE_MARK_LIMIT);
    uint64_t total = 0;
    for (uint32_t i = 0; i < marks->len; i++) total += g_array_index(marks, Mark, i).count;
    assert_int_equal(total, MARK_COUNT);
    timeline_clear(&timeline);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reals_are_spelled_as_java_prints_them),
        cmocka_unit_test(declared_types_and_sizes_are_spelled),
        cmocka_unit_test(the_console_holds_whole_characters_only),
        cmocka_unit_test(endless_output_takes_bounded_memory),
        cmocka_unit_test(marks_are_merged_but_none_is_lost),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
