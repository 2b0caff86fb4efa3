/* What is said about each line, and that it is the same however the line was reached. */
#include "model/debugger/frame_expression.h"
#include "model/lines/line_stops.h"
#include "model/state/spelling.h"
#include "support/check.h"
#include "support/driving.h"

#define STATEMENTS "tests/samples/Statements.java"

static Drive *drive_by_lines(const char *command_line, SessionSetup setup) {
    Drive *drive = drive_new(command_line, setup);
    drive->view.kind = VIEW_OBJECTS;
    return drive;
}

static const Line *line_of(Drive *drive) {
    drive_ask(drive, (Action){ACTION_NONE});
    const Line *line = view_line(&drive->view, drive->model);
    assert_non_null(line);
    return line;
}

static const Line *next_line(Drive *drive) {
    session_go_lines(drive->session, 1);
    return line_of(drive);
}

static char *text_of(const Line *line) {
    return g_strdup_printf("%d: %s", line->number, line->sentence);
}

/* The debugger's evaluator works from the text alone, so it checks both the text and the value. */
static size_t check_values(const Model *model, const Line *line) {
    const ModelFrame *frame = thread_line_frame(model_current_thread(model));
    size_t checked = 0;
    for (uint32_t i = 0; i < line->values->len; i++) {
        const LineValue *listed = &g_array_index(line->values, LineValue, i);
        g_auto(Error) error = {0};
        Value value;
        if (!frame_evaluate(model, frame, listed->expression, &value, &error) || value.type == SLOT_REF)
            continue;
        assert_text(spell_value(value), listed->value);
        checked++;
    }
    return checked;
}

static bool only_reads(const Line *line) {
    for (uint32_t i = 0; i < line->writes->len; i++) {
        const Location *written = &g_array_index(line->writes, Location, i);
        for (uint32_t j = 0; j < line->reads->len; j++)
            if (memcmp(written, &g_array_index(line->reads, Location, j), sizeof *written) == 0) return false;
    }
    return true;
}

TEST(each_line_has_its_sentence_and_values_in_both_directions) {
    g_autofree char *file = NULL;
    assert_true(g_file_get_contents("tests/samples/Statements.txt", &file, NULL, NULL));
    g_auto(GStrv) expected = g_strsplit(g_strchomp(file), "\n", -1);
    g_autoptr(Drive) drive = drive_by_lines(STATEMENTS, (SessionSetup){.looks_ahead = true});
    size_t count = g_strv_length(expected);
    assert_text(text_of(line_of(drive)), expected[0]);
    size_t checked = 0;
    for (size_t i = 1; i < count; i++) {
        ModelFrame before = *thread_line_frame(model_current_thread(drive->model));
        const Line *line = next_line(drive);
        const ModelFrame *frame = thread_line_frame(model_current_thread(drive->model));
        assert_text(text_of(line), expected[i]);
        if (frame && frame->depth == before.depth && frame->method == before.method && only_reads(line))
            checked += check_values(drive->model, line);
    }
    assert_true(checked >= 30);
    assert_int_equal(drive->model->phase, MODEL_ENDED);
    for (size_t i = count - 1, stride = 1; i >= stride; i -= stride, stride = stride % 9 + 1) {
        session_go_back_lines(drive->session, stride);
        assert_text(text_of(line_of(drive)), expected[i - stride]);
    }
}

TEST(the_sentence_follows_the_language) {
    g_autoptr(Drive) drive = drive_by_lines(STATEMENTS, (SessionSetup){.looks_ahead = true});
    drive_to_point(drive, "Statements.java:78");
    assert_contains(line_of(drive)->sentence, "list was the Node with 9, and is now the Node with 7.");
    language_set(LANGUAGE_CHINESE);
    g_autofree char *sentence = g_strdup(line_of(drive)->sentence);
    language_set(LANGUAGE_ENGLISH);
    assert_contains(sentence, "list 原来是含 9 的 Node，现在是含 7 的 Node。");
}

TEST(a_step_by_lines_follows_whichever_thread_runs) {
    g_autoptr(Drive) drive =
        drive_by_lines("tests/scenes/Pipeline.java", (SessionSetup){.looks_ahead = true});
    drive_to_point(drive, "Pipeline.java:19#3");
    uint64_t step = drive->model->step;
    assert_string_equal(next_line(drive)->sentence,
                        "queue.put(i * 10) has not returned yet. Now the thread consumer runs.");
    assert_contains(next_line(drive)->sentence, "queue.take() changes queue from [10, 20] to [20].");
    session_go_back_lines(drive->session, 2);
    line_of(drive);
    assert_int_equal(drive->model->step, step);
}

static char *calls_at(Drive *drive) {
    const Line *line = line_of(drive);
    const CallLog *log = view_calls(&drive->view, drive->model);
    const Call *call = call_at(log, call_log_latest(log, 0, drive->model->step));
    assert_in_range(log->calls->len, 1, CALL_ERA);
    return g_strdup_printf("%s %s(%s) at %" PRIu64 ", since %" PRIu64, line->sentence, call->name,
                           call->labels, call->first_step, log->first_step);
}

TEST(a_skip_leaves_the_line_and_the_calls_as_they_are) {
    enum { FAR = 2 * CALL_ERA + 1000 };
    g_autoptr(Drive) traced =
        drive_by_lines("tests/scenes/Fibonacci.java large", (SessionSetup){.looks_ahead = true});
    g_autoptr(Drive) skipped =
        drive_by_lines("tests/scenes/Fibonacci.java large", (SessionSetup){.skips_at_once = true});
    drive_steps(traced, FAR);
    drive_to(skipped, FAR);
    g_autofree char *expected = calls_at(traced);
    assert_text(calls_at(skipped), expected);
    assert_int_equal(view_calls(&skipped->view, skipped->model)->first_step, CALL_ERA);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_line_has_its_sentence_and_values_in_both_directions),
        cmocka_unit_test(a_step_by_lines_follows_whichever_thread_runs),
        cmocka_unit_test(a_skip_leaves_the_line_and_the_calls_as_they_are),
        cmocka_unit_test(the_sentence_follows_the_language),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
