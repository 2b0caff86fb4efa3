/* A VM that goes on from a checkpoint must do all that one does which has run from the start. */
#include "model/classes/lookup.h"
#include "model/folding/fold.h"
#include "replay/why/value_origin.h"
#include "support/check.h"
#include "support/comparison.h"
#include "support/driving.h"

#include <glib/gstdio.h>
#include <signal.h>
#include <sys/wait.h>

#define INPUT "a\nb\nc\nd\n"
#define WRITTEN "b\nb\nc\nd\n" /* the first letter is raised through a mapping */

enum { SPACING = 400 * 1000, LINE_OF_DESCENT = 33, LINE_OF_PRINTING = 36 };

typedef struct {
    Drive *drive;
    Debuggee *debuggee;
    Checkpoints *checkpoints;
    Breakpoints *breakpoints;
    char *log;
} Run;

static Run run_start(const char *input) {
    Run run = {.breakpoints = breakpoints_new()};
    g_close(g_file_open_tmp(NULL, &run.log, NULL), NULL);
    g_autofree char *line = g_strconcat("state -Xmx256k tests/samples/Marathon.java ", run.log, NULL);
    run.drive = drive_new(line, (SessionSetup){.is_interactive = true,
                                               .ring_size = 64 * KB,
                                               .checkpoint_spacing = SPACING,
                                               .skips_at_once = true,
                                               .breakpoints = run.breakpoints});
    run.debuggee = session_playhead(run.drive->session)->debuggee;
    run.checkpoints = &run.debuggee->checkpoints;
    run.checkpoints->most_bytes = UINT64_MAX; /* the sanitizers take much memory */
    session_type(run.drive->session, input);
    return run;
}

/* No process is left. */
static void run_clear(Run *run) {
    drive_free(run->drive);
    g_array_unref(run->breakpoints);
    assert_int_equal(g_remove(run->log), 0);
    g_free(run->log);
    assert_int_equal(waitpid(-1, NULL, WNOHANG), -1);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Run, run_clear)

static uint64_t go(const Run *run, Goal goal) {
    g_auto(Error) error = {0};
    session_go(run->drive->session, goal);
    if (!session_finish(run->drive->session, &error)) fail_msg("%s", error.message);
    return run->drive->model->step;
}

static void assert_written(const Run *run, const char *expected) {
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents(run->log, &text, NULL, NULL));
    assert_string_equal(text, expected);
}

static const Checkpoint *checkpoint_at(const Run *run, guint index) {
    return &g_array_index(run->checkpoints->all, Checkpoint, index);
}

/* Reads a source of its own up to that step, having checked where it begins. */
static Model *model_from(const Run *run, const Checkpoint *checkpoint, uint64_t step) {
    Model *model = model_new();
    Source *source = checkpoint ? source_resume(run->debuggee, checkpoint, model) : source_new(run->debuggee);
    source_skip(source, (SkipTarget){.step = step, .collection = UINT32_MAX});
    uint64_t first = UINT64_MAX;
    for (Event event; model->phase != MODEL_AT_STEP || model->step < step;) {
        if (!source_next(source, model, &event, G_TIME_SPAN_MINUTE)) continue;
        if (event.type == EVENT_SKIPPING) first = MIN(first, event.skipping.step);
        model_fold(model, &event);
    }
    source_free(source);
    if (checkpoint) assert_int_equal(first, checkpoint->step);
    return model;
}

TEST(a_checkpoint_leads_to_the_model_that_the_start_does_and_may_be_killed) {
    g_auto(Run) run = run_start(INPUT);
    run.checkpoints->most = 6;
    uint64_t step = go(&run, GOAL_END) - 1000;
    assert_int_equal(run.checkpoints->all->len, 6);
    assert_true(checkpoint_at(&run, 0)->step < step / 2);
    run.checkpoints->most = 0;
    g_autoptr(Model) expected = model_from(&run, NULL, step);
    for (guint i = 0; i < 5; i += 2) {
        g_autoptr(Model) model = model_from(&run, checkpoint_at(&run, i), step);
        assert_null(models_difference(expected, model));
        assert_string_equal(model->console.text->str, expected->console.text->str);
        assert_int_equal(model->timeline.collector_steps, expected->timeline.collector_steps);
        assert_int_equal(model->schedule.turn_count, expected->schedule.turn_count);
    }
    assert_written(&run, WRITTEN);

    step = checkpoint_at(&run, 3)->step + SPACING / 2;
    GPid child = checkpoint_at(&run, 3)->link.child;
    kill(child, SIGKILL);
    waitid(P_PID, (id_t)child, &(siginfo_t){0}, WEXITED | WNOWAIT);
    drive_to(run.drive, step);
    assert_int_equal(run.drive->model->step, step);
    assert_int_equal(run.checkpoints->all->len, 5);
}

/* The first VM finds the steps, on its way forwards. */
TEST(a_resumed_vm_stops_where_the_first_has_and_surveys_find_the_way_back) {
    g_auto(Run) run = run_start(INPUT);
    const Model *model = run.drive->model;
    drive_to_point(run.drive, "Marathon.java:33#2");
    uint64_t line = model->step;
    drive_to_point(run.drive, "Marathon.descend#2");
    uint64_t call = model->step - 1;
    drive_to_point(run.drive, "Marathon.java:24");
    assert_true(model->step > call + 2 * SPACING);
    assert_int_equal(go(&run, GOAL_OUT_BACK), call);
    go(&run, GOAL_OUT);
    go(&run, GOAL_OVER);
    assert_int_equal(model_frame_line(model_current_frame(model)), LINE_OF_DESCENT + 1);
    assert_int_equal(go(&run, GOAL_OVER_BACK), line);

    breakpoints_toggle_line(run.breakpoints, model_main_class(model), LINE_OF_PRINTING);
    go(&run, GOAL_BREAKPOINT);
    uint64_t third = go(&run, GOAL_BREAKPOINT), fourth = go(&run, GOAL_BREAKPOINT);
    assert_true(line < third && third < fourth);
    assert_int_equal(go(&run, GOAL_BREAKPOINT_BACK), third);
    assert_int_equal(go(&run, GOAL_BREAKPOINT), fourth);
    assert_written(&run, INPUT);
}

static void find_origin(SearchCursor *cursor, void *trail) {
    value_origin_find(cursor, trail);
}

static void assert_origin(const Run *run, Location place, OriginKind kind, uint64_t step) {
    const Model *model = run->drive->model;
    Trail trail = {{place, model->current.step.thread}, .asked_at = model->step, .searched_to = model->step};
    session_search(run->drive->session, find_origin, &trail, NULL);
    assert_true(session_finish(run->drive->session, NULL));
    assert_int_equal(trail.kind, kind);
    assert_int_equal(trail.step, step);
}

TEST(so_do_the_searches_for_where_a_value_came_from_and_for_a_watchpoint) {
    g_auto(Run) run = run_start(INPUT);
    const Model *model = run.drive->model;
    drive_to_point(run.drive, "Marathon.java:30");
    uint64_t store = model->step - 1;
    drive_to_point(run.drive, "Marathon.java:30#2");
    uint64_t write = model->step + 2; /* iinc, iload, putstatic */
    drive_to_point(run.drive, "Marathon.java:34");
    assert_true(model->step > write + 2 * SPACING);
    Location place = location_of_field(0, model_field_named(model_main_class(model), "lap"));
    assert_origin(&run, (Location){LOCATION_LOCAL, .depth = model_current_frame(model)->depth, .index = 2},
                  ORIGIN_STEP, store);
    assert_origin(&run, place, ORIGIN_STEP, write);
    breakpoints_toggle_watch(run.breakpoints, model, place);
    assert_int_equal(go(&run, GOAL_BREAKPOINT_BACK), write);
}

TEST(in_another_future_it_takes_the_lead_and_waits_for_input) {
    g_auto(Run) run = run_start("a\n");
    Session *session = run.drive->session;
    drive_to_point(run.drive, "Marathon.java:33#2");
    assert_true(run.checkpoints->all->len > 0);
    while (!model_next_choice(run.drive->model)) drive_steps(run.drive, 1);
    ThreadId chosen = model_next_choice(run.drive->model);
    go(&run, GOAL_OTHER_THREAD); /* which stops the first VM */
    assert_int_equal(run.drive->model->current.step.thread, chosen);
    drive_to_point(run.drive, "Marathon.java:24#2"); /* the first hit is counted in the other process */
    assert_int_equal(value_int(model_local(model_current_frame(run.drive->model), 0)), 2);

    run.checkpoints->most_bytes = 3 * process_footprint().resident / 2;
    session_go(session, GOAL_END);
    while (!session_awaits_typing(session)) assert_false(session_work(session, G_TIME_SPAN_SECOND));
    assert_written(&run, "a\n");
    session_type(session, "b\nc\nd\n");
    go(&run, GOAL_END);
    assert_written(&run, WRITTEN);
    assert_true(checkpoints_size(run.checkpoints) <= run.checkpoints->most_bytes);
    assert_int_equal(checkpoint_at(&run, run.checkpoints->all->len - 1)->link.child, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_checkpoint_leads_to_the_model_that_the_start_does_and_may_be_killed),
        cmocka_unit_test(a_resumed_vm_stops_where_the_first_has_and_surveys_find_the_way_back),
        cmocka_unit_test(so_do_the_searches_for_where_a_value_came_from_and_for_a_watchpoint),
        cmocka_unit_test(in_another_future_it_takes_the_lead_and_waits_for_input),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
