/* The program's files in the window, where the viewer rests, goes back, and quits at any step. */
#include "app/cli/options.h"
#include "replay/program/files.h"
#include "support/check.h"
#include "viewer/pair.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define TIME_TO_RUN_AHEAD (G_USEC_PER_SEC / 5)

static char *root;

/* The working folder is a temporary one meanwhile. */
typedef struct {
    char *folder;
    Options options;
    Perspective *perspective; /* of two runs, or NULL */
    Player *player;           /* the only one, or the left */
    double now;
} Desk;

static void put(const char *name, const char *text) {
    assert_true(g_file_set_contents(name, text, -1, NULL));
}

static char *text_of(const char *name) {
    char *text = NULL;
    g_file_get_contents(name, &text, NULL, NULL);
    return text;
}

static Desk desk_new(void) {
    Desk desk = {.folder = g_dir_make_tmp(NULL, NULL)};
    assert_int_equal(g_chdir(desk.folder), 0);
    put("data.txt", "........");
    return desk;
}

static void quit(Desk *desk) {
    if (desk->perspective)
        desk->perspective->type->free(desk->perspective);
    else if (desk->player)
        player_free(desk->player);
    options_clear(&desk->options);
    *desk = (Desk){.folder = desk->folder};
}

static void desk_clear(Desk *desk) {
    quit(desk);
    assert_int_equal(g_chdir(root), 0);
    files_remove_tree(desk->folder);
    g_free(desk->folder);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Desk, desk_clear)

static void settle_player(Desk *desk, Player *player) {
    do player_update(player, desk->now += 1);
    while (!isinf(player_next_update(player)));
}

/* The words after the program's name are its arguments. */
static void parse(Desk *desk, const char *flags, const char *program) {
    g_autofree char *line = g_strdup_printf("--size 640x480 %s'%s'/tests/samples/%s", flags, root, program);
    g_auto(GStrv) words = NULL;
    g_auto(Error) error = {0};
    assert_true(g_shell_parse_argv(line, NULL, &words, NULL) && options_parse(&desk->options, words, &error));
}

static void start(Desk *desk, const char *program) {
    g_auto(Error) error = {0};
    parse(desk, "", program);
    desk->player = player_new(&desk->options.run, &desk->options.picture, &error);
    settle_player(desk, desk->player);
}

static void act(Desk *desk, Player *player, ActionKind kind, uint64_t subject) {
    player_act(player, (Action){.kind = kind, .subject = subject}, desk->now);
    settle_player(desk, player);
}

static void press(Desk *desk, Player *player, uint32_t key) {
    player_handle(player, (Input){.kind = INPUT_KEY, .key = key}, desk->now);
    settle_player(desk, player);
}

static const char *output_of(const Player *player) {
    return player_model(player)->console.text->str;
}

static void step_until_printed(Desk *desk, const char *text) {
    while (!g_str_equal(output_of(desk->player), text)) press(desk, desk->player, KEY_RIGHT);
}

TEST(an_edit_made_while_paused_is_kept) {
    g_auto(Desk) desk = desk_new();
    start(&desk, "AppendLine.java");
    g_usleep(TIME_TO_RUN_AHEAD);
    put("data.txt", "edited\n");
    press(&desk, desk.player, KEY_END);
    press(&desk, desk.player, KEY_HOME);
    press(&desk, desk.player, KEY_END);
    assert_text(text_of("data.txt"), "edited\nappended\n");
}

TEST(a_status_waits_for_its_step_too) {
    g_auto(Desk) desk = desk_new();
    start(&desk, "Scribe.java look");
    g_usleep(TIME_TO_RUN_AHEAD);
    put("late", "");
    put("data.txt", "abc");
    press(&desk, desk.player, KEY_END);
    assert_string_equal(output_of(desk.player), "true 3\n");
}

TEST(two_mappings_lose_no_write) {
    g_auto(Desk) desk = desk_new();
    start(&desk, "TwoMappings.java");
    press(&desk, desk.player, KEY_END);
    assert_text(text_of("mapped.txt"), "AB345678");
}

TEST(quitting_keeps_the_mapped_writes_so_far_and_an_edit_between_them) {
    g_auto(Desk) desk = desk_new();
    start(&desk, "Scribe.java count");
    step_until_printed(&desk, "1");
    int file = open("data.txt", O_WRONLY | O_CLOEXEC);
    assert_int_equal(pwrite(file, "edit", 4, 2), 4);
    close(file);
    step_until_printed(&desk, "12");
    g_usleep(TIME_TO_RUN_AHEAD);
    assert_text(text_of("data.txt"), "2.edit.2");
    press(&desk, desk.player, KEY_HOME);
    quit(&desk);
    assert_text(text_of("data.txt"), "2.edit.2");

    start(&desk, "Scribe.java count");
    act(&desk, desk.player, ACTION_GO_TO_STEP, 300000);
    quit(&desk);
    assert_text(text_of("data.txt"), "3.edit.3");
}

TEST(another_thread_takes_mapped_writes_back) {
    g_auto(Desk) desk = desk_new();
    start(&desk, "Scribe.java race");
    const Model *model = player_model(desk.player);
    while (!model_next_choice(model)) press(&desk, desk.player, KEY_RIGHT);
    uint64_t step = model->step;
    step_until_printed(&desk, "done");
    act(&desk, desk.player, ACTION_GO_TO_STEP, step);
    act(&desk, desk.player, ACTION_CHOOSE, model_next_choice(model));
    step_until_printed(&desk, "done");
    quit(&desk);
    assert_text(text_of("data.txt"), "..RM....");
}

TEST(a_stalled_pipe_does_not_keep_the_window_open) {
    g_auto(Desk) desk = desk_new();
    assert_int_equal(mkfifo("pipe", 0600), 0);
    int reader = open("pipe", O_RDONLY | O_NONBLOCK | O_CLOEXEC), count = 0;
    start(&desk, "Scribe.java flood");
    player_handle(desk.player, (Input){.kind = INPUT_KEY, .key = KEY_END}, desk.now);
    while (ioctl(reader, FIONREAD, &count) == 0 && count < fcntl(reader, F_GETPIPE_SZ))
        player_update(desk.player, desk.now += 1);
    assert_int_not_equal(player_model(desk.player)->phase, MODEL_ENDED);
    quit(&desk);
    close(reader);
}

/* Each side is run to its end while the other has not begun. */
static void run_pair(Desk *desk, const char *program, size_t first) {
    g_auto(Error) error = {0};
    parse(desk, "--versus -Xmx64m ", program);
    desk->perspective = pair_new(&desk->options.run, &desk->options.picture, &error);
    Player *players[] = {pair_player(desk->perspective, first), pair_player(desk->perspective, !first)};
    for (size_t i = 0; i < G_N_ELEMENTS(players); i++) {
        settle_player(desk, players[i]);
        press(desk, players[i], KEY_END);
        assert_int_equal(player_model(players[i])->end.reason, END_FINISHED);
        assert_int_equal(player_model(players[i])->end.exit_status, 0);
    }
    assert_string_equal(output_of(players[0]), output_of(players[1]));
    quit(desk);
}

TEST(two_runs_write_once_and_find_the_same_files) {
    for (size_t first = 0; first < 2; first++) {
        g_auto(Desk) desk = desk_new();
        run_pair(&desk, "AppendLine.java", first);
        assert_text(text_of("data.txt"), "........appended\n");

        assert_int_equal(g_mkdir_with_parents("top/a/b", 0700), 0);
        put("top/a/b/c", "deep");
        put("top/b", "linked");
        assert_true(link("top/b", "top/a/c") == 0 && symlink("a", "top/d") == 0);
        run_pair(&desk, first ? "FileChurn.java top 1 100" : "FileChurn.java top 2 300", first);
    }
}

int main(void) {
    g_autofree char *folder = root = g_get_current_dir();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_edit_made_while_paused_is_kept),
        cmocka_unit_test(a_status_waits_for_its_step_too),
        cmocka_unit_test(two_mappings_lose_no_write),
        cmocka_unit_test(quitting_keeps_the_mapped_writes_so_far_and_an_edit_between_them),
        cmocka_unit_test(another_thread_takes_mapped_writes_back),
        cmocka_unit_test(a_stalled_pipe_does_not_keep_the_window_open),
        cmocka_unit_test(two_runs_write_once_and_find_the_same_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
