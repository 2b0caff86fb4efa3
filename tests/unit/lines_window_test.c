/* Lines, frames and calls in the window, and the small things that a student meets there. */
#include "support/desk.h"

static void click_and_settle(Desk *desk, const char *text) {
    assert_shown(desk, text);
    click_on(desk, text);
    settle(desk);
}

static bool is_shown(const Desk *desk, const char *text) {
    return picture_find_text(player_picture(desk->player), text) != NULL;
}

static void assert_flawless(const Desk *desk) {
    g_autofree char *flaw = picture_find_flaw(player_picture(desk->player));
    if (flaw) fail_msg("%s", flaw);
}

static int current_line(const Desk *desk) {
    return model_frame_line(model_current_frame(model_of(desk)));
}

/* Rests the pointer on the character at `index` of the first text that holds `part`. */
static void hover(Desk *desk, const char *part, size_t index) {
    assert_shown(desk, part);
    const Item *item = picture_find_text(player_picture(desk->player), part);
    float column = (float)(strstr(item->text, part) - item->text) + (float)index + 0.5F;
    give(desk, (Input){.kind = INPUT_MOVE,
                       .position = {item->rect.x + item->rect.width * column / (float)strlen(item->text),
                                    rect_center(item->rect).y}});
    settle(desk);
}

TEST(step_back_and_play_go_by_lines) {
    g_auto(Desk) desk;
    start(&desk, "tests/scenes/Fibonacci.java", NULL);
    press(&desk, '6');
    for (int i = 0; i < 4; i++) press(&desk, KEY_RIGHT);
    settle(&desk);
    assert_shown(&desk, "n < 2 is false (4 < 2).");
    assert_shown(&desk, "line 13");
    step_after(&desk, KEY_LEFT);
    assert_shown(&desk, "calls was 0, and is now 1.");
    press(&desk, ' ');
    await_text(&desk, "fib returns 3 (2 + 1).");
    step_after(&desk, ' ');
    type_point(&desk, "Fibonacci.java:6");
    step_after(&desk, 'd');
    assert_shown(&desk, "sizes[args.length]");
    assert_shown(&desk, "in the order of evaluation");
    assert_flawless(&desk);
}

TEST(a_click_in_the_tree_goes_to_that_call) {
    g_auto(Desk) desk;
    start(&desk, "tests/scenes/Fibonacci.java", NULL);
    press(&desk, 'y');
    step_after(&desk, KEY_END);
    assert_flawless(&desk);
    click_and_settle(&desk, "= 3");
    assert_int_equal(current_line(&desk), 8);
    assert_int_equal(model_current_thread(model_of(&desk))->depth, 2);
    click_and_settle(&desk, "fib(3)");
    assert_shown(&desk, "fib(n - 1) is called with n = 3.");
    assert_false(is_shown(&desk, "fib(2)"));
}

TEST(the_source_tells_values_and_outlasts_the_run) {
    g_auto(Desk) desk;
    start(&desk, "tests/scenes/Fibonacci.java", NULL);
    type_point(&desk, "Fibonacci.java:7#2");
    player_resize(desk.player, 1600, 900);
    step_after(&desk, '6');
    hover(&desk, "(n < ", 1);
    assert_shown(&desk, "n = 3");
    hover(&desk, "sizes[args.length]", 0);
    assert_shown(&desk, "sizes = the int[2] {4, 25}");
    hover(&desk, "sizes[args.length]", strlen("sizes"));
    assert_shown(&desk, "sizes[args.length] = 4");
    hover(&desk, "sizes[args.length]", strlen("sizes[args."));
    assert_shown(&desk, "args.length = 0");
    hover(&desk, "result = fib", 0);
    assert_false(is_shown(&desk, "result = 0"));
    step_after(&desk, '1');
    hover(&desk, "calls++", 0);
    assert_shown(&desk, "calls = 2");
    step_after(&desk, KEY_END);
    assert_shown(&desk, "calls = result");
}

TEST(folded_frames_keep_their_arguments_and_open_on_a_click) {
    g_auto(Desk) desk;
    start(&desk, "tests/scenes/Traces.java", NULL);
    type_point(&desk, "Traces.java:4#2");
    assert_shown(&desk, "halve(12)");
    assert_shown(&desk, "Traces.main(#1)");
    size_t names = 0;
    const DrawList *list = player_picture(desk.player)->list;
    for (size_t i = 0; i < list->items->len; i++)
        names += g_strcmp0(draw_list_item(list, i)->text, "0 number") == 0;
    assert_int_equal(names, 2); /* there is room for the caller's variables */

    type_point(&desk, "Traces.java:4#3");
    click_and_settle(&desk, "halve(12)");
    assert_false(is_shown(&desk, "more frame"));
    assert_shown(&desk, "main, pc"); /* its return address */
}

TEST(a_stack_trace_leads_to_the_throw_and_to_each_call) {
    g_auto(Desk) desk;
    start(&desk, "tests/scenes/Traces.java", NULL);
    player_resize(desk.player, 1600, 900);
    static const struct {
        const char *text;
        int line;
        uint32_t depth;
    } elements[] = {
        {"odd 3", 4, 4}, {"Traces.java:4)", 4, 4}, {"Traces.java:6)", 6, 3}, {"Traces.java:13)", 13, 1}};
    for (size_t i = 0; i < G_N_ELEMENTS(elements); i++) {
        step_after(&desk, KEY_END);
        click_and_settle(&desk, elements[i].text);
        const ModelThread *thread = model_current_thread(model_of(&desk));
        assert_int_equal(current_line(&desk), elements[i].line);
        assert_int_equal(thread->depth, elements[i].depth);
        assert_int_equal(model_is_at(model_of(&desk), EVENT_UNWIND), elements[i].depth == 4);
        assert_int_equal(thread->frames[0].slots[5], 12); /* not the later throw */
    }
}

TEST(the_timeline_stays_under_the_pointer_at_the_end_of_the_run) {
    g_auto(Desk) desk;
    start(&desk, "tests/scenes/Traces.java", NULL);
    Track track = player_picture(desk.player)->track;
    Position at = {track.x, 0};
    while (picture_action_at(player_picture(desk.player), at).kind != ACTION_DRAG_TIMELINE)
        assert_true(++at.y < 768);
    give(&desk, (Input){.kind = INPUT_PRESS, .position = at});
    for (int i = 0; i < 3; i++) {
        give(&desk, (Input){.kind = INPUT_MOVE, .position = {track.x + track.width + (float)i, at.y}});
        settle(&desk);
        assert_int_equal(model_of(&desk)->phase, MODEL_ENDED);
        assert_float_equal(player_picture(desk.player)->track.width, track.width, 0);
    }
}

TEST(arrow_keys_move_in_a_line_that_is_being_typed) {
    g_auto(Desk) desk;
    start(&desk, "tests/scenes/Echo.java", NULL);
    press(&desk, KEY_END);
    await_text(&desk, "type, then press Enter");
    static const uint32_t keys[] = {KEY_LEFT, KEY_UP, KEY_PAGE_UP, KEY_LEFT, KEY_BACKSPACE, KEY_RIGHT};
    give(&desk, (Input){.kind = INPUT_TEXT, .text = "ax好c"});
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++, tick(&desk)) press(&desk, keys[i]);
    assert_int_equal(model_of(&desk)->phase, MODEL_AWAITING_INPUT);
    give(&desk, (Input){.kind = INPUT_TEXT, .text = "b"});
    press(&desk, KEY_ENTER);
    await_text(&desk, "[a好bc]");
}

TEST(shared_data_has_the_collections_that_threads_share) {
    g_auto(Desk) desk;
    start(&desk, "tests/scenes/Pipeline.java", NULL);
    press(&desk, '5');
    type_point(&desk, "Pipeline.java:19#4");
    assert_shown(&desk, "queue.size()");
    assert_shown(&desk, "[10, 20]");
    assert_false(is_shown(&desk, "own.size()"));
}

TEST(every_case_of_a_switch_is_listed) {
    g_auto(Desk) desk;
    start(&desk, "tests/scenes/Months.java", NULL);
    press(&desk, '2');
    type_point(&desk, "Months.days@1");
    assert_shown(&desk, "12: 64");
    assert_shown(&desk, "default: 73");
    assert_flawless(&desk);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(step_back_and_play_go_by_lines),
        cmocka_unit_test(a_click_in_the_tree_goes_to_that_call),
        cmocka_unit_test(the_source_tells_values_and_outlasts_the_run),
        cmocka_unit_test(folded_frames_keep_their_arguments_and_open_on_a_click),
        cmocka_unit_test(a_stack_trace_leads_to_the_throw_and_to_each_call),
        cmocka_unit_test(the_timeline_stays_under_the_pointer_at_the_end_of_the_run),
        cmocka_unit_test(arrow_keys_move_in_a_line_that_is_being_typed),
        cmocka_unit_test(shared_data_has_the_collections_that_threads_share),
        cmocka_unit_test(every_case_of_a_switch_is_listed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
