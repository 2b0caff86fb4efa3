/* The window without SDL: made-up input on a made-up clock. */
#include "support/desk.h"

#include <glib/gstdio.h>

static void no_key_press_is_lost_and_then_all_is_idle(void **state G_GNUC_UNUSED) {
    g_auto(Desk) desk;
    start(&desk, "classes/Frames.java", NULL);
    for (int i = 0; i < 7; i++) press(&desk, KEY_RIGHT);
    settle(&desk);
    assert_int_equal(model_of(&desk)->step, 7);
    assert_false(player_update(desk.player, desk.now + 10));
}

static void playing_keeps_its_speed(void **state G_GNUC_UNUSED) {
    g_auto(Desk) desk;
    start(&desk, "tests/scenes/Endless.java", NULL);
    press(&desk, '+');
    press(&desk, ' ');
    for (double end = desk.now + 10; desk.now < end;) {
        player_update(desk.player, desk.now);
        double next = player_next_update(desk.player);
        if (next > desk.now) desk.now += 0.125;
    }
    assert_float_equal(view_of(&desk)->transport.speed, 2, 0);
    assert_in_range(model_of(&desk)->step, 19, 21);
}

static void an_endless_program_can_be_paused_and_restarted(void **state G_GNUC_UNUSED) {
    g_auto(Desk) desk;
    start(&desk, "tests/scenes/Endless.java", NULL);
    press(&desk, KEY_END);
    while (model_of(&desk)->step < 100000) tick(&desk);
    await_text(&desk, "Pause");
    press(&desk, ' ');
    settle(&desk);
    assert_int_equal(model_of(&desk)->phase, MODEL_AT_STEP);
    press(&desk, KEY_HOME);
    settle(&desk);
    assert_int_equal(model_of(&desk)->step, 0);
}

static void an_endless_folded_call_does_not_block(void **state G_GNUC_UNUSED) {
    g_auto(Desk) desk;
    start(&desk, "tests/scenes/Endless.java", "folded");
    press(&desk, 'o');
    await_text(&desk, "LongPipeline.sum");
    press(&desk, '2');
    await_text(&desk, "Constant pool");
    press(&desk, KEY_HOME);
    settle(&desk);
    assert_int_equal(model_of(&desk)->step, 0);
}

static void the_console_takes_a_line_and_the_end_of_input(void **state G_GNUC_UNUSED) {
    g_auto(Desk) desk;
    start(&desk, "tests/scenes/Echo.java", NULL);
    press(&desk, KEY_END);
    await_text(&desk, "type, then press Enter");
    assert_non_null(picture_find_text(player_picture(desk.player), "undefined"));
    press(&desk, 't');
    give(&desk, (Input){.kind = INPUT_TEXT, .text = "t"});
    give(&desk, (Input){.kind = INPUT_COMPOSITION, .text = "ni hao"});
    await_text(&desk, "ni hao");
    give(&desk, (Input){.kind = INPUT_TEXT, .text = "你好吗"});
    press(&desk, KEY_BACKSPACE);
    press(&desk, KEY_ENTER);
    await_text(&desk, "[t你好]");
    press(&desk, KEY_CONTROL | 'd');
    settle(&desk);
    assert_string_equal(model_of(&desk)->console.text->str, "t你好\n[t你好]\nbye\n");
    assert_false(view_of(&desk)->is_dark);
}

static void a_compile_error_is_shown_until_it_is_mended(void **state G_GNUC_UNUSED) {
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_autofree char *path = g_build_filename(folder, "Typo.java", NULL);
    assert_true(g_file_set_contents(path, "class Typo { public static void main(String[] a) { int x = 1 } }",
                                    -1, NULL));
    g_auto(Desk) desk;
    start(&desk, path, NULL);
    assert_non_null(picture_find_text(player_picture(desk.player), "';' expected"));
    assert_true(g_file_set_contents(path, "class Typo { public static void main(String[] a) { int x = 1; } }",
                                    -1, NULL));
    press(&desk, KEY_HOME);
    settle(&desk);
    assert_non_null(picture_find_text(player_picture(desk.player), "iconst_1"));
    assert_int_equal(g_remove(path) + g_rmdir(folder), 0);
}

static void recordings_get_new_names_and_stepping_goes_on(void **state G_GNUC_UNUSED) {
    g_autofree char *root = g_get_current_dir(), *folder = g_dir_make_tmp(NULL, NULL), *kept = NULL;
    g_autofree char *program = g_build_filename(root, "classes/Frames.java", NULL);
    assert_int_equal(g_chdir(folder), 0);
    assert_true(g_file_set_contents("Frames-1.gif", "precious", -1, NULL));
    g_auto(Desk) desk;
    start(&desk, program, NULL);
    click_on(&desk, "Record");
    click_on(&desk, "GIF");
    press(&desk, KEY_RIGHT);
    settle(&desk);
    click_on(&desk, "Stop");
    press(&desk, KEY_RIGHT);
    settle(&desk);
    assert_int_equal(model_of(&desk)->step, 2);
    assert_true(g_str_has_suffix(view_of(&desk)->recording.notice, "/Frames-2.gif"));
    press(&desk, 'r');
    press(&desk, '5');
    await_text(&desk, "Frames-1.svg");
    assert_true(g_file_get_contents("Frames-1.gif", &kept, NULL, NULL));
    assert_string_equal(kept, "precious");
    assert_int_equal(g_remove("Frames-1.gif") + g_remove("Frames-2.gif") + g_remove("Frames-1.svg"), 0);
    assert_int_equal(g_chdir(root) + g_rmdir(folder), 0);
}

static void step_until(Desk *desk, const char *text) {
    while (!picture_find_text(player_picture(desk->player), text)) {
        assert_int_not_equal(model_of(desk)->phase, MODEL_ENDED);
        press(desk, KEY_RIGHT);
        settle(desk);
    }
}

static void assert_prints(Desk *desk, const char *output) {
    press(desk, KEY_END);
    settle(desk);
    assert_string_equal(model_of(desk)->console.text->str, output);
}

static void picking_threads_loses_an_update(void **state G_GNUC_UNUSED) {
    g_auto(Desk) desk;
    start(&desk, "classes/Race.java", NULL);
    press(&desk, '5');
    press(&desk, 'n'); /* there is no other thread yet */
    step_until(&desk, "iadd");
    uint64_t step = model_of(&desk)->step;
    const Item *button = picture_find_text(player_picture(desk.player), "Run next");
    give(&desk, (Input){.kind = INPUT_PRESS, .position = rect_center(button->rect)});
    settle(&desk);
    assert_int_equal(model_of(&desk)->step, step);
    assert_shown(&desk, "You have picked Bob to run instead of Ann.");

    step_until(&desk, "Ann still has the old 0");
    press(&desk, 'n');
    press(&desk, KEY_RIGHT);
    settle(&desk);
    assert_string_equal(model_current_thread(model_of(&desk))->name, "Ann");
    assert_shown(&desk, "That loses an update");
    assert_prints(&desk, "1\n");
    assert_shown(&desk, "update lost at step");

    press(&desk, KEY_CONTROL | 'r');
    settle(&desk);
    assert_prints(&desk, "2\n");
    assert_null(picture_find_text(player_picture(desk.player), "lost"));
}

/* However the threads are picked, the monitor keeps the items in order. */
static void no_choice_of_threads_breaks_a_monitor(void **state G_GNUC_UNUSED) {
    g_auto(Desk) desk;
    start(&desk, "classes/ProducerConsumer.java", NULL);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    while (model_of(&desk)->phase != MODEL_ENDED) {
        for (int i = 0; i < 40; i++) press(&desk, g_rand_boolean(random) ? 'n' : KEY_RIGHT);
        while (player_next_update(desk.player) <= desk.now) player_update(desk.player, desk.now);
        settle(&desk);
    }
    assert_string_equal(model_of(&desk)->console.text->str, "10\n20\n30\n");
    assert_true(model_of(&desk)->schedule.slice_count > 20);
}

static void look_at_files(Desk *desk) {
    for (int look = 0; look < 2; look++) player_look_at_files(desk->player, desk->now);
    settle(desk);
}

static void saving_a_file_reloads_it(void **state G_GNUC_UNUSED) {
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_autofree char *path = g_build_filename(folder, "主 Main.java", NULL);
    g_autofree char *sibling = g_build_filename(folder, "Part.java", NULL);
    assert_true(g_file_set_contents(
        path, "class Main { public static void main(String[] a) { System.out.print(Part.n); } }", -1, NULL));
    g_auto(Desk) desk;
    start(&desk, path, NULL);
    assert_shown(&desk, "cannot find symbol");

    assert_true(g_file_set_contents(sibling, "class Part { static int n = 1; }", -1, NULL));
    look_at_files(&desk);
    assert_prints(&desk, "1");
    look_at_files(&desk);
    assert_int_equal(model_of(&desk)->phase, MODEL_ENDED);
    assert_true(g_file_set_contents(sibling, "class Part { static int n = 2; }", -1, NULL)); /* by renaming */
    look_at_files(&desk);
    assert_prints(&desk, "2");

    assert_int_equal(g_remove(path) + g_remove(sibling) + g_rmdir(folder), 0);
    look_at_files(&desk);
    assert_int_equal(model_of(&desk)->phase, MODEL_ENDED);
}

/* Restarting is left out, since it would only spend the time on booting. */
static Input random_input(GRand *random, const Desk *desk) {
    static const uint32_t keys[] = {KEY_RIGHT,
                                    KEY_DOWN,
                                    KEY_DOWN,
                                    'o',
                                    'u',
                                    ' ',
                                    '+',
                                    '-',
                                    '1',
                                    '1',
                                    '2',
                                    't',
                                    '?',
                                    KEY_ESCAPE,
                                    KEY_ENTER,
                                    KEY_BACKSPACE,
                                    KEY_CONTROL | '+',
                                    KEY_CONTROL | '-'};
    const Canvas *canvas = player_screen(desk->player)->canvas;
    return (Input){.kind = g_rand_boolean(random) ? INPUT_KEY
                                                  : (InputKind)g_rand_int_range(random, 0, INPUT_WHEEL + 1),
                   .key = keys[g_rand_int_range(random, 0, G_N_ELEMENTS(keys))],
                   .text = "文本 text",
                   .position = {(float)g_rand_int_range(random, 0, canvas->width),
                                (float)g_rand_int_range(random, 60, canvas->height)},
                   .notches = (float)g_rand_int_range(random, -5, 6)};
}

static void random_input_leaves_a_sound_picture(void **state G_GNUC_UNUSED) {
    g_auto(Desk) desk;
    start(&desk, "tests/scenes/Crowded.java", NULL);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 250; round++) {
        if (round % 25 == 0)
            player_resize(desk.player, g_rand_int_range(random, 200, 1100),
                          g_rand_int_range(random, 200, 700));
        for (int i = 0; i < 4; i++) {
            give(&desk, random_input(random, &desk));
            /* A recording would leave a file behind. */
            while (view_of(&desk)->recording.state == RECORDING_CHOOSING) press(&desk, KEY_ESCAPE);
        }
        tick(&desk);
        g_autofree char *flaw = picture_find_flaw(player_picture(desk.player));
        if (flaw) fail_msg("%s in round %d", flaw, round);
    }
}

static void press_all(Desk *desk, const char *keys) {
    for (; *keys; keys++) press(desk, *keys == '\n' ? KEY_ENTER : (uint32_t)*keys);
    settle(desk);
}

static void a_huge_heap_is_drawn_before_it_has_been_searched(void **state G_GNUC_UNUSED) {
    g_auto(Desk) desk;
    start(&desk, "tests/scenes/LongList.java", "200000");
    g_auto(Error) error = {0};
    assert_true(player_go_to_point(desk.player, "2000000", &error));
    await_text(&desk, "looking for garbage");
    player_act(desk.player, ask_action(ASK_OBJECT, 5), desk.now);
    await_text(&desk, "Looking for a path");
    while (view_of(&desk)->is_finding_path) tick(&desk);
    assert_null(picture_find_text(player_picture(desk.player), "ooking for"));
    assert_non_null(picture_find_text(player_picture(desk.player), "alive"));
}

static void a_sliver_of_a_window_is_drawn_in_every_view(void **state G_GNUC_UNUSED) {
    g_auto(Desk) desk;
    start(&desk, "classes/Ageing.java", NULL);
    for (int thin = 1; thin <= 4; thin++) {
        for (ActionKind view = ACTION_OVERVIEW; view <= ACTION_THREADS; view++) {
            player_act(desk.player, (Action){.kind = view}, desk.now);
            player_resize(desk.player, thin, 2000);
            assert_true(player_update(desk.player, desk.now));
            player_resize(desk.player, 2000, thin);
            assert_true(player_update(desk.player, desk.now));
        }
    }
}

static char *clipboard;

static void copy_text(const char *text) {
    clipboard = g_strdup(text);
}

static void the_heap_is_changed_in_the_window(void **state G_GNUC_UNUSED) {
    g_auto(Desk) desk;
    start(&desk, "-Xss512k", "classes/Ageing.java");
    press_all(&desk, "h64m");
    press(&desk, KEY_TAB);
    press_all(&desk, "32m\n");
    assert_non_null(picture_find_text(player_picture(desk.player), "lower -Xms"));
    assert_true(view_of(&desk)->heap_form.is_open);

    press_all(&desk, "+++");
    player_screen(desk.player)->options.copy_text = copy_text;
    press(&desk, KEY_CONTROL | 'c');
    g_autofree char *copied = g_steal_pointer(&clipboard);
    assert_string_equal(copied, "javac -d out classes/Ageing.java && java -XX:+UseSerialGC -Xint -Xms64m "
                                "-Xmx64m -Xss512k -Xlog:gc -cp out Ageing");
    press_all(&desk, "\n");
    assert_int_equal(model_space_with(&model_of(&desk)->heap, ROLE_EDEN)->capacity, 17472 * KB);
}

static void keys_finish_a_phase_and_a_collection(void **state G_GNUC_UNUSED) {
    g_auto(Desk) desk;
    start(&desk, "-Xmx4k", "classes/FullCollection.java");
    press_all(&desk, "3g");
    press_all(&desk, "pp");
    assert_int_equal(model_of(&desk)->collecting.phase, GC_PHASE_ADDRESSES);
    press_all(&desk, "f");
    assert_int_equal(model_of(&desk)->timeline.collection_count, 1);
    assert_true(model_is_at(model_of(&desk), EVENT_INSTRUCTION));
}

static void a_large_collection_hurries_but_shows_each_phase(void **state G_GNUC_UNUSED) {
    g_auto(Desk) desk;
    start(&desk, "tests/scenes/Crowded.java", NULL);
    press_all(&desk, "3g");
    press(&desk, ' ');
    double began = desk.now;
    uint32_t phases_seen = 0;
    for (const Model *model = model_of(&desk); model->collecting.is_active; tick(&desk))
        if (model_is_at(model, EVENT_GC_PHASE)) phases_seen |= 1U << model->collecting.phase;
    uint64_t steps = model_of(&desk)->step - model_of(&desk)->collecting.first_step;
    assert_int_equal(phases_seen, model_of(&desk)->collecting.phases_begun);
    assert_true(desk.now - began < (double)steps / view_of(&desk)->transport.speed / 4);
}

static void the_timeline_the_console_and_typed_points_lead_to_steps(void **state G_GNUC_UNUSED) {
    g_auto(Desk) desk;
    start(&desk, "classes/Race.java", NULL);
    Track track = player_picture(desk.player)->track;
    Position at = {track.x, 0};
    while (picture_action_at(player_picture(desk.player), at).kind != ACTION_DRAG_TIMELINE)
        assert_true(++at.y < 768);
    give(&desk, (Input){.kind = INPUT_PRESS, .position = at});
    for (int eighths = 8; eighths >= 4; eighths--, tick(&desk))
        give(&desk, (Input){.kind = INPUT_MOVE, .position = {track.x + track.width * (float)eighths / 8, 0}});
    give(&desk, (Input){.kind = INPUT_RELEASE});
    settle(&desk);
    assert_in_range(model_of(&desk)->step, track.last_step / 2, track.last_step / 2 + 1);

    type_point(&desk, "Race.add#2");
    assert_string_equal(model_current_thread(model_of(&desk))->name, "Bob");
    uint64_t step = model_of(&desk)->step;
    type_point(&desk, "Race.add＃3");
    assert_shown(&desk, "the last time is #2");
    assert_int_equal(model_of(&desk)->step, step);
    press(&desk, KEY_ESCAPE);
    type_point(&desk, "nowhere");
    assert_shown(&desk, "is not a point");
    press(&desk, KEY_ESCAPE);

    step_after(&desk, KEY_END);
    const GArray *zones = player_picture(desk.player)->zones;
    const Zone *line = &g_array_index(zones, Zone, zones->len - 1);
    while (line->action.kind != ACTION_GO_TO_STEP || line->rect.height < 15) line--; /* a mark is lower */
    give(&desk, (Input){.kind = INPUT_PRESS, .position = rect_center(line->rect)});
    settle(&desk);
    assert_string_equal(model_of(&desk)->console.text->str, "");
    step_after(&desk, KEY_RIGHT);
    assert_string_equal(model_of(&desk)->console.text->str, "2\n");
}

static void playing_stops_at_a_breakpoint_in_either_direction(void **state G_GNUC_UNUSED) {
    g_auto(Desk) desk;
    start(&desk, "classes/Frames.java", NULL);
    type_point(&desk, "Frames.java:14");
    uint64_t marked = step_after(&desk, 'k');
    press_all(&desk, "+++++++");
    assert_int_equal(step_after(&desk, 'b'), 0);
    assert_int_equal(step_after(&desk, ' '), marked);
    assert_true(step_after(&desk, ' ') > marked);
    assert_int_equal(step_after(&desk, 'b'), marked);
    step_after(&desk, KEY_CONTROL | 'r');
    assert_int_equal(step_after(&desk, 'c'), marked);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_key_press_is_lost_and_then_all_is_idle),
        cmocka_unit_test(the_timeline_the_console_and_typed_points_lead_to_steps),
        cmocka_unit_test(playing_stops_at_a_breakpoint_in_either_direction),
        cmocka_unit_test(playing_keeps_its_speed),
        cmocka_unit_test(the_heap_is_changed_in_the_window),
        cmocka_unit_test(a_sliver_of_a_window_is_drawn_in_every_view),
        cmocka_unit_test(a_huge_heap_is_drawn_before_it_has_been_searched),
        cmocka_unit_test(a_large_collection_hurries_but_shows_each_phase),
        cmocka_unit_test(keys_finish_a_phase_and_a_collection),
        cmocka_unit_test(an_endless_program_can_be_paused_and_restarted),
        cmocka_unit_test(an_endless_folded_call_does_not_block),
        cmocka_unit_test(the_console_takes_a_line_and_the_end_of_input),
        cmocka_unit_test(a_compile_error_is_shown_until_it_is_mended),
        cmocka_unit_test(recordings_get_new_names_and_stepping_goes_on),
        cmocka_unit_test(picking_threads_loses_an_update),
        cmocka_unit_test(no_choice_of_threads_breaks_a_monitor),
        cmocka_unit_test(saving_a_file_reloads_it),
        cmocka_unit_test(random_input_leaves_a_sound_picture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
