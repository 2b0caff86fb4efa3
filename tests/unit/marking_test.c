/* G1's concurrent marking: who takes the next step, and what its write barrier is for. */
#include "model/explain/explanation.h"
#include "support/check.h"
#include "support/driving.h"

/* It stands at the first step that the marking thread takes. */
static Drive *start(int seed, bool lacks_barrier) {
    g_autofree char *line =
        g_strdup_printf("-XX:+UseG1GC -Xmx8k -XX:G1HeapRegionSize=512 -XX:InitiatingHeapOccupancyPercent=0 "
                        "--seed %d tests/samples/Hiding.java",
                        seed);
    Drive *drive = drive_new(line, (SessionSetup){.is_interactive = true});
    session_halt(drive->session);
    drive->options.run.vm.heap.lacks_satb_barrier = lacks_barrier;
    session_restart(drive->session);
    const Model *model = drive->model = session_model(drive->session);
    for (drive_to(drive, 0); model->collecting.is_active || !model_is_at(model, EVENT_GC_PHASE);) {
        assert_int_not_equal(model->phase, MODEL_ENDED);
        drive_steps(drive, 1);
    }
    return drive;
}

static void go(Drive *drive, Goal goal) {
    g_auto(Error) error = {0};
    session_go(drive->session, goal);
    assert_true(session_finish(drive->session, &error));
}

TEST(the_collector_can_do_all_its_work_while_the_program_stands_still) {
    g_autoptr(Drive) drive = start(0, true);
    while (drive->model->heap.cycle.is_running) {
        assert_false(model_is_at(drive->model, EVENT_INSTRUCTION));
        go(drive, GOAL_COLLECTOR_STEP);
    }
    go(drive, GOAL_END);
    assert_int_not_equal(drive->model->end.reason, END_OBJECT_LOST);
}

TEST(the_program_can_go_on_while_the_collector_stands_still) {
    g_autoptr(Drive) drive = start(0, false);
    uint64_t first = drive->model->step;
    for (uint64_t i = 1; i <= 14; i++) {
        go(drive, GOAL_PROGRAM_STEP);
        assert_true(model_is_at(drive->model, EVENT_INSTRUCTION));
        assert_int_equal(drive->model->step, first + i);
    }
    go(drive, GOAL_COLLECTOR_STEP);
    assert_true(event_is_unpaused(drive->model->current.type));
}

TEST(only_without_the_barrier_is_a_live_object_lost) {
    for (int run = 0; run < 4; run++) {
        bool lacks_barrier = run % 2;
        g_autoptr(Drive) drive = start(run / 2, lacks_barrier);
        go(drive, GOAL_END);
        assert_int_equal(drive->model->end.reason == END_OBJECT_LOST, lacks_barrier);
        g_autoptr(Explanation) explanation = explanation_new(drive->model);
        if (lacks_barrier) assert_contains(explanation->sentence, "barrier");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_collector_can_do_all_its_work_while_the_program_stands_still),
        cmocka_unit_test(the_program_can_go_on_while_the_collector_stands_still),
        cmocka_unit_test(only_without_the_barrier_is_a_live_object_lost),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
