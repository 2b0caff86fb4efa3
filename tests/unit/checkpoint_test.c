/* A VM that goes on from a checkpoint must do all that one does which has run from the start. */
#include "model/folding/fold.h"
#include "support/check.h"
#include "support/comparison.h"
#include "support/driving.h"

#include <glib/gstdio.h>
#include <signal.h>
#include <sys/wait.h>

#define INPUT "a\nb\nc\nd\n"
#define WRITTEN "b\nb\nc\nd\n" /* the first letter is raised through a mapping */

enum { SPACING = 300 * 1000, LINE_OF_PRINTING = 36, LINE_AFTER_DESCENT = 34 };

typedef struct {
    Drive *drive;
    Checkpoints *checkpoints;
    char *log;
} Run;

/* Only the first takes checkpoints. */
typedef struct {
    Run resumed, plain;
    Breakpoints *breakpoints;
} Pair;

static Run run_start(Breakpoints *breakpoints, uint64_t spacing, const char *input) {
    Run run = {0};
    g_close(g_file_open_tmp(NULL, &run.log, NULL), NULL);
    g_autofree char *line = g_strconcat("state -Xmx256k tests/samples/Marathon.java ", run.log, NULL);
    run.drive = drive_new(line, (SessionSetup){.is_interactive = true,
                                               .ring_size = 4 * KB,
                                               .checkpoint_spacing = spacing,
                                               .skips_at_once = true,
                                               .breakpoints = breakpoints});
    run.checkpoints = &session_playhead(run.drive->session)->debuggee->checkpoints;
    run.checkpoints->most_bytes = UINT64_MAX; /* the sanitizers take much memory */
    session_type(run.drive->session, input);
    return run;
}

static void run_clear(Run *run) {
    drive_free(run->drive);
    assert_int_equal(g_remove(run->log), 0);
    g_free(run->log);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Run, run_clear)

static Pair pair_start(void) {
    Breakpoints *breakpoints = breakpoints_new();
    return (Pair){run_start(breakpoints, SPACING, INPUT), run_start(breakpoints, UINT32_MAX, INPUT),
                  breakpoints};
}

static void pair_clear(Pair *pair) {
    run_clear(&pair->resumed);
    run_clear(&pair->plain);
    g_array_unref(pair->breakpoints);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pair, pair_clear)

static uint64_t run_go(const Run *run, Goal goal) {
    g_auto(Error) error = {0};
    session_go(run->drive->session, goal);
    if (!session_finish(run->drive->session, &error)) fail_msg("%s", error.message);
    return run->drive->model->step;
}

static uint64_t assert_alike(const Pair *pair) {
    const Model *resumed = pair->resumed.drive->model, *plain = pair->plain.drive->model;
    assert_int_equal(resumed->step, plain->step);
    assert_string_equal(resumed->console.text->str, plain->console.text->str);
    assert_int_equal(resumed->timeline.collection_count, plain->timeline.collection_count);
    assert_int_equal(resumed->schedule.turn_count, plain->schedule.turn_count);
    assert_int_equal(resumed->heap.next_object, plain->heap.next_object);
    return resumed->step;
}

static uint64_t go(const Pair *pair, Goal goal) {
    run_go(&pair->resumed, goal);
    run_go(&pair->plain, goal);
    return assert_alike(pair);
}

static void seek(const Pair *pair, uint64_t step) {
    drive_to(pair->resumed.drive, step);
    drive_to(pair->plain.drive, step);
    assert_int_equal(assert_alike(pair), step);
}

static void assert_written(const Run *run, const char *expected) {
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents(run->log, &text, NULL, NULL));
    assert_string_equal(text, expected);
}

/* Reads a source of its own up to that step. `first` is lowered to where its skip has begun. */
static Model *model_from(Debuggee *debuggee, const Checkpoint *checkpoint, uint64_t step, uint64_t *first) {
    Model *model = model_new();
    Source *source = checkpoint ? source_resume(debuggee, checkpoint, model) : source_new(debuggee);
    source_skip(source, (SkipTarget){.step = step, .collection = UINT32_MAX});
    for (Event event; model->phase != MODEL_AT_STEP || model->step < step;) {
        if (!source_next(source, model, &event, G_TIME_SPAN_MINUTE)) continue;
        if (event.type == EVENT_SKIPPING) *first = MIN(*first, event.skipping.step);
        model_fold(model, &event);
    }
    source_free(source);
    return model;
}

TEST(each_checkpoint_leads_to_the_model_that_the_start_does) {
    g_auto(Run) run = run_start(NULL, SPACING, INPUT);
    uint64_t step = run_go(&run, GOAL_END) - 200 * 1000, first = 0;
    run.checkpoints->spacing = UINT32_MAX;
    Debuggee *debuggee = session_playhead(run.drive->session)->debuggee;
    g_autoptr(Model) expected = model_from(debuggee, NULL, step, &first);
    assert_true(run.checkpoints->all->len >= 8);
    for (guint i = 0; i < 8; i += 3) {
        const Checkpoint *checkpoint = &g_array_index(run.checkpoints->all, Checkpoint, i);
        first = UINT64_MAX;
        g_autoptr(Model) model = model_from(debuggee, checkpoint, step, &first);
        assert_int_equal(first, checkpoint->step);
        assert_null(models_difference(expected, model));
        assert_string_equal(model->console.text->str, expected->console.text->str);
    }
    assert_written(&run, WRITTEN);
}

TEST(a_resumed_vm_stops_at_breakpoints_and_surveys_them) {
    g_auto(Pair) pair = pair_start();
    uint64_t end = go(&pair, GOAL_END);
    seek(&pair, end / 3);
    const ModelClass *class = model_main_class(pair.plain.drive->model);
    breakpoints_toggle_line(pair.breakpoints, class, LINE_OF_PRINTING);
    uint64_t second = go(&pair, GOAL_BREAKPOINT), third = go(&pair, GOAL_BREAKPOINT);
    assert_true(end / 3 < second && second < third && third < end);
    assert_int_equal(go(&pair, GOAL_BREAKPOINT_BACK), second);
    assert_in_range(go(&pair, GOAL_BREAKPOINT_BACK), 1, end / 3);
    assert_int_equal(go(&pair, GOAL_BREAKPOINT_BACK), 0);
    assert_written(&pair.resumed, WRITTEN);
}

TEST(going_back_over_a_long_call_or_out_of_one_ends_where_it_began) {
    g_auto(Run) run = run_start(NULL, SPACING, INPUT);
    drive_to_point(run.drive, "Marathon.java:33#2");
    uint64_t line = run.drive->model->step;
    assert_true(run_go(&run, GOAL_OVER) > line + 2 * ALWAYS_TRACED);
    assert_int_equal(model_frame_line(model_current_frame(run.drive->model)), LINE_AFTER_DESCENT);
    assert_int_equal(run_go(&run, GOAL_OVER_BACK), line);

    drive_to_point(run.drive, "Marathon.descend#2");
    uint64_t call = run.drive->model->step - 1;
    drive_to_point(run.drive, "Marathon.java:24");
    assert_int_equal(run_go(&run, GOAL_OUT_BACK), call);
}

TEST(a_resumed_vm_takes_the_lead_in_another_future) {
    g_auto(Pair) pair = pair_start();
    uint64_t step = go(&pair, GOAL_END) / 4;
    drive_to(pair.plain.drive, step);
    while (!model_next_choice(pair.plain.drive->model)) drive_to(pair.plain.drive, step += 1000);
    seek(&pair, step);
    assert_int_equal(go(&pair, GOAL_OTHER_THREAD), step);
    assert_in_range(pair.resumed.checkpoints->all->len, 1, 3);
    go(&pair, GOAL_END);
    assert_written(&pair.resumed, WRITTEN);
    assert_true(pair.resumed.checkpoints->all->len >= 8);
    seek(&pair, 3 * step);
}

TEST(it_waits_for_input_and_writes_what_is_new) {
    g_auto(Run) run = run_start(NULL, SPACING, "a\n");
    Session *session = run.drive->session;
    drive_to_point(run.drive, "Marathon.java:33#2");
    while (!model_next_choice(run.drive->model)) drive_steps(run.drive, 1);
    run_go(&run, GOAL_OTHER_THREAD); /* which stops the first VM */
    session_go(session, GOAL_END);
    while (!session_awaits_typing(session)) assert_false(session_work(session, G_TIME_SPAN_SECOND));
    assert_written(&run, "a\n");
    session_type(session, "b\nc\nd\n");
    run_go(&run, GOAL_END);
    assert_written(&run, WRITTEN);
}

TEST(they_keep_their_limits_and_may_be_killed) {
    Run run = run_start(NULL, SPACING / 4, INPUT);
    run.checkpoints->most = 6;
    uint64_t end = run_go(&run, GOAL_END);
    assert_int_equal(run.checkpoints->all->len, 6);
    assert_non_null(
        checkpoints_find(run.checkpoints, (SkipTarget){.step = end / 2, .collection = UINT32_MAX}));
    for (guint i = 0; i < 6; i++) {
        GPid child = g_array_index(run.checkpoints->all, Checkpoint, i).link.child;
        kill(child, SIGKILL);
        waitid(P_PID, (id_t)child, &(siginfo_t){0}, WEXITED | WNOWAIT);
    }
    drive_to(run.drive, end - 600 * 1000);
    assert_int_equal(run.drive->model->step, end - 600 * 1000);

    run.checkpoints->most = MOST_CHECKPOINTS;
    run.checkpoints->most_bytes = 5 * process_footprint().resident / 4;
    checkpoints_truncate(run.checkpoints, 0);
    drive_to(run.drive, end / 2);
    assert_true(run.checkpoints->all->len > 0);
    assert_true(checkpoints_size(run.checkpoints) <= run.checkpoints->most_bytes);
    run_clear(&run);
    assert_int_equal(waitpid(-1, NULL, WNOHANG), -1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_checkpoint_leads_to_the_model_that_the_start_does),
        cmocka_unit_test(a_resumed_vm_stops_at_breakpoints_and_surveys_them),
        cmocka_unit_test(going_back_over_a_long_call_or_out_of_one_ends_where_it_began),
        cmocka_unit_test(a_resumed_vm_takes_the_lead_in_another_future),
        cmocka_unit_test(it_waits_for_input_and_writes_what_is_new),
        cmocka_unit_test(they_keep_their_limits_and_may_be_killed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
