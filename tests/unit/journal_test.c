/* Runs that share a journal, in a world that changes between them. */
#include "app/cli/options.h"
#include "replay/program/program.h"
#include "support/bare_run.h"
#include "support/check.h"

#include <glib/gstdio.h>
#include <unistd.h>

typedef struct {
    char *folder;
    int pipe[2];
    Options options;
    Program program;
    VmOptions vm;
} World;

static World *world_new(const char *task) {
    World *world = g_new0(World, 1);
    world->folder = g_dir_make_tmp(NULL, NULL);
    g_autofree char *log = g_strdup_printf("-Xlog:gc:file=%s/gc.log", world->folder);
    const char *words[] = {log, "tests/samples/Clerk.java", task, world->folder, NULL};
    g_auto(Error) error = {0};
    if (!options_parse(&world->options, (char **)words + !g_str_equal(task, "files"), &error) ||
        !program_prepare(&world->options.run, &world->program, &error))
        fail_msg("%s", error.message);
    assert_int_equal(pipe(world->pipe), 0);
    world->vm = program_vm_options(&world->program, &world->options.run);
    world->vm.input = world->pipe[0];
    world->vm.journal = journal_new();
    return world;
}

/* Runs a command of the shell's in the folder, and gives what it prints. */
static char *shell(const World *world, const char *command) {
    char *output;
    const char *words[] = {"/bin/sh", "-c", command, NULL};
    assert_true(g_spawn_sync(world->folder, (char **)words, NULL, G_SPAWN_DEFAULT, NULL, NULL, &output, NULL,
                             NULL, NULL));
    return output;
}

static void world_free(World *world) {
    journal_free(world->vm.journal);
    close(world->pipe[0]);
    if (world->pipe[1] >= 0) close(world->pipe[1]);
    g_free(shell(world, "rm -r \"$PWD\""));
    program_clear(&world->program);
    options_clear(&world->options);
    g_free(world->folder);
    g_free(world);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(World, world_free)

static void type(const World *world, const char *text) {
    assert_int_equal(write(world->pipe[1], text, strlen(text)), strlen(text));
}

static BareRun *run_to_end(const World *world, uint64_t first_step) {
    BareRun *run = bare_run_start(world->vm, first_step);
    bare_run_until(run, EVENT_END);
    assert_int_equal(run->model->end.reason, END_FINISHED);
    assert_int_equal(run->model->end.exit_status, 0);
    return run;
}

static void assert_repeats(const World *world, const BareRun *first) {
    g_autoptr(BareRun) again = run_to_end(world, UINT64_MAX);
    assert_string_equal(again->output->str, first->output->str);
    assert_int_equal(again->counts[EVENT_GATE] + again->counts[EVENT_INPUT], 0);
    char *difference = bare_runs_difference(first, again);
    if (difference) fail_msg("%s", difference);
}

TEST(a_run_repeats_though_its_files_are_gone) {
    g_autoptr(World) world = world_new("files");
    g_free(shell(world, "printf given >given"));
    g_setenv("CLERK", "before", true);
    g_autoptr(BareRun) first = run_to_end(world, 0);
    assert_contains(first->output->str, "\nABcd B\n[gc.log, given, kept]\n");
    assert_text(shell(world, "cat kept; grep -c Pause gc.log; rm *"), "ABcD1\n");
    g_setenv("CLERK", "after", true);
    assert_repeats(world, first);
    assert_text(shell(world, "ls"), "");
}

TEST(runs_take_turns_at_the_front_and_write_each_line_once) {
    g_autoptr(World) world = world_new("lines");
    g_autoptr(BareRun) patient = bare_run_start(world->vm, 0);
    for (int round = 0; round < 4; round++) {
        g_autoptr(BareRun) hasty = bare_run_start(world->vm, UINT64_MAX);
        for (int gate = 0; gate < 3; gate++)
            assert_true(bare_run_until(patient, EVENT_GATE) && bare_run_until(hasty, EVENT_GATE));
    }
    assert_true(bare_run_until(patient, EVENT_END));
    assert_text(shell(world, "seq 0 49 | cmp - lines 2>&1"), "");
}

TEST(a_run_that_waits_for_a_named_pipe_can_be_stopped) {
    for (int writes = 0; writes < 2; writes++) {
        g_autoptr(World) world = world_new(writes ? "pour" : "draw");
        g_free(shell(world, "mkfifo pipe"));
        BareRun *run = bare_run_start(world->vm, 0);
        assert_true(bare_run_until(run, EVENT_OUTPUT));
        for (Event event; channel_receive(run->channel, &event, G_TIME_SPAN_SECOND / 2);) {
            assert_int_not_equal(event.type, EVENT_END);
            if (event.type == EVENT_GATE) channel_open_gate(run->channel);
        }
        bare_run_free(run);

        g_free(shell(world, writes ? "cat pipe >/dev/null 2>&1 &" : "printf x 2>&- >&- >pipe &"));
        g_autoptr(BareRun) again = run_to_end(world, 0);
        assert_string_equal(again->output->str, writes ? "opening\n" : "opening\n120\n");
    }
}

TEST(input_comes_again_at_the_same_instruction) {
    g_autoptr(World) world = world_new("input");
    g_autoptr(BareRun) first = bare_run_start(world->vm, UINT64_MAX);
    while (first->model->step < 200000) bare_run_advance(first);
    type(world, "one\n");
    assert_true(bare_run_until(first, EVENT_INPUT));

    BareRun *second = bare_run_start(world->vm, UINT64_MAX);
    assert_true(bare_run_until(second, EVENT_INPUT));
    assert_int_equal(second->model->step, first->model->step);
    bare_run_free(second);

    type(world, "two\n");
    close(g_steal_fd(&world->pipe[1]));
    assert_true(bare_run_until(first, EVENT_END));
    assert_true(g_regex_match_simple("^one \\d{4,} two false\n$", first->output->str, 0, 0));
    assert_repeats(world, first);
}

/* Lets main win, does the command, and then has the rival run at the first step that offers it. */
static void run_both_futures(const World *world, const char *command_between) {
    g_free(shell(world, "for name in given shared replaced moved deleted; do printf $name >$name; done"));
    BareRun *first = bare_run_start(world->vm, 0);
    while (bare_run_until(first, EVENT_INSTRUCTION) && !model_next_choice(first->model)) {
    }
    uint64_t step = first->model->step;
    ThreadId rival = model_next_choice(first->model);
    assert_true(bare_run_until(first, EVENT_END));
    bare_run_free(first);
    assert_text(shell(world, "cat replaced inner/link"), "movednew");
    g_free(shell(world, command_between));

    journal_choose(world->vm.journal, step, rival);
    g_autoptr(BareRun) second = bare_run_start(world->vm, 0);
    assert_true(bare_run_to_step(second, step));
    assert_int_equal(second->model->current.step.thread, rival);
    assert_true(bare_run_until(second, EVENT_END));
    assert_int_equal(second->counts[EVENT_INPUT], 0);
    assert_repeats(world, second);
}

TEST(a_branch_gets_the_input_again_and_leaves_only_its_own_files) {
    g_autoptr(World) world = world_new("race");
    type(world, "typed\n");
    run_both_futures(world, "true");
    assert_text(shell(world, "grep -r '' . | sort; find . -perm /111"),
                "./deleted:deleted\n./given:gi!en\n./log:gi rival "
                "typed\n./moved:moved\n./replaced:replaced\n./shared:shared\n.\n");
}

TEST(a_branch_spares_what_others_have_written) {
    g_autoptr(World) world = world_new("early");
    run_both_futures(world, "printf ' mine' >>shared; printf NEW >inner/new; printf mine >deleted");
    assert_text(shell(world, "grep -r '' . | sort"),
                "./deleted:mine\n./given:given\n./inner/new:NEW\n./moved:moved\n./replaced:replaced\n./"
                "shared:shared main mine\n");
}

TEST(what_is_read_need_not_fit_in_memory) {
    g_autoptr(World) world = world_new("bulk");
    g_autoptr(BareRun) first = run_to_end(world, UINT64_MAX);
    assert_in_range(journal_size(world->vm.journal), 1, 8 * MB);
    assert_repeats(world, first);
}

TEST(a_run_that_strays_ends_and_changes_nothing) {
    g_autoptr(World) world = world_new("lines");
    bare_run_free(run_to_end(world, 0));
    VmOptions other = world->vm;
    other.arguments = (char *[]){"bulk", world->folder, NULL};
    g_autoptr(BareRun) stray = bare_run_start(other, 0);
    bare_run_until(stray, EVENT_END);
    assert_contains(stray->model->failure, "does not do the same");
    assert_text(shell(world, "seq 0 49 | cmp - lines 2>&1"), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_run_repeats_though_its_files_are_gone),
        cmocka_unit_test(runs_take_turns_at_the_front_and_write_each_line_once),
        cmocka_unit_test(a_run_that_waits_for_a_named_pipe_can_be_stopped),
        cmocka_unit_test(input_comes_again_at_the_same_instruction),
        cmocka_unit_test(a_branch_gets_the_input_again_and_leaves_only_its_own_files),
        cmocka_unit_test(a_branch_spares_what_others_have_written),
        cmocka_unit_test(what_is_read_need_not_fit_in_memory),
        cmocka_unit_test(a_run_that_strays_ends_and_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
