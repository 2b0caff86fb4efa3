/* The lines of the JDK's tools lead into the picture. */
#include "support/desk.h"

static void open_tool(Desk *desk, const char *name) {
    start(desk, "classes/Deadlock.java", NULL);
    step_after(desk, KEY_END);
    step_after(desk, 'a');
    click_on(desk, name);
    settle(desk);
}

TEST(a_line_of_jstack_leads_to_its_lock_or_its_thread) {
    g_auto(Desk) desk;
    open_tool(&desk, "jstack");
    click_on(&desk, "- waiting to lock <#3>");
    assert_int_equal(view_of(&desk)->selected, 3);
    settle(&desk);
    click_on(&desk, "waiting for monitor entry");
    assert_int_equal(view_of(&desk)->kind, VIEW_THREADS);
    assert_int_not_equal(view_of(&desk)->questions.thread, 0);
}

TEST(a_line_of_jmap_opens_its_class) {
    g_auto(Desk) desk;
    open_tool(&desk, "jmap");
    click_on(&desk, "   1: ");
    assert_true(view_of(&desk)->questions.opened_row);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_line_of_jstack_leads_to_its_lock_or_its_thread),
        cmocka_unit_test(a_line_of_jmap_opens_its_class),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
