/* VMs that take turns with their viewer on its thread. Each story is told that way and with threads, and must
 * end in the same model. */
#include "lessons/slideshow.h"
#include "platform/task.h"
#include "support/check.h"
#include "support/comparison.h"
#include "support/driving.h"
#include "viewer/player.h"
#include "workbench/thumbnails.h"

#include <glib/gstdio.h>
#include <math.h>

static unsigned count_threads(void) {
    g_autoptr(GDir) threads = g_dir_open("/proc/self/task", 0, NULL);
    unsigned count = 0;
    while (g_dir_read_name(threads)) count++;
    return count;
}

static int take_turns(G_GNUC_UNUSED void **state) {
    while (count_threads() > 1) g_thread_yield(); /* one that has been joined may be listed a moment longer */
    tasks_set_cooperative(true);
    return 0;
}

/* Its model stays. */
static void change_to_threads(Session *session) {
    assert_int_equal(count_threads(), 1);
    session_halt(session);
    tasks_set_cooperative(false);
}

static void assert_same(const Model *a, const Model *b) {
    g_autofree char *difference = models_difference(a, b);
    if (difference) fail_msg("%s", difference);
    assert_int_equal(a->step, b->step);
    assert_string_equal(a->console.text->str, b->console.text->str);
}

/* ---- The session ---- */

static void compare_drives(const char *command_line, SessionSetup setup, void (*story)(Drive *drive)) {
    g_autoptr(Drive) turns = drive_new(command_line, setup);
    story(turns);
    change_to_threads(turns->session);
    g_autoptr(Drive) threads = drive_new(command_line, setup);
    story(threads);
    assert_same(turns->model, threads->model);
}

static void step_forth_and_back(Drive *drive) {
    drive_steps(drive, 40);
    drive_to(drive, 25);
    assert_int_equal(drive->model->step, 25);
}

TEST(java_threads_are_stepped_through_a_ring_that_is_always_full) {
    compare_drives("classes/Race.java", (SessionSetup){.is_interactive = true, .ring_size = 4001},
                   step_forth_and_back);
}

static void go_back_into_a_gap(Drive *drive) {
    drive_to(drive, 3000000);
    drive_to(drive, 1000000);
    assert_int_equal(drive->model->step, 1000000);
}

TEST(a_second_vm_goes_back_to_where_the_first_has_skipped) {
    compare_drives("tests/scenes/Endless.java", (SessionSetup){.skips_at_once = true}, go_back_into_a_gap);
}

TEST(a_file_is_written_only_once_the_viewer_has_come_that_far) {
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL), *path = g_build_filename(folder, "log", NULL);
    g_autofree char *command_line = g_strconcat("tests/samples/Touch.java ", path, NULL);
    g_autoptr(Drive) drive = drive_new(command_line, (SessionSetup){.is_interactive = true});
    task_sleep(200 * G_TIME_SPAN_MILLISECOND);
    assert_false(g_file_test(path, G_FILE_TEST_EXISTS));
    drive_to(drive, 100000);
    assert_int_equal(drive->model->phase, MODEL_ENDED);
    assert_int_equal(g_remove(path), 0);
    g_remove(folder);
}

/* ---- The player ---- */

typedef struct {
    Options options;
    Player *player;
    double now;
} Window;

static void window_clear(Window *window) {
    player_free(window->player);
    options_clear(&window->options);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Window, window_clear)

static const Model *model_of(const Window *window) {
    return player_model(window->player);
}

static void tick(Window *window) {
    player_update(window->player, window->now += 0.25);
}

static void settle(Window *window) {
    do tick(window);
    while (!isinf(player_next_update(window->player)));
}

static void press(Window *window, uint32_t key) {
    player_handle(window->player, (Input){.kind = INPUT_KEY, .key = key}, window->now);
}

static void open_window(Window *window, char *program) {
    g_auto(Error) error = {0};
    assert_true(options_parse(&window->options, (char *[]){"--size", "1024x768", program, NULL}, &error));
    window->player = player_new(&window->options.run, &window->options.picture, &error);
    assert_non_null(window->player);
    settle(window);
}

/* The program never ends, so no update would return if the VM kept the thread. */
TEST(an_endless_run_is_paused_and_stepped_back) {
    g_auto(Window) turns = {0};
    open_window(&turns, "tests/scenes/Endless.java");
    press(&turns, KEY_END);
    while (model_of(&turns)->step < 5000000) tick(&turns);
    press(&turns, ' ');
    settle(&turns);
    uint64_t step = model_of(&turns)->step;
    press(&turns, KEY_LEFT);
    settle(&turns);
    change_to_threads(player_session(turns.player));

    g_autoptr(Drive) threads = drive_new("tests/scenes/Endless.java", (SessionSetup){0});
    drive_to(threads, step - 1);
    assert_same(model_of(&turns), threads->model);
}

static void type_a_line(Window *window) {
    open_window(window, "tests/scenes/Echo.java");
    press(window, KEY_END);
    while (!session_awaits_typing(player_session(window->player))) tick(window);
    tick(window);
    player_handle(window->player, (Input){.kind = INPUT_TEXT, .text = "你好"}, window->now);
    press(window, KEY_ENTER);
    while (!strstr(model_of(window)->console.text->str, "]\n") ||
           !session_awaits_typing(player_session(window->player)))
        tick(window);
    press(window, KEY_CONTROL | 'd');
    settle(window);
    assert_string_equal(model_of(window)->console.text->str, "你好\n[你好]\nbye\n");
}

TEST(typed_input_reaches_a_vm_that_waits_for_it) {
    g_auto(Window) turns = {0}, threads = {0};
    type_a_line(&turns);
    change_to_threads(player_session(turns.player));
    type_a_line(&threads);
    assert_same(model_of(&turns), model_of(&threads));
}

/* ---- Tasks that run VMs ---- */

TEST(a_lesson_is_prepared_while_a_thumbnail_is_made) {
    g_auto(Error) error = {0};
    g_auto(Options) options = {0};
    assert_true(options_parse(&options, (char *[]){NULL}, &error));
    g_autoptr(Lesson) lesson = course_open("calls", &error);
    g_autoptr(Screen) screen = screen_new(&options.picture, &error);
    g_autoptr(Script) threads = script_new(lesson, NULL);
    ThumbnailSubject subject = {.lesson = lesson};
    Thumbnails *thumbnails = thumbnails_new(NULL, &options.picture, &error);
    thumbnails_start(thumbnails, subject, false);
    Slideshow *slideshow = slideshow_new(course_open("calls", &error), COURSE_WHOLE, NULL, screen);
    slideshow_update(slideshow, 0);
    assert_non_null(slideshow->preparation);
    while (!thumbnails_collect(thumbnails, &error)) assert_int_equal(count_threads(), 1);
    while (slideshow->preparation) slideshow_update(slideshow, 0);
    assert_null(error.message);
    assert_null(slideshow->failure.message);
    assert_non_null(thumbnails_get(thumbnails, subject, false, 320, 200));
    thumbnails_free(thumbnails);

    tasks_set_cooperative(false);
    assert_true(dry_run_lesson(&(DryRun){.script = threads}, &error));
    for (size_t i = 0; i < lesson->stop_count; i++) {
        assert_int_equal(slideshow->script->results[i].steps[SIDE_OWN], threads->results[i].steps[SIDE_OWN]);
        assert_int_equal(slideshow->script->results[i].discrepancies->len, 0);
    }
    slideshow_free(slideshow);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(java_threads_are_stepped_through_a_ring_that_is_always_full, take_turns),
        cmocka_unit_test_setup(a_second_vm_goes_back_to_where_the_first_has_skipped, take_turns),
        cmocka_unit_test_setup(a_file_is_written_only_once_the_viewer_has_come_that_far, take_turns),
        cmocka_unit_test_setup(an_endless_run_is_paused_and_stepped_back, take_turns),
        cmocka_unit_test_setup(typed_input_reaches_a_vm_that_waits_for_it, take_turns),
        cmocka_unit_test_setup(a_lesson_is_prepared_while_a_thumbnail_is_made, take_turns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
