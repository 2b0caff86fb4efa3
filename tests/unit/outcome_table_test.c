/* The table of outcomes in a window, with a thread for the search and, as in a browser, without. */
#include "platform/task.h"
#include "support/desk.h"

#define PROGRAM "tests/litmus/LockOrder.java"

static const OutcomeTable *table_of(const Desk *desk) {
    return &view_of(desk)->outcome_table;
}

static bool shows(const Desk *desk, const char *text) {
    return picture_find_text(player_picture(desk->player), text);
}

static void press_and_settle(Desk *desk, uint32_t key) {
    press(desk, key);
    settle(desk);
}

static void search_and_open_the_deadlock(void) {
    g_auto(Desk) desk;
    start(&desk, PROGRAM, NULL);
    press_and_settle(&desk, 'q');
    assert_true(shows(&desk, "1 output · 1 deadlock"));
    assert_true(shows(&desk, "Thread-0 waits for a lock that Thread-1 holds (LockOrder.java:7)"));
    assert_null(picture_find_flaw(player_picture(desk.player)));

    press_and_settle(&desk, KEY_ENTER);
    assert_false(table_of(&desk)->is_open);
    press_and_settle(&desk, KEY_END);
    assert_true(shows(&desk, "deadlocked"));
    press_and_settle(&desk, 'q');
    assert_true(shows(&desk, "on show"));
}

TEST(a_row_opens_its_run) {
    search_and_open_the_deadlock();
}

TEST(it_needs_no_thread) {
    tasks_set_cooperative(true);
    search_and_open_the_deadlock();
    tasks_set_cooperative(false);
}

TEST(a_restart_ends_the_search) {
    g_auto(Desk) desk;
    start(&desk, "tests/samples/Racers.java", "endless");
    press(&desk, 'q');
    tick(&desk);
    assert_true(shows(&desk, "All that can happen"));
    press(&desk, KEY_CONTROL | 'r');
    assert_null(table_of(&desk)->outcomes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_row_opens_its_run),
        cmocka_unit_test(it_needs_no_thread),
        cmocka_unit_test(a_restart_ends_the_search),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
