/* What nobody looks at is not traced, and yet each way ends where tracing would. */
#include "model/heap/colours.h"
#include "model/lines/printed_trace.h"
#include "support/comparison.h"
#include "support/desk.h"
#include "support/driving.h"

#define LULLS "tests/samples/Lulls.java"

enum { LINE_OF_PRINTING = 13, LINE_OF_THROW = 20, LINE_OF_FOR_EACH = 32, LINE_OF_JOIN = 36 };

/* From any end of a lull, this is in its middle. */
enum { HALF_A_LULL = 360 * 1000 };

static Drive *open_lulls(const char *flags) {
    g_autofree char *line = g_strconcat("state ", flags, LULLS, NULL);
    return drive_new(line,
                     (SessionSetup){.is_interactive = true, .ring_size = 2 * KB, .skips_at_once = true});
}

static uint64_t go(Drive *drive, Goal goal) {
    session_go(drive->session, goal);
    assert_true(session_finish(drive->session, NULL));
    return drive->model->step;
}

static int line_of(const Model *model) {
    return model_frame_line(model_current_frame(model));
}

static void assert_untraced(const Session *session, uint64_t step) {
    assert_false(playhead_is_near(session_playhead(session), target_of_step(step)));
}

TEST(a_line_passes_over_the_turns_of_other_threads) {
    g_autoptr(Drive) drive = open_lulls("");
    drive_to_point(drive, "Lulls.java:36");
    uint64_t join = drive->model->step, next = go(drive, GOAL_LINE);
    assert_int_equal(line_of(drive->model), LINE_OF_JOIN + 1);
    assert_int_equal(go(drive, GOAL_LINE_BACK), join);
    assert_untraced(drive->session, join + HALF_A_LULL);
    drive_to_point(drive, "Lulls.java:37");
    assert_int_equal(drive->model->step, next);
}

TEST(the_way_out_of_a_callback_and_to_a_throw_pass_over_what_lies_between) {
    g_autoptr(Drive) drive = open_lulls("");
    drive_to_point(drive, "Lulls.accept#2");
    uint64_t call = go(drive, GOAL_OUT_BACK);
    assert_int_equal(line_of(drive->model), LINE_OF_FOR_EACH);
    assert_true(opcode_is_invoke(model_frame_instruction(model_current_frame(drive->model)).opcode));
    assert_untraced(drive->session, call + HALF_A_LULL);

    drive_to_point(drive, "Lulls.java:34");
    const char *console = drive->model->console.text->str;
    drive->view.questions.trace = printed_trace_new((uint64_t)(strstr(console, "\tat ") - console));
    drive_ask(drive, (Action){ACTION_NONE});
    assert_true(model_is_at(drive->model, EVENT_UNWIND));
    assert_int_equal(line_of(drive->model), LINE_OF_THROW);
    assert_untraced(drive->session, call + HALF_A_LULL);
}

TEST(so_does_the_way_to_a_count_that_falls_to_zero) {
    g_autoptr(Drive) drive = open_lulls("--collector reference-counting ");
    drive_to_point(drive, "Lulls.java:28");
    uint64_t first = go(drive, GOAL_COLLECTION);
    go(drive, GOAL_COLLECTION);
    assert_true(model_is_at_collection(drive->model));
    assert_in_range(line_of(drive->model), 30, 31);
    assert_int_equal(go(drive, GOAL_COLLECTION_BACK), first);
    assert_untraced(drive->session, first + HALF_A_LULL);
}

static void assert_same_marks(const Timeline *a, const Timeline *b) {
    for (MarkKind kind = 0; kind < MARK_KIND_COUNT; kind++)
        assert_int_equal(a->marks[kind]->len, b->marks[kind]->len);
}

static void assert_plays_to(Desk *desk, uint32_t key, Drive *drive, uint64_t step) {
    assert_int_equal(step_after(desk, key), step);
    drive_to(drive, step);
    g_autofree char *difference = models_difference(drive->model, model_of(desk));
    if (difference) fail_msg("%s", difference);
    assert_string_equal(model_of(desk)->console.text->str, drive->model->console.text->str);
    assert_same_marks(&model_of(desk)->timeline, &drive->model->timeline);
}

/* The desk's clock ends a leg wherever the VM happens to be. */
TEST(playing_at_full_speed_stops_at_each_breakpoint_either_way) {
    g_autoptr(Drive) drive = open_lulls("");
    uint64_t stops[2];
    for (size_t i = 0; i < G_N_ELEMENTS(stops); i++) {
        drive_steps(drive, 1);
        drive_to_point(drive, "Lulls.java:13");
        stops[i] = drive->model->step;
    }
    uint64_t end = go(drive, GOAL_END);

    g_auto(Desk) desk;
    start(&desk, LULLS, NULL);
    View *view = &player_screen(desk.player)->view;
    view->transport.speed = INFINITY;
    breakpoints_toggle_line(view->transport.breakpoints, model_main_class(model_of(&desk)), LINE_OF_PRINTING);
    assert_plays_to(&desk, ' ', drive, stops[0]);
    assert_shown(&desk, "full speed");
    assert_plays_to(&desk, ' ', drive, stops[1]);
    assert_plays_to(&desk, 'b', drive, stops[0]);
    g_array_set_size(view->transport.breakpoints, 0);
    assert_plays_to(&desk, ' ', drive, end);
    assert_plays_to(&desk, KEY_LEFT, drive, end - 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_line_passes_over_the_turns_of_other_threads),
        cmocka_unit_test(the_way_out_of_a_callback_and_to_a_throw_pass_over_what_lies_between),
        cmocka_unit_test(so_does_the_way_to_a_count_that_falls_to_zero),
        cmocka_unit_test(playing_at_full_speed_stops_at_each_breakpoint_either_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
