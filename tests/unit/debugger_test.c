/* Conditions, hit counts and failures, both where every step is traced and where the VM skips. */
#include "model/classes/lookup.h"
#include "model/debugger/frame_expression.h"
#include "model/debugger/line_diff.h"
#include "model/state/spelling.h"
#include "support/check.h"
#include "support/driving.h"

enum { LOOK_LINE = 36, LOOP_LINE = 45, THROWN_LINE = 15, GIVEN_UP_LINE = 50, FULL_LINE = 58 };

typedef struct {
    Drive *drive;
    const Model *model;
    Breakpoints *breakpoints;
    int gaps;
} Debugger;

static void count_gap(void *debugger, const Model *model, const Event *event) {
    ((Debugger *)debugger)->gaps += event->type == EVENT_SKIPPING && !model->is_skipping;
}

static void debugger_start(Debugger *debugger, const char *arguments, bool skips) {
    g_autofree char *line = g_strconcat("state ", arguments, NULL);
    *debugger = (Debugger){.breakpoints = breakpoints_new()};
    debugger->drive = drive_new(line, (SessionSetup){.is_interactive = true,
                                                     .ring_size = skips ? 2 * KB : 0,
                                                     .skips_at_once = skips,
                                                     .breakpoints = debugger->breakpoints,
                                                     .observer = count_gap,
                                                     .context = debugger});
    debugger->model = debugger->drive->model;
}

static void debugger_clear(Debugger *debugger) {
    drive_free(debugger->drive);
    g_array_unref(debugger->breakpoints);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Debugger, debugger_clear)

static void go(Debugger *debugger, Goal goal) {
    g_auto(Error) error = {0};
    session_go(debugger->drive->session, goal);
    assert_true(session_finish(debugger->drive->session, &error));
}

/* The value, or else the error. */
static char *evaluate(const Debugger *debugger, const char *text) {
    g_auto(Error) error = {0};
    Value value;
    return frame_evaluate(debugger->model, model_current_frame(debugger->model), text, &value, &error)
               ? spell_value(value)
               : g_strdup(error.message);
}

/* Replaces all breakpoints by one. Gives the error, or NULL. */
static char *break_at(Debugger *debugger, uint32_t line, const char *condition, const char *count) {
    g_auto(Error) error = {0};
    g_array_set_size(debugger->breakpoints, 0);
    breakpoints_toggle_source_line(debugger->breakpoints, "Conditions.java", line);
    return breakpoint_set_filter(breakpoint_at(debugger->breakpoints, 0), debugger->model, condition, count,
                                 &error)
               ? NULL
               : g_strdup(error.message);
}

/* ---- Expressions ---- */

/* The values are what java prints. */
static const char *const values[][2] = {
    {"1 + 2 * 3 - 8 / 3 % 2", "7"},
    {"2147483647 + 1", "-2147483648"},
    {"-2147483648 / -1", "-2147483648"},
    {"2147483647 + 1L", "2147483648"},
    {"-7 % 3 + (-8 >> 1) + (-8 >>> 28) + (1 << 33)", "12"},
    {"0xFFFF_FFFF + 0b11 + 010", "10"},
    {"~small & 0xff | 64 ^ 1", "67"},
    {"(byte) 200 + (int) 1e20 + (char) -1L", "-2147418170"},
    {"scale * half", "1.25"},
    {"half / 3", "0.16666667"},
    {"0.0 / 0 != 0.0 / 0", "true"},
    {"1 / 0.0 == 1 / 0.0", "true"},
    {"(char) (letter + 1)", "'c'"},
    {"letter > 'a' && '\\n' == 10 && '\\u0041' == '\\101'", "true"},
    {"flag ^ !flag ? grid[0][2] : grid[9][9]", "3"},
    {"grid.length + grid[grid[0][0]].length", "3"},
    {"list.next.next == null || list.next.next.value > 0", "true"},
    {"((Node) any).next.value", "2"},
    {"any instanceof Node && words instanceof java.util.List && !(any instanceof String)", "true"},
    {"boxed == twin", "false"},
    {"boxed == 1000 && boxed - twin == 0", "true"},
    {"colour == Colour.GREEN", "true"},
    {"total + Conditions.total + Integer.MAX_VALUE", "2147483661"},
    {"title.length() + built.length()", "13"},
    {"title.charAt(0)", "'树'"},
    {"title.equals(\"树 and leaf\") && title.endsWith(\"leaf\") && !title.contains(\"root\")", "true"},
    {"words.size() * 100 + seen.size() * 10 + queue.size()", "231"},
    {"words.get(1).startsWith(\"tw\") && !words.isEmpty()", "true"},
};

static const char *const mistakes[][2] = {
    {"", "a value is missing"},
    {"flag = true", "Write =="},
    {"small++ > 0", "may only read"},
    {"(1 + 2", ") is missing"},
    {"grid[0 > 1", "] is missing"},
    {"1 2", "“2” does not fit"},
    {"3000000000", "A long ends in L"},
    {"title.equals('ab')", "double quotes"},
    {"\"open", "is not closed"},
    {"nothing > 1", "no variable or field nothing"},
    {"list.nxt", "list has no field nxt"},
    {"list.next.next.value", "list.next.next is null"},
    {"grid[1][1]", "index 1 is out of bounds for length 1"},
    {"small / (small + 3)", "divides by zero"},
    {"list + 1", "list is not a number"},
    {"small && flag", "small is neither true nor false"},
    {"title == \"x\"", "Write title.equals(\"x\")"},
    {"title.length", "Write title.length()"},
    {"list.toString()", "cannot be called"},
};

TEST(expressions_have_the_values_of_java) {
    g_auto(Debugger) debugger;
    debugger_start(&debugger, "tests/samples/Conditions.java 0", false);
    assert_null(break_at(&debugger, LOOK_LINE, "", ""));
    go(&debugger, GOAL_BREAKPOINT);
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        assert_text(evaluate(&debugger, values[i][0]), values[i][1]);
    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++) {
        g_autofree char *message = evaluate(&debugger, mistakes[i][0]);
        assert_contains(message, mistakes[i][1]);
    }
    g_autofree char *deep = g_strnfill(100000, '('), *refusal = evaluate(&debugger, deep);
    assert_contains(refusal, "Make it shorter");
}

static void run_survey(SearchCursor *cursor, void *survey) {
    uint64_t reached;
    assert_true(cursor_survey(cursor, survey, &reached));
}

TEST(the_vm_judges_a_condition_as_the_model_does) {
    g_auto(Debugger) debugger;
    debugger_start(&debugger, "tests/samples/Conditions.java 0", false);
    go(&debugger, GOAL_END);
    assert_null(break_at(&debugger, LOOK_LINE, "", ""));
    g_autoptr(StopRequest) survey = stop_request_new();
    g_auto(Error) error = {0};
    survey->is_survey = true;
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(values); i++) {
        const char *value = values[i / 2][1];
        g_autofree char *condition =
            g_strdup_printf("(%s) %s %s%s", values[i / 2][0], i % 2 ? "==" : "!=", value,
                            strchr(value, '.')    ? "f"
                            : strlen(value) >= 10 ? "L"
                                                  : "");
        CodeStop stop = {hit_counter_new(breakpoint_location(breakpoint_at(debugger.breakpoints, 0)), 1),
                         break_filter_new(condition, "2", &error), .counts = true, .due_step = NO_STEP};
        g_array_append_val(survey->breakpoints, stop);
    }
    session_search(debugger.drive->session, run_survey, survey, NULL);
    assert_true(session_finish(debugger.drive->session, &error));
    for (guint i = 0; i < survey->breakpoints->len; i++)
        if (stop_request_breakpoint(survey, i)->hits != i % 2) fail_msg("%s", values[i / 2][0]);
}

/* ---- Conditions and hit counts ---- */

static void assert_stops_at(Debugger *debugger, Goal goal, const char *round) {
    go(debugger, goal);
    assert_true(session_has_met_breakpoint(debugger->drive->session));
    assert_text(evaluate(debugger, "i"), round);
}

static void check_conditions(const char *arguments) {
    g_auto(Debugger) debugger;
    debugger_start(&debugger, arguments, true);
    assert_null(break_at(&debugger, LOOP_LINE, "i == 3 || head.value == 99999 && counts[0] == 25000", ""));
    assert_stops_at(&debugger, GOAL_BREAKPOINT, "3");
    assert_stops_at(&debugger, GOAL_BREAKPOINT, "100000");
    assert_in_range(debugger.gaps, 1, 2); /* so the VM has not stopped for a condition that is false */
    go(&debugger, GOAL_BREAKPOINT);
    assert_int_equal(debugger.model->phase, MODEL_ENDED);
    assert_stops_at(&debugger, GOAL_BREAKPOINT_BACK, "100000");
    assert_stops_at(&debugger, GOAL_BREAKPOINT_BACK, "3");
    go(&debugger, GOAL_BREAKPOINT_BACK);
    assert_int_equal(debugger.model->step, 0);
}

TEST(a_condition_stops_at_the_same_steps_either_way) {
    check_conditions("--history 1m tests/samples/Conditions.java 150000");
    check_conditions("--history 1m -Xmixed tests/samples/Conditions.java 150000");
}

TEST(hits_count_from_the_start_wherever_the_count_is_set) {
    g_auto(Debugger) debugger;
    debugger_start(&debugger, "--history 1m tests/samples/Conditions.java 150000", true);
    assert_null(break_at(&debugger, LOOP_LINE, "", "5"));
    assert_stops_at(&debugger, GOAL_BREAKPOINT, "4");
    assert_null(break_at(&debugger, LOOP_LINE, "i % 2 == 1", "30000"));
    assert_stops_at(&debugger, GOAL_BREAKPOINT, "59999");
    assert_null(break_at(&debugger, LOOP_LINE, "", ">=100000"));
    assert_stops_at(&debugger, GOAL_BREAKPOINT, "99999");
    assert_stops_at(&debugger, GOAL_BREAKPOINT, "100000");
    assert_stops_at(&debugger, GOAL_BREAKPOINT_BACK, "99999");
    go(&debugger, GOAL_BREAKPOINT_BACK);
    assert_int_equal(debugger.model->step, 0);
    assert_stops_at(&debugger, GOAL_BREAKPOINT, "99999");

    assert_null(break_at(&debugger, LOOP_LINE, "", "20"));
    go(&debugger, GOAL_BREAKPOINT);
    assert_int_equal(debugger.model->phase, MODEL_ENDED);
    assert_stops_at(&debugger, GOAL_BREAKPOINT_BACK, "19");

    /* Steps that are gone through twice count once. */
    assert_null(break_at(&debugger, LOOP_LINE, "", "140000"));
    drive_to(debugger.drive, 1000 * 1000);
    go(&debugger, GOAL_OVER);
    go(&debugger, GOAL_START);
    assert_stops_at(&debugger, GOAL_BREAKPOINT, "139999");
}

TEST(a_wrong_condition_is_refused_or_else_stops_and_says_why) {
    g_auto(Debugger) debugger;
    debugger_start(&debugger, "tests/samples/Conditions.java 50000", true);
    assert_text(break_at(&debugger, LOOP_LINE, "cuonts[0] > 1", ""),
                "There is no variable or field cuonts here. Did you mean counts?");
    assert_text(break_at(&debugger, LOOP_LINE, "i + 1", ""),
                "i + 1 is neither true nor false. Compare it with something.");
    g_autofree char *refusal = break_at(&debugger, LOOP_LINE, "", "0");
    assert_contains(refusal, "“0” is no hit count");

    assert_null(break_at(&debugger, LOOP_LINE, "i > 40000 && head.next.value > 0", ""));
    assert_stops_at(&debugger, GOAL_BREAKPOINT, "40001");
    g_auto(Error) error = {0};
    assert_false(breakpoints_check_here(debugger.breakpoints, debugger.model, &error));
    assert_string_equal(error.message,
                        "The condition at Conditions.java:45 cannot be worked out. head.next is null.");
}

/* ---- Edits ---- */

static size_t follow(const char *before, const char *after, size_t line) {
    g_auto(GStrv) old = g_strsplit(before, "|", 0), new = g_strsplit(after, "|", 0);
    return line_after_edit((const char *const *)old, (const char *const *)new, line);
}

TEST(a_line_is_followed_through_an_edit) {
    assert_int_equal(follow("a|b|c", "x|y|a|b|c", 1), 3);
    assert_int_equal(follow("a|b|c", "b|c", 2), 1);
    assert_int_equal(follow("a|b|c", "if {|  a|  b|}|c", 1), 2);
    assert_int_equal(follow("f|a|g|b", "g|b|f|a", 1), 3);
    assert_int_equal(follow("f|i++|g|i++|h", "new|f|i++|g|more|i++|h", 3), 5);
    assert_int_equal(follow("f|i++|i++|h", "new|f|i++|i++|h", 2), 3);
    assert_int_equal(follow("a|sum += x;|c", "a|int y;|sum += x * y;|log();|c", 1), 2);
    assert_int_equal(follow("a|b||c", "a||c", 1), 2);
    assert_int_equal(follow("a|b|c", "a", 2), 0);
}

/* ---- Failures ---- */

static char *sentence_of(const Model *model) {
    g_autoptr(Explanation) explanation = explanation_new(model);
    return g_strdup(explanation->sentence);
}

static void check_failure(const char *way, bool skips, int line, const char *words) {
    g_autofree char *arguments =
        g_strdup_printf("-Xmx4m tests/samples/Failures.java %s %d", way, skips ? 20000 : 0);
    g_auto(Debugger) debugger;
    debugger_start(&debugger, arguments, skips);
    go(&debugger, GOAL_END);
    if (!model_is_at_failure(debugger.model)) fail_msg("%s does not stop", way);
    assert_int_equal(debugger.gaps > 0, skips);
    assert_int_equal(model_frame_line(model_current_frame(debugger.model)), line);
    g_autofree char *sentence = sentence_of(debugger.model);
    assert_contains(sentence, words);
    uint64_t step = debugger.model->step;
    go(&debugger, GOAL_BREAKPOINT);
    if (debugger.model->phase != MODEL_ENDED) fail_msg("%s stops twice", way);
    if (skips) return;
    go(&debugger, GOAL_START);
    go(&debugger, GOAL_END);
    assert_int_equal(debugger.model->step, step);
    go(&debugger, GOAL_START);
    drive_steps(debugger.drive, 1000 * 1000);
    assert_int_equal(debugger.model->step, step);
}

TEST(a_run_stops_once_where_a_failure_is_thrown) {
    check_failure("guarded", false, THROWN_LINE,
                  "ArithmeticException \"/ by zero\") is thrown here and nothing");
    check_failure("guarded", true, THROWN_LINE, "in main, so the thread dies");
    check_failure("retry", false, GIVEN_UP_LINE, "nothing catches it");
    check_failure("initializer", false, THROWN_LINE, "nothing catches it");
    check_failure("library", false, THROWN_LINE, "nothing catches it");
    check_failure("thread", true, THROWN_LINE, "in worker, so the thread dies");
    check_failure("execute", false, THROWN_LINE, "in pool-1-thread-1, so the thread dies");
    check_failure("memory", true, FULL_LINE, "OutOfMemoryError \"Java heap space\") is thrown here, though");
}

TEST(a_handler_that_may_loop_for_ever_keeps_its_exception) {
    g_auto(Debugger) debugger;
    debugger_start(&debugger, "--max-steps 500 tests/samples/Failures.java server 0", false);
    go(&debugger, GOAL_END);
    assert_int_equal(debugger.model->phase, MODEL_ENDED);
}

TEST(what_a_future_keeps_is_no_failure) {
    g_auto(Debugger) debugger;
    debugger_start(&debugger, "tests/samples/Failures.java submit 0", false);
    go(&debugger, GOAL_END);
    assert_int_equal(debugger.model->phase, MODEL_ENDED);
}

TEST(exceptions_are_counted_without_their_passes_through_finally) {
    for (int skips = 0; skips < 2; skips++) {
        g_auto(Debugger) debugger;
        debugger_start(&debugger, "tests/samples/Failures.java guarded 20000", skips);
        drive_to_point(debugger.drive, "exception#3");
        assert_text(
            g_strdup(
                model_object(debugger.model, debugger.model->current.unwind.exception)->class->short_name),
            "NumberFormatException");
        assert_true(debugger.gaps > 0 || !skips);
        g_auto(Error) error = {0};
        assert_true(session_go_to_point(debugger.drive->session, "exception#4", &error) &&
                    session_finish(debugger.drive->session, &error));
        assert_false(session_has_found_point(debugger.drive->session, &error));
        assert_contains(error.message, "the last time is #3");
    }
}

TEST(threads_that_outlive_main_are_named) {
    g_autoptr(Drive) pool = drive_new("state tests/samples/Failures.java forgotten 0", (SessionSetup){0});
    drive_to_point(pool, "Failures.java:82");
    g_autofree char *warning = sentence_of(pool->model);
    assert_contains(warning,
                    "will not exit yet: threads that are no daemons stay for more tasks (pool-1-thread-1, ");
    drive_to_point(pool, "end");
    assert_text(
        sentence_of(pool->model),
        "main has ended, but the JVM cannot exit: threads that are no daemons wait for tasks for ever "
        "(pool-1-thread-1, pool-1-thread-2). Call shutdown() on the pool after its last task is handed in.");

    g_autoptr(Drive) timer = drive_new("state tests/samples/Failures.java timer 0", (SessionSetup){0});
    drive_to_point(timer, "end");
    g_autofree char *advice = sentence_of(timer->model);
    assert_contains(advice, "(ticker). Call cancel() on the Timer");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(expressions_have_the_values_of_java),
        cmocka_unit_test(the_vm_judges_a_condition_as_the_model_does),
        cmocka_unit_test(a_condition_stops_at_the_same_steps_either_way),
        cmocka_unit_test(hits_count_from_the_start_wherever_the_count_is_set),
        cmocka_unit_test(a_wrong_condition_is_refused_or_else_stops_and_says_why),
        cmocka_unit_test(a_line_is_followed_through_an_edit),
        cmocka_unit_test(a_run_stops_once_where_a_failure_is_thrown),
        cmocka_unit_test(a_handler_that_may_loop_for_ever_keeps_its_exception),
        cmocka_unit_test(what_a_future_keeps_is_no_failure),
        cmocka_unit_test(exceptions_are_counted_without_their_passes_through_finally),
        cmocka_unit_test(threads_that_outlive_main_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
