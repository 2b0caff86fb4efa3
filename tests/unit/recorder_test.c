/* Saving the run and films from the window. */
#include "app/cli/options.h"
#include "export/recorder.h"
#include "model/json/json.h"
#include "support/check.h"
#include "viewer/player.h"

#include <glib/gstdio.h>
#include <sys/resource.h>

typedef struct {
    Options options;
    Screen *screen;
    Session *session;
    Recorder *recorder;
    char *root, *folder;
} Window;

/* Files are saved in the current folder, so that becomes a new one. */
static void open_window(Window *window, const char *program) {
    g_auto(Error) error = {0};
    *window = (Window){.root = g_get_current_dir(), .folder = g_dir_make_tmp(NULL, NULL)};
    g_autofree char *path = g_build_filename(window->root, program, NULL);
    assert_int_equal(g_chdir(window->folder), 0);
    assert_true(options_parse(&window->options, (char *[]){path, NULL}, &error));
    window->screen = screen_new(&window->options.picture, &error);
    window->session = session_new(&window->options.run, (SessionSetup){.is_interactive = true});
    window->recorder = file_recorder.open(window->screen, window->session);
    assert_true(session_finish(window->session, &error));
}

static void close_window(Window *window) {
    file_recorder.free(window->recorder);
    session_free(window->session);
    screen_free(window->screen);
    options_clear(&window->options);
    assert_int_equal(g_chdir(window->root) + g_rmdir(window->folder), 0);
    g_free(window->root);
    g_free(window->folder);
}

static void finish(Session *session) {
    g_auto(Error) error = {0};
    if (!session_finish(session, &error)) fail_msg("%s", error.message);
}

static char *state_at(Session *session, uint64_t step) {
    session_seek(session, step);
    finish(session);
    g_autoptr(cJSON) json = json_of_state(session_model(session));
    return cJSON_PrintUnformatted(json);
}

/* Removes the file, and gives the step at which it ends. */
static uint64_t assert_has_state(const char *name, uint64_t step, const char *expected) {
    g_auto(Options) options = {0};
    g_auto(Error) error = {0};
    assert_true(options_parse(&options, (char *[]){"state", (char *)name, NULL}, &error));
    g_autoptr(Session) session = session_new(&options.run, (SessionSetup){0});
    finish(session);
    assert_text(state_at(session, step), expected);
    session_go(session, GOAL_END);
    finish(session);
    assert_int_equal(g_remove(name), 0);
    return session_model(session)->step;
}

TEST(the_run_is_saved_with_its_choices_up_to_the_furthest_step) {
    Window window;
    open_window(&window, "classes/Race.java");
    const Model *model = session_model(window.session);
    while (!model_next_choice(model)) {
        session_go(window.session, GOAL_STEP);
        finish(window.session);
    }
    session_go(window.session, GOAL_OTHER_THREAD);
    finish(window.session);
    uint64_t step = model->step + 3;
    g_autofree char *expected = state_at(window.session, step);
    g_free(state_at(window.session, step + 2));
    g_free(state_at(window.session, 4));

    uint64_t furthest = session_horizon(window.session)->last_step;
    file_recorder.save_run(window.recorder, 0);
    finish(window.session);
    assert_true(file_recorder.update(window.recorder));
    assert_true(g_str_has_suffix(window.screen->view.recording.notice, "/Race-1.jvms"));
    assert_int_equal(model->step, 4);
    assert_int_equal(assert_has_state("Race-1.jvms", step, expected), furthest);
    close_window(&window);
}

TEST(saving_that_is_stopped_keeps_what_it_has) {
    enum { FAR = 5 * 1000 * 1000 };
    Window window;
    open_window(&window, "tests/samples/Endless.java");
    g_autofree char *expected = state_at(window.session, 10);
    g_free(state_at(window.session, FAR));
    file_recorder.save_run(window.recorder, 0);
    while (window.screen->view.recording.percent == 0) {
        session_work(window.session, G_TIME_SPAN_MILLISECOND);
        file_recorder.update(window.recorder);
    }
    file_recorder.press(window.recorder, 0);
    assert_true(file_recorder.update(window.recorder));
    assert_contains(window.screen->view.recording.notice, "Saved the run up to step ");
    assert_in_range(assert_has_state("Endless-1.jvms", 10, expected), FAR / 100, FAR - 1);
    close_window(&window);
}

TEST(saving_that_is_cut_short_by_anything_else_is_a_failure) {
    Window window;
    open_window(&window, "tests/samples/Endless.java");
    g_autofree char *expected = state_at(window.session, 10);
    g_free(state_at(window.session, 1000 * 1000));
    file_recorder.save_run(window.recorder, 0);
    while (window.screen->view.recording.percent == 0) {
        session_work(window.session, G_TIME_SPAN_MILLISECOND);
        file_recorder.update(window.recorder);
    }
    session_restart(window.session);
    assert_true(file_recorder.update(window.recorder));
    assert_true(window.screen->view.recording.has_failed);
    assert_contains(window.screen->view.recording.notice, "and not at step ");
    assert_has_state("Endless-1.jvms", 10, expected);
    close_window(&window);
}

static void come_to_rest(Player *player) {
    do player_update(player, 0);
    while (!player_is_at_rest(player) || player_screen(player)->view.recording.state == RECORDING_SAVING);
}

TEST(an_edit_a_restart_and_quitting_all_wait_for_the_saving) {
    enum { FAR = 200 * 1000 };
    static const char source[] =
        "class Main { public static void main(String[] a) { for (int i = 0;; i++); } }";
    Window window;
    open_window(&window, "tests/samples/Endless.java");
    g_auto(Options) options = {0};
    g_auto(Error) error = {0};
    assert_true(g_file_set_contents("Main.java", source, -1, NULL));
    assert_true(options_parse(&options, (char *[]){"Main.java", NULL}, &error));
    Player *player = player_new(&options.run, &options.picture, &error);
    come_to_rest(player);
    g_autofree char *expected = state_at(player_session(player), FAR - 1);
    g_free(state_at(player_session(player), FAR));

    player_act(player, (Action){.kind = ACTION_SAVE}, 0);
    assert_true(g_file_set_contents("Main.java", source, -1, NULL));
    for (int look = 0; look < 3; look++) player_look_at_files(player, 0);
    player_act(player, (Action){.kind = ACTION_RESTART}, 0);
    assert_contains(player_screen(player)->view.recording.notice, "is being saved");
    come_to_rest(player);
    assert_true(assert_has_state("Main-1.jvms", FAR - 1, expected) >= FAR);
    player_look_at_files(player, 0);
    come_to_rest(player);
    assert_int_equal(player_model(player)->step, 0);

    g_free(state_at(player_session(player), FAR));
    player_act(player, (Action){.kind = ACTION_SAVE}, 0);
    player_free(player);
    assert_true(assert_has_state("Main-1.jvms", FAR - 1, expected) >= FAR);
    assert_int_equal(g_remove("Main.java"), 0);
    close_window(&window);
}

/* Gives the file's size. */
static size_t film_steps(Window *window, const char *name, rlim_t room) {
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    screen_resize(window->screen, 680, 500);
    g_free(state_at(window->session, 40));
    file_recorder.press(window->recorder, 0);
    file_recorder.start(window->recorder, FORMAT_MP4, 0);
    for (int i = 1; i <= 12; i++) {
        g_free(state_at(window->session, 40 + i));
        file_recorder.watch(window->recorder, i * 0.2, 0.1);
    }
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){MIN(room, usual.rlim_cur), usual.rlim_max});
    file_recorder.press(window->recorder, 3);
    while (file_recorder.update(window->recorder), window->screen->view.recording.state != RECORDING_IDLE)
        g_usleep(1000);
    setrlimit(RLIMIT_FSIZE, &usual);

    int status = -1;
    GStatBuf file;
    g_autofree char *command = g_strconcat("ffmpeg -v error -xerror -nostdin -i ", name, " -f null -", NULL);
    assert_true(g_spawn_command_line_sync(command, NULL, NULL, &status, NULL));
    assert_int_equal(status | g_stat(name, &file) | g_remove(name), 0);
    return (size_t)file.st_size;
}

TEST(a_film_that_finds_no_room_is_kept_as_far_as_it_fits) {
    Window window;
    open_window(&window, "classes/Frames.java");
    size_t whole = film_steps(&window, "Frames-1.mp4", RLIM_INFINITY);
    assert_false(window.screen->view.recording.has_failed);
    assert_in_range(film_steps(&window, "Frames-1.mp4", whole * 3 / 4), whole / 4, whole * 3 / 4);
    assert_true(window.screen->view.recording.has_failed);
    assert_contains(window.screen->view.recording.notice, "Saved the first ");
    close_window(&window);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_run_is_saved_with_its_choices_up_to_the_furthest_step),
        cmocka_unit_test(saving_that_is_stopped_keeps_what_it_has),
        cmocka_unit_test(saving_that_is_cut_short_by_anything_else_is_a_failure),
        cmocka_unit_test(an_edit_a_restart_and_quitting_all_wait_for_the_saving),
        cmocka_unit_test(a_film_that_finds_no_room_is_kept_as_far_as_it_fits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
